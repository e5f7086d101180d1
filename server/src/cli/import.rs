//! `import`: copies in an older studio, in a process that can only read it.

use std::path::{Path, PathBuf};

use hermes_studio_policy::{Area, Word};
use hermes_studio_sandbox::{Dir, Resolver};
use serde_json::Value;

use super::terminal::{Cell, Style, Terminal, count, items, print_json, text};
use super::{Failure, Global, print, root};
use crate::startup;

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
        let terminal = Terminal::detect();
        global.require_writes("`import` writes files")?;
        let root = startup::pin_root(&root::for_owner(global)?)?.1;
        let (old, old_path) = pin(&self.old).map_err(|error| {
            Failure::CannotStart(format!("Cannot open the folder {}: {error}.", self.old.display()))
        })?;
        let is_inside = |area: &Area| old_path.starts_with(root.join(area.name()));
        if root.starts_with(&old_path) || Area::ALL.iter().any(is_inside) {
            return Err(Failure::CannotStart(format!(
                "{} and the studio {} overlap, so the source would change. Make the new studio \
                 beside the old one, with `hermes-studio init DIR`, and pass it as `--root`.",
                old_path.display(),
                root.display()
            )));
        }
        let (studio, seal) = startup::start_import(&root, global.sandbox, &old)?;
        seal.seal()?;

        let report = studio.import(&old, &old_path, |step| terminal.progress(step));
        terminal.progress("");
        let report = report?;
        match self.json {
            true => print_json(&report)?,
            false => show(terminal, &report)?,
        }
        let found: Vec<_> =
            items(&report["projects"]).iter().chain(items(&report["guidance"])).collect();
        if found.iter().any(|item| item["status"] == "failed") {
            let message = "Not everything was imported. Mend the cause and run it again: nothing is copied twice.";
            Err(Failure::Refused(message.into()))
        } else if found.is_empty() {
            Err(Failure::Refused(format!("Nothing in {} could be imported.", old_path.display())))
        } else {
            Ok(())
        }
    }
}

/// The owner may name the source through a link. No link inside it is followed.
#[allow(clippy::disallowed_methods, reason = "the owner names it, before confinement")]
fn pin(old: &Path) -> Result<(Dir, PathBuf), hermes_studio_sandbox::Error> {
    Dir::pin_physical(&old.canonicalize()?, Resolver::best())
}

fn show(terminal: Terminal, report: &Value) -> Result<(), Failure> {
    for (heading, list, target) in
        [("Projects", "projects", "slug"), ("Guidance", "guidance", "to")]
    {
        terminal.part(heading, ["", "FROM", "AS", "NOTES"], &report[list], |item| {
            let status = text(&item["status"]).replace('_', " ");
            let style = match status.as_str() {
                "imported" => Style::Good,
                "failed" => Style::Bad,
                _ => Style::Dim,
            };
            let notes: Vec<_> = items(&item["notes"]).iter().map(text).collect();
            [
                Cell::new(&status).styled(style),
                Cell::of(&item["from"]),
                Cell::of(&item[target]),
                Cell::new(&notes.join(" ")),
            ]
        })?;
    }
    let (kept, left): (Vec<_>, Vec<_>) =
        items(&report["unplaced"]).iter().partition(|file| file["copy"].is_string());
    let line = |file: &&Value| format!("{}: {}", text(&file["path"]), text(&file["reason"]));
    terminal.list(
        "Not placed, but kept in the project's imported/ folder",
        Style::Plain,
        kept.iter().map(line),
    )?;
    terminal.list("Not copied", Style::Warning, left.iter().map(line))?;

    let new = |list: &str| {
        items(&report[list]).iter().filter(|item| item["status"] == "imported").count()
    };
    print(format_args!(
        "\nImported {} and {}. The source is unchanged.",
        count(new("projects"), "project"),
        count(new("guidance"), "guidance file")
    ))?;
    if new("guidance") > 0 {
        print(
            "Read the imported guidance: it may name tools that no longer exist. Where it hides a\nbuilt-in text, deleting the file brings that back.",
        )?;
    }
    Ok(())
}
