//! Recording the QA, and the owner's approval.

use crate::authority::objections::{State, StudioVerdicts};
use crate::authority::{approval, objections, question, rules, verdicts};
use crate::egress::delivery::structure;
use crate::egress::summary::QaSummary;
use crate::prelude::*;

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
/// unless the new one has at least its authority and judges all the same bytes. A pass of
/// other bytes closes it, and leaves its own barred.
pub fn qa<P: Facts>(
    project: &P,
    new: &NewQa<'_>,
    consent: Consent,
    expected: &Revision,
) -> Result<Ruling> {
    if new.reviewer.provenance == Provenance::Client {
        let hint = "Record the client's words with the action \"feedback\".";
        let message = "A QA is the agent's or the owner's, never a client's.";
        return Err(Refusal::invalid(message, hint));
    }
    let (earlier, structure) = (project.record::<QaRecord>()?, structure(project)?);
    consent.check_revision(project, expected)?;
    if qa::passed(new.checks) {
        let broken = rules::blockers(project, &StudioVerdicts::beside(project)?)?;
        let blockers = structure.blockers.into_iter().chain(broken);
        consent.explain(Refusal::if_blocked(QA_NEEDS_STRUCTURE, blockers))?;
    }
    let (authority, judged) = (consent.authority(new.reviewer), project.inventory()?.judged());
    let extra = earlier.as_ref().map(|earlier| earlier.extra.clone()).unwrap_or_default();
    let leaving = objections::leaving_hashes(&judged);
    let (passed, failures) = (qa::passed(new.checks), objections::failed_qas(project)?);
    let (undone, mut earlier_failures): (Vec<_>, Vec<_>) = failures.into_iter().partition(|it| {
        authority.can_undo(it.authority)
            && (it.files == leaving || passed && it.files.is_subset(&leaving))
    });
    let mut ended = undone.first().map(|failed| failed.reason.clone());
    for failed in earlier_failures.iter_mut().filter(|failed| !failed.closed) {
        failed.closed = passed && authority.can_undo(failed.authority);
        ended = ended.or(failed.closed.then(|| failed.reason.clone()));
    }
    let id = objections::qa_id(hash_of_files(&project.inventory()?.files));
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
        id: (authority.is_owners() && !passed).then_some(id),
        earlier_failures,
        extra,
    };

    let text = P::qa_text(&QaSummary::of(&project.manifest()?.title, &record, None));
    let writes = vec![(Section::QaMetadata, records::encode(&record)?), (Section::Qa, text.into())];
    consent.require(
        || question::about_qa(project, &record, ended.as_deref()),
        Permit::sections(project, writes)?,
    )
}

/// Permits the owner's approval of the files as they are now. It always needs their consent.
///
/// It closes each objection but those whose very bytes are still there: closing one of these would
/// let the next edit ship unseen.
pub fn approve(project: &impl Facts, consent: Consent, expected: &Revision) -> Result<Ruling> {
    let consent = consent.always();
    let earlier = project.record::<Approval>()?;
    consent.check_revision(project, expected)?;
    let open = objections::open(project, &StudioVerdicts::beside(project)?)?;
    let changed = open.iter().filter(|objection| objection.state == State::Changed);
    let changed = BTreeSet::from_iter(changed.map(|objection| objection.id.clone()));
    let (judged, mut failed) = (project.inventory()?.judged(), objections::failed_qas(project)?);
    let leaving = objections::leaving_hashes(&judged);
    failed.retain(|it| changed.contains(&it.id) && it.files.is_subset(&leaving));
    let added_to = BTreeSet::from_iter(failed.into_iter().map(|failed| failed.id));
    let is_current = approval::status(project)? == approval::Status::Current;
    let is_new = !is_current || !changed.is_empty();
    let mut approval = Approval {
        format: Format,
        recorded: project.now(),
        authority: Authority::Confirmed,
        title: Some(project.manifest()?.title.clone()),
        judged,
        closes: changed,
        lifts: added_to.clone(),
        extra: Default::default(),
    };
    if let Some(earlier) = earlier {
        approval.closes.extend(earlier.closes);
        approval.lifts.extend(earlier.lifts);
        approval.extra = earlier.extra;
        // Approving the same files again keeps the first date, and so the same package.
        if is_current {
            approval.recorded = earlier.recorded;
        }
    }
    let question = || question::about_approval(project, &open, &added_to);
    consent.require(question, Permit::record(project, is_new.then_some(&approval))?)
}
