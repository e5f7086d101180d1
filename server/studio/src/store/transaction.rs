//! Changes to a locked project. Committing consumes them, and dropping them changes nothing.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use hermes_studio_policy::{
    Change, Claim, Code, Digest, Permit, Refusal, Revision, Role, Section, limits,
};
use serde_json::Value;

use super::disk::{At, File, found};
use super::history::{self, Place};
use super::intent::{Intent, Pivot, RawPath, Step};
use super::journal::Journal;
use super::project::{Content, load};
use super::records::{self, Format, Record};
use super::{Project, relocate, scan};
use crate::{Request, hash, page};

pub(crate) const EXPORTS: &str = "exports";

/// Reads through a transaction see the changes that it holds.
pub(crate) struct Transaction<'a> {
    // Declared first, so that what was staged is swept while the project is still locked.
    staging: Option<Staging<'a>>,
    pub(super) project: Project<'a>,
    request: Digest,
    receipt: Option<Intent>,
    /// The revision before any change.
    base: Revision,
    /// Each section to write, with what it held.
    pub(super) writes: Vec<(Section, Option<Rc<Content>>)>,
    relocation: Option<(PathBuf, PathBuf)>,
    export: Option<String>,
}

/// A journal that holds the files of a commit. Unless the commit counts, dropping sweeps it.
pub(super) struct Staging<'a> {
    pub(super) journal: Journal<'a>,
    pub(super) intent: Intent,
    pub(super) counts: bool,
}

impl<'a> Transaction<'a> {
    pub(super) fn new(project: Project<'a>, request: &Request) -> Result<Self, Refusal> {
        // A QA and a package never rest on the cache. A package hashes its files as it packs them.
        let trust = match request {
            Request::Qa { .. } => scan::Trust::None,
            Request::Package { .. } => scan::Trust::Deliverables,
            _ => scan::Trust::All,
        };
        let inventory = scan::project(&project, trust)?;
        let base = project.inventory.get_or_init(|| inventory).revision.clone();
        let receipt = Journal::receipt(project.store, &project.slug)?;
        let request = hash::of(records::encode(request)?);
        let (staging, writes, relocation, export) = Default::default();
        Ok(Self { staging, project, request, receipt, base, writes, relocation, export })
    }

    /// The answer that this request already got, if it was the last commit and nothing has
    /// changed since.
    pub(crate) fn replay(&self) -> Option<Value> {
        let receipt = self.receipt.as_ref()?;
        let mut result = receipt.result.as_object()?.clone();
        result.insert("changed".into(), false.into());
        (receipt.request == self.request && receipt.revision == self.base).then(|| result.into())
    }

    pub(crate) fn claim<'b>(&'b self, expected: &'b Revision) -> Claim<'b> {
        Claim { expected, current: &self.base }
    }

    /// Replaces a section, at most once. The same bytes are no change.
    pub(crate) fn write(&mut self, section: Section, bytes: Vec<u8>) -> Result<(), Refusal> {
        let hint = "Send less text. If the record itself is full, go on in a new project.";
        limits::within(
            &self.place(section.path()),
            bytes.len() as u64,
            limits::FILE_BYTES,
            "bytes",
            hint,
        )?;
        let before = self.content(section)?;
        if before.as_ref().is_none_or(|before| before.bytes != bytes) {
            self.writes.push((section, before));
            self.project.overlay(section, bytes);
        }
        Ok(())
    }

    pub(crate) fn put<R: Record>(&mut self, record: &R) -> Result<(), Refusal> {
        self.write(R::SECTION, records::encode(record)?)
    }

    /// Moves a file or folder, both paths being from the project's folder.
    pub(crate) fn relocate(&mut self, from: &Path, to: &Path) -> Result<(), Refusal> {
        let after = if to.starts_with(scan::DELIVERABLES) {
            self.inventory()?.replacing(to, scan::as_moved(self, from, to)?)
        } else {
            self.inventory()?.replacing(from, Vec::new())
        };
        self.project.inventory = Arc::new(after).into();
        self.relocation = Some((from.into(), to.into()));
        Ok(())
    }

