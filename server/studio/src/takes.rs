//! Takes: the tries at a shot, each bound to the prompt that made it.

use hermes_studio_policy::model::records::{Format, Record};

use crate::prelude::*;

/// `takes.json`, oldest first. An entry outlives its file, so that its number and its cost stay.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TakeLog {
    format: Format,
    pub takes: Vec<Take>,
    #[serde(flatten)]
    extra: Extra,
}

/// What is known of one file in `takes/`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Take {
    pub name: String,
    pub sha256: Digest,
    /// The document that has the shot, and the hash that it had. History has that text.
    pub document: Section,
    pub version: Digest,
    /// The shot's heading in that version, and the hash of the text under it.
    pub shot: String,
    pub prompt_sha256: Digest,
    /// What the takes of one shot share, whatever it is called later. Earlier releases stored none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<String>,
    /// Counted from 1 in each shot.
    pub number: u32,
    pub note: Option<String>,
    pub generator: Option<String>,
    pub cost_id: Option<String>,
    pub recorded: String,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Take {
    pub(crate) fn series(&self) -> String {
        self.series.clone().unwrap_or_else(|| format!("{}: {}", self.document, self.shot))
    }
}

impl Record for TakeLog {
    const SECTION: Section = Section::Takes;
}
