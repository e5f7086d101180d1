//! `log`: the commits of one project, or of the whole studio.

use hermes_studio_core::ops::{self, LogEntry, LoggedChange};
use hermes_studio_core::{Zone, dates};
use hermes_studio_policy::{Access, Slug};

use super::failure::Failure;
use super::global::{Global, slug};
use super::terminal::{self, Cell, Style, print_json};

/// How many changes of a commit its row names.
const SHOWN_CHANGES: usize = 4;

#[derive(clap::Args)]
pub(super) struct Log {
    /// The project; by default every project, and the memory
    #[arg(value_parser = slug)]
    slug: Option<Slug>,
    /// Leave out what is older than this day or time, in your zone unless it has an offset
    #[arg(long, value_name = "DATE", value_parser = time)]
    since: Option<String>,
    /// Print JSON, with every change and its hashes
    #[arg(long)]
    json: bool,
}

impl Log {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let studio = global.open(Access::ReadOnly)?;
        let log =
            ops::wait_for_lock(|| ops::log(&studio, self.slug.as_ref(), self.since.as_deref()))?;
        if self.json {
            return print_json(log);
        }
        if log.entries.is_empty() {
            terminal::say(Style::Plain, "There are no commits to show.")?;
        }
        let zone = studio.zone();
        let header = [&format!("TIME ({zone})"), "PROJECT", "COMMIT", "OPERATION", "CHANGES"];
        terminal::table(header, log.entries.iter().map(|entry| cells(&zone, entry)))?;
        terminal::list("Entries that cannot be read", Style::Bad, log.damaged)
    }
}

/// Checks a day or a time on the command line.
pub(super) fn time(text: &str) -> Result<String, String> {
    dates::period("DATE", text, &Zone::UTC)
        .map(|_| text.into())
        .map_err(|refusal| refusal.to_string())
}

/// The section or the file that a change is about.
pub(super) fn name(change: &LoggedChange) -> String {
    change.section.map(|part| part.to_string()).or(change.file.clone()).unwrap_or_default()
}

fn cells(zone: &Zone, entry: &LogEntry) -> [Cell; 5] {
    let authority = entry.authority.map(|authority| format!(" ({authority})")).unwrap_or_default();
    let marked = |change: &LoggedChange| match (change.before, change.after) {
        (None, _) => format!("+{}", name(change)),
        (_, None) => format!("-{}", name(change)),
        _ => name(change),
    };
    let mut changes: Vec<_> = entry.changes.iter().take(SHOWN_CHANGES).map(marked).collect();
    if let more @ 1.. = entry.changes.len() - changes.len() {
        changes.push(format!("and {more} more"));
    }
    [
        Cell::new(zone.show(&entry.time)),
        Cell::new(entry.slug.as_ref().map_or("(memory)", Slug::as_str)),
        Cell::new(entry.sequence).right(),
        Cell::new(format!("{}{authority}", entry.operation)),
        Cell::new(changes.join(", ")),
    ]
}
