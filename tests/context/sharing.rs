//! How the room is shared, and where cuts fall.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

fn reply_size(result: &Value) -> usize {
    let reply = json!({"ok": true, "result": result}).to_string();
    json!(reply).to_string().chars().count()
}

#[test]
fn a_limit_of_zero_is_no_limit() {
    let mut project = TestProject::new();
    let context = project.context_with(json!({"max_chars": 0}));
    assert_eq!(context["truncated_sections"], json!([]));
    assert_eq!(context, project.context());
}

#[test]
fn short_sections_stay_whole_and_long_ones_split_the_rest() {
    let mut project = TestProject::new();
    let (long, short) = (filler(200_000), filler(4_000));
    for kind in ["canon", "decisions", "feedback"] {
        project.write_section(kind, &long);
    }
    for kind in ["constraints", "video_prompts"] {
        project.write_section(kind, &short);
    }
    let context = project.context();
    let sections = &context["sections"];
    assert_eq!(context["truncated_sections"], json!(["canon", "decisions", "feedback"]));
    assert_eq!([&sections["constraints"], &sections["video_prompts"]], [&json!(short); 2]);
    let (canon, decisions) = (text(&sections["canon"]), text(&sections["decisions"]));
    assert!(long.starts_with(canon) && canon.ends_with(".\n\n"));
    assert!(long.ends_with(decisions) && decisions.starts_with("Запись"));
    assert_eq!(sections["feedback"], decisions);
    assert!(canon.len().abs_diff(decisions.len()) < 500);
    assert!(reply_size(&context) > 29_000, "room was wasted");
}

#[test]
fn a_long_draft_comes_only_as_room_allows() {
    let mut project = TestProject::new();
    project.write_section("canon", filler(32_000));
    project.write_section("video_prompts", filler(200_000));
    let context = project.context();
    assert_eq!(context["truncated_sections"], json!(["video_prompts"]));
    assert!(text(&context["sections"]["video_prompts"]).len() > 10_000);
}

#[test]
fn any_text_fits_any_limit_and_every_cut_is_named() {
    const KINDS: [&str; 5] = ["brief", "canon", "decisions", "video_prompts", "world_records"];
    let unit = "(я界🎬|я界🎬|\"|\\\\|\u{1}|и\u{306}| |\n|\r\n|\n\n|\n# |\n===\n|```|маяк ){1,12}";
    let document = (unit, prop_oneof![1..20_usize, 1..2_000_usize])
        .prop_map(|(unit, times)| unit.repeat(times));
    let limit = prop_oneof![1..3_000_usize, 3_000..40_000_usize];
    let cases = (prop::collection::vec(document, 6), limit, prop::option::of("маяк|界"));
    let project = std::cell::RefCell::new(TestProject::new());
    let config = Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&cases, |(documents, limit, focus)| {
        let project = &mut *project.borrow_mut();
        for (kind, document) in KINDS.iter().zip(&documents) {
            project.write_section(kind, document);
        }
        project.studio.write("guidance/taste.md", &documents[5]);
        let context = project.context_with(json!({"max_chars": limit, "focus": focus}));
        prop_assert!(reply_size(&context) <= limit.max(3_000));
        let mut content = 0;
        for (kind, whole) in KINDS.into_iter().zip(&documents) {
            let shown = text(&context["sections"][kind]);
            content += shown.chars().count();
            prop_assert_eq!(contains(&context["truncated_sections"], kind), shown != whole);
            let is_from_the_whole = match (&focus, kind) {
                (Some(_), _) => shown.split("\n[…]\n\n").all(|part| whole.contains(part)),
                (None, "decisions" | "world_records") => whole.ends_with(shown),
                (None, _) => whole.starts_with(shown),
            };
            prop_assert!(is_from_the_whole);
        }
        prop_assert!(content <= limit);
        Ok(())
    });
    outcome.unwrap();
}
