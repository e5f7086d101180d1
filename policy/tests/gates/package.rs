//! The gate in front of a package, and what a package holds.

use std::path::Path;

use hermes_studio_policy::egress::delivery;
use hermes_studio_policy::egress::package::{Package, Source, may_hold, required_files};
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::gates::permit::Change;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::model::records::Language;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Code, Keyword, Section, gates, hash};
use serde_json::{Value, from_slice, json};

use crate::project::{NOW, Project};
use crate::samples::{POST, agent, says, user};
use crate::{blocked_by, conflicts, refused, stale};

fn package(project: &Project) -> Package {
    gates::package(project, &project.seen()).unwrap().1
}

fn generated<'a>(package: &'a Package, name: &str) -> &'a [u8] {
    let entry = package.entries.iter().find(|entry| entry.name == name).unwrap();
    let Source::Generated(bytes) = &entry.source else { panic!("{name} is copied from a file.") };
    assert_eq!(entry.sha256, hash::of(bytes));
    bytes
}

#[test]
fn a_package_needs_the_stage_its_gate_and_the_check() {
    let blockers = |project: &Project| blocked_by(gates::package(project, &project.seen()));
    let mut project = Project::ready(&[]);
    assert!(blockers(&project).is_empty());
    conflicts(&project, gates::package(&project, &stale()));
    project.list_tasks(&["todo"]);
    assert_eq!(blockers(&project), ["tasks_open"]);
    project.put("deliverables/a.exe", "a");
    assert_eq!(blockers(&project), ["qa_stale", "tasks_open", "unknown_format"]);
    let mut project = Project::ready(&[]);
    project.set_stage(Stage::Archived).unwrap();
    assert_eq!(blockers(&project), ["stage_not_ready"]);
    refused(Package::of(&Project::new()), Code::Internal, "without a QA");
}

#[test]
fn a_package_holds_the_deliverables_and_the_brief_and_nothing_private() {
    let mut project =
        Project::ready(&["deliverables/a.png", "withheld/b.png", "metrics.csv", "radar.md"]);
    for kind in Section::ALL.iter().filter(|kind| kind.is_document()) {
        project.put(kind.path(), "No video was generated");
    }
    project.spend("1", None);
    project.list_tasks(&["done"]);
    project.judge(&[says("keep", "post")], &user()).unwrap();
    project.review(Outcome::Pass, &user()).unwrap();
    let package = package(&project);
    assert_eq!(
        Vec::from_iter(package.entries.iter().map(|entry| &entry.name)),
        [
            "brief.md",
            "deliverables/README.md",
            "deliverables/a.png",
            "deliverables/image-prompts.md",
            "deliverables/portfolio-case.md",
            POST,
            "deliverables/script.md",
            "deliverables/video-prompts.md",
            "project.json",
            "qa.md"
        ]
    );
    for name in ["project.json", "qa.md"] {
        let text = String::from_utf8_lossy(generated(&package, name));
        assert!(!text.contains(&user().source_ref.unwrap()), "{text}");
    }
}

#[test]
fn the_manifest_and_the_qa_are_written_anew_from_the_records() {
    let mut project = Project::ready(&["deliverables/a.mp4"]);
    let recorded = project.bytes(Section::Qa).to_vec();
    project.put("qa.md", "Edited by hand");
    project.edit(Section::Project, |manifest| manifest["client"] = json!("Порт"));
    project.settings.language = Language::Ru;
    let package = package(&project);
    assert_eq!(generated(&package, "qa.md"), recorded);
    let about = json!({
        "format": 1, "slug": "title-f3e35c5f", "title": "Маяк", "created": "2026-01-01", "video_generated": true,
        "qa": {"provenance": "user", "authority": "relayed", "date": NOW, "identity_verified": false},
    });
    let bytes = generated(&package, "project.json");
    assert_eq!(from_slice::<Value>(bytes).unwrap(), about);
    assert_eq!(bytes, format!("{about:#}\n").as_bytes());
}

#[test]
fn a_file_is_read_by_its_name_on_disk_and_packed_under_its_composed_name() {
    let on_disk = "deliverables/и\u{306}.png";
    let package = package(&Project::ready(&[on_disk]));
    let entry = &package.entries[2];
    assert_eq!((entry.name.as_str(), entry.sha256), ("deliverables/й.png", hash::of(on_disk)));
    assert!(matches!(&entry.source, Source::File(path) if path == Path::new(on_disk)));
}

#[test]
fn the_permit_is_for_exactly_the_listed_entries() {
    let project = Project::ready(&[]);
    let (permit, package) = gates::package(&project, &project.seen()).unwrap();
    let files = hash::of_list(package.entries.iter().map(|entry| (&*entry.name, entry.sha256)));
    assert_eq!(project.changes(permit), [Change::Export { files }]);
}

#[test]
fn only_judged_bytes_are_packed_and_only_under_their_own_name() {
    let mut project = Project::ready(&[]);
    project.put(POST, "Свет");
    project.review(Outcome::Pass, &agent()).unwrap();
    let judged = package(&project).judged;
    let pack = |name, text| delivery::check_packed(&judged, name, hash::of(text));
    assert_eq!(pack(POST, "Свет"), Ok(()));
    for (name, text) in [(POST, POST), (POST, "Бриф"), ("deliverables/a.md", "Свет")] {
        assert_eq!(
            pack(name, text).unwrap_err().blockers,
            [Blocker::ChangedAfterQa { path: name.into() }]
        );
    }
}

#[test]
fn a_package_may_hold_its_three_files_and_deliverables_with_safe_names() {
    assert_eq!(Vec::from_iter(required_files()), ["brief.md", "project.json", "qa.md"]);
    for name in required_files().chain([POST, "deliverables/x/a.png"]) {
        assert!(may_hold(name), "{name}");
    }
    for name in
        ["qa.json", "world/bible.md", "deliverables", "deliverables/../a.md", "deliverables/a.exe"]
    {
        assert!(!may_hold(name), "{name}");
    }
}

#[test]
fn the_writer_of_the_qa_gets_text_that_adds_no_heading_link_or_html() {
    let mut project = Project::with(&[POST]);
    project.edit(Section::Project, |manifest| manifest["title"] = json!("# [a](b)\n\n<i> c-d"));
    project.review(Outcome::Pass, &agent()).unwrap();
    let summary = String::from_utf8_lossy(project.bytes(Section::Qa));
    assert!(summary.contains(&format!("{:?}", r"\# \[a](b) \<i> c-d")), "{summary}");
}
