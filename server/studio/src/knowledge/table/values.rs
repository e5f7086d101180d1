//! The numbers and dates of a table. A cell such as `1,234` or `01/02/2026` is read as the rest of
//! its column shows that it should be.

use std::borrow::Cow;
use std::sync::Arc;

use jiff::SignedDuration;
use jiff::civil::{Date, Time as Clock, date};

use super::Row;
use crate::knowledge::facts::{Facts, Time};

const NAME_CHARS: usize = 60;
/// Only this many first columns are looked at.
const MAX_COLUMNS: usize = 100;
/// A row that opens with one of these sums up the others, and would outrank them all.
const TOTALS: [&str; 7] = ["итого", "итог", "всего", "сумма", "total", "totals", "grand total"];
/// The years 2000 to 2099, in the days that a spreadsheet counts.
const SERIAL_DAYS: std::ops::Range<f64> = 36_526.0..73_051.0;
/// Each with its power of ten.
const UNITS: [(&str, i8); 3] = [("k к тыс", 3), ("m м млн", 6), (" р руб rub usd eur шт", 0)];
const MONTHS: [&str; 12] = [
    "jan янв",
    "feb фев",
    "mar мар",
    "apr апр",
    "may май мая",
    "jun июн",
    "jul июл",
    "aug авг",
    "sep сен",
    "oct окт",
    "nov ноя",
    "dec дек",
];

pub(super) struct Columns(Vec<Column>);

/// What a column's cells have shown.
#[derive(Default)]
struct Column {
    name: Arc<str>,
    is_called_date: bool,
    /// The cells that have a letter or a digit.
    filled: usize,
    numbers: usize,
    dates: usize,
    decimal_mark: Option<char>,
    has_whole_numbers: bool,
    is_month_first: bool,
}

impl Columns {
    /// `decimal_mark` is given if the format fixes it.
    pub(super) fn of(
        names: &[String],
        rows: impl Iterator<Item = Row>,
        decimal_mark: Option<char>,
    ) -> Self {
        let column = |name: &String| {
            let name = Vec::from_iter(name.split_whitespace()).join(" ");
            Column {
                is_called_date: is_called_date(&name.to_lowercase()),
                name: format!("{name:.NAME_CHARS$}").into(),
                decimal_mark,
                ..Column::default()
            }
        };
        let mut columns: Vec<_> = names.iter().take(MAX_COLUMNS).map(column).collect();
        for row in rows {
            columns.iter_mut().zip(&row.cells).for_each(|(column, cell)| column.learn(cell));
        }
        Self(columns)
    }

    /// The row's date is that of the first column of dates.
    pub(super) fn facts(&self, row: &Row) -> Facts {
        let mut facts = Facts::default();
        let first = row.filled().next().unwrap_or_default();
        if first.len() < 30 && TOTALS.contains(&first.to_lowercase().trim_end_matches(':')) {
            return facts;
        }
        let cells = || self.0.iter().zip(&row.cells);
        let dated = cells().find(|(column, _)| 2 * column.dates > column.filled);
        facts.time =
            dated.and_then(|(column, cell)| time(&column.plain(cell), column.is_month_first));
        for (column, cell) in cells() {
            if 2 * column.numbers >= column.filled && !column.name.is_empty() {
                facts.numbers.extend(column.number(cell).map(|it| (column.name.clone(), it)));
            }
        }
        facts
    }
}

impl Column {
    /// The cell without full-width characters, and with a date in the place of its serial number.
    fn plain<'a>(&self, cell: &'a str) -> Cow<'a, str> {
        let is_wide = |c: char| ('！'..='～').contains(&c);
        let narrow = |c: char| if is_wide(c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
        let cell: Cow<str> =
            if cell.contains(is_wide) { cell.chars().map(narrow).collect() } else { cell.into() };
        let days = self.is_called_date.then(|| cell.replace(',', ".").parse().ok()).flatten();
        let Some(days) = days.filter(|days| SERIAL_DAYS.contains(days)) else { return cell };
        let since = SignedDuration::from_secs((days * 86_400_f64).round() as i64);
        date(1899, 12, 30).at(0, 0, 0, 0).saturating_add(since).to_string().into()
    }

    fn learn(&mut self, cell: &str) {
        let cell = &*self.plain(cell);
        self.filled += usize::from(cell.contains(char::is_alphanumeric));
        if let Some(Amount { digits, .. }) = amount(cell) {
            self.numbers += 1;
            self.decimal_mark = self.decimal_mark.or(decimal_mark(digits));
            self.has_whole_numbers |= !digits.contains(['.', ',']);
        } else if time(cell, false).is_some() {
            self.dates += 1;
        } else if time(cell, true).is_some() {
            (self.dates, self.is_month_first) = (self.dates + 1, true);
        }
    }

    fn number(&self, cell: &str) -> Option<f64> {
        let cell = self.plain(cell);
        let Amount { sign, digits, power } = amount(&cell)?;
        let usual = (!self.has_whole_numbers || power != 0).then_some('.');
        let mark = decimal_mark(digits).or(self.decimal_mark).or(usual);
        let kept = |c| if Some(c) == mark { Some('.') } else { c.is_ascii_digit().then_some(c) };
        format!("{sign}{}e{power}", String::from_iter(digits.chars().filter_map(kept))).parse().ok()
    }
}

