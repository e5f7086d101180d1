//! Saving a document.

use hermes_studio_policy::Section::{self, Post, Sources};
use hermes_studio_policy::gates::NewText::{Derived, Restored, Sent};
use hermes_studio_policy::gates::save;
use hermes_studio_policy::{Code, Keyword, hash};

use crate::project::{Project, writes};
use crate::samples::POST;
use crate::{digest, refused};

#[test]
fn the_agent_saves_documents_and_no_other_section() {
    for &kind in Section::ALL {
        let mut project = Project::new();
        let present = (kind == Section::Brief).then(|| hash::of("Бриф"));
        let saved = project.apply(save(&project, kind, Sent("[]"), present));
        if kind.is_document() {
            assert_eq!((saved, project.bytes(kind)), (Ok(vec![kind]), &b"[]"[..]));
        } else {
            refused(saved, Code::ReadOnly, kind.name());
        }
    }
}

#[test]
fn a_save_needs_the_present_hash_and_is_not_told_it() {
    let (project, old, now) = (Project::with(&[POST]), Some(digest(1)), hash::of(POST));
    for new in [Sent("a"), Derived { text: "a", bytes: b"a" }, Restored(b"a")] {
        assert_eq!(
            writes(save(&project, Post, new, Some(now)).unwrap(), &project.scope()),
            [(Post, b"a".into())]
        );
        for (expected, cause) in [(old, "has changed"), (None, "already exists")] {
            let refusal = refused(save(&project, Post, new, expected), Code::Conflict, cause);
            assert!(!refusal.to_string().contains(&now.to_string()));
        }
        refused(save(&Project::new(), Post, new, old), Code::Conflict, "does not exist");
    }
}

#[test]
fn sending_the_text_that_is_there_needs_no_hash_and_writes_nothing() {
    let mut project = Project::new();
    for (stored, sent) in
        [("Свет", "Свет"), ("\u{feff}Свет", "Свет"), ("\u{feff}Свет", "\u{feff}Свет")]
    {
        project.put(POST, stored);
        for expected in [None, Some(digest(1))] {
            assert_eq!(project.apply(save(&project, Post, Sent(sent), expected)), Ok(vec![]));
        }
        refused(save(&project, Post, Sent("Свет\n"), None), Code::Conflict, "already exists");
    }
}

#[test]
fn a_document_that_cannot_be_read_can_be_replaced_with_its_hash() {
    let mut project = Project::with(&[POST]);
    project.unreadable = Some((Post, Code::Corrupt));
    refused(save(&project, Post, Sent("a"), None), Code::Conflict, "already exists");
    assert_eq!(
        project.apply(save(&project, Post, Sent("a"), Some(hash::of(POST)))),
        Ok(vec![Post])
    );
}

#[test]
fn a_document_has_at_most_256_kib() {
    let save = |text: &str| save(&Project::new(), Post, Sent(text), None);
    let full = "я".repeat(131_072);
    assert!(save(&full).is_ok());
    refused(save(&(full + "a")), Code::TooLarge, "262145");
}

#[test]
fn a_derived_or_restored_text_keeps_its_bytes() {
    let save = |new| {
        save(&Project::new(), Sources, new, None)
            .map(|permit| writes(permit, &Project::new().scope()))
    };
    let bytes = "\u{feff}[]".as_bytes();
    assert_eq!(save(Derived { text: "[]", bytes }), Ok(vec![(Sources, bytes.into())]));
    assert_eq!(save(Restored(b"[\xff")), Ok(vec![(Sources, b"[\xff".into())]));
}
