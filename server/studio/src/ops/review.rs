//! `review_project`: verdicts, the QA and the approval. And the owner's commands that do the same.

use hermes_studio_policy::authority::verdicts::Item;
use hermes_studio_policy::gates::NewQa;

use super::prelude::*;

/// The arguments of `feedback`.
#[derive(Serialize)]
pub struct Feedback {
    pub slug: Slug,
    pub items: Vec<Item>,
    pub reviewer: Reviewer,
    pub expected_revision: Revision,
}

/// The arguments of `qa`.
#[derive(Serialize)]
pub struct Qa {
    pub slug: Slug,
    pub checks: qa::Checks,
    pub limitations: Vec<String>,
    pub reviewer: Reviewer,
    pub expected_revision: Revision,
}

/// The arguments of `approve`.
#[derive(Serialize)]
pub struct Approve {
    pub slug: Slug,
    pub expected_revision: Revision,
}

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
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
    args: &Feedback,
    consent: Consent,
) -> Result<Attempt<Committed<RecordedFeedback>>> {
    let Feedback { slug, items, reviewer, expected_revision } = args;
    limits::not_empty("items", items)?;
    items.iter().try_for_each(|item| forms::check_item(item, reviewer))?;
    let name = if consent == Consent::NotWanted { "Feedback" } else { "ConfirmedFeedback" };
    let call =
        Call::new("review_project feedback").keyed(name, args).by(consent.authority(reviewer));
    let outcome = studio.begin(slug, call, CachedHashes::All)?.run_or_ask(
        |tx| gates::feedback(tx.project(), items, reviewer, consent, expected_revision),
        |tx| latest_verdicts(tx, items.len()),
    );
    Ok(outcome?.map(|recorded| recorded.for_another(WITH_NEW_REVISION)))
}

pub fn qa(studio: &Studio, args: &Qa, consent: Consent) -> Result<Attempt<Committed<RecordedQa>>> {
    let Qa { slug, checks, limitations, reviewer, expected_revision } = args;
    forms::check_qa(checks, limitations)?;
    let (provenance, authority) = (reviewer.provenance, consent.authority(reviewer));
    let name = if consent == Consent::NotWanted { "Qa" } else { "ConfirmedQa" };
    let call = Call::new("review_project qa").keyed(name, args).by(authority);
    let new = NewQa { checks, limitations, reviewer };
    studio.begin(slug, call, CachedHashes::None)?.run_or_ask(
        |tx| gates::qa(tx.project(), &new, consent, expected_revision),
        |tx| Ok(RecordedQa { qa: tx.qa_status()?, provenance, authority }),
    )
}

pub fn approve(
    studio: &Studio,
    args: &Approve,
    consent: Consent,
) -> Result<Attempt<Committed<Approved>>> {
    let call = Call::new("review_project approve").keyed("Approve", args).by(Authority::Confirmed);
    let tx = studio.begin(&args.slug, call, CachedHashes::None)?;
    tx.run_or_ask(
        |tx| gates::approve(tx.project(), consent, &args.expected_revision),
        |tx| approved(tx),
    )
}

pub fn owner_approve(owner: Owner, studio: &Studio, slug: &Slug) -> Result<Committed<Approved>> {
    let call = Call::new("approve").keyed("OwnerApprove", &json!({"slug": slug}));
    let tx = studio.begin(slug, call.by(Authority::Confirmed), CachedHashes::None)?;
    let consent = Consent::CommandLine(owner);
    tx.run_or_ask(|tx| gates::approve(tx.project(), consent, tx.revision()?), |tx| approved(tx))?
        .unasked()
}

pub fn owner_confirm(owner: Owner, studio: &Studio, id: &str) -> Result<Committed<Confirmed>> {
    let (slug, found) = find_verdict(studio, id)?;
    let call = Call::new("confirm")
        .keyed("OwnerConfirm", &json!({"id": found.id}))
        .by(Authority::Confirmed);
    let tx = studio.begin(&slug, call, CachedHashes::All)?;
    let objections = |project: &Project<'_>| -> Result<Vec<Verdict>> {
        let bytes = found.target_sha256.into_iter().collect();
        let against = StudioVerdicts::beside(project)?.against(project, &bytes)?;
        Ok(against.into_iter().map(|(_, verdict)| verdict).collect())
    };
    let before = objections(&tx)?;
    let result = |project: &Transaction<'_>| {
        let mut log = project.list::<FeedbackLog>()?.verdicts.into_iter();
        let verdict = log.find(|verdict| verdict.id == found.id).unwrap_or_else(|| found.clone());
        let still = objections(project)?;
        let lifted =
            before.into_iter().filter(|old| still.iter().all(|it| it.id != old.id)).collect();
        Ok(Confirmed { verdict, lifted })
    };
    tx.run(|tx| gates::owner_confirm(owner, tx.project(), &found.id), result)
}

/// It gives the retracted verdict too.
pub fn owner_retract(
    owner: Owner,
    studio: &Studio,
    id: &str,
    reason: &str,
) -> Result<(Verdict, Committed<RecordedFeedback>)> {
    let ((slug, found), reviewer) = (find_verdict(studio, id)?, Reviewer::owner(None)?);
    let item = Item { retracts: Some(found.id.clone()), reason: reason.into(), ..Item::default() };
    forms::check_item(&item, &reviewer)?;
    let call =
        Call::new("retract").keyed("OwnerRetract", &json!({"id": found.id, "reason": reason}));
    let consent = Consent::CommandLine(owner);
    let outcome =
        studio.begin(&slug, call.by(Authority::Confirmed), CachedHashes::All)?.run_or_ask(
            |tx| gates::feedback(tx.project(), &[item], &reviewer, consent, tx.revision()?),
            |tx| latest_verdicts(tx, 1),
        );
    Ok((found, outcome?.unasked()?))
}

/// Whether a verdict's target has changed or gone since the verdict was given. A take stays.
pub fn is_outdated(project: &impl Facts, verdict: &Verdict) -> Result<bool> {
    let Some(target) = verdict.item.target.as_ref().filter(|_| !verdict.is_of_take()) else {
        return Ok(false);
    };
    Ok(project.inventory()?.hash_of(target) != verdict.target_sha256)
}

/// The project's feedback log, oldest first.
pub(super) fn dated_verdicts(project: &Project<'_>) -> Result<Vec<DatedVerdict>> {
    let dated = |verdict: Verdict| {
        Ok(DatedVerdict {
            outdated: is_outdated(project, &verdict)?,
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
        round: verdict.round,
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
    // A deleted project's verdicts still bind, but a decision about one is written in its folder.
    let has_it = |log: &Vec<Verdict>| log.iter().any(|it| it.id.eq_ignore_ascii_case(id));
    let kept = studio.store.shared.binding_logs(None)?;
    if let Some((slug, _)) = kept.iter().find(|(_, log)| log.as_ref().is_ok_and(has_it)) {
        let message = format!("Only history has {id}: projects/{slug} or its verdicts are gone.");
        let hint = format!(
            "Run `hermes-studio restore {slug}`, then this again. The result holds even if you \
             delete the folder afterwards."
        );
        return Err(Refusal::new(Code::NotFound, message, hint));
    }
    let hint =
        "An id looks like my-project:V3. `hermes-studio status SLUG` lists a project's verdicts.";
    Err(not_found("verdict", id, known, hint))
}
