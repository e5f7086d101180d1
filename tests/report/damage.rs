//! A damaged file hides only what it holds, and is explained in the studio's language.

use serde_json::json;

use crate::common::{TempStudio, cycle};
use crate::test_project::*;
use crate::{bare_project, lacks, part, report, shows};

const RECORDS: [&str; 7] =
    ["project", "tasks", "budget", "costs", "feedback-log", "qa", "approval"];

#[test]
fn with_any_one_record_damaged_the_rest_shows_and_nothing_is_called_clear() {
    let studio = TempStudio::new();
    cycle::whole_cycle(&mut studio.serve(), "p");
    for record in RECORDS {
        let path = format!("projects/p/{record}.json");
        let before = std::fs::read(studio.path(&path));
        studio.write(&path, "{");
        let page = report(&studio, &[]);
        shows(&page, &[&path, "hermes-studio restore p", "<h4>Кадр 1</h4>", "<b>0</b> ready"]);
        for untrue in ["Nothing blocks", "There is no QA", "QA is stale"] {
            assert!(!page.contains(untrue), "{record}: {untrue}");
        }
        match before {
            Ok(bytes) => studio.write(&path, bytes),
            Err(_) => std::fs::remove_file(studio.path(&path)).unwrap(),
        }
    }
}

#[test]
fn a_locked_project_and_a_text_in_another_encoding_hold_up_nothing() {
    let studio = TempStudio::new();
    ["locked", "sound"].iter().for_each(|slug| bare_project(&studio, slug));
    studio.write("projects/sound/meaning.md", b"\xcf\xf0\xe8\xe2\xe5\xf2");
    studio.write("projects/sound/brief.md", "Still here");
    let _lock = studio.lock("locked");
    let shown = [
        "<b>2</b> projects",
        "<code>locked</code> Locked",
        "not text in UTF-8",
        "<p>Still here</p>",
    ];
    shows(&report(&studio, &[]), &shown);
}

#[test]
fn a_russian_page_has_no_english_about_damage_or_blockers() {
    let studio = TempStudio::new();
    studio.write("studio.toml", "language = 'ru'\ntimezone = 'Europe/Moscow'");
    let mut client = studio.serve();
    for slug in ["1", "2"] {
        client.ok("create_project", json!({"slug": slug, "title": "Маяк", "brief": "Туман"}));
    }
    cycle::save_new(&mut client, "1", "video_prompts", "[вставить ссылку]");
    let mut checks = cycle::passing_checks();
    for (number, answer) in checks.as_object_mut().unwrap().values_mut().enumerate() {
        *answer = json!({"status": "fail", "evidence": format!("Темно в кадре {number}")});
    }
    let qa = json!({
        "slug": "1", "action": "qa", "checks": checks, "provenance": "user", "source_ref": "чат",
        "expected_revision": client.revision("1"),
    });
    client.ok("review_project", qa);
    RECORDS.iter().for_each(|record| studio.write(format!("projects/2/{record}.json"), "{"));
    studio.write("projects/2/brief.md", b"\xcf\xf0");
    studio.write("projects/Не так/brief.md", "");
    studio.write(".hermes/memory/memory.json", "{");

    let page = report(&studio, &[]);
    let pieces =
        page.split_once("<body>").unwrap().1.split('<').filter(|it| !it.starts_with("code"));
    let words =
        pieces.filter_map(|piece| piece.split_once('>')).flat_map(|it| it.1.split_whitespace());
    let is_english = |word: &&str| word.contains(|c: char| c.is_ascii_lowercase());
    let is_name = |word: &&str| {
        word.contains(".md")
            || ["hermes-studio", "doctor.", "budget", "set-cap", "Europe/Moscow"].contains(word)
    };
    assert_eq!(Vec::from_iter(words.filter(is_english).filter(|word| !is_name(word))), [""; 0]);
    shows(&page, &["Мастерство: Темно", "Файл повреждён", "не в UTF-8"]);
}

