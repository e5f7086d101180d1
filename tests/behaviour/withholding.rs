//! `withdraw` and `reinstate`.

use serde_json::json;

use crate::desk::*;

#[test]
fn a_kind_saved_by_mistake_is_no_dead_end() {
    let mut desk = Desk::with_post();
    desk.approve();
    desk.save("video_prompts", "По ошибке");
    assert_eq!(desk.check()["passed"], false);
    has(&desk.shift("withdraw", "video_prompts"), json!({"qa": "current", "changed": true}));
    assert_eq!(desk.text("withheld/video-prompts.md"), "По ошибке");
    assert_eq!(desk.overview()["withheld"], json!(["withheld/video-prompts.md"]));
    assert_eq!(files_of(&desk.package()).len(), 5);
    assert_eq!(desk.shift("reinstate", "video_prompts")["qa"], "stale");
    assert_eq!(desk.read("video_prompts")["text"], "По ошибке");
}

#[test]
fn nothing_is_overwritten_and_every_withdrawal_can_come_back() {
    let mut desk = Desk::new();
    for text in ["раз", "два", "три"] {
        desk.save("post", text);
        desk.shift("withdraw", "post");
    }
    desk.shift("reinstate", "post");
    assert_eq!(desk.read("post")["text"], "три");
    desk.denied(
        DELIVERY,
        json!({"action": "reinstate", "target": "post"}),
        "already_exists",
        "post.md",
    );
    for (target, text) in [("post.md~1", "раз"), ("withheld/post.md~2", "два")] {
        desk.shift("withdraw", "deliverables/post.md");
        desk.shift("reinstate", target);
        assert_eq!(desk.read("post")["text"], text);
    }
}

#[test]
fn an_entry_comes_back_under_its_own_name() {
    let mut desk = Desk::new();
    // The first takes the name that the folder of the second needs.
    let names =
        ["кадры", "кадры/1.png", "a.png", "a.png~2", "b~1/c~3", "..~2", "~2", "мои\u{306}.png"];
    for name in names {
        desk.put(format!("deliverables/{name}"), name);
        desk.shift("withdraw", name);
        assert_eq!(desk.check()["files"], json!([]));
    }
    for name in names[1..].iter().rev() {
        desk.shift("reinstate", name);
        assert_eq!(desk.text(&format!("deliverables/{name}")), *name);
    }
}

#[test]
fn a_folder_moves_whole() {
    let mut desk = Desk::with_post();
    desk.put("deliverables/кадры/день/1.png", "кадр");
    desk.approve();
    assert_eq!(desk.shift("withdraw", "кадры/")["qa"], "stale");
    assert_eq!(desk.shift("reinstate", "кадры")["qa"], "current");
}

#[test]
fn a_target_is_a_name_and_never_a_path() {
    let mut desk = Desk::with_post();
    let absolute = desk.path("deliverables/post.md");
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
            desk.denied(
                DELIVERY,
                json!({"action": action, "target": target}),
                "not_found",
                "Nearest",
            );
        }
        desk.denied(
            DELIVERY,
            json!({"action": action, "target": "brief"}),
            "invalid_argument",
            "working document",
        );
    }
}
