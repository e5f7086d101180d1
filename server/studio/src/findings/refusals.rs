//! Completes a refusal with the words for what it carries as data.

use std::fmt;

use hermes_studio_policy::{Answer, Code, Question, Refusal};
use serde::Serialize;

use super::Finding;

/// A refusal as a caller reads it. It serialises as the `error` object of a reply.
#[derive(Serialize)]
pub struct Explained {
    pub code: Code,
    pub message: String,
    pub hint: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blockers: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
}

impl From<Refusal> for Explained {
    fn from(Refusal { code, mut message, hint, blockers, missing, answer, .. }: Refusal) -> Self {
        let blockers = Vec::from_iter(blockers.iter().map(Finding::from));
        if let Some(first) = blockers.first() {
            message = format!("{message}: {}", first.message);
        }
        if let Some(missing) = missing {
            message += &nearest(&missing.name, &missing.known);
        }
        Self { code, message, hint, blockers, answer }
    }
}

impl fmt::Display for Explained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message, self.hint)
    }
}

/// A [`Code::NotFound`] refusal that names the nearest of `known`.
pub fn not_found<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
    hint: &str,
) -> Refusal {
    let message = Explained::from(Refusal::missing(what, name, known, hint)).message;
    Refusal::new(Code::NotFound, message, hint)
}

/// The refusal of a call whose question was not accepted.
pub fn not_accepted(question: &Question, answer: Answer) -> Refusal {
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
    let hint = format!("{advice} {}", question.otherwise);
    Refusal { answer: Some(answer), ..Refusal::new(Code::NotConfirmed, message, hint) }
}

fn nearest(name: &str, known: &[String]) -> String {
    let likeness = |other: &String| strsim::jaro_winkler(name, other);
    let mut known = Vec::from_iter(known.iter().map(|other| (likeness(other), other.as_str())));
    known.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    known.dedup();
    let nearest = Vec::from_iter(known.iter().take(5).map(|(_, other)| *other));
    let nearest = if nearest.is_empty() { "none exists".into() } else { nearest.join(", ") };
    format!(" Nearest: {nearest}.")
}
