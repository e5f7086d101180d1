//! Recording the QA, and the owner's approval.

use super::permit::{Permit, Ruling};
use crate::authority::Authority;
use crate::authority::consent::Consent;
use crate::authority::objections::{self, StudioVerdicts};
use crate::authority::verdicts::{self, Provenance, Reviewer};
use crate::authority::{approval, question};
use crate::egress::delivery::structure;
use crate::egress::qa;
use crate::egress::summary::QaSummary;
use crate::gates::facts::Facts;
use crate::model::records::{self, Approval, FeedbackLog, Format, QaRecord};
use crate::{Refusal, Result, Revision, Section};

const QA_NEEDS_STRUCTURE: &str = "A passing QA needs a passing structural check";

/// The most relayed failures that a QA record carries on.
const RELAYED_FAILURES: usize = 20;

/// A QA as the caller sends it.
pub struct NewQa<'a> {
    pub checks: &'a qa::Checks,
    pub limitations: &'a [String],
    pub reviewer: &'a Reviewer,
}

/// Permits a QA of the files as they are now. While the structural check has a blocker, only a
/// QA that fails is permitted.
///
/// It replaces the QA before it. But a failed QA of the owner's is carried on in the new record,
/// unless the new one has at least its authority and judges all the same bytes.
pub fn qa<P: Facts>(
    project: &P,
    new: &NewQa<'_>,
    consent: Consent,
    expected: &Revision,
) -> Result<Ruling> {
    let (earlier, structure) = (project.record::<QaRecord>()?, structure(project)?);
    consent.check_revision(project, expected)?;
    if qa::passed(new.checks) {
        consent.explain(Refusal::if_blocked(QA_NEEDS_STRUCTURE, structure.blockers))?;
    }
    let (authority, judged) = (consent.authority(new.reviewer), project.inventory()?.judged());
    let extra = earlier.as_ref().map(|earlier| earlier.extra.clone()).unwrap_or_default();
    let leaving = objections::leaving_hashes(&judged);
    let failures = earlier.map(objections::failed_qas).unwrap_or_default().into_iter();
    let (undone, mut earlier_failures): (Vec<_>, Vec<_>) = failures.partition(|failed| {
        failed.files.is_subset(&leaving) && authority.can_undo(failed.authority)
    });
    // An agent can relay any number of failures, and could lift each itself, so the oldest go.
    let mut relayed =
        earlier_failures.iter().filter(|it| it.authority < Authority::Confirmed).count();
    earlier_failures.retain(|failed| {
        let goes = failed.authority < Authority::Confirmed && relayed > RELAYED_FAILURES;
        relayed -= usize::from(goes);
        !goes
    });
    let record = QaRecord {
        format: Format,
        recorded: project.now(),
        reviewer: new.reviewer.clone(),
        authority: Some(authority),
        identity_verified: false,
        independent: new.reviewer.provenance == Provenance::User,
        language: project.settings().language,
        video_generated: structure.video_generated,
        video_notice: structure.video_notice,
        title: Some(project.manifest()?.title.clone()),
        discreet: true,
        checks: new.checks.clone(),
        limitations: new.limitations.to_vec(),
        verdicts_seen: verdicts::sequence(&project.list::<FeedbackLog>()?.verdicts),
        judged,
        earlier_failures,
        extra,
    };
    let undone = undone.first().map(|failed| failed.reason.as_str());

    let text = P::qa_text(&QaSummary::of(&project.manifest()?.title, &record, None));
    let writes = vec![(Section::QaMetadata, records::encode(&record)?), (Section::Qa, text.into())];
    consent.require(
        || question::about_qa(project, &record, undone),
        Permit::sections(project, writes)?,
    )
}

/// Permits the owner's approval of the files as they are now. It always needs their consent.
pub fn approve(project: &impl Facts, consent: Consent, expected: &Revision) -> Result<Ruling> {
    let consent = consent.always();
    let earlier = project.record::<Approval>()?;
    consent.check_revision(project, expected)?;
    let question = || {
        let objections = objections::standing(project, &StudioVerdicts::beside(project)?)?;
        question::about_approval(project, &objections)
    };
    let approval = Approval {
        format: Format,
        recorded: project.now(),
        authority: Authority::Confirmed,
        title: Some(project.manifest()?.title.clone()),
        judged: project.inventory()?.judged(),
        extra: earlier.map(|earlier| earlier.extra).unwrap_or_default(),
    };
    // Approving the same files again keeps the first date, and so the same package.
    let is_new = approval::status(project)? != approval::Status::Current;
    consent.require(question, Permit::record(project, is_new.then_some(&approval))?)
}
