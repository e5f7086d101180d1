//! How cells and runs of text look, as far as that changes what they say.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Node, Package, Unreadable, check_count, check_size, number};

/// Excel's own limit.
const MAX_FORMAT_CHARS: usize = 255;

#[derive(Clone, Default)]
pub(super) struct Style {
    pub(super) format: Rc<str>,
    pub(super) is_struck: bool,
}

pub(super) fn read(package: &mut Package, part: &str) -> Result<Vec<Style>, Unreadable> {
    let (mut formats, mut struck, mut styles) = (BTreeMap::new(), Vec::new(), Vec::new());
    let (mut in_fonts, mut in_cells) = (false, false);
    package.read(part, &mut |node| {
        match node {
            Node::Open("numFmt", tag) => {
                let code =
                    Some(tag.get("formatCode")).filter(|it| it.chars().count() <= MAX_FORMAT_CHARS);
                formats.insert(tag.number("numFmtId"), Rc::<str>::from(code.unwrap_or_default()));
            }
            Node::Open("fonts", _) => in_fonts = true,
            Node::Open("cellXfs", _) => in_cells = true,
            Node::Close("fonts" | "cellXfs") => (in_fonts, in_cells) = (false, false),
            Node::Open("font", _) if in_fonts => struck.push(false),
            Node::Open("strike", tag) if in_fonts => {
                struck.last_mut().into_iter().for_each(|it| *it = tag.is_on())
            }
            Node::Open("xf", tag) if in_cells => {
                let id = tag.number("numFmtId");
                let built_in = || number::built_in(id.unwrap_or(0)).into();
                let format = formats.get(&id).cloned().unwrap_or_else(built_in);
                let font = struck.get(tag.number::<usize>("fontId").unwrap_or(0));
                styles.push(Style { format, is_struck: font == Some(&true) });
            }
            _ => {}
        }
        check_count(formats.len().max(struck.len()).max(styles.len()))
    })?;
    Ok(styles)
}

/// Collects a string of runs. Struck-out text gets `~~` around it, and raised text `^`.
#[derive(Default)]
pub(super) struct RichText {
    text: String,
    run: String,
    mark: &'static str,
    in_text: bool,
    /// A guide to pronunciation is not a part of the text.
    in_guide: bool,
}

impl RichText {
    pub(super) fn take_in(&mut self, node: &Node) -> Result<(), Unreadable> {
        match *node {
            Node::Open("r", _) => self.mark = "",
            Node::Open("strike", tag) if tag.is_on() => self.mark = "~~",
            Node::Open("vertAlign", tag) if tag.value() == "superscript" => self.mark = "^",
            Node::Open("rPh", _) => self.in_guide = true,
            Node::Close("rPh") => self.in_guide = false,
            Node::Open("t", _) => self.in_text = !self.in_guide,
            Node::Text(text) if self.in_text => {
                check_size(self.text.len() + self.run.len() + text.len())?;
                self.run.push_str(text);
            }
            Node::Close("t") => {
                let run = unescaped(&std::mem::take(&mut self.run));
                let (start, words) = (run.len() - run.trim_start().len(), run.trim());
                let mark = if words.is_empty() { "" } else { self.mark };
                self.text.extend([&run[..start], mark, words, mark, &run[start + words.len()..]]);
                self.in_text = false;
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> String {
        std::mem::take(self).text
    }
}

/// Excel writes a control character as `_x000D_`.
fn unescaped(text: &str) -> String {
    let mut pieces = text.split("_x");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let code =
            piece.get(..5).and_then(|it| u32::from_str_radix(it.strip_suffix('_')?, 16).ok());
        match code.and_then(char::from_u32) {
            Some('\r') => plain.push_str(&piece[5..]),
            Some(it) if it.is_control() => plain.extend([" ", &piece[5..]]),
            Some(it) => plain.extend([it].into_iter().chain(piece[5..].chars())),
            None => plain.extend(["_x", piece]),
        }
    }
    plain
}
