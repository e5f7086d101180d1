//! Reads what would ship, for the warnings that only its bytes can give.
//!
//! The overview, the digest and the list of projects never come here, so they read no deliverable.

use std::io::{self, Read, Seek};

use hermes_studio_policy::egress::files;

use super::prelude::*;
use crate::disk::At;
use crate::findings::Warning;
use crate::media::Content;
use crate::{damage, media, text};

/// How much of a file is read to tell its format.
const START_BYTES: u64 = 8 << 10;

/// The warnings for every file that would be copied into the package.
pub(crate) fn leaving(project: &Project<'_>) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    // A file with a flaw or a bad name has a blocker already.
    let is_sound = |path: &str| files::fault_in_name(path).is_none();
    for file in project.inventory()?.leaving().filter(|it| it.flaw.is_none() && is_sound(&it.path))
    {
        match project.open(&file.on_disk) {
            Ok(opened) => {
                warnings.extend(one(&file.path, opened).at(project.display(&file.on_disk))?);
            }
            Err(refusal) if refusal.code == Code::Io => return Err(refusal),
            // It was moved or replaced a moment ago, which the next revision will show.
            Err(_) => {}
        }
    }
    // A long list is cut at its end, and what cannot be taken back once it is sent comes first.
    warnings.sort_by_key(|warning| !matches!(warning, Warning::EmbeddedMetadata { .. }));
    Ok(warnings)
}

/// The warnings for a file that is, or will be, at `path` in its project.
pub(super) fn one(path: &str, mut file: impl Read + Seek) -> io::Result<Vec<Warning>> {
    let (mut bytes, mut warnings) = (Vec::with_capacity(START_BYTES as usize), Vec::new());
    file.rewind()?;
    file.by_ref().take(START_BYTES).read_to_end(&mut bytes)?;
    let content = media::content(&bytes);
    if !content.fits(path) {
        warnings.push(Warning::FormatMismatch { path: path.into(), content });
    }
    let format = match content {
        Content::Format(format) => Some(format),
        Content::Svg if !media::has_text(path) => Some("svg"),
        _ => None,
    };
    if let Some(format) = format {
        let kinds = media::embedded_in(file, format).into_iter();
        warnings.extend(kinds.map(|kind| Warning::EmbeddedMetadata { path: path.into(), kind }));
    } else if media::has_text(path)
        && file.seek(io::SeekFrom::End(0))? <= limits::CHECKED_TEXT_BYTES
    {
        bytes.clear();
        file.rewind()?;
        file.take(limits::CHECKED_TEXT_BYTES).read_to_end(&mut bytes)?;
        warnings.extend(
            text::decode(&bytes).iter().flat_map(|text| damage::warnings(path, text, None)),
        );
    }
    Ok(warnings)
}
