//! The owner's `reject` and `revise`, which follow the bytes that they were said of.

use hermes_studio_policy::authority::Authority::{Agent, Confirmed, Relayed};
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Code, Refusal, Section, gates};
use serde_json::json;

use crate::owner::{PICTURE, pairs};
use crate::project::Project;
use crate::samples::{POST, says};
use crate::{blocked_by, refused};

#[test]
fn only_the_owners_reject_or_revise_outlasts_a_self_review_and_closes_both_gates() {
    for by in [Agent, Relayed, Confirmed] {
        for decision in ["keep", "reject", "revise"] {
            let mut project = Project::ready(&[]);
            project.say(by, says(decision, "post")).unwrap();
            project.assess(Agent, Outcome::Pass);
            let blocks = by != Agent && decision != "keep";
            let blockers = Vec::from_iter(blocks.then_some("owner_objection"));
            assert_eq!(blocked_by(project.set_stage(Stage::Ready)), blockers, "{by} {decision}");
            assert_eq!(blocked_by(gates::package(&project, &project.seen())), blockers);
        }
    }
}

#[test]
fn a_closed_objection_still_bars_its_bytes_under_any_name() {
    let mut project = Project::with(&[PICTURE]);
    project.say(Confirmed, says("reject", "a.png")).unwrap();
    project.remove(PICTURE);
    project.approve();
    for (path, stands) in [
        (PICTURE, true),
        ("deliverables/x/renamed.jpg", true),
        ("deliverables/README.md", true),
        ("brief.md", true),
        ("withheld/a.png", false),
        ("meaning.md", false),
        ("journal.md", false),
    ] {
        project.put(path, PICTURE);
        assert_eq!(project.objections().len(), usize::from(stands), "{path}");
        project.put(path, "Иначе");
        assert!(project.objections().is_empty(), "{path}");
    }
}

#[test]
fn a_keep_lifts_only_earlier_objections_to_the_same_bytes_under_any_name() {
    let mut project = Project::with(&[POST, PICTURE]);
    project.say(Confirmed, says("keep", "a.png")).unwrap();
    project.say(Relayed, says("reject", "a.png")).unwrap();
    project.put("deliverables/copy.png", PICTURE);
    project.put(PICTURE, "Иначе");
    project.say(Confirmed, says("keep", "a.png")).unwrap();
    assert_eq!(project.objections(), ["mayak:V2"]);
    project.say(Relayed, says("keep", "copy.png")).unwrap();
    assert!(project.objections().is_empty());
}

#[test]
fn retracting_a_keep_brings_the_objection_back() {
    let mut project = Project::with(&[POST]);
    for fields in [says("reject", "post"), says("keep", "post"), json!({"retracts": "V2"})] {
        project.say(Confirmed, fields).unwrap();
    }
    assert_eq!(project.objections(), ["mayak:V1"]);
}

#[test]
fn the_highest_authority_comes_first() {
    let mut project = Project::with(&[POST]);
    project.assess(Relayed, Outcome::Fail);
    for by in [Relayed, Confirmed, Relayed] {
        project.say(by, says("reject", "post")).unwrap();
    }
    assert_eq!(project.objections(), ["mayak:V2", "relayed QA", "mayak:V3", "mayak:V1"]);
}

#[test]
fn a_keep_of_enough_authority_lifts_another_projects_objection_for_its_own_project_alone() {
    for (first, then, undoes) in pairs().filter(|(first, ..)| *first != Agent) {
        let [mut port, mut mayak, mut third] =
            ["port", "mayak", "third"].map(|slug| Project::named(slug, &[PICTURE, POST]));
        port.say(first, says("reject", "a.png")).unwrap();
        mayak.sees(&[&port]);
        mayak.say(Confirmed, says("keep", "post")).unwrap();
        assert_eq!(mayak.objections(), ["port:V1"]);
        mayak.say(then, says("keep", "a.png")).unwrap();
        assert_eq!(mayak.objections().is_empty(), undoes, "{first}, then {then}");
        port.sees(&[&mayak]);
        third.sees(&[&port, &mayak]);
        assert_eq!([port.objections(), third.objections()], [["port:V1"]; 2]);
    }
}