#[test]
fn a_damaged_or_locked_project_stays_in_every_list_and_total() {
    let records = RECORDS.iter().chain(&["takes", "packages/1"]);
    let records = records.map(|record| format!("projects/p/{record}.json"));
    for harm in records.chain([".hermes/memory/memory.json".into(), "Locked".into()]) {
        let mut project = TestProject::with_post();
        project.approve();
        project.package();
        project.save("post", "Another");
        project.change(STAGE, json!({"stage": "review"}));
        project.change("update_project", json!({"due": "2020-01-01"}));
        project.change(BUDGET, cost("2"));
        project.ok(TASKS, task("Edit"));
        let lock = (harm == "Locked").then(|| project.studio.lock("p"));
        if lock.is_none() {
            project.studio.write(&harm, "{");
        }
        let page = report(&project.studio, &[]);
        shows(part(&page, "cannot be read, or is locked", "</section>"), &[&harm]);
        for list in ["<h2>Waiting for you", "<h2>Due", "lane review", "<article "] {
            shows(part(&page, list, "</section>"), &["Маяк"]);
        }
        shows(&page, &["<b>1</b> project<", "<b>1</b> open task", "spent 2 USD", "Another"]);
        shows(part(&page, "<h3>Spending", "</section>"), &["<b>2 USD</b>", "Генерация кадра"]);
        lacks(&page, &["Nothing waits", "No budget is set"]);
    }
}

#[test]
fn a_damaged_memory_hides_no_approval_and_reopens_no_packaged_work() {
    let mut project = TestProject::with_settings("[review]\nowner_approval = true");
    project.save("post", POST);
    project.say("relayed", qa("pass"));
    project.change("update_project", json!({"due": "2020-01-01"}));
    let damaged = |project: &TestProject| {
        project.studio.write(".hermes/memory/memory.json", "{");
        let page = report(&project.studio, &[]);
        std::fs::remove_file(project.studio.path(".hermes/memory/memory.json")).unwrap();
        page
    };
    shows(&damaged(&project), &["It needs your approval"]);
    project.say("confirmed", json!({"action": "approve"}));
    project.change(STAGE, json!({"stage": "ready"}));
    project.package();
    lacks(&damaged(&project), &["<h2>Due", "<h2>Waiting"]);
}

#[test]
fn projects_whose_folders_are_gone_are_named_and_get_no_welcome() {
    let mut project = TestProject::new();
    project.create("q");
    project.ok(
        "studio_memory",
        json!({"action": "add", "topic": "ideas", "text": "Fog", "slug": null}),
    );
    for (folder, open) in [("projects/q", false), ("projects", true)] {
        std::fs::remove_dir_all(project.studio.path(folder)).unwrap();
        let page = report(&project.studio, &[]);
        shows(&page, &["folders are gone", "hermes-studio restore q", "Fog"]);
        lacks(&page, &["No projects yet"]);
        assert_eq!(page.contains(r#"<details class="callout bad" open>"#), open);
    }
}

#[test]
fn a_record_that_was_deleted_by_hand_is_named() {
    let mut project = TestProject::new();
    project.change(BUDGET, cost("2"));
    project.remove("costs.json");
    let named = "projects/p/costs.json</code> It was deleted";
    shows(&report(&project.studio, &[]), &[named, "costs that cannot be read"]);
}

#[test]
fn the_advice_on_a_damaged_package_record_mends_it() {
    let mut project = TestProject::with_post();
    project.approve();
    project.package();
    project.write_file("packages/1.json", "{");
    shows(&report(&project.studio, &[]), &["delete it first. <code>hermes-studio restore p"]);
    project.remove("packages/1.json");
    assert!(project.studio.command(&["restore", "p"]).output().unwrap().status.success());
    let page = report(&project.studio, &[]);
    shows(&page, &["<b>Package 1</b>"]);
    lacks(&page, &["cannot be read"]);
}
