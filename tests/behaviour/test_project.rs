//! A server with one project, `p`, and short ways to work on it as the agent and as the owner.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::common::cycle::{passing_checks, unpack};
use crate::common::{Client, TempStudio};

pub(crate) const BUDGET: &str = "project_budget";
pub(crate) const CREATE: &str = "create_project";
pub(crate) const DELIVERY: &str = "project_delivery";
pub(crate) const READ: &str = "read_project";
pub(crate) const REVIEW: &str = "review_project";
pub(crate) const SAVE: &str = "save_document";
pub(crate) const STAGE: &str = "set_project_stage";
pub(crate) const STATUS: &str = "studio_status";
pub(crate) const TASKS: &str = "project_tasks";

pub(crate) const BRIEF: &str = "Пост о маяке.\n";
pub(crate) const POST: &str = "Маяк светит.\n";

pub(crate) struct TestProject {
    pub(crate) client: Client,
    pub(crate) studio: TempStudio,
}

impl TestProject {
    /// A project with a brief and a cap of 10 USD.
    pub(crate) fn new() -> Self {
        Self::with_settings("[budget]\ndefault_cap = 10\n")
    }

    pub(crate) fn with_settings(settings: impl AsRef<[u8]>) -> Self {
        let studio = TempStudio::new();
        studio.write("studio.toml", settings);
        let mut project = Self { client: studio.serve(), studio };
        project.create("p");
        project
    }

    /// A project with a post, which passes the structural check.
    pub(crate) fn with_post() -> Self {
        let mut project = Self::new();
        project.save("post", POST);
        project
    }

    #[track_caller]
    pub(crate) fn create(&mut self, slug: &str) -> Value {
        self.ok(CREATE, json!({"slug": slug, "title": "Маяк", "brief": BRIEF}))
    }

    /// Adds the slug `p`, unless the arguments name another project.
    fn with_slug(tool: &str, mut arguments: Value) -> Value {
        if ![CREATE, STATUS].contains(&tool) && arguments.get("slug").is_none() {
            arguments["slug"] = "p".into();
        }
        arguments
    }

