//! The one error that every operation gives.

use serde::Serialize;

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

/// What the server asks the owner. Only this crate can write one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// All that the owner is shown.
    pub text: String,
    /// The hash of the text, and of the bytes that it is about.
    pub digest: QuestionHash,
    /// How the owner can do the same without being asked, in words for the agent.
    pub(crate) otherwise: String,
}

/// Tells one question from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuestionHash(pub(crate) [u8; 32]);

impl Question {
    /// The refusal of a call whose question was not accepted.
    pub fn refusal(&self, answer: Answer) -> Refusal {
        let (cause, advice) = match answer {
            Answer::Declined => (
                "The owner declined",
                "Ask what they want, and record nothing against their answer. Some clients \
                 decline without showing the question. Only if the owner says that they saw none,",
            ),
            Answer::Cancelled => (
                "The owner did not answer",
                "Ask again when the owner is there. If they cannot answer in this client,",
            ),
            Answer::Unsupported => ("This client cannot ask the owner", "If the owner wants it,"),
        };
        let message = format!("{cause}, so nothing was recorded.");
        let hint = format!("{advice} {}", self.otherwise);
        Refusal { answer: Some(answer), ..Refusal::new(Code::NotConfirmed, message, hint) }
    }
}

/// The result of anything that can be refused.
pub type Result<T, E = Refusal> = std::result::Result<T, E>;

/// A refused call. It serialises as the `error` object of a reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Refusal {
    /// The kind of refusal.
    pub code: Code,
    /// The cause.
    pub message: String,
    /// What to do next.
    pub hint: String,
    /// For [`Code::NotReady`], everything that stands in the way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blockers: Vec<Finding>,
    /// For [`Code::NotConfirmed`], what came of the question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
}

/// One blocker or warning, in the words that the agent gets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// A stable code for programs.
    pub code: &'static str,
    /// What is wrong and how to fix it.
    pub message: String,
}

impl Refusal {
    /// A refusal with no blockers.
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let (message, hint) = (message.into(), hint.into());
        Self { code, message, hint, blockers: Vec::new(), answer: None }
    }

    /// An [`InvalidArgument`](Code::InvalidArgument) refusal.
    pub fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message, hint)
    }

    /// A refusal that no input should be able to cause.
    pub fn bug(message: impl Into<String>) -> Self {
        Self::new(Code::Internal, message, "Report this bug.")
    }

    /// A [`NotFound`](Code::NotFound) refusal that names the nearest of `known`.
    pub fn not_found<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
        hint: &str,
    ) -> Self {
        let name: String = name.chars().take(200).collect();
        let likeness = |other: &S| strsim::jaro_winkler(&name, other.as_ref());
        let mut known: Vec<_> = known.into_iter().map(|other| (likeness(&other), other)).collect();
        known.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.as_ref().cmp(b.1.as_ref())));
        let nearest: Vec<&str> = known.iter().take(5).map(|(_, other)| other.as_ref()).collect();
        let nearest = if nearest.is_empty() { "none exists".into() } else { nearest.join(", ") };
        Self::new(Code::NotFound, format!("There is no {what} `{name}`. Nearest: {nearest}."), hint)
    }

    /// Refuses with [`Code::NotReady`] if there is any blocker.
    pub(crate) fn if_blocked(
        what: &str,
        blockers: impl IntoIterator<Item = impl Into<Finding>>,
    ) -> Result<(), Self> {
        let blockers: Vec<Finding> = blockers.into_iter().map(Into::into).collect();
        let Some(first) = blockers.first() else {
            return Ok(());
        };
        let message = format!("{what}: {}", first.message);
        let hint = "Clear every entry of `blockers`, then call again.";
        Err(Self { blockers, ..Self::new(Code::NotReady, message, hint) })
    }
}

impl Finding {
    /// A finding with this code.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.message, self.hint)
    }
}

impl std::error::Error for Refusal {}
