//! Time, for people to read. Nothing is ordered by it.

use std::time::{SystemTime, UNIX_EPOCH};

use jiff::Timestamp;

/// Nanoseconds since 1970.
pub(crate) fn now_ns() -> i128 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_nanos() as i128)
}

/// The present, as `2026-03-01T09:30:00Z`.
pub(crate) fn now() -> String {
    show(now_ns())
}

/// A file's time in UTC, to the second. One that no calendar holds shows as 1970.
pub(crate) fn show(ns: i128) -> String {
    let seconds = i64::try_from(ns / 1_000_000_000).unwrap_or_default();
    Timestamp::from_second(seconds)
        .unwrap_or_default()
        .to_string()
}
