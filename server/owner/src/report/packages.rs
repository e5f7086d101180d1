//! A project's packages and their ZIPs, and what packing cleans from the files.

use hermes_studio_core::Project;
use hermes_studio_core::file_names::natural_order;
use hermes_studio_core::numbering::PackageRecord;
use hermes_studio_core::ops::{Export, ProjectState};
use hermes_studio_policy::Result;

use super::html::Page;
use super::words::{file_name, name_list};

/// How many packages show before the rest is folded.
const UNFOLDED: usize = 3;
/// How many files one line names.
const NAMED_FILES: usize = 50;

/// A numbered package, a ZIP, or usually both.
pub(super) struct Package {
    record: Option<PackageRecord>,
    zip: Option<Export>,
}

/// The highest number comes first.
pub(super) fn read(project: &Project<'_>, state: &ProjectState) -> Result<Vec<Package>> {
    let mut records = project.packages()?.records;
    let mut packages = Vec::new();
    for zip in &state.exports {
        // Two records have the same entries if a ZIP from before cleaning was packed again as it is.
        let entries = project.package_entries(&zip.name);
        let record = records.extract_if(.., |it| Some(&it.entries) == entries.as_ref()).last();
        packages.push(Package { record, zip: Some(zip.clone()) });
    }
    packages.extend(records.into_iter().map(|record| Package { record: Some(record), zip: None }));
    packages.sort_by_key(|it| std::cmp::Reverse(it.record.as_ref().map(|record| record.number)));
    Ok(packages)
}

pub(super) fn cleaning(page: &mut Page<'_>, state: &ProjectState) {
    let mut files = Vec::from_iter(&state.check.cleaned);
    if files.is_empty() {
        return;
    }
    files.sort_by_cached_key(|file| natural_order(&file.name));
    page.panel("cleaning", "packages.cleaning");
    page.note(page.words.get("packages.only_copies"));
    page.rows(&files, UNFOLDED, |page, file| {
        put!(page, "<span>{}<small>{}</small></span>", file.name, page.words.hidden(&file.removed));
    });
    put!(page, "</section>");
}

/// `can_send` is false while anyone objects to the work.
pub(super) fn packages(page: &mut Page<'_>, state: &ProjectState, all: &[Package], can_send: bool) {
    if all.is_empty() {
        return;
    }
    let words = page.words;
    page.panel("exports", "packages.title");
    page.rows(all, UNFOLDED, |page, Package { record, zip }| {
        put!(page, "<span>");
        if let Some(record) = record {
            let number = fill!(words, "packages.number", number = record.number);
            put!(page, "<b>{}</b> · {} ", number, words.date(&record.recorded));
        }
        let uncleaned = zip.as_ref().map_or(&[][..], |zip| &zip.uncleaned);
        let is_current = can_send && zip.as_ref().is_some_and(|zip| zip.current);
        page.chip_if(zip.is_none(), "plain", "packages.deleted");
        page.chip_if(zip.is_some() && !is_current, "warn", "packages.out_of_date");
        page.chip_if(is_current && uncleaned.is_empty(), "good", "packages.current");
        page.chip_if(is_current && !uncleaned.is_empty(), "warn", "packages.as_is");
        page.chip_if(!uncleaned.is_empty(), "bad", "packages.uncleaned");
        files(page, "packages.hidden_in", uncleaned);
        if let Some(PackageRecord { number: 2.., changes, .. }) = record {
            files(page, "packages.added", &changes.added);
            files(page, "packages.changed", &changes.changed);
            files(page, "packages.removed", &changes.removed);
        }
        // The page does not say where on the disk the studio is.
        if let Some(Export { name, bytes, .. }) = zip {
            put!(page, "<small><code>projects/{}/exports/{}</code>", state.slug, name);
            put!(page, " · {}</small>", words.size(*bytes));
        }
        put!(page, "</span>");
    });
    put!(page, "</section>");
}

fn files(page: &mut Page<'_>, key: &'static str, paths: &[String]) {
    if !paths.is_empty() {
        let names = name_list(paths.iter().map(|path| file_name(path)), NAMED_FILES);
        put!(page, "<small>{} {}</small>", page.words.get(key), names);
    }
}
