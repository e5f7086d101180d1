//! A studio with one project, `p`, and short ways to work in it as the agent and as the owner.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::common::{Client, TempStudio};

pub(crate) struct Work {
    pub(crate) studio: TempStudio,
    pub(crate) server: Client,
}

impl Work {
    pub(crate) fn new() -> Self {
        let mut work = Self::on(TempStudio::new());
        work.ok("create_project", json!({"title": "Маяк", "brief": "Пост о маяке"}));
        work
    }

    pub(crate) fn on(studio: TempStudio) -> Self {
        Self { server: studio.serve(), studio }
    }

    pub(crate) fn ok(&mut self, tool: &str, mut arguments: Value) -> Value {
        if arguments["slug"].is_null() {
            arguments["slug"] = "p".into();
        }
        self.server.ok(tool, arguments)
    }

    /// A call that needs the revision.
    pub(crate) fn change(&mut self, tool: &str, mut arguments: Value) -> Value {
        arguments["expected_revision"] = self.server.revision("p");
        self.ok(tool, arguments)
    }

    /// The arguments of a save with the present hash.
    pub(crate) fn saving(&mut self, kind: &str, text: &str) -> Value {
        let sha256 = self.ok("read_project", json!({"section": kind}))["sha256"].take();
        json!({"slug": "p", "kind": kind, "text": text, "expected_sha256": sha256})
    }

    pub(crate) fn save(&mut self, kind: &str, text: &str) -> Value {
        let arguments = self.saving(kind, text);
        self.ok("save_document", arguments)
    }

    pub(crate) fn add_task(&mut self, title: &str) -> Value {
        self.ok("project_tasks", json!({"action": "add", "title": title}))
    }

    pub(crate) fn add_note(&mut self, text: &str) -> Value {
        let items = json!([{"topic": "lessons", "text": text}]);
        self.server.ok(
            "studio_memory",
            json!({"action": "add", "items": items, "provenance": "agent_self_review"}),
        )
    }

    /// What an owner's command prints with `--json`. It must succeed.
    pub(crate) fn run(&self, args: &[&str]) -> Value {
        let output = self.studio.command(args).arg("--json").output().unwrap();
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The files of a project, but for its ZIPs.
    pub(crate) fn files(&self, slug: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let folder = PathBuf::from("projects").join(slug);
        let own = |(path, bytes): (PathBuf, Option<Vec<u8>>)| {
            Some((
                path.strip_prefix(&folder).ok().filter(|it| !it.starts_with("exports"))?.into(),
                bytes?,
            ))
        };
        self.studio.snapshot().into_iter().filter_map(own).collect()
    }
}

/// The entries of a log, oldest first, each as its operation and the names of what it changed.
pub(crate) fn story(log: &Value) -> Vec<String> {
    let line = |entry: &Value| {
        let name = |change: &Value| {
            let mark = if change["before"].is_null() {
                "+"
            } else if change["after"].is_null() {
                "-"
            } else {
                ""
            };
            format!(" {mark}{}", change.get("section").unwrap_or(&change["file"]).as_str().unwrap())
        };
        let changes: String = entry["changes"].as_array().unwrap().iter().map(name).collect();
        format!("{} {}:{changes}", entry["sequence"], entry["operation"].as_str().unwrap())
    };
    log["entries"].as_array().unwrap().iter().rev().map(line).collect()
}
