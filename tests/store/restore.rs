//! The owner's `restore`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::TempStudio;
use crate::common::cycle::passing_checks;
use crate::work::{Work, story};

fn last_sequence(work: &Work) -> String {
    work.run(&["log", "p"])["entries"][0]["sequence"].to_string()
}

#[test]
fn a_project_goes_back_to_any_commit_and_that_can_be_undone() {
    let mut work = Work::new();
    let steps: [fn(&mut Work) -> Value; 6] = [
        |work| work.save("post", "Раз"),
        |work| work.add_task("Снять"),
        |work| work.save("canon", "Маяк"),
        |work| {
            work.change(
                "project_budget",
                json!({"action": "record_fact", "amount": "1", "description": "Шрифт"}),
            )
        },
        |work| work.change("update_project", json!({"title": "Трамвай"})),
        |work| work.save("post", "Два"),
    ];
    let mut states = vec![work.files("p")];
    for step in steps {
        step(&mut work);
        states.push(work.files("p"));
    }
    for at in [3, 1, 7, 2, 6, 4, 5] {
        work.studio.write("projects/p/meaning.md", format!("Рукой {at}"));
        let (before, disk) = (work.files("p"), work.studio.snapshot());
        let planned = work.run(&["restore", "p", "--at", &at.to_string(), "--dry-run"]);
        assert!(work.studio.snapshot() == disk && planned["changed"] == false);

        let restored = work.run(&["restore", "p", "--at", &at.to_string()]);
        assert_eq!((&restored["changes"], &restored["lacks"]), (&planned["changes"], &json!([])));
        let (mut expected, costs) = (states[at - 1].clone(), Path::new("costs.json"));
        expected.insert(costs.into(), before[costs].clone());
        assert_eq!(work.files("p"), expected);
        work.run(&["restore", "p", "--at", &restored["undo"].to_string()]);
        assert_eq!(work.files("p"), before);
    }
    let last = last_sequence(&work);
    assert_eq!(work.run(&["restore", "p"])["changed"], false);
    assert_eq!(last_sequence(&work), last);
}

#[test]
fn a_restore_leaves_later_verdicts_in_force_and_withdrawn_files_withdrawn() {
    let mut work = Work::new();
    work.studio.write("projects/p/deliverables/кадр.txt", "Кадр");
    work.save("post", "Пост");
    let before = last_sequence(&work);
    for (provenance, target) in [("user", "кадр.txt"), ("agent_self_review", "post")] {
        let items = json!([{"target": target, "decision": "reject", "reason": "Темно"}]);
        let feedback = json!({"action": "feedback", "items": items, "provenance": provenance, "source_ref": "чат"});
        work.change("review_project", feedback);
    }
    work.change("project_delivery", json!({"action": "withdraw", "target": "кадр.txt"}));
    assert_eq!(work.run(&["restore", "p"])["warnings"], json!([]));

    let log = work.studio.read("projects/p/feedback-log.json");
    // Not even deleting the record first unsays them.
    fs::remove_file(work.studio.path("projects/p/feedback-log.json")).unwrap();
    work.add_task("Снять");
    let restored = work.run(&["restore", "p", "--at", &before]);
    assert_eq!(work.studio.read("projects/p/feedback-log.json"), log);
    let [verdict, file] = &restored["warnings"].as_array().unwrap()[..] else {
        panic!("{restored}")
    };
    assert!(verdict.as_str().unwrap().contains("stay in force"), "{verdict}");
    assert!(file.as_str().unwrap().contains("stays in withheld/"), "{file}");
    assert_eq!(restored["missing"], json!([]));
}