    /// A file to write a package into. It is discarded unless [`Self::export`] names it.
    pub(crate) fn draft_export(&mut self) -> Result<File, Refusal> {
        let staging = self.start_staging()?;
        let file = staging.journal.create(&staging.intent.staged_name(0));
        self.staging = Some(staging);
        file
    }

    /// Makes the drafted package `exports/<name>`.
    pub(crate) fn export(&mut self, draft: &File, name: String) -> Result<(), Refusal> {
        draft.sync().at(self.place(EXPORTS))?;
        self.export = Some(name);
        Ok(())
    }

    /// Makes the changes whole and durable, and gives `result` with `revision` and `changed`.
    pub(crate) fn commit(mut self, permit: Permit, result: Value) -> Result<Value, Refusal> {
        let changed = self.check(&permit)?;
        let result = self.answer(result, changed)?;
        if !changed {
            return Ok(result);
        }
        self.check_destinations()?;
        let mut staging = self.staging.take().map_or_else(|| self.start_staging(), Ok)?;
        staging.intent.steps.extend(self.export.take().map(|name| Step::Export { name }));
        self.stage(&mut staging, &result, true)?;
        if let Some((from, to)) = &self.relocation {
            let inode = self.dir.stat(from).at(self.place(from))?.ino;
            staging.intent.pivot =
                Some(Pivot::Move { from: RawPath::new(from), to: RawPath::new(to), inode });
        }
        staging.journal.prepare(&staging.intent)?;
        self.check_untouched()?;
        staging.journal.declare()?;
        if let Some((from, to)) = &self.relocation {
            // A failed move may still have happened. Recovery looks, and finishes or sweeps.
            let turned = relocate::turn(&self, from, to);
            staging.counts = turned.as_ref().err().is_none_or(|refusal| refusal.code == Code::Io);
            turned?;
        }
        staging.counts = true;
        staging.journal.complete(&*self.dir, &staging.intent)?;
        Ok(result)
    }

    /// Refuses a change that the policy did not approve. Tells whether there is any change.
    pub(super) fn check(&self, permit: &Permit) -> Result<bool, Refusal> {
        let mut changes: Vec<_> =
            self.writes.iter().map(|(section, _)| Change::Write(*section)).collect();
        changes.extend(self.relocation.as_ref().map(|_| Change::Move));
        changes.extend(self.export.as_ref().map(|_| Change::Export));
        match changes.iter().find(|change| !permit.allows(**change)) {
            Some(change) => Err(unapproved(*change)),
            None => Ok(!changes.is_empty()),
        }
    }

    pub(super) fn answer(&self, mut result: Value, changed: bool) -> Result<Value, Refusal> {
        result["revision"] = serde_json::json!(self.revision()?);
        result["changed"] = changed.into();
        page::fit(&mut result, page::BUDGET - 1);
        Ok(result)
    }

