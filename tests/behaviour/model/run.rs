//! One walk: each step is taken on the real binary and on the model, and the two are compared.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::state::{ARTIFACTS, DOCUMENTS, Model};
use super::steps::{Call, Command, Edit, OWNERS_WORDS, Step};
use crate::common::cycle::{sha256, unpack};
use crate::test_project::*;

pub(super) struct Run {
    project: TestProject,
    model: Model,
    /// The last commit's tool, arguments and result.
    last: Option<(&'static str, Value, Value)>,
    packages: BTreeSet<PathBuf>,
    lowest_cap: u32,
}

impl Run {
    pub(super) fn new() -> Self {
        let mut project = TestProject::with_post();
        project.create("other");
        let model = Model::new();
        Self { project, lowest_cap: model.cap, model, last: None, packages: BTreeSet::new() }
    }

    /// Takes a step on both sides, and names how a call came out.
    pub(super) fn step(&mut self, step: &Step) -> Option<String> {
        match step {
            Step::Call { call, stale } => return Some(self.call(call, *stale)),
            Step::Edit(edit) => self.edit(edit),
            Step::Command(command) => return Some(self.command(*command)),
            Step::Restart => self.project.restart(&[]),
            Step::Repeat => {
                let revision = self.project.revision();
                let (tool, arguments, result) =
                    self.last.clone().filter(|last| last.2["revision"] == revision)?;
                let repeat = self.project.ok(tool, arguments);
                if repeat["replayed"] == true {
                    crate::common::assert_replays(&result, &repeat);
                } else {
                    assert_eq!(repeat, merged(result, json!({"changed": false})));
                }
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
        let name = self.name(call, tool, &arguments);
        let found = self.model.files.clone();
        let expected = self.model.call(call, stale).err().unwrap_or("ok");
        let reply = self.project.call(tool, arguments.clone());
        assert_eq!(
            reply["error"]["code"].as_str().unwrap_or("ok"),
            expected,
            "{arguments}: {reply}"
        );
        let outcome = format!("{name} {expected}");
        if expected == "ok" {
            assert_eq!(reply["result"]["revision"], self.project.revision());
        }
        if reply["result"]["changed"] == true {
            self.model.committed(found);
            self.last = Some((tool, arguments, reply["result"].clone()));
        }
        outcome
    }

    /// What kind of call this is, for the count of what the walk has reached.
    fn name(&self, call: &Call, tool: &str, arguments: &Value) -> String {
        match *call {
            Call::Verdict { by, standing: true, .. } => format!("standing verdict by {by:?}"),
            Call::Verdict { by, .. } => format!("verdict by {by:?}"),
            Call::Retract { back, by } if self.model.verdicts.is_standing(back) => {
                format!("retraction of a standing verdict by {by:?}")
            }
            Call::Retract { by, .. } => format!("retraction by {by:?}"),
            Call::Qa(_, by) => format!("qa by {by:?}"),
            _ => arguments["action"].as_str().or(arguments["mode"].as_str()).unwrap_or(tool).into(),
        }
    }

    fn command(&mut self, command: Command) -> String {
        let (name, action, value) = match command {
            Command::SetCap(cap) if cap > self.model.cap => {
                ("set-cap upward", "set-cap", cap.to_string())
            }
            Command::SetCap(cap) => ("set-cap downward", "set-cap", cap.to_string()),
            Command::Void(number) => ("void", "void", format!("C{number}")),
        };
        let expected = self.model.command(command).err().unwrap_or("ok");
        let revision = self.project.revision();
        let output =
            self.project.studio.command(&["budget", action, "p", &value]).output().unwrap();
        assert_eq!(output.status.code(), Some(i32::from(expected != "ok")), "{output:?}");
        if self.project.revision() != revision {
            self.model.committed(self.model.files.clone());
        }
        if let Command::SetCap(cap) = command {
            self.lowest_cap = cap;
        }
        format!("{name} {expected}")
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

    pub(super) fn compare(&mut self) {
        for entry in fs::read_dir(self.project.path("exports")).into_iter().flatten() {
            let path = entry.unwrap().path();
            if self.packages.insert(path.clone()) {
                let mut files = unpack(&path);
                for made in ["SHA256SUMS", "project.json", "qa.md"] {
                    let text = String::from_utf8(files.remove(made).unwrap()).unwrap();
                    assert!(!text.contains("not judged") && !text.contains(OWNERS_WORDS), "{text}");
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
            json!({"cap": model.cap.to_string(), "spent": model.spent().to_string()}),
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
        self.compare_reviews();
    }

    fn compare_reviews(&mut self) {
        let qa = self.project.read("qa_metadata");
        assert_eq!(qa["data"]["provenance"].as_str(), self.model.qa_provenance());
        let other = json!({"slug": "other", "target_kind": "text"});
        let context = self.project.ok("prompt_context", other);
        self.model.verdicts.assert_shown_elsewhere(context["studio_feedback"].as_array().unwrap());
    }
}
