//! Numbered packages, what leaves, and the notices about video.

use std::fs;

use serde_json::{Value, json};

use crate::common::TempStudio;
use crate::test_project::*;

#[test]
fn packages_are_numbered_and_say_what_changed() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/a.png", crate::samples::png(1, 1));
    let first = project.ship("p").unwrap();
    let added = ["brief.md", "deliverables/a.png", "deliverables/post.md"];
    let attach = format!("MEDIA:{}", first["path"].as_str().unwrap());
    assert_fields(
        &first,
        json!({"number": 1, "attach": attach, "warnings": [], "changes": {"added": added, "changed": [], "removed": []}}),
    );
    assert_eq!(project.package(), merged(first.clone(), json!({"changed": false})));
    let mut leaves: Vec<String> = serde_json::from_value(project.check()["leaves"].take()).unwrap();
    leaves.sort();
    assert_eq!(leaves, Vec::from_iter(files_of(&first).into_keys()));

    // The numbers do not depend on the ZIPs, which the owner may delete.
    fs::remove_dir_all(project.path("exports")).unwrap();
    assert_eq!(project.package(), first);
    project.move_deliverable("withdraw", "a.png");
    project.write_file("deliverables/b.png", "другой кадр");
    project.save("post", "Маяк мигает.");
    let changes = json!({"added": ["deliverables/b.png"], "changed": ["deliverables/post.md"], "removed": ["deliverables/a.png"]});
    assert_fields(&project.ship("p").unwrap(), json!({"number": 2, "changes": changes}));

    project.write_file("packages/2.json", "{");
    project.save("post", "Маяк погас.");
    assert_eq!(project.ship("p").unwrap()["number"], 3);
}

#[test]
fn a_package_that_the_first_release_made_counts() {
    let studio = TempStudio::from_fixture("format-1");
    let mut project = TestProject { client: studio.serve(), studio };
    let package = project.complete(json!({"slug": "mayak", "action": "package"}));
    assert_eq!(project.ok(DELIVERY, package)["number"], 1);
    let _ = fs::remove_dir_all(project.studio.path("projects/mayak/packages"));
    project.studio.write("projects/mayak/deliverables/post.md", "Новый текст");
    let changes = json!({"added": [], "changed": ["deliverables/post.md"], "removed": []});
    assert_fields(&project.ship("mayak").unwrap(), json!({"number": 2, "changes": changes}));
}

#[test]
fn a_package_that_telegram_cannot_send_says_so() {
    let mut project = TestProject::with_post();
    for name in ["a", "b"] {
        project.write_sparse(&format!("deliverables/{name}.wav"), 25_000_000);
    }
    assert_eq!(column(&project.ship("p").unwrap()["warnings"], "code"), ["too_large_for_chat"]);
}

#[test]
fn a_video_that_is_delivered_separately_is_not_called_no_video() {
    for notice in
        ["The video is delivered separately.", "ВИДЕО передается\nотдельно", "视频单独交付"]
    {
        let mut project = TestProject::new();
        project.save("video_prompts", "Маяк");
        project.save("brief", notice);
        project.save("delivery_readme", notice);
        let files = files_of(&project.ship("p").unwrap());
        let about: Value = serde_json::from_slice(&files["project.json"]).unwrap();
        assert_fields(
            &about,
            json!({"video_generated": false, "video_notice": "delivered_separately"}),
        );
        let text = String::from_utf8_lossy(&files["qa.md"]);
        assert!(text.contains("delivered separately") && !text.contains("No video"), "{text}");

        project.save("brief", "No video was generated");
        assert_eq!(column(&project.check()["warnings"], "code"), ["video_notices_differ"]);
    }
}

#[test]
fn a_notice_that_a_reader_would_not_see_does_not_count() {
    let mut project = TestProject::new();
    project.save("video_prompts", "Маяк");
    project.save("brief", "No video was generated");
    for (readme, counts) in [
        ("Внутри <!-- No video was generated --> промпты", false),
        ("Промпты\n<!--\nВидео передаётся отдельно", false),
        ("<!-- a --> No video was generated <!-- b -->", true),
        ("Пишите `<!--` так. No video was generated", true),
    ] {
        project.save("delivery_readme", readme);
        assert_eq!(project.check()["passed"], counts, "{readme}");
    }
}
