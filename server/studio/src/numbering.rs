//! Numbers a project's different packages, and says what changed from one to the next.

use hermes_studio_policy::egress::package::{Package, record_path};
use hermes_studio_policy::model::records::{Format, encode};

use crate::prelude::*;

/// The content of `packages/<number>.json`. It is written once, with the first package of that content.
#[derive(Clone, Serialize, Deserialize)]
pub struct PackageRecord {
    pub format: Format,
    pub number: u32,
    pub recorded: String,
    /// The names and hashes of the package's entries.
    pub entries: qa::Fingerprint,
    /// If any file had hidden content, one hash for the entries as they were before cleaning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_from: Option<Digest>,
    pub changes: Changes,
    /// The ids of the objections that it answered. Earlier releases did not store them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answered: Option<Vec<String>>,
    #[serde(flatten)]
    extra: Extra,
}

/// How the brief and the deliverables differ from those of the package before.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Changes {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
}

/// A project's packages so far.
#[derive(Default)]
pub struct Packages {
    /// In the order of their numbers.
    pub records: Vec<PackageRecord>,
    /// The highest number that is taken, even by a record that cannot be read.
    pub last: u32,
    /// The records that cannot be read, by their paths from the project's folder.
    pub damaged: Vec<(String, Refusal)>,
}

impl Packages {
    /// Gives a permitted package its number. If no earlier one had its content, the permit is
    /// extended to its new record, whose bytes are given too.
    pub fn number(
        &self,
        entries: qa::Fingerprint,
        made_from: Option<Digest>,
        answered: Vec<String>,
        permit: &mut Permit,
        now: String,
    ) -> Result<(PackageRecord, Option<Vec<u8>>)> {
        let is_same = |it: &&PackageRecord| it.entries == entries && it.made_from == made_from;
        if let Some(same) = self.records.iter().find(is_same) {
            return Ok((same.clone(), None));
        }
        let record =
            PackageRecord { made_from, answered: Some(answered), ..self.next(entries, now) };
        let bytes = encode(&record)?;
        gates::record_package(permit, record.number, &bytes);
        Ok((record, Some(bytes)))
    }

    /// The record of a package with these entries that follows all the others.
    pub fn next(&self, entries: qa::Fingerprint, recorded: String) -> PackageRecord {
        let before = self.records.last().map_or(&[][..], |record| &record.entries);
        let (number, changes) = (self.last.saturating_add(1), Changes::between(before, &entries));
        PackageRecord {
            format: Format,
            number,
            recorded,
            entries,
            made_from: None,
            changes,
            answered: None,
            extra: Extra::new(),
        }
    }

    /// The entries that a ZIP of `package` can have, which is told without reading a deliverable:
    /// those that were recorded as made from it, or else its own.
    pub fn packed_forms(&self, package: &Package) -> Vec<qa::Fingerprint> {
        let source = Some(package.digest());
        let made = self.records.iter().filter(|record| record.made_from == source);
        let forms = Vec::from_iter(made.map(|record| record.entries.clone()));
        if forms.is_empty() { vec![package.fingerprint()] } else { forms }
    }

    /// Whether `package` was packed by a release that looks for hidden content.
    pub(crate) fn has_checked(&self, package: &Package) -> bool {
        let (source, entries) = (Some(package.digest()), package.fingerprint());
        let was_clean = |it: &PackageRecord| it.entries == entries && it.answered.is_some();
        self.records.iter().any(|it| it.made_from == source || was_clean(it))
    }

    pub fn with_entries(&self, entries: &qa::Fingerprint) -> Option<&PackageRecord> {
        self.records.iter().find(|record| record.entries == *entries)
    }
}

impl PackageRecord {
    pub fn path(&self) -> PathBuf {
        record_path(self.number)
    }
}

impl Changes {
    /// `qa.md` and `project.json` are left out: they change with every QA.
    fn between(before: &[(String, Digest)], after: &[(String, Digest)]) -> Self {
        let work = |entries: &[(String, Digest)]| -> BTreeMap<String, Digest> {
            entries.iter().filter(|(path, _)| leaves(path)).cloned().collect()
        };
        let (mut before, mut changes) = (work(before), Self::default());
        for (path, bytes) in work(after) {
            match before.remove(&path) {
                None => changes.added.push(path),
                Some(old) if old != bytes => changes.changed.push(path),
                Some(_) => {}
            }
        }
        Self { removed: before.into_keys().collect(), ..changes }
    }
}
