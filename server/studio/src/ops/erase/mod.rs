//! `project_files` `erase`, and the owner's `erase`. A repeat finds its work done.

mod find;

use hermes_studio_policy::gates::{Erasure, MemoryFacts};

use self::find::Search;
use super::prelude::*;
use crate::store::Tombstone;

const SEALED: &str = "No tool gives it again. Tell the owner that sealed copies stay on the disk \
    until they run: hermes-studio erase --yes. What was copied into another document or project, \
    and a verdict on it, are erased separately.";

#[derive(Serialize)]
pub struct Erased {
    pub name: String,
    /// The file, its copies and the packages that held it.
    pub removed: Vec<String>,
    pub changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<Revision>,
    pub note: &'static str,
}

/// Something that the owner's `erase` lists.
#[derive(Serialize)]
pub struct Erasable {
    /// A project's slug, `_memory` or `_library`.
    pub slug: String,
    /// `None` for a whole project.
    pub name: Option<String>,
    /// What is deleted, from the studio's root.
    pub copies: Vec<String>,
    /// The files that stay, but lose any quotation of it.
    pub rewritten: Vec<String>,
}

/// Where the thing that a caller names is kept.
pub fn place_of(slug: Option<Slug>, role: Option<FileRole>, name: &str) -> Result<Subject> {
    let name = name.trim();
    Ok(match (slug, name.split_once(':').filter(|_| find::is_id(name, 'V'))) {
        (_, None) if find::is_id(name, 'M') => Subject::Memory,
        (None, Some((slug, _))) => Subject::Project(Slug::parse("the id's project", slug)?),
        (_, None) if role == Some(FileRole::Knowledge) => Subject::Library,
        (Some(slug), _) => Subject::Project(slug),
        (None, None) if role.is_none() => Subject::Library,
        (None, None) => {
            return Err(Refusal::invalid("`slug` is missing.", "Name the file's project."));
        }
    })
}

pub fn erase(
    studio: &Studio,
    subject: &Subject,
    role: Option<FileRole>,
    name: &str,
    consent: Consent,
) -> Result<Attempt<Erased>> {
    let is_command = matches!(consent, Consent::CommandLine(_));
    let call = Call::new(if is_command { "erase" } else { "project_files erase" });
    let call = call.by(Authority::Confirmed);
    let search =
        |project: Option<&Project<'_>>| Search::new(studio, subject, name)?.run(project, role);
    if let Some(slug) = subject.slug() {
        let mut tx = studio.begin(slug, call, CachedHashes::None)?;
        let (erasure, is_new) = search(Some(tx.project()))?;
        let erased = Erased::of(&erasure, is_new);
        if !is_new {
            return Ok(Attempt::Done(Erased { revision: Some(tx.revision()?.clone()), ..erased }));
        }
        if erasure.section == Some(Section::Takes) {
            super::takes::forget_notes(&mut tx, &erasure.hashes)?;
        }
        let attempt = tx.run_or_ask(|tx| gates::erase(tx.project(), &erasure, consent), |_| Ok(()));
        return Ok(attempt?.map(|done| Erased { revision: Some(done.revision), ..erased }));
    }
    let (folder, language) = (studio.lock_folder(subject.clone())?, studio.settings().language);
    let (erasure, is_new) = search(None)?;
    let ruling: Ruling<Permit> = match subject {
        _ if !is_new => return Ok(Attempt::Done(Erased::of(&erasure, false))),
        Subject::Library => gates::erase_from_library(language, &erasure, consent)?,
        _ => {
            let (memory, now) = (studio.store.shared.memory()?, clock::now());
            gates::erase_note(MemoryFacts { memory, language, now }, &erasure, consent)?
        }
    };
    Ok(match ruling {
        Ruling::Ask(question) => Attempt::Ask(question),
        Ruling::Permit(permit) => {
            let changed = folder.commit(permit, call, &[]);
            studio.knowledge.rescan();
            Attempt::Done(Erased::of(&erasure, changed?))
        }
    })
}

