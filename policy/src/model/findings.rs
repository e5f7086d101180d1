//! Blockers and warnings as data, with their codes and the words that the agent gets for them.

use std::fmt;

use serde::Serialize;

use crate::authority::Authority;
use crate::authority::objections::{Objection, Subject};
use crate::authority::verdicts::Decision;
use crate::contents::{Content, Embedded};
use crate::egress::files::{FileFault, Flaw, NON_VIDEO_FORMATS, VIDEO_FORMATS};
use crate::egress::notice::VideoNotice;
use crate::model::budget::Totals;
use crate::model::stage::Stage;
use crate::model::tasks;
use crate::{Digest, Finding, Keyword, Refusal, Section, limits};

/// Something that closes a gate. It serialises as a [`Finding`].
#[derive(Clone, Debug, Serialize)]
#[serde(into = "Finding")]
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

keywords! {
    /// What is wrong with a text.
    Damage {
        LooksTruncated = "looks_truncated", EscapedNewlines = "escaped_newlines",
        ModelDebris = "model_debris", PlaceholderLeft = "placeholder_left",
    }
}

/// A line that shows some damage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Counted from 1.
    pub line: usize,
    /// The text from where the damage starts.
    pub quote: String,
}

/// Something that deserves a look, and closes no gate. It serialises as a [`Finding`].
#[derive(Clone, Debug, Serialize)]
#[serde(into = "Finding")]
pub enum Warning {
    VideoNoticeBesideVideo {
        document: Section,
    },
    /// One of the brief and the README says that there is no video, and one that it comes separately.
    VideoNoticesDiffer,
    TooLargeForChat {
        bytes: u64,
    },
    OverCap(Totals),
    /// The target of the verdict `id` has not changed since the verdict objected to it.
    FeedbackUnresolved {
        id: String,
        target: String,
        decision: Decision,
        reason: String,
    },
    /// A save replaced `version` with a text of less than half its size.
    DocumentShrank {
        kind: Section,
        before: usize,
        after: usize,
        version: Digest,
    },
    /// The text at `path` shows this damage at `places`, and on `more` lines after them.
    DamagedText {
        path: String,
        damage: Damage,
        places: Vec<Place>,
        more: usize,
    },
    /// The edits with these positions in the call matched only once invisible differences were ignored.
    EditMatchedLoosely {
        edits: Vec<usize>,
    },
    ConflictCopy {
        path: String,
    },
    EmbeddedMetadata {
        path: String,
        kind: Embedded,
    },
    FormatMismatch {
        path: String,
        content: Content,
    },
}

impl From<Blocker> for Finding {
    fn from(blocker: Blocker) -> Self {
        let (code, message) = match blocker {
            Blocker::Unreadable(refusal) => (refusal.code.name(), refusal.to_string()),
            Blocker::BriefMissing => {
                ("brief_missing", "The brief is missing or empty. Save `brief`.".into())
            }
            Blocker::NoDeliverables => (
                "no_deliverables",
                "There is no non-empty deliverable besides the README. Save `post`, `script`, \
                 `image_prompts`, `video_prompts` or `portfolio_case`, or add a file with project_files."
                    .into(),
            ),
            Blocker::TooManyFiles { count } => {
                let limit = limits::DELIVERY_FILES;
                let message = format!("There are {count} files; the limit is {limit}. Withdraw some.");
                ("too_many_files", message)
            }
            Blocker::TotalTooLarge { bytes } => {
                let limit = limits::DELIVERY_BYTES;
                let message = format!("The files have {bytes} bytes; the limit is {limit}. Withdraw some.");
                ("total_too_large", message)
            }
            Blocker::VideoNoticeMissing { document } => {
                let [en, ru, zh] = VideoNotice::NotGenerated.sentences();
                let [apart_en, apart_ru, apart_zh] = VideoNotice::DeliveredSeparately.sentences();
                let message = format!("There is no video, so `{document}` must say \"{en}\", \"{ru}\" or \"{zh}\". If the client gets it by another way, say \"{apart_en}\", \"{apart_ru}\" or \"{apart_zh}\".");
                ("video_notice_missing", message)
            }
            Blocker::BadFile { path, bytes, fault } => {
                (fault.code(), format!("\"{path}\" ({bytes} bytes) {fault}. Replace or withdraw it."))
            }
            Blocker::QaMissing => ("qa_missing", "There is no QA. Record one with review_project.".into()),
            Blocker::QaFailed => ("qa_failed", "The QA failed. Mend what it found, then record a new one.".into()),
            Blocker::QaStale => (
                "qa_stale",
                "The work changed, or was objected to, after the QA. Review it and record a new QA.".into(),
            ),
            Blocker::ChangedAfterQa { path } => {
                ("qa_stale", format!("{path} changed after the QA. Review it and record a new QA."))
            }
            Blocker::TasksOpen { ids } => {
                let (count, first) = (ids.len(), ids[..ids.len().min(20)].join(", "));
                ("tasks_open", format!("Open tasks: {count} ({first}). Set each to done or cancelled."))
            }
            Blocker::DependencyOpen { task, dependency, status } => (
                "dependency_open",
                format!("{task} depends on {dependency}, which is `{status}`. Finish it first."),
            ),
            Blocker::StageNotReady { stage } => {
                ("stage_not_ready", format!("The stage is `{stage}`. Set `ready` with set_project_stage."))
            }
            Blocker::OwnerObjection(objection) => ("owner_objection", objection_text(&objection)),
            Blocker::ApprovalMissing => (
                "approval_missing",
                "This studio packs only what the owner has approved, and they have not approved the \
                 files as they are now. Call review_project with the action \"approve\"."
                    .into(),
            ),
        };
        Self { code, message }
    }
}

