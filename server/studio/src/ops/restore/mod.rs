//! The owner's `restore`: brings a project, the memory or the library back to an earlier commit.

mod files;
mod lasting;
mod plan;

use hermes_studio_policy::gates::permit::Scope;

use self::files::Returning;
pub use self::plan::{MissingFile, Restored};
use self::plan::{Plan, Present};
use super::prelude::*;
use crate::records;
use crate::store::{Content, LoggedChange};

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
    // From here on a time is in UTC.
    let time = at.filter(|text| text.trim().parse::<u64>().is_err());
    let period = time.map(|text| crate::dates::period("at", text, &studio.zone())).transpose()?;
    let until = period.map(|(_, last)| last.to_string());
    let at = until.as_deref().or(at);
    let call = (!dry_run).then(|| Call::new("restore").by(Authority::Confirmed));
    let mut restored = match subject {
        Subject::Project(slug) => restore_project(owner, studio, slug, at, call)?,
        Subject::Memory => restore_memory(owner, studio, at, call)?,
        Subject::Library => restore_library(owner, studio, at, call)?,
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
    for file in &files {
        file.replaces.iter().try_for_each(|old| tx.replace_file(old))?;
        match &file.text {
            Some(content) => tx.stage_file(&file.path, &content.bytes[..])?,
            None => tx.stage_file(
                &file.path,
                files::open(studio, &Subject::Project(slug.clone()), file.sha256)?,
            )?,
        };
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

fn restore_library(
    owner: Owner,
    studio: &Studio,
    at: Option<&str>,
    call: Option<Call>,
) -> Result<Restored> {
    let subject = Subject::Library;
    let folder = call.map(|_| studio.lock_folder(Subject::Library)).transpose()?;
    let log = studio.store.log(&subject)?;
    let mut plan = Plan::new(&log, &subject, at, Present::new(), &[])?;
    let files = files::of_library(studio, &log, &mut plan)?;
    if let Some((folder, call)) = folder.zip(call) {
        let permit = gates::owner_restore_library(owner, files.iter().map(Returning::named));
        folder.commit_files(permit, call, |sha256| files::open(studio, &subject, sha256))?;
    }
    Ok(plan.summary)
}

/// `project` is `None` if its folder is gone.
fn plan_project(
    studio: &Studio,
    slug: &Slug,
    project: Option<&Project<'_>>,
    at: Option<&str>,
) -> Result<(Plan, Vec<Returning>)> {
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
    if at.is_some() {
        lasting::carry_over(&log, &parts, &mut plan)?;
    }
    let files = files::of_project(studio, &subject, &log, project, at.is_none(), &mut plan)?;
    Ok((plan, files))
}

fn ask_gate(owner: Owner, scope: Scope, plan: &Plan, files: &[Returning]) -> Result<Permit> {
    let (mut writes, mut removed) = (Vec::new(), Vec::new());
    for (part, content) in &plan.new {
        let Part::Section(section) = *part else { continue };
        match content {
            Some(content) => writes.push((section, content.bytes.clone())),
            None => removed.push(section),
        }
    }
    gates::owner_restore(owner, scope, writes, &removed, files.iter().map(Returning::named))
}
