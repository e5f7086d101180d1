//! The JSON records, which the owner may edit and a newer release may have written.

use hermes_studio_policy::model::records::{self, CostLog};
use hermes_studio_policy::{Code, Section, gates};
use serde_json::json;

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
fn a_gate_keeps_the_fields_that_it_does_not_know() {
    let mut project = Project::new();
    let work = |project: &mut Project, text| {
        project.spend(text, None);
        project.judge(&[says("keep", "brief")], &agent()).unwrap();
        project.apply(gates::owner_set_cap(crate::OWNER, project, money(text), None)).unwrap();
    };
    let lists = [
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
fn a_record_of_a_newer_format_is_never_overwritten() {
    let mut project = Project::new();
    project.put("feedback-log.json", r#"{"format": 2, "verdicts": []}"#);
    refused(project.judge(&[says("keep", "brief")], &agent()), Code::Corrupt, "its format is 2");
}

#[test]
fn a_record_with_no_rule_of_its_own_has_no_fault() {
    assert_eq!(records::Record::fault(&CostLog::default()), None);
}