    pub(super) fn start_staging(&self) -> Result<Staging<'a>, Refusal> {
        let journal = Journal::make(self.store, &self.slug, self.receipt.is_some())?;
        journal.sweep()?;
        let (last, newest) = match &self.receipt {
            Some(receipt) => (receipt.sequence, receipt.newest.clone()),
            None => {
                let last = history::last_sequence(self.store.folders()?.1, &self.slug);
                (last.at(format_args!(".hermes/versions/{}", self.slug))?, Default::default())
            }
        };
        let intent = Intent {
            format: Format,
            sequence: last.wrapping_add(1),
            request: self.request,
            revision: self.base.clone(),
            result: Value::Null,
            newest,
            pivot: None,
            steps: Vec::new(),
        };
        Ok(Staging { journal, intent, counts: false })
    }

    /// Stages the versions of every written text and, if `sections`, the sections themselves.
    /// The replaced text lands first and the new one's version last, so that history is right
    /// for a reader who finds the commit half applied.
    pub(super) fn stage(
        &self,
        staging: &mut Staging<'_>,
        result: &Value,
        sections: bool,
    ) -> Result<(), Refusal> {
        staging.intent.revision = self.revision()?;
        staging.intent.result = result.clone();
        for (section, before) in &self.writes {
            let (section, has_history) = (*section, section.role() != Role::Record);
            let Some(after) = self.content(section)? else {
                continue;
            };
            if let Some(before) = before
                && has_history
                && !self.is_kept(&staging.intent, section, before)?
            {
                staging.add_version(section, Place::Replaced, before)?;
            }
            if sections {
                let before = before.as_ref().map(|before| before.digest);
                staging.add(Step::Section { section, before, after: after.digest }, &after)?;
            }
            if has_history {
                staging.add_version(section, Place::Written, &after)?;
            }
        }
        Ok(())
    }

    /// Whether `content` is already the newest version in history, intact.
    fn is_kept(
        &self,
        intent: &Intent,
        section: Section,
        content: &Content,
    ) -> Result<bool, Refusal> {
        let is_its_name = |name: &&String| history::hash_in(name) == Some(content.digest);
        let Some(name) = intent.newest.get(&section).filter(is_its_name) else {
            return Ok(false);
        };
        let rel = format!("{}/{name}", history::folder(&self.slug, section));
        match load(&**self.store.folders()?.1, &rel, format!(".hermes/{rel}")) {
            Err(refusal) if refusal.code == Code::Io => Err(refusal),
            kept => {
                Ok(kept.is_ok_and(|kept| kept.is_some_and(|kept| kept.digest == content.digest)))
            }
        }
    }

    /// A link where a folder is needed must stop the commit while it can still be refused.
    /// The sections' own folders were crossed when they were read.
    pub(super) fn check_destinations(&self) -> Result<(), Refusal> {
        let state = self.store.folders()?.1;
        for (section, _) in self.writes.iter().filter(|(section, _)| section.role() != Role::Record)
        {
            let rel = history::folder(&self.slug, *section);
            found(state.open_dir(rel.as_ref())).at(format_args!(".hermes/{rel}"))?;
        }
        Ok(())
    }

    /// Locks do not bind an outside editor, so look again at the last moment at which the
    /// commit can be refused. The journal looks once more, just before each rename.
    fn check_untouched(&self) -> Result<(), Refusal> {
        for (section, before) in &self.writes {
            let now = load(&*self.dir, section.path(), self.place(section.path()))?;
            if now.map(|now| now.digest) != before.as_ref().map(|before| before.digest) {
                return Err(Refusal::new(
                    Code::Conflict,
                    format!(
                        "`{section}` was edited outside the server during this call. Nothing was saved."
                    ),
                    "Read it again with read_project, merge, and call again.",
                ));
            }
        }
        Ok(())
    }
}

impl<'a> Deref for Transaction<'a> {
    type Target = Project<'a>;

    fn deref(&self) -> &Project<'a> {
        &self.project
    }
}

impl Staging<'_> {
    fn add(&mut self, step: Step, content: &Content) -> Result<(), Refusal> {
        self.journal.stage(&self.intent.staged_name(self.intent.steps.len()), &content.bytes)?;
        self.intent.steps.push(step);
        Ok(())
    }

    fn add_version(
        &mut self,
        section: Section,
        place: Place,
        content: &Content,
    ) -> Result<(), Refusal> {
        let name = history::file_name(section, self.intent.sequence, place, content.digest);
        self.intent.newest.insert(section, name.clone());
        self.add(Step::Version { section, name }, content)
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        if !self.counts {
            // What cannot be swept now is swept by the next commit.
            let _ = self.journal.sweep();
        }
    }
}

pub(super) fn unapproved(change: Change) -> Refusal {
    let message = format!("The policy did not approve {change:?}. Nothing was changed.");
    Refusal::new(Code::Internal, message, "Report this bug.")
}
