//! Works out how to clean a file of what a viewer does not show, as a list of edits to its bytes.
//! It goes by the bytes, not the name, and decodes no picture. The policy says what is kept.

mod boxes;
mod edits;
mod exif;
mod giveaways;
mod items;
mod jpeg;
mod office;
mod others;
mod png;
mod scan;
mod tags;
mod tracks;
mod webp;
mod xmp;

use std::io::{self, ErrorKind, Read, Seek};

use hermes_studio_policy::Section;
use hermes_studio_policy::egress::files::extension;
use hermes_studio_policy::egress::hidden::{Found, Hidden};
use hermes_studio_policy::egress::keep::Names;
use hermes_studio_policy::egress::notice::without_comments;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

pub use self::edits::Edits;
use self::scan::{Scan, require};
use super::{Content, START_BYTES, content, has_text};
use crate::text::decode;

/// Binary data under one of these extensions is damaged, unless it starts as some known format.
const STRICT_FORMATS: Names =
    Names("jpg,jpeg,png,webp,heic,avif,mp4,m4v,mov,gif,tif,tiff,psd,webm,mkv,docx,xlsx,pptx");

/// What a file hides, and the edits that remove it.
#[derive(Default)]
pub struct Cleaning {
    pub found: Found,
    pub edits: Edits,
}

impl Cleaning {
    /// Gives up on the file, which then cannot leave.
    pub(crate) fn give_up(&mut self) {
        self.found.stuck.insert(Hidden::Unreadable);
        self.edits = Edits::default();
    }
}

/// How to clean the file that is at `path` in its project. Only the disk can make this fail.
pub fn cleaning(path: &str, mut file: impl Read + Seek) -> io::Result<Cleaning> {
    let mut scan = Scan::new(&mut file)?;
    let outcome = by_format(path, &mut scan).and_then(|()| require(scan.cleaning.edits.sort()));
    match outcome {
        Err(error) if error.kind() == ErrorKind::InvalidData => scan.cleaning.give_up(),
        outcome => outcome?,
    }
    Ok(scan.cleaning)
}

fn by_format(path: &str, scan: &mut Scan<'_>) -> io::Result<()> {
    if [Section::Brief.path(), Section::DeliveryReadme.path()].contains(&path) {
        return markdown(scan);
    }
    let start = scan.start_of(0..scan.size, START_BYTES)?;
    let name = |at: usize| start.get(at..at + 4).unwrap_or_default();
    match content(&start) {
        Content::Empty => Ok(()),
        _ if start.starts_with(b"\xff\xd8\xff") => jpeg::clean(scan),
        _ if start.starts_with(b"\x89PNG\r\n\x1a\n") => png::clean(scan),
        Content::Text | Content::WebPage | Content::Svg if has_text(path) => Ok(()),
        Content::Text | Content::WebPage | Content::Svg => others::check(scan),
        _ if name(0) == b"RIFF" && name(8) == b"WEBP" => webp::clean(scan),
        _ if Names("ftyp,moov,mdat,wide,free,skip").has(name(4)) => boxes::clean(scan),
        _ if name(0) == b"PK\x03\x04" => office::check(scan),
        Content::Format("png" | "jpg" | "webp") => require(false),
        Content::Unknown if STRICT_FORMATS.has(extension(path).as_bytes()) => {
            // Zeros hide nothing.
            require(scan.is_zero(0..scan.size)?)
        }
        _ => others::check(scan),
    }
}

/// Leaves out the comments, but for those that are shown as code.
fn markdown(scan: &mut Scan<'_>) -> io::Result<()> {
    let bytes = scan.read(0..scan.size)?;
    // A brief or README that is not text has a blocker of its own.
    let Some(text) = decode(&bytes).ok().filter(|it| it.contains("<!--") || it.contains("]:"))
    else {
        return Ok(());
    };
    let visible = without_link_comments(&without_comments(&text, code_in(&text)));
    if visible != text {
        scan.note([Hidden::Comments]);
        scan.replace(0..scan.size, visible.into())?;
    }
    Ok(())
}

/// Says whether the text at an offset is shown as code.
fn code_in(text: &str) -> impl Fn(usize) -> bool {
    let code = Vec::from_iter(Parser::new(text).into_offset_iter().filter_map(|(event, range)| {
        matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
            .then_some(range)
    }));
    move |at| code.get(code.partition_point(|it| it.end <= at)).is_some_and(|it| it.contains(&at))
}

/// Leaves out lines such as `[//]: # (a note)`: links that lead nowhere, which no viewer shows.
fn without_link_comments(text: &str) -> String {
    let (is_code, mut end) = (code_in(text), 0);
    let shown = text.split_inclusive('\n').filter(|line| {
        end += line.len();
        let link = line.trim_start().strip_prefix('[').and_then(|it| it.split_once("]:"));
        let is_comment = link.is_some_and(|(_, rest)| {
            let mut words = rest.split_whitespace();
            matches!(words.next(), Some("#" | "<>"))
                && words.next().is_some_and(|it| it.starts_with(['(', '"', '\'']))
        });
        !is_comment || is_code(end - line.len())
    });
    shown.collect()
}
