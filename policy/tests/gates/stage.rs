//! The gate in front of `ready`.

use hermes_studio_policy::Code;
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Keyword, Section, gates};
use serde_json::json;

use crate::project::Project;
use crate::refused;
use crate::samples::Tasks;
use crate::samples::{POST, agent};
use crate::{blocked_by, conflicts, stale};

#[test]
fn ready_needs_a_current_qa_and_every_task_finished() {
    let mut project = Project::with(&[POST]);
    assert_eq!(blocked_by(project.set_stage(Stage::Ready)), ["qa_missing"]);
    project.review(Outcome::Fail, &agent()).unwrap();
    assert_eq!(blocked_by(project.set_stage(Stage::Ready)), ["qa_failed"]);
    project.list_tasks(&["done", "cancelled", "blocked"]);
    project.put(POST, "Иначе");
    assert_eq!(blocked_by(project.set_stage(Stage::Ready)), ["qa_stale", "tasks_open"]);
    project.review(Outcome::Pass, &agent()).unwrap();
    let blockers = project.set_stage(Stage::Ready).unwrap_err().blockers;
    assert_eq!(blockers, [Blocker::TasksOpen { ids: vec!["T3".into()] }]);
    project.list_tasks(&["done", "cancelled", "done"]);
    assert_eq!(project.set_stage(Stage::Ready), Ok(vec![Section::Project]));
}

#[test]
fn only_ready_has_a_gate() {
    for &stage in Stage::ALL {
        let mut project = Project::new();
        conflicts(&project, gates::set_stage(&project, stage, &stale()));
        assert_eq!(project.set_stage(stage).is_err(), stage == Stage::Ready);
    }
}

#[test]
fn a_new_stage_changes_nothing_else_and_the_same_stage_writes_nothing() {
    let mut project = Project::new();
    project.edit(Section::Project, |manifest| manifest["client"] = json!("Порт"));
    assert_eq!(project.set_stage(Stage::Brief), Ok(vec![]));
    assert_eq!(project.set_stage(Stage::Review), Ok(vec![Section::Project]));
    let manifest = project.json(Section::Project);
    assert_eq!(["stage", "title", "client"].map(|key| &manifest[key]), ["review", "Маяк", "Порт"]);
}

#[test]
fn a_change_to_the_tasks_needs_the_revision_that_it_names() {
    let mut project = Project::new();
    conflicts(&project, gates::working_record::<Tasks>(&project, None, Some(&stale())));
    assert_eq!(
        project.apply(gates::working_record::<Tasks>(&project, None, Some(&project.seen()))),
        Ok(vec![])
    );
}

#[test]
fn a_record_that_has_a_gate_of_its_own_is_no_working_record() {
    let project = Project::new();
    let raised = gates::working_record(&project, Some(&project.settings.budget), None);
    refused(raised, Code::Internal, "`budget`");
}
