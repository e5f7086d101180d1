//! Reading records that the owner may edit and a newer release may have written.

use hermes_studio_core::records;
use hermes_studio_core::tasks::TaskList;
use hermes_studio_policy::authority::verdicts::{Provenance, Reviewer};
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::{Keyword, Role, Section};
use serde_json::json;
use serde_json::value::to_raw_value;

use crate::project::Project;
use crate::samples::says;

#[test]
fn a_record_of_a_newer_format_is_named_as_such() {
    let fault = |text| records::parse::<TaskList>(text).err().unwrap();
    assert!(fault(r#"{"tasks": "of another shape", "format": 2}"#).contains("its format is 2"));
    assert!(fault(r#"{"format": 1}"#).contains("missing field `tasks`"));
    for text in [r#"{"format": 1}"#, "{}", "[", "7"] {
        assert_eq!(records::newer_format(text.as_bytes()), None, "{text}");
    }
}

#[test]
fn two_tasks_cannot_share_an_id() {
    let fault = |ids: [&str; 2]| {
        let tasks = ids.map(|id| json!({"id": id, "title": "a", "status": "todo"}));
        records::parse::<TaskList>(&json!({"format": 1, "tasks": tasks}).to_string()).err()
    };
    assert_eq!(fault(["T1", "T2"]), None);
    assert_eq!(fault(["T1", "T1"]).unwrap(), "two tasks have the id \"T1\"");
}

#[test]
fn a_cap_change_edited_past_recognition_reads_as_empty() {
    let whole =
        json!({"from": "5", "to": "9", "by": "owner", "reason": "Аванс", "recorded": "today"});
    assert_eq!(json!(records::cap_change(&to_raw_value(&whole).unwrap())), whole);
    assert_eq!(
        json!(records::cap_change(&to_raw_value(&json!({"from": "much", "by": 7})).unwrap())),
        json!({"from": null, "to": null, "by": "", "reason": null, "recorded": ""})
    );
}

#[test]
fn a_record_of_too_many_values_is_refused_before_it_is_parsed() {
    // Besides the items, there are the record and its three fields.
    let with = |items: u64| {
        let list = vec![r#""[{,\",\\""#; items as usize].join(",");
        records::parse::<TaskList>(&format!(r#"{{"format":1,"tasks":[],"mine":[{list}]}}"#)).err()
    };
    let limit = hermes_studio_core::limits::ENTRY_VALUES;
    assert_eq!(with(limit - 4), None);
    assert!(with(limit - 3).unwrap().contains("20001 JSON values in one entry"));
    assert!(with(700_000 - 4).unwrap().contains("700001 JSON values,"));
}

#[test]
fn only_an_object_has_a_format() {
    assert!(records::newer_format(b" {\"format\": 2}").is_some());
    assert_eq!(records::newer_format(b"[2]"), None);
}

#[test]
fn a_shortened_verdict_keeps_the_start_of_its_texts() {
    for (length, end) in [(300, ""), (301, "…")] {
        let (text, start) = ("я".repeat(length), "я".repeat(300) + end);
        let reviewer = Reviewer::new(Provenance::User, Some(text.clone())).unwrap();
        let mut verdict = crate::samples::verdict("p:V1", says("keep", "post"), &reviewer);
        (verdict.item.reason, verdict.reviewer) = (text, reviewer);
        records::shorten(&mut verdict);
        assert_eq!(
            (&verdict.item.reason, verdict.reviewer.source_ref.as_ref()),
            (&start, Some(&start))
        );
    }
}

#[test]
fn a_record_is_readable_only_in_its_own_shape() {
    for &section in Section::ALL {
        assert_eq!(
            records::is_readable(section, "{}"),
            section.role() != Role::Record,
            "{section}"
        );
    }
    let project = Project::ready(&["deliverables/a.png"]);
    for section in [Section::Project, Section::QaMetadata] {
        assert!(records::is_readable(section, &project.text(section).unwrap().unwrap()));
    }
}
