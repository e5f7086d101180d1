//! `tests/fixtures/format-1-clients` has a client, their notes and verdict, takes and replaced
//! files. Every later version must read it as this test does, so the fixture is never written again.

use serde_json::{Value, json};

use crate::common::TempStudio;

#[test]
fn the_client_and_the_takes_read_as_they_were_written() {
    let studio = TempStudio::from_fixture("format-1-clients");
    let mut server = studio.serve();
    let context = server.ok("prompt_context", json!({"slug": "cup", "target_kind": "image"}));
    assert_eq!([&context["client"], &context["memory"][0]["text"]], ["Зерно", "Без пара"]);
    assert_eq!(context["memory"][1], Value::Null);
    let shot = &context["takes"][0];
    assert_eq!([&shot["chosen"], &shot["cost"]["USD"]], ["2.txt", "0.75"]);
    assert_eq!(shot["rejected"][0]["reason"], "Слишком темно");
    let first =
        server.ok("project_files", json!({"slug": "cup", "action": "view", "name": "1.txt"}));
    assert_eq!([&first["prompt"], &first["note"]], ["## Кадр 1\nЧашка на столе.\n", "Темно"]);
    assert_eq!(first["prompt_changed"], true);

    let overview = server.ok("read_project", json!({"slug": "cup"}))["data"].take();
    assert_eq!(overview["withheld"], json!(["withheld/logo.txt", "withheld/logo~2.txt"]));
    assert_eq!(overview["recent_feedback"][1]["round"], 1);
    assert_eq!(overview["objections"][0]["code"], "owner_objection");
}
