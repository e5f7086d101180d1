//! Making a project, and importing one.

use hermes_studio_policy::Section::{self, Brief, Budget, Canon, WorldContinuity, WorldRecords};
use hermes_studio_policy::gates::permit::{Change, Scope};
use hermes_studio_policy::gates::{self, Permit, Writes};
use hermes_studio_policy::model::records::Manifest;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Code, Keyword, Result, TargetKind};
use serde_json::{Value, from_slice, json};

use crate::project::{NOW, Project, writes};
use crate::samples::POST;
use crate::{digest, refused, slug};

fn create(is_taken: bool, copied: Writes) -> Result<Permit> {
    let (target_kind, stage) = (Some(TargetKind::Video), Stage::Ready);
    let manifest = Manifest { target_kind, stage, ..Manifest::new(&slug(), " Маяк ", NOW) };
    gates::create(&slug(), is_taken, manifest, &Project::new().settings.budget, copied)
}

#[test]
fn a_project_is_made_only_where_nothing_is() {
    let made = create(false, vec![]).unwrap();
    refused(made.redeem(&Project::new().scope()), Code::Internal, "mayak");
    refused(create(true, vec![]), Code::AlreadyExists, "`mayak`");
}

#[test]
fn a_new_project_has_the_default_budget_and_takes_only_its_brief_its_post_and_a_world() {
    let made =
        create(false, Section::ALL.iter().map(|section| (*section, b"old".into())).collect())
            .unwrap();
    let made = writes(made, &Scope::NewProject(slug()));
    assert_eq!(
        Vec::from_iter(made.iter().map(|write| write.0)),
        [Section::Project, Budget, Brief, Canon, WorldRecords, WorldContinuity, Section::Post]
    );
    let json = |position: usize| from_slice::<Value>(&made[position].1).unwrap();
    assert_eq!(
        json(0),
        json!({"format": 1, "slug": "mayak", "title": "Маяк", "created": NOW, "stage": "brief", "target_kind": "video"})
    );
    assert_eq!(json(1), json!({"format": 1, "currency": "USD", "cap": "5", "changes": []}));
    assert_eq!(made[2..4], [(Brief, "old".into()), (Canon, "old".into())]);
}

#[test]
fn an_import_may_bring_anything_but_a_qa_or_an_approval() {
    for &section in Section::ALL {
        let imported =
            gates::owner_import(crate::OWNER, &slug(), false, vec![(section, b"old".into())], []);
        if matches!(section, Section::Qa | Section::QaMetadata | Section::Approval) {
            refused(imported, Code::Internal, section.name());
        } else {
            assert_eq!(
                writes(imported.unwrap(), &Scope::NewProject(slug())),
                [(section, b"old".into())]
            );
        }
    }
    refused(
        gates::owner_import(crate::OWNER, &slug(), true, vec![], []),
        Code::AlreadyExists,
        "`mayak`",
    );
}

#[test]
fn an_import_copies_only_into_deliverables_and_imported_and_never_to_a_section() {
    let import = |path: &str| {
        gates::owner_import(crate::OWNER, &slug(), false, vec![], [(path.into(), digest(1))])
    };
    for path in ["deliverables/a.png", "imported/qa.json"] {
        let changes = import(path).unwrap().redeem(&Scope::NewProject(slug())).unwrap();
        assert_eq!(changes, [Change::Copy { path: path.into(), sha256: digest(1) }]);
    }
    for path in [POST, "qa.json", "a.png", "exports/a.zip", "imported-2/a.png"] {
        refused(import(path), Code::Internal, path);
    }
}
