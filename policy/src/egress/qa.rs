//! The five-check QA, which holds only for the bytes that it judged.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Digest, Extra, Keyword, Refusal, Result, limits};

/// The fewest characters that count as evidence.
const EVIDENCE_CHARS: usize = 12;

keywords! {
    /// One of the five things that a QA looks at.
    Check {
        BriefAlignment = "brief_alignment", FactsAndSources = "facts_and_sources",
        RightsAndPrivacy = "rights_and_privacy", Craft = "craft", Delivery = "delivery",
    }
}

keywords! {
    /// How one check came out.
    Outcome { Pass = "pass", Fail = "fail", NotApplicable = "not_applicable" }
}

keywords! {
    /// Where a project's QA stands.
    Status { None = "none", Current = "current", Stale = "stale", Failed = "failed" }
}

/// One check's outcome, and what was seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    /// How it came out.
    pub status: Outcome,
    /// What was looked at, and found.
    pub evidence: String,
    #[serde(flatten)]
    extra: Extra,
}

impl Answer {
    /// An answer to one check.
    pub fn new(status: Outcome, evidence: String) -> Self {
        Self { status, evidence, extra: Extra::new() }
    }
}

/// The answers to the five checks.
pub type Checks = BTreeMap<Check, Answer>;

/// Files and their hashes, sorted by NFC path.
pub type Fingerprint = Vec<(String, Digest)>;

/// Refuses checks that are missing, wrongly marked as not applicable, or without evidence of their own.
pub fn validate(checks: &Checks, limitations: &[String]) -> Result<()> {
    let (mut faults, mut seen) = (Vec::new(), BTreeMap::new());
    for &check in Check::ALL {
        let Some(answer) = checks.get(&check) else {
            faults.push(format!("`{check}` is missing"));
            continue;
        };
        limits::chars(&format!("checks.{check}.evidence"), &answer.evidence, limits::NOTE_CHARS)?;
        let optional = matches!(check, Check::FactsAndSources | Check::RightsAndPrivacy);
        if answer.status == Outcome::NotApplicable && !optional {
            faults.push(format!("`{check}` is not_applicable, but takes only pass or fail"));
        }
        let evidence = crate::egress::files::folded(&answer.evidence);
        if evidence.chars().count() < EVIDENCE_CHARS {
            faults.push(format!(
                "`{check}` needs `evidence` of at least {EVIDENCE_CHARS} characters"
            ));
        } else if let Some(other) = seen.insert(evidence, check) {
            faults.push(format!("`{check}` has the same `evidence` as `{other}`"));
        }
    }
    if !faults.is_empty() {
        let hint = "Answer all five checks, each with what you looked at and what you found.";
        return Err(Refusal::invalid(format!("In `checks`: {}.", faults.join("; ")), hint));
    }
    limitations.iter().try_for_each(|text| limits::chars("limitations", text, limits::NOTE_CHARS))
}

/// Whether all five checks are answered, and none failed.
pub fn passed(checks: &Checks) -> bool {
    let holds = |check| checks.get(check).is_some_and(|answer| answer.status != Outcome::Fail);
    Check::ALL.iter().all(holds)
}

/// The status of a recorded QA. `objected` says whether a later verdict objects to the work.
pub fn status(checks: &Checks, judged: &Fingerprint, now: &Fingerprint, objected: bool) -> Status {
    if judged != now || objected {
        Status::Stale
    } else if passed(checks) {
        Status::Current
    } else {
        Status::Failed
    }
}
