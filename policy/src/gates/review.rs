//! Recording verdicts and the QA.

use std::collections::BTreeSet;

use super::permitted::{Permitted, check_revision};
use crate::delivery::structure;
use crate::facts::Facts;
use crate::package::qa_text;
use crate::records::{self, FeedbackLog, Format, QaRecord};
use crate::verdicts::{self, Item, Provenance, Reviewer, Verdict};
use crate::{Digest, Extra, Refusal, Result, Revision, Section, Slug, qa};

pub(crate) const QA_NEEDS_STRUCTURE: &str = "A passing QA needs a passing structural check";

/// Another project's verdicts, or why they cannot be read.
pub type OtherLog = (Slug, Result<Vec<Verdict>>);

/// A QA as the caller sends it.
pub struct NewQa<'a> {
    pub checks: &'a qa::Checks,
    pub limitations: &'a [String],
    pub reviewer: &'a Reviewer,
}

/// Permits adding a verdict to the log for each of `items`, bound to its target's present hash.
/// `other_logs` is called only if the other projects matter.
pub fn feedback(
    project: &impl Facts,
    other_logs: impl FnOnce() -> Result<Vec<OtherLog>>,
    items: &[Item],
    reviewer: &Reviewer,
    expected: &Revision,
) -> Result<Permitted> {
    let (slug, mut log) = (project.slug(), project.list::<FeedbackLog>()?);
    let is_first = log.verdicts.is_empty();
    let retracts = items.iter().any(|item| item.retracts.is_some());
    let others = if is_first || retracts { other_logs()? } else { Vec::new() };
    let mut resolved = Vec::new();
    for mut item in items.iter().cloned() {
        let hash =
            item.target.as_mut().map(|target| resolve_target(project, target)).transpose()?;
        if let Some(id) = &mut item.retracts {
            let retracted = find_verdict(slug, &log.verdicts, &others, id)?;
            verdicts::check_retraction(retracted, reviewer)?;
            id.clone_from(&retracted.id);
        }
        resolved.push((item, hash));
    }
    // New verdicts are numbered past the last that the QA saw, so that none passes for an earlier one.
    let seen = project.record::<QaRecord>()?.map_or(0, |qa| qa.verdicts_seen);
    let last = if is_first { seen.max(last_number_elsewhere(slug, &others)) } else { seen };
    check_revision(expected, project.revision()?)?;
    append(&mut log.verdicts, slug, last, resolved, reviewer, &project.now());
    Permitted::record(project, Some(&log))
}

/// Permits a QA of the files as they are now. While the structural check has a blocker, only a
/// QA that fails is permitted.
pub fn qa(project: &impl Facts, new: &NewQa<'_>, expected: &Revision) -> Result<Permitted> {
    let (earlier, structure) = (project.record::<QaRecord>()?, structure(project)?);
    check_revision(expected, project.revision()?)?;
    if qa::passed(new.checks) {
        Refusal::if_blocked(QA_NEEDS_STRUCTURE, structure.blockers)?;
    }
    let record = QaRecord {
        format: Format,
        recorded: project.now(),
        reviewer: new.reviewer.clone(),
        identity_verified: false,
        independent: new.reviewer.provenance == Provenance::User,
        language: project.settings().language,
        video_generated: structure.video_generated,
        checks: new.checks.clone(),
        limitations: new.limitations.to_vec(),
        verdicts_seen: verdicts::sequence(&project.list::<FeedbackLog>()?.verdicts),
        judged: project.inventory()?.judged(),
        extra: earlier.map(|earlier| earlier.extra).unwrap_or_default(),
    };
    let text = qa_text(&project.manifest()?.title, &record);
    let writes = vec![(Section::QaMetadata, records::encode(&record)?), (Section::Qa, text.into())];
    Permitted::sections(project, writes)
}

/// Adds verdicts to the log, numbered past its own last and past `last`.
pub(crate) fn append(
    log: &mut Vec<Verdict>,
    slug: &Slug,
    last: usize,
    items: Vec<(Item, Option<Digest>)>,
    reviewer: &Reviewer,
    now: &str,
) {
    let numbers = verdicts::sequence(log).max(last).saturating_add(1)..=usize::MAX;
    for ((item, target_sha256), number) in items.into_iter().zip(numbers) {
        let id = format!("{slug}:V{number}");
        let (reviewer, recorded, extra) = (reviewer.clone(), now.to_owned(), Extra::new());
        log.push(Verdict { id, item, target_sha256, reviewer, recorded, extra });
    }
}

/// Gives `target` the name that the log uses, and finds its hash.
fn resolve_target(project: &impl Facts, target: &mut String) -> Result<Digest> {
    let inventory = project.inventory()?;
    let Some(file) = inventory.find(target) else {
        let hint = "`target` is the kind of a saved document, or a file in deliverables/.";
        return Err(Refusal::not_found("document or artifact", target, inventory.targets(), hint));
    };
    *target = file.target().to_owned();
    Ok(file.digest)
}

/// The highest `n` of any `<own>:V<n>` that another project holds or retracts. A project that had
/// this slug before may have been renamed or deleted, and its ids must not be given out again.
fn last_number_elsewhere(own: &Slug, others: &[OtherLog]) -> usize {
    let prefix = format!("{own}:V");
    let verdicts = others.iter().flat_map(|(_, log)| log.iter().flatten());
    let ids = verdicts.flat_map(|verdict| [Some(&verdict.id), verdict.item.retracts.as_ref()]);
    let numbers = ids.filter_map(|id| id?.strip_prefix(&prefix)?.parse::<u32>().ok());
    numbers.max().unwrap_or(0) as usize
}

/// The verdict `id`: `<slug>:V<n>` of any project, or `V<n>` of this one.
fn find_verdict<'a>(
    own: &Slug,
    log: &'a [Verdict],
    others: &'a [OtherLog],
    id: &str,
) -> Result<&'a Verdict> {
    let id = if id.contains(':') { id.trim().to_owned() } else { format!("{own}:{}", id.trim()) };
    // The project that the id names is searched first. But an id keeps the slug that its project
    // had, so after a rename any project may hold it.
    let named = others.iter().find(|(slug, _)| id.starts_with(&format!("{slug}:")));
    let elsewhere = named.into_iter().chain(others).flat_map(|(_, log)| log.iter().flatten());
    let all = log.iter().chain(elsewhere);
    all.clone().find(|verdict| verdict.id.eq_ignore_ascii_case(&id)).ok_or_else(|| {
        if let Some((_, Err(unreadable))) = named {
            return unreadable.clone();
        }
        let standing = all.filter(|verdict| verdict.item.standing).map(|verdict| &verdict.id);
        let hint = "prompt_context gives the ids of the standing verdicts.";
        Refusal::not_found("verdict", &id, BTreeSet::from_iter(standing), hint)
    })
}
