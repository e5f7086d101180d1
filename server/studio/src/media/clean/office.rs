//! Word, Excel and PowerPoint files, which are not cleaned: comments, tracked changes, and the
//! metadata of the pictures inside.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek};

use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::keep::Names;
use zip::ZipArchive;

use super::others::{search, windows};
use super::scan::{Scan, require, strange};
use crate::limits;

/// The elements that hold a comment, in a part whose name has `comment`.
const COMMENTS: Names = Names("comment,threadedComment,cm");
/// Word's elements of a tracked change.
const CHANGES: Names = Names(
    "ins,del,moveFrom,moveTo,cellIns,cellDel,rPrChange,pPrChange,sectPrChange,tblPrChange,\
     trPrChange,tcPrChange",
);

pub(super) fn check(scan: &mut Scan<'_>) -> io::Result<()> {
    // The ZIP reader does not tell a fault of the disk from one of the file. Either stops it.
    let found = hidden_in(scan.file()).map_err(|_| strange())?;
    scan.cleaning.found.stuck.extend(found);
    Ok(())
}

fn hidden_in(file: impl Read + Seek) -> io::Result<BTreeSet<Hidden>> {
    let (mut archive, mut found) = (ZipArchive::new(file)?, BTreeSet::new());
    let mut room = 4 * limits::DELIVERY_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let mut part = part.take(room);
        let elements = match &name {
            _ if name.contains("/media/") => {
                found.extend(search(&mut part, &mut 0)?);
                None
            }
            _ if !name.ends_with(".xml") => None,
            _ if name.starts_with("xl/revisions/") => {
                found.insert(Hidden::TrackedChanges);
                None
            }
            _ if name.contains("comment") => Some((COMMENTS, Hidden::Comments)),
            _ => name.starts_with("word/").then_some((CHANGES, Hidden::TrackedChanges)),
        };
        if let Some((names, kind)) = elements {
            windows(&mut part, |xml| found.extend(has_element(xml, names).then_some(kind)))?;
        }
        room = part.limit();
        require(room > 0)?;
    }
    Ok(found)
}

/// Whether one of these elements opens here, with any prefix. Zeros are passed over, for UTF-16.
fn has_element(xml: &[u8], names: Names) -> bool {
    let mut name = Vec::new();
    memchr::memchr_iter(b'<', xml).any(|at| {
        name.clear();
        for &byte in xml[at + 1..].iter().take(128).filter(|byte| **byte != 0) {
            match byte {
                b':' => name.clear(),
                b'/' | b'>' | b' ' | b'\t' | b'\r' | b'\n' => return names.has(&name),
                _ => name.push(byte),
            }
        }
        false
    })
}
