//! `confirm`, `retract` and `approve`: the owner's own word, given without the agent.

use hermes_studio_core::findings::Finding;
use hermes_studio_core::ops;
use hermes_studio_policy::authority::verdicts::{Provenance, Verdict};
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::{Access, Slug};

use super::failure::Failure;
use super::global::{Global, slug};
use super::terminal::{self, Cell, Style, is_now, print_json, size};
use crate::OWNER;

#[derive(clap::Args)]
pub(super) struct Confirm {
    /// A verdict's id, such as my-project:V3, or a note's, such as M2
    id: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(super) struct Retract {
    /// A verdict's id, such as my-project:V3, or a note's, such as M2
    id: String,
    /// Why it no longer holds; it is logged with the retraction
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(super) struct Approve {
    /// The project
    #[arg(value_parser = slug)]
    slug: Slug,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Confirm {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let studio = global.open(Access::ReadWrite)?;
        if is_note(&self.id) {
            let notes = ops::wait_for_lock(|| ops::owner_confirm_note(OWNER, &studio, &self.id))?;
            return show_note(&notes, "confirmed", self.json);
        }
        let committed = ops::wait_for_lock(|| ops::owner_confirm(OWNER, &studio, &self.id))?;
        if self.json {
            return print_json(committed);
        }
        let (id, verb) = (&committed.result.verdict.id, is_now(committed.changed));
        terminal::say(Style::Good, &format!("{id} {verb} confirmed. Only you can undo it."))?;
        show(&committed.result.verdict)?;
        let lifted = committed.result.lifted.iter();
        let lifted = lifted.map(|it| format!("{}, {}: {}", it.id, summary(it), it.item.reason));
        terminal::list("This lifts your objections to the same content", Style::Warning, lifted)
    }
}

impl Retract {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let studio = global.open(Access::ReadWrite)?;
        if is_note(&self.id) {
            let retract = || ops::owner_retract_note(OWNER, &studio, &self.id, &self.reason);
            return show_note(&ops::wait_for_lock(retract)?, "retracted", self.json);
        }
        let (retracted, committed) =
            ops::wait_for_lock(|| ops::owner_retract(OWNER, &studio, &self.id, &self.reason))?;
        if self.json {
            return print_json(committed);
        }
        terminal::say(Style::Good, &format!("{} no longer holds. It said:", retracted.id))?;
        show(&retracted)
    }
}

impl Approve {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let studio = global.open(Access::ReadWrite)?;
        let before = ops::wait_for_lock(|| ops::state(&studio, &self.slug));
        let committed = ops::wait_for_lock(|| ops::owner_approve(OWNER, &studio, &self.slug))?;
        if self.json {
            return print_json(committed);
        }
        terminal::say(Style::Bold, "The client would get these, with qa.md and project.json")?;
        let row = |file: &ops::ApprovedFile| [size(file.bytes), Cell::new(&file.path)];
        terminal::table([""; 2], committed.result.files.iter().map(row))?;
        let verb = is_now(committed.changed);
        let line = format!("{} {verb} approved, until any of its work changes.", self.slug);
        terminal::say(Style::Good, &line)?;
        let state = ops::wait_for_lock(|| ops::state(&studio, &self.slug))?;
        let before = before.map(|state| state.check.objections).unwrap_or_default();
        let closed = before.iter().filter_map(|blocker| match blocker {
            Blocker::OwnerObjection(it) if !state.check.objections.contains(blocker) => {
                Some(format!("{}: {:.200}", it.id, it.reason))
            }
            _ => None,
        });
        terminal::list("This closes your objections", Style::Warning, closed)?;
        let blockers = state.blockers().map(|blocker| Finding::from(blocker).message);
        terminal::list("What still blocks delivery", Style::Warning, blockers)
    }
}

/// A verdict's id always has its project and a colon in it.
fn is_note(id: &str) -> bool {
    !id.contains(':') && id.trim().starts_with(['M', 'm'])
}

fn show_note(result: &ops::ChangedNotes, state: &str, json: bool) -> Result<(), Failure> {
    if json {
        return print_json(result);
    }
    result.notes.iter().try_for_each(|ops::ShownNote { id, statement, .. }| {
        terminal::say(Style::Good, &format!("{id} {} {state}.", is_now(result.changed)))?;
        let (topic, note) = (Cell::new(statement.topic), Cell::new(statement.summary()));
        terminal::facts([("Topic", topic), ("Note", note)])
    })
}

fn show(verdict: &Verdict) -> Result<(), Failure> {
    terminal::facts([
        ("Verdict", Cell::new(summary(verdict))),
        ("Reason", Cell::new(&verdict.item.reason)),
    ])
}

/// What a verdict says, without its reason: `reject post, standing`.
pub(super) fn summary(Verdict { item, reviewer, client, .. }: &Verdict) -> String {
    let decision = item.decision.zip(item.target.as_ref());
    let parts = [
        decision.map(|(decision, target)| format!("{decision} {target}")),
        item.standing.then(|| "standing".into()),
        item.retracts.as_ref().map(|id| format!("retracts {id}")),
        client.as_ref().map(|client| match reviewer.provenance {
            Provenance::Client => format!("said by {}", client.0),
            _ => format!("for {}", client.0),
        }),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}