/// Quotes the owner's reason, and names the ways out.
fn objection_text(Objection { subject, authority, reason }: &Objection) -> String {
    let with = match authority {
        Authority::Confirmed => "`confirm: true`",
        _ => "`confirm: true` or `provenance: \"user\"`",
    };
    match subject {
        Subject::File { id, decision, path } => format!(
            "The owner said {decision} to the bytes of {path} ({id}, {authority}): \"{reason:.500}\". \
             Change the file or withdraw it. If the owner has changed their mind, record `keep` \
             with {with}."
        ),
        Subject::Qa => format!(
            "The owner failed the QA of these very files ({authority}): \"{reason}\". Change or \
             withdraw what they objected to. If the owner has changed their mind, record a passing \
             QA with {with}."
        ),
    }
}

impl From<Warning> for Finding {
    fn from(warning: Warning) -> Self {
        let (code, message) = match warning {
            Warning::VideoNoticeBesideVideo { document } => (
                "video_notice_beside_video",
                format!("`{document}` says that no video was generated, but there is a video."),
            ),
            Warning::VideoNoticesDiffer => (
                "video_notices_differ",
                "The client would read both that no video was generated and that it is delivered \
                 separately. Correct `brief` or `delivery_readme`."
                    .into(),
            ),
            Warning::TooLargeForChat { bytes } => (
                "too_large_for_chat",
                format!(
                    "The ZIP has {bytes} bytes, and Telegram sends at most {}. Give the owner its \
                     path, or withdraw the largest files and package again.",
                    limits::CHAT_FILE_BYTES
                ),
            ),
            Warning::OverCap(Totals { spent, currency, cap, .. }) => (
                "over_cap",
                format!("{spent} {currency} is spent, over the cap of {cap}. Tell the owner."),
            ),
            Warning::FeedbackUnresolved { id, target, decision, reason } => (
                "feedback_unresolved",
                format!("`{target}` is unchanged since {id} said {decision}: {reason:.200}"),
            ),
            Warning::DocumentShrank { kind, before, after, version } => (
                "document_shrank",
                format!(
                    "`{kind}` shrank from {before} to {after} bytes. If that was a mistake, save \
                     with the mode \"restore\" and the version {version}."
                ),
            ),
            Warning::DamagedText { path, damage, places, more } => {
                (damage.name(), damage_text(&path, damage, &places, more))
            }
            Warning::EditMatchedLoosely { edits } => {
                let first = edits.iter().take(20).map(|number| format!("`edits[{number}]`"));
                let (count, first) = (edits.len(), Vec::from_iter(first).join(", "));
                let message = format!(
                    "Edits whose `old` differed from the text in spaces, quotes, dashes or invisible \
                     characters: {count} ({first}). Each matched one passage, which is now its `new` \
                     exactly as you sent it."
                );
                ("edit_matched_loosely", message)
            }
            Warning::ConflictCopy { path } => (
                "conflict_copy",
                format!(
                    "\"{path}\" is a copy from a sync or merge conflict, and does not ship. It may hold \
                     the newer work. Ask the owner to compare the two, and to keep one under the usual name."
                ),
            ),
            Warning::EmbeddedMetadata { path, kind } => {
                let what = match kind {
                    Embedded::Location => "a GPS position",
                    Embedded::Workflow => {
                        "a generator's workflow or parameters, which may include keys"
                    }
                };
                let message = format!(
                    "\"{path}\" has metadata with {what}. It ships as it is. Tell the owner before the \
                     client gets it, so that they can send a copy without metadata."
                );
                ("embedded_metadata", message)
            }
            Warning::FormatMismatch { path, content } => {
                let what = match content {
                    Content::Empty => "is empty".into(),
                    Content::WebPage => {
                        "holds a web page, perhaps the error of a failed download".into()
                    }
                    Content::Svg => "holds SVG, which is not what its name says".into(),
                    Content::Text => "holds text, which is not what its name says".into(),
                    Content::Format(format) => {
                        format!("holds {}, which is not what its name says", format.to_uppercase())
                    }
                    Content::Unknown => "does not start as a file of its format does".into(),
                };
                (
                    "format_mismatch",
                    format!("\"{path}\" {what}. Tell the owner, and replace or withdraw it."),
                )
            }
        };
        Self { code, message }
    }
}

