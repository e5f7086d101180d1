//! What stands between a project and its package, in words for the owner.

use hermes_studio_policy::findings::Warning;
use hermes_studio_policy::stage::Stage;

use super::findings;
use super::html::Page;
use super::review::Verdicts;
use crate::ops::ProjectState;

/// The most findings that are listed of one kind.
const LISTED: usize = 50;

pub(super) fn blockers(page: &mut Page<'_>, state: &ProjectState, verdicts: &Verdicts) {
    let (words, stage) = (page.words, state.manifest.stage);
    let (is_blocked, awaiting) =
        (state.blockers().next().is_some(), verdicts.awaiting_answer(state));
    let (tone, title) = match stage {
        Stage::Archived => return,
        Stage::Ready if is_blocked => (
            "bad",
            words
                .say("Marked ready, but cannot be delivered", "Отмечен готовым, но сдавать нельзя"),
        ),
        _ if is_blocked => ("warn", words.say("What blocks delivery", "Что мешает сдаче")),
        Stage::Ready if state.is_packaged() => (
            "good",
            words.say(
                "Nothing blocks delivery. The package is current.",
                "Сдаче ничто не мешает. Пакет собран и актуален.",
            ),
        ),
        Stage::Ready => (
            "good",
            words.say(
                "Nothing blocks delivery. Ask Hermes for the package.",
                "Сдаче ничто не мешает. Попросите Hermes собрать пакет.",
            ),
        ),
        _ => (
            "info",
            words.say(
                "Only the stage is left: it is not yet Ready.",
                "Осталось перевести проект на этап «Готово».",
            ),
        ),
    };
    put!(page, r#"<section class="callout {}"><h3>{}</h3>"#, tone, title);
    list(page, state.blockers().map(|blocker| findings::blocker(words, blocker)).collect());

    let still_holds = |warning: &&Warning| match warning {
        Warning::FeedbackUnresolved { id, .. } => awaiting.contains(id.as_str()),
        _ => true,
    };
    let warnings = state.check.structure.warnings.iter().filter(still_holds);
    let warnings: Vec<_> = warnings.map(|warning| findings::warning(words, warning)).collect();
    if !warnings.is_empty() {
        put!(page, "<h4>{}</h4>", words.say("Worth a look", "Стоит посмотреть"));
        list(page, warnings);
    }
    put!(page, "</section>");
}

fn list(page: &mut Page<'_>, lines: Vec<String>) {
    put!(page, "<ul>");
    for line in lines.iter().take(LISTED) {
        put!(page, "<li>{}</li>", line);
    }
    if lines.len() > LISTED {
        put!(page, "<li>{} {}</li>", page.words.say("More:", "Ещё:"), lines.len() - LISTED);
    }
    put!(page, "</ul>");
}
