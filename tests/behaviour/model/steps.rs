//! The steps of a random walk. They draw on few files and texts, so that earlier states come back.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::state::{ARTIFACTS, DOCUMENTS, File, Model};
use crate::common::cycle::sha256;
use crate::documents::KINDS;
use crate::test_project::*;

/// The `source_ref` of the owner's reviews, which must never leave the studio.
pub(super) const OWNERS_WORDS: &str = "2026-03-01: said in private";

const TEXTS: [&str; 5] = [POST, BRIEF, "раз", "раз два", ""];

#[derive(Clone, Debug)]
pub(super) enum Step {
    /// A tool call, with the present hash or revision unless it is `stale`.
    Call {
        call: Call,
        stale: bool,
    },
    Edit(Edit),
    Command(Command),
    /// The last commit again.
    Repeat,
    Restart,
}

#[derive(Clone, Debug)]
pub(super) enum Call {
    Save {
        file: File,
        mode: &'static str,
        text: &'static str,
    },
    Verdict {
        file: File,
        decision: &'static str,
        by: Speaker,
        standing: bool,
    },
    /// Retracts the verdict that is this many places before the latest.
    Retract {
        back: usize,
        by: Speaker,
    },
    Qa(&'static str, Speaker),
    AddTask,
    FinishTasks,
    Stage(&'static str),
    Package,
    Withdraw(File),
    Reinstate(File),
    Spend(u32),
    LowerCap(u32),
}

/// In whose name a review is made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Speaker {
    Agent,
    Owner,
}

/// The owner's `budget` commands.
#[derive(Clone, Copy, Debug)]
pub(super) enum Command {
    SetCap(u32),
    /// Voids the cost with this number.
    Void(usize),
}

/// What the owner does by hand.
#[derive(Clone, Debug)]
pub(super) enum Edit {
    Write(File, &'static str),
    Remove(File),
    Rename(File, File),
    /// Writes a file that no QA judges.
    Aside(&'static str),
}

/// One step, or a few that get somewhere together.
pub(super) fn any() -> impl Strategy<Value = Vec<Step>> {
    let files = || select([&DOCUMENTS[..], &ARTIFACTS].concat());
    let delivered = || files().prop_filter("delivered", |file| file.starts_with("deliverables/"));
    let modes = select(&["replace", "replace", "append", "edit", "restore", "copy"]);
    let speakers = || select(&[Speaker::Agent, Speaker::Owner]);
    let decisions = select(&["keep", "reject", "revise"]);
    let call = prop_oneof![
        8 => (select(&DOCUMENTS), modes, select(&TEXTS)).prop_map(|(file, mode, text)| Call::Save { file, mode, text }),
        6 => (files(), decisions, speakers(), prop::bool::weighted(0.4))
            .prop_map(|(file, decision, by, standing)| Call::Verdict { file, decision, by, standing }),
        4 => (0..3_usize, speakers()).prop_map(|(back, by)| Call::Retract { back, by }),
        2 => (select(&["pass", "fail"]), speakers()).prop_map(|(craft, by)| Call::Qa(craft, by)),
        1 => Just(Call::AddTask),
        1 => Just(Call::FinishTasks),
        1 => select(&["ready", "review", "archived"]).prop_map(Call::Stage),
        5 => Just(Call::Package),
        2 => delivered().prop_map(Call::Withdraw),
        1 => Just(Call::Withdraw(ARTIFACTS[2])),
        2 => delivered().prop_map(Call::Reinstate),
        2 => (1..9_u32).prop_map(Call::Spend),
        1 => (0..14_u32).prop_map(Call::LowerCap),
    ];
    let edit = prop_oneof![
        4 => (files(), select(&TEXTS)).prop_map(|(file, text)| Edit::Write(file, text)),
        1 => files().prop_map(Edit::Remove),
        1 => (delivered(), delivered()).prop_map(|(from, to)| Edit::Rename(from, to)),
        1 => select(&["deliverables/.DS_Store", "metrics.csv", "qa.md", "stray.md"]).prop_map(Edit::Aside),
    ];
    let fresh = |call| Step::Call { call, stale: false };
    let command =
        prop_oneof![(0..20_u32).prop_map(Command::SetCap), (1..3_usize).prop_map(Command::Void)];
    let step = prop_oneof![
        28 => (call, prop::bool::weighted(0.1)).prop_map(|(call, stale)| Step::Call { call, stale }),
        7 => edit.prop_map(Step::Edit),
        3 => command.prop_map(Step::Command),
        2 => Just(Step::Repeat),
        1 => Just(Step::Restart),
    ];
    // The dangerous moment: one thing happens between the approval and the package.
    (step, prop::option::weighted(0.25, speakers())).prop_map(move |(step, approver)| {
        let Some(by) = approver else {
            return vec![step];
        };
        let approve = [Call::FinishTasks, Call::Qa("pass", by), Call::Stage("ready")].map(fresh);
        [&approve[..], &[step, fresh(Call::Package)]].concat()
    })
}

impl Speaker {
    pub(super) fn provenance(self) -> &'static str {
        match self {
            Self::Agent => "agent_self_review",
            Self::Owner => "user",
        }
    }

    fn arguments(self) -> Value {
        match self {
            Self::Agent => json!({}),
            Self::Owner => json!({"provenance": "user", "source_ref": OWNERS_WORDS}),
        }
    }
}

impl Call {
    pub(super) fn arguments(&self, model: &Model) -> (&'static str, Value) {
        let name = |file| KINDS.iter().find(|kind| kind.1 == file).map_or(file, |kind| kind.0);
        // A context shows equal reasons only once, and only relevant ones, so each verdict has its own
        // with a word of the title.
        let reason = json!({"reason": format!("Маяк: довод {}", model.verdicts.number(0))});
        let feedback = |item, by: Speaker| {
            (
                REVIEW,
                merged(
                    json!({"action": "feedback", "items": [merged(item, reason)]}),
                    by.arguments(),
                ),
            )
        };
        match *self {
            Self::Save { file, mode, text } => {
                let source = match mode {
                    "edit" => json!({"edits": [{"old": "раз", "new": text}]}),
                    "restore" => json!({"version": sha256(text)}),
                    "copy" => json!({"from_slug": "other"}),
                    "append" => json!({"text": format!("+{text}")}),
                    _ => json!({"text": text}),
                };
                (SAVE, merged(source, json!({"kind": name(file), "mode": mode})))
            }
            Self::Verdict { file, decision, by, standing } => feedback(
                json!({"target": name(file), "decision": decision, "standing": standing}),
                by,
            ),
            Self::Retract { back, by } => {
                feedback(json!({"retracts": format!("V{}", model.verdicts.number(back))}), by)
            }
            Self::Qa(craft, by) => (REVIEW, merged(qa(craft), by.arguments())),
            Self::AddTask => (TASKS, task(&format!("Дело {}", model.tasks.len()))),
            Self::FinishTasks => {
                let done = |number| json!({"id": format!("T{number}"), "status": "done"});
                (
                    TASKS,
                    json!({"action": "set", "items": Value::from_iter((1..=model.tasks.len().max(1)).map(done))}),
                )
            }
            Self::Stage(stage) => (STAGE, json!({"stage": stage})),
            Self::Package => (DELIVERY, json!({"action": "package"})),
            Self::Withdraw(file) => (DELIVERY, json!({"action": "withdraw", "target": name(file)})),
            Self::Reinstate(file) => {
                (DELIVERY, json!({"action": "reinstate", "target": name(file)}))
            }
            Self::Spend(amount) => (BUDGET, cost(&amount.to_string())),
            Self::LowerCap(cap) => (BUDGET, json!({"action": "lower_cap", "cap": cap})),
        }
    }
}
