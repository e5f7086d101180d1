//! The writes that rest on the log: a record kept as a patch, the first commit in a clone, and
//! restores.

use hermes_studio_policy::Section;
use serde_json::json;

use super::{OWNER, Operation};

use super::scenes::{PROJECT, Script, add_task, replace, slug};

use crate::ops::{self, Subject};

pub(super) const HISTORY_SCRIPTS: &[Script] = &[
    ("patch a record", |it| {
        let task =
            |id| json!({"id": id, "title": "Shoot", "status": "todo", "note": "n".repeat(3000)});
        let tasks = json!({"format": 1, "tasks": [task("A"), task("B")]});
        it.created().edit("tasks.json", &format!("{tasks:#}\n"));
        add_task()
    }),
    ("save in a clone", |it| {
        it.drafted().disk.settle().delete(".hermes", "journal");
        it.save(Section::Post, replace("Second"))
    }),
    ("withdraw a document", |it| it.drafted().withdraw("post")),
    ("restore an earlier commit", |it| {
        it.drafted().edit("brief.md", "By hand");
        restore("1")
    }),
    ("restore a deleted project", |it| {
        let save =
            it.created().edit("deliverables/1.png", "Pixels").save(Section::Post, replace("First"));
        it.run(save).disk.settle().delete("projects", PROJECT);
        restore("3")
    }),
    ("restore a file that was overwritten", |it| {
        it.created().edit("takes/1.png", "Pixels").run(add_task()).edit("takes/1.png", "Noise");
        restore("3")
    }),
];

/// Only a first restore has changes to list, so the scene keeps just the commit that it chose.
fn restore(at: &'static str) -> Operation {
    Operation::new(move |studio| {
        let restored =
            ops::owner_restore(OWNER, studio, &Subject::Project(slug(PROJECT)), Some(at), false)?;
        Ok(json!({"sequence": restored.sequence, "changed": restored.changed}))
    })
}
