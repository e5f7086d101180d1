//! What packing cleans, and which ZIPs are not clean.

use serde_json::json;

use crate::pictures::noise;
use crate::test_project::*;
use crate::{lacks, part, report, shows};

/// A project that is ready, and whose picture has data after its end.
fn with_trailer() -> TestProject {
    let mut project = TestProject::new();
    project.write_file("deliverables/a.png", [&noise(8)[..], b"secret"].concat());
    project.approve();
    project
}

fn package_as_is(project: &mut TestProject) {
    let arguments = project.complete(json!({"action": "package", "as_is": ["a.png"]}));
    let (_, reply) =
        project.client.call_answering(DELIVERY, arguments, json!({"action": "accept"}));
    assert_eq!(reply["ok"], true, "{reply}");
}

#[test]
fn a_zip_that_was_packed_as_is_differs_from_the_clean_one_beside_it() {
    let mut project = with_trailer();
    let cleaning = |page: &str| {
        shows(
            part(page, "What packing removes", "</section>"),
            &["a.png", "data that is never shown"],
        );
    };
    cleaning(&report(&project.studio, &[]));
    project.package();
    package_as_is(&mut project);
    let page = report(&project.studio, &[]);
    cleaning(&page);
    let [clean, as_is] = [1, 2].map(|it| part(&page, &format!("<b>Package {it}"), "</li>"));
    shows(clean, &[">current<"]);
    lacks(clean, &["not cleaned"]);
    shows(as_is, &["packed as is", "not cleaned", "left in: a.png"]);
    lacks(as_is, &[">current<"]);
}

#[test]
fn a_zip_from_before_cleaning_is_out_of_date_and_says_what_it_holds() {
    let mut project = with_trailer();
    package_as_is(&mut project);
    for later in ["made_from", "answered"] {
        project.edit_record("packages/1.json", |record| record[later] = json!(null));
    }
    let page = report(&project.studio, &[]);
    shows(part(&page, "<b>Package 1", "</li>"), &["out of date", "not cleaned", "left in: a.png"]);
    lacks(&page, &["The package is current", ">packaged<", "by your word"]);
}
