//! Verdicts in their own project's context, and in others'.

use super::*;

fn revise(reason: &str) -> Value {
    json!({"target": "brief", "decision": "revise", "reason": reason})
}

fn standing(reason: &str) -> Value {
    let mut item = revise(reason);
    item["standing"] = true.into();
    item
}

impl TestProject {
    /// Records verdicts, in a new project if need be.
    fn record(&mut self, slug: &str, provenance: &str, items: impl IntoIterator<Item = Value>) {
        if !self.studio.path("projects").join(slug).exists() {
            cycle::create(&mut self.client, slug);
        }
        let review = json!({
            "slug": slug, "action": "feedback", "items": Value::from_iter(items), "provenance": provenance,
            "source_ref": "личная переписка", "expected_revision": self.client.revision(slug),
        });
        self.client.ok("review_project", review);
    }

    fn reasons(&mut self, field: &str) -> Value {
        column(&self.context()[field], "reason")
    }
}

#[test]
fn a_verdict_is_outdated_while_its_target_differs() {
    let mut project = TestProject::new();
    project.write_section("post", "Первый");
    project.studio.write("projects/p/deliverables/мои\u{306}.png", "png");
    project.record(
        "p",
        "user",
        [json!({"target": "мой.png", "decision": "keep", "reason": "Свет"})],
    );
    project.record(
        "p",
        "agent_self_review",
        [json!({"target": "post", "decision": "reject", "reason": "Сухо"})],
    );
    let recent = project.context()["recent_feedback"].take();
    assert_eq!(column(&recent, "reason"), json!(["Сухо", "Свет"]));
    assert_eq!(column(&recent, "decision"), json!(["reject", "keep"]));
    assert_eq!(column(&recent, "provenance"), json!(["agent_self_review", "user"]));
    assert_eq!(column(&recent, "outdated"), json!([false, false]));

    project.write_section("post", "Второй");
    assert_eq!(column(&project.context()["recent_feedback"], "outdated"), json!([true, false]));
    project.write_section("post", "Первый");
    std::fs::remove_file(project.studio.path("projects/p/deliverables/мои\u{306}.png")).unwrap();
    assert_eq!(column(&project.context()["recent_feedback"], "outdated"), json!([false, true]));
}

#[test]
fn other_projects_give_standing_then_relevant_verdicts_and_no_self_review() {
    let mut project = TestProject::new();
    project.record(
        "old",
        "user",
        [standing("Никаких дронов"), revise("Маяки на рассветах выходят слащавыми")],
    );
    project.record(
        "new",
        "user",
        (100..130).map(|n| revise(&format!("В ролике шрифт {n} мелковат"))),
    );
    project.record("new", "agent_self_review", [revise("Самооценка: ролик о маяке на рассвете")]);
    project.record("new", "user", [revise("Совсем иное дело")]);
    project.record("p", "user", [revise("Своё замечание")]);
    let context = project.context();
    let shown = &context["studio_feedback"];
    assert_eq!(
        shown[0],
        json!({
            "id": "old:V1", "slug": "old", "target": "brief", "decision": "revise",
            "reason": "Никаких дронов", "provenance": "user", "authority": "relayed", "standing": true,
        })
    );
    assert_eq!(shown[1]["id"], "old:V2");
    assert_eq!(shown[2]["reason"], "В ролике шрифт 129 мелковат");
    assert_eq!(context["omitted"], 32 - shown.as_array().unwrap().len());
    assert_eq!(context["truncated_sections"], json!(["studio_feedback"]));
    assert!(!shown.to_string().contains("Своё"));
    for private in ["Самооценка", "переписка"] {
        assert!(!context.to_string().contains(private));
    }
}

#[test]
fn a_retraction_in_any_project_ends_a_standing_verdict() {
    for retracted_in in ["old", "p", "third"] {
        let mut project = TestProject::new();
        project.record("old", "user", [standing("Никаких дронов"), standing("Без титров")]);
        assert_eq!(project.reasons("studio_feedback"), json!(["Без титров", "Никаких дронов"]));
        project.record(
            retracted_in,
            "user",
            [json!({"retracts": "old:V1", "reason": "Передумала"})],
        );
        assert_eq!(project.reasons("studio_feedback"), json!(["Без титров"]));
        let at_home = project.context_with(json!({"slug": "old"}));
        assert!(!at_home.to_string().contains("Никаких дронов"));
    }
}

#[test]
fn a_slug_that_is_used_again_gives_no_id_twice() {
    for is_deleted in [true, false] {
        let mut project = TestProject::new();
        let retraction = json!({"retracts": "old:V1", "reason": "Передумала"});
        project.record("old", "user", [standing("Никаких дронов")]);
        let folder = project.studio.path("projects/old");
        if is_deleted {
            project.record("p", "user", [retraction.clone()]);
            std::fs::remove_dir_all(folder).unwrap();
        } else {
            std::fs::rename(folder, project.studio.path("projects/older")).unwrap();
        }
        // The slug is free again only once its history is gone.
        for folder in ["versions", "journal"] {
            std::fs::remove_dir_all(project.studio.path(format!(".hermes/{folder}/old"))).unwrap();
        }
        project.record("old", "user", [standing("Без титров")]);
        if !is_deleted {
            project.record("p", "user", [retraction]);
        }
        let feedback = project.context()["studio_feedback"].take();
        assert_eq!(column(&feedback, "reason"), json!(["Без титров"]));
        assert_eq!(column(&feedback, "id"), json!(["old:V2"]));
    }
}

