//! Earlier texts: plain files in `.hermes/versions/<slug>/<kind>/`.
//!
//! A file's name is its whole index entry, `<sequence>.<place>-<time>-<sha256>.<extension>`, so
//! adding one costs the same however many there are.

use std::collections::BTreeSet;

use hermes_studio_policy::{Code, Digest, Refusal, Section, Slug, Word};
use hermes_studio_sandbox::Error;

use super::Project;
use super::disk::{At, Dir, found};
use super::project::{Content, load};
use crate::clock;

/// Where a text stands among those that one commit keeps.
#[derive(Clone, Copy)]
pub(super) enum Place {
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
}

/// The versions of one section, newest first.
pub(crate) struct History {
    pub(crate) versions: Vec<Version>,
    dir: Option<Dir>,
    path: String,
}

/// The folder of a section's versions, from `.hermes/`.
pub(super) fn folder(slug: &Slug, section: Section) -> String {
    format!("versions/{slug}/{section}")
}

pub(super) fn file_name(section: Section, sequence: u64, place: Place, digest: Digest) -> String {
    let extension = section.path().rsplit('.').next().unwrap_or_default();
    format!(
        "{sequence:08}.{}-{}-{digest}.{extension}",
        place as u8,
        clock::now().replace(':', "")
    )
}

/// The hash in a version's file name.
pub(super) fn hash_in(name: &str) -> Option<Digest> {
    Version::named(name).map(|version| version.sha256)
}

/// The highest sequence number in a project's history.
pub(super) fn last_sequence(state: &Dir, slug: &Slug) -> Result<u64, Error> {
    let mut last = 0;
    for &section in Section::ALL {
        if let Some(dir) = found(state.open_dir(folder(slug, section).as_ref()))? {
            last = listed(&dir)?
                .iter()
                .fold(last, |last, version| last.max(version.order.0));
        }
    }
    Ok(last)
}

impl Project<'_> {
    pub(crate) fn history(&self, section: Section) -> Result<History, Refusal> {
        let rel = folder(&self.slug, section);
        let path = format!(".hermes/{rel}");
        let open = |state: &Dir| found(state.open_dir(rel.as_ref()));
        let dir = self
            .store
            .state
            .as_ref()
            .map(open)
            .transpose()
            .at(&path)?
            .flatten();
        let versions = dir
            .as_ref()
            .map(listed)
            .transpose()
            .at(&path)?
            .unwrap_or_default();
        Ok(History {
            versions,
            dir,
            path,
        })
    }
}

impl History {
    /// Each earlier text once, at its latest place. The newest version is left out while it is
    /// the `current` text.
    pub(crate) fn earlier(&self, current: Option<Digest>) -> Vec<&Version> {
        let mut seen = BTreeSet::new();
        let earlier = self
            .versions
            .iter()
            .skip_while(|version| Some(version.sha256) == current);
        earlier
            .filter(|version| seen.insert(version.sha256))
            .collect()
    }

    pub(crate) fn size(&self, version: &Version) -> Result<Option<u64>, Refusal> {
        let stat = |dir: &Dir| found(dir.stat(version.name.as_ref()));
        let meta = self
            .dir
            .as_ref()
            .map(stat)
            .transpose()
            .at(&self.path)?
            .flatten();
        Ok(meta.map(|meta| meta.size))
    }

    /// The text with this hash, from any copy of it that is still intact.
    pub(crate) fn read(&self, sha256: Digest) -> Result<Content, Refusal> {
        let hint = "read_project with view \"history\" lists the versions.";
        let mut altered = None;
        for version in self
            .versions
            .iter()
            .filter(|version| version.sha256 == sha256)
        {
            let path = format!("{}/{}", self.path, version.name);
            let Some(dir) = &self.dir else { break };
            match load(&**dir, &version.name, path.clone())? {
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
                let known = self
                    .earlier(None)
                    .into_iter()
                    .map(|version| version.sha256.to_string());
                Refusal::not_found("version", &sha256.to_string(), known, hint)
            }
        })
    }
}

impl Version {
    fn named(name: &str) -> Option<Self> {
        let (order, rest) = name.split_once('-')?;
        let (sequence, place) = order.split_once('.')?;
        let (time, sha256) = rest.rsplit_once('.')?.0.rsplit_once('-')?;
        Some(Self {
            sha256: Digest::parse("version", sha256).ok()?,
            saved: format!(
                "{}:{}:{}",
                time.get(..13)?,
                time.get(13..15)?,
                time.get(15..)?
            ),
            order: (sequence.parse().ok()?, place.parse().ok()?),
            name: name.to_owned(),
        })
    }
}

fn listed(dir: &Dir) -> Result<Vec<Version>, Error> {
    let entries = dir.list()?;
    let mut versions: Vec<_> = entries
        .iter()
        .filter_map(|entry| Version::named(entry.name.to_str()?))
        .collect();
    versions.sort_unstable_by(|a, b| (b.order, &b.name).cmp(&(a.order, &a.name)));
    Ok(versions)
}
