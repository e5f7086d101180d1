//! A server is killed at a random moment of a stream of writes, again and again. Each new one is
//! sent the unanswered call once more, as Hermes does.

use std::fs;
use std::time::Duration;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use rustix::process::{Signal, kill_process};
use serde_json::{Value, json};

use crate::common::{Client, TempStudio, cycle, envelope};
use crate::{is_thorough, pid_of};

/// The writes that one project gets: its creation, a post, and eight rounds of [`ROUND`].
const STEPS: usize = 2 + 8 * ROUND.len();
const ROUND: [Write; 6] =
    [Write::Append, Write::Cost, Write::Qa, Write::Task, Write::Withdraw, Write::Reinstate];

#[derive(Clone, Copy, PartialEq)]
enum Write {
    Create,
    Post,
    Append,
    Cost,
    Qa,
    Task,
    Withdraw,
    Reinstate,
}

/// What a project's files say. Each write leaves its step's number.
#[derive(Debug, Default, PartialEq)]
struct Marks {
    exists: bool,
    journal: Vec<String>,
    costs: Vec<String>,
    tasks: Vec<String>,
    qa: Option<String>,
    posts: Vec<String>,
}

#[test]
fn no_kill_tears_a_write_or_loses_an_answered_one() {
    let kills = if is_thorough() { 1_000 } else { 60 };
    let (studio, mut random) = (TempStudio::new(), TestRunner::deterministic());
    let (mut answered, mut mid_commit, mut replays) = (0, 0, 0);
    let (mut revision, mut journal) = (Value::Null, Value::Null);
    for _ in 0..kills {
        let mut server = studio.serve();
        let mut is_replay = recover(&studio, &mut server, answered);
        // Half of the servers are safe until their first answer, so a slow disk gets ahead too.
        let (safe_until, delay) =
            (answered..answered + 2, 0..30_000u64).new_tree(&mut random).unwrap().current();
        let (pid, mut killer) = (pid_of(&server), None);
        loop {
            if answered == safe_until {
                killer = Some(std::thread::spawn(move || {
                    std::thread::sleep(Duration::from_micros(delay));
                    kill_process(pid, Signal::KILL).unwrap();
                }));
            }
            let (tool, arguments) = call(answered, &revision, &journal);
            server.send_call(tool, arguments);
            let Some(response) = server.try_receive() else {
                break;
            };
            let reply = envelope(&response);
            assert_eq!(reply["result"]["changed"], !is_replay, "step {answered}: {reply}");
            revision = reply["result"]["revision"].clone();
            match write_at(answered) {
                Write::Create => journal = Value::Null,
                Write::Append => journal = reply["result"]["sha256"].clone(),
                _ => {}
            }
            replays += usize::from(std::mem::take(&mut is_replay));
            answered += 1;
        }
        killer.expect("it ended by itself").join().unwrap();
        assert_eq!(server.finish().status.code(), None, "it ended by itself");
        let pending = format!(".hermes/journal/{}/pending.json", slug(answered));
        mid_commit += usize::from(studio.path(pending).exists());
    }
    recover(&studio, &mut studio.serve(), answered);
    for first in (0..answered - answered % STEPS).step_by(STEPS) {
        assert_eq!(found(&studio, &slug(first)), expected(first, STEPS));
    }
    println!(
        "{kills} kills, {mid_commit} in mid-commit; {answered} writes answered, {replays} by a replay"
    );
    assert!(!is_thorough() || (mid_commit > 0 && replays > 0), "the kills missed");
}

/// Lets a new server look at the studio, and tells whether the unanswered `step` was made.
fn recover(studio: &TempStudio, server: &mut Client, step: usize) -> bool {
    assert_eq!(server.ok("studio_status", json!({}))["problems"], json!([]));
    let (found, done) = (found(studio, &slug(step)), step % STEPS);
    if found == expected(step - done, done) {
        return false;
    }
    assert_eq!(found, expected(step - done, done + 1), "step {step}");
    true
}

