//! The plain types that most modules speak of. None is this crate's own, so any module may use it.

pub(crate) use std::collections::{BTreeMap, BTreeSet, HashMap};
pub(crate) use std::path::{Path, PathBuf};

pub(crate) use hermes_studio_policy::authority::consent::Consent;
pub(crate) use hermes_studio_policy::authority::memory::{Statement, Topic};
pub(crate) use hermes_studio_policy::authority::objections::StudioVerdicts;
pub(crate) use hermes_studio_policy::authority::verdicts::{
    Decision, Provenance, Reviewer, Verdict,
};
pub(crate) use hermes_studio_policy::authority::{Authority, approval};
pub(crate) use hermes_studio_policy::confine::uploads::FileRole;
pub(crate) use hermes_studio_policy::egress::qa;
pub(crate) use hermes_studio_policy::gates::facts::Facts;
pub(crate) use hermes_studio_policy::gates::{Permit, Ruling};
pub(crate) use hermes_studio_policy::model::blocker::Blocker;
pub(crate) use hermes_studio_policy::model::budget::{Cost, Currency, Money};
pub(crate) use hermes_studio_policy::model::inventory::{
    DELIVERABLES, EXPORTS, FileInfo, WITHHELD, display_name, leaves,
};
pub(crate) use hermes_studio_policy::model::records::{
    Approval, Budget, CostLog, FeedbackLog, Manifest, QaRecord,
};
pub(crate) use hermes_studio_policy::model::stage::Stage;
pub(crate) use hermes_studio_policy::{
    Client, Code, Digest, Extra, Keyword, Owner, Reach, Refusal, Result, Revision, Section, Slug,
    TargetKind, gates, keywords,
};
pub(crate) use jiff::civil::Date;
pub(crate) use serde::{Deserialize, Serialize};
pub(crate) use serde_json::{Value, json};
pub(crate) use unicode_normalization::UnicodeNormalization;
