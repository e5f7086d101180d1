//! The first release's way in, kept so that programs written against it still work.
//! Each item only passes its arguments on to `ops`, and the result to `reply`.

#![allow(deprecated, reason = "these items use each other")]

use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::verdicts::{self, Reviewer};
use hermes_studio_policy::egress::qa;
use hermes_studio_policy::gates::{NewCost, NewProject, NewQa};
use hermes_studio_policy::model::budget::{Currency, Money};
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::model::{records, tasks};
use hermes_studio_policy::{Digest, Refusal, Revision, Section, Slug, TargetKind};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::knowledge::Collection;
use crate::ops::{self, SaveMode, View};
use crate::reply::{self, whole};
use crate::studio::Studio;

/// One operation on a studio. The fields are the arguments of the tool of the same meaning,
/// which `docs/tools.md` describes. Limits and the other rules of the policy are checked when
/// the request is run.
#[deprecated = "it cannot take newer arguments; call the MCP tools or the command line"]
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

/// The language of the texts that the server writes for people.
#[deprecated = "a studio's language is internal"]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    En,
    /// Russian.
    Ru,
}

/// The built-in guidance: each file's path under `guidance/`, and its text.
///
/// `language` is that of the four templates that the owner fills in. The rest is in English.
#[deprecated = "`hermes-studio init` writes these files"]
pub fn built_in_guidance(language: Language) -> Vec<(&'static str, &'static str)> {
    crate::guidance::built_in_files(match language {
        Language::En => records::Language::En,
        Language::Ru => records::Language::Ru,
    })
}

impl Studio {
    /// The language that `studio.toml` sets.
    #[deprecated = "a studio's language is internal"]
    pub fn language(&self) -> Language {
        self.settings().language.say(Language::En, Language::Ru)
    }

    /// Like [`Self::execute`], but waits for the project's lock, for up to ten seconds.
    #[deprecated = "it cannot take newer arguments; call the MCP tools or the command line"]
    pub fn execute_waiting(&self, request: &Request) -> Result<Value, Refusal> {
        ops::wait_for_lock(|| self.execute(request))
    }

    /// Runs a request, and gives the `result` of its reply, within the reply limit. It does not
    /// wait for its project's lock: it refuses with `busy` at once, and can simply be run again.
    #[deprecated = "it cannot take newer arguments; call the MCP tools or the command line"]
    pub fn execute(&self, request: &Request) -> Result<Value, Refusal> {
        match request {
            Request::Status { stage, query, offset } => {
                reply::status(ops::status(self, *stage, query.as_deref())?, self.sandbox(), *offset)
            }
            Request::Search { query, collection, limit } => {
                reply::search(ops::search(self, query, *collection, *limit)?)
            }
            Request::Entry { id, offset } => reply::entry(ops::entry(self, id)?, *offset),
            Request::Guidance { module, offset } => {
                reply::guidance(ops::guidance(self, module)?, *offset)
            }
            Request::Create { title, brief, slug, target_kind, world_from } => {
                let new = NewProject { title, brief, target_kind: *target_kind, due: None };
                whole(ops::create(self, &new, slug.as_ref(), world_from.as_ref())?)
            }
            Request::Overview { slug } => reply::overview(ops::overview(self, slug)?),
            Request::Read { slug, section, view, offset } => {
                reply::read(ops::read(self, slug, *section, view)?, *offset)
            }
            Request::Save { slug, kind, mode, expected_sha256 } => {
                whole(ops::save(self, slug, *kind, mode, *expected_sha256)?)
            }
            Request::ListTasks { slug, offset } => {
                reply::task_list(ops::list_tasks(self, slug)?, *offset)
            }
            Request::AddTasks { slug, items } => {
                reply::task_change(ops::add_tasks(self, slug, items)?)
            }
            Request::SetTasks { slug, items, expected_revision } => {
                reply::task_change(ops::set_tasks(self, slug, items, expected_revision)?)
            }
            Request::Context { slug, target_kind, focus, max_chars } => {
                let focus = focus.as_deref();
                reply::context(ops::context(self, slug, *target_kind, focus)?, *max_chars, focus)
            }
            Request::Feedback { slug, items, reviewer, expected_revision } => whole(ops::feedback(
                self,
                slug,
                items,
                reviewer,
                Consent::NotWanted,
                expected_revision,
            )?),
            Request::Qa { slug, checks, limitations, reviewer, expected_revision } => {
                whole(ops::qa(
                    self,
                    slug,
                    &NewQa { checks, limitations, reviewer },
                    Consent::NotWanted,
                    expected_revision,
                )?)
            }
            Request::SetStage { slug, stage, expected_revision } => {
                whole(ops::set_stage(self, slug, *stage, expected_revision)?)
            }
            Request::Check { slug, offset } => reply::check(ops::check(self, slug)?, *offset),
            Request::Package { slug, expected_revision } => {
                whole(ops::package(self, slug, expected_revision)?)
            }
            Request::Withdraw { slug, target, expected_revision } => {
                whole(ops::withdraw(self, slug, target, expected_revision)?)
            }
            Request::Reinstate { slug, target, expected_revision } => {
                whole(ops::reinstate(self, slug, target, expected_revision)?)
            }
            Request::Budget { slug } => whole(ops::budget(self, slug)?),
            Request::RecordCost { slug, amount, currency, description, expected_revision } => {
                let cost = NewCost { amount: *amount, currency: currency.as_ref(), description };
                whole(ops::record_cost(self, slug, &cost, expected_revision)?)
            }
            Request::LowerCap { slug, cap, expected_revision } => {
                whole(ops::lower_cap(self, slug, *cap, expected_revision)?)
            }
            Request::OwnerSetCap { slug, cap, reason } => {
                whole(ops::owner_set_cap(self, slug, *cap, reason.as_deref())?)
            }
            Request::OwnerVoidCost { slug, id, reason } => {
                whole(ops::owner_void_cost(self, slug, id, reason.as_deref())?)
            }
        }
    }
}
