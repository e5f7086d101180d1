//! Days and months as callers write them. Nothing here reads a clock.

use jiff::Timestamp;
use jiff::civil::DateTime;

use crate::Zone;
use crate::prelude::*;

/// Checks the value of the argument `field`: a day that exists, as `YYYY-MM-DD`.
pub fn day(field: &str, text: &str) -> Result<Date> {
    exactly(text.trim()).ok_or_else(|| {
        let message = format!("`{field}` is \"{text:.100}\"; it takes a real day as YYYY-MM-DD.");
        Refusal::invalid(message, "Write it like \"2026-03-31\".")
    })
}

/// Checks the value of the argument `field`: a month as `YYYY-MM`.
pub fn month<'a>(field: &str, text: &'a str) -> Result<&'a str> {
    exactly(&format!("{}-01", text.trim())).map(|_| text.trim()).ok_or_else(|| {
        let message = format!("`{field}` is \"{text:.100}\"; it takes a month as YYYY-MM.");
        Refusal::invalid(message, "Write it like \"2026-03\".")
    })
}

/// Checks the value of the argument `field`: a day or a month. Gives its first and its last day.
pub fn days(field: &str, text: &str) -> Result<(Date, Date)> {
    let month = exactly(&format!("{}-01", text.trim())).map(|day| (day, day.last_of_month()));
    month.map_or_else(|| day(field, text).map(|day| (day, day)), Ok)
}

/// Checks the value of the argument `field`: a day, a minute or a second. Gives its first and its
/// last second. A time without an offset is in `zone`.
pub fn period(field: &str, text: &str, zone: &Zone) -> Result<(Timestamp, Timestamp)> {
    let text = text.trim();
    let start = |time| Some(zone.moments(time)?.0);
    let end = |time| Some(zone.moments(time)?.1);
    let (first, last) = if let Some(day) = exactly(text) {
        (start(day.at(0, 0, 0, 0)), end(day.at(23, 59, 59, 0)))
    } else if let Ok(moment) = text.parse() {
        (Some(moment), Some(moment))
    } else {
        // People read times to the minute, so `09:30` lasts until 09:30:59.
        let time = text.parse::<DateTime>().ok();
        let has_seconds = text.matches(':').count() > 1;
        let last = time
            .and_then(|it| if has_seconds { Some(it) } else { it.with().second(59).build().ok() });
        (time.and_then(start), last.and_then(end))
    };
    first.zip(last).ok_or_else(|| {
        let message = format!("`{field}` is \"{text:.100}\"; it takes a day, or a day and a time.");
        Refusal::invalid(message, "Write it like 2026-03-31 or 2026-03-31T09:30:00Z.")
    })
}

/// The day on which a project is due. An owner may have put any note of their own under this key,
/// so it stays among the unknown fields, and counts only if it is a date.
pub fn due(manifest: &Manifest) -> Option<Date> {
    exactly(&manifest.text("due")?)
}

/// The day on which the owner published the work.
pub fn published(manifest: &Manifest) -> Option<Date> {
    manifest.text("published")?.parse().ok()
}

/// The parser takes other forms too, and a day with a time.
fn exactly(text: &str) -> Option<Date> {
    text.parse().ok().filter(|day: &Date| text.len() == 10 && day.to_string() == text)
}
