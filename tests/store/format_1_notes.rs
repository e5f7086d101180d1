//! `tests/fixtures/format-1-notes` has notes with every field, and a project made from an idea.
//! Every later version must read it as this test does, so the fixture is never written again.

use serde_json::json;

use crate::common::TempStudio;

#[test]
fn the_plan_the_numbers_and_the_rule_read_as_they_were_written() {
    let studio = TempStudio::from_fixture("format-1-notes");
    let mut server = studio.serve();
    let notes = server.ok("studio_memory", json!({}))["notes"].take();
    assert_eq!(notes[0]["channel"], "Глина и дым");
    assert_eq!(notes[1]["avoid"], json!(["уникальный", "—"]));
    assert_eq!(notes[3]["numbers"], json!({"rate": 4.5, "views": 1200}));
    let digest = server.ok("studio_status", json!({"view": "digest"}));
    assert_eq!(digest["plan"], json!([{"id": "M4", "text": "Глазурь"}]));
    assert_eq!(
        [&digest["reminders"][0]["due"], &digest["due"][0]["due"]],
        ["2020-01-05", "2020-01-02"]
    );
    let check = server.ok("project_delivery", json!({"slug": "cup"}));
    assert_eq!(check["blockers"][0]["code"], "rule_broken");
}