fn slug(step: usize) -> String {
    format!("film-{}", step / STEPS)
}

fn write_at(step: usize) -> Write {
    match step % STEPS {
        0 => Write::Create,
        1 => Write::Post,
        later => ROUND[(later - 2) % ROUND.len()],
    }
}

fn mark(step: usize) -> String {
    format!("step {step} done")
}

fn call(step: usize, revision: &Value, journal: &Value) -> (&'static str, Value) {
    let (mark, write) = (mark(step), write_at(step));
    let (tool, mut arguments) = match write {
        Write::Create => ("create_project", json!({"title": "Маяк", "brief": "Пост о маяке"})),
        Write::Post => ("save_document", json!({"kind": "post", "text": "Маяк"})),
        Write::Append => (
            "save_document",
            json!({"kind": "journal", "mode": "append", "text": mark, "expected_sha256": journal}),
        ),
        Write::Cost => (
            "project_budget",
            json!({"action": "record_fact", "amount": "0.1", "description": mark}),
        ),
        Write::Qa => (
            "review_project",
            json!({"action": "qa", "checks": cycle::passing_checks(), "limitations": [mark]}),
        ),
        Write::Task => ("project_tasks", json!({"action": "add", "title": mark})),
        Write::Withdraw => ("project_delivery", json!({"action": "withdraw", "target": "post"})),
        Write::Reinstate => ("project_delivery", json!({"action": "reinstate", "target": "post"})),
    };
    arguments["slug"] = slug(step).into();
    if matches!(write, Write::Cost | Write::Qa | Write::Withdraw | Write::Reinstate) {
        arguments["expected_revision"] = revision.clone();
    }
    (tool, arguments)
}

/// The marks of `count` steps from `first` on.
fn expected(first: usize, count: usize) -> Marks {
    let mut marks = Marks::default();
    for step in first..first + count {
        match write_at(step) {
            Write::Create => marks.exists = true,
            Write::Append => marks.journal.push(mark(step)),
            Write::Cost => marks.costs.push(mark(step)),
            Write::Qa => marks.qa = Some(mark(step)),
            Write::Task => marks.tasks.push(mark(step)),
            Write::Post | Write::Reinstate => marks.posts = vec!["deliverables/post.md".into()],
            Write::Withdraw => marks.posts = vec!["withheld/post.md".into()],
        }
    }
    marks
}

fn found(studio: &TempStudio, slug: &str) -> Marks {
    let project = studio.path("projects").join(slug);
    let text = |name: &str| fs::read_to_string(project.join(name)).ok();
    let record =
        |name: &str| text(name).map_or(Value::Null, |text| serde_json::from_str(&text).unwrap());
    let column = |list: &str, field: &str| {
        let rows = record(&format!("{list}.json"))[list].as_array().cloned().unwrap_or_default();
        rows.iter().map(|row| row[field].as_str().unwrap().to_owned()).collect()
    };
    let exists = project.exists();
    for name in ["project.json", "budget.json"] {
        assert_eq!(record(name).is_object(), exists, "{slug}/{name}");
    }
    let qa = record("qa.json")["limitations"][0].as_str().map(String::from);
    match (&qa, text("qa.md")) {
        (Some(mark), Some(text)) => assert!(text.contains(mark), "the QA's two files disagree"),
        (mark, text) => assert_eq!(*mark, text, "the QA has one file of two"),
    }
    let mut posts = Vec::new();
    for folder in ["deliverables", "withheld"] {
        for entry in fs::read_dir(project.join(folder)).into_iter().flatten() {
            posts.push(format!("{folder}/{}", entry.unwrap().file_name().display()));
        }
    }
    Marks {
        exists,
        journal: text("journal.md").unwrap_or_default().lines().map(String::from).collect(),
        costs: column("costs", "description"),
        tasks: column("tasks", "title"),
        qa,
        posts,
    }
}
