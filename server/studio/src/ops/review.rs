//! `review_project`: verdicts, the QA and the approval. And the owner's commands that do the same.

use hermes_studio_policy::authority::approval;
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::authority::verdicts::{Decision, Item, Provenance, Reviewer, Verdict};
use hermes_studio_policy::gates::{self, NewQa};
use hermes_studio_policy::model::records::FeedbackLog;

use super::prelude::*;

#[derive(Serialize)]
pub struct RecordedFeedback {
    pub verdicts: Vec<RecordedVerdict>,
    pub qa: qa::Status,
}

#[derive(Serialize)]
pub struct RecordedVerdict {
    pub id: String,
    pub target: Option<String>,
    pub decision: Option<Decision>,
    pub target_sha256: Option<Digest>,
    pub authority: Authority,
}

#[derive(Serialize)]
pub struct RecordedQa {
    pub qa: qa::Status,
    pub provenance: Provenance,
    pub authority: Authority,
}

#[derive(Serialize)]
pub struct Approved {
    pub approval: approval::Status,
    pub authority: Authority,
    pub qa: qa::Status,
    /// The files that would be copied into the package.
    pub files: Vec<ApprovedFile>,
}

#[derive(Serialize)]
pub struct ApprovedFile {
    pub path: String,
    pub bytes: u64,
    pub sha256: Option<Digest>,
}

#[derive(Serialize)]
pub struct Confirmed {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The objections to the same bytes that a `keep` has ended by being confirmed.
    pub lifted: Vec<Verdict>,
}

#[derive(Serialize)]
pub struct DatedVerdict {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Whether its target has changed or gone since it was given.
    pub outdated: bool,
    /// Whether a word of enough authority has ended it. Only a project's whole state tells this.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retracted: bool,
}

pub fn feedback(
    studio: &Studio,
    slug: &Slug,
    items: &[Item],
    reviewer: &Reviewer,
    consent: Consent,
    expected: &Revision,
) -> Result<Committed<RecordedFeedback>> {
    limits::not_empty("items", items)?;
    items.iter().try_for_each(|item| item.validate(reviewer))?;
    let name = if consent == Consent::NotWanted { "Feedback" } else { "ConfirmedFeedback" };
    let call = replay_key!(name, {"slug": slug, "items": items, "reviewer": reviewer, "expected_revision": expected}).of("review_project feedback").by(consent.authority(reviewer));
    let tx = studio.begin(slug, call, CachedHashes::All)?;
    let result = |project: &Project<'_>| latest_verdicts(project, items.len());
    let gate = |project: &Project<'_>| gates::feedback(project, items, reviewer, consent, expected);
    Ok(tx.run(gate, result)?.for_another(WITH_NEW_REVISION))
}

pub fn qa(
    studio: &Studio,
    slug: &Slug,
    new: &NewQa<'_>,
    consent: Consent,
    expected: &Revision,
) -> Result<Committed<RecordedQa>> {
    qa::validate(new.checks, new.limitations)?;
    let name = if consent == Consent::NotWanted { "Qa" } else { "ConfirmedQa" };
    let call = replay_key!(name, {"slug": slug, "checks": new.checks, "limitations": new.limitations, "reviewer": new.reviewer, "expected_revision": expected}).of("review_project qa").by(consent.authority(new.reviewer));
    let tx = studio.begin(slug, call, CachedHashes::None)?;
    let (provenance, authority) = (new.reviewer.provenance, consent.authority(new.reviewer));
    let result =
        |project: &Project<'_>| Ok(RecordedQa { qa: project.qa_status()?, provenance, authority });
    tx.run(|project| gates::qa(project, new, consent, expected), result)
}

pub fn approve(
    studio: &Studio,
    slug: &Slug,
    consent: Consent,
    expected: &Revision,
) -> Result<Committed<Approved>> {
    let call = replay_key!("Approve", {"slug": slug, "expected_revision": expected})
        .of("review_project approve")
        .by(Authority::Confirmed);
    let tx = studio.begin(slug, call, CachedHashes::None)?;
    tx.run(|project| gates::approve(project, consent, expected), approved)
}

/// The owner's `approve`. No MCP tool may call it.
pub fn owner_approve(studio: &Studio, slug: &Slug) -> Result<Committed<Approved>> {
    let tx = studio.begin(
        slug,
        replay_key!("OwnerApprove", {"slug": slug}).of("approve").by(Authority::Confirmed),
        CachedHashes::None,
    )?;
    tx.run(|project| gates::approve(project, Consent::CommandLine, project.revision()?), approved)
}

