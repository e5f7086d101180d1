//! Days and months as callers write them.

use hermes_studio_core::Zone;
use hermes_studio_core::dates::{day, due, month, period};
use hermes_studio_policy::Code;
use hermes_studio_policy::model::records::Manifest;
use serde_json::json;

use crate::refused;

#[test]
fn a_day_exists_and_is_written_in_one_way() {
    for good in ["2028-02-29", " 9999-12-31\n"] {
        assert_eq!(day("due", good).unwrap().to_string(), good.trim());
    }
    for bad in ["", "2026-02-29", "2026-3-1", "20260301", "2026-03-01T10:00", "-000001-03-01"] {
        refused(day("due", bad), Code::InvalidArgument, &format!("`due` is \"{bad}\""));
    }
    refused(day("due", "20260301T10"), Code::InvalidArgument, "YYYY-MM-DD");
}

#[test]
fn a_month_is_written_in_one_way() {
    assert_eq!(
        [month("month", " 2026-01 "), month("month", "2026-12")],
        [Ok("2026-01"), Ok("2026-12")]
    );
    for bad in ["", "2026-00", "2026-13", "2026-3", "202603", "2026-03-01"] {
        refused(month("month", bad), Code::InvalidArgument, &format!("`month` is \"{bad}\""));
    }
}

#[test]
fn a_refusal_quotes_at_most_100_characters() {
    let (long, words) = ("я".repeat(101), format!("\"{}\";", "я".repeat(100)));
    refused(day("due", &long), Code::InvalidArgument, &words);
    refused(month("month", &long), Code::InvalidArgument, &words);
}

#[test]
fn a_period_is_a_day_a_minute_or_a_second() {
    for (text, first, last) in [
        (" 2026-03-01 ", "00:00:00", "23:59:59"),
        ("2026-03-01 09:30", "09:30:00", "09:30:59"),
        ("2026-03-01T09:30:07", "09:30:07", "09:30:07"),
        ("2026-03-01T12:30:07+03:00", "09:30:07", "09:30:07"),
    ] {
        let moment = |time| format!("2026-03-01T{time}Z").parse().unwrap();
        assert_eq!(period("at", text, &Zone::UTC), Ok((moment(first), moment(last))));
    }
    refused(
        period("at", "2026-02-30", &Zone::UTC),
        Code::InvalidArgument,
        "`at` is \"2026-02-30\"",
    );
}

#[test]
fn an_owners_own_note_under_due_is_no_date() {
    for (stored, is_date) in
        [(json!("2026-06-01"), true), (json!("к весне"), false), (json!({"day": 1}), false)]
    {
        let mut manifest = Manifest::new(&crate::slug(), "Маяк", "today");
        manifest.extra.set("due", Some(stored));
        assert_eq!(due(&manifest), day("due", "2026-06-01").ok().filter(|_| is_date));
    }
}

#[test]
fn a_day_is_whole_where_the_clock_changes_at_midnight() {
    let zone = Zone::parse("timezone", "America/Santiago").unwrap();
    for (day, first, last) in [
        ("2024-04-06", "2024-04-06T03:00:00Z", "2024-04-07T03:59:59Z"),
        ("2024-09-08", "2024-09-08T04:00:00Z", "2024-09-09T02:59:59Z"),
    ] {
        assert_eq!(period("at", day, &zone), Ok((first.parse().unwrap(), last.parse().unwrap())));
    }
}
