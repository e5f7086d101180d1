//! A project's packages: their numbers, what each one changed, and their ZIPs.

use hermes_studio_core::Project;
use hermes_studio_core::numbering::PackageRecord;
use hermes_studio_core::ops::{Export, ProjectState};
use hermes_studio_policy::Result;

use super::html::Page;
use super::words::file_name;

/// How many packages show before the rest is folded.
const UNFOLDED: usize = 3;

/// A numbered package, a ZIP, or usually both.
pub(super) struct Package {
    record: Option<PackageRecord>,
    zip: Option<Export>,
}

/// The highest number comes first.
pub(super) fn read(project: &Project<'_>, state: &ProjectState) -> Result<Vec<Package>> {
    let known = project.packages()?;
    let with_zip = |zip: &Export| {
        let record = project.package_entries(&zip.name).and_then(|it| known.with_entries(&it));
        Package { record: record.cloned(), zip: Some(zip.clone()) }
    };
    let mut packages = Vec::from_iter(state.exports.iter().map(with_zip));
    let number = |package: &Package| package.record.as_ref().map(|record| record.number);
    let zipped = std::collections::BTreeSet::from_iter(packages.iter().filter_map(number));
    let deleted = known.records.into_iter().filter(|record| !zipped.contains(&record.number));
    packages.extend(deleted.map(|record| Package { record: Some(record), zip: None }));
    packages.sort_by_key(|package| std::cmp::Reverse(number(package)));
    Ok(packages)
}

/// `can_send` is false while the owner objects to the work.
pub(super) fn packages(page: &mut Page<'_>, state: &ProjectState, all: &[Package], can_send: bool) {
    if all.is_empty() {
        return;
    }
    let words = page.words;
    page.panel("exports", "packages.title");
    page.rows(all, UNFOLDED, |page, Package { record, zip }| {
        put!(page, "<li><span>");
        if let Some(record) = record {
            let number = fill!(words, "packages.number", number = record.number);
            put!(page, "<b>{}</b> · {} ", number, words.date(&record.recorded));
        }
        match zip {
            Some(zip) if zip.current && can_send => {
                page.chip("good", words.get("packages.current"))
            }
            Some(_) => page.chip("warn", words.get("packages.out_of_date")),
            None => page.chip("plain", words.get("packages.deleted")),
        }
        record.iter().filter(|it| it.number > 1).for_each(|record| changes(page, record));
        match zip {
            // The page does not say where on the disk the studio is.
            Some(zip) => put!(
                page,
                "<small><code>projects/{}/exports/{}</code></small></span><small>{}</small></li>",
                state.slug,
                zip.name,
                words.size(zip.bytes)
            ),
            None => put!(page, "</span></li>"),
        }
    });
    put!(page, "</section>");
}

fn changes(page: &mut Page<'_>, record: &PackageRecord) {
    let changes = &record.changes;
    for (key, paths) in [
        ("packages.added", &changes.added),
        ("packages.changed", &changes.changed),
        ("packages.removed", &changes.removed),
    ] {
        if !paths.is_empty() {
            let names = Vec::from_iter(paths.iter().map(|path| file_name(path))).join(", ");
            put!(page, "<small>{} {}</small>", page.words.get(key), names);
        }
    }
}
