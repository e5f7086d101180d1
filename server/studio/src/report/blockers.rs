//! What stands between a project and its package, in words for the owner.

use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::{Finding, Section, limits};

use super::html::Page;
use super::review::Verdicts;
use super::words::{Words, file_name};
use crate::ops::facts::Facts;

/// The most findings that are listed of one kind.
const LISTED: usize = 50;

pub(super) fn blockers(page: &mut Page<'_>, facts: &Facts, verdicts: &Verdicts) {
    let (words, stage) = (page.words, facts.manifest.stage);
    let (tone, title) = match stage {
        Stage::Archived => return,
        Stage::Ready if !facts.blockers.is_empty() => (
            "bad",
            words
                .say("Marked ready, but cannot be delivered", "Отмечен готовым, но сдавать нельзя"),
        ),
        _ if !facts.blockers.is_empty() => {
            ("warn", words.say("What blocks delivery", "Что мешает сдаче"))
        }
        Stage::Ready if facts.is_packaged() => (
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
    let explain = |finding| explain(words, facts, finding);
    list(page, facts.blockers.iter().map(explain).collect());

    let mut warnings: Vec<_> = facts.warnings.iter().map(explain).collect();
    if facts.totals.over_cap {
        warnings.push(words.say("Spending is over the cap.", "Расходы превысили лимит.").into());
    }
    let objections = facts.verdicts.iter().filter(|judgement| verdicts.awaits_answer(judgement));
    warnings.extend(objections.map(|judgement| {
        let target = judgement.verdict.item.target.as_deref().unwrap_or_default();
        let what =
            words.say("unchanged since it was objected to", "после замечания ничего не изменилось");
        format!("{}: {what}.", words.target(target))
    }));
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

/// A finding's message is for the agent. One whose code is not known here shows as it is.
fn explain(words: Words, facts: &Facts, finding: &Finding) -> String {
    let (code, message) = (finding.code, &finding.message);
    let document = match message.contains("`brief`") {
        true => words.section(Section::Brief),
        false => words.section(Section::DeliveryReadme),
    };
    let (subject, text) = match code {
        "brief_missing" => {
            (None, words.say("The brief is missing or empty", "Брифа нет, или он пуст"))
        }
        "no_deliverables" => {
            (None, words.say("There is nothing to deliver yet", "Материалов для сдачи пока нет"))
        }
        "qa_missing" => (None, words.say("There is no QA", "Проверка качества не проводилась")),
        "qa_failed" => (None, words.say("The QA failed", "Проверка качества не пройдена")),
        "qa_stale" => (
            None,
            words.say(
                "The work changed, or was objected to, after the QA",
                "После проверки качества работа изменилась или получила замечание",
            ),
        ),
        "video_notice_missing" => (
            Some(document),
            words.say("must say “No video was generated”", "нужна пометка «Видео не создавалось»"),
        ),
        "video_notice_beside_video" => (
            Some(document),
            words.say(
                "says that there is no video, but there is one",
                "сказано, что видео нет, но оно есть",
            ),
        ),
        "tasks_open" => {
            let open = [
                "task is open",
                "tasks are open",
                "задача не закрыта",
                "задачи не закрыты",
                "задач не закрыто",
            ];
            return words.count(facts.open_tasks(), open) + ".";
        }
        "too_many_files" => {
            return format!(
                "{} {}.",
                words.say("Too many files: the limit is", "Слишком много файлов: предел —"),
                limits::DELIVERY_FILES
            );
        }
        "total_too_large" => {
            return format!(
                "{} {}.",
                words.say("The files together are over", "Общий размер файлов больше"),
                words.size(limits::DELIVERY_BYTES)
            );
        }
        _ => match (quoted_path(message), file_fault(words, code)) {
            (Some(path), Some(fault)) => (Some(file_name(path)), fault),
            _ => return message.clone(),
        },
    };
    subject.map_or(format!("{text}."), |subject| format!("{subject}: {text}."))
}

/// The path in `"<path>" (<n> bytes) ...`.
fn quoted_path(message: &str) -> Option<&str> {
    Some(message.strip_prefix('"')?.split_once("\" (")?.0)
}

/// Why a package cannot hold a file, by the code of the blocker.
pub(super) fn file_fault(words: Words, code: &str) -> Option<&'static str> {
    Some(match code {
        "symlink" => words.say("a symbolic link", "символическая ссылка"),
        "hard_link" => words.say("it has a second hard link", "у файла есть вторая жёсткая ссылка"),
        "special_file" => words.say("not a plain file", "это не обычный файл"),
        "mount" => words.say("a mount point", "точка монтирования"),
        "file_too_large" => words.say("too large for a package", "слишком велик для пакета"),
        "too_deep" => words.say("too many folders deep", "слишком глубокая вложенность папок"),
        "unreadable" => words.say("no permission to read it", "нет прав на чтение"),
        "unsafe_name" => words.say(
            "the name cannot be unpacked safely everywhere",
            "имя не везде распакуется безопасно",
        ),
        "hidden_file" => words.say("a hidden file", "скрытый файл"),
        "unknown_format" => {
            words.say("a format that packages do not take", "такой формат в пакет не принимается")
        }
        "name_collision" => words.say(
            "differs from another name only by letter case or Unicode form",
            "имя отличается от другого только регистром или формой Unicode",
        ),
        _ => return None,
    })
}
