//! Finds a table's header among its first rows.

use std::collections::HashSet;

use super::Row;
use crate::knowledge::titles;
use crate::search::fold;

const MAX_COLUMN_CHARS: usize = 200;
/// A header is looked for this far below the first row that is wide enough to be one.
const MAX_ROWS_ABOVE: usize = 5;
/// Beside the names of titles, the folded words that show a row of text to be a header.
const COLUMN_NAMES: &str = "сервис услуга инструмент модель идея тип категория описание статус \
    цена стоимость дата ссылка автор заметка заметки комментарий примечание вопрос ответ термин \
    service tool model idea type kind category description status price cost date link url \
    author note notes comment question answer term key value 类型 描述 价格 日期 备注";

#[derive(Default)]
pub(super) struct Header {
    /// The text of the rows above the header.
    pub(super) caption: String,
    /// Empty if the table has no header.
    pub(super) columns: Vec<String>,
    /// The number of the header's row, if it might as well be data.
    pub(super) doubtful_row: Option<usize>,
    /// The number of the first row that is surely data.
    pub(super) data_from: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Header,
    Data,
    Either,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Text,
    Date,
    /// Digits without letters, such as `1 200 ₽` or `15%`.
    Amount,
}

impl Header {
    pub(super) fn find(sample: &[Row]) -> Self {
        let at = header_row(sample);
        let Some(row) = sample.get(at) else {
            return Self::default();
        };
        let caption = sample[..at].iter().flat_map(Row::filled).collect::<Vec<_>>().join(" ");
        let role = role(row, &sample[at + 1..]);
        if role == Role::Data {
            return Self { caption, data_from: at, ..Self::default() };
        }
        let mut columns: Vec<String> = row.cells.iter().map(|name| shortened(name)).collect();
        if let Some(groups) = sample[..at].last() {
            add_groups(&mut columns, groups);
        }
        let units = sample.get(at + 1).filter(|next| is_units(next, &sample[at + 2..]));
        for (column, unit) in columns.iter_mut().zip(units.iter().flat_map(|row| &row.cells)) {
            if !unit.trim_matches(['-', '–', '—']).is_empty() {
                *column = shortened(&format!("{column} ({unit})"));
            }
        }
        let data_from = at + 1 + usize::from(units.is_some());
        Self { caption, columns, doubtful_row: (role == Role::Either).then_some(at), data_from }
    }
}

fn shortened(name: &str) -> String {
    name.chars().take(MAX_COLUMN_CHARS).collect()
}

/// The first row that fills more than half of the table's usual width, unless a fuller row just
/// below is plainly the header. Then the first holds group names, or details of the export.
fn header_row(sample: &[Row]) -> usize {
    let widths: Vec<usize> = sample.iter().map(|row| row.filled().count()).collect();
    let mut sorted = widths.clone();
    sorted.sort_unstable();
    let usual = sorted.get(sorted.len() * 3 / 4).copied().unwrap_or(0);
    let is_wide = |row: &Row| {
        // The corner above a column of row names is often blank.
        let corner = usize::from(row.cells[0].is_empty() && row.cells.len() == usual);
        let comment = row.cells[0].starts_with("# ");
        !comment && 2 * (row.filled().count() + corner) > usual
    };
    let first = sample.iter().position(is_wide).unwrap_or(0);
    let fuller = (first..sample.len()).take(1 + MAX_ROWS_ABOVE).find(|&at| widths[at] >= usual);
    let is_header = |&at: &usize| {
        at > first
            && sample[at].filled().all(|cell| kind(cell) != Kind::Amount)
            && role(&sample[at], &sample[at + 1..]) == Role::Header
    };
    fuller.filter(is_header).unwrap_or(first)
}

