//! What `update_project` makes of a manifest.

use hermes_studio_core::ops::UpdateProject;
use hermes_studio_policy::authority::approval;
use hermes_studio_policy::gates::{self, facts::Facts};
use hermes_studio_policy::{Code, Keyword, Result, Section, TargetKind};
use serde_json::json;

use crate::project::Project;
use crate::{refused, slug, stale};

fn nothing() -> UpdateProject {
    let (title, due, target_kind, published, url, client) = Default::default();
    let (slug, expected_revision) = (slug(), stale());
    UpdateProject { slug, title, due, target_kind, expected_revision, published, url, client }
}

fn update(project: &mut Project, new: UpdateProject) -> Result<Vec<Section>> {
    let new = new.applied_to(project.manifest()?, Clone::clone);
    project.apply(gates::update(project, new, &project.seen()))
}

fn titled(title: &str) -> UpdateProject {
    UpdateProject { title: Some(title.into()), ..nothing() }
}

fn due(day: Option<&str>) -> UpdateProject {
    UpdateProject { due: Some(day.map(|day| day.parse().unwrap())), ..nothing() }
}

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
fn an_update_changes_only_what_it_names_and_a_repeat_writes_nothing() {
    let mut project = approved();
    project.edit(Section::Project, |manifest| manifest["mine"] = json!(1));
    let kind = |kind| UpdateProject { target_kind: Some(kind), ..nothing() };
    let steps = || {
        [
            (kind(TargetKind::Image), "target_kind", "image"),
            (due(Some("2026-06-01")), "due", "2026-06-01"),
            (kind(TargetKind::Text), "target_kind", "text"),
            (titled(" Порт "), "title", "Порт"),
        ]
    };
    for ((new, field, value), (again, ..)) in steps().into_iter().zip(steps()) {
        assert_eq!(reviews(&project), ["current"; 2]);
        let mut expected = project.json(Section::Project);
        expected[field] = json!(value);
        assert_eq!(update(&mut project, new), Ok(vec![Section::Project]));
        assert_eq!(project.json(Section::Project), expected);
        assert_eq!(update(&mut project, again), Ok(vec![]));
    }
}

#[test]
fn a_due_date_can_be_cleared() {
    let mut project = Project::new();
    update(&mut project, due(Some("2026-06-01"))).unwrap();
    assert_eq!(project.json(Section::Project)["due"], "2026-06-01");
    update(&mut project, due(None)).unwrap();
    assert_eq!(project.json(Section::Project).get("due"), None);
}

#[test]
fn an_owners_own_note_under_due_is_kept() {
    for note in [json!("к весне"), json!({"day": 1})] {
        let mut project = Project::new();
        project.edit(Section::Project, |manifest| manifest["due"] = note.clone());
        update(&mut project, titled("Порт")).unwrap();
        assert_eq!(project.json(Section::Project)["due"], note);
    }
}

#[test]
fn an_update_needs_a_change_and_a_title_of_1_to_200_characters() {
    let check =
        |title: Option<&str>| UpdateProject { title: title.map(Into::into), ..nothing() }.check();
    let (longest, too_long) = ("я".repeat(200), "я".repeat(201));
    refused(check(None), Code::InvalidArgument, "changes nothing");
    refused(check(Some(" ")), Code::InvalidArgument, "`title`");
    refused(check(Some(&too_long)), Code::TooLarge, "`title`");
    assert_eq!(check(Some(&longest)), Ok(()));
}
