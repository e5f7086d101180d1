//! Every commit is in the log, and every text, record and note in history.

use std::fs;

use serde_json::{Value, json};

use crate::common::TempStudio;
use crate::common::cycle::sha256;
use crate::work::{Work, story};

#[test]
fn the_log_has_every_commit_and_every_hand_edit_that_one_found() {
    let mut work = Work::new();
    work.save("post", "Раз");
    work.studio.write("projects/p/deliverables/post.md", "Рукой");
    work.studio.write("projects/p/deliverables/кадр.png", "Pixels");
    work.add_task("Снять");
    let items = json!([{"target": "post", "decision": "reject", "reason": "Не то"}]);
    let verdict =
        json!({"action": "feedback", "items": items, "provenance": "user", "source_ref": "чат"});
    work.change("review_project", verdict);
    for (action, target) in [("withdraw", "кадр.png"), ("withdraw", "post"), ("reinstate", "post")]
    {
        work.change("project_delivery", json!({"action": action, "target": target}));
    }
    fs::remove_file(work.studio.path("projects/p/tasks.json")).unwrap();
    work.run(&["confirm", "p:V1"]);

    let log = work.run(&["log", "p"]);
    assert_eq!(
        story(&log),
        [
            "1 create_project: +project +budget +brief",
            "2 save_document: +post",
            "3 hand_edit: post +deliverables/кадр.png",
            "4 project_tasks add: +tasks",
            "5 review_project feedback: +feedback_log",
            "6 project_delivery withdraw: -deliverables/кадр.png +withheld/кадр.png",
            "7 project_delivery withdraw: +withheld/post.md -post",
            "8 project_delivery reinstate: -withheld/post.md +post",
            "9 hand_edit: -tasks",
            "10 confirm: feedback_log",
        ]
    );
    let entries = log["entries"].as_array().unwrap();
    let authorities: Vec<_> = entries.iter().filter_map(|it| it.get("authority")).collect();
    assert_eq!(authorities, ["confirmed", "relayed"]);
    let edit = json!({"section": "post", "before": sha256("Раз"), "after": sha256("Рукой")});
    assert_eq!((&entries[7]["slug"], &entries[7]["changes"][0]), (&json!("p"), &edit));
    assert_eq!(work.ok("read_project", json!({"section": "log"}))["entries"], log["entries"]);
}

#[test]
fn the_whole_studios_log_has_the_memory_and_deleted_projects() {
    let mut work = Work::new();
    work.add_note("Туман снимать на рассвете");
    fs::remove_dir_all(work.studio.path("projects/p")).unwrap();
    let mut lines = story(&work.run(&["log"]));
    lines.sort();
    assert_eq!(
        lines,
        ["1 create_project: +project +budget +brief", "1 studio_memory add: +memory"]
    );
    for (since, count) in
        [("2000-01-01", 2), ("2000-01-01 10:00", 2), ("9000-01-01T00:00:00+03:00", 0)]
    {
        assert_eq!(story(&work.run(&["log", "--since", since])).len(), count);
    }
    for (args, code, cause) in
        [(&["log", "--since", "вчера"][..], 2, "takes a day"), (&["log", "q"], 1, "no project `q`")]
    {
        let output = work.studio.command(args).output().unwrap();
        assert_eq!(output.status.code(), Some(code));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause));
    }
}

#[test]
fn the_agents_log_comes_in_pages_and_a_damaged_entry_hides_no_other() {
    let mut work = Work::new();
    (0..120).for_each(|number| drop(work.save("post", &number.to_string())));
    let log = work.studio.path(".hermes/versions/p/log/000001");
    let last = fs::read_dir(log).unwrap().map(|entry| entry.unwrap().path()).max().unwrap();
    fs::write(&last, "{").unwrap();
    work.save("post", "После");

    let (mut sequences, mut offset, mut pages) = (Vec::new(), json!(0), 0);
    while !offset.is_null() {
        let mut page = work.ok("read_project", json!({"section": "log", "offset": offset}));
        assert!(last.ends_with(page["damaged"][0].as_str().unwrap()));
        sequences.extend(
            page["entries"].as_array().unwrap().iter().map(|it| it["sequence"].as_u64().unwrap()),
        );
        (offset, pages) = (page["next_offset"].take(), pages + 1);
    }
    assert!(pages > 1);
    assert_eq!(sequences, Vec::from_iter((1..=123).rev().filter(|number| *number != 121)));
}

