//! Days and months as callers write them. Nothing here reads a clock.

use jiff::civil::Date;

use crate::{Refusal, Result};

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

/// The parser takes other forms too, and a day with a time.
fn exactly(text: &str) -> Option<Date> {
    text.parse().ok().filter(|day: &Date| text.len() == 10 && day.to_string() == text)
}
