//! A project in memory, which plays the store's part for the gates.

use hermes_studio_policy::authority::rules::Breach;
use hermes_studio_policy::egress::delivery::Structure;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hermes_studio_policy::egress::files::Flaw;
use hermes_studio_policy::egress::qa::Fingerprint;
use hermes_studio_policy::egress::summary::QaSummary;
use hermes_studio_policy::gates::facts::{Facts, OtherLog, Settings};
use hermes_studio_policy::gates::permit::{Change, Scope};
use hermes_studio_policy::gates::{Permit, Ruling, Writes};
use hermes_studio_policy::model::inventory::{DELIVERABLES, FileInfo, Inventory, display_name};
use hermes_studio_policy::model::records::{Budget, Language, Manifest, Record};
use hermes_studio_policy::{Code, Digest, Refusal, Result, Revision, Section, Slug, hash};
use serde_json::{Value, json};

use crate::samples::{currency, money};

pub(crate) const NOW: &str = "2026-05-01";

#[derive(Clone)]
pub(crate) struct Project {
    pub(crate) slug: Slug,
    pub(crate) settings: Settings,
    /// A section that cannot be read as text, and the code of the refusal.
    pub(crate) unreadable: Option<(Section, Code)>,
    /// The logs of the studio's other projects, or why they cannot be listed.
    pub(crate) others: Result<Vec<OtherLog>>,
    /// Whether a section is also found under a name in another letter case.
    pub(crate) ignores_case: bool,
    /// The last version of each section that a gate wrote.
    pub(crate) history: BTreeMap<Section, Vec<u8>>,
    /// The time and the entries of each package.
    pub(crate) packages: Vec<(String, Fingerprint)>,
    pub(crate) files: BTreeMap<PathBuf, Vec<u8>>,
    /// The size and the flaw that a file is reported with, in place of its own.
    reported: BTreeMap<PathBuf, (u64, Option<Flaw>)>,
    inventory: OnceCell<Rc<Inventory>>,
    manifest: OnceCell<Manifest>,
}

impl Project {
    /// A project with a manifest and a brief, in a studio whose default cap is 5 USD.
    pub(crate) fn new() -> Self {
        let budget = Budget::new(currency("USD"), money("5"));
        let mut project = Self {
            slug: crate::slug(),
            settings: Settings { language: Language::En, budget, owner_approval: false },
            unreadable: None,
            ignores_case: false,
            others: Ok(Vec::new()),
            history: BTreeMap::new(),
            packages: Vec::new(),
            files: BTreeMap::new(),
            reported: BTreeMap::new(),
            inventory: OnceCell::new(),
            manifest: OnceCell::new(),
        };
        let manifest =
            json!({"format": 1, "title": "Маяк", "created": "2026-01-01", "stage": "brief"});
        project.put("project.json", manifest.to_string());
        project.put("brief.md", "Бриф");
        project
    }

    /// A new project that also has these files, each with its own path as its text.
    pub(crate) fn with(paths: &[&str]) -> Self {
        let mut project = Self::new();
        paths.iter().for_each(|path| project.put(path, path));
        project
    }

    /// Writes a file, as the owner might by hand.
    pub(crate) fn put(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.files.insert(path.into(), bytes.as_ref().into());
        self.forget();
    }

    /// Adds a file that is reported with this size and this flaw.
    pub(crate) fn plant(&mut self, path: &str, bytes: u64, flaw: Option<Flaw>) {
        self.reported.insert(path.into(), (bytes, flaw));
        self.put(path, path);
    }

    pub(crate) fn remove(&mut self, path: &str) {
        self.files.remove(Path::new(path)).unwrap();
        self.forget();
    }

    /// Changes a record, as the owner might by hand.
    pub(crate) fn edit(&mut self, section: Section, change: impl FnOnce(&mut Value)) {
        let mut record = self.json(section);
        change(&mut record);
        self.put(section.path(), record.to_string());
    }

    /// Makes a gate's writes, and gives the sections written.
    pub(crate) fn apply(&mut self, answer: Result<impl Given<Permit>>) -> Result<Vec<Section>> {
        let writes = writes(answer?.given()?, &self.scope());
        writes.iter().for_each(|(section, bytes)| self.put(section.path(), bytes));
        self.history.extend(writes.clone());
        Ok(writes.into_iter().map(|(section, _)| section).collect())
    }

    pub(crate) fn scope(&self) -> Scope {
        Scope::Project(self.slug.clone(), self.seen())
    }

    /// The changes of a permit, which must be for this project as it is.
    pub(crate) fn changes(&self, permit: Permit) -> Vec<Change> {
        permit.redeem(&self.scope()).unwrap()
    }

    /// The revision that a caller has who has just read the project.
    pub(crate) fn seen(&self) -> Revision {
        self.revision().unwrap().clone()
    }

    pub(crate) fn bytes(&self, section: Section) -> &[u8] {
        &self.files[Path::new(section.path())]
    }

    pub(crate) fn json(&self, section: Section) -> Value {
        serde_json::from_slice(self.bytes(section)).unwrap()
    }

    fn forget(&mut self) {
        (self.inventory, self.manifest) = Default::default();
    }

    fn info(&self, path: &Path, named: &Path) -> FileInfo {
        let content = &self.files[path];
        let (bytes, flaw) = *self.reported.get(path).unwrap_or(&(content.len() as u64, None));
        let (path, on_disk) = (display_name(named), named.into());
        FileInfo { path, on_disk, bytes, modified_ns: 0, digest: hash::of(content), flaw }
    }
}

