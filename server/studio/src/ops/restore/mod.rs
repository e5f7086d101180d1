//! The owner's `restore`: brings a project, or the memory, back to an earlier commit.

mod plan;

use std::collections::HashMap;

use std::path::Path;

use hermes_studio_policy::gates::permit::Scope;
use hermes_studio_policy::gates::{self, Permit};
use hermes_studio_policy::model::inventory::{DELIVERABLES, EXPORTS, PACKAGES, WITHHELD};
use hermes_studio_policy::model::records::Manifest;

pub use self::plan::{MissingFile, Restored};
use self::plan::{Plan, Present};
use super::prelude::*;
use crate::clock;
use crate::records;
use crate::store::{self, Content, Log, LoggedChange, Part};

/// The records of packages and the withdrawn documents that come back, each with its path.
type OtherFiles = Vec<(String, Content)>;

/// The owner's `restore`.  `at` is a sequence number or a time, and by
/// default the last commit.
pub fn owner_restore(
    owner: Owner,
    studio: &Studio,
    subject: &Subject,
    at: Option<&str>,
    dry_run: bool,
) -> Result<Restored> {
    studio.check_folders()?;
    let call = (!dry_run).then(|| Call::new("restore").by(Authority::Confirmed));
    let mut restored = match subject {
        Subject::Project(slug) => restore_project(owner, studio, slug, at, call)?,
        Subject::Memory => restore_memory(owner, studio, at, call)?,
        Subject::Library => return Err(Refusal::bug("The library has no restore.")),
    };
    restored.dry_run = dry_run;
    restored.changed = !dry_run && !restored.changes.is_empty();
    // Undoing the return of a whole project would only empty it again.
    let is_new = |it: &LoggedChange| {
        it.section == Some(Part::Section(Section::Project)) && it.before.is_none()
    };
    if restored.changed && !restored.changes.iter().any(is_new) {
        restored.undo = studio.store.last_sequence(subject)?.checked_sub(1);
    }
    Ok(restored)
}

/// Without a `call`, it only works out what would change.
fn restore_project(
    owner: Owner,
    studio: &Studio,
    slug: &Slug,
    at: Option<&str>,
    call: Option<Call>,
) -> Result<Restored> {
    let store = &studio.store;
    let has_folder = store.shared.folder_names()?.iter().any(|name| name == slug.as_str());
    let Some(call) = call else {
        let project = has_folder.then(|| store.read_unchecked(slug)).transpose()?;
        return Ok(plan_project(studio, slug, project.as_ref(), at)?.0.summary);
    };
    let writable = studio.writable()?;
    let tx = has_folder.then(|| store.begin_repair(writable, slug, call)).transpose()?;
    let (plan, files) = plan_project(studio, slug, tx.as_deref(), at)?;
    let mut tx = tx.map_or_else(|| store.begin_new(writable, slug, call), Ok)?;
    for (path, content) in &files {
        tx.stage_file(path.as_ref(), &content.bytes[..])?;
    }
    tx.run(|tx| ask_gate(owner, tx.scope(), &plan, &files), |_| Ok(()))?;
    Ok(plan.summary)
}

fn restore_memory(
    owner: Owner,
    studio: &Studio,
    at: Option<&str>,
    call: Option<Call>,
) -> Result<Restored> {
    let folder = call.map(|_| studio.lock_folder(Subject::Memory)).transpose()?;
    let present = studio.store.shared.memory_file()?.map(|content| (Part::Memory, content));
    let log = studio.store.log(&Subject::Memory)?;
    let plan = Plan::new(&log, &Subject::Memory, at, Present::from_iter(present), &[Part::Memory])?;
    if let (Some((folder, call)), Some(Some(memory))) =
        (folder.zip(call), plan.new.get(&Part::Memory))
    {
        folder.commit(gates::owner_restore_memory(owner, memory.bytes.clone()), call, &[])?;
    }
    Ok(plan.summary)
}

