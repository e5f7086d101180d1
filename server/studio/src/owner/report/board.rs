//! The top of the page: the figures, the problems, and the projects by stage.

use hermes_studio_policy::inventory::FileInfo;
use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::verdicts::Provenance;
use hermes_studio_policy::{Code, Keyword, Refusal, Slug, qa};

use super::html::Page;
use super::pictures::{self, Pictures};
use super::words::{PROJECTS, Words};
use crate::clock;
use crate::ops::ProjectState;
use crate::store::SkippedProject;

/// What is kept of each project while the page is written.
pub(super) struct Card {
    pub(super) slug: Slug,
    pub(super) title: String,
    pub(super) stage: Stage,
    pub(super) updated_ns: i128,
    cover: Option<FileInfo>,
    chips: Vec<(&'static str, &'static str)>,
    tasks: usize,
    open_tasks: usize,
    deliverable: bool,
}

impl Card {
    pub(super) fn new(words: Words, state: &ProjectState) -> Self {
        let mut files = state.check.deliverables.iter();
        Self {
            slug: state.slug.clone(),
            title: state.manifest.title.clone(),
            stage: state.manifest.stage,
            updated_ns: state.updated_ns,
            cover: files.find(|file| pictures::has_picture_name(file)).cloned(),
            chips: chips(words, state),
            tasks: state.tasks.len(),
            open_tasks: state.open_tasks().count(),
            deliverable: state.is_deliverable(),
        }
    }
}

/// A project at a glance. A QA never shows without saying that it is a self-review.
pub(super) fn chips(words: Words, state: &ProjectState) -> Vec<(&'static str, &'static str)> {
    let reviewer = state.review.as_ref().map(|review| review.reviewer.provenance);
    let is_held = state.manifest.stage == Stage::Ready && !state.is_deliverable();
    let chips = [
        (state.check.qa != qa::Status::None, words.qa(state.check.qa)),
        (
            reviewer.is_some_and(|by| by != Provenance::User),
            words.provenance(Provenance::AgentSelfReview),
        ),
        (is_held, ("bad", words.say("blocked", "сдавать нельзя"))),
        (state.totals.over_cap, ("bad", words.say("over the cap", "сверх лимита"))),
        (state.is_packaged(), ("good", words.say("packaged", "пакет собран"))),
    ];
    chips.into_iter().filter_map(|(applies, chip)| applies.then_some(chip)).collect()
}

pub(super) fn header(page: &mut Page<'_>, cards: &[Card], problems: usize) {
    let (words, now) = (page.words, clock::now());
    put!(
        page,
        r#"<header id="top"><div><h1>{}</h1><p class="note">{}, {} UTC</p></div><ul class="figures">"#,
        words.say("Studio report", "Отчёт студии"),
        words.date(&now),
        now.get(11..16).unwrap_or_default(),
    );
    let active = cards.iter().filter(|card| card.stage != Stage::Archived);
    let ready = cards.iter().filter(|card| card.deliverable).count();
    let figures = [
        (cards.len() + problems, PROJECTS),
        (
            ready,
            [
                "ready to deliver",
                "ready to deliver",
                "готов к сдаче",
                "готовы к сдаче",
                "готовы к сдаче",
            ],
        ),
        (
            active.map(|card| card.open_tasks).sum(),
            ["open task", "open tasks", "открытая задача", "открытые задачи", "открытых задач"],
        ),
    ];
    for (count, noun) in figures.into_iter().filter(|_| !cards.is_empty()) {
        put!(page, "<li><b>{}</b> {}</li>", words.number(count), words.form(count, noun));
    }
    put!(page, "</ul></header>");
}

pub(super) fn problems(page: &mut Page<'_>, problems: &[SkippedProject]) {
    if problems.is_empty() {
        return;
    }
    let (words, count) = (page.words, page.words.count(problems.len(), PROJECTS));
    put!(
        page,
        r#"<section class="callout bad" id="problems"><h3>{}: {}</h3><ul>"#,
        words.say("Could not be read", "Не удалось прочитать"),
        count
    );
    for problem in problems {
        put!(page, "<li><code>{}</code> ", problem.slug);
        cause(page, &problem.cause);
        put!(page, "</li>");
    }
    put!(page, "</ul></section>");
}

