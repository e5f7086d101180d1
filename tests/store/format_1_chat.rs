//! `tests/fixtures/format-1-chat` has a memory, a library, a reference and numbered packages. Every
//! later version must read it as this test does, so the fixture is never written again.

use serde_json::{Value, json};

use crate::common::TempStudio;

const ZIP: &str = "5bfae2e41933b66d2deda8f7c95f7fed0a53fc98172cbd79c80e8685d0b4c8b1";

#[test]
fn the_memory_the_library_and_the_packages_read_as_they_were_written() {
    let studio = TempStudio::from_fixture("format-1-chat");
    let mut server = studio.serve();
    let context = server.ok("prompt_context", json!({"slug": "tram", "target_kind": "image"}));
    let notes = context["memory"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(notes.map(|note| json!([note["id"], note["authority"], note["text"]]))),
        json!([["M1", "confirmed", "Без эмодзи"], ["M3", "agent", ""]])
    );
    let results = server.ok("studio_memory", json!({"topic": "results"}))["notes"].take();
    assert_eq!([&results[0]["id"], &results[0]["text"]], ["M4", "400 просмотров"]);
    assert_eq!(context["tools"][0]["name"], "Генератор");
    assert_eq!(context["references"], json!([{"name": "client.txt"}]));
    let hits = server.ok("search_knowledge", json!({"query": "обжиг цены"}))["results"].take();
    assert_eq!((&hits[0]["id"], &hits[1]), (&json!("library/firing.md"), &Value::Null));
    assert_eq!(
        server.ok("project_files", json!({"action": "forget", "name": "prices.txt"}))["changed"],
        false
    );

    let overview = server.ok("read_project", json!({"slug": "tram"}));
    assert_eq!(
        [&overview["data"]["due"], &overview["data"]["approval"]],
        ["2027-01-31", "current"]
    );
    let package =
        json!({"slug": "tram", "action": "package", "expected_revision": overview["revision"]});
    let package = server.ok("project_delivery", package);
    assert_eq!((&package["sha256"], &package["number"]), (&json!(ZIP), &json!(2)));
    assert_eq!(package["changes"]["changed"], json!(["deliverables/image-prompts.md"]));
}