/// `project` is `None` if its folder is gone.
fn plan_project(
    studio: &Studio,
    slug: &Slug,
    project: Option<&Project<'_>>,
    at: Option<&str>,
) -> Result<(Plan, OtherFiles)> {
    let subject = Subject::Project(slug.clone());
    let (log, mut present) = (studio.store.log(&subject)?, Present::new());
    if log.entries.is_empty() && project.is_none() {
        studio.store.read_unchecked(slug)?;
    }
    let (mut parts, mut unreadable) = (Vec::new(), Vec::new());
    for &section in Section::ALL {
        match project.map_or(Ok(None), |project| project.content(section)) {
            Ok(content) => {
                parts.push(Part::Section(section));
                present.extend(content.map(|content| (Part::Section(section), content)));
            }
            Err(refusal) if refusal.code == Code::Io => return Err(refusal),
            // History could not keep it, so it is not replaced.
            Err(refusal) => {
                unreadable.push(format!("{} Move it away, and restore again.", refusal.message))
            }
        }
    }
    let mut plan = Plan::new(&log, &subject, at, present, &parts)?;
    plan.summary.damaged.extend(unreadable);
    let manifest = Part::Section(Section::Project);
    if parts.contains(&manifest)
        && plan
            .outcome(manifest)
            .is_none_or(|content| at.is_none() && !plan::is_readable(manifest, content))
    {
        let bytes = records::encode(&Manifest::new(slug, slug.as_str(), &clock::now()))?;
        plan.set(manifest, Some(Content::new(bytes, manifest.path().into())));
        plan.summary.lacks.push("project.json is made anew, with the slug as its title.".into());
    }
    plan.warn_of_lost_verdicts();
    let files = plan_files(&log, project, &mut plan)?;
    Ok((plan, files))
}

/// Lists the media that is missing, and gives the other files that history can bring back.
fn plan_files(log: &Log<'_>, project: Option<&Project<'_>>, plan: &mut Plan) -> Result<OtherFiles> {
    let (entries, mut files) = (&log.entries[..=plan.position], Vec::new());
    let (packages, mut withdrawn) = (log.history(Part::Packages)?, HashMap::new());
    for change in entries.iter().flat_map(|entry| &entry.changes).filter(|it| it.after.is_none()) {
        withdrawn.extend(change.before.zip(change.section));
    }
    for (file, sha256) in store::files_after(entries) {
        let path = Path::new(&file);
        let present = |project: &Project<'_>| match project.inventory()?.get(&file) {
            Some(known) => Ok(known.sha256()),
            None => project.hash_of_file(path),
        };
        if path.starts_with(EXPORTS) || project.map(present).transpose()?.flatten() == Some(sha256)
        {
            continue;
        }
        let is_free = !project.map_or(Ok(false), |project| project.exists(path))?;
        let content = match withdrawn.get(&sha256) {
            _ if path.starts_with(PACKAGES) && !is_free => None,
            _ if path.starts_with(PACKAGES) => plan.read(&packages, &file, sha256)?,
            Some(part) if path.starts_with(WITHHELD) && is_free => {
                plan.read(&log.history(*part)?, &file, sha256)?
            }
            _ if is_withdrawn(project, path, sha256)? => {
                plan.summary.warnings.push(format!(
                    "{file} was withdrawn later, and stays in {WITHHELD}/. Ask the agent to reinstate it."
                ));
                continue;
            }
            _ => {
                plan.summary.missing.push(MissingFile { file, sha256 });
                continue;
            }
        };
        if let Some(content) = content {
            plan.summary.changes.push(LoggedChange::of_file(file.clone(), None, Some(sha256)));
            files.push((file, content));
        }
    }
    Ok(files)
}

/// Whether the deliverable that was at `path` now lies in `withheld/`, under the same name.
fn is_withdrawn(project: Option<&Project<'_>>, path: &Path, sha256: Digest) -> Result<bool> {
    let (Some(project), Ok(name)) = (project, path.strip_prefix(DELIVERABLES)) else {
        return Ok(false);
    };
    Ok(project.hash_of_file(&Path::new(WITHHELD).join(name))? == Some(sha256))
}

fn ask_gate(owner: Owner, scope: Scope, plan: &Plan, files: &OtherFiles) -> Result<Permit> {
    let (mut writes, mut removed) = (Vec::new(), Vec::new());
    for (part, content) in &plan.new {
        match (*part, content) {
            (Part::Section(section), Some(content)) => {
                writes.push((section, content.bytes.clone()))
            }
            (Part::Section(section), None) => removed.push(section),
            _ => {}
        }
    }

    let files = files.iter().map(|(path, content)| (path.into(), content.digest));
    gates::owner_restore(owner, scope, writes, &removed, files)
}
