//! What one project's verdicts do to another's, and which verdict stands on a file's bytes.

use hermes_studio_policy::authority::Authority::{Agent, Confirmed, Relayed};
use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::{Section, hash};
use serde_json::json;

use crate::owner::PICTURE;
use crate::project::Project;
use crate::samples::{POST, says};

fn studio() -> [Project; 2] {
    ["port", "mayak"].map(|slug| Project::named(slug, &[PICTURE, POST]))
}

/// The id of the verdict that stands on the picture.
fn on_picture(project: &Project) -> Option<String> {
    let (studio, bytes) = (StudioVerdicts::beside(project).unwrap(), hash::of(PICTURE));
    studio.on(project, &[bytes].into()).unwrap().remove(&bytes).map(|verdict| verdict.id)
}

#[test]
fn a_projects_own_retraction_of_another_projects_keep_brings_the_objection_back() {
    let [mut port, mut mayak] = studio();
    port.say(Relayed, says("reject", "a.png")).unwrap();
    port.say(Relayed, says("keep", "a.png")).unwrap();
    mayak.sees(&[&port]);
    assert!(mayak.objections().is_empty());
    mayak.say(Relayed, json!({"retracts": "port:V2"})).unwrap();
    port.sees(&[&mayak]);
    assert_eq!([mayak.objections(), port.objections()], [["port:V1"]; 2]);
}

#[test]
fn a_keep_lifts_the_id_that_it_names_only_for_the_bytes_that_it_kept() {
    let [mut port, mut mayak] = studio();
    port.say(Relayed, says("reject", "a.png")).unwrap();
    mayak.sees(&[&port]);
    mayak.say(Confirmed, says("keep", "a.png")).unwrap();
    assert!(mayak.objections().is_empty());
    // The log is started anew, so the same id now objects to other bytes.
    port.remove(Section::FeedbackLog.path());
    port.history.clear();
    port.say(Relayed, says("reject", "post")).unwrap();
    mayak.sees(&[&port]);
    assert_eq!(mayak.objections(), ["port:V1"]);
}

#[test]
fn an_id_that_a_keep_elsewhere_names_is_not_given_out_again() {
    let [mut port, mut mayak] = studio();
    port.say(Relayed, says("reject", "a.png")).unwrap();
    mayak.sees(&[&port]);
    mayak.say(Relayed, says("keep", "a.png")).unwrap();
    port.remove(Section::FeedbackLog.path());
    port.sees(&[&mayak]);
    port.say(Relayed, says("reject", "a.png")).unwrap();
    mayak.sees(&[&port]);
    assert_eq!(mayak.objections(), ["port:V2"]);
}

#[test]
fn the_verdict_on_a_file_is_the_owners_objection_or_else_the_latest_of_the_highest_authority() {
    let mut project = Project::with(&[PICTURE, POST]);
    for (by, fields, standing) in [
        (Confirmed, says("reject", "post"), None),
        (Agent, says("reject", "a.png"), Some(2)),
        (Agent, says("keep", "a.png"), Some(3)),
        (Confirmed, says("keep", "a.png"), Some(4)),
        (Agent, says("reject", "a.png"), Some(4)),
        (Relayed, says("revise", "a.png"), Some(6)),
        (Confirmed, says("reject", "a.png"), Some(7)),
        (Relayed, says("reject", "a.png"), Some(7)),
        (Relayed, says("keep", "a.png"), Some(7)),
        (Confirmed, json!({"retracts": "V7", "target": "a.png"}), Some(4)),
        (Confirmed, json!({"retracts": "V4"}), Some(9)),
    ] {
        project.say(by, fields).unwrap();
        assert_eq!(on_picture(&project), standing.map(|number| format!("mayak:V{number}")));
    }
}

#[test]
fn another_project_gives_a_file_its_objections_and_retractions_but_not_its_keeps() {
    let [mut port, mut mayak] = studio();
    mayak.say(Relayed, says("keep", "a.png")).unwrap();
    port.sees(&[&mayak]);
    for (fields, standing) in [
        (says("keep", "a.png"), Some("mayak:V1")),
        (json!({"retracts": "mayak:V1"}), None),
        (says("reject", "a.png"), Some("port:V3")),
    ] {
        port.say(Relayed, fields).unwrap();
        mayak.sees(&[&port]);
        assert_eq!(on_picture(&mayak).as_deref(), standing);
    }
}
