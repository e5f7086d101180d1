//! Whose word a verdict is, and what a "no" does to the rest of the page.

use serde_json::{Value, json};

use crate::pictures::noise;
use crate::test_project::*;
use crate::{lacks, part, report, shows};

fn by_client(arguments: Value) -> Value {
    merged(arguments, json!({"provenance": "client", "source_ref": "their letter"}))
}

#[test]
fn a_rejected_picture_that_is_withdrawn_keeps_its_preview_and_its_mark() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/a.png", noise(8));
    project.say("relayed", verdict("a.png", "reject"));
    project.move_deliverable("withdraw", "a.png");
    let page = report(&project.studio, &[]);
    let marked = r#"<strong>You: rejected</strong><img alt="a.png" src="data:image/jpeg"#;
    shows(part(&page, "<h3>Withdrawn", "</section>"), &[marked, "Так решено"]);
    shows(part(&page, "<h3>Verdicts", "</section>"), &[">withheld<"]);
    lacks(&page, &["outdated"]);
}

#[test]
fn the_agent_the_owner_and_the_client_each_have_their_own_stamp() {
    let mut project = TestProject::new();
    project.change("update_project", json!({"client": "Acme"}));
    for (name, side) in [("a", 7), ("b", 8), ("c", 9)] {
        project.write_file(format!("deliverables/{name}.png"), noise(side));
    }
    project.approve();
    project.package();
    project.change(REVIEW, by_client(verdict("c.png", "reject")));
    let page = report(&project.studio, &[]);
    shows(part(&page, r#"class="card""#, "</a>"), &["Acme", "the client objected"]);
    lacks(&page, &["you objected", "yours, as reported"]);

    project.say("agent", verdict("a.png", "reject"));
    project.say("relayed", verdict("b.png", "reject"));
    let page = report(&project.studio, &[]);
    for (class, who, name) in
        [("agent", "Agent", "a"), ("owner", "You", "b"), ("client", "Client", "c")]
    {
        let stamp = format!(r#"by-{class}"><strong>{who}: rejected</strong><img alt="{name}.png""#);
        shows(&page, &[&stamp, &format!(r#"<li><div class="by-{class}">"#)]);
    }
    shows(part(&page, r#"<div class="by-client">"#, "</li>"), &["round 1", "Acme", "their letter"]);
}

#[test]
fn after_a_no_nothing_says_ready() {
    for way in ["verdict", "verdict and a new QA", "failed QA", "other project", "client"] {
        let mut project = TestProject::with_post();
        project.change("update_project", json!({"client": "Acme"}));
        project.say("relayed", verdict("post", "keep"));
        project.say("confirmed", qa("pass"));
        project.say("confirmed", json!({"action": "approve"}));
        project.change(STAGE, json!({"stage": "ready"}));
        project.package();
        let signs = [
            " good",
            "stage ready",
            "QA passed",
            ">packaged<",
            ">current<",
            "approved by you",
            "<b>1</b> ready",
        ];
        shows(&report(&project.studio, &[]), &signs);
        let mut no = verdict("post", "reject");
        if way == "other project" {
            project.ok(CREATE, json!({"slug": "q", "title": "Other", "post": POST}));
            no["slug"] = "q".into();
        }
        match way {
            "failed QA" => project.say("confirmed", qa("fail")),
            "client" => project.change(REVIEW, by_client(verdict("brief", "revise"))),
            _ => project.say("confirmed", no),
        };
        if way == "verdict and a new QA" {
            project.review(qa("pass"), "accept");
        }
        let page = report(&project.studio, &[]);
        // A "keep" on one file stands, whatever was said of another, or of the whole.
        lacks(&page.replace(r#"chip good">kept"#, ""), &signs);
        shows(&page, &["lane ready vacant", "cannot be delivered"]);
    }
}
