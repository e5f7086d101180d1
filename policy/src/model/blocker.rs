//! What closes a gate, as data. The server puts it into words.

use std::collections::BTreeSet;

use crate::authority::objections::Objection;
use crate::authority::rules::Breach;
use crate::egress::files::FileFault;
use crate::egress::hidden::Hidden;
use crate::model::stage::Stage;
use crate::model::tasks;
use crate::{Keyword, Refusal, Section};

/// Something that closes a gate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Blocker {
    /// The brief or the README cannot be read.
    Unreadable(Refusal),
    BriefMissing,
    NoDeliverables,
    TooManyFiles {
        count: usize,
    },
    TotalTooLarge {
        bytes: u64,
    },
    VideoNoticeMissing {
        document: Section,
    },
    BadFile {
        path: String,
        bytes: u64,
        fault: FileFault,
    },
    /// A file holds something that a viewer does not show, and that cannot be removed.
    HiddenContent {
        path: String,
        holds: BTreeSet<Hidden>,
    },
    RuleBroken {
        document: Section,
        breach: Breach,
    },
    QaMissing,
    QaFailed,
    QaStale,
    /// A file changed while it was being packed.
    ChangedAfterQa {
        path: String,
    },
    TasksOpen {
        ids: Vec<String>,
    },
    DependencyOpen {
        task: String,
        dependency: String,
        status: tasks::Status,
    },
    StageNotReady {
        stage: Stage,
    },
    OwnerObjection(Objection),
    ApprovalMissing,
}

impl Blocker {
    /// Its stable code, for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unreadable(refusal) => refusal.code.name(),
            Self::BriefMissing => "brief_missing",
            Self::NoDeliverables => "no_deliverables",
            Self::TooManyFiles { .. } => "too_many_files",
            Self::TotalTooLarge { .. } => "total_too_large",
            Self::VideoNoticeMissing { .. } => "video_notice_missing",
            Self::BadFile { fault, .. } => fault.code(),
            Self::HiddenContent { .. } => "hidden_content",
            Self::RuleBroken { .. } => "rule_broken",
            Self::QaMissing => "qa_missing",
            Self::QaFailed => "qa_failed",
            Self::QaStale | Self::ChangedAfterQa { .. } => "qa_stale",
            Self::TasksOpen { .. } => "tasks_open",
            Self::DependencyOpen { .. } => "dependency_open",
            Self::StageNotReady { .. } => "stage_not_ready",
            Self::OwnerObjection(_) => "owner_objection",
            Self::ApprovalMissing => "approval_missing",
        }
    }
}
