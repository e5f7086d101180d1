//! The digest: the lists with which `status` opens, and the command that prints the short message.

use hermes_studio_core::Zone;
use hermes_studio_core::ops::{self, About, Due, StudioDigest};
use hermes_studio_policy::Access;
use hermes_studio_server::startup;

use super::failure::{Failure, print};
use super::global::Global;
use super::terminal::{self, Cell, Style, count, harmless};
use crate::report;

/// A scheduler sends whatever this prints, so on a quiet day not even stderr gets a line.
pub(super) fn run(global: &Global) -> Result<(), Failure> {
    startup::mute_notices();
    let studio = global.open(Access::ReadOnly)?;
    let message = report::morning(&studio, &ops::digest(&studio, None)?);
    if message.is_empty() { Ok(()) } else { print(harmless(&message)) }
}

pub(super) fn show(zone: &Zone, digest: &StudioDigest) -> Result<(), Failure> {
    let month = &digest.month;
    section("Waiting for you", &digest.waiting_for_owner, |it| Cell::new(&it.why))?;
    section("Due", &digest.due, when)?;
    for (heading, notes) in [("Reminders", &digest.reminders), ("Plan", &digest.plan)] {
        terminal::section(heading, [""; 3], notes, |it| {
            let due = it.due.as_ref().map_or(Cell::new(""), when);
            [Cell::new(&it.id), Cell::new(&it.text).cut(60), due]
        })?;
    }
    section("Unfinished", &digest.unfinished, |it| {
        let idle = count(it.days_since_change.unsigned_abs() as usize, "day");
        Cell::new(format!("Unchanged for {idle}. {}", it.next_step)).cut(80)
    })?;
    section(&format!("Packaged in {month}"), &digest.packaged, |it| {
        Cell::new(format!("number {}, {:.10}", it.number, zone.show(&it.recorded)))
    })?;
    section(&format!("Published in {month}"), &digest.published, |it| {
        Cell::new(format!("{} {}", it.published, it.url.as_deref().unwrap_or_default()).trim())
    })?;
    let spent = digest.spent.iter().map(|(currency, amount)| format!("{amount} {currency}"));
    let unknown = digest.spent_incomplete.then(|| "incomplete: some costs cannot be read".into());
    terminal::list(&format!("Spent in {month}"), Style::Plain, spent.chain(unknown))?;
    section(&format!("Results in {month}"), &digest.results, |it| {
        Cell::new(format!("{} ({}, {})", it.text, it.id, it.authority))
    })
}

fn when(due: &Due) -> Cell {
    let days = count(due.days_left.unsigned_abs() as usize, "day");
    let (when, style) = match due.days_left {
        ..0 => (format!("{days} late"), Style::Bad),
        0 => ("today".into(), Style::Warning),
        _ => (format!("in {days}"), Style::Plain),
    };
    Cell::new(format!("{}, {when}", due.due)).styled(style)
}

fn section<T>(
    heading: &str,
    projects: &[About<T>],
    detail: impl Fn(&T) -> Cell,
) -> Result<(), Failure> {
    terminal::section(heading, [""; 3], projects, |About { slug, title, it }| {
        [Cell::new(slug), Cell::new(title).cut(36), detail(it)]
    })
}
