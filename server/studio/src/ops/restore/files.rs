//! Works out which files, other than sections, a restore brings back. It removes none.

use hermes_studio_policy::model::inventory::PACKAGES;

use super::plan::{MissingFile, Plan};
use crate::disk::File;
use crate::ops::prelude::*;
use crate::store::{self, Content, Files, Log, LoggedChange};

/// A file that comes back.
pub(super) struct Returning {
    pub(super) path: PathBuf,
    pub(super) sha256: Digest,
    /// Its bytes, if history has them as a version and not as a file's content.
    pub(super) text: Option<Content>,
    /// The file that has its name now.
    pub(super) replaces: Option<FileInfo>,
}

impl Returning {
    pub(super) fn named(&self) -> (PathBuf, Digest) {
        (self.path.clone(), self.sha256)
    }
}

/// Opens a content that the plan found in history.
pub(super) fn open(studio: &Studio, subject: &Subject, sha256: Digest) -> Result<File> {
    studio.store.shared.intact(subject, sha256)?.ok_or_else(|| {
        let message = format!("The content {sha256} left history during this command.");
        Refusal::new(Code::Conflict, message, "Nothing was changed. Run it again.")
    })
}

pub(super) fn of_library(
    studio: &Studio,
    log: &Log<'_>,
    plan: &mut Plan,
) -> Result<Vec<Returning>> {
    let (present, mut files) = (studio.store.shared.library_files()?, Vec::new());
    for (file, sha256) in store::files_after(&log.entries[..=plan.position]) {
        let now = present.get(&file);
        if now.and_then(FileInfo::sha256) != Some(sha256) {
            let is_kept = studio.store.shared.intact(&Subject::Library, sha256)?.is_some();
            files.extend(bring_back(plan, file, sha256, now, is_kept.then_some(None)));
        }
    }
    Ok(files)
}

/// `project` is `None` if its folder is gone. The `is_latest` state includes the deliverables that
/// were deleted by hand before the last commit.
pub(super) fn of_project(
    studio: &Studio,
    subject: &Subject,
    log: &Log<'_>,
    project: Option<&Project<'_>>,
    is_latest: bool,
    plan: &mut Plan,
) -> Result<Vec<Returning>> {
    let (entries, mut files) = (&log.entries[..=plan.position], Vec::new());
    let others = project.map(Project::others).transpose()?;
    let inventories =
        project.map(Project::inventory).transpose()?.into_iter().chain(others.as_deref());
    let present: HashMap<_, _> =
        inventories.flat_map(|it| &it.files).map(|it| (it.path.as_str(), it)).collect();
    let has = |file: &str, sha256| present.get(file).and_then(|it| it.sha256()) == Some(sha256);
    let removals = entries.iter().flat_map(|entry| &entry.changes).filter(|it| it.after.is_none());
    let withdrawn: HashMap<_, _> = removals.filter_map(|it| it.before.zip(it.section)).collect();

    let mut wanted = if is_latest { entries[plan.position].missing.clone() } else { Files::new() };
    wanted.retain(|file, _| store::is_kept(subject, file));
    wanted.extend(store::files_after(entries));
    let packages = log.history(Part::Packages)?;
    for (file, sha256) in wanted {
        let (path, now) = (Path::new(&file), present.get(file.as_str()).copied());
        if path.starts_with(EXPORTS) || has(&file, sha256) {
            continue;
        }
        let moved = |from: &str, to: &str| {
            let other = file.strip_prefix(from).map(|name| format!("{to}{name}"));
            other.is_some_and(|other| Section::at(&other).is_none() && has(&other, sha256))
        };
        if moved(DELIVERABLES, WITHHELD) {
            plan.summary.warnings.push(format!(
                "{file} was withdrawn later, and stays in {WITHHELD}/. Ask the agent to reinstate it."
            ));
            continue;
        } else if moved(WITHHELD, DELIVERABLES) {
            plan.summary.warnings.push(format!("{file} was reinstated later, and stays so."));
            continue;
        }
        let is_in_the_way = match project.filter(|_| now.is_none()).map(|it| it.exists(path)) {
            Some(Err(refusal)) if refusal.code != Code::Io => true,
            exists => exists.transpose()?.unwrap_or(false),
        };
        let source = match withdrawn.get(&sha256) {
            _ if is_in_the_way => match project.map(|it| it.hash_of_file(path)) {
                Some(Ok(present)) if present == Some(sha256) || path.starts_with(PACKAGES) => {
                    continue;
                }
                _ => None,
            },
            _ if path.starts_with(PACKAGES) => match plan.read(&packages, &file, sha256)? {
                None => continue,
                record => Some(record),
            },
            _ if !store::is_kept(subject, &file) => None,
            _ if studio.store.shared.intact(subject, sha256)?.is_some() => Some(None),
            // Earlier releases kept a withdrawn document only as a version.
            Some(part) => plan.read(&log.history(*part)?, &file, sha256)?.map(Some),
            None => None,
        };
        files.extend(bring_back(plan, file, sha256, now, source));
    }
    Ok(files)
}

/// Plans for a file to come back, or lists it as missing. `source` is `None` if history lacks it.
fn bring_back(
    plan: &mut Plan,
    file: String,
    sha256: Digest,
    now: Option<&FileInfo>,
    source: Option<Option<Content>>,
) -> Option<Returning> {
    // What history cannot keep is not replaced.
    let is_free = now.is_none_or(|now| now.flaw.is_none() && now.on_disk.to_str().is_some());
    let Some(text) = source.filter(|_| is_free) else {
        plan.summary.missing.push(MissingFile { file, sha256 });
        return None;
    };
    let path = now.map_or_else(|| PathBuf::from(&file), |now| now.on_disk.clone());
    plan.summary.changes.push(LoggedChange::of_file(file, now.map(|now| now.digest), Some(sha256)));
    Some(Returning { path, sha256, text, replaces: now.cloned() })
}
