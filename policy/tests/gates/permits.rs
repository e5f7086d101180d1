//! A permit holds for one project, at one revision, and for the changes that its gate named.

use hermes_studio_policy::gates::permit::{Change, Scope};
use hermes_studio_policy::gates::{self, NewText};
use hermes_studio_policy::hash::{self, Hashed};
use hermes_studio_policy::{Code, Section, Slug};

use crate::project::Project;
use crate::{refused, slug, stale};

#[test]
fn a_permit_holds_for_one_project_at_one_revision_and_carries_its_bytes() {
    let project = Project::new();
    let permit = || gates::save(&project, Section::Post, NewText::Sent("Свет"), None).unwrap();
    let content = Hashed::new("Свет".into());
    assert_eq!(content.digest(), hash::of("Свет"));
    assert_eq!(project.changes(permit()), [Change::Write { section: Section::Post, content }]);
    for other in [
        Scope::Project(Slug::parse("slug", "port").unwrap(), project.seen()),
        Scope::Project(slug(), stale()),
        Scope::NewProject(slug()),
        Scope::Memory,
    ] {
        refused(permit().redeem(&other), Code::Internal, &format!("did not permit {other:?}"));
    }
}
