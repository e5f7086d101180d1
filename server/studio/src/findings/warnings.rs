//! Warnings as data, with their codes and the words that the agent gets for them.

use super::Finding;
use crate::limits;
use crate::media::Content;
use crate::prelude::*;
use crate::spending::Totals;

keywords! {
    /// What is wrong with a text.
    Damage {
        LooksTruncated = "looks_truncated", EscapedNewlines = "escaped_newlines",
        ModelRemnants = "model_debris", PlaceholderLeft = "placeholder_left",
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
    /// A deliverable was deleted by hand since the last package.
    FileMissing {
        slug: Slug,
        path: String,
    },
    /// History has no copy of the file at `path`, nor of `more` others.
    FileNotKept {
        path: String,
        more: usize,
    },
    /// The deliverable at `path` is a take of an earlier prompt for this shot.
    TakeOutdated {
        path: String,
        shot: String,
    },
    TakesUnreadable(Refusal),
    /// A file that was just added has this blocker.
    WillBlock(Blocker),
    FormatMismatch {
        path: String,
        content: Content,
    },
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
            Warning::FileMissing { slug, path } => (
                "file_missing",
                format!(
                    "\"{path}\" was deleted by hand, so a package goes without it. If that was a \
                     mistake, the owner can bring it back with `hermes-studio restore {slug}`."
                ),
            ),
            Warning::FileNotKept { path, more } => {
                let others = if more > 0 { format!(" and {more} more") } else { String::new() };
                let message = format!(
                    "History has no copy of \"{path}\"{others}. Either the disk is full, or it is a \
                     link or has over {} bytes. Tell the owner. Each change tries again.",
                    limits::PROCESS_FILE_BYTES
                );
                ("file_not_kept", message)
            }
            Warning::ConflictCopy { path } => (
                "conflict_copy",
                format!(
                    "\"{path}\" is a copy from a sync or merge conflict, and does not ship. It may hold \
                     the newer work. Ask the owner to compare the two, and to keep one under the usual name."
                ),
            ),
            Warning::TakeOutdated { path, shot } => (
                "take_outdated",
                format!(
                    "The prompt for `{shot:.200}` has changed since it made \"{path}\", so the client \
                     would get a prompt that did not make it. Choose a newer take, or save the \
                     `prompt` that project_files `view` gives for this one."
                ),
            ),
            Warning::TakesUnreadable(cause) => (cause.code.name(), cause.message),
            Warning::WillBlock(blocker) => return Self::from(&blocker),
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
        Self::new(code, message)
    }
}

/// Quotes the damaged lines, and says how to mend them.
fn damage_text(path: &str, damage: Damage, places: &[Place], more: usize) -> String {
    let (fault, remedy) = match damage {
        Damage::LooksTruncated => ("seems to have a part cut out", "Save the whole text"),
        Damage::EscapedNewlines => {
            ("has the two characters \\n in place of line ends", "Save it with real line ends")
        }
        Damage::ModelRemnants => ("has remains of a model's call or answer", "Save the work alone"),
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