/// Judges a row by how its cells compare with the columns below them.
fn role(row: &Row, below: &[Row]) -> Role {
    // Beside a sure date, `15.11` is one too.
    let has_date = row.filled().any(is_date);
    let is_day = |cell: &str| has_date && cell.len() == 5 && is_date(&format!("{cell}.2000"));
    let is_time = |cell: &str| year(cell).is_some() || is_date(cell) || is_day(cell);
    if row.filled().any(|cell| is_number(cell) && !is_time(cell)) {
        return Role::Data;
    }
    // Tables that were joined repeat their header, which says nothing about it.
    let below: Vec<&Row> = below.iter().filter(|other| other.cells != row.cells).collect();
    let years: Vec<u16> = row.filled().filter_map(year).collect();
    let has_run_of_years = years.windows(2).any(|pair| pair[0].abs_diff(pair[1]) == 1);
    let (mut stands_out, mut fits_in, mut is_unclear) = (false, false, false);
    for (at, cell) in row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let column = || below.iter().filter_map(|row| row.cells.get(at));
        let own = if is_day(cell) { Kind::Date } else { kind(cell) };
        match (own, usual_kind(column())) {
            (Kind::Amount, _) if has_run_of_years && year(cell).is_some() => stands_out = true,
            (Kind::Amount, _) => is_unclear = true,
            (Kind::Date, Some(Kind::Date)) => fits_in = true,
            (Kind::Text, Some(Kind::Text)) => fits_in |= column().any(|other| other == cell),
            (_, Some(_)) => stands_out = true,
            (_, None) => {}
        }
    }
    let is_named = titles::best_field(row.filled().map(|cell| (cell, ()))).is_some()
        || row.filled().any(is_column_name);
    match (stands_out || is_named, fits_in) {
        (true, false) if is_named || !is_unclear => Role::Header,
        (false, true) => Role::Data,
        _ => Role::Either,
    }
}

fn is_column_name(cell: &str) -> bool {
    let name = fold(cell);
    COLUMN_NAMES.split(' ').any(|known| known == name)
}

/// Whether a row has nothing but words such as `руб.`, each above a column of amounts or dates.
fn is_units(row: &Row, below: &[Row]) -> bool {
    let mut filled = row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    filled.all(|(at, cell)| {
        let usual = usual_kind(below.iter().filter_map(|row| row.cells.get(at)));
        kind(cell) == Kind::Text && usual.is_some_and(|usual| usual != Kind::Text)
    })
}

/// If names repeat, each gets that of its group, which stands above the group's first column.
fn add_groups(columns: &mut [String], groups: &Row) {
    let mut seen = HashSet::new();
    if groups.filled().count() < 2 || columns.iter().all(|it| it.is_empty() || seen.insert(it)) {
        return;
    }
    let mut group = String::new();
    for (at, column) in columns.iter_mut().enumerate() {
        if let Some(name) = groups.cells.get(at).filter(|name| !name.is_empty()) {
            group = shortened(name);
        }
        *column = shortened(format!("{group} {column}").trim());
    }
}

/// The kind of more than half of the filled cells, or else text. It is `None` if none is filled.
fn usual_kind<'a>(column: impl Iterator<Item = &'a String>) -> Option<Kind> {
    let kinds: Vec<Kind> = column.filter(|cell| !cell.is_empty()).map(|cell| kind(cell)).collect();
    let is_usual = |kind: &Kind| 2 * kinds.iter().filter(|it| *it == kind).count() > kinds.len();
    kinds
        .first()
        .map(|_| [Kind::Amount, Kind::Date].into_iter().find(is_usual).unwrap_or(Kind::Text))
}

fn kind(cell: &str) -> Kind {
    if cell.contains(char::is_alphabetic) || !cell.contains(char::is_numeric) {
        Kind::Text
    } else if is_date(cell) {
        Kind::Date
    } else {
        Kind::Amount
    }
}

/// Such as `01.11.2026`, `1/11/26`, `2026-11-01 09:00`, `11.2026` or `01.11`.
fn is_date(cell: &str) -> bool {
    let date = cell.split(' ').next().unwrap_or_default();
    let within =
        |part: &str, most| part.len() <= 2 && (1..=most).contains(&part.parse().unwrap_or(0));
    let is_year = |part| year(part).is_some();
    match date.splitn(4, ['.', '/', '-']).collect::<Vec<_>>()[..] {
        [first, month, day] if is_year(first) => within(month, 12) && within(day, 31),
        [a, b, last] => within(a, 31) && within(b, 31) && (is_year(last) || within(last, 99)),
        [first, month] if is_year(first) => {
            month.len() == 2 && !date.contains('.') && within(month, 12)
        }
        [month, last] if is_year(last) => month.len() == 2 && within(month, 12),
        // No price starts with a zero and another digit.
        [day, month] => day.starts_with('0') && within(day, 31) && within(month, 12),
        _ => false,
    }
}

fn year(cell: &str) -> Option<u16> {
    cell.parse().ok().filter(|year| (1900..2200).contains(year))
}

pub(super) fn is_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','))
}
