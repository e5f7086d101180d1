//! Earlier texts: plain files in `.hermes/versions/<slug>/<kind>/`.
//!
//! A file's name is its whole index entry, `<sequence>.<origin>-<time>-<sha256>.<extension>`, so
//! adding one costs the same however many there are.

use std::collections::BTreeSet;

use hermes_studio_policy::{Code, Digest, Keyword, Refusal, Result, Section, Slug};
use hermes_studio_sandbox::Error;

use super::content::{Content, load};
use crate::clock;
use crate::disk::{At, Dir, found};

/// Where a text came from. The numbers order the versions that one commit keeps.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// What the operation read, if history did not have it yet.
    Replaced = 1,
    /// What an outside editor wrote after that.
    Rescued = 2,
    /// What the operation wrote. Keeping it now means that an editor cannot lose it later.
    Written = 3,
}

pub(crate) struct Version {
    pub(crate) sha256: Digest,
    pub(crate) saved: String,
    order: (u64, u8),
    name: String,
    /// Its file from `.hermes/`, while it is still in the journal.
    staged: Option<String>,
}

/// A version that is still in the journal of an unfinished commit.
pub(super) struct StagedVersion {
    pub(super) section: Section,
    /// The name that it will have in history.
    pub(super) name: String,
    /// Where it is now, from `.hermes/`.
    pub(super) file: String,
}

/// The versions of one section, newest first.
pub(crate) struct History<'a> {
    versions: Vec<Version>,
    state: Option<&'a Dir>,
    /// The versions' folder, from `.hermes/`.
    folder: String,
}

/// The folder of a section's versions, from `.hermes/`.
pub(super) fn folder(slug: &Slug, section: Section) -> String {
    format!("versions/{slug}/{section}")
}

pub(super) fn file_name(section: Section, sequence: u64, origin: Origin, digest: Digest) -> String {
    let extension = section.path().rsplit('.').next().unwrap_or_default();
    format!("{sequence:08}.{}-{}-{digest}.{extension}", origin as u8, clock::now().replace(':', ""))
}

/// The hash in a version's file name.
pub(super) fn hash_in(name: &str) -> Option<Digest> {
    Version::named(name).map(|version| version.sha256)
}

/// The highest sequence number in a project's history.
pub(super) fn last_sequence(state: &Dir, slug: &Slug) -> Result<u64, Error> {
    let mut last = 0;
    for &section in Section::ALL {
        let versions = listed(state, &folder(slug, section))?;
        last = versions.iter().fold(last, |last, version| last.max(version.order.0));
    }
    Ok(last)
}

impl<'a> History<'a> {
    /// Lists a section's versions. `state` is `.hermes/`, and `staged` is what recovery will add.
    pub(super) fn open(
        state: Option<&'a Dir>,
        slug: &Slug,
        section: Section,
        staged: &[StagedVersion],
    ) -> Result<Self> {
        let folder = folder(slug, section);
        let list = |state| listed(state, &folder).at(format_args!(".hermes/{folder}"));
        let mut versions = state.map(list).transpose()?.unwrap_or_default();
        let staged = staged.iter().filter(|staged| staged.section == section);
        versions.extend(staged.filter_map(|StagedVersion { name, file, .. }| {
            Some(Version { staged: Some(file.clone()), ..Version::named(name)? })
        }));
        versions.sort_unstable_by(|a, b| (b.order, &b.name).cmp(&(a.order, &a.name)));
        Ok(Self { versions, state, folder })
    }

    /// Each earlier text once, at its latest position. The newest version is left out while it is
    /// the `current` text.
    pub(crate) fn earlier(&self, current: Option<Digest>) -> Vec<&Version> {
        let mut seen = BTreeSet::new();
        let earlier = self.versions.iter().skip_while(|version| Some(version.sha256) == current);
        earlier.filter(|version| seen.insert(version.sha256)).collect()
    }

    pub(crate) fn size(&self, version: &Version) -> Result<Option<u64>> {
        let rel = self.file_of(version);
        let meta = self.state.map(|state| found(state.stat(rel.as_ref()))).transpose();
        Ok(meta.at(format_args!(".hermes/{rel}"))?.flatten().map(|meta| meta.size))
    }

    /// The text with this hash, from any copy of it that is still intact.
    pub(crate) fn read(&self, sha256: Digest) -> Result<Content> {
        let hint = "read_project with view \"history\" lists the versions. A text that only the \
            owner's editor wrote and replaced is not kept: read the current one, with no `version`.";
        let mut altered = None;
        for version in self.versions.iter().filter(|version| version.sha256 == sha256) {
            let rel = self.file_of(version);
            let path = format!(".hermes/{rel}");
            let Some(state) = self.state else { break };
            match load(&**state, &rel, path.clone())? {
                Some(content) if content.digest == sha256 => return Ok(content),
                _ => altered = Some(path),
            }
        }
        Err(match altered {
            Some(path) => Refusal::new(
                Code::Corrupt,
                format!("{path} no longer has the hash in its name."),
                hint,
            ),
            None => {
                let known =
                    self.earlier(None).into_iter().map(|version| version.sha256.to_string());
                Refusal::not_found("version", &sha256.to_string(), known, hint)
            }
        })
    }

    fn file_of(&self, version: &Version) -> String {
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

/// The versions in a folder of `.hermes/`, in no particular order.
fn listed(state: &Dir, folder: &str) -> Result<Vec<Version>, Error> {
    let dir = found(state.open_dir(folder.as_ref()))?;
    let entries = dir.map(|dir| dir.list()).transpose()?.unwrap_or_default();
    let names = entries.iter().filter_map(|entry| entry.name.to_str());
    Ok(names.filter_map(Version::named).collect())
}
