//! What the owner is shown.

use hermes_studio_policy::authority::Authority::{Confirmed, Relayed};
use hermes_studio_policy::authority::consent::Consent::Wanted;
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::gates::{self, NewQa};
use hermes_studio_policy::model::records::Language;
use hermes_studio_policy::{Code, Result};
use serde_json::json;

use crate::owner::{PICTURE, approve, feedback, qa, question};
use crate::project::Project;
use crate::refused;
use crate::samples::{POST, craft, item, says, user};

#[track_caller]
fn shows<T>(outcome: Result<hermes_studio_policy::gates::Ruling<T>>, words: &str) -> String {
    let text = question(outcome).text;
    assert!(text.contains(words), "{words:?} is not in {text}");
    text
}

fn with_pictures(count: usize) -> Project {
    let mut project = Project::new();
    (0..count).for_each(|number| project.put(&format!("deliverables/{number:03}.png"), "Кадр"));
    project
}

#[test]
fn a_question_shows_every_item_that_would_be_recorded_in_the_studios_language() {
    let mut project = Project::with(&[POST, PICTURE]);
    project.say(Relayed, json!({"target": "post", "decision": "keep", "standing": true})).unwrap();
    project.say(Relayed, says("revise", "a.png")).unwrap();
    let items = [
        json!({"target": "post", "decision": "reject", "standing": true, "reason": "1"}),
        json!({"target": "a.png", "decision": "keep", "reason": "2"}),
        json!({"target": "brief", "decision": "revise", "retracts": "V1", "reason": "3"}),
        json!({"target": "brief", "retracts": "V2", "reason": "4"}),
    ];
    for (language, text) in [
        (Language::En, include_str!("questions/verdicts.en.txt")),
        (Language::Ru, include_str!("questions/verdicts.ru.txt")),
    ] {
        project.settings.language = language;
        let items = items.clone().map(item);
        let outcome = gates::feedback(&project, &items, &user(), Wanted, &project.seen());
        assert_eq!(question(outcome).text, text.trim_end());
    }
}

#[test]
fn a_question_about_a_qa_shows_the_files_each_check_and_the_failure_that_it_replaces() {
    let mut project = Project::with(&[POST, "meaning.md"]);
    project.assess(Confirmed, Outcome::Fail);
    let limitations = ["Звук".into()];
    let new = NewQa { checks: &craft(Outcome::Pass), limitations: &limitations, reviewer: &user() };
    for (language, text) in [
        (Language::En, include_str!("questions/qa.en.txt")),
        (Language::Ru, include_str!("questions/qa.ru.txt")),
    ] {
        project.settings.language = language;
        let outcome = gates::qa(&project, &new, Wanted, &project.seen());
        assert_eq!(question(outcome).text, text.trim_end());
    }
}

#[test]
fn a_question_about_a_failed_qa_says_so_and_has_no_empty_part() {
    let text = shows(qa(&Project::with(&[POST]), Outcome::Fail, Wanted), "and it FAILED?\n");
    assert!(text.contains("\nCraft: fail\n") && !text.contains("This replaces"), "{text}");
    assert!(text.ends_with("> «Looked at delivery»"), "{text}");
}

#[test]
fn a_question_about_an_approval_lists_what_would_leave_and_each_objection() {
    let mut project = Project::with(&[POST, "meaning.md", "withheld/b.png"]);
    let files = "would get: 2\n> «brief.md»\n> «deliverables/post.md»\nThe package also holds";
    assert!(shows(approve(&project, Wanted), files).ends_with("(qa.md, project.json)."));
    project.assess(Relayed, Outcome::Fail);
    shows(approve(&project, Wanted), "UNCHANGED. Approving does not lift that:\n> «QA-");
    project.say(Confirmed, says("reject", "post")).unwrap();
    shows(
        approve(&project, Wanted),
        "lift that:\n> «mayak:V1, deliverables/post.md: Почему»\n> «QA-",
    );
    project.put(POST, "Иначе");
    shows(
        approve(&project, Wanted),
        "closes that:\n> «mayak:V1, deliverables/post.md: Почему»\n> «QA-",
    );
    shows(
        feedback(&project, &[says("keep", "post")], Wanted),
        "This lifts your objection mayak:V1:",
    );
    project.settings.language = Language::Ru;
    let text = shows(approve(&project, Wanted), "Утверждение снимает возражения:");
    assert!(text.starts_with("Утвердить эти файлы для сдачи?\n"), "{text}");
}

