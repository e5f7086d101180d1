//! The latest commits of the log, in words for the owner.

use std::collections::BTreeMap;

use hermes_studio_core::Studio;
use hermes_studio_core::ops::{self, LogEntry, LoggedChange, Part};
use hermes_studio_policy::{Result, Role, Slug};

use super::html::Page;
use super::words::{Words, file_name};

/// How many commits are shown for the studio, and for each project.
const LATEST: usize = 20;
/// How many of the files that a commit changed are named.
const NAMED_FILES: usize = 4;

/// The latest commits of each project and of the memory, the newest first.
pub(super) struct Activity(Result<Vec<LogEntry>>);

impl Activity {
    pub(super) fn read(studio: &Studio) -> Self {
        Self(ops::log(studio, None, None).map(|mut log| {
            let mut counts = BTreeMap::<_, usize>::new();
            log.entries.retain(|entry| {
                let count = counts.entry(entry.slug.clone()).or_default();
                *count += 1;
                *count <= LATEST
            });
            log.entries
        }))
    }

    /// `title` gives a project's title, unless the project is not on the page.
    pub(super) fn of_studio<'a>(
        &self,
        page: &mut Page<'_>,
        title: impl Fn(&Slug) -> Option<&'a str>,
    ) {
        let entries = match &self.0 {
            Ok(entries) => entries,
            Err(refusal) => {
                put!(
                    page,
                    r#"<p class="callout bad"><b>{}.</b> "#,
                    page.words.get("activity.title")
                );
                page.refusal(refusal);
                return put!(page, "</p>");
            }
        };
        list(page, entries.iter().take(LATEST), |page, slug| match title(slug) {
            Some(title) => put!(page, r##"<a href="#p-{}">{}</a>: "##, slug, title),
            None => put!(page, "<code>{}</code>: ", slug),
        });
    }

    pub(super) fn of_project(&self, page: &mut Page<'_>, slug: &Slug) {
        let entries = self.0.iter().flatten().filter(|entry| entry.slug.as_ref() == Some(slug));
        list(page, entries, |_, _| {});
    }
}

fn list<'a>(
    page: &mut Page<'_>,
    entries: impl Iterator<Item = &'a LogEntry>,
    name_project: impl Fn(&mut Page<'_>, &Slug),
) {
    let (words, mut entries) = (page.words, entries.peekable());
    let Some(newest) = entries.peek() else { return };
    put!(page, r#"<details class="drawer">"#);
    page.summary(words.get("activity.title"), words.date(&newest.time));
    put!(page, r#"<ul class="rows">"#);
    for entry in entries {
        put!(page, "<li><span>");
        entry.slug.iter().for_each(|slug| name_project(page, slug));
        let names = Vec::from_iter(entry.changes.iter().filter_map(|it| changed_file(words, it)));
        put!(page, "{}", words.get(phrase(entry)));
        if !names.is_empty() {
            let more = if names.len() > NAMED_FILES { ", …" } else { "" };
            put!(page, " ({}{})", names[..names.len().min(NAMED_FILES)].join(", "), more);
        }
        put!(page, "<small>#{} · {}</small></span>", entry.sequence, words.time(&entry.time));
        entry.authority.iter().for_each(|authority| page.keyword_chip("authority", *authority));
        put!(page, "</li>");
    }
    put!(page, "</ul></details>");
}

/// Records are left out: the operation says what became of them.
fn changed_file<'a>(words: Words, change: &'a LoggedChange) -> Option<&'a str> {
    match change.section {
        Some(Part::Section(section)) if section.role() != Role::Record => {
            section.is_document().then(|| words.keyword("section", section))
        }
        Some(_) => None,
        None => change.file.as_deref().map(file_name),
    }
}

/// The catalogue's key for what a commit did.
fn phrase(entry: &LogEntry) -> &'static str {
    match entry.operation.as_str() {
        "create_project" => "activity.created",
        "update_project" => "activity.updated",
        "save_document" => "activity.saved",
        "set_project_stage" => "activity.stage",
        "project_tasks add" => "activity.tasks_added",
        "project_tasks set" => "activity.tasks_changed",
        "project_files add" => "activity.file_added",
        "project_delivery withdraw" => "activity.withdrawn",
        "project_delivery reinstate" => "activity.reinstated",
        "project_delivery package" | "project_delivery finish" => "activity.packaged",
        "project_budget record_fact" => "activity.cost",
        "project_budget void" | "budget void" => "activity.cost_voided",
        "project_budget lower_cap" | "budget set-cap" => "activity.cap",
        "review_project feedback" => "activity.verdict",
        "review_project qa" => "activity.qa",
        "review_project approve" | "approve" => "activity.approved",
        "studio_memory add" => "activity.note",
        "studio_memory retract" | "retract" => "activity.retracted",
        "confirm" => "activity.confirmed",
        "restore" => "activity.restored",
        "import" => "activity.imported",
        "hand_edit" => "activity.hand_edit",
        "baseline" => "activity.baseline",
        _ => "activity.other",
    }
}
