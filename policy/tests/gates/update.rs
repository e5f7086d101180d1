//! A project's title, due date and kind, and what a new title does to its reviews.

use hermes_studio_policy::authority::approval;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::permit::Scope;
use hermes_studio_policy::gates::{self, NewProject, Update};
use hermes_studio_policy::{Keyword, Result, Section, TargetKind};
use serde_json::{Value, from_slice, json};

use crate::project::{NOW, Project};
use crate::{blocked_by, conflicts, slug, stale};

const NOTHING: Update<'_> =
    Update { title: None, target_kind: None, due: None, published: None, url: None, client: None };

fn update(project: &mut Project, new: Update<'_>) -> Result<Vec<Section>> {
    project.apply(gates::update(project, &new, &project.seen()))
}

fn titled(title: &str) -> Update<'_> {
    Update { title: Some(title), ..NOTHING }
}

fn due(day: Option<&str>) -> Update<'_> {
    Update { due: Some(day.map(|day| day.parse().unwrap())), ..NOTHING }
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
fn an_update_needs_the_present_revision() {
    let mut project = Project::new();
    conflicts(&project, gates::update(&project, &titled("Порт"), &stale()));
    assert_eq!(update(&mut project, titled(&"я".repeat(200))), Ok(vec![Section::Project]));
}

#[test]
fn an_update_changes_only_what_it_names_and_a_repeat_writes_nothing() {
    let mut project = approved();
    project.edit(Section::Project, |manifest| manifest["mine"] = json!(1));
    let kind = |kind| Update { target_kind: Some(kind), ..NOTHING };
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
fn a_due_date_is_set_at_creation_or_later_and_can_be_cleared() {
    let (mut project, day) = (Project::new(), "2026-06-01".parse().ok());
    let new = NewProject {
        from_note: None,
        client: None,
        title: "Маяк",
        brief: "Бриф",
        target_kind: None,
        due: day,
        post: None,
    };
    let made = gates::create(&slug(), false, &new, &project.settings.budget, vec![], NOW).unwrap();
    assert_eq!(
        from_slice::<Value>(&crate::project::writes(made, &Scope::NewProject(crate::slug()))[0].1)
            .unwrap()["due"],
        "2026-06-01"
    );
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
fn a_new_title_by_tool_or_by_hand_makes_the_qa_and_the_approval_stale() {
    let (mut by_tool, mut by_hand) = (approved(), approved());
    update(&mut by_tool, titled("Порт")).unwrap();
    by_hand.edit(Section::Project, |manifest| manifest["title"] = json!("Порт"));
    for mut project in [by_tool, by_hand] {
        assert_eq!(reviews(&project), ["stale"; 2]);
        assert_eq!(blocked_by(gates::package(&project, &project.seen())), ["qa_stale"]);
        update(&mut project, titled("Маяк")).unwrap();
        assert_eq!(reviews(&project), ["current"; 2]);
    }
}

#[test]
fn a_review_that_was_stored_without_a_title_stays_current_until_the_tool_changes_it() {
    let mut project = approved();
    for section in [Section::QaMetadata, Section::Approval] {
        project.edit(section, |record| drop(record.as_object_mut().unwrap().remove("title")));
    }
    assert_eq!(update(&mut project, due(Some("2026-06-01"))), Ok(vec![Section::Project]));
    assert_eq!(reviews(&project), ["current"; 2]);
    update(&mut project, titled("Порт")).unwrap();
    assert_eq!(reviews(&project), ["stale"; 2]);
    update(&mut project, titled("Маяк")).unwrap();
    assert_eq!(reviews(&project), ["current"; 2]);
}
