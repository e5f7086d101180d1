//! A project's manifest, and what a new title does to its reviews.

use hermes_studio_policy::authority::approval;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::{self};
use hermes_studio_policy::{Keyword, Section};
use serde_json::json;

use crate::project::Project;
use crate::{blocked_by, conflicts, stale};

fn approved() -> Project {
    let mut project = Project::ready(&[]);
    project.approve();
    project
}

/// The status of the QA and that of the approval.
fn reviews(project: &Project) -> [&'static str; 2] {
    [project.qa_status().unwrap().name(), approval::status(project).unwrap().name()]
}

#[test]
fn an_update_needs_the_present_revision() {
    let mut project = Project::new();
    conflicts(&project, gates::update(&project, project.manifest().unwrap().clone(), &stale()));
    assert_eq!(project.update("title", json!("я".repeat(200))), Ok(vec![Section::Project]));
}

#[test]
fn a_new_title_by_tool_or_by_hand_makes_the_qa_and_the_approval_stale() {
    let (mut by_tool, mut by_hand) = (approved(), approved());
    by_tool.update("title", json!("Порт")).unwrap();
    by_hand.edit(Section::Project, |manifest| manifest["title"] = json!("Порт"));
    for mut project in [by_tool, by_hand] {
        assert_eq!(reviews(&project), ["stale"; 2]);
        assert_eq!(blocked_by(gates::package(&project, &project.seen())), ["qa_stale"]);
        project.update("title", json!("Маяк")).unwrap();
        assert_eq!(reviews(&project), ["current"; 2]);
    }
}

#[test]
fn a_review_that_was_stored_without_a_title_stays_current_until_the_tool_changes_it() {
    let mut project = approved();
    for section in [Section::QaMetadata, Section::Approval] {
        project.edit(section, |record| drop(record.as_object_mut().unwrap().remove("title")));
    }
    assert_eq!(project.update("due", json!("2026-06-01")), Ok(vec![Section::Project]));
    assert_eq!(reviews(&project), ["current"; 2]);
    project.update("title", json!("Порт")).unwrap();
    assert_eq!(reviews(&project), ["stale"; 2]);
    project.update("title", json!("Маяк")).unwrap();
    assert_eq!(reviews(&project), ["current"; 2]);
}

#[test]
fn an_update_changes_neither_the_stage_nor_the_date_of_creation() {
    let mut project = Project::new();
    assert_eq!(project.update("stage", json!("ready")), Ok(vec![]));
    assert_eq!(project.update("created", json!("2020-01-01")), Ok(vec![]));
}
