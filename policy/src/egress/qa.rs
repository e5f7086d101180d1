//! The five-check QA, which holds only for the bytes that it judged.

use crate::prelude::*;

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

/// Whether all five checks are answered, and none failed.
pub fn passed(checks: &Checks) -> bool {
    let holds = |check| checks.get(check).is_some_and(|answer| answer.status != Outcome::Fail);
    Check::ALL.iter().all(holds)
}

/// What people call a check, in the owner's question and in `qa.md` alike.
pub fn check_name(language: Language, check: Check) -> &'static str {
    match check {
        Check::BriefAlignment => language.say("Alignment with the brief", "Соответствие брифу"),
        Check::FactsAndSources => language.say("Facts and sources", "Факты и источники"),
        Check::RightsAndPrivacy => language.say("Rights and privacy", "Права и личные данные"),
        Check::Craft => language.say("Craft", "Мастерство"),
        Check::Delivery => language.say("Delivery", "Комплектность"),
    }
}

/// What people call an outcome.
pub fn outcome_name(language: Language, outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Pass => language.say("pass", "пройдено"),
        Outcome::Fail => language.say("fail", "не пройдено"),
        Outcome::NotApplicable => language.say("not applicable", "не применимо"),
    }
}
