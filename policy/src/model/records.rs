//! The JSON records of a project, in format 1. Each keeps the fields that it does not know.

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::egress::notice::VideoNotice;
use crate::prelude::*;

keywords! {
    /// The language of the texts that the server writes for people.
    Language { En = "en", Ru = "ru" }
}

impl Language {
    /// Whichever of the two is in this language.
    pub fn say<T>(self, en: T, ru: T) -> T {
        if self == Self::Ru { ru } else { en }
    }
}

/// The JSON content of one section.
pub trait Record: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The section whose file holds it.
    const SECTION: Section;

    /// What is wrong with a record that has the right shape.
    fn fault(&self) -> Option<String> {
        None
    }
}

/// The `format` field. A newer one does not parse, so its record is never overwritten.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(into = "u64", try_from = "u64")]
pub struct Format;

/// `project.json`: what a project is called, and where it stands.
#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub format: Format,
    /// Only for people to read. The project's real slug is the name of its folder.
    #[serde(default)]
    pub slug: String,
    pub title: String,
    pub created: String,
    pub stage: Stage,
    #[serde(default)]
    pub target_kind: Option<TargetKind>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// `budget.json`: the cap, and how it came to be.
#[derive(Clone, Serialize, Deserialize)]
pub struct Budget {
    format: Format,
    pub currency: Currency,
    pub cap: Money,
    /// The changes of the cap, oldest first. They stay raw JSON, so that an entry that the owner
    /// edited by hand is kept as it is.
    #[serde(default)]
    pub changes: Vec<Box<RawValue>>,
    #[serde(flatten)]
    extra: Extra,
}

/// `costs.json`. A cost is never removed from it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CostLog {
    format: Format,
    pub costs: Vec<Cost>,
    #[serde(flatten)]
    extra: Extra,
}

/// `feedback-log.json`: the verdicts, oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FeedbackLog {
    format: Format,
    pub verdicts: Vec<Verdict>,
    #[serde(flatten)]
    extra: Extra,
}

/// `qa.json`: the latest QA, bound to the bytes that it judged.
#[derive(Clone, Serialize, Deserialize)]
pub struct QaRecord {
    pub format: Format,
    pub recorded: String,
    #[serde(flatten)]
    pub reviewer: Reviewer,
    /// Read it with [`Self::authority`]. The first release did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub authority: Option<Authority>,
    /// Always false: a provenance is only what the caller claims.
    pub identity_verified: bool,
    /// False for a self-review.
    pub independent: bool,
    /// The language of `qa.md`. It is stored so that a change of settings does not change a package.
    pub language: Language,
    pub video_generated: bool,
    /// What the delivery declared about a video that it does not hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub video_notice: Option<VideoNotice>,
    /// The project's title at the time. The first release did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Whether its package is named after the title, and speaks of a video only as far as the files
    /// and the notices do. Earlier releases did neither, and their packages must not change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub discreet: bool,
    pub checks: qa::Checks,
    pub limitations: Vec<String>,
    /// The feedback log's last sequence number at the time. Verdicts past it came later.
    pub verdicts_seen: usize,
    pub judged: qa::Fingerprint,
    /// For the owner's failed QA, the name by which an approval closes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The owner's failed QAs that this one replaced, but could not undo.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_failures: Vec<FailedQa>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// A failed QA of the owner's.
#[derive(Clone, Serialize, Deserialize)]
pub struct FailedQa {
    #[serde(default)]
    pub id: String,
    pub authority: Authority,
    /// The hashes of the files that would have left.
    pub files: BTreeSet<Digest>,
    pub reason: String,
    /// The feedback log's last sequence number at the time.
    #[serde(default)]
    pub verdicts_seen: usize,
    /// Whether the owner has passed other files since.
    #[serde(default)]
    pub closed: bool,
}

/// The owner's approval of a delivery.
#[derive(Clone, Serialize, Deserialize)]
pub struct Approval {
    pub format: Format,
    pub recorded: String,
    /// Always `confirmed`: there is no other way to approve.
    pub authority: Authority,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The same files as a QA judges.
    pub judged: qa::Fingerprint,
    /// The ids of the objections that this approval and earlier ones closed.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub closes: BTreeSet<String>,
    /// The failed QAs among those whose files were all approved, with more beside them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub lifts: BTreeSet<String>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Manifest {
    /// The manifest of a project that has just been made.
    pub fn new(slug: &Slug, title: &str, now: &str) -> Self {
        let (slug, title, created) = (slug.to_string(), title.trim().into(), now.into());
        let (stage, target_kind, extra) = (Stage::Brief, None, Extra::new());
        Self { format: Format, slug, title, created, stage, target_kind, extra }
    }

    /// Whom the work is for, unless it is the owner's own.
    pub fn client(&self) -> Option<Client> {
        self.text("client").filter(|name| !name.is_empty()).map(Client)
    }

    /// An owner may have put anything under a newer key, so those stay among the unknown fields.
    pub fn text(&self, key: &str) -> Option<String> {
        Some(self.extra.get(key)?.as_str()?.trim().into())
    }
}

impl QaRecord {
    /// Whose word the QA is.
    pub fn authority(&self) -> Authority {
        self.reviewer.authority(self.authority)
    }
}

impl Budget {
    /// A budget whose cap has never changed.
    pub fn new(currency: Currency, cap: Money) -> Self {
        Self { format: Format, currency, cap, changes: Vec::new(), extra: Extra::new() }
    }

    /// Adds a change of the cap, indented for its place in the list.
    pub(crate) fn log(&mut self, change: &serde_json::Value) -> Result<()> {
        let text = format!("{change:#}").replace('\n', "\n    ");
        self.changes.push(RawValue::from_string(text).map_err(not_json)?);
        Ok(())
    }
}

impl Record for Manifest {
    const SECTION: Section = Section::Project;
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

impl Record for Approval {
    const SECTION: Section = Section::Approval;
}

/// Writes JSON that people can read and that git can compare.
pub fn encode(record: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(record).map_err(not_json)?;
    bytes.push(b'\n');
    Ok(bytes)
}

fn not_json(error: serde_json::Error) -> Refusal {
    Refusal::bug(format!("A record is not JSON: {error}."))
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
