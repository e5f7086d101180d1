//! Questions about the studio's memory.

use super::draft::Draft;
use super::quote::one_line;
use crate::authority::memory::{Note, Statement, Topic};
use crate::prelude::*;

pub(crate) fn about_notes(
    language: Language,
    statements: &[Statement],
    reviewer: &Reviewer,
) -> Result<Question> {
    let is_for_all = statements.iter().all(|it| it.client.is_none() && !it.own);
    let ask = if is_for_all {
        [
            "Remember this as your own word, for ALL projects, until you retract it?",
            "Запомнить это как ваше собственное слово для ВСЕХ проектов, пока вы его не отмените?",
        ]
    } else {
        [
            "Remember this as your own word, until you retract it?",
            "Запомнить это как ваше собственное слово, пока вы его не отмените?",
        ]
    };
    let mut draft = Draft::about_studio(language, ask);
    for statement in statements {
        heading(&mut draft, statement, !is_for_all);
        if !statement.text.trim().is_empty() {
            draft.quote(&statement.text);
        }
    }
    draft.source(reviewer);
    draft.finish("Send fewer notes in one call, or shorten them.", super::RELAY_AND_CONFIRM.into())
}

pub(crate) fn about_forgetting(
    language: Language,
    note: &Note,
    reason: Option<&str>,
) -> Result<Question> {
    let id = one_line(&note.id);
    let ask = [&format!("RETRACT the note {id}?"), &format!("ОТМЕНИТЬ заметку {id}?")];
    let mut draft = Draft::about_studio(language, ask.map(String::as_str));
    heading(&mut draft, &note.statement, false);
    if !note.statement.text.is_empty() {
        draft.remind(&note.statement.text);
    }
    draft.reason(reason);
    draft.finish("Shorten the reason.", super::retract_command(&note.id))
}

/// The topic, and all that a note says besides its text. Among notes that are not all for every
/// project, each says whom it is for.
fn heading(draft: &mut Draft, statement: &Statement, is_mixed: bool) {
    draft.gap();
    match statement.reach() {
        Reach::Client(client) => draft.only_for(client),
        _ if !is_mixed && !statement.own => {}
        Reach::Own => {
            draft.line(["Only for your OWN projects.", "Только для ваших СОБСТВЕННЫХ проектов."])
        }
        Reach::Everywhere => draft.line(["For ALL projects.", "Для ВСЕХ проектов."]),
    }
    draft.line(match (statement.topic, statement.available) {
        (Topic::Profile, _) => ["About you:", "О вас:"],
        (Topic::Taste, _) => ["Your taste:", "Ваш вкус:"],
        (Topic::Lessons, _) => ["A lesson:", "Вывод:"],
        (Topic::Results, _) => ["How a project did:", "Результаты проекта:"],
        (Topic::Ideas, _) => ["An idea:", "Идея:"],
        (Topic::Reminders, _) => ["A reminder:", "Напоминание:"],
        (Topic::Tools, Some(true)) => {
            ["A generator that you have:", "Генератор, который у вас есть:"]
        }
        (Topic::Tools, Some(false)) => {
            ["A generator that you cannot use:", "Генератор, который вам недоступен:"]
        }
        (Topic::Tools, None) => ["A generator:", "Генератор:"],
    });
    statement.slug.iter().for_each(|slug| draft.quote(slug));
    statement.numbers.iter().for_each(|(name, value)| draft.quote(&format!("{name}: {value}")));
    for (label, values) in [
        (["Your time zone:", "Ваш часовой пояс:"], statement.timezone.as_slice()),
        (["Your own channel:", "Ваш собственный канал:"], statement.channel.as_slice()),
        (["For the day:", "На день:"], statement.due.as_slice()),
        (["Never to be written:", "Никогда не писать:"], &statement.avoid),
    ] {
        if !values.is_empty() {
            draft.line(label);
            values.iter().for_each(|value| draft.quote(value));
        }
    }
    if let Some(name) = &statement.name {
        draft.quote(&format!("{name} ({})", statement.kinds.join(", ")));
    }
}