/// What a permit writes. It must do nothing else.
pub(crate) fn writes(permit: Permit, scope: &Scope) -> Writes {
    let write = |change| match change {
        Change::Write { section, content } => (section, content.into_bytes()),
        other => panic!("{other:?}"),
    };
    permit.redeem(scope).unwrap().into_iter().map(write).collect()
}

/// What a gate gives to a caller who cannot ask the owner.
pub(crate) trait Given<T> {
    fn given(self) -> Result<T>;
}

impl Given<Permit> for Permit {
    fn given(self) -> Result<Permit> {
        Ok(self)
    }
}

impl<T> Given<T> for Ruling<T> {
    fn given(self) -> Result<T> {
        match self {
            Self::Permit(permit) => Ok(permit),
            Self::Ask(question) => {
                Err(Refusal::new(Code::NotConfirmed, question.text, question.otherwise))
            }
        }
    }
}

impl Facts for Project {
    /// Here a text breaks a relayed rule by saying so.
    fn breaches(&self, document: Section) -> Result<Vec<Breach>> {
        let is_broken =
            self.files.get(Path::new(document.path())).is_some_and(|it| it.starts_with(b"banned"));
        let authority = hermes_studio_policy::authority::Authority::Relayed;
        Ok(Vec::from_iter(is_broken.then(|| Breach {
            note: "M1".into(),
            authority,
            words: vec!["banned".into()],
        })))
    }

    fn slug_of(title: &str) -> Result<Slug> {
        Slug::parse("slug", &format!("title-{:.8}", hermes_studio_policy::hash::of(title)))
    }

    fn qa_text(summary: &QaSummary) -> String {
        crate::qa_text(summary)
    }

    fn completeness(&self) -> Result<Structure> {
        crate::completeness(self)
    }

    fn open_tasks(&self) -> Result<Vec<String>> {
        crate::open_tasks(self)
    }

    fn slug(&self) -> &Slug {
        &self.slug
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn now(&self) -> String {
        NOW.into()
    }

    fn inventory(&self) -> Result<&Inventory> {
        Ok(self.inventory.get_or_init(|| {
            let counts = |path: &&PathBuf| {
                path.starts_with(DELIVERABLES) || path.to_str().and_then(Section::at).is_some()
            };
            let files = self.files.keys().filter(counts).map(|path| self.info(path, path));
            Rc::new(Inventory::new(files.collect(), Vec::new()))
        }))
    }

    fn manifest(&self) -> Result<&Manifest> {
        let manifest = self.record()?.unwrap();
        Ok(self.manifest.get_or_init(|| manifest))
    }

    fn sha256(&self, section: Section) -> Result<Option<Digest>> {
        Ok(self.files.get(Path::new(section.path())).map(hash::of))
    }

    fn text(&self, section: Section) -> Result<Option<String>> {
        if let Some((_, code)) = self.unreadable.filter(|(which, _)| *which == section) {
            return Err(Refusal::new(code, format!("`{section}` cannot be read."), "Mend it."));
        }
        let is_alias = |path: &Path| {
            self.ignores_case && path.as_os_str().eq_ignore_ascii_case(section.path())
        };
        let alias = self.files.iter().find(|(path, _)| is_alias(path)).map(|(_, bytes)| bytes);
        let bytes = self.files.get(Path::new(section.path())).or(alias);
        Ok(bytes.map(|bytes| String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').into()))
    }

    fn shared<R: Record>(&self) -> Result<Option<std::sync::Arc<R>>> {
        let record = self
            .text(R::SECTION)?
            .map(|text| serde_json::from_str::<R>(&text).map(Into::into))
            .transpose();
        record.map_err(|why| Refusal::new(Code::Corrupt, why.to_string(), "Mend it."))
    }

    fn exists(&self, path: &Path) -> Result<bool> {
        Ok(self.files.keys().any(|file| file.starts_with(path)))
    }

    fn withheld_files(&self, withheld: &Path, to: &Path) -> Result<Vec<FileInfo>> {
        let moved = |path: &PathBuf| {
            let rest = path.strip_prefix(withheld).ok()?;
            Some(self.info(path, &to.iter().chain(rest).collect::<PathBuf>()))
        };
        Ok(self.files.keys().filter_map(moved).collect())
    }

    fn paths_under(&self, folder: &str) -> Result<Vec<PathBuf>> {
        Ok(self.files.keys().filter(|path| path.starts_with(folder)).cloned().collect())
    }

    fn hash_of_file(&self, path: &Path) -> Result<Option<Digest>> {
        Ok(self.files.contains_key(path).then(|| self.info(path, path).sha256()).flatten())
    }

    fn other_logs(&self) -> Result<Vec<OtherLog>> {
        self.others.clone()
    }

    fn last_kept<R: Record>(&self) -> Result<Option<R>> {
        Ok(self.history.get(&R::SECTION).map(|bytes| serde_json::from_slice(bytes).unwrap()))
    }

    fn last_package(&self) -> Result<Option<u32>> {
        Ok(u32::try_from(self.packages.len()).ok().filter(|last| *last > 0))
    }

    fn packed(&self) -> Result<Vec<(String, Fingerprint)>> {
        Ok(self.packages.clone())
    }
}
