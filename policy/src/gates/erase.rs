//! Erasing. The owner is always asked. The commit destroys nothing in history: it seals it.

use super::memory::{self, MemoryFacts};
use crate::authority::memory::{Retraction, Statement};
use crate::authority::question;
use crate::prelude::*;

/// What stands in the place of an erased text.
pub const ERASED: &str = "[erased]";

/// What is erased. Without its `files`, it is the tombstone that history keeps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Erasure {
    /// A file's path, a document's kind, or the id of a note or a verdict.
    pub name: String,
    /// The section whose versions are sealed. For a note, they are the memory's.
    pub section: Option<Section>,
    /// The first commit whose versions are sealed.
    pub since: u64,
    /// The contents of files that are sealed.
    pub hashes: BTreeSet<Digest>,
    /// The files that are removed, each with its hash if it can be read.
    #[serde(skip)]
    pub files: Vec<(PathBuf, Option<Digest>)>,
}

impl Erasure {
    /// Its `files`, but for that of the section itself.
    pub fn plain_files(&self) -> impl Iterator<Item = &(PathBuf, Option<Digest>)> {
        self.files.iter().filter(|(path, _)| self.section.is_none_or(|it| path != it.path()))
    }
}

/// Permits erasing a file, a document, or the words of a verdict. The verdict keeps its decision
/// and its authority, so an objection still stands.
pub fn erase(project: &impl Facts, erasure: &Erasure, consent: Consent) -> Result<Ruling> {
    if let Some((path, _)) = erasure.plain_files().find(|(path, _)| path.iter().count() < 2) {
        return Err(Refusal::bug(format!("{path:?} is in no folder of files.")));
    }
    let (mut permit, mut words) = (Permit::of(project, [])?, None);
    if erasure.section == Some(Section::FeedbackLog) {
        let mut log = project.list::<FeedbackLog>()?;
        let at = position_of(log.verdicts.iter().map(|verdict| &verdict.id), &erasure.name);
        let erased = &mut log.verdicts[at.ok_or_else(|| Refusal::bug("No such verdict."))?];
        words = Some(std::mem::replace(&mut erased.item.reason, ERASED.into()));
        erased.item.standing = false;
        let call = (erased.recorded.clone(), erased.reviewer.source_ref.clone());
        log.verdicts.iter_mut().for_each(|it| unquote(&it.recorded, &mut it.reviewer, &call));
        permit = Permit::record(project, Some(&log))?;
    } else if let Some(section) = erasure.section.filter(|it| *it != Section::Takes) {
        section.require_document()?;
        permit.changes.push(Change::Remove { section });
    }
    permit.changes.push(Change::Erase(erasure.clone()));
    consent.always().require(|| question::about_erasing(project, erasure, words.as_deref()), permit)
}

/// Permits erasing a file of the library.
pub fn erase_from_library(language: Language, it: &Erasure, consent: Consent) -> Result<Ruling> {
    let permit = Permit { scope: Scope::Library, changes: vec![Change::Erase(it.clone())] };
    consent.always().require(|| question::about_erasing_shared(language, it, None), permit)
}

/// Permits erasing all that a note says, which also retracts it.
pub fn erase_note(facts: MemoryFacts, erasure: &Erasure, consent: Consent) -> Result<Ruling> {
    let (MemoryFacts { mut memory, language, now }, authority) = (facts, Authority::Confirmed);
    let note = memory::find(&mut memory, &erasure.name)?;
    let erased = Statement::new(note.statement.topic, ERASED.into());
    let words = std::mem::replace(&mut note.statement, erased).summary();
    note.retracted = Some(Retraction { authority, reason: None, recorded: now });
    let call = (note.recorded.clone(), note.reviewer.source_ref.clone());
    memory.notes.iter_mut().for_each(|it| unquote(&it.recorded, &mut it.reviewer, &call));
    let mut permit = memory::permit(&memory, authority)?;
    permit.changes.push(Change::Erase(erasure.clone()));
    let question = || question::about_erasing_shared(language, erasure, Some(&words));
    consent.always().require(question, permit)
}

/// The items of one call share its quotation of the owner, so it goes from all of them.
fn unquote(recorded: &str, by: &mut Reviewer, (time, quotation): &(String, Option<String>)) {
    if recorded == time && quotation.is_some() && by.source_ref == *quotation {
        by.source_ref = Some(ERASED.into());
    }
}
