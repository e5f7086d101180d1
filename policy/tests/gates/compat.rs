//! The first release's gates. They share their checks with the present ones, so these tests
//! show only that each still reaches its checks and gives the same answer.

#![allow(deprecated, reason = "these are the tests of the deprecated wrappers")]

use std::sync::LazyLock;

use hermes_studio_policy::Change::{Copy, Create, Export, Move, Write};
use hermes_studio_policy::delivery::{self, Deliverable};
use hermes_studio_policy::qa::{self, Outcome};
use hermes_studio_policy::stage::{self, Stage};
use hermes_studio_policy::{
    Change, Claim, Code, Finding, Keyword, Permit, Result, Revision, Section, budget, documents,
    files, tasks, verdicts,
};
use serde_json::json;

use crate::samples::{agent, craft, currency, edits, item, money, says};
use crate::{blocked_by, codes, digest, refused, slug};

static REVISIONS: LazyLock<[Revision; 2]> = LazyLock::new(|| ["0ld", "n0w"].map(Revision::new));

fn fresh() -> Claim<'static> {
    Claim { expected: &REVISIONS[1], current: &REVISIONS[1] }
}

fn stale() -> Claim<'static> {
    Claim { expected: &REVISIONS[0], current: &REVISIONS[1] }
}

#[track_caller]
fn conflicts<T>(outcome: Result<T>) {
    refused(outcome, Code::Conflict, "`expected_revision` is stale");
}

/// Everything that a permit allows.
fn allowed(permit: Permit) -> Vec<Change> {
    let changes =
        [Create, Copy, Export, Move].into_iter().chain(Section::ALL.iter().copied().map(Write));
    changes.filter(|change| permit.allows(*change)).collect()
}

fn one(code: &'static str) -> Vec<Finding> {
    vec![Finding::new(code, "Closed.")]
}

#[test]
fn a_project_is_still_made_or_imported_only_where_nothing_is() {
    use Section::{Brief, Budget, Canon, Project, WorldContinuity, WorldRecords};
    let made = allowed(documents::create(&slug(), false).unwrap());
    assert_eq!(made[0], Create);
    assert_eq!(
        made[1..],
        [Brief, Canon, WorldRecords, WorldContinuity, Project, Budget].map(Write)
    );
    let import = documents::import(&slug(), false).unwrap();
    assert!(import.allows(Create) && import.allows(Copy));
    let left_out = Section::ALL.iter().filter(|section| !import.allows(Write(**section)));
    assert_eq!(Vec::from_iter(left_out), [&Section::QaMetadata, &Section::Qa, &Section::Approval]);
    for gate in [documents::create, documents::import] {
        refused(gate(&slug(), true), Code::AlreadyExists, "`mayak`");
    }
}

#[test]
fn a_save_still_needs_the_present_hash() {
    let now = Some(digest(2));
    assert_eq!(allowed(documents::save(Section::Post, now, now).unwrap()), [Write(Section::Post)]);
    refused(documents::save(Section::Post, None, now), Code::Conflict, "already exists");
    refused(documents::save(Section::Budget, now, now), Code::ReadOnly, "`budget`");
}

#[test]
fn a_cost_is_still_recorded_and_a_cap_only_lowered() {
    let mut costs = Vec::new();
    let mut spend =
        |claim| budget::record(&mut costs, (money("1"), currency("RUB")), "кадр", "today", claim);
    assert_eq!(allowed(spend(fresh()).unwrap()), [Write(Section::Costs)]);
    conflicts(spend(stale()));
    assert_eq!(
        json!(costs),
        json!([{"id": "C1", "amount": "1", "currency": "RUB", "description": "кадр", "recorded": "today"}])
    );
    let lower = |to, claim| budget::lower_cap(&slug(), money("5"), money(to), claim);
    assert_eq!(allowed(lower("5", fresh()).unwrap()), [Write(Section::Budget)]);
    refused(lower("6", fresh()), Code::InvalidArgument, "No tool raises a cap");
    conflicts(lower("1", stale()));
    assert_eq!(allowed(budget::owner_decision()), [Section::Budget, Section::Costs].map(Write));
}

