//! The formatting that changes what a text says, given directly or by a style.

use std::collections::HashMap;

use super::super::writer::{Marks, Position};
use super::super::xml::{Node, Tag};
use super::symbols::Font;
use super::{Package, Unreadable, scan};

/// A style is followed through this many others, which also ends a loop.
const MAX_BASES: usize = 16;

/// What is `None` is inherited.
#[derive(Clone, Copy, Default)]
pub(super) struct Format {
    strike: Option<bool>,
    double_strike: Option<bool>,
    position: Option<Position>,
    /// Text can also be moved up or down without being made smaller.
    shift: Option<Position>,
    pub(super) is_hidden: Option<bool>,
    pub(super) font: Option<Font>,
    pub(super) list: Option<u32>,
    pub(super) level: Option<usize>,
}

impl Format {
    pub(super) fn set(&mut self, name: &str, tag: Tag) {
        match name {
            "strike" => self.strike = Some(tag.is_on()),
            "dstrike" => self.double_strike = Some(tag.is_on()),
            "vanish" => self.is_hidden = Some(tag.is_on()),
            "rFonts" => self.font = Font::named(&tag.get("ascii")),
            "numId" => self.list = tag.number("val"),
            "ilvl" => self.level = tag.number("val"),
            "vertAlign" => {
                self.position = Some(match tag.value().as_str() {
                    "superscript" => Position::Raised,
                    "subscript" => Position::Lowered,
                    _ => Position::Baseline,
                });
            }
            // In half points. Less than three points only aligns the text.
            "position" => {
                self.shift = tag.number("val").map(|shift: i32| match shift {
                    6.. => Position::Raised,
                    ..=-6 => Position::Lowered,
                    _ => Position::Baseline,
                });
            }
            _ => {}
        }
    }

    pub(super) fn over(self, base: Self) -> Self {
        Self {
            strike: self.strike.or(base.strike),
            double_strike: self.double_strike.or(base.double_strike),
            position: self.position.or(base.position),
            shift: self.shift.or(base.shift),
            is_hidden: self.is_hidden.or(base.is_hidden),
            font: self.font.or(base.font),
            list: self.list.or(base.list),
            level: self.level.or(base.level),
        }
    }

    pub(super) fn marks(self) -> Marks {
        let position = self.position.filter(|it| *it != Position::Baseline).or(self.shift);
        let is_struck = self.strike == Some(true) || self.double_strike == Some(true);
        Marks { is_struck, position: position.unwrap_or_default() }
    }
}

/// The format of each style, by its id, with what it inherits.
pub(super) fn read(package: &mut Package) -> Result<HashMap<String, Format>, Unreadable> {
    let mut styles = HashMap::new();
    let (mut id, mut base, mut format) = Default::default();
    scan(package, "word/styles.xml", &mut |node| {
        match node {
            Node::Open("style", tag) => {
                (id, base, format) = (tag.get("styleId"), String::new(), Format::default());
            }
            Node::Open("basedOn", tag) => base = tag.value(),
            Node::Open(name, tag) => Format::set(&mut format, name, tag),
            Node::Close("style") => {
                styles.insert(std::mem::take(&mut id), (std::mem::take(&mut base), format));
            }
            _ => {}
        }
        Ok(())
    })?;
    let resolved = styles.iter().map(|(id, style)| {
        let chain = std::iter::successors(Some(style), |(base, _)| styles.get(base));
        (id.clone(), chain.take(MAX_BASES).map(|it| it.1).fold(Format::default(), Format::over))
    });
    Ok(resolved.collect())
}
