//! The name that a file from the chat is kept under.

use std::path::Path;

use hermes_studio_core::file_names;
use hermes_studio_core::file_names::without_folder;
use hermes_studio_policy::confine::uploads::FileRole;
use hermes_studio_policy::confine::uploads::FileRole::{
    Deliverable, Knowledge, Reference, Withheld,
};
use hermes_studio_policy::{Code, Result};

use crate::refused;

#[test]
fn the_default_name_loses_hermes_prefix_and_nothing_else() {
    let own = |name: &str| file_names::stored_name(Reference, None, &Path::new("x").join(name));
    assert_eq!(own("doc_0123abCD_my_brief.pdf").unwrap(), "my_brief.pdf");
    assert_eq!(own("doc_0123456789ab_a.pdf").unwrap(), "a.pdf");
    for kept in ["doc_0123abc_a.pdf", "doc_0123abcg_a.pdf", "doc_0123abcd_", "img_0123abcd_a.png"] {
        assert_eq!(own(kept).unwrap(), kept);
    }
    refused(own("doc_0123abcd_.env"), Code::InvalidArgument, "is hidden");
    assert_eq!(named(Reference, "doc_0123abcd_a.pdf").unwrap(), "doc_0123abcd_a.pdf");
}

#[test]
fn a_name_is_trimmed_and_composed_and_loses_only_its_own_roles_folder() {
    assert_eq!(named(Deliverable, " deliverables/и\u{306}.png ").unwrap(), "й.png");
    let folders = ["deliverables", "references", "library", "withheld"];
    for (role, own) in [Deliverable, Reference, Knowledge, Withheld].into_iter().zip(folders) {
        for folder in folders {
            let name = format!("{folder}/a.md");
            assert_eq!(without_folder(role, &name), if folder == own { "a.md" } else { &name });
        }
        assert_eq!(without_folder(role, &format!("{own}.md")), format!("{own}.md"));
    }
}

#[test]
fn a_name_is_refused_as_stray_only_where_it_would_be_ignored() {
    for (role, name, is_taken) in [
        (Deliverable, "~$бриф.docx", false),
        (Deliverable, "@eaDir/a.png", false),
        (Deliverable, "v1.bak/a.png", true),
        (Reference, "~$бриф.docx", true),
        (Knowledge, "~$бриф.docx", false),
    ] {
        let stored = file_names::stored_name(role, Some(name), Path::new("/inbox/a"));
        assert_eq!(stored.is_ok(), is_taken, "{name}: {stored:?}");
    }
}

#[test]
fn no_role_takes_a_file_managers_name_or_one_of_over_4000_characters() {
    for role in [Deliverable, Reference] {
        refused(named(role, "Thumbs.db/a.md"), Code::InvalidArgument, "file managers");
    }
    for role in [Reference, Knowledge] {
        refused(named(role, "desktop.ini"), Code::InvalidArgument, "file managers");
    }
    refused(named(Reference, &"a".repeat(4001)), Code::TooLarge, "`name`");
}

fn named(role: FileRole, name: &str) -> Result<String> {
    file_names::stored_name(role, Some(name), Path::new("own.png"))
}
