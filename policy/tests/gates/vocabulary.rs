//! Names, sections, limits and refusals.

use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{
    Access, Code, Digest, Keyword, Revision, Role, Section, Slug, Writable, limits,
};
use serde_json::{from_value, json};

use crate::{digest, refused};

#[test]
fn a_slug_is_always_one_harmless_path_component() {
    for good in ["a", "0", "a-", "moy-mayak-2", &"z".repeat(64)] {
        let slug = Slug::parse("slug", good).unwrap();
        assert_eq!((slug.as_str(), slug.to_string().as_str()), (good, good));
    }
    for bad in
        ["", "-a", "A", "a_b", "a b", ".", "..", "a/b", "/a", "a\0", "a\n", "я", &"z".repeat(65)]
    {
        refused(
            Slug::parse("from_slug", bad),
            Code::InvalidArgument,
            &format!("`from_slug` is {bad:?}"),
        );
    }
}

#[test]
fn hashes_revisions_and_words_ignore_case_and_outer_spaces() {
    let hex = "ab".repeat(32);
    let parsed = Digest::parse("version", &format!(" {} ", hex.to_uppercase())).unwrap();
    assert_eq!(parsed, digest(0xab));
    assert_eq!([parsed.to_string(), format!("{parsed:?}")], [hex.clone(), hex.clone()]);
    assert_eq!(from_value::<Digest>(json!(parsed)).unwrap(), parsed);
    for bad in [&hex[2..], &format!("{hex}ab"), &"zz".repeat(32), ""] {
        refused(Digest::parse("version", bad), Code::InvalidArgument, "`version`");
        assert!(from_value::<Digest>(json!(bad)).is_err());
    }
    assert_eq!(Revision::new(" AB "), Revision::new("ab"));
    assert_ne!(Revision::new("ab"), Revision::new("ac"));
    assert_eq!([" READY\n", "read", ""].map(Stage::parse), [Some(Stage::Ready), None, None]);
}

#[test]
fn every_section_has_a_file_of_its_own_inside_the_project() {
    for &section in Section::ALL {
        assert_eq!(Section::at(section.path()), Some(section));
        assert!(section.path().split('/').all(|name| name.starts_with(char::is_alphabetic)));
        assert_eq!(section.role() == Role::Delivered, section.path().starts_with("deliverables/"));
    }
    assert_eq!(Section::at("deliverables/a.png"), None);
}

#[test]
fn nineteen_sections_are_writable_and_a_qa_judges_all_of_them_but_the_journal() {
    let (documents, others): (Vec<Section>, Vec<Section>) =
        Section::ALL.iter().partition(|section| section.is_document());
    assert_eq!(documents.len(), 19);
    for kind in documents {
        assert_eq!(kind.require_document(), Ok(()));
        assert_eq!(kind.is_judged(), kind != Section::Journal);
    }
    let ways = [
        ("project", "set_project_stage"),
        ("tasks", "project_tasks"),
        ("budget", "project_budget"),
        ("costs", "project_budget"),
        ("qa_metadata", "review_project"),
        ("feedback_log", "review_project"),
        ("qa", "review_project"),
        ("metrics", "owner"),
        ("radar", "owner"),
        ("approval", "review_project"),
        ("takes", "project_files"),
    ];
    assert_eq!(others.len(), ways.len());
    for (section, (name, way)) in others.into_iter().zip(ways) {
        assert!(!section.is_judged());
        assert!(refused(section.require_document(), Code::ReadOnly, name).hint.contains(way));
    }
}

#[test]
fn read_only_access_gives_no_leave_to_write() {
    assert!(Writable::under(Access::ReadWrite).is_ok());
    refused(Writable::under(Access::ReadOnly), Code::WritesDisabled, "--read-only");
}

#[test]
fn a_limit_is_inclusive_and_counts_characters() {
    assert_eq!(limits::filled("title", "я界🎬", 3), Ok(()));
    refused(
        limits::filled("title", "я界🎬!", 3),
        Code::TooLarge,
        "`title` has 4 characters; the limit is 3",
    );
    refused(limits::filled("title", " \n", 3), Code::InvalidArgument, "`title` is empty");
}

#[test]
fn the_kernels_limits_are_the_documented_ones() {
    assert_eq!(
        [limits::PROCESS_FILE_BYTES, limits::PROCESS_MEMORY_BYTES],
        [1_073_741_824, 4_294_967_296]
    );
}
