//! `restore`: brings a project, the memory or the library back to an earlier commit.

use hermes_studio_core::Zone;
use hermes_studio_core::ops::{self, LoggedChange, Restored, Subject};
use hermes_studio_policy::{Access, Slug};

use super::failure::Failure;
use super::global::{Global, slug};
use super::log;
use super::terminal::{self, Style, print_json};
use crate::OWNER;

#[derive(clap::Args)]
pub(super) struct Restore {
    /// The project
    #[arg(value_parser = slug, required_unless_present_any = ["memory", "library"])]
    slug: Option<Slug>,
    /// Restore the studio's memory, and no project
    #[arg(long, conflicts_with = "slug")]
    memory: bool,
    /// Restore the files of the library, and no project
    #[arg(long, conflicts_with_all = ["slug", "memory"])]
    library: bool,
    /// The commit: its number in `log`, or the last one up to a day or time. By default the last
    #[arg(long, value_name = "SEQUENCE|TIME", value_parser = commit)]
    at: Option<String>,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Restore {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let access = if self.dry_run { Access::ReadOnly } else { Access::ReadWrite };
        let studio = global.open(access)?;
        let other = if self.library { Subject::Library } else { Subject::Memory };
        let subject = self.slug.map_or(other, Subject::Project);
        let restore =
            || ops::owner_restore(OWNER, &studio, &subject, self.at.as_deref(), self.dry_run);
        let restored = ops::wait_for_lock(restore)?;
        let is_mended = restored.damaged.is_empty();
        match self.json {
            true => print_json(restored)?,
            false => show(&studio.zone(), &subject, restored)?,
        }
        if is_mended { Ok(()) } else { Err(Failure::Refused(String::new())) }
    }
}

fn commit(text: &str) -> Result<String, String> {
    if text.trim().parse::<u64>().is_ok() { Ok(text.into()) } else { log::time(text) }
}

fn show(zone: &Zone, subject: &Subject, restored: Restored) -> Result<(), Failure> {
    let Restored { sequence, time, changes, .. } = &restored;
    let (name, argument) = match subject {
        Subject::Project(slug) => (slug.as_str(), slug.as_str()),
        Subject::Memory => ("The memory", "--memory"),
        Subject::Library => ("The library", "--library"),
    };
    let commit = format!("commit {sequence}, made {} ({zone})", zone.show(time));
    let line = match (changes.is_empty(), restored.dry_run) {
        (true, _) => format!("Nothing to change: {name} has all that history holds of {commit}."),
        (_, true) => format!("{name} would go back to {commit}. Nothing was changed."),
        _ if restored.missing.is_empty() => format!("{name} is back at {commit}."),
        _ => format!("{name} is back at {commit}, except for the files named below."),
    };
    restored.damaged.iter().try_for_each(|damage| terminal::say(Style::Bad, damage))?;
    terminal::say(Style::Bold, &line)?;
    let describe = |change: &LoggedChange| match (change.before, change.after) {
        (None, _) => format!("{}: brought back", log::name(change)),
        (_, None) => format!("{}: removed", log::name(change)),
        _ => format!("{}: replaced", log::name(change)),
    };
    terminal::list("Changes", Style::Plain, changes.iter().map(describe))?;
    let missing = restored.missing.iter().map(|it| format!("{}  {}", it.sha256, it.file));
    terminal::list("These files cannot be brought back", Style::Warning, missing)?;
    terminal::list("What history lacks", Style::Warning, &restored.lacks)?;
    terminal::list("Take note", Style::Warning, &restored.warnings)?;
    let undo = restored.undo.map(|at| format!("hermes-studio restore {argument} --at {at}"));
    terminal::list("What was replaced is in history. To undo this", Style::Plain, undo)
}
