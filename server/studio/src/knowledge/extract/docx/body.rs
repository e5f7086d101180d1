//! Passes the paragraphs and tables of a Word document's parts to the writer.

use std::collections::{BTreeMap, HashMap};
use std::mem::take;

use super::super::grid::Span;
use super::super::numerals::numeral;
use super::super::office::Links;
use super::super::writer::{Gap, Position, Writer, one_line};
use super::super::xml::{Node, Tag};
use super::fields::Field;
use super::numbering::{Counters, Numbering};
use super::styles::Format;
use super::symbols::Font;
use super::{Package, Unreadable, scan};
use crate::limits::{MARKUP_DEPTH, TITLE_CHARS};

#[derive(Default)]
pub(super) struct Body {
    pub(super) out: Writer,
    pub(super) styles: HashMap<String, Format>,
    pub(super) numbering: Numbering,
    /// The first paragraph, if it is a heading.
    pub(super) title: String,
    /// The comments that are not placed yet, by id, with their headings.
    pub(super) comments: BTreeMap<i64, (String, String)>,
    /// The footnotes and the endnotes that nothing has referred to yet, by id.
    notes: [HashMap<i64, String>; 2],
    /// Those that were referred to, as they are written below the text.
    pub(super) cited: [Vec<String>; 2],
    pub(super) part: Part,
}

/// What is known only within one part.
#[derive(Default)]
pub(super) struct Part {
    pub(super) links: Links,
    /// The headers and footers of its sections: the kind, the pages that have it, and the id.
    pub(super) margins: Vec<(&'static str, String, String)>,
    pub(super) has_title_page: bool,
    counters: Counters,
    paragraph: Paragraph,
    /// The paragraphs that hold the open text boxes.
    anchors: Vec<Paragraph>,
    fields: Vec<Field>,
    /// The open link's start in the text, and its id and anchor.
    link: (usize, String, String),
    /// The id and the author of the open note or comment.
    note: (i64, String),
    picture_description: String,
    in_row_format: bool,
    is_row_deleted: bool,
    columns_after: usize,
    in_text: bool,
    in_code: bool,
}

#[derive(Default)]
struct Paragraph {
    style: String,
    format: Format,
    in_format: bool,
    /// Whether its end is deleted or hidden, so that the next one goes on from it.
    runs_on: bool,
    is_started: bool,
    run: Format,
    /// The place of the open part of a formula.
    formula: Option<Position>,
}

impl Body {
    /// Reads a part that has paragraphs, and gives the text that is in no note or comment.
    pub(super) fn read(&mut self, package: &mut Package, name: &str) -> Result<String, Unreadable> {
        self.part = Part { links: package.links(name)?, ..Part::default() };
        self.title.clear();
        scan(package, name, &mut |node| {
            match node {
                Node::Open(name, tag) => self.open(name, tag),
                Node::Close(name) => self.close(name)?,
                Node::Text(text) if self.part.in_text => self.write(text, self.run().font),
                Node::Text(text) if self.part.in_code => {
                    self.part.fields.last_mut().into_iter().for_each(|it| it.code.push_str(text));
                }
                Node::Text(_) => {}
            }
            Ok(())
        })?;
        self.out.take_text()
    }

