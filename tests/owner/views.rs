//! `status`, `history` and `budget`.

use serde_json::{Value, json};

use crate::common::{Client, TempStudio, cycle};
use crate::{column, owner};

fn spend(client: &mut Client, amount: &str, currency: &str) {
    let revision = client.ok("project_budget", json!({"slug": "one"}))["revision"].take();
    let cost = json!({"slug": "one", "action": "record_fact", "amount": amount, "currency": currency, "description": "Рендер", "expected_revision": revision});
    client.ok("project_budget", cost);
}

#[test]
fn status_lists_every_project_past_one_page_and_changes_nothing() {
    let studio = TempStudio::new();
    let record = json!({"format": 1, "title": "я".repeat(200), "created": "2026-01-01T00:00:00Z", "stage": "concept"});
    for number in 0..250 {
        studio.write(format!("projects/p{number}/project.json"), record.to_string());
    }
    studio.write("projects/broken/project.json", "{");
    let before = studio.snapshot();
    let status = owner(&studio, &["status", "--json"]).json();
    assert_eq!(column(&status["projects"], "stage"), ["concept"; 250]);
    assert_eq!(column(&status["problems"], "slug"), ["broken"]);
    let table = owner(&studio, &["status"]).ok();
    assert_eq!(table.matches("я…  concept").count(), 250);
    assert!(table.contains("projects/broken/project.json cannot be read"));
    assert_eq!(studio.snapshot(), before);
}

#[test]
fn status_tells_a_new_studio_from_one_whose_projects_are_gone() {
    let studio = TempStudio::new();
    assert!(owner(&studio, &["status"]).ok().contains("No projects yet"));
    let mut client = studio.serve();
    cycle::create(&mut client, "one");
    spend(&mut client, "5", "USD");
    assert!(!owner(&studio, &["status"]).ok().contains("5 / 0 USD"));
    std::fs::remove_dir_all(studio.path("projects")).unwrap();
    let shown = owner(&studio, &["status"]).ok();
    assert!(shown.contains("hermes-studio restore one") && !shown.contains("No projects yet"));
}

#[test]
fn one_project_shows_its_blockers_and_all_its_tasks_and_costs() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    cycle::create(&mut client, "one");
    let task = |number| json!({"title": format!("Задача {number}"), "note": "я".repeat(2000)});
    let items: Value = (1..=60).map(task).collect();
    client.ok("project_tasks", json!({"slug": "one", "action": "add", "items": items}));
    spend(&mut client, "0.7", "USD");
    spend(&mut client, "300", "RUB");

    let status = owner(&studio, &["status", "one", "--json"]).json();
    assert_eq!(column(&status["tasks"], "note"), vec!["я".repeat(2000); 60]);
    assert_eq!(column(&status["costs"], "id"), ["C1", "C2"]);
    let blockers = ["no_deliverables", "video_notice_missing", "qa_missing", "tasks_open"];
    assert_eq!(column(&status["blockers"], "code"), blockers);
    let shown = owner(&studio, &["status", "one"]).ok();
    for part in [
        "Задача 60",
        "C2  300 RUB",
        "There is no QA",
        "0.7 USD spent, and no budget is set; also 300 RUB",
    ] {
        assert!(shown.contains(part), "{part} in {shown}");
    }
    owner(&studio, &["status", "onn"]).fails(1, "Nearest: one");
    owner(&studio, &["status", "../one"]).fails(2, "a slug matches");

    let package = cycle::whole_cycle(&mut client, "two");
    let status = owner(&studio, &["status", "two", "--json"]).json();
    assert_eq!(status["blockers"], json!([]));
    assert_eq!(column(&status["exports"], "path"), [package.to_str().unwrap()]);
}

