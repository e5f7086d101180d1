//! Finds a PDF's objects, in one pass from its start to its end.
//!
//! `lopdf`'s own loader goes wherever the tables of offsets send it, so a crafted file can have it
//! read the same bytes without end. Here the tables only choose among the versions of an object.

use std::collections::BTreeMap;
use std::ops::Range;
use std::str::FromStr;

use lopdf::xref::{XrefEntry, decode_xref_stream};
use lopdf::{Dictionary, Object, ObjectId, Stream};
use memchr::memmem;

use super::guards::{parse, unpack, weight};
use super::{Budget, Unreadable};

const LINE_ENDS: [&[u8]; 3] = [b"\r\n", b"\n", b"\r"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Offset(usize),
    /// In the object stream of this number.
    Packed(u32),
}

#[derive(Default)]
pub(super) struct Scanned {
    /// In the order of the file. An edited one still holds the earlier versions of its objects.
    pub(super) objects: Vec<(ObjectId, Place, Object)>,
    /// For each object's number, where the last table that names it says it is.
    pub(super) listed: BTreeMap<u32, Place>,
    pub(super) trailer: Dictionary,
}

/// What reads like `12 0 obj`. It may lie inside a stream.
struct Header {
    id: ObjectId,
    start: usize,
    /// The bytes from it to the next header.
    text: Range<usize>,
}

pub(super) fn scan(file: &[u8], budget: &mut Budget) -> Result<Scanned, Unreadable> {
    let file = &file[memmem::find(file, b"%PDF-").unwrap_or(0)..];
    let headers = headers(file, budget)?;
    // A stream's length may be an object of its own, which comes after the stream.
    let length = |it: &Header| Some((it.id, number(words(&file[it.text.clone()]).next()?)?));
    let lengths = BTreeMap::from_iter(headers.iter().filter_map(length));
    // No table or object starts before `done`.
    let (mut scanned, mut done) = (Scanned::default(), 0);
    for Header { id, start, text } in headers {
        let Some(between) = file.get(done..start) else { continue };
        scanned.read_tables(between, budget)?;
        let data = data_start(&file[text.clone()]).map(|at| text.start + at);
        done = text.start;
        let mut object = match (parse(&file[done..data.unwrap_or(text.end)])?, data) {
            (Some(Object::Dictionary(fields)), Some(data)) => {
                // The file is cut short here.
                let Some(content) = content(&file[data..], &fields, &lengths) else { break };
                done = data + content.len();
                Stream::new(fields, content.into()).into()
            }
            (Some(object), _) => object,
            (None, _) => continue,
        };
        match &mut object {
            Object::Stream(table) if table.dict.has_type(b"XRef") => {
                scanned.read_packed_table(table, budget)?;
            }
            _ => scanned.add(id, Place::Offset(start), object, budget)?,
        }
    }
    scanned.read_tables(&file[done..], budget)?;
    Ok(scanned)
}

impl Scanned {
    /// Drops what holds no text, and pays for the rest. Of a picture only the word is left.
    pub(super) fn add(
        &mut self,
        id: ObjectId,
        place: Place,
        object: Object,
        budget: &mut Budget,
    ) -> Result<(), Unreadable> {
        let object = match object {
            Object::Dictionary(it) if it.has(b"S") && it.has(b"P") && it.has(b"K") => return Ok(()),
            Object::Stream(it) if it.dict.has(b"Length1") => return Ok(()),
            Object::Stream(it) if it.dict.has(b"Width") => Object::Name(b"Image".into()),
            object => object,
        };
        budget.spend(weight(&object))?;
        self.objects.push((id, place, object));
        Ok(())
    }

