//! The page's words, numbers and dates, in the studio's language.
//!
//! The words are in one catalogue for each language. The key `tasks.title` names the entry `title`
//! of the table `[tasks]`. Write every key as one literal, so that the tests can find it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::LazyLock;

use hermes_studio_core::Zone;
use hermes_studio_core::file_names::natural_order;
use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::model::budget::{Currency, Money};
use hermes_studio_policy::model::records::Language;
use hermes_studio_policy::{Keyword, Section};
use serde_json::Number;
use toml::{Table, Value};

// A catalogue that does not parse is empty, so the page shows keys. The tests catch that.
static EN: LazyLock<Table> = LazyLock::new(|| include_str!("en.toml").parse().unwrap_or_default());
static RU: LazyLock<Table> = LazyLock::new(|| include_str!("ru.toml").parse().unwrap_or_default());

/// Gives a phrase with its placeholders filled: `fill!(words, "verdicts.retracts", id = "V1")`.
macro_rules! fill {
    ($words:expr, $key:literal, $($name:ident = $value:expr),+) => {
        $words.fill($key, &[$((stringify!($name), &$value)),+])
    };
}

/// The words of one language. All that it returns is plain text, which the page then escapes.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub(super) Language, pub(super) &'a Zone);

impl Words<'_> {
    fn entry(self, key: &str) -> Option<&'static Value> {
        let (table, name) = key.split_once('.')?;
        self.0.say(&EN, &RU).get(table)?.get(name)
    }

    /// The phrase for `key`. A key that the catalogue lacks is shown in place of its phrase.
    pub(super) fn get(self, key: &'static str) -> &'static str {
        self.entry(key).and_then(Value::as_str).unwrap_or(key)
    }

    /// One phrase from a list.
    fn nth(self, key: &'static str, index: usize) -> &'static str {
        self.entry(key).and_then(|list| list.get(index)?.as_str()).unwrap_or(key)
    }

    /// The phrase that `table` has for a keyword, if it has one.
    pub(super) fn find(self, table: &str, keyword: impl Keyword) -> Option<&'static str> {
        self.entry(&format!("{table}.{}", keyword.name()))?.as_str()
    }

    /// The phrase that `table` has for a keyword, or else the keyword itself.
    pub(super) fn keyword(self, table: &str, keyword: impl Keyword) -> &'static str {
        self.find(table, keyword).unwrap_or(keyword.name())
    }

    /// What a commit of the log did.
    pub(super) fn operation(self, name: &str) -> &'static str {
        let phrase = self.entry(&format!("operation.{name}")).and_then(Value::as_str);
        phrase.unwrap_or(self.get("activity.other"))
    }

    /// Use `fill!`. Only the phrase is searched for placeholders, so braces in a value stay.
    pub(super) fn fill(self, key: &'static str, values: &[(&str, &dyn Display)]) -> String {
        let fill_piece = |piece: &str| {
            let (text, name) = piece.strip_suffix('}')?.rsplit_once('{')?;
            let (_, value) = values.iter().find(|(known, _)| *known == name)?;
            Some(format!("{text}{value}"))
        };
        let pieces = self.get(key).split_inclusive('}');
        pieces.map(|piece| fill_piece(piece).unwrap_or_else(|| piece.into())).collect()
    }

    /// The form of a phrase that goes with `count`.
    pub(super) fn plural(self, key: &'static str, count: usize) -> &'static str {
        let russian = match (count % 100, count % 10) {
            (11..=14, _) => 2,
            (_, 1) => 0,
            (_, 2..=4) => 1,
            _ => 2,
        };
        self.nth(key, self.0.say(usize::from(count != 1), russian))
    }

    /// A number and what it counts, such as "3 tasks".
    pub(super) fn count(self, key: &'static str, count: usize) -> String {
        format!("{}\u{a0}{}", self.number(count), self.plural(key, count))
    }

    /// Groups the digits of a decimal. Nothing is rounded.
    pub(super) fn number(self, number: impl Display) -> String {
        let number = number.to_string();
        let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
        let mut text = String::new();
        for (at, c) in whole.char_indices() {
            if (whole.len() - at) % 3 == 0 && text.ends_with(|c: char| c.is_ascii_digit()) {
                text += self.get("format.thousands_separator");
            }
            text.push(c);
        }
        if !fraction.is_empty() {
            text += self.get("format.decimal_separator");
        }
        text + fraction
    }

    pub(super) fn money(self, amount: impl Display, currency: impl Display) -> String {
        let mut amount = amount.to_string();
        if amount.split_once('.').is_some_and(|(_, cents)| cents.len() == 1) {
            amount.push('0');
        }
        format!("{}\u{a0}{currency}", self.number(amount))
    }

    /// Sums in several currencies, such as "2 USD + 90 RUB".
    pub(super) fn sums(self, sums: &BTreeMap<Currency, Money>) -> String {
        Vec::from_iter(sums.iter().map(|(currency, sum)| self.money(sum, currency))).join(" + ")
    }

    /// What was measured, such as "views 1,200 · likes 41".
    pub(super) fn measures<'n>(
        self,
        all: impl IntoIterator<Item = (&'n String, &'n Number)>,
    ) -> String {
        let all = all.into_iter().map(|(name, it)| format!("{name}\u{a0}{}", self.number(it)));
        Vec::from_iter(all).join(" · ")
    }

    /// Names the kinds of content that a file hides.
    pub(super) fn hidden(self, kinds: &BTreeSet<Hidden>) -> String {
        let names = kinds.iter().map(|kind| kind.words()).map(|[en, ru]| self.0.say(en, ru));
        Vec::from_iter(names).join("; ")
    }

    pub(super) fn size(self, bytes: u64) -> String {
        let (number, unit) = match bytes {
            0..1024 => (bytes.to_string(), "format.bytes"),
            1024..1_048_576 => ((bytes >> 10).to_string(), "format.kibibytes"),
            _ => (format!("{:.1}", bytes as f64 / 1_048_576.0), "format.mebibytes"),
        };
        format!("{}\u{a0}{}", self.number(number), self.get(unit))
    }

    /// The day of a stored date or time, in the owner's zone. Any other text is returned unchanged.
    pub(super) fn date(self, stored: &str) -> String {
        let day = self.1.local(stored).map(|time| time.date());
        let Some(day) = day.or_else(|| stored.parse().ok()) else {
            return stored.into();
        };
        let month = self.nth("format.months", day.month() as usize - 1);
        format!("{}\u{a0}{month}\u{a0}{}", day.day(), day.year())
    }

    /// The day and the minute of a time that this program stored.
    pub(super) fn time(self, stored: &str) -> String {
        let local = self.1.show(stored);
        format!("{}, {} {}", self.date(stored), local.get(11..16).unwrap_or_default(), self.1)
    }

    /// A verdict's target: a document by its title, a file by its name.
    pub(super) fn target(self, target: &str) -> &str {
        Section::parse(target).map_or(file_name(target), |section| self.keyword("section", section))
    }
}

/// A path without its `deliverables/` or `withheld/`.
pub(super) fn file_name(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, name)| name)
}

/// Up to `most` different names in their natural order, with commas between them.
pub(super) fn name_list<'n>(names: impl Iterator<Item = &'n str>, most: usize) -> String {
    let mut names = Vec::from_iter(names);
    names.sort_by_cached_key(|name| natural_order(name));
    names.dedup();
    let more = if names.len() > most { ", …" } else { "" };
    names[..names.len().min(most)].join(", ") + more
}

#[cfg(test)]
mod tests;
