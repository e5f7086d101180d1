//! Earlier texts and records: plain files in `.hermes/versions/<slug>/<section>/`.
//!
//! A file's name is its whole index entry, `<sequence>.<origin>-<time>-<sha256>.<extension>`, so
//! adding one costs the same however many there are.

use std::cell::RefCell;

use super::content::if_usable;
use super::patch::Patch;
use super::prelude::*;
use super::tombstones;
use crate::findings::not_found;

/// The extension of a version that is a [`Patch`]. The hash in its name is that of the record.
const PATCH: &str = "patch";

/// Where a text came from. The numbers order the versions that one commit keeps.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// What the operation found, if history did not have it yet.
    Found = 1,
    /// What an outside editor wrote after that.
    Rescued = 2,
    /// What the operation wrote. Keeping it now means that an editor cannot lose it later.
    Written = 3,
}

pub(crate) struct Version {
    pub(crate) sha256: Digest,
    pub(crate) saved: String,
    /// The commit's sequence number, and the [`Origin`].
    pub(super) order: (u64, u8),
    name: String,
    /// Its file from `.hermes/`, while it is still in the journal.
    staged: Option<String>,
}

/// A version that is still in the journal of an unfinished commit.
pub(super) struct StagedVersion {
    pub(super) part: Part,
    /// The name that it will have in history.
    pub(super) name: String,
    /// Where it is now, from `.hermes/`.
    pub(super) file: String,
}

/// The versions of one part, newest first.
pub(crate) struct History<'a> {
    pub(super) versions: Vec<Version>,
    state: &'a Place,
    /// The versions' folder, from `.hermes/`.
    folder: String,
    /// The name and the bytes of the version that was last made from patches. The next may build on it.
    last_rebuilt: RefCell<Option<(String, Vec<u8>)>>,
}

/// The folder of a part's versions, from `.hermes/`.
pub(super) fn folder(subject: &Subject, part: Part) -> String {
    format!("versions/{}/{part}", subject.name())
}

/// The name of a version that is a whole copy.
pub(super) fn file_name(part: Part, sequence: u64, origin: Origin, digest: Digest) -> String {
    name(sequence, origin, digest, part.path().rsplit('.').next().unwrap_or_default())
}

pub(super) fn patch_name(sequence: u64, digest: Digest) -> String {
    name(sequence, Origin::Written, digest, PATCH)
}

fn name(sequence: u64, origin: Origin, digest: Digest, extension: &str) -> String {
    format!("{sequence:08}.{}-{}-{digest}.{extension}", origin as u8, clock::now().replace(':', ""))
}

pub(super) fn is_patch(name: &str) -> bool {
    name.ends_with(PATCH)
}

/// The hash in a version's file name.
pub(super) fn hash_in(name: &str) -> Option<Digest> {
    Digest::parse("version", name.rsplit_once('.')?.0.rsplit_once('-')?.1).ok()
}

/// The sequence number in a version's file name.
pub(super) fn sequence_in(name: &str) -> Option<u64> {
    name.split_once('.')?.0.parse().ok()
}

/// Whether the version `name` is in `folder`, with every version that it builds on.
pub(super) fn is_complete(state: &Place, folder: &str, name: &str) -> Result<bool> {
    let mut name = name.to_owned();
    while is_patch(&name) {
        match read_patch(state, folder, &name)? {
            Some(patch) if sequence_in(&patch.base) < sequence_in(&name) => name = patch.base,
            // A commit may first save what it found, and build on that.
            Some(patch) if !is_patch(&patch.base) => name = patch.base,
            _ => return Ok(false),
        }
    }
    Ok(if_usable(state.stat(format!("{folder}/{name}")))?.is_some())
}

/// The bytes of the version `name` in `folder`, unless it is gone or is no plain file.
pub(super) fn read_stored(state: &Place, folder: &str, name: &str) -> Result<Option<Vec<u8>>> {
    if_usable(state.read(format!("{folder}/{name}")))
}

