//! Works out all that has to go when something is erased.

use hermes_studio_policy::gates::{ERASED, Erasure};
use hermes_studio_policy::model::inventory::IMPORTED;
use hermes_studio_policy::position_of;

use crate::ops::files::name_of;
use crate::ops::prelude::*;
use crate::ops::withhold::origin;
use crate::store::{Log, Tombstone};
use crate::takes::TakeLog;
use crate::{file_names, package};

/// Files by their paths on disk, each with its hash if it can be read.
type Files = Vec<(PathBuf, Option<Digest>)>;

pub(super) struct Search<'a> {
    studio: &'a Studio,
    subject: &'a Subject,
    name: String,
    log: Log<'a>,
    tombstones: Vec<Tombstone>,
}

/// Whether `name` is a note's id, for the letter `M`, or a verdict's, for `V`.
pub(super) fn is_id(name: &str, letter: char) -> bool {
    let last = name.rsplit(':').next().unwrap_or_default().to_ascii_uppercase();
    last.strip_prefix(letter).is_some_and(|number| number.parse::<u32>().is_ok())
}

impl<'a> Search<'a> {
    pub(super) fn new(studio: &'a Studio, subject: &'a Subject, name: &str) -> Result<Self> {
        limits::filled("name", name, limits::NOTE_CHARS)?;
        let (name, log) = (name.trim().nfc().collect(), studio.store.log(subject)?);
        Ok(Self { studio, subject, name, tombstones: log.tombstones()?, log })
    }

    /// The erasure, and whether anything of it is still to be done.
    pub(super) fn run(
        &self,
        project: Option<&Project<'_>>,
        role: Option<FileRole>,
    ) -> Result<(Erasure, bool)> {
        match project {
            Some(project) if is_id(&self.name, 'V') => {
                let (section, log) = (Section::FeedbackLog, project.list::<FeedbackLog>()?);
                let words = log.verdicts.into_iter().map(|it| (it.id, it.item.reason));
                self.words("verdict", Some(section), words.collect())
            }
            Some(project) => self.in_project(project, role),
            None if *self.subject == Subject::Library => self.in_library(),
            None => {
                let notes = self.studio.store.shared.memory()?.notes.into_iter();
                self.words("note", None, notes.map(|it| (it.id, it.statement.text)).collect())
            }
        }
    }

    /// A note or a verdict, among these ids and texts. Its record's versions are sealed from the
    /// first that may have it.
    fn words(
        &self,
        what: &str,
        section: Option<Section>,
        all: Vec<(String, String)>,
    ) -> Result<(Erasure, bool)> {
        let ids = || all.iter().map(|(id, _)| id);
        let Some(at) = position_of(ids(), &self.name) else {
            let hint = "studio_memory lists the notes, and read_project the verdicts.";
            return Err(not_found(what, &self.name, ids(), hint));
        };
        let (name, text) = all[at].clone();
        let history = self.log.history(section.map_or(Part::Memory, Part::Section))?;
        let since = history.first_that_may_have(&format!("\"{name}\""))?;
        let is_done = text == ERASED && self.tombstones.iter().any(|it| it.erasure.name == name);
        Ok((Erasure { name, section, since, ..Erasure::default() }, !is_done))
    }

    fn in_library(&self) -> Result<(Erasure, bool)> {
        let (shared, mut live) = (&self.studio.store.shared, Files::new());
        for (name, _) in shared.library()? {
            let sha256 = shared.library_hash(&name)?;
            live.push((name.into(), sha256));
        }
        let name = file_names::without_folder(FileRole::Knowledge, &self.name);
        let is_it = |path: &Path| {
            display_name(path) == name || gates::is_forgotten(&display_name(path), name)
        };
        let known = [self.logged(), live.clone()].concat();
        let versions = Vec::from_iter(known.iter().filter(|(path, _)| is_it(path)));
        if versions.is_empty() {
            let names = live.iter().map(|(path, _)| display_name(path));
            let names = names.filter(|name| !name.starts_with('.'));
            return self.already(|erased| erased == name, "file in the library called", names);
        }
        let hashes: BTreeSet<_> = versions.iter().filter_map(|(_, sha256)| *sha256).collect();
        live.retain(|(path, sha256)| is_it(path) || is_among(*sha256, &hashes));
        Ok((Erasure { name: name.into(), hashes, files: live, ..Erasure::default() }, true))
    }

