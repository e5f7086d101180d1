//! The files that make up a project's revision, with their hashes.

use std::path::PathBuf;
use std::sync::OnceLock;

use hermes_studio_policy::files::Flaw;
use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::{Digest, Revision, Section, Word, qa};
use hermes_studio_sandbox::Meta;
use unicode_normalization::UnicodeNormalization;

use super::DELIVERABLES;
use super::project::Content;
use crate::hash;

pub(crate) struct Inventory {
    /// Sorted by their names on disk.
    pub(crate) files: Vec<Item>,
    /// What file managers left among the deliverables. It counts for nothing.
    pub(crate) skipped: Vec<String>,
    pub(crate) revision: Revision,
    /// An inventory is reused while no file changes, and this with it.
    pub(crate) summary: OnceLock<Summary>,
    /// Set once `project.json` has been found sound.
    pub(super) is_project: OnceLock<()>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Item {
    /// NFC, from the project's folder.
    pub(crate) path: String,
    /// The same, as it is on disk.
    pub(crate) raw: PathBuf,
    pub(crate) bytes: u64,
    pub(crate) modified_ns: i128,
    /// Of the bytes; or, if there is a flaw, of the metadata.
    pub(crate) digest: Digest,
    pub(crate) flaw: Option<Flaw>,
    /// While the file's metadata is this, `digest` holds. `None` if it was too new to trust.
    pub(super) stamp: Option<Meta>,
}

/// A project's row in the list of projects.
#[derive(Clone)]
pub(crate) struct Summary {
    pub(crate) title: String,
    pub(crate) stage: Stage,
    pub(crate) qa: qa::Status,
    pub(crate) open_tasks: usize,
    pub(crate) updated_ns: i128,
}

impl Item {
    pub(crate) fn is_deliverable(&self) -> bool {
        self.path.split('/').next() == Some(DELIVERABLES)
    }

    /// The hash of the bytes, if they were read.
    pub(crate) fn sha256(&self) -> Option<Digest> {
        self.flaw.is_none().then_some(self.digest)
    }

    /// What a verdict calls it: a document's kind, or else its path.
    pub(crate) fn target(&self) -> &str {
        Section::at(&self.path).map_or(&self.path, |section| section.name())
    }
}

impl Inventory {
    pub(super) fn new(mut files: Vec<Item>, skipped: Vec<String>) -> Self {
        files.sort_by(|a, b| a.raw.as_os_str().cmp(b.raw.as_os_str()));
        let digest = hash::of_list(by_path(files.iter()).into_iter());
        // 96 bits are plenty to tell states apart, and the agent has to repeat them.
        let revision = Revision::new(&digest.to_string()[..24]);
        Self { files, skipped, revision, summary: OnceLock::new(), is_project: OnceLock::new() }
    }

    /// The file at this NFC path.
    pub(crate) fn get(&self, path: &str) -> Option<&Item> {
        self.files.iter().find(|item| item.path == path)
    }

    pub(crate) fn deliverables(&self) -> impl Iterator<Item = &Item> {
        self.files.iter().filter(|item| item.is_deliverable())
    }

    /// The documents that exist, in the order of the section table.
    pub(crate) fn documents(&self) -> impl Iterator<Item = (Section, &Item)> {
        let kinds = Section::ALL.iter().filter(|section| section.is_document());
        kinds.filter_map(|kind| Some((*kind, self.get(kind.path())?)))
    }

    /// Everything that a verdict can be about.
    pub(crate) fn targets(&self) -> impl Iterator<Item = &str> {
        let is_target = |item: &&Item| Section::at(&item.path).is_none_or(Section::is_document);
        self.files.iter().filter(is_target).map(Item::target)
    }

    /// The document or deliverable that a caller means by a kind, `deliverables/<name>` or `<name>`.
    pub(crate) fn find(&self, target: &str) -> Option<&Item> {
        let kind = Section::parse(target).filter(|section| section.is_document());
        let target: String = target.nfc().collect();
        let named = |path: &str| self.get(path).filter(|item| item.is_deliverable());
        kind.and_then(|kind| self.get(kind.path()))
            .or_else(|| named(&target))
            .or_else(|| named(&format!("{DELIVERABLES}/{target}")))
    }

    /// The present hash of a verdict's target.
    pub(crate) fn hash_of(&self, target: &str) -> Option<Digest> {
        self.find(target).map(|item| item.digest)
    }

    /// What a QA judges: the deliverables, and every document but the journal.
    pub(crate) fn judged(&self) -> qa::Fingerprint {
        let is_judged = |item: &&Item| {
            item.is_deliverable() || Section::at(&item.path).is_some_and(Section::is_judged)
        };
        let files = by_path(self.files.iter().filter(is_judged));
        files.into_iter().map(|(path, digest)| (path.to_owned(), digest)).collect()
    }

    /// The inventory once `section` holds `content`.
    pub(super) fn with_section(&self, section: Section, content: &Content) -> Self {
        let item = Item {
            path: section.path().into(),
            raw: section.path().into(),
            bytes: content.bytes.len() as u64,
            modified_ns: crate::clock::now_ns(),
            digest: content.digest,
            flaw: None,
            stamp: None,
        };
        self.replacing(section.path().as_ref(), vec![item])
    }

    /// The inventory once what is at or under `raw` has given way to `items`.
    pub(super) fn replacing(&self, raw: &std::path::Path, mut items: Vec<Item>) -> Self {
        items.extend(self.files.iter().filter(|item| !item.raw.starts_with(raw)).cloned());
        Self::new(items, self.skipped.clone())
    }
}

/// An order that does not depend on the Unicode form of the names on disk.
fn by_path<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<(&'a str, Digest)> {
    let mut files: Vec<_> = items.map(|item| (item.path.as_str(), item.digest)).collect();
    files.sort_unstable();
    files
}