#[test]
fn a_question_about_an_approval_does_not_call_failed_files_changed_when_one_was_only_added() {
    let mut project = Project::with(&[POST]);
    project.assess(Relayed, Outcome::Fail);
    project.put(PICTURE, "Кадр");
    shows(approve(&project, Wanted), "UNCHANGED, and files were only ADDED. Approving closes");
    project.put(POST, "Иначе");
    shows(approve(&project, Wanted), "they have changed or gone since");
}

#[test]
fn a_qa_names_ten_files_and_an_approval_names_them_all() {
    // The brief is the first of the files.
    shows(qa(&with_pictures(9), Outcome::Pass, Wanted), "008.png»\n\n");
    let project = with_pictures(10);
    shows(qa(&project, Outcome::Pass, Wanted), "would get: 11\n");
    shows(qa(&project, Outcome::Pass, Wanted), "008.png»\nand others\n");
    shows(approve(&project, Wanted), "009.png»\nThe package");
}

#[test]
fn a_keep_quotes_three_of_the_objections_that_it_lifts_and_counts_the_rest() {
    let mut project = Project::with(&[POST]);
    project.say(Confirmed, says("reject", "post")).unwrap();
    for (count, rest) in [(2, None), (3, None), (3, Some("1")), (3, Some("2"))] {
        project.say(Relayed, says("reject", "post")).unwrap();
        let outcome = feedback(&project, &[says("keep", "post")], Wanted);
        let text = shows(outcome, "> «post»\nThis lifts your objection mayak:V1:");
        assert_eq!(text.matches("This lifts").count(), count);
        let counted = |line| str::strip_prefix(line, "Other objections that it lifts: ");
        assert_eq!(text.lines().find_map(counted), rest);
    }
}

#[test]
fn an_earlier_reason_is_cut_after_300_characters() {
    for (length, end) in [(300, "»"), (301, "…»")] {
        let mut project = Project::with(&[POST]);
        let fields = json!({"target": "post", "decision": "reject", "reason": "я".repeat(length)});
        project.say(Relayed, fields).unwrap();
        let reminder = format!("«{}{end}", "я".repeat(300));
        shows(feedback(&project, &[says("keep", "post")], Wanted), &reminder);
    }
}

#[test]
fn a_question_has_at_most_3000_utf16_units_and_is_never_cut() {
    let project = Project::new();
    let ask = |reason: &str| {
        let fields = json!({"target": "brief", "decision": "keep", "reason": reason});
        feedback(&project, &[fields], Wanted)
    };
    let filler = "я".repeat(3000 - question(ask("я")).text.chars().count());
    assert_eq!(shows(ask(&format!("{filler}я")), &filler).chars().count(), 3000);
    for last in ["яя", "🎬"] {
        let outcome = ask(&format!("{filler}{last}"));
        refused(outcome, Code::TooLarge, "3001 characters; the limit is 3000");
    }
}

#[test]
fn too_many_files_to_show_can_be_approved_only_on_the_command_line() {
    let project = with_pictures(200);
    let refusal = refused(approve(&project, Wanted), Code::TooLarge, "The question to the owner");
    assert!(refusal.hint.ends_with("hermes-studio approve mayak"), "{refusal}");
    assert!(approve(&project, crate::COMMAND_LINE).is_ok());
}
