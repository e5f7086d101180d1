//! `tests/fixtures/format-1-log` has a log, a hand edit, a record kept as patches, and the memory's
//! history. Every later version must restore it, so the fixture is never written again.

use std::fs;

use crate::common::TempStudio;
use crate::work::{Work, story};

#[test]
fn the_log_reads_and_everything_comes_back_from_history_alone() {
    let work = Work::on(TempStudio::from_fixture("format-1-log"));
    assert_eq!(
        story(&work.run(&["log", "p"])),
        [
            "1 create_project: +project +budget +brief",
            "2 save_document: +post",
            "3 project_tasks add: +tasks",
            "4 hand_edit: post",
            "5 project_tasks add: tasks",
            "6 project_tasks add: tasks",
        ]
    );
    let (files, memory) = (work.files("p"), work.studio.read(".hermes/memory/memory.json"));
    fs::remove_dir_all(work.studio.path("projects/p")).unwrap();
    fs::remove_file(work.studio.path(".hermes/memory/memory.json")).unwrap();
    work.run(&["restore", "p"]);
    work.run(&["restore", "--memory"]);
    assert_eq!((work.files("p"), work.studio.read(".hermes/memory/memory.json")), (files, memory));
}