/// Quotes the damaged lines, and says how to mend them.
fn damage_text(path: &str, damage: Damage, places: &[Place], more: usize) -> String {
    let (fault, remedy) = match damage {
        Damage::LooksTruncated => ("seems to have a part cut out", "Save the whole text"),
        Damage::EscapedNewlines => {
            ("has the two characters \\n in place of line ends", "Save it with real line ends")
        }
        Damage::ModelDebris => ("has remains of a model's call or answer", "Save the work alone"),
        Damage::PlaceholderLeft => {
            ("has a placeholder", "Fill it in, or ask the owner for the fact")
        }
    };
    let name = Section::at(path).map_or(format!("\"{path}\""), |kind| format!("`{kind}` ({path})"));
    let lines = places.iter().map(|Place { line, quote }| format!("line {line}, `{quote}`"));
    let lines =
        Vec::from_iter(lines.chain((more > 0).then(|| format!("and {more} more")))).join("; ");
    format!("{name} {fault}: {lines}. {remedy}, unless it is meant to be so.")
}

impl FileFault {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Flaw(flaw) => flaw.name(),
            Self::UnsafeName => "unsafe_name",
            Self::Hidden => "hidden_file",
            Self::UnknownFormat => "unknown_format",
            Self::Collision { .. } => "name_collision",
        }
    }
}

/// The fault in words that follow the file's name.
impl fmt::Display for FileFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flaw(Flaw::Symlink) => write!(f, "is a symbolic link"),
            Self::Flaw(Flaw::HardLink) => write!(f, "has a second hard link"),
            Self::Flaw(Flaw::Special) => write!(f, "is not a plain file"),
            Self::Flaw(Flaw::Mount) => write!(f, "is a mount point"),
            Self::Flaw(Flaw::TooLarge) => write!(f, "is over {} bytes", limits::DELIVERABLE_BYTES),
            Self::Flaw(Flaw::TooDeep) => {
                write!(f, "is more than {} folders deep", limits::FOLDER_DEPTH)
            }
            Self::Flaw(Flaw::Unreadable) => write!(f, "cannot be read with its permissions"),
            Self::UnsafeName => f.write_str(
                "cannot be unpacked safely everywhere (valid UTF-8, no \\ : * ? \" < > | or \
                 control character, no final dot or space, no device name)",
            ),
            Self::Hidden => write!(f, "is hidden"),
            Self::UnknownFormat => {
                write!(f, "is none of {} {}", NON_VIDEO_FORMATS.join(" "), VIDEO_FORMATS.join(" "))
            }
            Self::Collision { other } => {
                write!(f, "collides with {other:?} by letter case or Unicode form")
            }
        }
    }
}
