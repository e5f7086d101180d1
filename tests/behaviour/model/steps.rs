//! The steps of a random walk. They draw on few files and texts, so that earlier states come back.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::state::{ARTIFACTS, DOCUMENTS, File, Model};
use crate::common::cycle::sha256;
use crate::documents::KINDS;
use crate::test_project::*;

const TEXTS: [&str; 5] = [POST, BRIEF, "раз", "раз два", ""];

#[derive(Clone, Debug)]
pub(super) enum Step {
    /// A tool call, with the present hash or revision unless it is `stale`.
    Call {
        call: Call,
        stale: bool,
    },
    Edit(Edit),
    /// The last commit again.
    Repeat,
    Restart,
}

#[derive(Clone, Debug)]
pub(super) enum Call {
    Save { file: File, mode: &'static str, text: &'static str },
    Verdict(File, &'static str),
    Qa(&'static str),
    AddTask,
    FinishTasks,
    Stage(&'static str),
    Package,
    Withdraw(File),
    Reinstate(File),
    Spend(u32),
    LowerCap(u32),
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
    let call = prop_oneof![
        8 => (select(&DOCUMENTS), modes, select(&TEXTS)).prop_map(|(file, mode, text)| Call::Save { file, mode, text }),
        2 => (files(), select(&["keep", "reject", "revise"])).prop_map(|(file, decision)| Call::Verdict(file, decision)),
        2 => select(&["pass", "fail"]).prop_map(Call::Qa),
        1 => Just(Call::AddTask),
        1 => Just(Call::FinishTasks),
        1 => select(&["ready", "review", "archived"]).prop_map(Call::Stage),
        5 => Just(Call::Package),
        2 => delivered().prop_map(Call::Withdraw),
        1 => Just(Call::Withdraw(ARTIFACTS[2])),
        2 => delivered().prop_map(Call::Reinstate),
        1 => (1..9_u32).prop_map(Call::Spend),
        1 => (0..14_u32).prop_map(Call::LowerCap),
    ];
    let edit = prop_oneof![
        4 => (files(), select(&TEXTS)).prop_map(|(file, text)| Edit::Write(file, text)),
        1 => files().prop_map(Edit::Remove),
        1 => (delivered(), delivered()).prop_map(|(from, to)| Edit::Rename(from, to)),
        1 => select(&["deliverables/.DS_Store", "metrics.csv", "qa.md", "stray.md"]).prop_map(Edit::Aside),
    ];
    let fresh = |call| Step::Call { call, stale: false };
    let approve = [Call::FinishTasks, Call::Qa("pass"), Call::Stage("ready")].map(fresh).to_vec();
    let step = prop_oneof![
        24 => (call, prop::bool::weighted(0.1)).prop_map(|(call, stale)| Step::Call { call, stale }),
        7 => edit.prop_map(Step::Edit),
        2 => Just(Step::Repeat),
        1 => Just(Step::Restart),
    ];
    // The dangerous moment: one thing happens between the approval and the package.
    (step, prop::bool::weighted(0.25)).prop_map(move |(step, between)| match between {
        true => [approve.clone(), vec![step, fresh(Call::Package)]].concat(),
        false => vec![step],
    })
}

impl Call {
    pub(super) fn arguments(&self, model: &Model) -> (&'static str, Value) {
        let name = |file| KINDS.iter().find(|kind| kind.1 == file).map_or(file, |kind| kind.0);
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
            Self::Verdict(file, decision) => (REVIEW, verdict(name(file), decision)),
            Self::Qa(craft) => (REVIEW, qa(craft)),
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