#[test]
fn the_owner_raises_a_cap_and_voids_a_cost_and_both_are_logged() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    cycle::create(&mut client, "one");
    spend(&mut client, "0.1", "USD");
    spend(&mut client, "70", "USD");

    let raise = ["budget", "set-cap", "one", "0.8", "--reason", "Тест"];
    assert!(owner(&studio, &raise).ok().contains("is now 0.8"));
    assert!(owner(&studio, &raise).ok().contains("was already 0.8"));
    let void = owner(&studio, &["budget", "void", "one", "c2", "--reason", "Опечатка", "--json"]);
    assert_eq!(void.json()["remaining"], "0.7");
    assert_eq!(client.ok("project_budget", json!({"slug": "one"}))["remaining"], "0.7");
    let status = owner(&studio, &["status", "one", "--json"]).json();
    assert_eq!(column(&status["cap_changes"], "reason"), ["Тест"]);
    assert_eq!(column(&status["cap_changes"], "by"), ["owner"]);
    assert!(owner(&studio, &["status", "one"]).ok().contains("[void: Опечатка] Рендер"));

    let before = studio.snapshot();
    owner(&studio, &["budget", "void", "one", "C9"]).fails(1, "There is no cost `C9`");
    owner(&studio, &["budget", "set-cap", "one", "-1"]).fails(2, "from 0 to");
    owner(&studio, &["budget", "set-cap", "one", "5", "--read-only"]).fails(1, "--read-only");
    assert_eq!(studio.snapshot(), before);
}

#[test]
fn history_shows_what_each_version_changed_however_long() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    cycle::create(&mut client, "one");
    assert!(owner(&studio, &["history", "one", "post"]).ok().contains("never been written"));
    let start: String = (0..3000).map(|line| format!("Строка я界🎬 {line}\n")).collect();
    let texts = ["первый\n", "второй\n", "рукой\n"].map(|end| format!("{start}{end}"));
    let first = cycle::save_new(&mut client, "one", "post", &texts[0]);
    let save = json!({"slug": "one", "kind": "post", "text": texts[1], "expected_sha256": first["sha256"]});
    client.ok("save_document", save);
    studio.write("projects/one/deliverables/post.md", &texts[2]);

    let history = owner(&studio, &["history", "one", "POST", "--diff", "--json"]).json();
    let hashes: Vec<_> = texts.iter().rev().map(cycle::sha256).collect();
    assert_eq!(column(&history["versions"], "sha256"), hashes);
    assert_eq!(history["versions"][0]["bytes"], texts[2].len());
    let diffs = column(&history["versions"], "diff");
    assert!(diffs[0].ends_with(" 2999\n-второй\n+рукой\n") && diffs[0].lines().count() == 8);
    assert!(diffs[1].ends_with(" 2999\n-первый\n+второй\n"));
    assert_eq!(diffs[2].matches("\n+Строка").count(), 3000);
    let listed = owner(&studio, &["history", "one", "post"]).ok();
    assert!(listed.contains(&hashes[2][..12]) && !listed.contains("рукой"));
    owner(&studio, &["history", "one", "poem"]).fails(2, "possible values");
    assert!(owner(&studio, &["history", "one", "project", "--diff"]).ok().contains("+  \"stage\""));

    // One unreadable version hides no other.
    studio.write("projects/one/deliverables/post.md", b"\xcf\xf0\xe8");
    let shown = owner(&studio, &["history", "one", "post", "--diff"]).ok();
    assert!(shown.contains("is not UTF-8") && shown.contains("\n+второй\n"));
}

#[test]
fn status_shows_every_change_of_the_cap_however_long_the_reasons() {
    let studio = TempStudio::new();
    cycle::create(&mut studio.serve(), "one");
    let reasons = Vec::from_iter((0..10).map(|number| format!("{number}{}", "r".repeat(3_899))));
    for (cap, reason) in (1..).zip(&reasons) {
        owner(&studio, &["budget", "set-cap", "one", &format!("{cap}"), "--reason", reason]).ok();
    }
    let status = owner(&studio, &["status", "one", "--json"]).json();
    let shown = column(&status["cap_changes"], "reason");
    assert_eq!(shown.len(), reasons.len());
    assert!(shown == reasons, "a reason was cut or is out of order");
}
