//! Approval: the owner's tap on exactly the bytes that would leave.

use serde_json::{Value, json};

use crate::test_project::*;

fn needing_approval() -> TestProject {
    let mut project = TestProject::with_settings("[review]\nowner_approval = true\n");
    project.save("post", POST);
    project
}

fn approve(project: &mut TestProject, action: &str) -> (String, Value) {
    let (question, reply) = project.review(json!({"action": "approve"}), action);
    (question.unwrap(), reply)
}

#[test]
fn nothing_is_packed_without_the_owners_tap_on_exactly_those_bytes() {
    let mut project = needing_approval();
    assert_eq!(project.ship("p").unwrap_err(), ["approval_missing"]);
    assert_mentions(&project.overview()["next_steps"], "approve");
    assert_eq!(approve(&mut project, "decline").1["error"]["answer"], "declined");
    assert_eq!(project.overview()["approval"], "none");

    assert_eq!(approve(&mut project, "accept").1["result"]["approval"], "current");
    project.save("journal", "Утверждено");
    project.ship("p").unwrap();

    project.save("post", "Другой текст");
    assert_eq!(project.overview()["approval"], "stale");
    assert_eq!(project.ship("p").unwrap_err(), ["approval_missing"]);
    project.save("post", POST);
    assert_eq!(project.read("approval")["data"]["approval"], "current");
}

#[test]
fn the_question_lists_what_would_leave_and_nothing_else() {
    let mut project = needing_approval();
    project.write_file("deliverables/кадры/1.png", "кадр");
    project.save("decisions", "Своё");
    let (question, _) = approve(&mut project, "accept");
    let quoted: Vec<_> = question.lines().filter_map(|line| line.strip_prefix("> ")).collect();
    assert_eq!(
        quoted,
        ["«Маяк»", "«brief.md»", "«deliverables/post.md»", "«deliverables/кадры/1.png»"]
    );
}

#[test]
fn a_package_says_whether_it_was_approved() {
    let mut project = TestProject::with_post();
    for is_approved in [false, true] {
        if is_approved {
            approve(&mut project, "accept");
        }
        let package = project.ship("p").unwrap();
        let files = files_of(&package);
        let about: Value = serde_json::from_slice(&files["project.json"]).unwrap();
        assert_eq!(about["qa"]["authority"], "agent");
        assert_eq!(about["approval"]["authority"] == "confirmed", is_approved);
        let text = String::from_utf8_lossy(&files["qa.md"]);
        assert!(text.contains("Authority: `agent`"));
        assert_eq!(text.contains("The owner approved exactly these files"), is_approved);
        let (_, printed) = project.command(&["verify", package["path"].as_str().unwrap()]);
        assert_eq!(printed.contains("approved by the owner"), is_approved, "{printed}");
    }
}

#[test]
fn approving_lifts_no_objection_and_says_so() {
    let mut project = needing_approval();
    project.say("confirmed", verdict("post", "reject"));
    assert!(approve(&mut project, "accept").0.contains("Approving does not lift that"));
    assert!(project.is_objected_to("p"));
}

#[test]
fn too_many_files_to_show_are_left_to_the_command_line() {
    let mut project = needing_approval();
    (0..200).for_each(|number| project.write_file(format!("deliverables/{number}.png"), "кадр"));
    let error = project.refused_change(REVIEW, json!({"action": "approve"}), "too_large", "3000");
    assert_mentions(&error["hint"], "hermes-studio approve p");
    let (code, printed) = project.command(&["approve", "p"]);
    assert!(code == 0 && printed.contains("deliverables/199.png"), "{printed}");
    project.ship("p").unwrap();
}

#[test]
fn a_misplaced_or_misspelt_setting_is_never_silently_off() {
    let project = TestProject::new();
    for (settings, words) in [
        ("owner_approval = true", "[review]"),
        ("[budget]\nowner_approval = true", "[review]"),
        ("[review]\nowner_approval = \"да\"", "true or false"),
        ("[review]\nowner_aproval = true", "review.owner_aproval"),
    ] {
        project.studio.write("studio.toml", settings);
        assert!(project.command(&["status"]).1.contains(words), "{settings}");
    }
}