pub(super) fn read_patch(state: &Place, folder: &str, name: &str) -> Result<Option<Patch>> {
    Ok(read_stored(state, folder, name)?.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
}

/// The highest sequence number among a subject's versions.
pub(super) fn last_sequence(state: &Place, subject: &Subject) -> Result<u64> {
    let mut last = 0;
    for part in subject.parts() {
        let versions = listed(state, &folder(subject, part))?;
        last = versions.iter().fold(last, |last, version| last.max(version.order.0));
    }
    Ok(last)
}

impl<'a> History<'a> {
    /// Lists a part's versions that are not erased. `state` is `.hermes/`, and `staged` is what
    /// recovery will add.
    pub(super) fn open(
        state: &'a Place,
        subject: &Subject,
        part: Part,
        staged: &[StagedVersion],
    ) -> Result<Self> {
        let mut history = Self::with_sealed(state, subject, part, staged)?;
        for tombstone in tombstones::read(state, subject, staged)? {
            if tombstone.part(subject) == Some(part) {
                history.versions.retain(|version| !tombstone.seals(version));
            }
        }
        Ok(history)
    }

    /// The same with those that are.
    pub(super) fn with_sealed(
        state: &'a Place,
        subject: &Subject,
        part: Part,
        staged: &[StagedVersion],
    ) -> Result<Self> {
        let folder = folder(subject, part);
        let mut versions = listed(state, &folder)?;
        let staged = staged.iter().filter(|staged| staged.part == part);
        versions.extend(staged.filter_map(|StagedVersion { name, file, .. }| {
            Some(Version { staged: Some(file.clone()), ..Version::named(name)? })
        }));
        versions.sort_unstable_by(|a, b| (b.order, &b.name).cmp(&(a.order, &a.name)));
        Ok(Self { versions, state, folder, last_rebuilt: RefCell::default() })
    }

    /// Each earlier text once, at its latest position. The newest version is left out while it is
    /// the `current` text.
    pub(crate) fn earlier(&self, current: Option<Digest>) -> Vec<&Version> {
        let mut seen = BTreeSet::new();
        let earlier = self.versions.iter().skip_while(|version| Some(version.sha256) == current);
        earlier.filter(|version| seen.insert(version.sha256)).collect()
    }

    /// The first commit with a version that has this text in it, or that cannot be read.
    pub(crate) fn first_that_may_have(&self, text: &str) -> Result<u64> {
        let lacks = |content: Content| content.text().is_ok_and(|all| !all.contains(text));
        for version in self.versions.iter().rev() {
            if !self.intact(version)?.is_some_and(lacks) {
                return Ok(version.order.0);
            }
        }
        Ok(self.versions.first().map_or(0, |newest| newest.order.0.saturating_add(1)))
    }

    pub(crate) fn size(&self, version: &Version) -> Result<Option<u64>> {
        if is_patch(&version.name) {
            return Ok(self.patch(version)?.map(|patch| patch.bytes as u64));
        }
        Ok(self.state.stat(self.file_of(version))?.map(|meta| meta.size))
    }

    /// The text with this hash, from any copy of it that is still intact.
    pub(crate) fn read(&self, sha256: Digest) -> Result<Content> {
        let hint = "read_project with view \"history\" lists the versions. A text that only the \
            owner's editor wrote and replaced is not kept: read the current one, with no `version`.";
        let mut altered = None;
        for version in self.versions.iter().filter(|version| version.sha256 == sha256) {
            match self.intact(version)? {
                Some(content) => return Ok(content),
                None => altered = Some(self.state.display(self.file_of(version))),
            }
        }
        let Some(path) = altered else {
            let known = self.earlier(None).into_iter().map(|version| version.sha256.to_string());
            return Err(not_found("version", &sha256.to_string(), known, hint));
        };
        let message = match is_patch(&path) {
            true => format!("{path}, or an earlier version that it builds on, is altered or gone."),
            false => format!("{path} no longer has the hash in its name."),
        };
        Err(Refusal::new(Code::Corrupt, message, hint))
    }

    /// This version, unless it no longer has the hash in its name.
    pub(crate) fn intact(&self, version: &Version) -> Result<Option<Content>> {
        let path = self.state.display(self.file_of(version));
        let content = self.rebuild(version)?.map(|bytes| Content::new(bytes, path));
        Ok(content.filter(|content| content.digest == version.sha256))
    }

    /// A version's bytes, unless a file that they need is gone or damaged.
    fn rebuild<'v>(&'v self, mut version: &'v Version) -> Result<Option<Vec<u8>>> {
        let (wanted, mut patches, mut known) = (version, Vec::new(), self.last_rebuilt.take());
        while is_patch(&version.name)
            && known.as_ref().is_none_or(|(name, _)| *name != version.name)
        {
            let Some(patch) = self.patch(version)? else { return Ok(None) };
            // A base is always older, so no false patch can make a circle.
            let base = self.find(&patch.base).filter(|base| base.order < version.order);
            let Some(base) = base else { return Ok(None) };
            version = base;
            patches.push(patch);
        }
        let start = match known.take_if(|(name, _)| *name == version.name) {
            Some((_, bytes)) => Some(bytes),
            None => self.state.read(self.file_of(version))?,
        };
        let mut next = Vec::new();
        let rebuilt = start.and_then(|mut bytes| {
            for patch in patches.iter().rev() {
                patch.apply(&bytes, &mut next, limits::FILE_BYTES as usize)?;
                std::mem::swap(&mut bytes, &mut next);
            }
            Some(bytes)
        });
        if !patches.is_empty() {
            self.last_rebuilt.replace(rebuilt.clone().map(|bytes| (wanted.name.clone(), bytes)));
        }
        Ok(rebuilt)
    }

    fn find(&self, name: &str) -> Option<&Version> {
        let wanted = (Version::named(name)?.order, name);
        let at = self.versions.binary_search_by(|it| wanted.cmp(&(it.order, &it.name))).ok()?;
        self.versions.get(at)
    }

    fn patch(&self, version: &Version) -> Result<Option<Patch>> {
        Ok(self
            .state
            .read(self.file_of(version))?
            .and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    pub(super) fn file_of(&self, version: &Version) -> String {
        let in_history = || format!("{}/{}", self.folder, version.name);
        version.staged.clone().unwrap_or_else(in_history)
    }
}

impl Version {
    fn named(name: &str) -> Option<Self> {
        let (order, rest) = name.split_once('-')?;
        let (sequence, origin) = order.split_once('.')?;
        let (time, sha256) = rest.rsplit_once('.')?.0.rsplit_once('-')?;
        Some(Self {
            sha256: Digest::parse("version", sha256).ok()?,
            saved: format!("{}:{}:{}", time.get(..13)?, time.get(13..15)?, time.get(15..)?),
            order: (sequence.parse().ok()?, origin.parse().ok()?),
            name: name.to_owned(),
            staged: None,
        })
    }
}

fn listed(state: &Place, folder: &str) -> Result<Vec<Version>> {
    Ok(state.names(folder)?.iter().filter_map(|name| Version::named(name)).collect())
}