/// The owner's `confirm`. No MCP tool may call it.
pub fn owner_confirm(studio: &Studio, id: &str) -> Result<Committed<Confirmed>> {
    let (slug, found) = find_verdict(studio, id)?;
    let call = replay_key!("OwnerConfirm", {"id": found.id}).of("confirm").by(Authority::Confirmed);
    let tx = studio.begin(&slug, call, CachedHashes::All)?;
    let objections = |project: &Project<'_>| -> Result<Vec<Verdict>> {
        let (studio, log) =
            (StudioVerdicts::beside(project)?, project.list::<FeedbackLog>()?.verdicts);
        let against = studio.against(&slug, &log, &found.target_sha256.into_iter().collect());
        Ok(against.into_iter().map(|(_, verdict)| verdict.clone()).collect())
    };
    let before = objections(&tx)?;
    let result = |project: &Project<'_>| {
        let mut log = project.list::<FeedbackLog>()?.verdicts.into_iter();
        let verdict = log.find(|verdict| verdict.id == found.id).unwrap_or_else(|| found.clone());
        let still = objections(project)?;
        let lifted =
            before.into_iter().filter(|old| still.iter().all(|it| it.id != old.id)).collect();
        Ok(Confirmed { verdict, lifted })
    };
    tx.run(|project| gates::owner_confirm(project, &found.id), result)
}

/// The owner's `retract`. No MCP tool may call it. It gives the retracted verdict too.
pub fn owner_retract(
    studio: &Studio,
    id: &str,
    reason: &str,
) -> Result<(Verdict, Committed<RecordedFeedback>)> {
    let ((slug, found), reviewer) = (find_verdict(studio, id)?, Reviewer::owner(None)?);
    let mut item = Item::default();
    (item.retracts, item.reason) = (Some(found.id.clone()), reason.into());
    item.validate(&reviewer)?;
    let call = replay_key!("OwnerRetract", {"id": found.id, "reason": reason})
        .of("retract")
        .by(Authority::Confirmed);
    let gate = |project: &Project<'_>| {
        gates::feedback(project, &[item], &reviewer, Consent::CommandLine, project.revision()?)
    };
    let tx = studio.begin(&slug, call, CachedHashes::All)?;
    Ok((found, tx.run(gate, |project| latest_verdicts(project, 1))?))
}

/// The project's feedback log, oldest first.
pub(super) fn dated_verdicts(project: &Project<'_>) -> Result<Vec<DatedVerdict>> {
    let dated = |verdict: Verdict| {
        Ok(DatedVerdict {
            outdated: project.is_outdated(&verdict)?,
            retracted: false,
            verdict: verdict.with_authority(),
        })
    };
    project.list::<FeedbackLog>()?.verdicts.into_iter().map(dated).collect()
}

fn latest_verdicts(project: &Project<'_>, count: usize) -> Result<RecordedFeedback> {
    let log = project.list::<FeedbackLog>()?.verdicts;
    let earlier = log.len().saturating_sub(count);
    let recorded = |verdict: Verdict| RecordedVerdict {
        authority: verdict.authority(),
        id: verdict.id,
        target: verdict.item.target,
        decision: verdict.item.decision,
        target_sha256: verdict.target_sha256,
    };
    let verdicts = log.into_iter().skip(earlier).map(recorded).collect();
    Ok(RecordedFeedback { verdicts, qa: project.qa_status()? })
}

fn approved(project: &Project<'_>) -> Result<Approved> {
    let files = project.inventory()?.leaving();
    let files = files.map(|file| ApprovedFile {
        path: file.path.clone(),
        bytes: file.bytes,
        sha256: file.sha256(),
    });
    Ok(Approved {
        approval: approval::status(project)?,
        authority: Authority::Confirmed,
        qa: project.qa_status()?,
        files: files.collect(),
    })
}

/// The verdict with this id, and the project whose log holds it. That is the project that the id
/// names, unless its folder was renamed.
fn find_verdict(studio: &Studio, id: &str) -> Result<(Slug, Verdict)> {
    let (id, mut logs) = (id.trim(), studio.store.shared.logs(None)?);
    let is_named = |slug: &Slug| {
        id.split(':').next().is_some_and(|name| name.eq_ignore_ascii_case(slug.as_str()))
    };
    logs.sort_by_key(|(slug, _)| !is_named(slug));
    let mut known = Vec::new();
    for (slug, log) in logs {
        let log = if is_named(&slug) { log? } else { log.unwrap_or_default() };
        for verdict in log {
            if verdict.id.eq_ignore_ascii_case(id) {
                return Ok((slug, verdict.with_authority()));
            }
            known.push(verdict.id);
        }
    }
    let hint =
        "An id looks like my-project:V3. `hermes-studio status SLUG` lists a project's verdicts.";
    Err(Refusal::not_found("verdict", id, known, hint))
}
