//! `qa.md`, which the client reads.

use hermes_studio_policy::Section;
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::egress::qa::{Check, Outcome};
use hermes_studio_policy::gates::{self, NewQa};
use hermes_studio_policy::model::records::Language;
use serde_json::json;

use crate::project::Project;
use crate::samples::{POST, agent, checks, user};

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
        "- No video was generated.",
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
