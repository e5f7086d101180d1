//! The JSON records, which the owner may edit and a newer release may have written.

use hermes_studio_policy::model::records::{self, CapChange, CostLog, TaskList};
use hermes_studio_policy::{Code, Section, gates};
use serde_json::json;
use serde_json::value::to_raw_value;

use crate::project::Project;
use crate::refused;
use crate::samples::{agent, money, says};

#[test]
fn a_record_is_written_indented_with_a_final_newline() {
    assert_eq!(
        records::encode(&CostLog::default()).unwrap(),
        b"{\n  \"format\": 1,\n  \"costs\": []\n}\n"
    );
}

#[test]
fn a_record_of_a_newer_format_is_named_as_such_and_never_overwritten() {
    let mut project = Project::new();
    project.put("tasks.json", r#"{"tasks": "of another shape", "format": 2}"#);
    refused(project.add_tasks(json!([{"title": "a"}])), Code::Corrupt, "its format is 2");
    project.put("tasks.json", r#"{"format": 1}"#);
    refused(project.add_tasks(json!([{"title": "a"}])), Code::Corrupt, "missing field `tasks`");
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
fn a_gate_keeps_the_fields_that_it_does_not_know() {
    let mut project = Project::new();
    let work = |project: &mut Project, text| {
        project.add_tasks(json!([{"title": text}])).unwrap();
        project.spend(text, None);
        project.judge(&[says("keep", "brief")], &agent()).unwrap();
        project.apply(gates::owner_set_cap(crate::OWNER, project, money(text), None)).unwrap();
    };
    let lists = [
        (Section::Tasks, "tasks"),
        (Section::Costs, "costs"),
        (Section::FeedbackLog, "verdicts"),
        (Section::Budget, "changes"),
    ];
    work(&mut project, "1");
    for (section, list) in lists {
        project.edit(section, |record| {
            (record["mine"], record[list][0]["mine"]) = (json!(1), json!(2))
        });
    }
    work(&mut project, "2");
    for (section, list) in lists {
        let record = project.json(section);
        assert_eq!([&record["mine"], &record[list][0]["mine"]], [1, 2], "{section}");
        assert!(record[list][1].is_object(), "{section}");
    }
}

#[test]
fn a_cap_change_edited_past_recognition_reads_as_empty() {
    let whole =
        json!({"from": "5", "to": "9", "by": "owner", "reason": "Аванс", "recorded": "today"});
    assert_eq!(json!(CapChange::read(&to_raw_value(&whole).unwrap())), whole);
    assert_eq!(
        json!(CapChange::read(&to_raw_value(&json!({"from": "much", "by": 7})).unwrap())),
        json!({"from": null, "to": null, "by": "", "reason": null, "recorded": ""})
    );
}

#[test]
fn a_record_of_too_many_values_is_refused_before_it_is_parsed() {
    // The record, its three fields, and one more for the empty list.
    let with = |items: u64| {
        let list = vec![r#""[{,\",\\""#; items as usize].join(",");
        records::parse::<TaskList>(&format!(r#"{{"format":1,"tasks":[],"mine":[{list}]}}"#)).err()
    };
    let limit = hermes_studio_policy::limits::RECORD_VALUES;
    assert_eq!(with(limit - 5), None);
    assert!(with(limit - 4).unwrap().contains("700001 JSON values"));
}

#[test]
fn only_an_object_has_a_format() {
    assert!(records::newer_format(b" {\"format\": 2}").is_some());
    assert_eq!(records::newer_format(b"[2]"), None);
}