/// Such as `дата выхода` or `post date`, but not `views to date`.
fn is_called_date(name: &str) -> bool {
    let has = |word| name.split(|c: char| !c.is_alphabetic()).any(|it| it == word);
    name.contains("日期") || has("дата") || has("date") && !has("to")
}

struct Amount<'a> {
    sign: &'static str,
    digits: &'a str,
    power: i8,
}

/// Such as `-1 200,5 ₽`, `12.4K` or `1,2E+06`.
fn amount(cell: &str) -> Option<Amount<'_>> {
    let is_sign = |c: char| c.is_whitespace() || "$€£¥￥₽₴₸%+~≈'".contains(c);
    let cell = Some(cell.trim_matches(is_sign)).filter(|cell| cell.len() <= 40)?;
    let unsigned = cell.trim_start_matches(['-', '−']);
    let sign = if unsigned.len() < cell.len() { "-" } else { "" };
    let unsigned = unsigned.trim_start_matches(is_sign);
    let scientific = unsigned
        .split_once(['e', 'E'])
        .and_then(|(digits, power)| Some((digits, power.parse::<i8>().ok()?)));
    let (unsigned, power) = scientific.unwrap_or((unsigned, 0));
    let (digits, unit) = unsigned.split_at(unsigned.rfind(|c: char| c.is_ascii_digit())? + 1);
    let unit = unit.trim().trim_end_matches('.').to_lowercase();
    let (_, of_unit) = UNITS.iter().find(|(names, _)| names.split(' ').any(|it| it == unit))?;
    let whole = decimal_mark(digits).and_then(|mark| digits.rsplit_once(mark));
    let (whole, fraction) = whole.unwrap_or((digits, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split(|c: char| c.is_whitespace() || ".,'’".contains(c));
    let is_number = is_digits(fraction)
        && groups.next().is_some_and(is_digits)
        && groups.all(|group| group.len() == 3 && is_digits(group));
    is_number.then_some(Amount { sign, digits, power: power.checked_add(*of_unit)? })
}

/// The decimal mark, if these digits show which it is. `1,234` does not.
fn decimal_mark(digits: &str) -> Option<char> {
    let at = digits.rfind(['.', ','])?;
    let (mark, other) = if digits[at..].starts_with('.') { ('.', ',') } else { (',', '.') };
    let (before, after) = (&digits[..at], &digits[at + 1..]);
    let may_group = after.len() == 3 && (1..=3).contains(&before.len()) && !before.starts_with('0');
    if before.contains(mark) { Some(other) } else { (!may_group).then_some(mark) }
}

/// Such as `2026-12-05 09:30`, `05.12.26`, `5 декабря 2026` or `Dec 5, 2026`.
fn time(cell: &str, is_month_first: bool) -> Option<Time> {
    if cell.len() > 60 || !cell.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if let Ok(moment) = cell.parse() {
        return Some(Time::Exact(moment));
    }
    let cell = cell.to_lowercase();
    let parts: Vec<_> = cell.split([' ', '\u{a0}', ',', '.', '/', '-']).collect();
    let mut parts = parts.into_iter().filter(|part| !part.is_empty());
    let (a, b, c) = (parts.next()?, parts.next()?, parts.next()?);
    let (c, clock) =
        c.split_once('t').unwrap_or((c, parts.find(|it| it.contains(':')).unwrap_or("")));
    let named = |word: &str| {
        let at = MONTHS.iter().position(|it| it.split(' ').any(|name| word.starts_with(name)));
        at.map(|at| at as i8 + 1)
    };
    let (year, month, day) = match () {
        () if a.len() == 4 && named(a).is_none() => (a, b, c),
        () if named(a).is_some() || is_month_first && named(b).is_none() => (c, a, b),
        () => (c, b, a),
    };
    let century = [(2, 2000), (4, 0)].into_iter().find(|it| it.0 == year.len())?.1;
    let month = named(month).or(month.parse().ok())?;
    let day = Date::new(year.parse::<i16>().ok()? + century, month, day.parse().ok()?).ok()?;
    Some(Time::Local(day.to_datetime(clock.parse().unwrap_or(Clock::midnight()))))
}
