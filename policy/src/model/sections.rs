//! The section table: every name that a tool can read or write, and its file.
//! Tools take these names and never a path.

use crate::{Code, Keyword, Refusal, Result};

/// What a section is for, which decides who may write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A document that the agent works from. Of these, only the brief goes into the package.
    Working,
    /// A document that the agent writes, and that goes into the package.
    Delivered,
    /// A JSON record. Only its own operations change it.
    Record,
    /// Text that the server or the owner writes, and the agent only reads.
    Text,
}

macro_rules! sections {
    ($($variant:ident $word:literal $role:ident $path:literal)+) => {
        keywords! {
            /// A named part of a project.
            Section { $($variant = $word),+ }
        }

        impl Section {
            /// The section's file, relative to the project's folder.
            pub fn path(self) -> &'static str {
                match self { $(Self::$variant => $path),+ }
            }

            /// What the section is for.
            pub fn role(self) -> Role {
                match self { $(Self::$variant => Role::$role),+ }
            }
        }
    };
}

sections! {
    Brief           "brief"            Working   "brief.md"
    Meaning         "meaning"          Working   "meaning.md"
    Decisions       "decisions"        Working   "decisions.md"
    Journal         "journal"          Working   "journal.md"
    Constraints     "constraints"      Working   "constraints.md"
    Shotlist        "shotlist"         Working   "shotlist.md"
    Prompts         "prompts"          Working   "prompts.md"
    Feedback        "feedback"         Working   "feedback.md"
    Research        "research"         Working   "research/notes.md"
    Sources         "sources"          Working   "research/sources.json"
    Canon           "canon"            Working   "world/bible.md"
    WorldRecords    "world_records"    Working   "world/records.md"
    WorldContinuity "world_continuity" Working   "world/continuity.md"
    Post            "post"             Delivered "deliverables/post.md"
    Script          "script"           Delivered "deliverables/script.md"
    VideoPrompts    "video_prompts"    Delivered "deliverables/video-prompts.md"
    PortfolioCase   "portfolio_case"   Delivered "deliverables/portfolio-case.md"
    DeliveryReadme  "delivery_readme"  Delivered "deliverables/README.md"
    Project         "project"          Record    "project.json"
    Tasks           "tasks"            Record    "tasks.json"
    Budget          "budget"           Record    "budget.json"
    Costs           "costs"            Record    "costs.json"
    QaMetadata      "qa_metadata"      Record    "qa.json"
    FeedbackLog     "feedback_log"     Record    "feedback-log.json"
    Qa              "qa"               Text      "qa.md"
    Metrics         "metrics"          Text      "metrics.csv"
    Radar           "radar"            Text      "radar.md"
    Approval        "approval"         Record    "approval.json"
    ImagePrompts    "image_prompts"    Delivered "deliverables/image-prompts.md"
    Takes           "takes"            Record    "takes.json"
}

impl Section {
    /// The documents that `world_from` copies into a new project.
    pub const WORLD: [Self; 3] = [Self::Canon, Self::WorldRecords, Self::WorldContinuity];

    /// The section whose file is `path`, relative to the project's folder.
    pub fn at(path: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|section| section.path() == path)
    }

    /// Whether `save_document` may write it.
    pub fn is_document(self) -> bool {
        matches!(self.role(), Role::Working | Role::Delivered)
    }

    /// Whether a QA judges it, and so goes stale when it changes.
    pub fn is_judged(self) -> bool {
        self.is_document() && self != Self::Journal
    }

    /// Whether a package has a file at this section's path. Its `project.json` and `qa.md` are
    /// written anew from the records, with only what [`crate::egress::package`] lets out.
    pub fn in_package(self) -> bool {
        self.role() == Role::Delivered || matches!(self, Self::Brief | Self::Project | Self::Qa)
    }

    /// Refuses a section that `save_document` may not write.
    pub fn require_document(self) -> Result<()> {
        let hint = match self {
            _ if self.is_document() => return Ok(()),
            Self::Project => {
                "Change the stage with set_project_stage, and the rest with update_project."
            }
            Self::Tasks => "Change tasks with project_tasks.",
            Self::Takes => "Add or choose a take with project_files.",
            Self::Budget | Self::Costs => "Record a cost or lower the cap with project_budget.",
            Self::Metrics | Self::Radar => {
                "The owner keeps this file. To remember a result or a lesson, call studio_memory."
            }
            _ => "Record a QA or a verdict with review_project.",
        };
        Err(Refusal::new(Code::ReadOnly, format!("`{self}` is a read-only section."), hint))
    }
}
