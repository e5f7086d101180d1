//! The owner's time zone. Times are stored in UTC, and every day that is shown or compared is theirs.

use hermes_studio_policy::{Refusal, Result};
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

use crate::clock;

/// A time zone. [`Studio::zone`](crate::Studio::zone) gives the owner's. It prints as its name.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone(TimeZone);

impl Default for Zone {
    fn default() -> Self {
        Self::UTC
    }
}

impl Zone {
    pub const UTC: Self = Self(TimeZone::UTC);

    /// Checks the value of `field`. The database is built in, since the sandbox hides the system's.
    pub fn parse(field: &str, text: &str) -> Result<Self> {
        TimeZone::get(text.trim()).ok().filter(|zone| !zone.is_unknown()).map(Self).ok_or_else(
            || {
                let message =
                    format!("`{field}` is \"{text:.100}\"; it takes a time zone's IANA name.");
                Refusal::invalid(message, "Write it like \"Europe/Moscow\".")
            },
        )
    }

    /// `TZ`, or else the system's zone. It reads files, so it must come before confinement.
    pub(crate) fn of_machine() -> Self {
        TimeZone::try_system().map_or(Self::UTC, Self)
    }

    pub fn today(&self) -> Date {
        self.day(clock::now_ns())
    }

    /// The day of a time in nanoseconds since 1970.
    pub(crate) fn day(&self, ns: i128) -> Date {
        self.0.to_datetime(clock::timestamp(ns)).date()
    }

    /// What a clock in this zone shows at that moment.
    pub fn clock_at(&self, moment: Timestamp) -> DateTime {
        self.0.to_datetime(moment)
    }

    /// What the clock showed here at a stored time, unless the text is no such time.
    pub fn local(&self, stored: &str) -> Option<DateTime> {
        stored.parse().ok().map(|time| self.0.to_datetime(time))
    }

    /// A stored time as `2026-03-01 12:30:00`. Any other text stays as it is.
    pub fn show(&self, stored: &str) -> String {
        self.local(stored)
            .map_or(stored.into(), |time| format!("{} {:.0}", time.date(), time.time()))
    }

    /// Whether a stored time is in `month`, which is `YYYY-MM`.
    pub fn is_in(&self, month: &str, stored: &str) -> bool {
        self.show(stored).starts_with(month)
    }

    /// The first and the last moment at which the clock here shows `time`. They differ in the hour
    /// that comes twice. A time that is skipped is placed after the gap, and then before it.
    pub(crate) fn moments(&self, time: DateTime) -> Option<(Timestamp, Timestamp)> {
        let moment = self.0.to_ambiguous_timestamp(time);
        let (first, earlier, later) =
            (moment.compatible().ok()?, moment.earlier().ok()?, moment.later().ok()?);
        Some((first, if first == earlier { later } else { earlier }))
    }
}

/// A machine's zone may have no name, and then prints as its present offset.
impl std::fmt::Display for Zone {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.0.iana_name(), self.0.to_offset(clock::timestamp(clock::now_ns()))) {
            (Some(name), _) => f.write_str(name),
            (None, offset) if offset.is_zero() => f.write_str("UTC"),
            (None, offset) => write!(f, "UTC{offset}"),
        }
    }
}
