//! The text of a message in Telegram's JSON: a string, formatted pieces, or the tree of blocks of
//! a `rich_message`. A kind of node that is not known gives its children's text.

use std::borrow::Cow;

use super::grid::{Grid, Span};
use super::message::Message;
use crate::knowledge::json::{self, each_field, each_item, scalar};
use crate::limits::REPEATED_BYTES;

const MAX_DEPTH: usize = 64;
/// No cell spans more columns.
const MAX_SPAN: usize = 64;
/// Merged cells are repeated, but a text stays within this many times the size of its JSON.
const MAX_GROWTH: usize = 4;
const CUT: &str = "[the rest is too deep or too large to read]";
/// The fields whose strings are shown. Those of the others are ids, styles and file names.
const SHOWN: &str = "text texts title subtitle caption credit summary author description source \
    formula expression alt markdown content children items blocks cells";

/// Adds running text to the message.
pub(super) fn add_text(message: &mut Message, json: &str) {
    Writer::new(message, json).value("text", json, true, 0);
}

/// Adds blocks to the message, each on its own line.
pub(super) fn add_blocks(message: &mut Message, json: &str) {
    Writer::new(message, json).value("blocks", json, false, 0);
}

struct Writer<'a> {
    message: &'a mut Message,
    max_length: usize,
    /// Where the text of the latest list item starts. Its first block stays on the marker's line.
    item_start: usize,
    grid: Grid,
    /// The bytes that merged cells have repeated.
    repeated: u64,
}

impl<'a> Writer<'a> {
    fn new(message: &'a mut Message, json: &str) -> Self {
        let max_length = message.text.len() + MAX_GROWTH * json.len();
        Self { message, max_length, item_start: 0, grid: Grid::default(), repeated: 0 }
    }

    /// Writes the value of the field `key`.
    fn value(&mut self, key: &str, json: &str, is_inline: bool, depth: usize) {
        if !self.has_room(depth) {
            return;
        }
        match json.as_bytes().first() {
            Some(b'[') if key == "cells" && !json[1..].trim_start().starts_with('[') => {
                self.row(json, depth + 1);
            }
            Some(b'[') => each_item(json, |item| self.value(key, item, is_inline, depth + 1)),
            Some(b'{') => {
                self.start_line(is_inline);
                self.node(json, is_inline, depth + 1);
            }
            // `content` may say which of its neighbours has the content.
            _ if key == "content" && matches!(json, "\"text\"" | "\"blocks\"") => {}
            Some(b'"') if SHOWN.split(' ').any(|shown| shown == key) => {
                self.start_line(is_inline);
                self.message.text += &scalar(json);
            }
            _ => {}
        }
    }

    fn node(&mut self, json: &str, is_inline: bool, depth: usize) {
        let [kind, href, url] = fields(json, ["type", "href", "url"]);
        let is_inline = is_inline || matches!(&*kind, "concat" | "paragraph" | "heading");
        let start = self.message.text.len();
        if kind == "table" {
            self.grid = Grid::default();
        }
        each_field(json, |key, value| match key {
            "old_text" => {}
            "items" if kind == "list" => self.list(json, value, depth),
            "blocks" | "caption" | "credit" => self.value(key, value, false, depth),
            _ => self.value(key, value, is_inline || key.starts_with("text"), depth),
        });
        self.message.link(start, if href.is_empty() { url } else { href }.into());
        match &*kind {
            "strikethrough" | "strike" => self.message.mark(start, "~~"),
            "superscript" => self.message.mark(start, "^"),
            "subscript" => self.message.mark(start, "~"),
            _ => {}
        }
    }

    fn list(&mut self, list: &str, items: &str, depth: usize) {
        let [kind, start, reversed] = fields(list, ["kind", "start", "reversed"]);
        let (mut count, step) = (0, if reversed == "true" { -1 } else { 1 });
        each_item(items, |_| count += 1);
        let mut next: i64 = start.parse().unwrap_or(if step < 0 { count } else { 1 });
        each_item(items, |item| {
            let [label, value, state] = fields(item, ["num", "value", "task_state"]);
            let number = value.parse().unwrap_or(next);
            next = number.saturating_add(step);
            let marker = match label.trim_end_matches('.') {
                "" if kind == "ordered" => format!("{number}. "),
                "" => "- ".to_owned(),
                label => format!("{label}. "),
            };
            let tick = match &*state {
                "checked" => "[x] ",
                "unchecked" => "[ ] ",
                _ => "",
            };
            self.start_line(false);
            self.message.text.extend([&marker, tick]);
            self.item_start = self.message.text.len();
            self.value("items", item, false, depth);
        });
    }

    fn row(&mut self, json: &str, depth: usize) {
        // A table inside a cell has a grid of its own.
        let mut grid = std::mem::take(&mut self.grid);
        each_item(json, |cell| {
            let before = std::mem::take(&mut self.message.text);
            self.value("text", cell, true, depth);
            let text = std::mem::replace(&mut self.message.text, before).replace('\n', " ");
            let [columns, rows] =
                fields(cell, ["colspan", "rowspan"]).map(|it| it.parse().unwrap_or(1_usize).max(1));
            let span =
                Span { columns: columns.min(MAX_SPAN), rows_below: rows - 1, ..Span::default() };
            grid.add(text, span, &mut self.repeated);
        });
        self.start_line(false);
        self.message.text += &grid.end_row(&mut self.repeated);
        self.grid = grid;
    }

    fn start_line(&mut self, is_inline: bool) {
        let text = &mut self.message.text;
        if !is_inline && !text.is_empty() && text.len() != self.item_start && !text.ends_with('\n')
        {
            text.push('\n');
        }
    }

    fn has_room(&mut self, depth: usize) -> bool {
        let text = &mut self.message.text;
        let has_room =
            depth <= MAX_DEPTH && text.len() <= self.max_length && self.repeated <= REPEATED_BYTES;
        if !has_room && !text.ends_with(CUT) {
            text.push_str(CUT);
        }
        has_room
    }
}

/// The plain values of an object's fields. One that is missing is empty.
fn fields<'a, const N: usize>(object: &'a str, names: [&str; N]) -> [Cow<'a, str>; N] {
    json::fields(object, names).map(|it| scalar(if it.starts_with(['{', '[']) { "" } else { it }))
}
