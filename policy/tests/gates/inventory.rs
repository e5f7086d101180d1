//! A project's files, their hashes, and its revision.

use hermes_studio_policy::egress::files::Flaw;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::model::inventory::{FileInfo, Inventory, display_name};
use hermes_studio_policy::{Section, hash};
use serde_json::json;

use crate::digest;
use crate::project::Project;
use crate::samples::POST;

fn file(on_disk: &str, byte: u8) -> FileInfo {
    let (path, modified_ns) = (display_name(on_disk.as_ref()), byte.into());
    FileInfo {
        path,
        on_disk: on_disk.into(),
        bytes: 1,
        modified_ns,
        digest: digest(byte),
        flaw: None,
    }
}

#[test]
fn the_hashes_are_sha_256() {
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(hash::of("abc").to_string(), abc);
    let list = [&b"a\0"[..], &[1; 32], b"b\0", &[2; 32]].concat();
    assert_eq!(hash::of_list([("a", digest(1)), ("b", digest(2))]), hash::of(list));
}

#[test]
fn a_revision_follows_names_and_bytes_but_not_order_time_or_unicode_form() {
    let revision = |files: &[FileInfo]| Inventory::new(files.to_vec(), vec![]).revision;
    let first = revision(&[file("й", 1), file("ия", 2)]);
    assert_eq!(json!(first).as_str().unwrap().len(), 24);
    assert_eq!(
        first,
        revision(&[FileInfo { modified_ns: 9, ..file("ия", 2) }, file("и\u{306}", 1)])
    );
    assert_ne!(first, revision(&[file("й", 1), file("ия", 3)]));
    assert_ne!(first, revision(&[file("й", 1), file("я", 2)]));
    assert_ne!(first, revision(&[file("й", 1)]));
}

#[test]
fn a_flawed_file_has_no_hash_of_its_bytes() {
    assert_eq!(file("a", 1).sha256(), Some(digest(1)));
    assert_eq!(FileInfo { flaw: Some(Flaw::Symlink), ..file("a", 1) }.sha256(), None);
}

#[test]
fn documents_deliverables_and_targets_leave_out_the_records() {
    let project = Project::with(&[POST, "deliverables/a.png", "journal.md", "qa.md"]);
    let inventory = project.inventory().unwrap();
    assert_eq!(
        Vec::from_iter(inventory.documents().map(|(kind, file)| (kind, &*file.path))),
        [(Section::Brief, "brief.md"), (Section::Journal, "journal.md"), (Section::Post, POST)]
    );
    assert_eq!(
        Vec::from_iter(inventory.deliverables().map(|file| &file.path)),
        ["deliverables/a.png", POST]
    );
    assert_eq!(
        Vec::from_iter(inventory.targets()),
        ["brief", "deliverables/a.png", "post", "journal"]
    );
}

#[test]
fn a_target_is_a_documents_kind_or_a_deliverables_name() {
    let project = Project::with(&[POST, "deliverables/й.png"]);
    let hash_of = |target| project.inventory().unwrap().hash_of(target);
    assert_eq!(["post", " POST ", "post.md", POST].map(hash_of), [Some(hash::of(POST)); 4]);
    assert_eq!(hash_of("и\u{306}.png"), Some(hash::of("deliverables/й.png")));
    assert_eq!(["script", "project", "project.json", "brief.md"].map(hash_of), [None; 4]);
}

#[test]
fn replacing_a_folder_leaves_its_neighbours_alone() {
    let before =
        Inventory::new(vec![file("x/a", 7), file("x/b", 2), file("xy", 3)], vec!["._a".into()]);
    let after = before.replacing("x".as_ref(), vec![file("z", 4)]);
    assert_eq!(after.revision, Inventory::new(vec![file("xy", 3), file("z", 4)], vec![]).revision);
    assert_eq!(Vec::from_iter(after.files.iter().map(|file| &file.path)), ["xy", "z"]);
    assert_eq!([before.updated_ns(), after.updated_ns()], [7, 4]);
    assert_eq!(after.skipped, ["._a"]);
}
