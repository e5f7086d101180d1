//! Signs that a text was damaged on its way from a model, or was left unfinished.
//!
//! They only ever lead to warnings. Code is not looked at, and neither is a marker that a sentence
//! merely mentions, so that an honest text about such things passes.

mod placeholders;
mod prose;
mod remnants;
mod truncation;

use std::collections::BTreeMap;

use hermes_studio_policy::Section;
use hermes_studio_policy::egress::files;
use hermes_studio_policy::model::inventory;

use crate::findings::{Damage, Place, Warning};

/// How many lines a warning quotes, and how many characters of each.
const QUOTED_LINES: usize = 5;
const QUOTED_CHARS: usize = 60;

/// The warnings for the text of the file at `path` in a project: one for each kind of damage.
/// `added` is the end of the text, if that has just been appended.
pub fn warnings(path: &str, text: &str, added: Option<&str>) -> Vec<Warning> {
    let (ships, extension) = (inventory::leaves(path), files::extension(path));
    // Backslashes and quotes are part of these formats.
    let is_data = matches!(extension.as_str(), "json" | "csv");
    let is_prompts =
        matches!(Section::at(path), Some(Section::ImagePrompts | Section::VideoPrompts));
    let prose = prose::prose(text);
    let mut found = BTreeMap::<Damage, BTreeMap<usize, String>>::new();
    let mut note = |damage, line, quote: &str| {
        let quote = || format!("{:.QUOTED_CHARS$}", quote.trim());
        found.entry(damage).or_default().entry(line).or_insert_with(quote);
    };

    let (labels, mut escaped) = (placeholders::link_labels(text), Vec::new());
    for (number, line) in &prose.lines {
        let placeholder = ships.then(|| placeholders::find(line, is_prompts, &labels)).flatten();
        let has_escapes = !is_data && !line.contains("\": \"") && !line.contains("\":\"");
        let escape = has_escapes.then(|| remnants::escape(line)).flatten();
        for (damage, quote) in [
            (Damage::LooksTruncated, truncation::find(line)),
            (Damage::ModelRemnants, remnants::marker(line).or(escape)),
            (Damage::PlaceholderLeft, placeholder),
        ] {
            quote.into_iter().for_each(|quote| note(damage, *number, quote));
        }
        let newlines = if has_escapes { remnants::escaped_newlines(line) } else { Vec::new() };
        escaped.extend(newlines.first().map(|quote| (*number, *quote, newlines.len())));
    }
    // One in a line is enough only where at least half of the lines have one.
    let is_common = escaped.len() * 2 >= prose.lines.len();
    for (number, quote, _) in escaped.into_iter().filter(|it| is_common || it.2 > 1) {
        note(Damage::EscapedNewlines, number, quote);
    }
    if let Some((number, fence)) = prose.unclosed {
        note(Damage::LooksTruncated, number, fence);
    }
    let first_added =
        added.map_or(1, |added| text.lines().count().saturating_sub(added.lines().count()) + 1);
    if !is_data {
        let whole = remnants::wrapping(text, true);
        let part = added.and_then(|added| remnants::wrapping(added, false));
        let part = part.map(|(number, quote)| (first_added + number - 1, quote));
        whole.into_iter().chain(part).for_each(|it| note(Damage::ModelRemnants, it.0, it.1));
    }

    // Of a working document, such as the journal, an append is told only what it has added.
    let first = if ships { 1 } else { first_added };
    let warning = |(damage, mut lines): (Damage, BTreeMap<usize, String>)| {
        let lines = lines.split_off(&first);
        let more = lines.len().saturating_sub(QUOTED_LINES);
        let places =
            lines.into_iter().take(QUOTED_LINES).map(|(line, quote)| Place { line, quote });
        let places = Vec::from_iter(places);
        (!places.is_empty()).then(|| Warning::DamagedText {
            path: path.into(),
            damage,
            places,
            more,
        })
    };
    found.into_iter().filter_map(warning).collect()
}

/// Whether `word` is in a table that has `|` between its items.
fn is_in(table: &str, word: &str) -> bool {
    table.split('|').any(|item| item == word)
}

/// The words of `text` in lower case, with `е` for `ё`.
fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(|word| word.to_lowercase().replace('ё', "е")).collect()
}

/// Whether the marker between these two texts is in quotes, or in the middle of a sentence.
fn is_mentioned(before: &str, after: &str) -> bool {
    let is_quoted =
        before.ends_with(['"', '«', '“', '\'']) && after.starts_with(['"', '»', '”', '\'']);
    let follows_word = before
        .strip_suffix([' ', '('])
        .is_some_and(|rest| rest.trim_end_matches([' ', ',']).ends_with(char::is_alphanumeric));
    is_quoted || follows_word && after.trim_end().starts_with([' ', ',', '.', ';', ')', '?'])
}

/// A short run of a line between a pair of brackets, with no bracket of that kind inside.
struct Bracketed<'a> {
    before: &'a str,
    /// With its brackets.
    whole: &'a str,
    inside: &'a str,
    after: &'a str,
}

fn bracketed(line: &str, [open, close]: [char; 2]) -> impl Iterator<Item = Bracketed<'_>> {
    line.match_indices(open).filter_map(move |(start, _)| {
        let (before, rest) = line.split_at(start);
        let (length, _) =
            rest[1..].char_indices().take(200).find(|it| [open, close].contains(&it.1))?;
        let (whole, after) = rest.split_at(length + 2);
        Some(Bracketed { before, whole, inside: whole[1..].strip_suffix(close)?, after })
    })
}
