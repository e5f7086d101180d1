//! `qa.md`, which the client reads.

use hermes_studio_policy::Section;
use hermes_studio_policy::authority::Authority::{Agent, Confirmed, Relayed};
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::egress::package::{Package, Source};
use hermes_studio_policy::egress::qa::{Check, Outcome};
use hermes_studio_policy::gates::{self, NewQa};
use hermes_studio_policy::model::records::Language;
use serde_json::{Value, from_str, json};

use crate::project::Project;
use crate::samples::{POST, agent, checks, user};

const NONE: &str = "No video was generated";
const APART: &str = "The video is delivered separately";
const VIDEO: &str = "deliverables/a.mp4";

fn saying(brief: &str, readme: &str) -> Project {
    let mut project = Project::with(&[Section::VideoPrompts.path()]);
    project.put("brief.md", brief);
    project.put(Section::DeliveryReadme.path(), readme);
    project
}

fn text(project: &Project) -> &str {
    std::str::from_utf8(project.bytes(Section::Qa)).unwrap()
}

#[test]
fn the_text_gives_the_result_the_reviewer_and_each_check() {
    let mut project = Project::with(&[POST]);
    project.review(Outcome::Pass, &agent()).unwrap();
    let lines = [
        "# QA: Маяк",
        "- Result: passed",
        "- Date: 2026-05-01",
        "- Reviewer (`agent_self_review`): The agent reviewed its own work. A self-review is not \
         independent. The author's identity was not verified.",
        "- The deliverables include no video file.",
        "- Authority: `agent`",
        "## Alignment with the brief (`brief_alignment`)",
        "**pass**: Looked at brief_alignment",
        "## Facts and sources (`facts_and_sources`)",
        "**pass**: Looked at facts_and_sources",
        "## Rights and privacy (`rights_and_privacy`)",
        "**pass**: Looked at rights_and_privacy",
        "## Craft (`craft`)",
        "**pass**: Один кадр, одно движение",
        "## Delivery (`delivery`)",
        "**pass**: Looked at delivery",
        "## Limitations",
        "None were stated.",
    ];
    assert_eq!(Vec::from_iter(text(&project).lines().filter(|line| !line.is_empty())), lines);
}

#[test]
fn the_text_is_in_the_studios_language_and_never_quotes_the_user() {
    let mut project = Project::with(&["deliverables/a.mp4"]);
    project.settings.language = Language::Ru;
    project.review(Outcome::Fail, &user()).unwrap();
    let text = text(&project);
    for words in [
        "Итог: не пройдена",
        "Оценка пользователя",
        "есть видеофайл",
        "Мастерство",
        "**не пройдено**",
    ] {
        assert!(text.contains(words), "{words} is not in {text}");
    }
    assert!(!text.contains(&user().source_ref.unwrap()));
}

#[test]
fn what_the_caller_wrote_adds_no_heading_link_or_html() {
    let mut project = Project::with(&[POST]);
    project.edit(Section::Project, |manifest| manifest["title"] = json!("<b>"));
    let checks = checks(Check::Craft, Outcome::Pass, "![a](b)\n\n# c\0*d* `e` &f \\");
    let limitations = [" # a-b".into(), "> c".into()];
    let new = NewQa { checks: &checks, limitations: &limitations, reviewer: &agent() };
    project.apply(gates::qa(&project, &new, Consent::NotWanted, &project.seen())).unwrap();
    let text = text(&project);
    assert!(text.starts_with("# QA: \\<b>\n"), "{text}");
    assert!(text.contains(r"**pass**: !\[a](b) # c \*d\* \`e\` \&f \\"), "{text}");
    assert!(text.ends_with("## Limitations\n\n- \\# a-b\n- \\> c\n"), "{text}");
}

fn generated(project: &Project, name: &str) -> String {
    let mut entries = Package::of(project).unwrap().entries.into_iter();
    let Source::Generated(bytes) = entries.find(|entry| entry.name == name).unwrap().source else {
        panic!("{name} is taken from a file.")
    };
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_package_says_which_notice_was_declared() {
    for (text, has_video, notice, line) in [
        (NONE, false, json!("not_generated"), "- No video was generated.\n"),
        (APART, false, json!("delivered_separately"), "- The video is delivered separately.\n"),
        (APART, true, json!("delivered_separately"), "- The deliverables include a video file.\n"),
        (NONE, true, Value::Null, "- The deliverables include a video file.\n"),
    ] {
        let mut project = saying(text, text);
        if has_video {
            project.put(VIDEO, "Видео");
        }
        project.assess(Agent, Outcome::Pass);
        let about: Value = from_str(&generated(&project, "project.json")).unwrap();
        assert_eq!(
            [&about["video_notice"], &about["video_generated"]],
            [&notice, &json!(has_video)]
        );
        assert!(generated(&project, "qa.md").contains(line), "{line}");
    }
}

#[test]
fn only_the_qa_of_an_earlier_release_says_more_of_a_video_than_is_known() {
    let mut with_video = saying(APART, APART);
    with_video.put(VIDEO, "Видео");
    for (mut project, claim) in [(with_video, "separately"), (Project::with(&[POST]), NONE)] {
        project.assess(Agent, Outcome::Pass);
        assert!(!generated(&project, "qa.md").contains(claim));
        project.edit(Section::QaMetadata, |record| record["discreet"] = false.into());
        assert!(generated(&project, "qa.md").contains(claim));
    }
}

#[test]
fn the_text_tells_of_an_approval() {
    for (language, line) in [
        (Language::En, "\n- The owner approved exactly these files (`confirmed`): 2026-05-01\n"),
        (Language::Ru, "\n- Владелец утвердил именно эти файлы (`confirmed`): 2026-05-01\n"),
    ] {
        let mut project = Project::with(&[POST]);
        project.settings.language = language;
        project.assess(Agent, Outcome::Pass);
        assert!(!generated(&project, "qa.md").contains(line));
        project.approve();
        assert!(generated(&project, "qa.md").contains(line), "{line}");
    }
}

#[test]
fn the_text_gives_the_authority_unless_none_was_stored() {
    for (by, words) in [
        (Agent, "reviewed its own work"),
        (Relayed, "as the agent reported it"),
        (Confirmed, "confirmed when the server asked"),
    ] {
        let mut project = Project::with(&[POST]);
        project.assess(by, Outcome::Pass);
        let (qa, line) = (generated(&project, "qa.md"), format!("- Authority: `{by}`\n"));
        assert!(qa.contains(words) && qa.contains(&line), "{qa}");
        project.edit(Section::QaMetadata, |record| record["authority"] = Value::Null);
        assert_eq!(generated(&project, "qa.md") == qa.replace(&line, ""), by != Confirmed);
    }
}