    fn open(&mut self, name: &str, tag: Tag) {
        let (part, out) = (&mut self.part, &mut self.out);
        let paragraph = &mut part.paragraph;
        let style = || self.styles.get(&tag.value()).copied().unwrap_or_default();
        let id = || tag.number("id").unwrap_or(-1);
        match name {
            "p" => {
                let is_started = paragraph.runs_on && paragraph.is_started;
                *paragraph = Paragraph { is_started, ..Paragraph::default() };
            }
            "pPr" => paragraph.in_format = true,
            "pStyle" => {
                (paragraph.style, paragraph.format) = (tag.value(), paragraph.format.over(style()));
            }
            "numId" | "ilvl" => paragraph.format.set(name, tag),
            "del" | "moveFrom" | "vanish" if paragraph.in_format => paragraph.runs_on = tag.is_on(),
            "r" => paragraph.run = Format::default(),
            "rStyle" => paragraph.run = paragraph.run.over(style()),
            "t" => part.in_text = true,
            "instrText" => part.in_code = true,
            "txbxContent" => {
                part.anchors.push(take(paragraph));
                out.gap(Gap::Paragraph);
            }
            "tbl" => out.table(),
            "trPr" => part.in_row_format = true,
            "del" if part.in_row_format => part.is_row_deleted = true,
            "gridBefore" => empty_cells(out, tag.number("val").unwrap_or(0)),
            "gridAfter" => part.columns_after = tag.number("val").unwrap_or(0),
            "tc" => out.cell(Span::default()),
            "gridSpan" | "vMerge" | "hMerge" => match (name, out.span()) {
                ("gridSpan", Some(span)) => span.columns = tag.number("val").unwrap_or(1),
                ("vMerge", Some(span)) => span.joins_above = tag.value() != "restart",
                (_, Some(span)) => span.joins_left = tag.value() != "restart",
                (_, None) => {}
            },
            "hyperlink" => part.link = (out.text().len(), tag.get("id"), tag.get("anchor")),
            "fldSimple" => {
                let mut field = Field::default();
                (field.code, field.start) = (tag.get("instr"), Some(out.text().len()));
                part.fields.push(field);
            }
            "fldChar" => match (tag.get("fldCharType").as_str(), &mut part.fields[..]) {
                ("begin", open) if open.len() < MARKUP_DEPTH as usize => {
                    part.fields.push(Field::default())
                }
                ("separate", [.., field]) => field.start = Some(out.text().len()),
                ("end", _) => self.end_field(),
                _ => {}
            },
            "comment" | "footnote" | "endnote" => part.note = (id(), tag.get("author")),
            "commentRangeEnd" | "commentReference" => {
                if let Some((heading, text)) = self.comments.remove(&id()) {
                    out.note(&heading, &text);
                }
            }
            "headerReference" => part.margins.push(("header", tag.get("type"), tag.get("id"))),
            "footerReference" => part.margins.push(("footer", tag.get("type"), tag.get("id"))),
            "titlePg" => part.has_title_page |= tag.is_on(),
            "docPr" => part.picture_description = tag.get("descr"),
            "sup" => paragraph.formula = Some(Position::Raised),
            "sub" => paragraph.formula = Some(Position::Lowered),
            _ => {
                paragraph.run.set(name, tag);
                part.fields.last_mut().into_iter().for_each(|field| field.set(name, tag));
                self.show(name, tag);
            }
        }
    }

    /// Writes what an element of a run shows.
    fn show(&mut self, name: &str, tag: Tag) {
        let left_out = match name {
            "tab" | "ptab" => return self.out.gap(Gap::Space),
            "br" | "cr" if !self.is_hidden() => return self.out.line_break(),
            "noBreakHyphen" => return self.write("-", None),
            "num" | "rt" => return self.write("(", None),
            "den" => return self.write("/(", None),
            "rad" => return self.write("√(", None),
            "textpath" => return self.write(&format!(" {} ", tag.get("string")), None),
            "sym" | "symEx" => {
                let code = u32::from_str_radix(&tag.get("char"), 16).ok().and_then(char::from_u32);
                return self.write(&String::from_iter(code), Font::named(&tag.get("font")));
            }
            "footnoteReference" => return self.cite(0, "decimal", tag),
            "endnoteReference" => return self.cite(1, "lowerRoman", tag),
            "pic" | "imagedata" => "picture",
            "chart" => "chart",
            "relIds" => "diagram",
            "contentPart" => "drawing",
            "object" | "altChunk" => "embedded object",
            _ => return,
        };
        if self.start_text() {
            self.out.left_out(left_out, &take(&mut self.part.picture_description));
        }
    }

