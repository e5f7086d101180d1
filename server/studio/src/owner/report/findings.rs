//! Blockers and warnings in words for the owner, once in each language.

use hermes_studio_policy::files::{FileFault, Flaw};
use hermes_studio_policy::findings::{Blocker, Warning};
use hermes_studio_policy::limits;

use super::words::{Words, file_name};

const OPEN_TASKS: [&str; 5] = [
    "task is open",
    "tasks are open",
    "задача не закрыта",
    "задачи не закрыты",
    "задач не закрыто",
];

pub(super) fn blocker(words: Words, blocker: &Blocker) -> String {
    let say = |en: &str, ru: &str| words.say(en, ru).to_owned();
    let sentence = match blocker {
        Blocker::Unreadable(refusal) => return refusal.to_string(),
        Blocker::BriefMissing => say("The brief is missing or empty", "Брифа нет, или он пуст"),
        Blocker::NoDeliverables => {
            say("There is nothing to deliver yet", "Материалов для сдачи пока нет")
        }
        Blocker::TooManyFiles { .. } => {
            let text = words.say("Too many files: the limit is", "Слишком много файлов: предел —");
            format!("{text} {}", limits::DELIVERY_FILES)
        }
        Blocker::TotalTooLarge { .. } => {
            let text = words.say("The files together are over", "Общий размер файлов больше");
            format!("{text} {}", words.size(limits::DELIVERY_BYTES))
        }
        Blocker::VideoNoticeMissing { document } => {
            let text = words
                .say("must say “No video was generated”", "нужна пометка «Видео не создавалось»");
            format!("{}: {text}", words.section(*document))
        }
        Blocker::BadFile { path, fault, .. } => {
            format!("{}: {}", file_name(path), file_fault(words, fault))
        }
        Blocker::QaMissing => say("There is no QA", "Проверка качества не проводилась"),
        Blocker::QaFailed => say("The QA failed", "Проверка качества не пройдена"),
        Blocker::QaStale | Blocker::ChangedAfterQa { .. } => say(
            "The work changed, or was objected to, after the QA",
            "После проверки качества работа изменилась или получила замечание",
        ),
        Blocker::TasksOpen { ids } => words.count(ids.len(), OPEN_TASKS),
        Blocker::DependencyOpen { task, dependency, .. } => {
            format!("{task} {} {dependency}", words.say("waits for", "ждёт"))
        }
        Blocker::StageNotReady { .. } => {
            say("The stage is not yet Ready", "Проект ещё не на этапе «Готово»")
        }
    };
    sentence + "."
}

pub(super) fn warning(words: Words, warning: &Warning) -> String {
    let (subject, text) = match warning {
        Warning::OverCap(_) => {
            return words.say("Spending is over the cap.", "Расходы превысили лимит.").into();
        }
        Warning::VideoNoticeBesideVideo { document } => (
            words.section(*document),
            words.say(
                "says that there is no video, but there is one",
                "сказано, что видео нет, но оно есть",
            ),
        ),
        Warning::FeedbackUnresolved { target, .. } => (
            words.target(target),
            words.say("unchanged since it was objected to", "после замечания ничего не изменилось"),
        ),
        Warning::DocumentShrank { kind, .. } => {
            (words.section(*kind), words.say("it got much shorter", "текст стал намного короче"))
        }
    };
    format!("{subject}: {text}.")
}

pub(super) fn file_fault(words: Words, fault: &FileFault) -> &'static str {
    let (en, ru) = match fault {
        FileFault::Flaw(Flaw::Symlink) => ("a symbolic link", "символическая ссылка"),
        FileFault::Flaw(Flaw::HardLink) => {
            ("it has a second hard link", "у файла есть вторая жёсткая ссылка")
        }
        FileFault::Flaw(Flaw::Mount) => ("a mount point", "точка монтирования"),
        FileFault::Flaw(Flaw::TooLarge) => ("too large for a package", "слишком велик для пакета"),
        FileFault::Flaw(Flaw::TooDeep) => {
            ("too many folders deep", "слишком глубокая вложенность папок")
        }
        FileFault::Flaw(Flaw::Unreadable) => ("no permission to read it", "нет прав на чтение"),
        FileFault::Flaw(_) => ("not a plain file", "это не обычный файл"),
        FileFault::UnsafeName => {
            ("the name cannot be unpacked safely everywhere", "имя не везде распакуется безопасно")
        }
        FileFault::Hidden => ("a hidden file", "скрытый файл"),
        FileFault::UnknownFormat => {
            ("a format that packages do not take", "такой формат в пакет не принимается")
        }
        FileFault::Collision { .. } => (
            "differs from another name only by letter case or Unicode form",
            "имя отличается от другого только регистром или формой Unicode",
        ),
    };
    words.say(en, ru)
}
