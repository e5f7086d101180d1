//! The numbers that Word puts before the items of lists.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::super::numerals::numeral;
use super::super::xml::Node;
use super::styles::Format;
use super::symbols::Font;
use super::{Package, Unreadable, scan};

const LEVELS: usize = 9;
const PATTERN_CHARS: usize = 100;

#[derive(Default)]
struct Level {
    start: i64,
    numerals: String,
    /// Such as `%1.%2.`, or a bullet.
    pattern: String,
    font: Option<Font>,
    paragraph_style: String,
    /// Only an item of one of this many first levels restarts the count.
    restarted_by: Option<usize>,
    is_all_digits: bool,
}

/// A definition, or a list that uses one and may replace its levels and their starts.
#[derive(Default)]
struct List {
    definition: Option<u32>,
    levels: BTreeMap<usize, Level>,
    starts: BTreeMap<usize, i64>,
    /// The style whose list has the levels.
    linked_style: String,
}

#[derive(Default)]
pub(super) struct Numbering {
    definitions: HashMap<u32, List>,
    lists: HashMap<u32, List>,
}

#[derive(Default)]
pub(super) struct Counters {
    /// The lists of one definition count on from each other.
    by_definition: HashMap<u32, [Option<i64>; LEVELS]>,
    /// The lists and levels that have had an item.
    started: HashSet<(u32, usize)>,
}

impl Numbering {
    pub(super) fn read(
        package: &mut Package,
        styles: &HashMap<String, Format>,
    ) -> Result<Self, Unreadable> {
        let (mut all, mut list, mut level) = (Self::default(), List::default(), Level::default());
        let (mut id, mut depth) = (None, 0);
        scan(package, "word/numbering.xml", &mut |node| {
            match node {
                Node::Open(name, tag) => match name {
                    "abstractNum" => id = tag.number("abstractNumId"),
                    "num" => id = tag.number("numId"),
                    "abstractNumId" => list.definition = tag.number("val"),
                    "numStyleLink" => list.linked_style = tag.value(),
                    "lvl" | "lvlOverride" => depth = tag.number("ilvl").unwrap_or(0) % LEVELS,
                    "startOverride" => {
                        list.starts.extend(tag.number("val").map(|it: i64| (depth, it)))
                    }
                    "start" => level.start = tag.number("val").unwrap_or(1),
                    "numFmt" => level.numerals = tag.value(),
                    "lvlText" => level.pattern = tag.value().chars().take(PATTERN_CHARS).collect(),
                    "rFonts" => level.font = Font::named(&tag.get("ascii")),
                    "pStyle" => level.paragraph_style = tag.value(),
                    "lvlRestart" => level.restarted_by = tag.number("val"),
                    "isLgl" => level.is_all_digits = tag.is_on(),
                    _ => {}
                },
                Node::Close("lvl") => drop(list.levels.insert(depth, std::mem::take(&mut level))),
                Node::Close(name @ ("abstractNum" | "num")) => {
                    let lists = if name == "num" { &mut all.lists } else { &mut all.definitions };
                    lists.extend(id.zip(Some(std::mem::take(&mut list))));
                }
                _ => {}
            }
            Ok(())
        })?;
        for definition in all.definitions.values_mut() {
            let linked = styles.get(&definition.linked_style).and_then(|style| style.list);
            definition.definition = linked.and_then(|list| all.lists.get(&list)?.definition);
        }
        Ok(all)
    }

    /// Counts a paragraph, and gives its level and its label if it is an item.
    pub(super) fn next(
        &self,
        format: Format,
        style: &str,
        counters: &mut Counters,
    ) -> Option<(usize, String)> {
        let list_id = format.list.filter(|id| *id != 0)?;
        let list = self.lists.get(&list_id)?;
        let id = self.definitions.get(&list.definition?)?.definition.or(list.definition)?;
        let definition = self.definitions.get(&id)?;
        let at = |depth| list.levels.get(&depth).or(definition.levels.get(&depth));
        let start = |depth| list.starts.get(&depth).copied().or(at(depth).map(|it| it.start));
        let has_style = |it: &Level| !style.is_empty() && it.paragraph_style == style;
        let depth = format.level.or_else(|| (0..LEVELS).find(|it| at(*it).is_some_and(has_style)));
        let depth = depth.unwrap_or(0);
        let level = at(depth)?;

        let counts = counters.by_definition.entry(id).or_default();
        if counters.started.insert((list_id, depth)) && list.starts.contains_key(&depth) {
            counts[depth] = None;
        }
        for (other, count) in counts.iter_mut().enumerate() {
            *count = match *count {
                None if other <= depth => start(other),
                Some(count) if other == depth => Some(count.saturating_add(1)),
                count if other < depth => count,
                count => count.filter(|_| {
                    at(other).and_then(|it| it.restarted_by).is_some_and(|by| depth >= by)
                }),
            };
        }
        if level.numerals == "bullet" {
            let font = level.font.unwrap_or(Font::Text);
            let bullet = level.pattern.chars().next().and_then(|it| font.draws(it));
            let tick = bullet.filter(|it| "☐☑☒✓✔✗✘".contains(*it));
            return Some((depth, tick.unwrap_or('-').into()));
        }
        let mut label = level.pattern.clone();
        for (other, count) in counts.iter().enumerate().take(depth + 1) {
            let numerals = at(other).filter(|_| !level.is_all_digits).map_or("", |it| &it.numerals);
            let number = numeral(count.unwrap_or(1), numerals);
            label = label.replace(&format!("%{}", other + 1), &number);
        }
        Some((depth, label.trim().into()))
    }
}
