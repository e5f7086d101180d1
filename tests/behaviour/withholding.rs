//! `withdraw` and `reinstate`.

use serde_json::json;

use crate::test_project::*;

#[test]
fn a_kind_saved_by_mistake_is_no_dead_end() {
    let mut project = TestProject::with_post();
    project.approve();
    project.save("video_prompts", "По ошибке");
    assert_eq!(project.check()["passed"], false);
    assert_fields(
        &project.move_deliverable("withdraw", "video_prompts"),
        json!({"qa": "current", "changed": true}),
    );
    assert_eq!(project.text("withheld/video-prompts.md"), "По ошибке");
    assert_eq!(project.overview()["withheld"], json!(["withheld/video-prompts.md"]));
    assert_eq!(files_of(&project.package()).len(), 5);
    assert_eq!(project.move_deliverable("reinstate", "video_prompts")["qa"], "stale");
    assert_eq!(project.read("video_prompts")["text"], "По ошибке");
}

#[test]
fn nothing_is_overwritten_and_every_withdrawal_can_come_back() {
    let mut project = TestProject::new();
    for text in ["раз", "два", "три"] {
        project.save("post", text);
        project.move_deliverable("withdraw", "post");
    }
    project.move_deliverable("reinstate", "post");
    assert_eq!(project.read("post")["text"], "три");
    project.refused_change(
        DELIVERY,
        json!({"action": "reinstate", "target": "post"}),
        "already_exists",
        "post.md",
    );
    for (target, text) in [("post.md~1", "раз"), ("withheld/post.md~2", "два")] {
        project.move_deliverable("withdraw", "deliverables/post.md");
        project.move_deliverable("reinstate", target);
        assert_eq!(project.read("post")["text"], text);
    }
}

#[test]
fn an_entry_comes_back_under_its_own_name() {
    let mut project = TestProject::new();
    // The first takes the name that the folder of the second needs.
    let names = [
        "кадры",
        "кадры/1.png",
        "a.png",
        "a.png~2",
        "b~1/c~3",
        "..~2",
        "~2",
        "a~2.png",
        "..png",
        "мои\u{306}.png",
    ];
    for name in names {
        project.write_file(format!("deliverables/{name}"), name);
        project.move_deliverable("withdraw", name);
        assert_eq!(project.check()["files"], json!([]));
    }
    for name in names[1..].iter().rev() {
        project.move_deliverable("reinstate", name);
        assert_eq!(project.text(&format!("deliverables/{name}")), *name);
    }
}

#[test]
fn a_second_withdrawal_keeps_its_extension_and_older_names_still_come_back() {
    let mut project = TestProject::new();
    let mut withdraw = |text| {
        project.write_file("deliverables/clip.mp4", text);
        project.move_deliverable("withdraw", "clip.mp4")["to"].take()
    };
    assert_eq!([withdraw("1"), withdraw("2")], ["withheld/clip.mp4", "withheld/clip~2.mp4"]);
    project.write_file("withheld/clip.mp4~3", "3");
    for (target, text) in [("clip.mp4", "3"), ("clip~1.mp4", "1"), ("clip~2.mp4", "2")] {
        project.move_deliverable("reinstate", target);
        assert_eq!(project.text("deliverables/clip.mp4"), text);
        project.remove("deliverables/clip.mp4");
    }
    // An earlier release gave such a name no number of its own.
    project.write_file("deliverables/IMG~2.jpg", "фото");
    assert_eq!(project.move_deliverable("withdraw", "IMG~2.jpg")["to"], "withheld/IMG~2~1.jpg");
    project.rename("withheld/IMG~2~1.jpg", "withheld/IMG~2.jpg");
    assert_eq!(project.move_deliverable("reinstate", "IMG~2.jpg")["to"], "deliverables/IMG~2.jpg");
}

#[test]
fn a_folder_moves_whole() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/кадры/день/1.png", "кадр");
    project.approve();
    assert_eq!(project.move_deliverable("withdraw", "кадры/")["qa"], "stale");
    assert_eq!(project.move_deliverable("reinstate", "кадры")["qa"], "current");
}

#[test]
fn a_target_is_a_name_and_never_a_path() {
    let mut project = TestProject::with_post();
    let absolute = project.path("deliverables/post.md");
    for action in ["withdraw", "reinstate"] {
        for target in [
            "../brief.md",
            "deliverables/../project.json",
            ".",
            "/",
            "deliverables",
            "script",
            absolute.to_str().unwrap(),
        ] {
            project.refused_change(
                DELIVERY,
                json!({"action": action, "target": target}),
                "not_found",
                "Nearest",
            );
        }
        project.refused_change(
            DELIVERY,
            json!({"action": action, "target": "brief"}),
            "invalid_argument",
            "working document",
        );
    }
}
