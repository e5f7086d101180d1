//! Time, for people to read. Nothing is ordered by it.

use std::time::{SystemTime, UNIX_EPOCH};

use jiff::Timestamp;

#[cfg(test)]
thread_local! {
    /// Makes a test's repeated operation write the very same bytes.
    pub(crate) static STOPPED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Nanoseconds since 1970.
pub(crate) fn now_ns() -> i128 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i128)
}

/// Whether a file that was read from `now_ns` on cannot change without its `ctime_ns` changing.
pub(crate) fn is_settled(ctime_ns: i128, now_ns: i128) -> bool {
    // A write in the same clock tick as the last one leaves the times as they were. Whole
    // seconds suggest a file system whose tick is as long as two.
    let tick = match ctime_ns % 1_000_000_000 {
        0 => 2_100_000_000,
        _ => 25_000_000,
    };
    now_ns - ctime_ns > tick
}

/// The present, as `2026-03-01T09:30:00Z`.
pub fn now() -> String {
    #[cfg(test)]
    if STOPPED.get() {
        return show(0);
    }
    show(now_ns())
}

/// A file's time in UTC, to the second.
pub fn show(ns: i128) -> String {
    timestamp(ns).to_string()
}

/// A time that no calendar holds is taken for 1970.
pub(crate) fn timestamp(ns: i128) -> Timestamp {
    Timestamp::from_second(i64::try_from(ns / 1_000_000_000).unwrap_or_default())
        .unwrap_or_default()
}
