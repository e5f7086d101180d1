//! A DOCX or XLSX file: an archive of XML parts that refer to each other. Each is read as a stream.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Cursor, Read};

use zip::ZipArchive;

use super::Unreadable;
use super::xml::{self, Node, Visit};
use crate::text::decode;

/// How an old `.doc` or `.xls` starts, and so does a file with a password.
pub(super) const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// What differs between Word's files and Excel's.
pub(super) struct Program {
    pub(super) name: &'static str,
    pub(super) format: &'static str,
    /// The most bytes that the parts unpack to.
    pub(super) limit: u64,
    /// Refuses a part that has this many links, if they are too many.
    pub(super) check_links: fn(usize) -> Result<(), Unreadable>,
}

impl Program {
    pub(super) fn damaged(&self, cause: impl Display) -> Unreadable {
        let (Self { name, format, .. }, cause) = (self, cause.to_string());
        format!("is not a readable {format}: {cause:.200}. Open it in {name} and save it again")
            .into()
    }
}

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    program: &'static Program,
    unpacked: u64,
}

/// What a part refers to, by id.
pub(super) type Links = BTreeMap<String, Link>;

pub(super) struct Link {
    pub(super) kind: String,
    /// A part's name, or an address.
    pub(super) target: String,
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8], program: &'static Program) -> Result<Self, Unreadable> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|it| program.damaged(it))?;
        Ok(Self { archive, program, unpacked: 0 })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    pub(super) fn read(&mut self, name: &str, visit: Visit) -> Result<(), Unreadable> {
        let damaged = |cause: &dyn Display| self.program.damaged(cause);
        let part = self.archive.by_name(name).map_err(|it| damaged(&format!("{name}: {it}")))?;
        let (size, limit) = (part.size(), self.program.limit);
        self.unpacked = self.unpacked.saturating_add(size.max(4096));
        if self.unpacked > limit {
            return Err(super::too_large(format!(
                "unpacks to over {limit} bytes of text and markup"
            )));
        }
        // Asking for one more byte reaches the part's end, where its checksum is compared.
        let mut part = BufReader::new(part.take(size + 1));
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = part.fill_buf().map_err(|it| damaged(&it))? {
            let mut utf16 = Vec::new();
            part.read_to_end(&mut utf16).map_err(|it| damaged(&it))?;
            let text = decode(&utf16).map_err(|it| damaged(&it))?;
            xml::read(&mut text.as_bytes(), &damaged, visit)?;
        } else {
            xml::read(&mut part, &damaged, visit)?;
        }
        match part.get_ref().limit() {
            0 => Err(damaged(&"a part is larger than it declares")),
            _ => Ok(()),
        }
    }

    pub(super) fn links(&mut self, part: &str) -> Result<Links, Unreadable> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |at| at + 1));
        let (name, mut links) = (format!("{folder}_rels/{file}.rels"), Links::new());
        if !self.has(&name) {
            return Ok(links);
        }
        let check = self.program.check_links;
        self.read(&name, &mut |node| {
            let Node::Open("Relationship", tag) = node else { return Ok(()) };
            let [id, kind, target] = ["Id", "Type", "Target"].map(|it| tag.get(it));
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            let target = if kind == "hyperlink" { target } else { resolved(folder, &target) };
            links.insert(id, Link { kind, target });
            check(links.len())
        })?;
        Ok(links)
    }
}

fn resolved(folder: &str, target: &str) -> String {
    let (folder, mut names) = (if target.starts_with('/') { "" } else { folder }, Vec::new());
    for name in folder.split('/').chain(target.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            name => names.push(name),
        }
    }
    names.join("/")
}
