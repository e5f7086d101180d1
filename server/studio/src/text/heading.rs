//! Finds the heading that a caller means.

use hermes_studio_policy::Result;

use crate::findings::not_found;
use crate::search;
use crate::text::outline::Heading;

/// The first heading that matches `wanted`, and the offsets of the others that match as well.
pub(crate) fn find<'a>(headings: &'a [Heading], wanted: &str) -> Result<(&'a Heading, Vec<usize>)> {
    match &matching(headings.iter().map(|it| (it, search::fold(&it.title))), wanted)[..] {
        [first, others @ ..] => Ok((first, others.iter().take(20).map(|it| it.offset).collect())),
        [] => {
            let titles = headings.iter().map(|heading| format!("{:.200}", heading.title));
            Err(not_found("heading", wanted, titles, "The view \"outline\" lists the headings."))
        }
    }
}

/// Of these things, each with its folded title, those called `wanted`. Failing that, those whose
/// title contains it as whole words, or else at all. It never matches part of a number.
pub(crate) fn matching<T: Copy>(all: impl Iterator<Item = (T, String)>, wanted: &str) -> Vec<T> {
    let (all, exact) = (Vec::from_iter(all), search::fold(wanted.trim()));
    let bare = exact.trim_start_matches('#').trim();
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|title| title == exact || title == bare,
        &|title| contains_whole(title, bare, char::is_alphanumeric),
        &|title| contains_whole(title, bare, char::is_numeric),
    ];
    let passing = |test: &dyn Fn(&str) -> bool| {
        Vec::from_iter(all.iter().filter(|(_, title)| test(title.trim())).map(|(it, _)| *it))
    };
    tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
}

/// Whether `part` is in `title` without splitting a run of the characters that `joins` accepts.
fn contains_whole(title: &str, part: &str, joins: fn(char) -> bool) -> bool {
    let splits = |at: usize| title[..at].ends_with(joins) && title[at..].starts_with(joins);
    !part.is_empty()
        && title.match_indices(part).any(|(at, _)| !splits(at) && !splits(at + part.len()))
}
