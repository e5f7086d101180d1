//! Adding a file to the library and forgetting one, and the permits for both.

use hermes_studio_policy::gates::permit::{StudioChange, StudioPermit};
use hermes_studio_policy::gates::{self, NewFile, forget, is_forgotten};
use hermes_studio_policy::{Code, Digest, Result};

use crate::{digest, refused};

fn add(name: &str, bytes: u64, present: Option<Digest>) -> Result<Option<StudioPermit>> {
    gates::add_to_library(&["свет.md".into()], present, &NewFile { name, bytes, sha256: digest(1) })
}

fn adding(name: &str, byte: u8) -> StudioChange {
    StudioChange::AddToLibrary { name: name.into(), sha256: digest(byte) }
}

#[test]
fn a_studio_permit_covers_only_the_change_that_its_gate_named() {
    let check = |change| add("a.md", 1, None).unwrap().unwrap().check(&change);
    assert_eq!(check(adding("a.md", 1)), Ok(()));
    for other in [
        adding("a.md", 2),
        adding("b.md", 1),
        StudioChange::Memory { sha256: digest(1) },
        StudioChange::Forget { name: "a.md".into(), kept_as: "a.md".into() },
    ] {
        let words = format!("did not permit {other:?}");
        refused(check(other), Code::Internal, &words);
    }
}

#[test]
fn the_library_takes_the_same_bytes_once_and_never_overwrites() {
    assert!(add("свет.md", 1, Some(digest(1))).unwrap().is_none());
    for present in [Some(digest(2)), None] {
        let refusal = refused(add("свет.md", 1, present), Code::AlreadyExists, "other content");
        assert!(refusal.hint.contains("forget the old file"), "{refusal}");
    }
    refused(add("Свет.md", 1, None), Code::AlreadyExists, "beside \"свет.md\"");
}

#[test]
fn the_library_takes_only_a_plain_name_and_1_byte_to_8_mib() {
    for name in ["../a.md", "x/a.md", ".forgotten-0-a.md"] {
        refused(add(name, 1, None), Code::InvalidArgument, name);
    }
    refused(add("a.md", 0, None), Code::InvalidArgument, "is empty");
    assert!(add("a.md", 128 << 20, None).unwrap().is_some());
    refused(add("a.md", (128 << 20) + 1, None), Code::TooLarge, "134217729 bytes");
}

#[test]
fn a_forgotten_file_is_kept_under_a_hidden_name_that_has_its_hash() {
    let (permit, kept_as) = forget("a-b.md", digest(0xab));
    assert_eq!(kept_as, format!(".forgotten-{}-a-b.md", "ab".repeat(16)));
    assert!(is_forgotten(&kept_as, "a-b.md"));
    assert!(!is_forgotten(&kept_as, "b.md") && !is_forgotten(".other-0-a-b.md", "a-b.md"));
    let change = StudioChange::Forget { name: "a-b.md".into(), kept_as };
    assert_eq!(permit.check(&change), Ok(()));
    refused(forget("a-b.md", digest(1)).0.check(&change), Code::Internal, "did not permit");
}