#[test]
fn a_keep_names_the_objections_elsewhere_that_it_came_after_and_lifts_no_later_one() {
    let [mut port, mut mayak] = ["port", "mayak"].map(|slug| Project::named(slug, &[PICTURE]));
    port.say(Relayed, says("reject", "a.png")).unwrap();
    mayak.sees(&[&port]);
    mayak.say(Relayed, says("reject", "a.png")).unwrap();
    mayak.say(Confirmed, says("keep", "a.png")).unwrap();
    assert_eq!(json!(mayak.verdicts()[1])["lifts"], json!(["port:V1"]));
    port.say(Relayed, says("revise", "a.png")).unwrap();
    mayak.sees(&[&port]);
    assert_eq!(mayak.objections(), ["port:V2"]);
    mayak.say(Confirmed, json!({"retracts": "V2"})).unwrap();
    assert_eq!(mayak.objections(), ["mayak:V1", "port:V2", "port:V1"]);
}

#[test]
fn an_objection_ends_everywhere_when_it_is_kept_at_home_or_retracted_anywhere() {
    let retraction = json!({"retracts": "port:V1"});
    for (at, fields) in [(0, says("keep", "a.png")), (0, retraction.clone()), (1, retraction)] {
        let mut studio = ["port", "mayak", "third"].map(|slug| Project::named(slug, &[PICTURE]));
        let mut say = |at: usize, fields| {
            studio[at].say(Confirmed, fields).unwrap();
            let [port, mayak, third] = &mut studio;
            port.sees(&[mayak, third]);
            mayak.sees(&[port, third]);
            third.sees(&[port, mayak]);
            studio.each_ref().map(|project| project.objections().len())
        };
        assert_eq!(say(0, says("reject", "a.png")), [1; 3]);
        assert_eq!(say(at, fields), [0; 3]);
    }
}

#[test]
fn a_project_that_is_among_the_studios_logs_gets_its_own_objection_once() {
    let mut project = Project::with(&[POST]);
    project.say(Relayed, says("reject", "post")).unwrap();
    project.others = Ok(vec![(project.slug.clone(), Ok(project.verdicts()))]);
    assert_eq!(project.objections(), ["mayak:V1"]);
}

#[test]
fn a_log_that_cannot_be_read_or_an_unlisted_studio_stops_a_package() {
    let (mut project, torn) = (Project::ready(&[]), Refusal::new(Code::Corrupt, "Torn.", "Mend."));
    project.others = Ok(vec![(Project::named("port", &[]).slug, Err(torn.clone()))]);
    assert_eq!(blocked_by(gates::package(&project, &project.seen())), ["corrupt"]);
    project.others = Err(torn);
    refused(gates::package(&project, &project.seen()), Code::Corrupt, "Torn.");
    project.sees(&[]);
    project.put(Section::FeedbackLog.path(), "{");
    refused(gates::package(&project, &project.seen()), Code::Corrupt, "EOF");
}

#[test]
fn an_approval_closes_only_the_objections_whose_target_has_changed() {
    let mut project = Project::with(&[POST, PICTURE]);
    project.say(Confirmed, says("revise", "post")).unwrap();
    project.say(Confirmed, says("reject", "a.png")).unwrap();
    project.put(POST, "Иначе");
    project.approve();
    project.put(POST, "Ещё иначе");
    project.put(PICTURE, "Иначе");
    assert_eq!(project.objections(), ["mayak:V2"]);
    project.approve();
    assert!(project.objections().is_empty());
    // A verdict in a pruned log does not take the id of one that is closed.
    project.edit(Section::FeedbackLog, |log| log["verdicts"] = json!([]));
    project.say(Confirmed, says("revise", "post")).unwrap();
    project.put(POST, "В третий раз");
    assert_eq!(project.objections(), ["mayak:V3"]);
}

#[test]
fn only_an_earlier_releases_objection_is_closed_by_a_package_that_followed_it() {
    for (is_old, made, stands) in
        [(true, "2026-06-01", 0), (true, "2026-04-01", 2), (false, "2026-06-01", 2)]
    {
        let mut project = Project::with(&[POST]);
        project.say(Confirmed, says("revise", "post")).unwrap();
        project.assess(Confirmed, Outcome::Fail);
        project.put(POST, "Иначе");
        project.assess(Agent, Outcome::Pass);
        if is_old {
            project.edit(Section::FeedbackLog, |log| log["verdicts"][0]["seen"] = json!(null));
            project.edit(Section::QaMetadata, |qa| qa["earlier_failures"][0]["id"] = json!(""));
        }
        project.packages.push((made.into(), Vec::new()));
        assert_eq!(project.objections().len(), stands, "{is_old} {made}");
        project.assess(Agent, Outcome::Pass);
        project.packages.push(("2026-04-02".into(), Vec::new()));
        assert_eq!(project.objections().len(), stands, "{is_old} {made}");
    }
}
