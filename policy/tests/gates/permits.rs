//! A permit holds for one project, at one revision, and for the changes that its gate named.

use hermes_studio_policy::gates::permit::Change;
use hermes_studio_policy::gates::{self, NewText, Permitted};
use hermes_studio_policy::{Code, Section, Slug, hash};

use crate::project::Project;
use crate::samples::POST;
use crate::{refused, slug};

fn saving_a_post(project: &Project) -> Permitted {
    gates::save(project, Section::Post, NewText::Sent("Свет"), None).unwrap()
}

fn write(section: Section, text: &str) -> Change {
    Change::Write { section, sha256: hash::of(text) }
}

#[test]
fn a_permit_holds_for_one_project_at_one_revision() {
    let mut project = Project::new();
    let (permit, then) = (saving_a_post(&project).permit, project.seen());
    let check = |slug, revision| permit.check(&slug, revision, &[write(Section::Post, "Свет")]);
    project.put("journal.md", "Позже");
    let now = project.seen();
    assert_eq!(check(slug(), Some(&then)), Ok(()));
    refused(check(Slug::parse("slug", "port").unwrap(), Some(&then)), Code::Internal, "`port`");
    refused(check(slug(), Some(&now)), Code::Internal, "as it is now");
    refused(check(slug(), None), Code::Internal, "as it is now");
}

#[test]
fn a_permit_covers_only_the_bytes_that_its_gate_named() {
    let project = Project::new();
    let (permit, sha256) = (saving_a_post(&project).permit, hash::of("Свет"));
    let check = |changes: &[Change]| permit.check(&slug(), Some(&project.seen()), changes);
    assert_eq!(check(&[write(Section::Post, "Свет")]), Ok(()));
    for other in [
        write(Section::Script, "Свет"),
        write(Section::Post, "Тьма"),
        Change::Copy { path: POST.into(), sha256 },
        Change::Export { files: sha256 },
        Change::Move { from: POST.into(), to: "withheld/post.md".into(), files: sha256 },
    ] {
        let words = format!("did not permit {other:?}");
        refused(check(&[write(Section::Post, "Свет"), other]), Code::Internal, &words);
    }
}
