//! `erase`: the only thing that deletes from history.

use hermes_studio_core::ops::{self, Erasable, Subject};
use hermes_studio_policy::Access;
use hermes_studio_server::startup;
use serde_json::json;

use super::failure::Failure;
use super::global::{Global, slug};
use super::terminal::{self, Style, print_json};
use crate::OWNER;

#[derive(clap::Args)]
pub(super) struct Erase {
    /// A project, `_memory` or `_library`. By default, what you agreed to erase in the chat
    #[arg(value_parser = subject)]
    slug: Option<Subject>,
    /// A file, a document's kind, or a verdict's or a note's id. By default the whole project
    name: Option<String>,
    /// Delete every copy of what is listed. This cannot be undone
    #[arg(long)]
    yes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Erase {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let studio = if self.yes {
            global.require_writes("`erase --yes` deletes files")?;
            let mode = global.mode(Access::ReadWrite);
            let (studio, seal) = startup::start_erase(OWNER, &global.owner_root()?, mode)?;
            seal.seal().map(|()| studio)?
        } else {
            global.open(Access::ReadOnly)?
        };
        let what = self.slug.as_ref().map(|subject| (subject, self.name.as_deref()));
        let items = ops::owner_erase(OWNER, &studio, what, self.yes)?;
        if self.json {
            return print_json(json!({"erased": self.yes, "items": items}));
        }
        for Erasable { slug, name, copies, rewritten } in &items {
            let whole = "the whole project, with its verdicts, standing rules and costs";
            let rewritten = rewritten.iter().map(|path| format!("{path} (only what quotes it)"));
            let heading = format!("{slug}: {}", name.as_deref().unwrap_or(whole));
            terminal::list(&heading, Style::Plain, copies.iter().cloned().chain(rewritten))?;
        }
        let line = match (items.is_empty(), self.yes) {
            (true, _) => "No copy is left to erase.",
            (_, true) => "Erased. Backups, git and the chat keep their own copies.",
            _ => "Nothing was changed. To delete these for good, add --yes.",
        };
        terminal::heading(line)
    }
}

fn subject(text: &str) -> Result<Subject, String> {
    Subject::named(text).map_or_else(|| slug(text).map(Subject::Project), Ok)
}
