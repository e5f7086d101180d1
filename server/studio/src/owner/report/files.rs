//! A project's files: the deliverables with their previews, what is withheld, and the packages.

use super::html::Page;
use super::pictures::{self, Pictures};
use super::words::file_name;
use crate::ops::ProjectState;

/// The upper limit on the names in one list.
const MAX_LISTED: usize = 1_000;

pub(super) fn deliverables(page: &mut Page<'_>, state: &ProjectState, pictures: &mut Pictures<'_>) {
    if state.check.deliverables.is_empty() && state.withheld.is_empty() {
        return;
    }
    let words = page.words;
    page.panel("files", "files.title");
    put!(page, r#"<div class="gallery">"#);
    let mut without_preview = Vec::new();
    for file in state.check.deliverables.iter().take(MAX_LISTED) {
        let name = file_name(&file.path);
        if !pictures::has_picture_name(file) {
            without_preview.push((file, file.flaw.map(|flaw| words.keyword("flaw", flaw))));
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
            Err(omission) => without_preview.push((file, Some(words.get(omission.key())))),
        }
    }
    put!(page, r#"</div><ul class="rows">"#);
    for (file, remark) in without_preview {
        put!(page, "<li><span>{} ", file_name(&file.path));
        if let Some(remark) = remark {
            page.chip("warn", remark);
        }
        put!(page, "</span><small>{}</small></li>", words.size(file.bytes));
    }
    for path in state.withheld.iter().take(MAX_LISTED) {
        put!(page, "<li><span><s>{}</s> ", file_name(path));
        page.chip("plain", words.get("files.withheld"));
        put!(page, "</span></li>");
    }
    put!(page, "</ul>");
    let more = state.check.deliverables.len().saturating_sub(MAX_LISTED)
        + state.withheld.len().saturating_sub(MAX_LISTED);
    if more > 0 {
        page.note(fill!(words, "files.not_listed", files = words.count("count.files", more)));
    }
    put!(page, "</section>");
}

pub(super) fn exports(page: &mut Page<'_>, state: &ProjectState) {
    if state.exports.is_empty() {
        return;
    }
    page.panel("exports", "packages.title");
    put!(page, r#"<ul class="rows">"#);
    for export in &state.exports {
        // The page does not say where on the disk the studio is.
        put!(page, "<li><span><code>projects/{}/exports/{}</code> ", state.slug, export.name);
        page.chip_if(export.current, "good", "packages.current");
        page.chip_if(!export.current, "warn", "packages.out_of_date");
        put!(page, "</span><small>{}</small></li>", page.words.size(export.bytes));
    }
    put!(page, "</ul></section>");
}
