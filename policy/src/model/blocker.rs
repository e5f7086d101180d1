//! What closes a gate, as data. The server puts it into words.

use crate::authority::objections::Objection;
use crate::authority::rules::Breach;
use crate::egress::files::FileFault;
use crate::egress::hidden::Hidden;
use crate::prelude::*;

/// Something that closes a gate. `HiddenContent` is what a viewer does not show and packing cannot
/// remove. `ChangedAfterQa` is a file that changed while it was being packed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Blocker {
    Unreadable(Refusal),
    BriefMissing,
    NoDeliverables,
    TooManyFiles { count: usize },
    TotalTooLarge { bytes: u64 },
    VideoNoticeMissing { document: Section },
    BadFile { path: String, bytes: u64, fault: FileFault },
    HiddenContent { path: String, holds: BTreeSet<Hidden> },
    RuleBroken { document: Section, breach: Breach },
    QaMissing,
    QaFailed,
    QaStale,
    ChangedAfterQa { path: String },
    TasksOpen { ids: Vec<String> },
    DependencyOpen { task: String, dependency: String, status: &'static str },
    StageNotReady { stage: Stage },
    OwnerObjection(Objection),
    ApprovalMissing,
}
