//! The owner's `restore`: brings a project, or the memory, back to an earlier commit.

mod plan;

use std::io::Read;
use std::path::Path;

use hermes_studio_policy::gates::{self, Permitted};
use hermes_studio_policy::inventory::{EXPORTS, PACKAGES};
use hermes_studio_policy::records::{self, Manifest};

pub use self::plan::{MissingFile, Restored};
use self::plan::{Plan, Present};
use super::prelude::*;
use crate::clock;
use crate::store::{self, Call, Content, Log, LoggedChange, MEMORY, Part, Subject};

/// Records of packages that come back, each with its path in the project.
type PackageRecords = Vec<(String, Content)>;

/// The owner's `restore`. No MCP tool may call it. `at` is a sequence number or a time, and by
/// default the last commit.
pub fn owner_restore(
    studio: &Studio,
    subject: &Subject,
    at: Option<&str>,
    dry_run: bool,
) -> Result<Restored> {
    studio.check_folders()?;
    let call = (!dry_run).then(|| Call::new("restore").by(Authority::Confirmed));
    let mut restored = match subject {
        Subject::Project(slug) => restore_project(studio, slug, at, call)?,
        Subject::Memory => restore_memory(studio, at, call)?,
    };
    restored.dry_run = dry_run;
    restored.changed = !dry_run && !restored.changes.is_empty();
    if restored.changed {
        restored.undo = studio.store.last_sequence(subject)?.checked_sub(1);
    }
    Ok(restored)
}

/// Without a `call`, it only works out what would change.
fn restore_project(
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
    let (plan, packages) = plan_project(studio, slug, tx.as_deref(), at)?;
    let (permitted, removed) = ask_gate(slug, tx.as_deref(), &plan, &packages)?;
    if let Some(mut tx) = tx {
        let permit = tx.write(permitted)?;
        removed.into_iter().try_for_each(|section| tx.remove(section))?;
        for (path, record) in &packages {
            tx.add_package_record(path.into(), &record.bytes)?;
        }
        tx.commit(permit, ())?;
    } else {
        let mut copies = packages.iter().map(|(path, record)| {
            Ok((Path::new(path), Box::new(&record.bytes[..]) as Box<dyn Read>))
        });
        store::create(&store.shared, writable, slug, call, permitted, &mut copies, ())?;
    }
    Ok(plan.summary)
}

fn restore_memory(studio: &Studio, at: Option<&str>, call: Option<Call>) -> Result<Restored> {
    let folder = call.map(|_| studio.lock_folder(MEMORY)).transpose()?;
    let present = studio.store.shared.memory_file()?.map(|content| (Part::Memory, content));
    let log = studio.store.log(&Subject::Memory)?;
    let plan = Plan::new(&log, &Subject::Memory, at, Present::from_iter(present))?;
    if let (Some((folder, call)), Some(Some(memory))) =
        (folder.zip(call), plan.new.get(&Part::Memory))
    {
        folder.write_memory(
            gates::owner_restore_memory(&memory.bytes),
            memory.bytes.clone(),
            call,
        )?;
    }
    Ok(plan.summary)
}

/// `project` is `None` if its folder is gone.
fn plan_project(
    studio: &Studio,
    slug: &Slug,
    project: Option<&Project<'_>>,
    at: Option<&str>,
) -> Result<(Plan, PackageRecords)> {
    let subject = Subject::Project(slug.clone());
    let (log, mut present) = (studio.store.log(&subject)?, Present::new());
    if log.entries.is_empty() && project.is_none() {
        studio.store.read_unchecked(slug)?;
    }
    for (project, &section) in
        project.iter().flat_map(|it| Section::ALL.iter().map(move |section| (it, section)))
    {
        present.extend(project.content(section)?.map(|content| (Part::Section(section), content)));
    }
    let mut plan = Plan::new(&log, &subject, at, present)?;
    let manifest = Part::Section(Section::Project);
    if plan
        .outcome(manifest)
        .is_none_or(|content| at.is_none() && !plan::is_readable(manifest, content))
    {
        let bytes = records::encode(&Manifest::new(slug, slug.as_str(), &clock::now()))?;
        plan.set(manifest, Some(Content::new(bytes, manifest.path().into())));
        plan.summary.lacks.push("project.json is made anew, with the slug as its title.".into());
    }
    let packages = plan_files(&log, project, &mut plan)?;
    Ok((plan, packages))
}

/// Lists the media that is missing, and gives the records of packages that can come back.
fn plan_files(
    log: &Log<'_>,
    project: Option<&Project<'_>>,
    plan: &mut Plan,
) -> Result<PackageRecords> {
    let (history, mut packages) = (log.history(Part::Packages)?, Vec::new());
    for (file, sha256) in store::files_after(&log.entries[..=plan.position]) {
        let path = Path::new(&file);
        if path.starts_with(PACKAGES) {
            if !project.map_or(Ok(false), |project| project.exists(path))?
                && let Some(record) = plan.read(&history, &file, sha256)?
            {
                plan.summary.changes.push(LoggedChange::of_file(file.clone(), None, Some(sha256)));
                packages.push((file, record));
            }
        } else if !path.starts_with(EXPORTS) {
            let present = |project: &Project<'_>| match project.inventory()?.get(&file) {
                Some(known) => Ok(known.sha256()),
                None => project.hash_of_file(path),
            };
            if project.map(present).transpose()?.flatten() != Some(sha256) {
                plan.summary.missing.push(MissingFile { file, sha256 });
            }
        }
    }
    Ok(packages)
}

/// Gives the permit with the bytes to write, and the sections to remove.
fn ask_gate(
    slug: &Slug,
    project: Option<&Project<'_>>,
    plan: &Plan,
    packages: &PackageRecords,
) -> Result<(Permitted, Vec<Section>)> {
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
    let revision = project.map(Facts::revision).transpose()?;
    let packages = packages.iter().map(|(path, record)| (path.into(), record.digest));
    Ok((gates::owner_restore(slug, revision, writes, &removed, packages)?, removed))
}