#[test]
fn a_time_names_the_last_commit_up_to_it() {
    let mut work = Work::new();
    work.save("post", "Раз");
    let time = work.run(&["log", "p"])["entries"][0]["time"].as_str().unwrap().to_owned();
    std::thread::sleep(std::time::Duration::from_millis(1100));
    work.save("post", "Два");
    assert_eq!(work.run(&["restore", "p", "--at", &time, "--dry-run"])["sequence"], 2);
    assert_eq!(work.run(&["restore", "p", "--at", "9000-01-01", "--dry-run"])["sequence"], 3);
    for (at, code, cause) in [
        ("4", 1, "to number 3"),
        ("0", 1, "from number 1"),
        ("2000-01-01", 1, "no commit"),
        ("soon", 2, "takes a day"),
    ] {
        let output = work.studio.command(&["restore", "p", "--at", at]).output().unwrap();
        assert_eq!(output.status.code(), Some(code));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
fn a_deleted_project_comes_back_whole() {
    let mut work = Work::new();
    work.save("post", "Пост");
    work.studio.write("projects/p/deliverables/кадр.txt", "Кадр");
    work.change(
        "review_project",
        json!({"action": "qa", "checks": passing_checks(), "provenance": "agent_self_review"}),
    );
    work.change("set_project_stage", json!({"stage": "ready"}));
    let package = work.change("project_delivery", json!({"action": "package"}));
    let before = work.files("p");

    fs::remove_dir_all(work.studio.path("projects/p")).unwrap();
    let refusal = work.server.refused("read_project", json!({"slug": "p"}), "not_found");
    assert!(refusal["hint"].as_str().unwrap().contains("hermes-studio restore p"));
    let restored = work.run(&["restore", "p"]);
    assert_eq!((work.files("p"), &restored["missing"]), (before, &json!([])));

    let again = work.change("project_delivery", json!({"action": "package"}));
    assert_eq!((&again["sha256"], &again["number"]), (&package["sha256"], &json!(1)));
}

#[test]
fn the_hint_for_a_damaged_record_names_a_command_that_mends_it() {
    for (file, is_committed_over) in
        [("tasks.json", false), ("tasks.json", true), ("project.json", false)]
    {
        let mut work = Work::new();
        work.add_task("Снять");
        let sound = work.studio.read(format!("projects/p/{file}"));
        work.studio.write(format!("projects/p/{file}"), "{\"format\": 1, oops");
        if is_committed_over {
            work.save("post", "Пост");
        }
        let refusal = work.server.refused("project_tasks", json!({"slug": "p"}), "corrupt");
        assert!(refusal["hint"].as_str().unwrap().contains("`hermes-studio restore p`"));
        work.run(&["restore", "p"]);
        assert_eq!(work.studio.read(format!("projects/p/{file}")), sound);
        assert_eq!(work.studio.path("projects/p/deliverables/post.md").exists(), is_committed_over);
        let kept =
            work.studio.snapshot().into_values().flatten().filter(|it| it.ends_with(b"oops"));
        assert_eq!(kept.count(), 1, "what was replaced is in history");
    }
}

#[test]
fn the_memory_comes_back() {
    let mut work = Work::new();
    work.add_note("Туман снимать на рассвете");
    let first = work.studio.read(".hermes/memory/memory.json");
    work.add_note("Без дронов");
    let second = work.studio.read(".hermes/memory/memory.json");
    work.studio.write(".hermes/memory/memory.json", "");
    let refusal = work.server.refused("studio_memory", json!({}), "corrupt");
    assert!(refusal["hint"].as_str().unwrap().contains("restore --memory"));
    for (at, text) in [(&[][..], second), (&["--at", "1"], first)] {
        work.run(&[&["restore", "--memory"], at].concat());
        assert_eq!(work.studio.read(".hermes/memory/memory.json"), text);
    }
}

#[test]
fn a_version_that_the_owner_deleted_is_named_and_the_rest_comes_back() {
    let mut work = Work::new();
    work.save("post", "Пост");
    fs::remove_dir_all(work.studio.path(".hermes/versions/p/brief")).unwrap();
    fs::remove_dir_all(work.studio.path("projects/p")).unwrap();
    assert!(work.run(&["restore", "p"])["lacks"][0].as_str().unwrap().contains("brief.md"));
    assert_eq!(work.studio.read("projects/p/deliverables/post.md"), "Пост");
}

#[test]
fn a_studio_of_the_first_release_restores_its_texts_and_says_what_it_lacks() {
    let mut work = Work::on(TempStudio::from_fixture("format-1"));
    let mut texts = work.files("mayak");
    texts.retain(|path, _| path.extension().unwrap() == "md" && path != Path::new("radar.md"));
    for slug in ["mayak", "pending"] {
        fs::remove_dir_all(work.studio.path("projects").join(slug)).unwrap();
        let lacks = work.run(&["restore", slug])["lacks"].to_string();
        assert!(lacks.contains("no records") && lacks.contains("project.json is made anew"));
        work.ok("read_project", json!({"slug": slug}));
    }
    let restored = work.files("mayak");
    assert!(texts.iter().all(|(path, bytes)| restored.get(path) == Some(bytes)));
    assert!(work.studio.read("projects/pending/qa.md").contains("Текста ещё нет совсем"));
}

#[test]
fn from_its_first_new_commit_on_all_of_an_old_project_can_be_restored() {
    let mut work = Work::on(TempStudio::from_fixture("format-1"));
    work.ok("project_tasks", json!({"slug": "mayak", "action": "add", "title": "Новое"}));
    let lines = story(&work.run(&["log", "mayak"]));
    assert_eq!(lines[0], "1 unknown: +brief");
    assert!(lines[lines.len() - 2].contains("baseline: +brief"));

    let before = work.files("mayak");
    fs::remove_dir_all(work.studio.path("projects/mayak")).unwrap();
    let restored = work.run(&["restore", "mayak"]);
    assert_eq!((work.files("mayak"), &restored["lacks"]), (before, &json!([])));
    assert_eq!(restored["missing"], json!([]));

    // Before the log, the texts go back and the records stay.
    work.run(&["restore", "mayak", "--at", "1"]);
    assert!(!work.studio.path("projects/mayak/deliverables/post.md").exists());
    assert!(work.studio.read("projects/mayak/tasks.json").contains("Новое"));
}

fn deleted_and_restored(work: &Work) -> Value {
    fs::remove_dir_all(work.studio.path("projects/p")).unwrap();
    work.run(&["restore", "p"])
}

#[test]
fn the_work_of_two_clones_comes_back_after_their_merge() {
    let (mut here, there) = (Work::new(), TempStudio::new());
    crate::log::pull(&here.studio, &there);
    let mut there = Work::on(there);
    here.save("post", "Здесь");
    ["1", "2", "3"].iter().for_each(|text| drop(there.save("script", text)));
    crate::log::pull(&there.studio, &here.studio);
    let merged = here.files("p");
    assert_eq!(deleted_and_restored(&here)["undo"], Value::Null);
    assert_eq!(here.files("p"), merged);
}

#[test]
fn the_next_commit_saves_again_what_the_owner_pruned() {
    for pruned in ["00000001.", "00000002.", "00000003."] {
        let mut work = Work::new();
        let items =
            (0..9).map(|number| json!({"title": number.to_string(), "note": "я".repeat(2000)}));
        work.ok("project_tasks", json!({"action": "add", "items": Value::from_iter(items)}));
        work.add_task("Раз");
        work.add_task("Два");
        for path in work.studio.snapshot().keys().filter(|it| it.to_str().unwrap().contains(pruned))
        {
            fs::remove_file(work.studio.path(path)).unwrap();
        }
        work.save("post", "Пост");
        let before = work.files("p");
        deleted_and_restored(&work);
        assert!(work.files("p") == before, "{pruned}");
    }
}

#[test]
fn a_withdrawn_document_comes_back_as_withdrawn() {
    let mut work = Work::new();
    work.save("post", "Пост");
    work.change("project_delivery", json!({"action": "withdraw", "target": "post"}));
    let before = work.files("p");
    assert_eq!(deleted_and_restored(&work)["missing"], json!([]));
    assert_eq!(work.files("p"), before);
}

#[test]
fn what_cannot_be_mended_is_named_first_and_stops_nothing_else() {
    let old = Work::on(TempStudio::from_fixture("format-1"));
    old.studio.write("projects/mayak/costs.json", "{");
    let work = Work::new();
    work.studio.write("projects/p/brief.md", "Рукой");
    std::os::unix::fs::symlink("brief.md", work.studio.path("projects/p/meaning.md")).unwrap();
    for (work, slug, file) in [(&old, "mayak", "costs.json"), (&work, "p", "meaning.md")] {
        let output = work.studio.command(&["restore", slug]).output().unwrap();
        let said = String::from_utf8(output.stdout).unwrap();
        assert!(
            output.status.code() == Some(1) && said.lines().next().unwrap().contains(file),
            "{said}"
        );
    }
    assert_eq!(work.studio.read("projects/p/brief.md"), "Пост о маяке");
}

#[test]
fn going_back_keeps_a_later_failed_qa_of_the_owners_and_a_voided_cost() {
    let mut work = Work::new();
    work.save("post", "Пост");
    work.change(
        "project_budget",
        json!({"action": "record_fact", "amount": "1", "description": "Шрифт"}),
    );
    let qa = json!({"action": "qa", "checks": passing_checks(), "provenance": "agent_self_review"});
    work.change("review_project", qa.clone());
    let (before, mut checks) = (last_sequence(&work), passing_checks());
    checks["craft"]["status"] = "fail".into();
    work.change(
        "review_project",
        json!({"action": "qa", "checks": checks, "provenance": "user", "source_ref": "чат"}),
    );
    work.change("review_project", qa);
    let void = work.studio.command(&["budget", "void", "p", "C1"]).output();
    assert!(void.as_ref().unwrap().status.success(), "{void:?}");

    work.run(&["restore", "p", "--at", &before]);
    assert_eq!(work.run(&["status", "p"])["budget"]["spent"], "0");
    let ready =
        json!({"slug": "p", "stage": "ready", "expected_revision": work.server.revision("p")});
    let refusal = work.server.refused("set_project_stage", ready, "not_ready");
    assert!(refusal.to_string().contains("owner_objection"), "{refusal}");
}
