//! The one error that every operation gives.

use crate::model::blocker::Blocker;

keywords! {
    /// Why a call was refused.
    Code {
        InvalidArgument = "invalid_argument", NotFound = "not_found",
        AlreadyExists = "already_exists", Conflict = "conflict", ReadOnly = "read_only",
        WritesDisabled = "writes_disabled", TooLarge = "too_large", UnsafePath = "unsafe_path",
        NotReady = "not_ready", Corrupt = "corrupt", Busy = "busy", Io = "io", Internal = "internal",
        NotConfirmed = "not_confirmed",
    }
}

keywords! {
    /// Why the owner's confirmation is missing.
    Answer { Declined = "declined", Cancelled = "cancelled", Unsupported = "unsupported" }
}

/// What the server asks the owner. Only this crate can make its hash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// All that the owner is shown.
    pub text: String,
    /// The hash of the text, and of the bytes that it is about.
    pub digest: QuestionHash,
    /// How the owner can do the same without being asked, in words for the agent.
    pub otherwise: String,
}

/// Tells one question from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuestionHash(pub(crate) [u8; 32]);

/// The result of anything that can be refused.
pub type Result<T, E = Refusal> = std::result::Result<T, E>;

/// A refused call. The server puts its blockers and the nearest names into words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub code: Code,
    /// The cause.
    pub message: String,
    /// What to do next.
    pub hint: String,
    /// For [`Code::NotReady`], everything that stands in the way.
    pub blockers: Vec<Blocker>,
    /// For [`Code::NotFound`], what was looked for and among which names.
    pub missing: Option<Box<Missing>>,
    /// For [`Code::NotConfirmed`], what came of the question.
    pub answer: Option<Answer>,
}

/// A name that is none of the `known` ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    pub name: String,
    pub known: Vec<String>,
}

impl Refusal {
    /// A refusal with no blockers.
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let (message, hint) = (message.into(), hint.into());
        Self { code, message, hint, blockers: Vec::new(), missing: None, answer: None }
    }

    /// An [`InvalidArgument`](Code::InvalidArgument) refusal.
    pub fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message, hint)
    }

    /// A refusal that no input should be able to cause.
    pub fn bug(message: impl Into<String>) -> Self {
        Self::new(Code::Internal, message, "Report this bug.")
    }

    /// A [`NotFound`](Code::NotFound) refusal that carries the names that do exist.
    pub fn missing(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
        hint: &str,
    ) -> Self {
        let name = format!("{name:.200}");
        let refusal = Self::new(Code::NotFound, format!("There is no {what} `{name}`."), hint);
        let known = known.into_iter().map(|other| other.as_ref().into()).collect();
        Self { missing: Some(Box::new(Missing { name, known })), ..refusal }
    }

    /// Refuses with [`Code::NotReady`] if there is any blocker.
    pub fn if_blocked(what: &str, blockers: impl IntoIterator<Item = Blocker>) -> Result<()> {
        let blockers = Vec::from_iter(blockers);
        if blockers.is_empty() {
            return Ok(());
        }
        let hint = "Clear every entry of `blockers`, then call again.";
        Err(Self { blockers, ..Self::new(Code::NotReady, what, hint) })
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.message, self.hint)
    }
}

impl std::error::Error for Refusal {}