/// What the owner can do about a refusal, then its exact words.
pub(super) fn cause(page: &mut Page<'_>, refusal: &Refusal) {
    let words = page.words;
    let advice = match refusal.code {
        Code::Busy => words.say(
            "Locked by another process. Make the report again in a moment.",
            "Занят другим процессом. Повторите отчёт чуть позже.",
        ),
        Code::Corrupt => words.say(
            "A file is damaged. Mend it, or restore it from a backup.",
            "Файл повреждён. Исправьте его или восстановите из резервной копии.",
        ),
        Code::UnsafePath => words.say(
            "Only plain files and folders are read. Put a real copy in its place.",
            "Читаются только обычные файлы и папки. Положите на это место настоящую копию.",
        ),
        Code::InvalidArgument => {
            words.say("The name cannot be used. Rename it.", "Такое имя не подходит. Переименуйте.")
        }
        Code::TooLarge => words.say("A file is too large to read.", "Файл слишком велик."),
        _ => words.say("Reading failed.", "Ошибка чтения."),
    };
    put!(page, r#"{} <small lang="en">{}</small>"#, advice, refusal.message);
}

pub(super) fn board(
    page: &mut Page<'_>,
    cards: &[Card],
    is_all: bool,
    pictures: &mut Pictures<'_>,
) {
    let words = page.words;
    if cards.is_empty() {
        if is_all {
            empty(page);
        }
        return;
    }
    put!(
        page,
        r#"<nav class="board" aria-label="{}">"#,
        words.say("Projects by stage", "Проекты по этапам")
    );
    for &stage in Stage::ALL {
        let here: Vec<_> = cards.iter().filter(|card| card.stage == stage).collect();
        let class = if here.is_empty() { "vacant" } else { "" };
        put!(
            page,
            r#"<section class="lane {} {}"><h2>{} <span>{}</span></h2><div>"#,
            stage,
            class,
            words.stage(stage),
            here.len()
        );
        here.into_iter().for_each(|one| card(page, one, pictures));
        put!(page, "</div></section>");
    }
    put!(page, "</nav>");
}

fn card(page: &mut Page<'_>, card: &Card, pictures: &mut Pictures<'_>) {
    put!(page, r##"<a class="card" href="#p-{}">"##, card.slug);
    let cover = card.cover.as_ref().filter(|_| card.stage != Stage::Archived);
    if let Some(cover) = cover.and_then(|file| pictures.cover(&card.slug, file)) {
        cover.show(page, "");
    }
    put!(page, "<div><b>{}</b><p>", card.title);
    card.chips.iter().for_each(|chip| page.chip(*chip));
    put!(page, "</p>");
    if card.tasks > 0 {
        let closed = card.tasks - card.open_tasks;
        put!(
            page,
            r#"<progress value="{0}" max="{1}"></progress><small>{2}: {0} / {1}</small>"#,
            closed,
            card.tasks,
            page.words.say("Tasks", "Задачи")
        );
    }
    put!(page, "<small>{}</small></div></a>", page.words.date(&clock::show(card.updated_ns)));
}

fn empty(page: &mut Page<'_>) {
    let words = page.words;
    put!(
        page,
        r#"<section class="empty"><h2>{}</h2><p>{}</p><blockquote>{}</blockquote><p>"#,
        words.say("No projects yet", "Проектов пока нет"),
        words.say(
            "Tell Hermes what you want to make, then run the report again.",
            "Расскажите Hermes, что хотите сделать, и запустите отчёт ещё раз."
        ),
        words.say(
            "Start a studio project: a 15-second clip about a lighthouse at dawn.",
            "Создай проект в студии: ролик на 15 секунд о маяке на рассвете."
        ),
    );
    for &stage in Stage::ALL.iter().filter(|stage| **stage != Stage::Archived) {
        put!(page, r#"<span class="chip stage {}">{}</span> "#, stage, words.stage(stage));
    }
    put!(page, "</p></section>");
}
