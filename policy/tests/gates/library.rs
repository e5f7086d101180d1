//! Adding a file to the library and forgetting one, and the permits for both.

use hermes_studio_policy::gates::permit::{Change, Scope};
use hermes_studio_policy::gates::{self, NewFile, forget, is_forgotten};
use hermes_studio_policy::{Code, Digest, Result};

use crate::{digest, refused};

fn add(name: &str, bytes: u64, present: Option<Digest>) -> Result<Vec<Change>> {
    let new = NewFile { name, bytes, sha256: digest(1) };
    gates::add_to_library(&["свет.md".into()], present, &new)?.redeem(&Scope::Library)
}

#[test]
fn the_library_takes_the_same_bytes_once_and_never_overwrites() {
    assert!(add("свет.md", 1, Some(digest(1))).unwrap().is_empty());
    for present in [Some(digest(2)), None] {
        let refusal = refused(add("свет.md", 1, present), Code::AlreadyExists, "other content");
        assert!(refusal.hint.contains("replace: true"), "{refusal}");
    }
    refused(add("Свет.md", 1, None), Code::AlreadyExists, "beside \"свет.md\"");
}

#[test]
fn the_library_takes_only_a_plain_name_and_1_byte_to_8_mib() {
    for name in ["../a.md", "x/a.md", ".forgotten-0-a.md"] {
        refused(add(name, 1, None), Code::InvalidArgument, name);
    }
    refused(add("a.md", 0, None), Code::InvalidArgument, "is empty");
    assert_eq!(
        add("a.md", 128 << 20, None).unwrap(),
        [Change::Copy { path: "a.md".into(), sha256: digest(1) }]
    );
    refused(add("a.md", (128 << 20) + 1, None), Code::TooLarge, "134217729 bytes");
}

#[test]
fn a_forgotten_file_is_kept_under_a_hidden_name_that_has_its_hash() {
    let kept_as = format!(".forgotten-{}-a-b.md", "ab".repeat(16));
    assert!(is_forgotten(&kept_as, "a-b.md"));
    assert!(!is_forgotten(&kept_as, "b.md") && !is_forgotten(".other-0-a-b.md", "a-b.md"));
    let change = Change::Forget { name: "a-b.md".into(), sha256: digest(0xab), kept_as };
    assert_eq!(forget("a-b.md", digest(0xab)).redeem(&Scope::Library).unwrap(), [change]);
}
