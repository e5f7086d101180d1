//! Names, sections, limits and refusals.

use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{
    Access, Code, Digest, Keyword, Refusal, Revision, Role, Section, Slug, Writable, limits,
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
fn the_byte_limits_are_the_documented_ones() {
    assert_eq!([limits::REQUEST_BYTES, limits::DOCUMENT_BYTES], [2_097_152, 262_144]);
    assert_eq!([limits::SHOWN_PICTURE_BYTES, limits::STUDIO_REASON_BYTES], [4_194_304, 8_388_608]);
    assert_eq!(
        [limits::PROCESS_FILE_BYTES, limits::PROCESS_MEMORY_BYTES],
        [1_073_741_824, 4_294_967_296]
    );
    assert_eq!([limits::CHECKED_TEXT_BYTES, limits::METADATA_BYTES], [1_048_576; 2]);
    assert_eq!([limits::KNOWLEDGE_FILE_BYTES, limits::UNPACKED_BYTES], [134_217_728, 67_108_864]);
    assert_eq!(
        [
            limits::FILE_BYTES,
            limits::DELIVERABLE_BYTES,
            limits::DELIVERY_BYTES,
            limits::KNOWLEDGE_BYTES
        ],
        [8_388_608, 33_554_432, 104_857_600, 268_435_456]
    );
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
fn a_list_needs_at_least_one_item() {
    assert_eq!(limits::not_empty("items", &[0]), Ok(()));
    refused(limits::not_empty("items", &[0; 0]), Code::InvalidArgument, "`items` is empty");
}

#[test]
fn what_is_not_found_names_the_five_nearest() {
    let known = ["z", "x", "w", "v", "mayak-2", "mayak"];
    let refusal = Refusal::not_found("project", "mayk", known, "Look.");
    assert_eq!(
        refusal.to_string(),
        "There is no project `mayk`. Nearest: mayak, mayak-2, v, w, x. Look."
    );
    let refusal = Refusal::not_found("project", &"я".repeat(9000), [""; 0], "Look.");
    assert!(refusal.message.ends_with("none exists.") && refusal.message.len() < 500);
    assert_eq!(
        json!(refusal),
        json!({"code": "not_found", "message": refusal.message, "hint": "Look."})
    );
}
