//! The XML parts of a workbook, each read as a stream.

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor, Read};

use quick_xml::events::BytesStart;
use zip::ZipArchive;

use super::super::{Unreadable, xml};
pub(super) use crate::knowledge::extract::xml::{Node, attribute};
use crate::limits::STREAMED_BYTES;

/// Excel allows about this many styles, and links on a sheet.
const MAX_ITEMS: usize = 70_000;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// How many more bytes may be unpacked.
    room: u64,
}

pub(super) struct Link {
    pub(super) kind: String,
    /// A part's name, or an address.
    pub(super) target: String,
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Unreadable> {
        if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            let cause = "has a password, or is an old .xls. Save it as .xlsx without a password";
            return Err(Unreadable::Malformed(cause.into()));
        }
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        Ok(Self { archive, room: STREAMED_BYTES })
    }

    pub(super) fn read(
        &mut self,
        name: &str,
        take: &mut dyn FnMut(Node) -> Result<(), Unreadable>,
    ) -> Result<(), Unreadable> {
        let part =
            self.archive.by_name(name).map_err(|cause| damaged(format!("{name}: {cause}")))?;
        let size = part.size();
        self.room = self.room.checked_sub(size.max(4096)).ok_or_else(|| {
            Unreadable::TooLarge(format!(
                "unpacks to over {STREAMED_BYTES} bytes of text and markup. Split it into smaller files"
            ))
        })?;
        // Asking for one more byte reaches the part's end, where its checksum is compared.
        xml::read(BufReader::new(part.take(size + 1)), damaged, take)
    }

    /// What a part refers to, by id.
    pub(super) fn links(&mut self, part: &str) -> Result<BTreeMap<String, Link>, Unreadable> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |at| at + 1));
        let (name, mut links) = (format!("{folder}_rels/{file}.rels"), BTreeMap::new());
        if self.archive.index_for_name(&name).is_none() {
            return Ok(links);
        }
        self.read(&name, &mut |node| {
            let Node::Open("Relationship", tag) = node else { return Ok(()) };
            let [id, kind, target] =
                ["Id", "Type", "Target"].map(|it| attribute(tag, it).unwrap_or_default());
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            let target = if kind == "hyperlink" { target } else { resolved(folder, &target) };
            links.insert(id, Link { kind, target });
            check_count(links.len())
        })?;
        Ok(links)
    }
}

fn resolved(folder: &str, target: &str) -> String {
    let mut names = Vec::new();
    for name in
        if target.starts_with('/') { "" } else { folder }.split('/').chain(target.split('/'))
    {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            name => names.push(name),
        }
    }
    names.join("/")
}

pub(super) fn index(tag: &BytesStart, name: &str) -> Option<u32> {
    attribute(tag, name)?.parse().ok()
}

pub(super) fn is_on(tag: &BytesStart, name: &str) -> bool {
    matches!(attribute(tag, name).as_deref(), Some("1" | "true"))
}

pub(super) fn check_count(count: usize) -> Result<(), Unreadable> {
    match count {
        ..=MAX_ITEMS => Ok(()),
        _ => Err(Unreadable::TooLarge(format!(
            "has over {MAX_ITEMS} sheets, styles or links. Copy its values into a new workbook"
        ))),
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Unreadable {
    let cause = cause.to_string();
    format!("is not a readable XLSX: {cause:.200}. Open it in Excel and save it again").into()
}
