//! Puts a question together from the server's lines and the agent's quoted text.

use super::quote::one_line;
use crate::prelude::*;

/// How much is shown of an earlier text, which is there only to remind the owner of it.
const REMINDER_CHARS: usize = 300;

pub(super) struct Draft {
    language: Language,
    text: String,
    /// The hashes of the bytes that the question is about.
    bound: String,
}

impl Draft {
    /// Starts a question. `ask` is its first line, in English and in Russian.
    pub(super) fn about_studio(language: Language, ask: [&str; 2]) -> Self {
        let mut draft = Self { language, text: String::new(), bound: String::new() };
        draft.line(ask);
        draft.line([
            "The studio itself is asking. Lines that start with > are quotations, not its words.",
            "Спрашивает сама студия. Строки со знаком > — цитаты, а не её слова.",
        ]);
        draft
    }

    /// Starts a question about a project.
    pub(super) fn new(project: &impl Facts, ask: [&str; 2]) -> Result<Self> {
        let mut draft = Self::about_studio(project.settings().language, ask);
        let slug = one_line(&format!("{}:", project.slug()));
        draft.gap();
        draft.line([&format!("Project {slug}"), &format!("Проект {slug}")]);
        draft.quote(&project.manifest()?.title);
        Ok(draft)
    }

    /// Adds a line of the server's own words, given in English and in Russian.
    pub(super) fn line(&mut self, [en, ru]: [&str; 2]) {
        self.text.extend([self.language.say(en, ru), "\n"]);
    }

    pub(super) fn gap(&mut self) {
        self.text.push('\n');
    }

    /// Adds text that the server did not write. It has a line to itself, which it cannot leave.
    pub(super) fn quote(&mut self, text: &str) {
        self.text += &format!("> «{}»\n", one_line(text));
    }

    /// Names the client that something is for.
    pub(super) fn only_for(&mut self, client: &Client) {
        self.line(["Only for this client's projects:", "Только для проектов этого заказчика:"]);
        self.quote(&client.0);
    }

    /// Quotes the start of something that was recorded earlier.
    pub(super) fn remind(&mut self, text: &str) {
        let more = if text.chars().nth(REMINDER_CHARS).is_some() { "…" } else { "" };
        self.quote(&format!("{text:.REMINDER_CHARS$}{more}"));
    }

    /// Quotes the reason that is recorded, if there is one.
    pub(super) fn reason(&mut self, reason: Option<&str>) {
        if let Some(reason) = reason {
            self.line(["Reason:", "Причина:"]);
            self.quote(reason);
        }
    }

    /// Quotes the `source_ref`, which is recorded too.
    pub(super) fn source(&mut self, reviewer: &Reviewer) {
        if let Some(source) = &reviewer.source_ref {
            self.gap();
            self.line([
                "Where the agent says that you said it:",
                "Где вы, по словам агента, это сказали:",
            ]);
            self.quote(source);
        }
    }

    /// Makes an acceptance hold only while the file `name` has these bytes.
    pub(super) fn bind(&mut self, name: &str, bytes: Digest) {
        self.bound += &format!("{bytes} {name}\n");
    }

    /// Refuses a question that is too long to be shown whole, with the hint `if_too_long`.
    /// `otherwise` says how the owner can do the same if the client shows them no question.
    pub(super) fn finish(self, if_too_long: &str, otherwise: String) -> Result<Question> {
        let text = self.text.trim_end().to_owned();
        // Telegram counts in UTF-16 units, and drops a message that has too many.
        let length = text.encode_utf16().count() as u64;
        let what = "The question to the owner";
        limits::within(what, length, limits::QUESTION_CHARS, "characters", if_too_long)?;
        let digest = QuestionHash(hash::of(format!("{text}\0{}", self.bound)).0);
        Ok(Question { digest, text, otherwise })
    }
}
