//! `review_project`: verdicts, and the QA.

use hermes_studio_policy::gates::{self, NewQa};
use hermes_studio_policy::records::FeedbackLog;
use hermes_studio_policy::verdicts::{Decision, Item, Provenance, Reviewer, Verdict};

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
}

#[derive(Serialize)]
pub struct RecordedQa {
    pub qa: qa::Status,
    pub provenance: Provenance,
}

#[derive(Serialize)]
pub struct DatedVerdict {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Whether its target has changed or gone since it was given.
    pub outdated: bool,
}

pub fn feedback(
    studio: &Studio,
    slug: &Slug,
    items: &[Item],
    reviewer: &Reviewer,
    expected: &Revision,
) -> Result<Committed<RecordedFeedback>> {
    limits::not_empty("items", items)?;
    items.iter().try_for_each(|item| item.validate(reviewer))?;
    let key = replay_key!("Feedback", {"slug": slug, "items": items, "reviewer": reviewer, "expected_revision": expected});
    let tx = studio.begin(slug, key, CachedHashes::All)?;
    let result = |project: &Project<'_>| {
        let log = project.list::<FeedbackLog>()?.verdicts;
        let earlier = log.len().saturating_sub(items.len());
        let recorded = |Verdict { id, item, target_sha256, .. }| RecordedVerdict {
            id,
            target: item.target,
            decision: item.decision,
            target_sha256,
        };
        let verdicts = log.into_iter().skip(earlier).map(recorded).collect();
        Ok(RecordedFeedback { verdicts, qa: project.qa_status()? })
    };
    let others = || studio.store.other_logs(slug);
    tx.run(|project| gates::feedback(project, others, items, reviewer, expected), result)
}

pub fn qa(
    studio: &Studio,
    slug: &Slug,
    new: &NewQa<'_>,
    expected: &Revision,
) -> Result<Committed<RecordedQa>> {
    qa::validate(new.checks, new.limitations)?;
    let key = replay_key!("Qa", {"slug": slug, "checks": new.checks, "limitations": new.limitations, "reviewer": new.reviewer, "expected_revision": expected});
    let tx = studio.begin(slug, key, CachedHashes::None)?;
    let provenance = new.reviewer.provenance;
    let result = |project: &Project<'_>| Ok(RecordedQa { qa: project.qa_status()?, provenance });
    tx.run(|project| gates::qa(project, new, expected), result)
}

/// The project's feedback log, oldest first.
pub(super) fn dated_verdicts(project: &Project<'_>) -> Result<Vec<DatedVerdict>> {
    let dated = |verdict| Ok(DatedVerdict { outdated: project.is_outdated(&verdict)?, verdict });
    project.list::<FeedbackLog>()?.verdicts.into_iter().map(dated).collect()
}