/// Lists what was erased from the chat and is still sealed; or a project; or one thing in a
/// subject. If it `deletes`, every copy of that goes.
pub fn owner_erase(
    owner: Owner,
    studio: &Studio,
    what: Option<(&Subject, Option<&str>)>,
    deletes: bool,
) -> Result<Vec<Erasable>> {
    studio.check_folders()?;
    let owner = deletes.then(|| studio.writable().map(|_| owner)).transpose()?;
    match what {
        None => {
            let mut all = Vec::new();
            for subject in studio.store.subjects()? {
                all.extend(super::wait_for_lock(|| sealed(owner, studio, &subject, None))?);
            }
            Ok(all)
        }
        Some((subject, Some(name))) => super::wait_for_lock(|| one(owner, studio, subject, name)),
        Some((Subject::Project(slug), None)) => {
            let copies = super::wait_for_lock(|| studio.store.whole(slug, owner))?;
            if copies.is_empty() {
                studio.store.read_unchecked(slug)?;
            }
            Ok(vec![Erasable { slug: slug.to_string(), name: None, copies, rewritten: Vec::new() }])
        }
        Some((subject, None)) => Err(Refusal::invalid(
            format!("{} is not erased as a whole.", subject.name()),
            "Name a note's id or a file after it.",
        )),
    }
}

fn one(
    owner: Option<Owner>,
    studio: &Studio,
    subject: &Subject,
    name: &str,
) -> Result<Vec<Erasable>> {
    let project = subject.slug().map(|slug| studio.read(slug)).transpose()?;
    let (erasure, is_new) = Search::new(studio, subject, name)?.run(project.as_ref(), None)?;
    let mut item = Erasable::new(subject, &erasure.name);
    item.copies.extend(erasure.files.iter().map(|(path, _)| subject.display(path)));
    match erasure.section {
        _ if !is_new => {}
        Some(record) if !record.is_document() => {
            item.rewritten.push(subject.display(record.path()))
        }
        None if *subject == Subject::Memory => {
            item.rewritten.push(crate::store::MEMORY_FILE.into())
        }
        _ => {}
    }
    drop(project);
    if let Some(owner) = owner {
        erase(studio, subject, None, name, Consent::CommandLine(owner))?.unasked()?;
    } else if is_new {
        let planned = Tombstone { sequence: u64::MAX, erasure: erasure.clone() };
        item.add(&studio.store.sealed(subject, &planned, &[])?);
    }
    for earlier in sealed(owner, studio, subject, Some(&erasure.name))? {
        item.copies.extend(earlier.copies);
        item.rewritten.extend(earlier.rewritten);
    }
    for paths in [&mut item.copies, &mut item.rewritten] {
        paths.sort();
        paths.dedup();
    }
    Ok(Vec::from_iter(Some(item).filter(Erasable::is_left)))
}

/// What the subject's tombstones, or those of one name, still seal. With an owner, it is deleted.
fn sealed(
    owner: Option<Owner>,
    studio: &Studio,
    subject: &Subject,
    name: Option<&str>,
) -> Result<Vec<Erasable>> {
    let (store, mut items) = (&studio.store, Vec::new());
    if store.log(subject)?.tombstones()?.is_empty() {
        return Ok(items);
    }
    let _lock = owner.map(|_| store.settled(studio.writable()?, subject)).transpose()?;
    let log = store.log(subject)?;
    for tombstone in log.tombstones()? {
        if name.is_none_or(|name| name == tombstone.erasure.name) {
            let sealed = store.sealed(subject, &tombstone, &log.entries)?;
            owner.map(|owner| store.purge(owner, &sealed)).transpose()?;
            let mut item = Erasable::new(subject, &tombstone.erasure.name);
            item.add(&sealed);
            items.extend(Some(item).filter(Erasable::is_left));
        }
    }
    Ok(items)
}

impl Erased {
    fn of(erasure: &Erasure, changed: bool) -> Self {
        let removed = erasure.files.iter().map(|(path, _)| display_name(path)).collect();
        Self { name: erasure.name.clone(), removed, changed, revision: None, note: SEALED }
    }
}

impl Erasable {
    fn new(subject: &Subject, name: &str) -> Self {
        let (slug, name) = (subject.name().into(), Some(name.into()));
        Self { slug, name, copies: Vec::new(), rewritten: Vec::new() }
    }

    fn add(&mut self, sealed: &crate::store::Sealed) {
        self.copies.extend(sealed.copies.iter().map(|rel| format!(".hermes/{rel}")));
        self.rewritten.extend(sealed.receipts.iter().map(|(rel, _)| format!(".hermes/{rel}")));
    }

    fn is_left(&self) -> bool {
        !self.copies.is_empty() || !self.rewritten.is_empty()
    }
}