    #[track_caller]
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.client.call(tool, Self::with_slug(tool, arguments))
    }

    #[track_caller]
    pub(crate) fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        self.client.ok(tool, Self::with_slug(tool, arguments))
    }

    /// The call must be refused with this code, name its cause in these words, and change nothing.
    #[track_caller]
    pub(crate) fn refused(
        &mut self,
        tool: &str,
        arguments: Value,
        code: &str,
        words: &str,
    ) -> Value {
        let before = self.studio.snapshot();
        let error = self.client.refused(tool, Self::with_slug(tool, arguments), code);
        assert!(error["message"].as_str().unwrap().contains(words), "no {words:?} in {error}");
        assert!(before == self.studio.snapshot(), "the disk was changed by {error}");
        error
    }

    /// The arguments with the current revision.
    #[track_caller]
    pub(crate) fn with_revision(&mut self, mut arguments: Value) -> Value {
        arguments["expected_revision"] = self.revision();
        arguments
    }

    /// A write at the current revision. The revision that it returns must be the one then read.
    #[track_caller]
    pub(crate) fn change(&mut self, tool: &str, arguments: Value) -> Value {
        let arguments = self.with_revision(arguments);
        let result = self.ok(tool, arguments);
        assert_eq!(result["revision"], self.revision());
        result
    }

    /// Like [`Self::refused`], at the current revision.
    #[track_caller]
    pub(crate) fn refused_change(
        &mut self,
        tool: &str,
        arguments: Value,
        code: &str,
        words: &str,
    ) -> Value {
        let arguments = self.with_revision(arguments);
        self.refused(tool, arguments, code, words)
    }

    #[track_caller]
    pub(crate) fn revision(&mut self) -> Value {
        self.read("radar")["revision"].take()
    }

    #[track_caller]
    pub(crate) fn read(&mut self, section: &str) -> Value {
        self.ok(READ, json!({"section": section}))
    }

    #[track_caller]
    pub(crate) fn overview(&mut self) -> Value {
        self.ok(READ, json!({}))["data"].take()
    }

    #[track_caller]
    pub(crate) fn check(&mut self) -> Value {
        self.ok(DELIVERY, json!({}))
    }

    /// The arguments of a save, with the document's current hash.
    #[track_caller]
    pub(crate) fn with_hash(&mut self, kind: &str, mut arguments: Value) -> Value {
        arguments["kind"] = kind.into();
        arguments["expected_sha256"] = self.read(kind)["sha256"].take();
        arguments
    }

    #[track_caller]
    pub(crate) fn save_with(&mut self, kind: &str, arguments: Value) -> Value {
        let arguments = self.with_hash(kind, arguments);
        self.ok(SAVE, arguments)
    }

    #[track_caller]
    pub(crate) fn save(&mut self, kind: &str, text: &str) -> Value {
        self.save_with(kind, json!({"text": text}))
    }

    #[track_caller]
    pub(crate) fn verdict(&mut self, target: &str, decision: &str) -> Value {
        self.change(REVIEW, verdict(target, decision))
    }

    #[track_caller]
    pub(crate) fn move_deliverable(&mut self, action: &str, target: &str) -> Value {
        self.change(DELIVERY, json!({"action": action, "target": target}))
    }

    /// Records a passing QA and sets `ready`.
    #[track_caller]
    pub(crate) fn approve(&mut self) {
        assert_eq!(self.change(REVIEW, qa("pass"))["qa"], "current");
        self.change(STAGE, json!({"stage": "ready"}));
    }

    #[track_caller]
    pub(crate) fn package(&mut self) -> Value {
        self.change(DELIVERY, json!({"action": "package"}))
    }

    /// Every page of a call, from the first to the last.
    #[track_caller]
    pub(crate) fn pages(&mut self, tool: &str, mut arguments: Value) -> Vec<Value> {
        let mut pages = Vec::new();
        loop {
            let page = self.ok(tool, arguments.clone());
            let next = page.get("next_offset").unwrap().clone();
            pages.push(page);
            if next.is_null() {
                return pages;
            }
            assert!(next.as_u64() > arguments["offset"].as_u64());
            arguments["offset"] = next;
        }
    }

    pub(crate) fn restart(&mut self, flags: &[&str]) {
        self.client = Client::launch(self.studio.command(flags));
    }

    pub(crate) fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.studio.path("projects/p").join(relative)
    }

    /// Writes a file of the project by hand.
    pub(crate) fn write_file(&self, relative: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        self.studio.write(self.path(relative), bytes);
    }

    pub(crate) fn text(&self, relative: &str) -> String {
        self.studio.read(self.path(relative))
    }

    pub(crate) fn remove(&self, relative: impl AsRef<Path>) {
        fs::remove_file(self.path(relative)).unwrap();
    }

    pub(crate) fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Makes a file of zeros that takes no room.
    pub(crate) fn write_sparse(&self, relative: &str, bytes: u64) {
        fs::File::create(self.path(relative)).unwrap().set_len(bytes).unwrap();
    }

    pub(crate) fn record(&self, file: &str) -> Value {
        serde_json::from_str(&self.text(file)).unwrap()
    }

    /// Edits a JSON record by hand.
    pub(crate) fn edit_record(&self, file: &str, edit: impl FnOnce(&mut Value)) {
        let mut record = self.record(file);
        edit(&mut record);
        self.write_file(file, record.to_string());
    }

    /// Whether two names that differ in case or form can exist side by side. On macOS they cannot.
    pub(crate) fn names_can_coexist(&self, name: &str, twin: &str) -> bool {
        self.write_file(name, "");
        let apart = !self.path(twin).exists();
        self.remove(name);
        apart
    }
}

/// A QA whose `craft` check has this status.
pub(crate) fn qa(craft: &str) -> Value {
    let mut checks = passing_checks();
    checks["craft"]["status"] = craft.into();
    json!({"action": "qa", "checks": checks})
}

pub(crate) fn verdict(target: &str, decision: &str) -> Value {
    json!({"action": "feedback", "items": [{"target": target, "decision": decision, "reason": "Так решено"}]})
}

pub(crate) fn cost(amount: &str) -> Value {
    json!({"action": "record_fact", "amount": amount, "description": "Генерация кадра"})
}

pub(crate) fn task(title: &str) -> Value {
    json!({"action": "add", "title": title})
}

/// `base` with the fields of `more`.
pub(crate) fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// One text field of each item of a list.
pub(crate) fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

pub(crate) fn files_of(package: &Value) -> BTreeMap<String, Vec<u8>> {
    unpack(package["path"].as_str().unwrap().as_ref())
}

/// The value has at least these fields, with these values.
#[track_caller]
pub(crate) fn assert_fields(value: &Value, fields: Value) {
    for (name, expected) in fields.as_object().unwrap() {
        assert_eq!(value.get(name), Some(expected), "`{name}` of {value}");
    }
}

#[track_caller]
pub(crate) fn assert_mentions(value: &Value, words: &str) {
    assert!(value.to_string().contains(words), "no {words:?} in {value}");
}
