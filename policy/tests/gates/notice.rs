//! What a delivery declares about a video that it does not hold.

use hermes_studio_policy::authority::Authority::Agent;
use hermes_studio_policy::egress::delivery::structure;
use hermes_studio_policy::egress::notice::VideoNotice::{DeliveredSeparately, NotGenerated};
use hermes_studio_policy::egress::package::{Package, Source};
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::{Finding, Section};
use serde_json::{Value, from_str, json};

use crate::codes;
use crate::project::Project;

const NONE: &str = "No video was generated";
const APART: &str = "The video is delivered separately";
const VIDEO: &str = "deliverables/a.mp4";

fn saying(brief: &str, readme: &str) -> Project {
    let mut project = Project::with(&[Section::VideoPrompts.path()]);
    project.put("brief.md", brief);
    project.put(Section::DeliveryReadme.path(), readme);
    project
}

fn generated(project: &Project, name: &str) -> String {
    let mut entries = Package::of(project).unwrap().entries.into_iter();
    let Source::Generated(bytes) = entries.find(|entry| entry.name == name).unwrap().source else {
        panic!("{name} is taken from a file.")
    };
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_video_that_is_delivered_separately_satisfies_the_notice_in_three_languages() {
    for text in
        [APART, "ВИДЕО передаётся\nотдельно", "видео передается отдельно", "（视频单独交付）"]
    {
        let found = structure(&saying(text, text)).unwrap();
        assert!(found.blockers.is_empty() && found.warnings.is_empty(), "{text}");
        assert_eq!(found.video_notice, Some(DeliveredSeparately));
    }
    let blocker = structure(&saying(APART, "The video is delivered")).unwrap().blockers.remove(0);
    let Finding { message, .. } = blocker.into();
    assert!(message.contains("`delivery_readme`") && message.contains(APART), "{message}");
}

#[test]
fn a_notice_counts_only_where_a_reader_would_see_it() {
    for (text, counts) in [
        ("<!-- @ -->", false),
        ("a <!-- b --> c <!--\n@\n--> d", false),
        ("<!-- @", false),
        ("a\n \t<!-- b\n\n@", false),
        ("a\r<!-- @", false),
        ("a <!-- b\n<!-- @", false),
        ("@ <!-- a -->", true),
        ("<!-- a --> @ <!-- b -->", true),
        ("@\n<!-- a", true),
        ("a <!-- @", true),
        ("No video <!-- a --> was generated", true),
        ("No video <!-- was generated", false),
    ] {
        let found = structure(&saying(NONE, &text.replace('@', NONE))).unwrap();
        let expected = Vec::from_iter((!counts).then_some("video_notice_missing"));
        assert_eq!(codes(&found.blockers), expected, "{text:?}");
    }
}

#[test]
fn notices_that_differ_warn_and_the_readme_has_the_last_word() {
    for (brief, readme, notice) in [
        (NONE, APART, DeliveredSeparately),
        (APART, NONE, NotGenerated),
        (APART, &format!("{APART}. {NONE}."), DeliveredSeparately),
    ] {
        let found = structure(&saying(brief, readme)).unwrap();
        assert!(found.blockers.is_empty());
        assert_eq!(codes(&found.warnings), ["video_notices_differ"]);
        assert_eq!(found.video_notice, Some(notice));
    }
}

#[test]
fn the_package_says_which_notice_was_declared() {
    for (text, has_video, notice, line) in [
        (NONE, false, json!("not_generated"), "- No video was generated.\n"),
        (APART, false, json!("delivered_separately"), "- The video is delivered separately.\n"),
        (APART, true, json!("delivered_separately"), "and a video is delivered separately.\n"),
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
