//! A package leaks nothing that a viewer does not show, unless the owner says so.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::inbox::{FILES, add};
use crate::samples::JPEG;
use crate::test_project::*;

const SETTINGS: &[u8] = b"Steps: 20, Sampler: Euler";

fn photo() -> Vec<u8> {
    [&JPEG[..2], b"\xff\xfe\0\x1b", SETTINGS, &JPEG[2..]].concat()
}

/// Packages with `as_is`, and gives the owner's question and the reply.
fn as_is(project: &mut TestProject, name: &str, answer: &str) -> (String, Value) {
    let arguments = project.complete(json!({"action": "package", "as_is": [name]}));
    let (question, reply) =
        project.client.call_answering(DELIVERY, arguments, json!({"action": answer}));
    (question.unwrap(), reply)
}

#[test]
fn a_copy_is_cleaned_and_its_package_is_current_and_numbered() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/a.jpg", photo());
    project.save("brief", "Маяк<!-- скупой заказчик -->");
    project.approve();
    let cleaned = json!([{"name": "brief.md", "removed": ["comments"]}, {"name": "a.jpg", "removed": ["workflow"]}]);
    assert_fields(&project.check(), json!({"passed": true, "cleaned": cleaned}));
    let package = project.package();
    assert_fields(&package, json!({"cleaned": cleaned, "number": 1}));
    let files = files_of(&package);
    assert_eq!([&files["deliverables/a.jpg"], &files["brief.md"]], [JPEG, "Маяк".as_bytes()]);
    assert_eq!(std::fs::read(project.path("deliverables/a.jpg")).unwrap(), photo());
    assert_eq!(project.overview()["exports"][0]["current"], true);
    assert_eq!(project.command(&["verify", package["path"].as_str().unwrap()]).0, 0);
    let digest = project.client.ok("studio_status", json!({"view": "digest"}));
    assert_fields(&digest, json!({"waiting_for_owner": [], "unfinished": []}));
    assert_fields(
        &project.package(),
        json!({"sha256": package["sha256"], "number": 1, "changed": false}),
    );

    project.write_file("deliverables/a.jpg", [photo(), b"more".into()].concat());
    project.approve();
    assert_eq!(project.overview()["exports"][0]["current"], false);
}

#[test]
fn a_file_leaves_untouched_only_by_the_owners_word_each_time() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/a.jpg", photo());
    project.approve();
    let (question, reply) = as_is(&mut project, "a.jpg", "decline");
    assert!(question.contains("workflow") && question.contains("a.jpg"), "{question}");
    assert_eq!((&reply["ok"], &project.overview()["exports"]), (&json!(false), &json!([])));
    let sold = as_is(&mut project, "a.jpg", "accept").1["result"].take();
    assert_eq!((&files_of(&sold)["deliverables/a.jpg"], &sold["cleaned"]), (&photo(), &json!([])));
    assert_eq!(as_is(&mut project, "a.jpg", "decline").1["ok"], false);
    let plain = project.package();
    assert_eq!((&files_of(&plain)["deliverables/a.jpg"][..], &plain["number"]), (JPEG, &json!(2)));
    project.refused_change(
        DELIVERY,
        json!({"action": "package", "as_is": ["b.jpg"]}),
        "not_found",
        "b.jpg",
    );
}

#[test]
fn what_cannot_be_cleaned_stops_the_package() {
    let svg = [b"<svg><metadata>", SETTINGS, b"</metadata></svg>"].concat();
    let mut data = BASE64_STANDARD.encode(photo());
    data.insert_str(14, "&#10; ");
    let embedding = format!("<svg><image href='data:image/jpeg;base64,{data}'/></svg>").into();
    for (name, bytes) in [("a.svg", svg), ("b.svg", embedding), ("a.jpg", photo()[..40].into())] {
        let mut project = TestProject::with_inbox();
        let added = project.ok(FILES, add(&project.upload(name, &bytes), json!({})));
        assert_eq!(column(&added["warnings"], "code"), ["hidden_content"]);
        project.approve();
        let check = project.check();
        assert_eq!(column(&check["blockers"], "code"), ["hidden_content"]);
        assert_mentions(&check["blockers"][0]["message"], name);
        assert_eq!(project.ship("p").unwrap_err(), ["hidden_content"]);
        let package = as_is(&mut project, name, "accept").1["result"].take();
        assert_eq!(files_of(&package)[&format!("deliverables/{name}")], bytes);
    }
}

#[test]
fn the_readme_leaves_without_its_comments() {
    let mut project = TestProject::with_post();
    project.save("delivery_readme", "Маяк<!-- скупой заказчик -->");
    project.approve();
    assert_eq!(files_of(&project.package())["deliverables/README.md"], "Маяк".as_bytes());
}

#[test]
fn a_package_that_an_earlier_release_left_uncleaned_is_outdated() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/a.jpg", photo());
    project.approve();
    as_is(&mut project, "a.jpg", "accept");
    assert!(!project.command(&["status", "p"]).1.contains("outdated"));
    assert_eq!(project.overview()["exports"][0]["current"], true);
    // The first release made the same ZIP, and no record.
    std::fs::remove_dir_all(project.path("packages")).unwrap();
    assert!(project.command(&["status", "p"]).1.contains("outdated"));
    assert_eq!(project.overview()["exports"][0]["current"], false);
}

#[test]
fn a_package_is_named_after_the_present_title() {
    let mut project = TestProject::with_post();
    project.change("update_project", json!({"title": "Spring post"}));
    project.approve();
    let package = project.package();
    assert_mentions(&package["path"], "/exports/spring-post-");
    let about: Value = serde_json::from_slice(&files_of(&package)["project.json"]).unwrap();
    assert_eq!(about["slug"], "spring-post");
}

#[test]
fn an_upload_needs_a_role() {
    let mut project = TestProject::with_inbox();
    let source = project.upload("passport.jpg", JPEG);
    project.refused(
        FILES,
        json!({"action": "add", "source": source}),
        "invalid_argument",
        "`role`",
    );
    assert!(!project.path("deliverables/passport.jpg").exists());
}
