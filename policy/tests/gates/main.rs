//! Every gate of the policy, on both sides of each of its edges.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod approval;
mod asserts;
mod authority;
mod budget;
mod clients;
mod consent;
mod documents;
mod elsewhere;
mod failed_qa;
mod feedback;
mod files;
mod image_prompts;
mod inboxes;
mod inventory;
mod library;
mod memory;
mod memory_question;
mod money;
mod moves;
mod names;
mod notebook;
mod objections;
mod owner;
mod package;
mod permits;
mod project;
mod projects;
mod qa;
mod question;
mod quote;
mod records;
mod restore;
mod rights;
mod roots;
mod rules;
mod samples;
mod search;
mod secrets;
mod stage;
mod statements;
mod structure;
mod syscalls;
mod taste;
mod update;
mod uploads;
mod verdicts;
mod vocabulary;
mod void;

use hermes_studio_policy::egress::delivery::Structure;
use hermes_studio_policy::egress::files::is_video;
use hermes_studio_policy::egress::summary::QaSummary;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::{Code, Keyword, Refusal, Result, Section};

use crate::asserts::*;
use crate::project::Project;

/// The refusal, once it is seen to have this code, a hint, and these words in its message.
#[track_caller]
fn refused<T>(outcome: Result<T, Refusal>, code: Code, words: &str) -> Refusal {
    let Err(refusal) = outcome else { panic!("It was not refused with {words:?}.") };
    assert_eq!(refusal.code, code, "{refusal}");
    assert!(refusal.message.contains(words), "{refusal}");
    assert!(!refusal.hint.is_empty());
    refusal
}

/// Each blocker's name in snake case, which stands in for the server's code.
fn codes(blockers: &[Blocker]) -> Vec<&'static str> {
    let code = |blocker: &Blocker| match blocker {
        Blocker::Unreadable(refusal) => refusal.code.name(),
        Blocker::BadFile { fault, .. } => fault.code(),
        Blocker::ChangedAfterQa { .. } => "qa_stale",
        other => {
            let name = format!("{other:?}");
            let letters = name.chars().take_while(char::is_ascii_alphabetic);
            let letters =
                letters.flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c]));
            String::from_iter(letters.skip(1)).to_lowercase().leak()
        }
    };
    blockers.iter().map(code).collect()
}

/// The refusal, once it is seen to be of a name that is none of `known`.
#[track_caller]
fn missing<T>(outcome: Result<T, Refusal>, known: &str) -> Refusal {
    let refusal = refused(outcome, Code::NotFound, "There is no");
    assert_eq!(refusal.missing.as_ref().unwrap().known.join(", "), known);
    refusal
}

/// Stands in for the server's wording, and shows all that it is given.
fn qa_text(summary: &QaSummary) -> String {
    format!("{summary:?}")
}

/// Stands in for the server's check. Here any deliverable but the README will do.
fn completeness(project: &Project) -> Result<Structure> {
    let mut files = Vec::from_iter(project.inventory()?.deliverables());
    files.retain(|file| file.path != Section::DeliveryReadme.path());
    Ok(Structure {
        blockers: Vec::from_iter(files.is_empty().then_some(Blocker::NoDeliverables)),
        video_generated: files.iter().any(|file| is_video(&file.path)),
        video_notice: None,
    })
}

/// Stands in for the server's reading of `tasks.json`.
fn open_tasks(project: &Project) -> Result<Vec<String>> {
    let tasks = project.list::<samples::Tasks>()?.tasks.into_iter();
    let open = tasks.filter(|task| task["status"] != "done" && task["status"] != "cancelled");
    Ok(open.map(|task| task["id"].as_str().unwrap().into()).collect())
}
