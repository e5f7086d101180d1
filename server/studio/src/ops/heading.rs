//! Finds the heading that a caller means.

use hermes_studio_policy::Result;

use crate::findings::not_found;
use crate::search;
use crate::text::outline::Heading;

/// The first heading called `wanted`, and the offsets of the others that match as well.
/// Failing that, headings match if they contain it as whole words, or else if they contain it at
/// all. It never matches part of a number.
pub(super) fn find<'a>(headings: &'a [Heading], wanted: &str) -> Result<(&'a Heading, Vec<usize>)> {
    let key = |title: &str| search::fold(title.trim());
    let bare = key(wanted.trim().trim_start_matches('#'));
    let matching = |is_match: &dyn Fn(&str) -> bool| {
        let mut matches = headings.iter().filter(|heading| is_match(&key(&heading.title)));
        Some((matches.next()?, matches.take(20).map(|other| other.offset).collect()))
    };
    let exact = key(wanted);
    matching(&|title| title == exact || title == bare)
        .or_else(|| matching(&|title| contains_whole(title, &bare, char::is_alphanumeric)))
        .or_else(|| matching(&|title| contains_whole(title, &bare, char::is_numeric)))
        .ok_or_else(|| {
            let titles = headings.iter().map(|heading| format!("{:.200}", heading.title));
            not_found("heading", wanted, titles, "The view \"outline\" lists the headings.")
        })
}

/// Whether `part` is in `title` without splitting a run of the characters that `joins` accepts.
fn contains_whole(title: &str, part: &str, joins: fn(char) -> bool) -> bool {
    let splits = |at: usize| title[..at].ends_with(joins) && title[at..].starts_with(joins);
    !part.is_empty()
        && title.match_indices(part).any(|(at, _)| !splits(at) && !splits(at + part.len()))
}
