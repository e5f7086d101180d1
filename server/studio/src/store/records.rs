//! The JSON records of a project, in format 1. Each keeps the fields that it does not know.

use std::collections::BTreeSet;

use hermes_studio_policy::budget::{Cost, Currency, Money};
use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::tasks::Task;
use hermes_studio_policy::verdicts::{Reviewer, Verdict};
use hermes_studio_policy::{Code, Extra, Refusal, Section, TargetKind, qa};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::settings::Language;
use crate::text;

pub(super) const REPAIR: &str = "The file is left as it is, and other projects still work. \
    Ask the owner to mend it or to restore it from a backup.";

pub(crate) trait Record: Serialize + DeserializeOwned {
    const SECTION: Section;

    /// What is wrong with a record that has the right shape.
    fn fault(&self) -> Option<String> {
        None
    }
}

/// The `format` field. A newer one does not parse, so its record is never overwritten.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(into = "u64", try_from = "u64")]
pub(crate) struct Format;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) format: Format,
    /// For people. The folder's name is what counts.
    #[serde(default)]
    pub(crate) slug: String,
    pub(crate) title: String,
    pub(crate) created: String,
    pub(crate) stage: Stage,
    #[serde(default)]
    pub(crate) target_kind: Option<TargetKind>,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TaskList {
    format: Format,
    pub(crate) tasks: Vec<Task>,
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Budget {
    format: Format,
    pub(crate) currency: Currency,
    pub(crate) cap: Money,
    /// Every change of the cap, oldest first.
    #[serde(default)]
    pub(crate) changes: Vec<Value>,
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct CostLog {
    format: Format,
    pub(crate) costs: Vec<Cost>,
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct FeedbackLog {
    format: Format,
    pub(crate) verdicts: Vec<Verdict>,
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct QaRecord {
    pub(crate) format: Format,
    pub(crate) recorded: String,
    #[serde(flatten)]
    pub(crate) reviewer: Reviewer,
    /// Always false: a provenance is only what the caller claims.
    pub(crate) identity_verified: bool,
    /// False for a self-review.
    pub(crate) independent: bool,
    /// That of `qa.md`, so that a change of settings does not change a package.
    pub(crate) language: Language,
    pub(crate) video_generated: bool,
    pub(crate) checks: qa::Checks,
    pub(crate) limitations: Vec<String>,
    /// The feedback log's last sequence number at the time. Verdicts past it came later.
    pub(crate) verdicts_seen: usize,
    pub(crate) judged: qa::Fingerprint,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

impl Budget {
    pub(crate) fn new(currency: Currency, cap: Money) -> Self {
        Self { format: Format, currency, cap, changes: Vec::new(), extra: Extra::new() }
    }
}

impl Record for Manifest {
    const SECTION: Section = Section::Project;
}

impl Record for TaskList {
    const SECTION: Section = Section::Tasks;

    fn fault(&self) -> Option<String> {
        let mut ids = BTreeSet::new();
        let twin = self.tasks.iter().find(|task| !ids.insert(&task.id))?;
        Some(format!("two tasks have the id {:?}", twin.id))
    }
}

impl Record for Budget {
    const SECTION: Section = Section::Budget;
}

impl Record for CostLog {
    const SECTION: Section = Section::Costs;
}

impl Record for FeedbackLog {
    const SECTION: Section = Section::FeedbackLog;
}

impl Record for QaRecord {
    const SECTION: Section = Section::QaMetadata;
}

/// Reads a record. `path` names it in the refusal.
pub(crate) fn parse<R: Record>(bytes: &[u8], path: &str) -> Result<R, Refusal> {
    let read = || {
        let text = text::decode(bytes).map_err(|cause| format!("it {cause}"))?;
        let record: R = serde_json::from_str(&text)
            .map_err(|error| newer_format(text.as_bytes()).unwrap_or_else(|| error.to_string()))?;
        record.fault().map_or(Ok(record), Err)
    };
    read().map_err(|cause| damaged(path, &cause))
}

/// Writes JSON that people can read and that git can compare.
pub(crate) fn encode(record: &impl Serialize) -> Result<Vec<u8>, Refusal> {
    let mut bytes = serde_json::to_vec_pretty(record).map_err(|error| {
        Refusal::new(Code::Internal, format!("A record is not JSON: {error}."), "Report this bug.")
    })?;
    bytes.push(b'\n');
    Ok(bytes)
}

pub(super) fn damaged(path: &str, cause: &str) -> Refusal {
    Refusal::new(Code::Corrupt, format!("{path} cannot be read: {cause}."), REPAIR)
}

/// The complaint about JSON whose `format` is not ours, whatever else it holds.
pub(super) fn newer_format(bytes: &[u8]) -> Option<String> {
    let value: Value = serde_json::from_slice(bytes).ok()?;
    Format::try_from(value["format"].as_u64()?).err()
}

impl From<Format> for u64 {
    fn from(_: Format) -> Self {
        1
    }
}

impl TryFrom<u64> for Format {
    type Error = String;

    fn try_from(number: u64) -> Result<Self, String> {
        match number {
            1 => Ok(Self),
            _ => Err(format!(
                "its format is {number}, and this hermes-studio knows only 1; a newer release may read it"
            )),
        }
    }
}
