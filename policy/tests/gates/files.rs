//! Adding a file from the chat to a project.

use hermes_studio_policy::confine::uploads::FileRole::{self, Deliverable, Reference};
use hermes_studio_policy::egress::files::Flaw;
use hermes_studio_policy::gates::permit::Change;
use hermes_studio_policy::gates::{self, NewFile};
use hermes_studio_policy::{Code, Keyword, Result, Role, Section, hash};

use crate::owner::PICTURE;
use crate::project::Project;
use crate::refused;

const FOLDERS: [(FileRole, &str); 2] = [(Deliverable, "deliverables"), (Reference, "references")];

fn add(project: &Project, role: FileRole, name: &str, text: &str) -> Result<Vec<Change>> {
    let new = NewFile { name, bytes: text.len() as u64, sha256: hash::of(text) };
    Ok(project.changes(gates::add_file(project, role, &new)?))
}

#[test]
fn a_file_is_permitted_only_with_its_own_bytes_and_in_its_roles_folder() {
    let project = Project::new();
    for (role, own) in FOLDERS {
        let copy =
            Change::Copy { path: format!("{own}/x/a.png").into(), sha256: hash::of("Кадр") };
        assert_eq!(add(&project, role, "x/a.png", "Кадр").unwrap(), [copy]);
        for name in ["../brief.md", "/brief.md", "x/../../qa.json"] {
            refused(add(&project, role, name, "Кадр"), Code::InvalidArgument, "unpacked safely");
        }
        refused(add(&project, role, "a.png", ""), Code::InvalidArgument, "is empty");
    }
}

#[test]
fn the_same_bytes_again_change_nothing_and_other_bytes_never_overwrite() {
    for (role, folder) in FOLDERS {
        let mut project = Project::new();
        project.put(&format!("{folder}/и\u{306}.png"), "Кадр");
        assert_eq!(add(&project, role, "й.png", "Кадр").unwrap(), []);
        refused(add(&project, role, "й.png", "Иначе"), Code::AlreadyExists, "with other content");
    }
}

#[test]
fn what_stands_in_the_place_of_the_folder_is_no_file_in_it() {
    let mut project = Project::new();
    project.plant("references", 1, Some(Flaw::Symlink));
    let refusal = add(&project, FileRole::Reference, "a.png", PICTURE).map(drop);
    assert!(!refusal.is_err_and(|it| it.code == Code::AlreadyExists));
}

#[test]
fn a_link_never_passes_for_the_same_bytes() {
    let mut project = Project::new();
    project.plant(PICTURE, 1, Some(Flaw::Symlink));
    refused(add(&project, Deliverable, "a.png", PICTURE), Code::AlreadyExists, "already exists");
}

#[test]
fn a_name_that_one_package_could_not_hold_beside_another_is_taken() {
    for (role, folder) in FOLDERS {
        let other = format!("{folder}/x.md/a.png");
        let project = Project::with(&[&other]);
        for name in ["x.md/A.png", "X.md/b.png", "x.md", "x.md/a.png/b.png"] {
            let words = format!("cannot be kept beside {other:?}");
            refused(add(&project, role, name, "Кадр"), Code::AlreadyExists, &words);
        }
        for name in ["x.md/b.png", "y/A.png", "a.png"] {
            assert!(add(&project, role, name, "Кадр").unwrap().len() == 1, "{name}");
        }
    }
}

#[test]
fn a_name_in_another_folder_is_not_taken() {
    let project = Project::with(&[PICTURE, "references/b.png", "withheld/b.png"]);
    assert!(add(&project, Reference, "a.png", "Кадр").unwrap().len() == 1);
    assert!(add(&project, Deliverable, "b.png", "Кадр").unwrap().len() == 1);
}

#[test]
fn an_upload_cannot_become_a_document_under_any_spelling() {
    let project = Project::new();
    for section in Section::ALL.iter().filter(|section| section.role() == Role::Delivered) {
        let name = section.path().strip_prefix("deliverables/").unwrap();
        for name in [name.into(), name.to_uppercase(), format!("{name}/a.png")] {
            let words = format!("kept for the document `{section}`");
            refused(add(&project, Deliverable, &name, "Текст"), Code::InvalidArgument, &words);
            assert!(add(&project, Reference, &name, "Текст").is_ok());
        }
        assert!(add(&project, Deliverable, &format!("x/{name}"), "Текст").is_ok());
    }
}

#[test]
fn a_project_takes_300_deliverables_and_1000_references() {
    for ((role, folder), limit) in FOLDERS.into_iter().zip([300, 1000]) {
        let mut project = Project::new();
        (1..limit).for_each(|number| project.put(&format!("{folder}/{number}.png"), "Кадр"));
        assert!(add(&project, role, "a.png", "Кадр").unwrap().len() == 1);
        project.put(&format!("{folder}/a.png"), "Кадр");
        refused(add(&project, role, "b.png", "Кадр"), Code::TooLarge, &format!("is {limit}."));
        assert!(add(&project, role, "a.png", "Кадр").unwrap().is_empty());
    }
}

#[test]
fn only_deliverables_count_towards_the_100_mib_of_a_delivery() {
    let mut project = Project::with(&["references/a.png"]);
    project.plant(PICTURE, (100 << 20) - 2, None);
    assert!(add(&project, Deliverable, "b.png", "12").is_ok());
    refused(add(&project, Deliverable, "b.png", "123"), Code::TooLarge, "104857601 bytes");
    project.plant(PICTURE, u64::MAX, None);
    refused(add(&project, Deliverable, "b.png", "1"), Code::TooLarge, "the delivery");
    assert!(add(&project, Reference, "b.png", "123").is_ok());
}
