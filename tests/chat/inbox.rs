//! A project whose server has an inbox, and a way to put files there as Hermes does.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::test_project::*;

pub(crate) const FILES: &str = "project_files";

impl TestProject {
    pub(crate) fn with_inbox() -> Self {
        let mut project = Self::new();
        project.restart_with_inbox(&[]);
        project
    }

    pub(crate) fn restart_with_inbox(&mut self, flags: &[&str]) {
        let inbox = self.inbox();
        self.restart(&[&["--inbox", inbox.to_str().unwrap()], flags].concat());
    }

    pub(crate) fn inbox(&self) -> PathBuf {
        self.studio.root().with_file_name("uploads")
    }

    /// Puts a file in the inbox, and gives the path that Hermes would tell the model.
    pub(crate) fn upload(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.inbox().join(name);
        fs::write(&path, bytes).unwrap();
        path.to_str().unwrap().into()
    }
}

pub(crate) fn add(source: &str, more: Value) -> Value {
    merged(json!({"action": "add", "source": source, "role": "deliverable"}), more)
}

pub(crate) fn view(name: &str) -> Value {
    json!({"action": "view", "name": name})
}
