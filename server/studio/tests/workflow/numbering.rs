//! The number of a package, and what changed since the one before.

use hermes_studio_core::numbering::Packages;
use hermes_studio_policy::authority::Authority::{Agent, Relayed};
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::gates::permit::Change;
use hermes_studio_policy::{gates, hash};
use serde_json::{Value, from_slice, json};

use crate::owner::PICTURE;
use crate::project::Project;
use crate::samples::POST;

/// Packs the project, and stores a new record once the permit is seen to cover it.
fn pack(project: &Project, packages: &mut Packages) -> (u32, Value) {
    let (mut permit, package) = gates::package(project, &project.seen()).unwrap();
    let (record, bytes) = packages
        .number(package.fingerprint(), None, Vec::new(), &mut permit, "today".into())
        .unwrap();
    if let Some(bytes) = bytes {
        let path = format!("packages/{}.json", record.number).into();
        assert_eq!(project.changes(permit)[1..], [Change::Copy { path, sha256: hash::of(&bytes) }]);
        packages.records.push(from_slice(&bytes).unwrap());
        packages.last = record.number;
    }
    (record.number, json!(record.changes))
}

fn changes(added: &[&str], changed: &[&str], removed: &[&str]) -> Value {
    json!({"added": added, "changed": changed, "removed": removed})
}

#[test]
fn each_different_package_gets_the_next_number_and_its_changes_since_the_last() {
    let (mut project, mut packages) = (Project::ready(&[PICTURE]), Packages::default());
    assert_eq!(pack(&project, &mut packages), (1, changes(&["brief.md", PICTURE, POST], &[], &[])));
    project.remove(PICTURE);
    project.put(POST, "Иначе");
    project.put("deliverables/b.png", "Кадр");
    project.assess(Relayed, Outcome::Pass);
    let second = changes(&["deliverables/b.png"], &[POST], &[PICTURE]);
    assert_eq!(pack(&project, &mut packages), (2, second));
    project.assess(Agent, Outcome::Pass);
    assert_eq!(pack(&project, &mut packages), (3, changes(&[], &[], &[])));
}

#[test]
fn a_package_that_was_made_before_keeps_its_number_and_gets_no_new_record() {
    let (project, mut packages) = (Project::ready(&[]), Packages::default());
    let first = pack(&project, &mut packages);
    pack(&Project::ready(&[PICTURE]), &mut packages);
    assert_eq!(pack(&project, &mut packages), first);
    assert_eq!(packages.records.len(), 2);
}

#[test]
fn the_number_of_a_record_that_cannot_be_read_is_not_given_again() {
    assert_eq!(pack(&Project::ready(&[]), &mut Packages { last: 7, ..Packages::default() }).0, 8);
}
