//! The structural check.

use hermes_studio_policy::Keyword;
use hermes_studio_policy::egress::delivery::structure;
use hermes_studio_policy::egress::files::{FileFault, Flaw};
use hermes_studio_policy::model::blocker::Blocker;

use crate::codes;
use crate::project::Project;
use crate::samples::POST;

fn findings(project: &Project) -> Vec<Blocker> {
    structure(project).unwrap().blockers
}

fn blockers(project: &Project) -> Vec<&'static str> {
    codes(&findings(project))
}

#[test]
fn a_delivery_has_at_most_300_files_and_100_mib() {
    let mut project = Project::new();
    (0..300).for_each(|number| project.put(&format!("deliverables/{number}.png"), "a"));
    assert!(blockers(&project).is_empty());
    project.put(POST, "a");
    assert_eq!(blockers(&project), ["too_many_files"]);
    let total = |last| {
        let mut project = Project::new();
        project.plant("deliverables/a.png", (100 << 20) - 1, None);
        project.plant("deliverables/b.png", last, None);
        blockers(&project)
    };
    assert!(total(1).is_empty());
    assert_eq!([total(2), total(u64::MAX)], [["total_too_large"]; 2]);
}

#[test]
fn a_flawed_file_is_named_with_its_flaw() {
    let words = [
        "symbolic link",
        "hard link",
        "not a plain file",
        "mount",
        "33554432",
        "16 folders",
        "permissions",
    ];
    assert_eq!(Flaw::ALL.len(), words.len());
    for (&flaw, words) in Flaw::ALL.iter().zip(words) {
        let mut project = Project::new();
        project.plant("deliverables/кадр.png", 1, Some(flaw));
        let mut found = findings(&project);
        let (last, fault) = (found.pop().unwrap(), FileFault::Flaw(flaw));
        assert_eq!(fault.code(), flaw.name());
        assert!(fault.to_string().contains(words), "{fault}");
        assert_eq!(
            last,
            Blocker::BadFile { path: "deliverables/кадр.png".into(), bytes: 1, fault }
        );
        assert_eq!(found, []);
    }
}

#[test]
fn a_name_that_differs_from_a_sections_only_in_case_collides_where_the_volume_ignores_case() {
    let mut project = Project::with(&["deliverables/Post.md", "deliverables/script.md"]);
    assert!(blockers(&project).is_empty());
    project.ignores_case = true;
    assert_eq!(blockers(&project), ["name_collision"]);
    assert!(
        matches!(&findings(&project)[0], Blocker::BadFile { fault, .. } if fault.to_string().contains(POST))
    );
}