#[test]
fn a_self_review_edited_by_hand_neither_stands_nor_retracts() {
    let mut project = TestProject::new();
    project.record("old", "user", [standing("Никаких дронов")]);
    project.record(
        "new",
        "user",
        [standing("Только дроны"), json!({"retracts": "old:V1", "reason": "Можно"})],
    );
    let log = "projects/new/feedback-log.json";
    project
        .studio
        .write(log, project.studio.read(log).replace("\"user\"", "\"agent_self_review\""));
    assert_eq!(project.reasons("studio_feedback"), json!(["Никаких дронов"]));
}

#[test]
fn standing_verdicts_outlast_newer_ones_and_long_sections() {
    let mut project = TestProject::new();
    let rule =
        |slug: &str, n| format!("Правило {slug}{n}: {}", "никогда так не делать, ".repeat(5));
    for slug in ["p", "old"] {
        project.record(slug, "user", (0..15).map(|n| standing(&rule(slug, n))));
        project.record(
            slug,
            "user",
            (0..40).map(|n| revise(&format!("{n} {}", "я界🎬\"\\".repeat(700)))),
        );
    }
    for kind in ["meaning", "canon", "constraints", "shotlist", "decisions", "feedback"] {
        project.write_section(kind, filler(60_000));
    }
    let context = project.context();
    for (slug, field) in [("p", "recent_feedback"), ("old", "studio_feedback")] {
        let reasons = column(&context[field], "reason");
        assert!((0..15).all(|n| contains(&reasons, &rule(slug, n))), "{reasons}");
        assert!(contains(&context["truncated_sections"], field));
    }
}

#[test]
fn long_reasons_are_shortened_before_a_verdict_is_dropped() {
    let mut project = TestProject::new();
    project.record(
        "p",
        "user",
        (0..12).map(|n| standing(&format!("{n} {}", "я界🎬\"\\".repeat(700)))),
    );
    let context = project.context();
    let reasons = column(&context["recent_feedback"], "reason");
    assert_eq!(
        reasons.as_array().unwrap().iter().filter(|reason| text(reason).ends_with('…')).count(),
        12
    );
    assert_eq!(context["truncated_sections"], json!(["objections", "recent_feedback"]));
    assert_eq!(context.get("omitted"), None);
}

#[test]
fn a_damaged_project_is_named_and_a_locked_one_still_speaks() {
    let mut project = TestProject::new();
    project.record("locked", "user", [standing("Никаких дронов")]);
    project.record("damaged", "user", [standing("Без титров")]);
    assert_eq!(project.reasons("studio_feedback").as_array().unwrap().len(), 2);
    project.studio.write("projects/damaged/feedback-log.json", "[{\"id\":");
    let _held = project.studio.lock("locked");
    let context = project.context();
    assert_eq!(column(&context["studio_feedback"], "reason"), json!(["Никаких дронов"]));
    assert_eq!(column(&context["problems"], "code"), json!(["corrupt"]));
    assert!(text(&context["problems"][0]["message"]).contains("damaged/feedback-log.json"));
}

#[test]
fn between_equal_matches_the_same_craft_comes_first() {
    let mut project = TestProject::new();
    cycle::create(&mut project.client, "old");
    let items =
        [("video_prompts", "Маяк дёргается"), ("post", "Маяк затянут")].map(|(kind, reason)| {
            cycle::save_new(&mut project.client, "old", kind, "Черновик");
            json!({"target": kind, "decision": "revise", "reason": reason})
        });
    project.record("old", "user", items);
    for (kind, first) in [("video", "video_prompts"), ("text", "post")] {
        let context = project.context_with(json!({"target_kind": kind}));
        assert_eq!(context["studio_feedback"][0]["target"], first);
    }
}

#[test]
fn past_the_studios_limit_the_reasons_of_other_projects_are_shortened() {
    let mut project = TestProject::new();
    project.record("a", "user", [standing(&"я".repeat(1000))]);
    for (slug, chars) in [("b", 1000), ("c", 301)] {
        let remark = |number| json!({"id": format!("{slug}:V{number}"), "reason": "x".repeat(4000), "provenance": "agent_self_review", "recorded": ""});
        let log = json!({"format": 1, "verdicts": Value::from_iter((0..1100).map(remark))});
        project.studio.write(format!("projects/{slug}/feedback-log.json"), log.to_string());
        assert_eq!(text(&project.reasons("studio_feedback")[0]).chars().count(), chars);
    }
}