    fn close(&mut self, name: &str) -> Result<(), Unreadable> {
        let (part, out) = (&mut self.part, &mut self.out);
        match name {
            "t" | "instrText" => (part.in_text, part.in_code) = (false, false),
            "pPr" => part.paragraph.in_format = false,
            "p" if !part.paragraph.runs_on => self.end_paragraph(),
            "txbxContent" => part.paragraph = part.anchors.pop().unwrap_or_default(),
            "trPr" => part.in_row_format = false,
            "tc" => {
                part.paragraph = Paragraph::default();
                out.end_cell();
            }
            "tr" => {
                empty_cells(out, take(&mut part.columns_after));
                part.is_row_deleted = false;
                out.end_row();
            }
            "tbl" => out.end_table(),
            "hyperlink" => {
                let (start, id, anchor) = take(&mut part.link);
                out.end_link(start, part.links.get(&id).map_or("", |link| &link.target), &anchor);
            }
            "fldSimple" => self.end_field(),
            "sup" | "sub" => part.paragraph.formula = None,
            "num" | "den" | "rad" | "rt" => self.write(")", None),
            "comment" => {
                let (id, author) = take(&mut part.note);
                let comma = if author.is_empty() { "" } else { ", " };
                self.comments.insert(id, (format!("comment{comma}{author}"), out.take_text()?));
            }
            "footnote" | "endnote" => {
                self.notes[usize::from(name == "endnote")].insert(part.note.0, out.take_text()?);
            }
            _ => {}
        }
        Ok(())
    }

    fn run(&self) -> Format {
        self.part.paragraph.run.over(self.part.paragraph.format)
    }

    fn is_hidden(&self) -> bool {
        self.run().is_hidden == Some(true)
            || self.part.is_row_deleted
            || self.part.fields.last().is_some_and(|field| field.start.is_none())
    }

    /// Readies the writer for the open run's text, and says whether that is seen.
    fn start_text(&mut self) -> bool {
        if self.is_hidden() {
            return false;
        }
        self.out.marks = self.run().marks();
        let Part { paragraph, counters, .. } = &mut self.part;
        self.out.marks.position = paragraph.formula.unwrap_or(self.out.marks.position);
        if !std::mem::replace(&mut paragraph.is_started, true)
            && let Some((level, label)) =
                self.numbering.next(paragraph.format, &paragraph.style, counters)
        {
            self.out.item(level, &label);
        }
        true
    }

    fn write(&mut self, text: &str, font: Option<Font>) {
        if self.start_text() {
            for character in text.chars() {
                match font.unwrap_or(Font::Text).draws(character) {
                    Some(drawn) => self.out.words(drawn.encode_utf8(&mut [0; 4])),
                    None => self.out.left_out("symbol", ""),
                }
            }
        }
    }

    fn end_paragraph(&mut self) {
        // A field that is never ended must not hide the rest of the document.
        while self.part.fields.pop_if(|field| field.start.is_none()).is_some() {}
        // An empty item takes a number too.
        self.part.paragraph.run = Format::default();
        self.start_text();
        let style = take(&mut self.part.paragraph).style.to_lowercase();
        let text = self.out.text();
        // A Russian Word calls the style of the first heading `1`.
        if matches!(style.as_str(), "title" | "heading1" | "1")
            && self.title.is_empty()
            && text.len() <= 4 * TITLE_CHARS
            && !text.contains("\n\n")
        {
            self.title = text.into();
        }
        self.out.end_item();
        self.out.gap(Gap::Paragraph);
    }

    fn end_field(&mut self) {
        if let Some(field) = self.part.fields.pop().filter(|_| self.start_text()) {
            field.end(&mut self.out);
        }
    }

    fn cite(&mut self, kind: usize, numerals: &str, tag: Tag) {
        let note = tag.number("id").and_then(|id: i64| self.notes[kind].remove(&id));
        if let Some(note) = note.filter(|_| self.start_text()) {
            let mark = format!("[^{}]", numeral(self.cited[kind].len() as i64 + 1, numerals));
            self.out.unmarked(&mark);
            self.cited[kind].push(format!("{mark}: {}", one_line(&note)));
        }
    }
}

fn empty_cells(out: &mut Writer, columns: usize) {
    if columns > 0 {
        out.cell(Span { columns, ..Span::default() });
        out.end_cell();
    }
}
