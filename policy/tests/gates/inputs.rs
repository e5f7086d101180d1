//! Damaged texts, litter, and what a file's bytes give away.

use std::path::Path;

use hermes_studio_policy::contents::{Content, Embedded, embedded};
use hermes_studio_policy::{Code, Finding, damage, graph, litter};
use serde_json::json;

use crate::project::Project;
use crate::{codes, refused};

const POST: &str = "deliverables/post.md";

#[test]
fn each_kind_of_damage_is_told_from_honest_text() {
    for (expected, texts) in [
        (
            &["looks_truncated"][..],
            "Кадр...[truncated]¦а\n[остальное без изменений]¦а\n[…]¦а\n```\nб",
        ),
        (&["escaped_newlines"], "Раз\\nДва¦one\\n\\ntwo\nа\nб\nв"),
        (
            &["model_debris"],
            "а</tool_call>¦а <|im_end|>¦<think>\nа¦{\"text\": \"а\"}¦```\nа\n```¦\"а\nб\"¦\\u041f\\u0440¦а【4:0†source】¦Вот ваш пост:\nа¦а\nХотите, чтобы я сократил?",
        ),
        (
            &["placeholder_left"],
            "[вставить ссылку]¦TODO: а¦Привет, {{имя}}¦[Your name]¦[а](url)¦<имя>",
        ),
        (
            &[],
            "Ну...¦[Камера]: наезд [музыка]¦- [ ] а [ссылка](https://a.ru)¦`TODO` и `<think>`¦а\n```\nTODO\n```¦Тег <think> скрыт¦C:\\new\\notes¦Знак \\n рвёт строку¦TODO-лист¦(кадр обрезан)¦{a|b} (fog:1.2)¦[Дата: 1 мая]",
        ),
    ] {
        for text in texts.split('¦') {
            assert_eq!(codes(&damage::warnings(POST, text, None)), expected, "{text}");
        }
    }
}

#[test]
fn a_placeholder_is_named_with_its_line_only_in_what_ships() {
    let text = format!("а\n{}", "{{имя}}\n".repeat(6));
    let message = Finding::from(damage::warnings(POST, &text, None).remove(0)).message;
    assert!(message.contains("line 6, `{{имя}}`; and 1 more."), "{message}");
    assert!(damage::warnings("journal.md", &text, None).is_empty());
    assert!(damage::warnings("journal.md", "<think>\nа", Some("а")).is_empty());
    assert_eq!(
        codes(&damage::warnings("journal.md", "а\n<think>", Some("<think>"))),
        ["model_debris"]
    );
}

#[test]
fn litter_and_conflict_copies_are_skipped_and_honest_names_are_not() {
    let skips =
        |name, is_folder| litter::is_skipped(&Path::new("deliverables").join(name), is_folder);
    for name in
        "~$бриф.docx .a.md.swp a.md~ .gitkeep a.png:Zone.Identifier #a.md# a.md.sb-1 a:com.apple.x"
            .split(' ')
    {
        assert!(skips(name, false) && !litter::is_conflict_copy(name), "{name}");
    }
    for name in
        "a.sync-conflict-1.md a_LOCAL_12.md a.md.conflict1 a-2026_Conflict.md a-DESKTOP-AB12CD3.md"
            .split(' ')
    {
        assert!(skips(name, false) && litter::is_conflict_copy(name), "{name}");
    }
    for name in
        ".env #1.png conflict.md a_LOCAL_.md a_Conflict.md a-DESKTOP-1.png a-DESKTOP-preview.png"
            .split(' ')
    {
        assert!(!skips(name, false), "{name}");
    }
    assert!(skips(".git", true) && skips(".Trash-1000", true) && !skips("v1.bak", true));
    assert!(!litter::is_skipped("references/take.bak".as_ref(), false));
}

#[test]
fn content_is_judged_against_the_name_and_metadata_by_its_value() {
    assert!(Content::Format("jpg").fits("a.JPEG") && Content::Unknown.fits("a.mp3"));
    assert!(Content::of_text("<svg/>").fits("a.svg") && Content::of_text("а <html>").fits("a.md"));
    for content in
        [Content::Empty, Content::Text, Content::Svg, Content::Format("jpg"), Content::Unknown]
    {
        assert!(!content.fits("a.png"));
    }
    assert_eq!(Content::of_text(" <!DOCTYPE html><svg>"), Content::WebPage);
    assert_eq!(embedded("", "exif:GPSLatitude=\"55,4N\""), [Embedded::Location].into());
    assert_eq!(embedded("workflow", ""), [Embedded::Workflow].into());
    assert_eq!(embedded("", "Steps: 20, Sampler: Euler"), [Embedded::Workflow].into());
    assert!(embedded("Comment", "Steps: 2 GPSLatitude=\"0,0N\"").is_empty());
}

#[test]
fn only_tasks_near_a_cycle_need_a_walk() {
    let edges = [(0, 1), (1, 2), (2, 3), (3, 2), (3, 4), (4, 5)];
    assert_eq!(graph::near_cycles(6, &edges), [false, false, true, true, false, false]);
}

#[test]
fn a_task_is_found_in_any_letter_case_unless_two_could_be_meant() {
    let mut project = Project::new();
    let items = json!([{"title": "a"}, {"title": "b", "id": "Ab", "depends_on": ["t1"]}, {"title": "c", "id": "aB"}]);
    project.add_tasks(items).unwrap();
    assert_eq!(project.add_tasks(json!([{"title": "b", "depends_on": ["T1"]}])).unwrap(), [1]);
    refused(
        project.add_tasks(json!([{"title": "d", "depends_on": ["ab"]}])),
        Code::InvalidArgument,
        "\"ab\"",
    );
}
