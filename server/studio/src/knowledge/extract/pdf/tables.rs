//! Writes a page's phrases as lines and tables, so that a value stays in its column.

use super::layout::{Drawn, NEAR, Phrase, Rule, phrases, rejoined};
use super::{Budget, Unreadable, grid_row};

/// The borders around a phrase.
#[derive(Clone, Copy)]
struct Cell {
    left: f32,
    top: f32,
    bottom: f32,
}

pub(super) fn text(drawn: &Drawn, budget: &mut Budget) -> Result<String, Unreadable> {
    let [horizontal, vertical] = [&drawn.horizontal, &drawn.vertical].map(|rules| {
        let mut rules = Vec::from_iter(rules.iter().copied().filter(|it| it.at.is_finite()));
        rules.sort_by(|a, b| a.at.total_cmp(&b.at));
        rules
    });
    let phrases = phrases(&drawn.letters, &horizontal, &vertical);
    budget.spend(phrases.len() * (horizontal.len() + vertical.len()) / 16)?;
    let placed = Vec::from_iter(phrases.iter().map(|it| (it, cell(it, &horizontal, &vertical))));
    let mut text = String::new();
    for block in placed.chunk_by(|a, b| a.1.is_some() == b.1.is_some()) {
        let cells = Vec::from_iter(block.iter().filter_map(|&(it, cell)| Some((it, cell?))));
        let columns = distinct(cells.iter().map(|it| it.1.left));
        if !text.is_empty() {
            text.push('\n');
        }
        // A frame around a page or a paragraph is not a table.
        if columns.len() < 2 {
            let phrases = Vec::from_iter(block.iter().map(|it| it.0.clone()));
            lines(&rejoined(&phrases), &mut text, budget)?;
        } else {
            ruled(&cells, &columns, &mut text, budget)?;
        }
    }
    Ok(text)
}

fn cell(phrase: &Phrase, horizontal: &[Rule], vertical: &[Rule]) -> Option<Cell> {
    let around = |rules: &[Rule], at: f32, point: f32| {
        let (before, after) = rules.split_at(rules.partition_point(|it| it.at < at));
        let passes = |it: &&Rule| (it.from..=it.to).contains(&point);
        Some((before.iter().rfind(passes)?.at, after.iter().find(passes)?.at))
    };
    let (x, y) = (phrase.left + 0.2 * phrase.size, phrase.y + 0.6 * phrase.size);
    let (left, _) = around(vertical, x, y).filter(|_| phrase.is_level)?;
    // A border reaches the cell's side, which a line under or through its text does not.
    let (bottom, top) = around(horizontal, y, left + 1.0)?;
    Some(Cell { left, top, bottom })
}

fn distinct(places: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut all = Vec::from_iter(places);
    all.sort_by(f32::total_cmp);
    all.dedup_by(|next, kept| *next - *kept < NEAR);
    all
}

/// A table with borders. A cell that spans rows is repeated in each.
fn ruled(
    cells: &[(&Phrase, Cell)],
    columns: &[f32],
    text: &mut String,
    budget: &mut Budget,
) -> Result<(), Unreadable> {
    for top in distinct(cells.iter().map(|it| it.1.top)).into_iter().rev() {
        budget.spend(cells.len() / 16 + 4 * columns.len())?;
        let mut row = vec![String::new(); columns.len()];
        for (phrase, cell) in cells.iter().filter(|it| it.1.bottom + NEAR < top && top <= it.1.top)
        {
            budget.spend(phrase.text.len())?;
            add(&mut row[columns.partition_point(|it| *it <= cell.left).saturating_sub(1)], phrase);
        }
        text.extend([&grid_row(&row), "\n"]);
    }
    Ok(())
}

/// Text without borders. Lines with wide gaps are rows, and the fullest of them gives the columns.
fn lines(phrases: &[Phrase], text: &mut String, budget: &mut Budget) -> Result<(), Unreadable> {
    // A line of one phrase is a row too, if it is to the right of the first cell above it.
    let mut edge = f32::INFINITY;
    let lines = Vec::from_iter(phrases.chunk_by(|_, next| next.continues).map(|line| {
        match line {
            [first, _, ..] => edge = first.right,
            _ if line[0].left < edge => edge = f32::INFINITY,
            _ => {}
        }
        (line, edge.is_finite())
    }));
    let mut above: Option<f32> = None;
    for rows in lines.chunk_by(|a, b| a.1 && b.1) {
        let columns =
            rows.iter().rev().map(|row| row.0).max_by_key(|row| row.len()).unwrap_or_default();
        let Phrase { y, size, .. } = rows[0].0[0];
        if above.is_some_and(|above| (above - y).abs() > 1.7 * size) {
            text.push('\n');
        }
        for (line, _) in rows {
            budget.spend(line.len() * columns.len())?;
            above = Some(line[0].y);
            let (mut row, mut free) = (vec![String::new(); columns.len()], 0);
            for (number, phrase) in line.iter().enumerate() {
                let distance = |&at: &usize| {
                    (columns[at].left.max(phrase.left) - columns[at].right.min(phrase.right)) as i32
                };
                let last = columns.len() - (line.len() - number);
                let at = (free..=last).min_by_key(distance).unwrap_or(last);
                add(&mut row[at], phrase);
                free = at + 1;
            }
            text.extend([&grid_row(&row), "\n"]);
        }
    }
    Ok(())
}

fn add(cell: &mut String, phrase: &Phrase) {
    cell.extend([if cell.is_empty() { "" } else { " " }, &phrase.text]);
}
