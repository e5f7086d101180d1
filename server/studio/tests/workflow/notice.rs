//! What a delivery declares about a video that it does not hold.

use hermes_studio_core::check::structure;
use hermes_studio_core::findings::Warning;
use hermes_studio_policy::Section;
use hermes_studio_policy::egress::notice::VideoNotice::{DeliveredSeparately, NotGenerated};
use hermes_studio_policy::model::blocker::Blocker;

use crate::codes;
use crate::project::Project;

const NONE: &str = "No video was generated";
const APART: &str = "The video is delivered separately";

fn saying(brief: &str, readme: &str) -> Project {
    let mut project = Project::with(&[Section::VideoPrompts.path()]);
    project.put("brief.md", brief);
    project.put(Section::DeliveryReadme.path(), readme);
    project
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
    assert_eq!(blocker, Blocker::VideoNoticeMissing { document: Section::DeliveryReadme });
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
        ("[//]: # (@)", false),
        ("a\n\n[note]: <> \"@\"\nb", false),
        ("```\n[//]: # (@)\n```", true),
        ("`<!-- @ -->`", true),
        ("[//]: # (a)\n@", true),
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
fn notices_that_differ_are_noticed_and_the_readme_has_the_last_word() {
    for (brief, readme, notice) in [
        (NONE, APART, DeliveredSeparately),
        (APART, NONE, NotGenerated),
        (APART, &format!("{APART}. {NONE}."), DeliveredSeparately),
    ] {
        let found = structure(&saying(brief, readme)).unwrap();
        assert!(found.blockers.is_empty());
        assert!(matches!(found.warnings[..], [Warning::VideoNoticesDiffer]));
        assert_eq!(found.video_notice, Some(notice));
    }
}
