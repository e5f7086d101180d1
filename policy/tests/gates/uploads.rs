//! Where a file from the chat may come from, and what it may be called.

use std::path::{Path, PathBuf};

use hermes_studio_policy::confine::uploads::FileRole::{self, Deliverable, Knowledge, Reference};
use hermes_studio_policy::confine::uploads::{self, check_name, check_size};
use hermes_studio_policy::{Code, Result};

use crate::refused;

const ROLES: [FileRole; 3] = [Deliverable, Reference, Knowledge];

fn locate(source: &str) -> Result<(u8, PathBuf)> {
    let inboxes = [("/cache/images", 1), ("/cache/documents/", 2)];
    uploads::locate(source, inboxes.into_iter().map(|(path, inbox)| (Path::new(path), inbox)))
}

#[test]
fn a_source_gives_its_inbox_and_the_plain_path_beneath_it() {
    for (source, inbox, rest) in [
        ("/cache/images/a.png", 1, "a.png"),
        (" /cache/documents/x/бриф.pdf\n", 2, "x/бриф.pdf"),
        ("/cache//images/./x//..a.png/", 1, "x/..a.png"),
    ] {
        let (found, path) = locate(source).unwrap();
        assert_eq!((found, path.to_str()), (inbox, Some(rest)));
    }
}

#[test]
fn a_source_that_is_not_beneath_an_inbox_is_refused_with_the_inboxes() {
    for source in [
        "a.png",
        "cache/images/a.png",
        "/cache/a.png",
        "/cache/images",
        "/cache/images/.",
        "/cache/images/..",
        "/cache/images-2/a.png",
        "/cache/images/../a.png",
        "/cache/images/x/../a.png",
        "/other/cache/images/a.png",
    ] {
        refused(locate(source), Code::UnsafePath, "inboxes are /cache/images, /cache/documents/.");
    }
}

#[test]
fn a_server_with_no_inbox_says_how_to_set_one_up() {
    let outcome = uploads::locate::<()>("/cache/images/a.png", std::iter::empty());
    assert!(refused(outcome, Code::UnsafePath, "has none").hint.contains("--inbox DIR"));
}

#[test]
fn a_source_has_1_to_4000_characters() {
    let of_length = |length: usize| locate(&format!("/cache/images/{}", "я".repeat(length - 14)));
    assert!(of_length(4000).is_ok());
    refused(of_length(4001), Code::TooLarge, "`source`");
    refused(locate(" "), Code::InvalidArgument, "`source` is empty");
}

#[test]
fn no_role_takes_a_name_that_is_unsafe_or_hidden() {
    let unsafe_names = ["", "../a.md", "x/../a.md", "/a.md", "x//a.md", "a\\b.md", "nul.md", "a\0"];
    for role in ROLES {
        for name in unsafe_names {
            refused(check_name(role, name), Code::InvalidArgument, "cannot be unpacked safely");
        }
        for name in [".a.md", ".x/a.md"] {
            refused(check_name(role, name), Code::InvalidArgument, "is hidden");
        }
    }
}

#[test]
fn only_a_deliverable_needs_a_listed_format() {
    let refusal =
        refused(check_name(Deliverable, "a.blend"), Code::InvalidArgument, "is none of md");
    assert!(refusal.hint.contains("\"reference\""), "{refusal}");
    assert!(check_name(Reference, "a.blend").is_ok() && check_name(Knowledge, "a.jsonl").is_ok());
}

#[test]
fn a_name_has_at_most_200_bytes() {
    for role in ROLES {
        assert!(check_name(role, &format!("{}a.md", "я".repeat(98))).is_ok());
        refused(
            check_name(role, &format!("{}.md", "я".repeat(99))),
            Code::InvalidArgument,
            "200 bytes",
        );
    }
}

#[test]
fn a_name_has_at_most_16_folders_and_none_in_the_library() {
    let deep = |role, folders| check_name(role, &format!("{}a.md", "x/".repeat(folders)));
    for role in [Deliverable, Reference] {
        assert!(deep(role, 16).is_ok());
        refused(deep(role, 17), Code::InvalidArgument, "more than 16 folders");
    }
    refused(deep(Knowledge, 1), Code::InvalidArgument, "has a folder in it");
}

#[test]
fn a_file_has_1_byte_to_32_mib_or_to_128_mib_in_the_library() {
    for (role, limit) in ROLES.into_iter().zip([32 << 20, 32 << 20, 128 << 20]) {
        refused(check_size(role, 0), Code::InvalidArgument, "is empty");
        assert_eq!([check_size(role, 1), check_size(role, limit)], [Ok(()), Ok(())]);
        refused(check_size(role, limit + 1), Code::TooLarge, &format!("the limit is {limit}."));
    }
}
