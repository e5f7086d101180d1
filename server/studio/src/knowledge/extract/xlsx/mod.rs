//! The sheets of an Excel workbook, with each value as the sheet shows it.

mod number;
mod sheet;
mod styles;

use std::fmt::Write;

use self::sheet::{Book, Sheet};
use super::office::{COMPOUND_FILE, Package, Program};
use super::xml::Node;
use super::{Entry, Extracted, Unreadable, check_size, grid_row, too_large};
use crate::knowledge::entries::within_entry_limit;
use crate::knowledge::table;
use crate::limits::STREAMED_BYTES;

const EXCEL: Program =
    Program { name: "Excel", format: "XLSX", limit: STREAMED_BYTES, check_links: check_count };
/// Excel allows about this many styles, and links on a sheet.
const MAX_ITEMS: usize = 70_000;

/// The workbook's rows as entries. Each sheet is read as its CSV would be.
pub(crate) fn xlsx(bytes: &[u8]) -> Result<Extracted, Unreadable> {
    let mut all = Extracted { is_list: true, ..Extracted::default() };
    each_sheet(bytes, |name, is_named, sheet| {
        let mut csv = String::from("sep=;\n");
        for row in sheet.into_rows() {
            let cells = row.iter().map(|cell| match cell.contains([';', '"', '\n', '\r']) {
                true => format!("\"{}\"", cell.replace('"', "\"\"")),
                false => cell.clone(),
            });
            csv.extend([&Vec::from_iter(cells).join(";"), "\n"]);
            check_size(csv.len())?;
        }
        let mut labels_size = 0;
        let outcome = table::read(&csv, Some('.'), |row| {
            let start = all.text.len();
            all.text.push_str(&row.body);
            if is_named {
                let _ = writeln!(all.text, "[{name}]");
            }
            let labels = format!("{name} {}", row.caption);
            labels_size += labels.len();
            all.parts.push(Entry::extracted(start..all.text.len(), row.title, labels, row.facts));
            check_size(all.text.len() + labels_size).map_err(|cause| cause.to_string())?;
            within_entry_limit(all.parts.len())
        });
        outcome.map_err(Unreadable::TooLarge)
    })?;
    Ok(all)
}

/// The workbook as it is looked at: each sheet under its name, with a line for each row.
pub(crate) fn xlsx_grid(bytes: &[u8]) -> Result<String, Unreadable> {
    let mut text = String::new();
    each_sheet(bytes, |name, _, sheet| {
        let remark = if sheet.has_drawings {
            ", with pictures, charts or shapes that are not read"
        } else {
            ""
        };
        let _ = writeln!(text, "[{name}{remark}]");
        for row in sheet.into_rows() {
            text.extend([&grid_row(&row), "\n"]);
            check_size(text.len())?;
        }
        text.push('\n');
        Ok(())
    })?;
    Ok(text)
}

/// Passes each sheet to `take`, after its name and whether its rows need that to be understood.
fn each_sheet(
    bytes: &[u8],
    mut take: impl FnMut(&str, bool, Sheet) -> Result<(), Unreadable>,
) -> Result<(), Unreadable> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Err("has a password, or is an old .xls. Save it as .xlsx without a password".into());
    }
    let mut package = Package::open(bytes, &EXCEL)?;
    let main = package.links("")?.into_values().find(|link| link.kind == "officeDocument");
    let main = main.map_or("xl/workbook.xml".into(), |link| link.target);
    let (mut book, mut sheets) = (Book::default(), Vec::new());
    package.read(&main, &mut |node| {
        match node {
            Node::Open("workbookPr", tag) => book.is_1904 |= tag.has("date1904"),
            Node::Open("sheet", tag) => {
                let is_hidden = !matches!(tag.get("state").as_str(), "" | "visible");
                let remark = if is_hidden { " (hidden)" } else { "" };
                let name = format!("Sheet: {:.100}{remark}", tag.get("name"));
                sheets.push((name, is_hidden, tag.get("id")));
            }
            _ => {}
        }
        check_count(sheets.len())
    })?;
    let links = package.links(&main)?;
    for link in links.values() {
        match link.kind.as_str() {
            "styles" => book.styles = styles::read(&mut package, &link.target)?,
            "sharedStrings" => book.read_strings(&mut package, &link.target)?,
            _ => {}
        }
    }
    let mut has_cells = false;
    for (name, is_hidden, id) in &sheets {
        let link = links.get(id).ok_or_else(|| EXCEL.damaged("a sheet is missing"))?;
        let sheet = Sheet::read(&mut package, &link.target, &mut book)?;
        has_cells |= !sheet.is_empty();
        take(name, *is_hidden || sheets.len() > 1, sheet)?;
    }
    match has_cells {
        true => Ok(()),
        false => {
            Err("has no text: its cells are empty. Send any pictures in it by themselves".into())
        }
    }
}

fn check_count(count: usize) -> Result<(), Unreadable> {
    match count {
        ..=MAX_ITEMS => Ok(()),
        _ => Err(Unreadable::TooLarge(format!(
            "has over {MAX_ITEMS} sheets, styles or links. Copy its values into a new workbook"
        ))),
    }
}
