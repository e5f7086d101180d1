//! Ideas, reminders, and the morning message.

use std::time::Duration;

use hermes_studio_core::Zone;
use serde_json::{Value, json};

use crate::test_project::*;

/// Its day is not that of UTC for 14 hours in 24.
const ZONE: &str = "Pacific/Kiritimati";

fn studio() -> TestProject {
    let mut project = TestProject::with_settings(format!("language = 'ru'\ntimezone = '{ZONE}'"));
    project.change(STAGE, json!({"stage": "archived"}));
    project
}

fn day(days: i32) -> String {
    let today = Zone::parse("zone", ZONE).unwrap().today();
    let span = Duration::from_secs(u64::from(days.unsigned_abs()) * 86_400);
    (if days < 0 { today - span } else { today + span }).to_string()
}

fn add(project: &mut TestProject, topic: &str, notes: &[(&str, Option<i32>)]) {
    let items = notes.iter().map(|(text, days)| json!({"text": text, "due": days.map(day)}));
    let add = json!({"action": "add", "topic": topic, "items": Value::from_iter(items)});
    project.client.ok("studio_memory", add);
}

fn digest(project: &mut TestProject) -> Value {
    project.ok(STATUS, json!({"view": "digest"}))
}

#[test]
fn the_digest_has_every_idea_and_the_message_only_what_is_near() {
    let mut project = studio();
    add(&mut project, "ideas", &[("Глазурь", None), ("Обжиг", Some(1))]);
    add(&mut project, "reminders", &[("Налог", Some(8))]);
    assert_eq!(project.command(&["digest"]), (0, String::new()));

    add(&mut project, "ideas", &[("Чашка", Some(0))]);
    add(&mut project, "reminders", &[("Аренда", Some(7)), ("Счёт\nза свет", Some(-2))]);
    let digest = digest(&mut project);
    assert_eq!(column(&digest["plan"], "id"), ["M4", "M2", "M1"]);
    assert_eq!(digest["plan"][2], json!({"id": "M1", "text": "Глазурь"}));
    assert_eq!(column(&digest["reminders"], "id"), ["M6", "M5"]);
    assert_eq!(digest["reminders"][0]["days_left"], -2);
    assert_eq!(
        project.command(&["digest"]).1.replace('\u{a0}', " "),
        "В плане на сегодня:\n• Чашка (сегодня)\n\n\
         Напоминания:\n• Счёт за свет (просрочен на 2 дня)\n• Аренда (через 7 дней)\n"
    );
    let status = project.command(&["status"]).1;
    assert!(status.contains("Глазурь") && status.contains("Аренда"), "{status}");

    project.studio.write(".hermes/memory/memory.json", "{");
    assert!(project.command(&["digest"]).1.contains("не читается"));
}

#[test]
fn an_idea_is_out_of_the_plan_for_as_long_as_its_project_is_there() {
    let mut project = studio();
    add(&mut project, "ideas", &[("Обжиг", Some(2))]);
    add(&mut project, "reminders", &[("Аренда", Some(30))]);
    let create =
        |slug, id| json!({"slug": slug, "title": "Обжиг", "brief": "Пост.", "from_note": id});
    assert_eq!(project.call(CREATE, create("a", "M2"))["error"]["code"], "not_found");
    project.ok(CREATE, create("a", "M1"));
    assert_eq!(project.ok(CREATE, create("a", "M1"))["replayed"], true);
    assert_mentions(&project.call(CREATE, create("b", "M1"))["error"], "already the project `a`");
    let taken = digest(&mut project);
    assert_eq!((&taken["plan"], &taken["due"][0]["due"]), (&json!([]), &json!(day(2))));
    assert!(project.command(&["digest"]).1.starts_with("Сроки:\n• Обжиг (через 2"));

    add(&mut project, "ideas", &[("Обжиг", Some(2))]);
    assert_eq!(column(&digest(&mut project)["plan"], "id"), ["M3"]);
    std::fs::remove_dir_all(project.studio.path("projects/a")).unwrap();
    assert_eq!(column(&digest(&mut project)["plan"], "id"), ["M1", "M3"]);
}
