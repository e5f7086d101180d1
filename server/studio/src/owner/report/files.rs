//! A project's files: the deliverables with their previews, what is withheld, and the packages.

use hermes_studio_policy::files::FileFault;

use super::findings::file_fault;
use super::html::Page;
use super::pictures::{self, Pictures};
use super::words::{FILES, file_name};
use crate::ops::ProjectState;

/// The most names in one list.
const LISTED: usize = 1_000;

pub(super) fn deliverables(page: &mut Page<'_>, state: &ProjectState, pictures: &mut Pictures<'_>) {
    if state.check.deliverables.is_empty() && state.withheld.is_empty() {
        return;
    }
    let words = page.words;
    page.panel("files", words.say("Deliverables", "Материалы"));
    put!(page, r#"<div class="gallery">"#);
    let mut others = Vec::new();
    for file in state.check.deliverables.iter().take(LISTED) {
        let name = file_name(&file.path);
        if file.flaw.is_some() || !pictures::has_picture_name(file) {
            others.push((file, file.flaw.map(|flaw| file_fault(words, &FileFault::Flaw(flaw)))));
            continue;
        }
        match pictures.preview(&state.slug, file) {
            Ok(picture) => {
                put!(page, "<figure>");
                picture.show(page, name);
                put!(page, "<figcaption>{} <small>", name);
                if let Some((width, height)) = picture.original {
                    put!(page, "{}×{} · ", width, height);
                }
                put!(page, "{}</small></figcaption></figure>", words.size(file.bytes));
            }
            Err(omission) => others.push((file, Some(omission.explain(words)))),
        }
    }
    put!(page, r#"</div><ul class="rows">"#);
    for (file, remark) in others {
        put!(page, "<li><span>{} ", file_name(&file.path));
        if let Some(remark) = remark {
            page.chip(("warn", remark));
        }
        put!(page, "</span><small>{}</small></li>", words.size(file.bytes));
    }
    for path in state.withheld.iter().take(LISTED) {
        put!(page, "<li><span><s>{}</s> ", file_name(path));
        page.chip(("plain", words.say("withheld", "снят со сдачи")));
        put!(page, "</span></li>");
    }
    put!(page, "</ul>");
    let more = state.check.deliverables.len().saturating_sub(LISTED)
        + state.withheld.len().saturating_sub(LISTED);
    if more > 0 {
        page.note(format_args!(
            "{}: {}",
            words.say("Not listed", "Не показано"),
            words.count(more, FILES)
        ));
    }
    put!(page, "</section>");
}

pub(super) fn exports(page: &mut Page<'_>, state: &ProjectState) {
    if state.exports.is_empty() {
        return;
    }
    let words = page.words;
    page.panel("exports", words.say("Packages", "Пакеты"));
    put!(page, r#"<ul class="rows">"#);
    for export in &state.exports {
        // The page does not say where on the disk the studio is.
        put!(page, "<li><span><code>projects/{}/exports/{}</code> ", state.slug, export.name);
        page.chip(match export.current {
            true => ("good", words.say("current", "актуален")),
            false => ("warn", words.say("out of date", "устарел")),
        });
        put!(page, "</span><small>{}</small></li>", words.size(export.bytes));
    }
    put!(page, "</ul></section>");
}
