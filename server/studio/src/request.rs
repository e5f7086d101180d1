//! The typed commands that [`Studio::execute`](crate::Studio::execute) runs.

use hermes_studio_policy::budget::{Currency, Money};
use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::verdicts::{self, Reviewer};
use hermes_studio_policy::{Digest, Revision, Section, Slug, TargetKind, qa, tasks};
use serde::Serialize;

/// One operation on a studio. The fields are the arguments of the tool of the same meaning,
/// which `docs/tools.md` describes. Limits and the other rules of the policy are checked when
/// the request is run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the documented arguments of the tools")]
pub enum Request {
    /// `studio_status`.
    Status { stage: Option<Stage>, query: Option<String>, offset: usize },
    /// `search_knowledge` with a query. No `collection` means the four of the knowledge base.
    Search { query: String, collection: Option<Collection>, limit: Option<usize> },
    /// `search_knowledge` with an id.
    Entry { id: String, offset: usize },
    /// `get_guidance`.
    Guidance { module: String, offset: usize },
    /// `create_project`.
    Create {
        title: String,
        brief: String,
        slug: Option<Slug>,
        target_kind: Option<TargetKind>,
        world_from: Option<Slug>,
    },
    /// `read_project` of the section `overview`.
    Overview { slug: Slug },
    /// `read_project` of any other section.
    Read { slug: Slug, section: Section, view: View, offset: usize },
    /// `save_document`. A read-only `kind` is refused when the request is run.
    Save { slug: Slug, kind: Section, mode: SaveMode, expected_sha256: Option<Digest> },
    /// `project_tasks`, `list`.
    ListTasks { slug: Slug, offset: usize },
    /// `project_tasks`, `add`.
    AddTasks { slug: Slug, items: Vec<tasks::Edit> },
    /// `project_tasks`, `set`.
    SetTasks { slug: Slug, items: Vec<tasks::Edit>, expected_revision: Revision },
    /// `prompt_context`.
    Context { slug: Slug, target_kind: TargetKind, focus: Option<String>, max_chars: Option<usize> },
    /// `review_project`, `feedback`.
    Feedback {
        slug: Slug,
        items: Vec<verdicts::Item>,
        reviewer: Reviewer,
        expected_revision: Revision,
    },
    /// `review_project`, `qa`.
    Qa {
        slug: Slug,
        checks: qa::Checks,
        limitations: Vec<String>,
        reviewer: Reviewer,
        expected_revision: Revision,
    },
    /// `set_project_stage`.
    SetStage { slug: Slug, stage: Stage, expected_revision: Revision },
    /// `project_delivery`, `check`.
    Check { slug: Slug, offset: usize },
    /// `project_delivery`, `package`.
    Package { slug: Slug, expected_revision: Revision },
    /// `project_delivery`, `withdraw`.
    Withdraw { slug: Slug, target: String, expected_revision: Revision },
    /// `project_delivery`, `reinstate`.
    Reinstate { slug: Slug, target: String, expected_revision: Revision },
    /// `project_budget`, `get`.
    Budget { slug: Slug },
    /// `project_budget`, `record_fact`.
    RecordCost {
        slug: Slug,
        amount: Money,
        currency: Option<Currency>,
        description: String,
        expected_revision: Revision,
    },
    /// `project_budget`, `lower_cap`.
    LowerCap { slug: Slug, cap: Money, expected_revision: Revision },
    /// The owner's `budget set-cap`. No MCP tool may make this request.
    OwnerSetCap { slug: Slug, cap: Money, reason: Option<String> },
    /// The owner's `budget void`. No MCP tool may make this request.
    OwnerVoidCost { slug: Slug, id: String, reason: Option<String> },
}

/// Where a search looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Collection {
    /// `knowledge/tools/`.
    Tools,
    /// `knowledge/economy/`.
    Economy,
    /// `knowledge/posts/`.
    Posts,
    /// `knowledge/guides/`.
    Guides,
    /// The projects' own documents.
    Projects,
}

/// How a section is shown. `version` picks a text from history instead of the present one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the documented arguments of the tool")]
pub enum View {
    /// The text or the record; with `heading`, that part of the text.
    Content { version: Option<Digest>, heading: Option<String> },
    /// The headings, with their offsets.
    Outline { version: Option<Digest> },
    /// The earlier versions, newest first.
    History,
    /// A unified diff from `version` to the present text.
    Diff { version: Digest },
}

/// Where a save's new text comes from.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub enum SaveMode {
    /// This text.
    Replace(String),
    /// The present text, then this on a new line.
    Append(String),
    /// The present text with these literal `(old, new)` replacements, in order.
    Edit(Vec<(String, String)>),
    /// This version from history.
    Restore(Digest),
    /// The same kind in this other project.
    Copy(Slug),
}

impl Request {
    /// The existing project whose lock the request needs, if there is one.
    pub fn slug(&self) -> Option<&Slug> {
        match self {
            Self::Status { .. }
            | Self::Search { .. }
            | Self::Entry { .. }
            | Self::Guidance { .. }
            | Self::Create { .. } => None,
            Self::Overview { slug }
            | Self::Read { slug, .. }
            | Self::Save { slug, .. }
            | Self::ListTasks { slug, .. }
            | Self::AddTasks { slug, .. }
            | Self::SetTasks { slug, .. }
            | Self::Context { slug, .. }
            | Self::Feedback { slug, .. }
            | Self::Qa { slug, .. }
            | Self::SetStage { slug, .. }
            | Self::Check { slug, .. }
            | Self::Package { slug, .. }
            | Self::Withdraw { slug, .. }
            | Self::Reinstate { slug, .. }
            | Self::Budget { slug }
            | Self::RecordCost { slug, .. }
            | Self::LowerCap { slug, .. }
            | Self::OwnerSetCap { slug, .. }
            | Self::OwnerVoidCost { slug, .. } => Some(slug),
        }
    }
}
