//! `review_project`: verdicts, and the QA.

use hermes_studio_policy::verdicts::{self, Item, Reviewer, Verdict};
use hermes_studio_policy::{Digest, Refusal, Revision, Section, Slug, qa};
use serde_json::{Value, json};

use super::delivery;
use crate::settings::Language;
use crate::store::records::{FeedbackLog, Format, QaRecord};
use crate::store::{Project, Store, Transaction};
use crate::{clock, package};

pub(super) struct Review<'a> {
    pub(super) checks: &'a qa::Checks,
    pub(super) limitations: &'a [String],
    pub(super) reviewer: &'a Reviewer,
    pub(super) language: Language,
}

pub(super) fn feedback(
    store: &Store,
    mut tx: Transaction<'_>,
    items: &[Item],
    reviewer: &Reviewer,
    expected: &Revision,
) -> Result<Value, Refusal> {
    let mut log = tx.list::<FeedbackLog>()?;
    let mut resolved = Vec::new();
    for mut item in items.iter().cloned() {
        let hash = item.target.as_mut().map(|target| resolve_target(&tx, target)).transpose()?;
        if let Some(id) = &mut item.retracts {
            let retracted = find_verdict(store, (&tx.slug, &log), id)?;
            verdicts::check_retraction(&retracted, reviewer)?;
            *id = retracted.id;
        }
        resolved.push((item, hash));
    }
    let known = log.verdicts.len();
    let seen = tx.record::<QaRecord>()?.map_or(0, |qa| qa.verdicts_seen);
    let seen = match known {
        0 => seen.max(last_number_elsewhere(store, &tx.slug)?),
        _ => seen,
    };
    let permit = verdicts::record(
        (&tx.slug, &mut log.verdicts, seen),
        resolved,
        reviewer,
        &clock::now(),
        tx.claim(expected),
    )?;
    tx.put(&log)?;

    let brief = |verdict: &Verdict| json!({"id": verdict.id, "target": verdict.item.target, "decision": verdict.item.decision, "target_sha256": verdict.target_sha256});
    let result = json!({"verdicts": Value::from_iter(log.verdicts[known..].iter().map(brief)), "qa": tx.qa_status()?});
    tx.commit(permit, result)
}

pub(super) fn qa(
    mut tx: Transaction<'_>,
    review: &Review<'_>,
    expected: &Revision,
) -> Result<Value, Refusal> {
    let earlier = tx.record::<QaRecord>()?;
    let structure = delivery::structure(&tx)?;
    let permit = qa::record(review.checks, structure.blockers, tx.claim(expected))?;

    let record = QaRecord {
        format: Format,
        recorded: clock::now(),
        reviewer: review.reviewer.clone(),
        identity_verified: false,
        independent: review.reviewer.provenance == verdicts::Provenance::User,
        language: review.language,
        video_generated: structure.video_generated,
        checks: review.checks.clone(),
        limitations: review.limitations.to_vec(),
        verdicts_seen: verdicts::sequence(&tx.list::<FeedbackLog>()?.verdicts),
        judged: tx.inventory()?.judged(),
        extra: earlier.map(|earlier| earlier.extra).unwrap_or_default(),
    };
    let text = package::qa_text(&tx.manifest()?.title, &record);
    tx.put(&record)?;
    tx.write(Section::Qa, text.into())?;
    let result = json!({"qa": tx.qa_status()?, "provenance": review.reviewer.provenance});
    tx.commit(permit, result)
}

/// A verdict with its `outdated` mark.
pub(super) fn show(project: &Project<'_>, verdict: &Verdict) -> Result<Value, Refusal> {
    let mut shown = json!(verdict);
    shown["outdated"] = project.is_outdated(verdict)?.into();
    Ok(shown)
}

/// Gives `target` the name that the log uses, and finds its hash.
fn resolve_target(project: &Project<'_>, target: &mut String) -> Result<Digest, Refusal> {
    let inventory = project.inventory()?;
    let Some(item) = inventory.find(target) else {
        let hint = "`target` is the kind of a saved document, or a file in deliverables/.";
        return Err(Refusal::not_found("document or artifact", target, inventory.targets(), hint));
    };
    *target = item.target().to_owned();
    Ok(item.digest)
}

/// The highest `n` of any `<own>:V<n>` that another project holds or retracts. A project that had
/// this slug before may have been renamed or deleted, and its ids must not be given out again.
fn last_number_elsewhere(store: &Store, own: &Slug) -> Result<usize, Refusal> {
    let prefix = format!("{own}:V");
    let others = store.list()?.0.into_iter().filter(|slug| slug != own);
    let last = others
        .filter_map(|slug| store.verdicts(&slug).ok())
        .flat_map(|log| log.verdicts)
        .flat_map(|verdict| [Some(verdict.id), verdict.item.retracts])
        .filter_map(|id| id?.strip_prefix(prefix.as_str())?.parse::<u32>().ok())
        .max();
    Ok(last.map_or(0, |number| number as usize))
}

/// The verdict `id`: `<slug>:V<n>` of any project, or `V<n>` of this one.
fn find_verdict(
    store: &Store,
    (own, log): (&Slug, &FeedbackLog),
    id: &str,
) -> Result<Verdict, Refusal> {
    let id = if id.contains(':') { id.trim().to_owned() } else { format!("{own}:{}", id.trim()) };
    let among = |log: &FeedbackLog| {
        log.verdicts.iter().find(|verdict| verdict.id.eq_ignore_ascii_case(&id)).cloned()
    };
    if let Some(verdict) = among(log) {
        return Ok(verdict);
    }
    // An id keeps the slug that its project had, so after a rename any project may hold it.
    let mut slugs = store.list()?.0;
    slugs.sort_by_key(|slug| !id.starts_with(&format!("{slug}:")));
    let mut known = Vec::new();
    for slug in &slugs {
        let log = match store.verdicts(slug) {
            Err(_) if !id.starts_with(&format!("{slug}:")) => continue,
            log => log?,
        };
        if let Some(verdict) = among(&log) {
            return Ok(verdict);
        }
        known.extend(
            log.verdicts
                .into_iter()
                .filter(|verdict| verdict.item.standing)
                .map(|verdict| verdict.id),
        );
    }
    Err(Refusal::not_found(
        "verdict",
        &id,
        known,
        "prompt_context gives the ids of the standing verdicts.",
    ))
}