    fn in_project(&self, project: &Project<'_>, role: Option<FileRole>) -> Result<(Erasure, bool)> {
        let mut live = Files::new();
        for folder in FileRole::IN_PROJECT.iter().map(|(_, folder)| *folder).chain([IMPORTED]) {
            for path in project.paths_under(folder)?.into_iter().filter(|path| path != folder) {
                let sha256 = project.hash_of_file(&path)?;
                live.push((path, sha256));
            }
        }
        let known = [self.logged(), live.clone()].concat();
        let mut named = BTreeMap::<String, BTreeSet<Digest>>::new();
        for (path, sha256) in known.iter().filter(|(path, _)| self.is_named(path, role)) {
            named.entry(display_name(&origin(path))).or_default().extend(sha256);
        }
        if BTreeSet::from_iter(named.values()).len() > 1 {
            let paths = Vec::from_iter(named.into_keys()).join(", ");
            let message = format!("{:?} names different files: {paths}.", self.name);
            return Err(Refusal::invalid(message, "Pass one of those paths as the name."));
        }
        let (name, mut hashes) = named.pop_first().unwrap_or((self.name.clone(), BTreeSet::new()));
        let kinds = Section::ALL.iter().copied().filter(|kind| kind.is_document());
        let section = Section::parse(&name).or(Section::at(&name)).or(kinds
            .into_iter()
            .find(|kind| hashes.is_empty() && self.is_named(kind.path().as_ref(), role)));
        let name = section.map_or(name, |section| section.name().into());

        // A copy under another name goes too, unless it is a document with a history of its own.
        let own = section.map(|section| Path::new(section.path()));
        let is_it = |path: &Path| own.map_or(self.is_named(path, role), |own| origin(path) == own);
        let mut has_versions = known.iter().any(|(path, _)| is_it(path));
        if let Some(section) = section {
            section.require_document()?;
            let history = project.history(section)?;
            let texts = BTreeSet::from_iter(history.earlier(None).iter().map(|it| it.sha256));
            let copies = known.iter().filter(|(path, it)| is_it(path) || is_among(*it, &texts));
            hashes.extend(copies.filter_map(|(_, sha256)| *sha256).chain(project.sha256(section)?));
            has_versions |= !texts.is_empty() || !hashes.is_empty();
        }
        if !has_versions {
            let is_erased = |it: &str| it == name || self.is_named(it.as_ref(), None);
            let names = live.iter().map(|(path, _)| name_of(path));
            return self.already(is_erased, "file or document", names);
        }
        let goes = |(path, sha256): &(PathBuf, _)| is_it(path) || is_among(*sha256, &hashes);
        let (copies, others): (Files, Files) = known.into_iter().partition(goes);
        live.retain(|file| goes(file) && Section::at(&display_name(&file.0)).is_none());
        let paths = copies.iter().map(|(path, _)| origin(path)).chain(own.map(Path::to_owned));
        let paths = paths.map(|path| display_name(&path)).collect();
        let others = others.into_iter().filter_map(|(_, sha256)| sha256).collect();
        live.extend(packages(project, &hashes, &paths, &others)?);
        if let Some(section) = section {
            live.splice(..0, project.sha256(section)?.map(|it| (section.path().into(), Some(it))));
        }
        let mut erasure = Erasure { name, section, since: 0, hashes, files: live };
        // What was noted of a take goes with it.
        let takes = if section.is_none() { project.list::<TakeLog>()?.takes } else { Vec::new() };
        if let Some(first) = takes.iter().find(|take| erasure.hashes.contains(&take.sha256)) {
            let history = project.history(Section::Takes)?;
            erasure.since = history.first_that_may_have(&first.sha256.to_string())?;
            erasure.section = Some(Section::Takes);
        }
        Ok((erasure, true))
    }

    /// Whether the caller means the file at `path`. A withdrawn one also has its first name.
    fn is_named(&self, path: &Path, role: Option<FileRole>) -> bool {
        [path, &origin(path)].into_iter().any(|path| {
            let mut folders = FileRole::IN_PROJECT.iter();
            let its_role = folders.find(|(_, folder)| path.starts_with(folder)).map(|it| it.0);
            display_name(path) == self.name
                || its_role.is_some() && role.or(its_role) == its_role && name_of(path) == self.name
        })
    }

    /// Every content that the log has seen in a file, unless it is already sealed.
    fn logged(&self) -> Files {
        let (entries, mut files) = (&self.log.entries, BTreeSet::new());
        for change in entries.iter().flat_map(|entry| &entry.changes) {
            let hashes = change.before.into_iter().chain(change.after);
            files.extend(hashes.filter_map(|sha256| Some((change.file.as_ref()?, sha256))));
        }
        files.retain(|(path, sha256)| {
            !(self.subject.slug().is_some() && Path::new(path).starts_with(EXPORTS)
                || self.tombstones.iter().any(|it| it.seals_file(*sha256, entries)))
        });
        files.into_iter().map(|(path, sha256)| (path.into(), Some(sha256))).collect()
    }

    /// The answer when nothing has the name: it was erased before, or it never was.
    fn already(
        &self,
        is_it: impl Fn(&str) -> bool,
        what: &str,
        known: impl Iterator<Item = String>,
    ) -> Result<(Erasure, bool)> {
        let hint = "project_files lists the names. A project's file or document needs its `slug`.";
        match self.tombstones.iter().rfind(|it| is_it(&it.erasure.name)) {
            Some(tombstone) => Ok((tombstone.erasure.clone(), false)),
            None => Err(not_found(what, &self.name, known, hint)),
        }
    }
}

/// The ZIPs that hold any of `hashes`. A packed copy may have been cleaned, so an entry at one of
/// `paths` counts too, unless its hash is one of the `others`. So does a ZIP that cannot be read.
fn packages(
    project: &Project<'_>,
    hashes: &BTreeSet<Digest>,
    paths: &BTreeSet<String>,
    others: &BTreeSet<Digest>,
) -> Result<Files> {
    let is_it = |(name, sha256): &(String, Digest)| {
        hashes.contains(sha256) || paths.contains(name) && !others.contains(sha256)
    };
    let (may_have_left, mut zips) = (paths.iter().any(|path| leaves(path)), Files::new());
    for (name, _) in project.zips()? {
        let path = Path::new(EXPORTS).join(name);
        let entries = project.open(&path).ok().and_then(package::entries);
        if entries.map_or(may_have_left, |entries| entries.iter().any(is_it)) {
            let sha256 = project.hash_of_file(&path)?;
            zips.push((path, sha256));
        }
    }
    zips.sort();
    Ok(zips)
}

fn is_among(sha256: Option<Digest>, hashes: &BTreeSet<Digest>) -> bool {
    sha256.is_some_and(|sha256| hashes.contains(&sha256))
}
