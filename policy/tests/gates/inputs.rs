//! Litter, what a file's bytes give away, and ids as models spell them.

use std::path::Path;

use hermes_studio_policy::contents::{Content, Embedded, embedded};
use hermes_studio_policy::egress::delivery;
use hermes_studio_policy::model::inventory;
use hermes_studio_policy::{Code, Finding, graph, litter};
use serde_json::json;

use crate::project::Project;
use crate::refused;

#[test]
fn litter_and_conflict_copies_are_skipped_and_honest_names_are_not() {
    let skips =
        |name, is_folder| inventory::is_skipped(&Path::new("deliverables").join(name), is_folder);
    for name in
        "~$бриф.docx .a.md.swp a.md~ .gitkeep a.png:Zone.Identifier #a.md# a.md.sb-1 a:com.apple.x .DS_Store ._a .git .a.md.swm .a.md.Ab12Cd a.md.save.1 a.md.bak1"
            .split(' ')
    {
        assert!(skips(name, false) && !litter::is_conflict_copy(name), "{name}");
    }
    for name in
        "a.sync-conflict-1.md a_LOCAL_123.md a.BASE.1.md a.md.conflict1 a-2026_Conflict.md a-DESKTOP-AB12CD3.md a.conflict2.md"
            .split(' ')
    {
        assert!(skips(name, false) && litter::is_conflict_copy(name), "{name}");
    }
    for name in
        ".env #1.png conflict.md a_LOCAL_.md a_Conflict.md a-DESKTOP-1.png a-DESKTOP-preview.png a_BASE_001.png a_LOCAL_12.png Act-1_Conflict.png .a.secret .a.b.png .a.b.swift"
            .split(' ')
    {
        assert!(!skips(name, false), "{name}");
    }
    assert!(skips(".git", true) && skips(".Trash-1000", true) && !skips("v1.bak", true));
    assert!(!inventory::is_skipped("references/take.bak".as_ref(), false));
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
    assert_eq!(graph::near_cycles(5, &[(0, 1), (1, 2), (2, 3), (3, 4)]), [false; 5]);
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

#[test]
fn only_a_conflict_copy_with_work_of_its_own_is_warned_of() {
    let skipped = ["a.sync-conflict-1.md", "a.sync-conflict-1.md~", ".gitkeep"];
    let skipped = skipped.map(|name| format!("deliverables/{name}"));
    let found: Vec<_> = delivery::conflict_copies(&skipped).map(Finding::from).collect();
    assert!(
        found.len() == 1 && found[0].message.starts_with("\"deliverables/a.sync-conflict-1.md\"")
    );
    assert!(inventory::is_skipped("references/.DS_Store".as_ref(), false));
    assert!(!inventory::is_skipped("references/a.sync-conflict-1.md".as_ref(), false));
}

#[test]
fn a_text_is_a_page_or_a_drawing_only_if_it_starts_as_one() {
    for (start, content) in [
        ("<?xml?><svg><html>", Content::Svg),
        ("<html><svg>", Content::WebPage),
        ("<?xml?><Error>", Content::WebPage),
        ("<b>Туман</b>", Content::Text),
        ("Туман <svg>", Content::Text),
    ] {
        assert_eq!(Content::of_text(start), content, "{start}");
    }
    for (content, name, fits) in [
        (Content::Format("png"), "a.png", true),
        (Content::Format("mov"), "a.mp4", true),
        (Content::Format("png"), "a.jpg", false),
        (Content::Svg, "a.md", true),
        (Content::Unknown, "a.txt", true),
    ] {
        assert_eq!(content.fits(name), fits, "{content:?} as {name}");
    }
}
