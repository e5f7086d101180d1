//! Random sequences of operations and hand edits, on the real binary and on a simple model.
//!
//! The model foretells every reply. Apart from it, two promises are checked on the disk after
//! each step: a ZIP holds only bytes that a current QA judged, and no cap goes up.

mod state;
mod steps;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use proptest::collection::vec;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use self::state::{ARTIFACTS, DOCUMENTS, Model};
use self::steps::{Call, Edit, Step};
use crate::common::cycle::{sha256, unpack};
use crate::test_project::*;

#[test]
fn no_zip_holds_an_unjudged_byte_and_no_tool_raises_a_cap() {
    let config = Config {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..Config::with_cases(10)
    };
    let outcomes = RefCell::new(BTreeMap::<String, usize>::new());
    let outcome = TestRunner::new(config).run(&vec(steps::any(), 0..120), |steps| {
        let mut run = Run::new();
        for step in steps.concat() {
            if let Some(outcome) = run.step(&step) {
                *outcomes.borrow_mut().entry(outcome).or_default() += 1;
            }
            run.compare();
        }
        Ok(())
    });
    outcome.unwrap();

    // A walk that never reached the gates would prove nothing.
    let outcomes = outcomes.into_inner();
    for outcome in [
        "package ok",
        "package not_ready",
        "package conflict",
        "lower_cap ok",
        "lower_cap invalid_argument",
        "reinstate ok",
        "restore ok",
        "repeat",
    ] {
        assert!(outcomes.contains_key(outcome), "{outcome}: {outcomes:?}");
    }
}

struct Run {
    project: TestProject,
    model: Model,
    /// The last commit's tool, arguments and result.
    last: Option<(&'static str, Value, Value)>,
    packages: BTreeSet<PathBuf>,
    lowest_cap: u32,
}

impl Run {
    fn new() -> Self {
        let mut project = TestProject::with_post();
        project.create("other");
        let model = Model::new();
        Self { project, lowest_cap: model.cap, model, last: None, packages: BTreeSet::new() }
    }

    /// Takes a step on both sides, and names how a call came out.
    fn step(&mut self, step: &Step) -> Option<String> {
        match step {
            Step::Call { call, stale } => return Some(self.call(call, *stale)),
            Step::Edit(edit) => self.edit(edit),
            Step::Restart => self.project.restart(&[]),
            Step::Repeat => {
                let revision = self.project.revision();
                let (tool, arguments, result) =
                    self.last.clone().filter(|last| last.2["revision"] == revision)?;
                assert_eq!(
                    self.project.ok(tool, arguments),
                    merged(result, json!({"changed": false}))
                );
                return Some("repeat".into());
            }
        }
        None
    }

    fn call(&mut self, call: &Call, stale: bool) -> String {
        let (tool, mut arguments) = call.arguments(&self.model);
        // Never the same twice, or a stale call could pass for the repeat of an earlier one.
        let wrong = || json!(sha256(format!("{:?}", self.last)));
        if let Call::Save { file, .. } = call {
            arguments["expected_sha256"] =
                if stale { wrong() } else { json!(self.model.files.get(file).map(sha256)) };
        } else {
            arguments["expected_revision"] = if stale { wrong() } else { self.project.revision() };
        }
        let expected = self.model.call(call, stale).err().unwrap_or("ok");
        let reply = self.project.call(tool, arguments.clone());
        assert_eq!(
            reply["error"]["code"].as_str().unwrap_or("ok"),
            expected,
            "{arguments}: {reply}"
        );
        let name = arguments["action"].as_str().or(arguments["mode"].as_str()).unwrap_or(tool);
        let outcome = format!("{name} {expected}");
        if expected == "ok" {
            assert_eq!(reply["result"]["revision"], self.project.revision());
        }
        if reply["result"]["changed"] == true {
            self.last = Some((tool, arguments, reply["result"].clone()));
        }
        outcome
    }

    fn edit(&mut self, edit: &Edit) {
        let files = &mut self.model.files;
        match *edit {
            Edit::Write(file, text) => {
                self.project.write_file(file, text);
                files.insert(file, text.into());
            }
            Edit::Remove(file) => {
                files.remove(file).into_iter().for_each(|_| self.project.remove(file))
            }
            Edit::Rename(from, to) => {
                if let Some(text) = files.remove(from) {
                    fs::create_dir_all(self.project.path(to).parent().unwrap()).unwrap();
                    self.project.rename(from, to);
                    files.insert(to, text);
                }
            }
            Edit::Aside(file) => self.project.write_file(file, "not judged"),
        }
    }

    fn compare(&mut self) {
        for entry in fs::read_dir(self.project.path("exports")).into_iter().flatten() {
            let path = entry.unwrap().path();
            if self.packages.insert(path.clone()) {
                let mut files = unpack(&path);
                for made in ["SHA256SUMS", "project.json", "qa.md"] {
                    assert!(
                        !String::from_utf8_lossy(&files.remove(made).unwrap())
                            .contains("not judged")
                    );
                }
                assert_eq!(Some(files), self.model.may_be_packed());
            }
        }
        let cap = self.project.record("budget.json")["cap"].as_str().unwrap().parse().unwrap();
        assert!(cap <= self.lowest_cap, "the cap went up to {cap}");
        self.lowest_cap = cap;

        let (model, overview) = (&self.model, self.project.overview());
        assert_fields(&overview, json!({"qa": model.qa(), "stage": model.stage}));
        assert_fields(
            &overview["budget"],
            json!({"cap": model.cap.to_string(), "spent": model.spent.to_string()}),
        );
        assert_eq!(
            column(&overview["open_tasks"], "id").len(),
            model.tasks.iter().filter(|open| **open).count()
        );
        for file in DOCUMENTS.iter().chain(&ARTIFACTS) {
            assert_eq!(
                fs::read_to_string(self.project.path(file)).ok().as_ref(),
                model.files.get(file),
                "{file}"
            );
        }
    }
}
