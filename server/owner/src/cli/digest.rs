//! The digest, with which `status` opens.

use hermes_studio_core::Zone;
use hermes_studio_core::ops::{About, StudioDigest};

use super::failure::Failure;
use super::terminal::{Cell, Style, Terminal, count};

pub(super) fn show(terminal: Terminal, zone: &Zone, digest: &StudioDigest) -> Result<(), Failure> {
    let month = &digest.month;
    section(terminal, "Waiting for you", &digest.waiting_for_owner, |it| Cell::new(&it.why))?;
    section(terminal, "Due", &digest.due, |it| {
        let days = count(it.days_left.unsigned_abs() as usize, "day");
        let (when, style) = match it.days_left {
            ..0 => (format!("{days} late"), Style::Bad),
            0 => ("today".into(), Style::Warning),
            _ => (format!("in {days}"), Style::Plain),
        };
        Cell::new(format!("{}, {when}", it.due)).styled(style)
    })?;
    section(terminal, "Unfinished", &digest.unfinished, |it| {
        let idle = count(it.days_since_change.unsigned_abs() as usize, "day");
        Cell::new(format!("Unchanged for {idle}. {}", it.next_step)).cut(80)
    })?;
    section(terminal, &format!("Packaged in {month}"), &digest.packaged, |it| {
        Cell::new(format!("number {}, {:.10}", it.number, zone.show(&it.recorded)))
    })?;
    section(terminal, &format!("Published in {month}"), &digest.published, |it| {
        Cell::new(format!("{} {}", it.published, it.url.as_deref().unwrap_or_default()).trim())
    })?;
    let spent = digest.spent.iter().map(|(currency, amount)| format!("{amount} {currency}"));
    let unknown = digest.spent_incomplete.then(|| "incomplete: some costs cannot be read".into());
    terminal.list(&format!("Spent in {month}"), Style::Plain, spent.chain(unknown))?;
    section(terminal, &format!("Results in {month}"), &digest.results, |it| {
        Cell::new(format!("{} ({}, {})", it.text, it.id, it.authority))
    })
}

fn section<T>(
    terminal: Terminal,
    heading: &str,
    projects: &[About<T>],
    detail: impl Fn(&T) -> Cell,
) -> Result<(), Failure> {
    terminal.section(heading, [""; 3], projects, |About { slug, title, it }| {
        [Cell::new(slug), Cell::new(title).cut(36), detail(it)]
    })
}
