//! The owner's `restore`.

use hermes_studio_policy::gates::permit::{Change, Scope};
use hermes_studio_policy::hash::Hashed;
use hermes_studio_policy::{Code, Section, gates};

use crate::{digest, refused, slug};

#[test]
fn a_restore_permits_its_writes_its_removals_and_the_records_of_packages() {
    let (writes, record) =
        (vec![(Section::Tasks, "{}".into())], ("packages/1.json".into(), digest(1)));
    let permit = gates::owner_restore(
        crate::OWNER,
        Scope::NewProject(slug()),
        writes,
        &[Section::Post],
        [record],
    )
    .unwrap();
    let changes = [
        Change::Write { section: Section::Tasks, content: Hashed::new("{}".into()) },
        Change::Remove { section: Section::Post },
        Change::Copy { path: "packages/1.json".into(), sha256: digest(1) },
    ];
    assert_eq!(permit.redeem(&Scope::NewProject(slug())).unwrap(), changes);
    let memory = gates::owner_restore_memory(crate::OWNER, "{}".into()).redeem(&Scope::Memory);
    assert_eq!(memory.unwrap(), [Change::Remember(Hashed::new("{}".into()))]);
}

#[test]
fn a_restore_keeps_the_manifest_and_adds_no_other_file() {
    let restore = |removed, path: &str| {
        gates::owner_restore(
            crate::OWNER,
            Scope::NewProject(slug()),
            Vec::new(),
            &[removed],
            [(path.into(), digest(1))],
        )
    };
    assert!(restore(Section::Post, "withheld/post.md").is_ok());
    refused(restore(Section::Project, "packages/1.json"), Code::Internal, "project.json");
    refused(restore(Section::Post, "exports/a.zip"), Code::Internal, "a.zip");
}
