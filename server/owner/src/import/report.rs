//! What an import did with each thing that it found.

use std::path::Path;

use hermes_studio_policy::model::inventory::display_name;
use hermes_studio_policy::{Refusal, Slug};
use hermes_studio_sandbox::Error;
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) projects: Vec<Item>,
    pub(crate) guidance: Vec<Item>,
    pub(crate) unplaced: Vec<Unplaced>,
}

/// A project or a guidance file of the older studio.
#[derive(Serialize)]
pub(crate) struct Item {
    pub(crate) from: String,
    #[serde(flatten)]
    pub(crate) target: Target,
    pub(crate) status: Status,
    pub(crate) notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    /// A project's slug in this studio, unless it failed.
    Slug(Option<Slug>),
    /// A guidance file's path from the studio's root.
    To(String),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Imported,
    AlreadyThere,
    Failed,
}

/// A file that has no place in this studio's layout.
#[derive(Serialize)]
pub(crate) struct Unplaced {
    pub(crate) path: String,
    pub(crate) reason: String,
    /// Where a copy of it was kept, if one was.
    pub(crate) copy: Option<String>,
}

impl Unplaced {
    pub(super) fn new(path: &Path, reason: &str) -> Self {
        Self { path: display_name(path), reason: reason.into(), copy: None }
    }

    pub(super) fn refused(path: &Path, refusal: &Refusal) -> Self {
        Self::new(path, refusal.message.trim_end_matches('.'))
    }

    pub(super) fn failed(path: &Path, error: &Error) -> Self {
        match error {
            Error::Unsafe(hazard) => Self::new(path, &format!("{hazard}, which is never read")),
            other => Self::new(path, &format!("cannot be read: {other}")),
        }
    }
}