#[test]
fn every_version_of_a_large_record_can_be_read_and_few_are_whole_copies() {
    let mut work = Work::new();
    let items = (0..300)
        .map(|number| json!({"title": format!("Задача {number}"), "note": "я".repeat(100)}));
    work.ok("project_tasks", json!({"action": "add", "items": Value::from_iter(items)}));
    let mut texts = vec![work.studio.read("projects/p/tasks.json")];
    for number in 1..=60 {
        let done = |id: usize| json!({"id": format!("T{id}"), "status": "done"});
        work.change(
            "project_tasks",
            json!({"action": "set", "items": [done(number), done(301 - number)]}),
        );
        texts.push(work.studio.read("projects/p/tasks.json"));
    }
    let folder = work.studio.path(".hermes/versions/p/tasks");
    let files =
        || Vec::from_iter(fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()));
    let stored: u64 = files().iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!(stored < 4 * texts[0].len() as u64, "{stored} bytes for 61 versions");

    let history = work.ok("read_project", json!({"section": "tasks", "view": "history"}));
    assert_eq!(history["versions"].as_array().unwrap().len(), 60);
    for (version, text) in history["versions"].as_array().unwrap().iter().rev().zip(&texts) {
        assert_eq!(
            (&version["sha256"], &version["bytes"]),
            (&json!(sha256(text)), &json!(text.len()))
        );
        let read =
            work.ok("read_project", json!({"section": "tasks", "version": version["sha256"]}));
        assert!(text.starts_with(read["text"].as_str().unwrap()));
    }

    let diffs = work.run(&["history", "p", "tasks", "--diff"])["versions"].take();
    let finished =
        |row: &Value| row["diff"].as_str().unwrap().matches("+      \"status\": \"done\"").count();
    assert_eq!(Vec::from_iter(diffs.as_array().unwrap()[..60].iter().map(finished)), [2; 60]);

    // The owner deletes the copies that the patches start from. The next commit starts anew.
    files()
        .iter()
        .filter(|file| file.extension().unwrap() == "json")
        .for_each(|it| fs::remove_file(it).unwrap());
    let old = json!({"slug": "p", "section": "tasks", "version": sha256(&texts[5])});
    work.server.refused("read_project", old, "corrupt");
    work.add_task("Ещё одна");
    let before = work.files("p");
    fs::remove_dir_all(work.studio.path("projects/p")).unwrap();
    work.run(&["restore", "p"]);
    assert!(work.files("p") == before);
}

/// Copies what git would carry from one studio to another: all but the journal.
pub(crate) fn pull(from: &TempStudio, to: &TempStudio) {
    for (path, bytes) in
        from.snapshot().into_iter().filter(|(path, _)| !path.starts_with(".hermes/journal"))
    {
        bytes.into_iter().for_each(|bytes| to.write(&path, bytes));
    }
}

#[test]
fn history_keeps_the_order_of_the_work_through_a_clone_and_a_pull() {
    let (mut here, there) = (Work::new(), TempStudio::new());
    here.save("post", "1");
    pull(&here.studio, &there);
    let mut there = Work::on(there);
    ["2", "3", "4"].iter().for_each(|text| drop(there.save("post", text)));
    pull(&there.studio, &here.studio);
    ["5", "6"].iter().for_each(|text| drop(here.save("post", text)));
    let history = here.run(&["history", "p", "post"]);
    let hashes = history["versions"].as_array().unwrap().iter().map(|it| it["sha256"].clone());
    assert_eq!(Vec::from_iter(hashes), ["6", "5", "4", "3", "2", "1"].map(sha256));
    assert_eq!(story(&here.run(&["log", "p"])).last().unwrap(), "7 save_document: post");
}

#[test]
fn a_receipt_that_is_older_than_the_pulled_history_does_not_set_the_order() {
    let mut work = Work::on(TempStudio::from_fixture("format-1"));
    let pulled = format!(
        ".hermes/versions/receipt/post/00000040.3-2026-01-01T000000Z-{}.md",
        sha256("Из клона")
    );
    work.studio.write(pulled, "Из клона");
    work.studio.write("projects/receipt/deliverables/post.md", "Из клона");
    let save = json!({"slug": "receipt", "kind": "post", "text": "Здесь", "expected_sha256": sha256("Из клона")});
    work.ok("save_document", save);
    assert_eq!(story(&work.run(&["log", "receipt"])).last().unwrap(), "42 save_document: post");
}