#[test]
fn a_task_still_waits_for_its_dependencies_and_holds_up_ready() {
    let mut list = Vec::new();
    let items = edits(json!([{"title": "a"}, {"title": "b", "depends_on": ["T1"]}]));
    let (permit, positions) = tasks::add(&mut list, &items).unwrap();
    assert_eq!((allowed(permit), positions), (vec![Write(Section::Tasks)], vec![0, 1]));
    assert_eq!(codes(&stage::ready_blockers(qa::Status::Stale, &list)), ["qa_stale", "tasks_open"]);
    let finish = |id, claim| {
        tasks::set(&mut list.clone(), &edits(json!([{"id": id, "status": "done"}])), claim)
    };
    let (permit, positions) = finish("T1", fresh()).unwrap();
    assert_eq!((allowed(permit), positions), (vec![Write(Section::Tasks)], vec![0]));
    assert_eq!(blocked_by(finish("T2", fresh())), ["dependency_open"]);
    conflicts(finish("T2", stale()));
}

#[test]
fn ready_is_still_the_only_stage_with_a_gate() {
    for &stage in Stage::ALL {
        let set = |claim, blockers| stage::set(stage, claim, || Ok(blockers));
        conflicts(set(stale(), vec![]));
        assert_eq!(set(fresh(), one("qa_missing")).is_err(), stage == Stage::Ready);
        assert_eq!(allowed(set(fresh(), vec![]).unwrap()), [Write(Section::Project)]);
    }
}

#[test]
fn a_passing_qa_still_needs_the_structure() {
    for (outcome, structure) in [(Outcome::Fail, one("symlink")), (Outcome::Pass, vec![])] {
        let permit = qa::record(&craft(outcome), structure, fresh()).unwrap();
        assert_eq!(allowed(permit), [Section::QaMetadata, Section::Qa].map(Write));
        conflicts(qa::record(&craft(outcome), vec![], stale()));
    }
    assert_eq!(blocked_by(qa::record(&craft(Outcome::Pass), one("symlink"), fresh())), ["symlink"]);
}

#[test]
fn a_verdict_is_still_numbered_past_what_the_qa_saw() {
    let mut log = Vec::new();
    let mut record = |claim| {
        let items = vec![(item(says("keep", "post")), Some(digest(1)))];
        verdicts::record((&slug(), &mut log, 3), items, &agent(), "today", claim)
    };
    assert_eq!(allowed(record(fresh()).unwrap()), [Write(Section::FeedbackLog)]);
    conflicts(record(stale()));
    assert_eq!(Vec::from_iter(log.iter().map(|verdict| &verdict.id)), ["mayak:V4"]);
}

#[test]
fn the_structural_check_still_reports_blockers_warnings_and_video() {
    let video = Deliverable { path: "a.mp4", bytes: 1, has_content: true, flaw: None };
    let report = delivery::check(&[video, video], "", "No video was generated", true);
    assert_eq!(codes(&report.blockers), ["brief_missing", "name_collision"]);
    assert_eq!(codes(&report.warnings), ["video_notice_beside_video"]);
    assert!(report.video_generated);
    assert_eq!(
        [".a.png", "a.png"].map(files::name_fault),
        [Some(("hidden_file", "is hidden".into())), None]
    );
}

#[test]
fn a_package_and_a_move_still_have_their_gates() {
    assert_eq!(
        allowed(delivery::package(Stage::Ready, vec![], vec![], fresh()).unwrap()),
        [Export]
    );
    let closed = delivery::package(Stage::Review, one("symlink"), one("qa_stale"), fresh());
    assert_eq!(blocked_by(closed), ["qa_stale", "stage_not_ready", "symlink"]);
    conflicts(delivery::package(Stage::Ready, vec![], vec![], stale()));
    assert_eq!(allowed(delivery::relocate("a.png", false, fresh()).unwrap()), [Move]);
    refused(delivery::relocate("a.png", true, fresh()), Code::AlreadyExists, "a.png");
    conflicts(delivery::relocate("a.png", false, stale()));
}

#[test]
fn the_first_releases_grants_are_enough_for_a_studio() {
    use hermes_studio_policy::areas::Grant::{MoveSpecial, Read, Write};
    use hermes_studio_policy::{Access, Area, Keyword};

    let all =
        |access, seccomp| Vec::from_iter(Area::ALL.iter().map(|it| it.grants(access, seccomp)));
    let (read, write): (&[_], &[_]) = (&[Read], &[Read, Write]);
    assert_eq!(all(Access::ReadWrite, true), [read, read, &[Read, Write, MoveSpecial], write]);
    assert_eq!(all(Access::ReadWrite, false), [read, read, write, write]);
    assert_eq!(all(Access::ReadOnly, true), [read; 4]);
    assert_eq!(
        Vec::from_iter(Area::ALL.iter().map(|it| it.import_grants())),
        [write, read, write, write]
    );
}