    /// Reads the trailers among these bytes, each with the table before it.
    fn read_tables(&mut self, bytes: &[u8], budget: &mut Budget) -> Result<(), Unreadable> {
        let (mut from, mut keywords) = (0, memmem::find_iter(bytes, b"trailer").peekable());
        while let Some(at) = keywords.next() {
            budget.spend(256)?;
            let (table, end) = (&bytes[from..at], keywords.peek().map_or(bytes.len(), |it| *it));
            from = at + "trailer".len();
            let Some(Object::Dictionary(fields)) = parse(&bytes[from..end])? else { continue };
            self.add_to_trailer(&fields);
            let mut id = 0_u32;
            for line in table.split(|byte| b"\r\n".contains(byte)) {
                let mut words = words(line);
                match (words.next(), words.next(), words.next()) {
                    (Some(first), Some(_count), None) => id = number(first).unwrap_or(0),
                    (Some(offset), _, Some(kind)) => {
                        budget.spend(32)?;
                        let offset = number(offset).filter(|_| kind == b"n");
                        self.listed.extend(offset.map(|it| (id, Place::Offset(it))));
                        id = id.saturating_add(1);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn read_packed_table(
        &mut self,
        table: &mut Stream,
        budget: &mut Budget,
    ) -> Result<(), Unreadable> {
        self.add_to_trailer(&table.dict);
        table.set_plain_content(match unpack(table, budget) {
            Err(Unreadable::Malformed(_)) => return Ok(()),
            outcome => outcome?,
        });
        budget.spend(16 * table.content.len())?;
        for (id, entry) in decode_xref_stream(table.clone()).into_iter().flat_map(|it| it.0.entries)
        {
            let place = match entry {
                XrefEntry::Normal { offset, .. } => Place::Offset(offset as usize),
                XrefEntry::Compressed { container, .. } => Place::Packed(container),
                _ => continue,
            };
            self.listed.insert(id, place);
        }
        Ok(())
    }

    fn add_to_trailer(&mut self, fields: &Dictionary) {
        for key in ["Root", "Encrypt", "ID"] {
            if let Ok(value) = fields.get(key.as_bytes()) {
                self.trailer.set(key, value.clone());
            }
        }
    }
}

fn headers(file: &[u8], budget: &mut Budget) -> Result<Vec<Header>, Unreadable> {
    let mut all = Vec::<Header>::new();
    for at in memmem::find_iter(file, b"obj") {
        let (mut before, text) = (&file[..at], at + "obj".len()..file.len());
        if !file.get(text.start).is_some_and(u8::is_ascii_alphabetic)
            && let Some(generation) = pop_number(&mut before)
            && let Some(id) = pop_number(&mut before)
        {
            budget.spend(64)?;
            all.last_mut().into_iter().for_each(|last| last.text.end = before.len());
            all.push(Header { id: (id, generation), start: before.len(), text });
        }
    }
    Ok(all)
}

/// Where the data starts, if this is the text of a stream.
fn data_start(text: &[u8]) -> Option<usize> {
    memmem::find_iter(text, b"stream").find_map(|at| {
        let after = &text[at + "stream".len()..];
        let after = &after[after.iter().position(|byte| !b" \t".contains(byte))?..];
        let data = LINE_ENDS.iter().find_map(|end| after.strip_prefix(*end))?;
        text[..at].trim_ascii_end().ends_with(b">>").then(|| text.len() - data.len())
    })
}

/// The data of the stream that `rest` starts with. Writers give wrong lengths, so each is checked.
fn content<'a>(
    rest: &'a [u8],
    fields: &Dictionary,
    lengths: &BTreeMap<ObjectId, usize>,
) -> Option<&'a [u8]> {
    let length = match fields.get(b"Length") {
        Ok(Object::Reference(id)) => lengths.get(id).copied(),
        length => length.and_then(Object::as_i64).ok().map(|it| it as usize),
    };
    if let Some((data, after)) = length.and_then(|length| rest.split_at_checked(length))
        && after[..after.len().min(32)].trim_ascii_start().starts_with(b"endstream")
    {
        return Some(data);
    }
    let data = &rest[..memmem::find(rest, b"endstream")?];
    LINE_ENDS.iter().find_map(|end| data.strip_suffix(*end)).or(Some(data))
}

pub(super) fn words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub(super) fn number<T: FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// Takes a number off the end.
fn pop_number<T: FromStr>(bytes: &mut &[u8]) -> Option<T> {
    let all = bytes.trim_ascii_end();
    let digits = all.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    *bytes = &all[..all.len() - digits];
    number(&all[bytes.len()..])
}
