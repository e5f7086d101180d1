//! A video's tracks, and where their data is. Cameras record their path as a track of its own.

use std::io;
use std::ops::Range;

use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::keep::{self, Names};
use memchr::memmem;

use super::boxes::{Atom, Data, children, find, handler};
use super::scan::{Scan, number, require, take};

/// The formats of the tracks in which cameras record where they are.
const TELEMETRY: Names = Names("gpmd,camm,djmd,gps ,rtmd");
/// What a drone or a car's camera writes in subtitles, in lower case.
const POSITION_SIGNS: [&str; 5] = ["latitude:", "latitude :", "gps(", "gps (", "$gprmc"];

/// Whether the track stays. Its chunks are added to `data` either way.
pub(super) fn is_kept(scan: &mut Scan<'_>, track: &Atom, data: &mut Data) -> io::Result<bool> {
    let mut inside = |atoms: &[Atom], name| children(scan, find(atoms, name)?.body.clone());
    let track = inside(std::slice::from_ref(track), b"trak")?;
    let media = inside(&track, b"mdia")?;
    let tables = inside(&media, b"minf").and_then(|it| inside(&it, b"stbl"))?;
    let (kind, (chunks, has_one_size)) = (handler(scan, &media)?, chunks(scan, &tables)?);
    let format = scan.start_of(find(&tables, b"stsd")?.body.clone(), 16)?;
    let mut has_position = TELEMETRY.has(format.get(12..).unwrap_or_default());
    if Names("sbtl,subt,text").has(&kind) {
        for chunk in &chunks {
            let text = scan.start_of(chunk.clone(), 4 << 10)?.to_ascii_lowercase();
            has_position |=
                POSITION_SIGNS.iter().any(|it| memmem::find(&text, it.as_bytes()).is_some());
        }
    }
    let (is_kept, starts) =
        (keep::TRACKS.has(&kind) && !has_position, chunks.iter().map(|it| it.start));
    if !is_kept {
        scan.note([if has_position { Hidden::Location } else { Hidden::Metadata }]);
        data.dropped.extend(starts);
    } else if kind == b"soun" && has_one_size {
        // QuickTime's tables do not give the true size of uncompressed sound.
        data.open_ended.extend(starts);
    } else {
        data.used.extend(chunks);
    }
    Ok(is_kept)
}

/// The places of a track's chunks, and whether all its samples have one size.
fn chunks(scan: &mut Scan<'_>, tables: &[Atom]) -> io::Result<(Vec<Range<u64>>, bool)> {
    let width = if find(tables, b"co64").is_ok() { 8 } else { 4 };
    let mut table = |name| scan.read(find(tables, name)?.body.clone());
    let offsets = table(if width == 8 { b"co64" } else { b"stco" })?;
    let (runs, sizes) = (table(b"stsc")?, table(b"stsz")?);
    let (mut offsets, mut runs, mut sizes) = (&offsets[..], &runs[..], &sizes[..]);
    // Each table has its version first, and then one number.
    let [count, run_count, one_size] =
        [&mut offsets, &mut runs, &mut sizes].map(|it| take(it, 4).and_then(|_| number(it, 4)));
    let (count, one_size, mut samples) = (count?, one_size?, number(&mut sizes, 4)?);
    runs = take(&mut runs, (run_count? as usize).saturating_mul(12))?;
    scan.count(count)?;
    let (mut chunks, mut per_chunk) = (Vec::new(), 0);
    for chunk in 1..=count {
        while !runs.is_empty() && number(&mut &*runs, 4)? <= chunk {
            per_chunk = number(&mut &take(&mut runs, 12)?[4..], 4)?;
        }
        let here = per_chunk.min(samples);
        samples -= here;
        let length = match one_size {
            0 => (0..here).map(|_| number(&mut sizes, 4)).sum::<io::Result<u64>>()?,
            size => size * here,
        };
        let start = number(&mut offsets, width)?;
        require(start <= scan.size)?;
        chunks.push(start..start.saturating_add(length));
    }
    // Samples that no chunk accounts for would be blanked.
    require(samples == 0).map(|()| (chunks, one_size > 0))
}
