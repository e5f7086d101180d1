//! `import`: copies in an older studio, in a process that can only read it.

use std::path::{Path, PathBuf};

use hermes_studio_policy::confine::roots;
use hermes_studio_policy::{Access, Area, Keyword, Slug};
use hermes_studio_sandbox::{Dir, Resolver};
use hermes_studio_server::startup::{self, locate};

use crate::OWNER;
use crate::import::{Item, Report, Status, Target, import};

use super::failure::{Failure, print};
use super::global::Global;
use super::terminal::{self, Cell, Style, count, print_json};

#[derive(clap::Args)]
pub(super) struct Import {
    /// The older studio's folder; it is never changed
    #[arg(value_hint = clap::ValueHint::DirPath)]
    old: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Import {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        global.require_writes("`import` writes files")?;
        let root = startup::pin_root(&global.owner_root()?)?.1;
        let (old, old_path) = pin(&self.old).map_err(|error| {
            Failure::CannotStart(format!("Cannot open the folder {}: {error}.", self.old.display()))
        })?;
        if overlaps(&old_path, &root) {
            return Err(Failure::CannotStart(format!(
                "{} and the studio {} overlap, so the source would change. Make the new studio \
                 beside the old one, with `hermes-studio init DIR`, and pass it as `--root`.",
                old_path.display(),
                root.display()
            )));
        }
        let (studio, seal) =
            startup::start_import(OWNER, &root, global.mode(Access::ReadWrite), &old)?;
        seal.seal()?;

        let report = terminal::during("", || import(&studio, &old, &old_path, terminal::progress))?;
        match self.json {
            true => print_json(&report)?,
            false => show(&report)?,
        }
        let found: Vec<_> = report.projects.iter().chain(&report.guidance).collect();
        if found.iter().any(|item| item.status == Status::Failed) {
            let message = "Not everything was imported. Mend the cause and run it again: nothing is copied twice.";
            Err(Failure::Refused(message.into()))
        } else if found.is_empty() {
            Err(Failure::Refused(format!("Nothing in {} could be imported.", old_path.display())))
        } else {
            Ok(())
        }
    }
}

/// Folders are compared by identity, since one can have several paths.
fn overlaps(source: &Path, root: &Path) -> bool {
    let areas = Area::ALL.iter().filter_map(|area| locate(&root.join(area.name())).ok());
    match (locate(source), locate(root)) {
        (Ok(source), Ok(root)) => roots::import_overlaps(&source, &root, &Vec::from_iter(areas)),
        _ => true,
    }
}

/// The owner may name the source through a link. No link inside it is followed.
#[allow(clippy::disallowed_methods, reason = "the owner names it, before confinement")]
fn pin(old: &Path) -> Result<(Dir, PathBuf), hermes_studio_sandbox::Error> {
    Dir::pin_physical(&old.canonicalize()?, Resolver::best())
}

fn show(report: &Report) -> Result<(), Failure> {
    for (heading, items) in [("Projects", &report.projects), ("Guidance", &report.guidance)] {
        terminal::section(heading, ["", "FROM", "AS", "NOTES"], items, |item| {
            let status = match item.status {
                Status::Imported => Cell::new("imported").styled(Style::Good),
                Status::AlreadyThere => Cell::new("already there").styled(Style::Dim),
                Status::Failed => Cell::new("failed").styled(Style::Bad),
            };
            let target = match &item.target {
                Target::Slug(slug) => slug.as_ref().map_or("", Slug::as_str),
                Target::To(path) => path,
            };
            [status, Cell::new(&item.from), Cell::new(target), Cell::new(item.notes.join(" "))]
        })?;
    }
    let lines = |is_kept: bool| {
        let files = report.unplaced.iter().filter(move |file| file.copy.is_some() == is_kept);
        files.map(|file| format!("{}: {}", file.path, file.reason))
    };
    let kept = "Not placed, but kept in the project's imported/ folder";
    terminal::list(kept, Style::Plain, lines(true))?;
    terminal::list("Not copied", Style::Warning, lines(false))?;

    let new = |items: &[Item]| items.iter().filter(|item| item.status == Status::Imported).count();
    print(format_args!(
        "\nImported {} and {}. The source is unchanged.",
        count(new(&report.projects), "project"),
        count(new(&report.guidance), "guidance file")
    ))?;
    if new(&report.guidance) > 0 {
        print(
            "Read the imported guidance: it may name tools that no longer exist. Where it hides a\nbuilt-in text, deleting the file brings that back.",
        )?;
    }
    Ok(())
}
