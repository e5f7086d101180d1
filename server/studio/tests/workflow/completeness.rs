//! What a delivery must have: a brief, some work, and a word about its video.

use hermes_studio_core::check::structure;
use hermes_studio_core::findings::Warning;
use hermes_studio_policy::egress::files::Flaw;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::{self, NewText};
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::{Code, Keyword, Section};
use serde_json::json;

use crate::project::Project;
use crate::samples::POST;
use crate::{codes, refused};

const README: &str = "deliverables/README.md";
const PROMPTS: &str = "deliverables/video-prompts.md";

fn findings(project: &Project) -> Vec<Blocker> {
    structure(project).unwrap().blockers
}

fn blockers(project: &Project) -> Vec<&'static str> {
    codes(&findings(project))
}

#[test]
fn a_delivery_needs_a_brief_and_something_besides_the_readme() {
    let mut project = Project::with(&[README]);
    project.put("brief.md", " \n");
    project.put(POST, " \n");
    project.put("deliverables/a.txt", "");
    assert_eq!(blockers(&project), ["brief_missing", "no_deliverables"]);
    project.put("deliverables/a.txt", "a");
    project.remove("brief.md");
    assert_eq!(blockers(&project), ["brief_missing"]);
    assert!(blockers(&Project::with(&[POST])).is_empty());
}

#[test]
fn a_document_that_is_not_text_is_a_blocker_but_a_failing_disk_is_an_error() {
    let mut project = Project::with(&[POST, README]);
    project.unreadable = Some((Section::DeliveryReadme, Code::Corrupt));
    assert_eq!(
        findings(&project),
        [Blocker::Unreadable(project.text(Section::DeliveryReadme).unwrap_err())]
    );
    project.unreadable = Some((Section::DeliveryReadme, Code::Io));
    refused(structure(&project), Code::Io, "`delivery_readme`");
}

#[test]
fn a_prompt_only_project_says_so_in_its_brief_and_its_readme() {
    let mut for_video = Project::with(&[POST]);
    for_video.edit(Section::Project, |manifest| manifest["target_kind"] = json!("video"));
    for_video.put("deliverables/empty.mp4", "");
    for mut project in [Project::with(&[PROMPTS]), for_video] {
        for notice in ["NO VIDEO\r\nwas generated.", "(видео не создавалось)", "本项目未生成视频。"]
        {
            for silent in [Section::Brief, Section::DeliveryReadme] {
                project.put("brief.md", notice);
                project.put(README, notice);
                let found = structure(&project).unwrap();
                assert!(
                    found.blockers.is_empty()
                        && found.warnings.is_empty()
                        && !found.video_generated
                );
                project.put(silent.path(), "Ни слова");
                assert_eq!(blockers(&project), ["video_notice_missing"]);
                assert_eq!(findings(&project), [Blocker::VideoNoticeMissing { document: silent }]);
            }
        }
    }
}

#[test]
fn a_real_video_needs_no_notice_and_one_beside_it_is_noticed() {
    let mut project = Project::with(&[PROMPTS, "deliverables/a.mp4"]);
    project.put(README, "Видео не создавалось");
    let found = structure(&project).unwrap();
    assert!(found.blockers.is_empty() && found.video_generated);
    let document = Section::DeliveryReadme;
    assert!(
        matches!(found.warnings[..], [Warning::VideoNoticeBesideVideo { document: it }] if it == document)
    );
}

#[test]
fn saved_image_prompts_are_a_delivery_by_themselves_unless_they_are_blank() {
    for (text, blockers) in [("Маяк в тумане", &[][..]), (" \n", &["no_deliverables"])] {
        let mut project = Project::new();
        project
            .apply(gates::save(&project, Section::ImagePrompts, NewText::Sent(text), None))
            .unwrap();
        assert_eq!(codes(&structure(&project).unwrap().blockers), blockers);
    }
}

#[test]
fn a_name_that_differs_from_a_sections_only_in_case_keeps_its_rules() {
    let project = Project::with(&["deliverables/Video-Prompts.md"]);
    assert_eq!(blockers(&project), ["video_notice_missing"; 2]);
    assert_eq!(blockers(&Project::with(&["deliverables/readme.MD"])), ["no_deliverables"]);
}

#[test]
fn what_is_no_file_is_no_deliverable() {
    for &flaw in Flaw::ALL {
        let mut project = Project::new();
        project.plant("deliverables/кадр.png", 1, Some(flaw));
        let is_no_file = matches!(flaw, Flaw::Symlink | Flaw::Special | Flaw::TooDeep);
        let expected = is_no_file.then_some("no_deliverables").into_iter().chain([flaw.name()]);
        assert_eq!(blockers(&project), Vec::from_iter(expected));
    }
}
