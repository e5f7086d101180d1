//! The digest: what is going on, in one call.

use serde_json::{Value, json};

use crate::test_project::*;

fn digest(project: &mut TestProject) -> Value {
    project.ok(STATUS, json!({"view": "digest"}))
}

fn why(project: &mut TestProject) -> String {
    column(&digest(project)["waiting_for_owner"], "why").concat()
}

#[test]
fn a_project_waits_for_the_owner_until_they_have_answered_and_approved() {
    let mut project = TestProject::with_settings("[review]\nowner_approval = true");
    assert_fields(
        &digest(&mut project)["unfinished"][0],
        json!({"slug": "p", "title": "Маяк", "days_since_change": 0}),
    );
    project.save("post", POST);
    project.say("agent", verdict("post", "keep"));
    assert_eq!(why(&mut project), "The owner has not answered: post.");
    assert_eq!(digest(&mut project)["unfinished"], json!([]));

    project.say("relayed", verdict("post", "revise"));
    assert_eq!(why(&mut project), "");
    assert_mentions(&digest(&mut project)["unfinished"][0]["next_step"], "Так решено");
    project.save("post", "Маяк мигает.");
    assert_eq!(
        why(&mut project),
        "It has changed since an objection. The owner has not answered: post."
    );
    project.say("relayed", verdict("post", "keep"));
    project.change(STAGE, json!({"stage": "review"}));
    assert_eq!(why(&mut project), "It is in review.");

    project.ship("p").unwrap_err();
    assert_eq!(why(&mut project), "It needs the owner's approval.");
    project.say("confirmed", json!({"action": "approve"}));
    assert_mentions(&digest(&mut project)["unfinished"][0]["next_step"], "package");
    project.package();
    let done = digest(&mut project);
    assert_fields(&done, json!({"waiting_for_owner": [], "unfinished": []}));
    assert_fields(&done["packaged"][0], json!({"slug": "p", "number": 1}));
}

#[test]
fn what_is_due_comes_soonest_first_and_finished_work_is_not_due() {
    let mut project = TestProject::new();
    for (slug, due) in [
        ("late", "2020-01-31"),
        ("far", "2099-01-01"),
        ("later", "2020-01-01"),
        ("old", "2020-01-02"),
    ] {
        project.ok(CREATE, json!({"slug": slug, "title": slug, "brief": BRIEF, "due": due}));
    }
    let archive = project.complete(json!({"slug": "old", "stage": "archived"}));
    project.ok(STAGE, archive);
    let digest = digest(&mut project);
    assert_eq!(column(&digest["due"], "slug"), ["later", "late", "far"]);
    let days = [0, 1, 2].map(|at| digest["due"][at]["days_left"].as_i64().unwrap());
    assert!(days[1] - days[0] == 30 && days[1] < 0 && days[2] > 0, "{days:?}");
    assert_eq!(column(&digest["unfinished"], "slug"), ["p"]);
}

#[test]
fn costs_and_results_are_those_of_the_month() {
    let mut project = TestProject::new();
    project.create("q");
    for (slug, amount, currency) in [
        ("p", "1", "USD"),
        ("p", "0.1", "USD"),
        ("p", "9", "USD"),
        ("p", "300", "RUB"),
        ("q", "0.2", "USD"),
    ] {
        let arguments =
            project.complete(merged(cost(amount), json!({"slug": slug, "currency": currency})));
        project.ok(BUDGET, arguments);
    }
    project.edit_record("costs.json", |log| {
        log["costs"][0]["recorded"] = "2020-01-31T23:59:59Z".into()
    });
    project.command(&["budget", "void", "p", "C3"]);
    project.ok(
        "studio_memory",
        json!({"action": "add", "topic": "results", "text": "400 просмотров"}),
    );
    project.studio.write("projects/broken/project.json", "{");

    let now = digest(&mut project);
    assert_eq!(now["spent"], json!({"RUB": "300", "USD": "0.3"}));
    assert_fields(
        &now["results"][0],
        json!({"slug": "p", "title": "Маяк", "text": "400 просмотров", "authority": "agent"}),
    );
    assert_eq!(column(&now["problems"], "slug"), ["broken"]);
    let then = project.ok(STATUS, json!({"view": "digest", "month": "2020-01"}));
    assert_fields(&then, json!({"spent": {"USD": "1"}, "results": []}));
    for month in ["2020-13", "2020", "январь"] {
        project.refused(
            STATUS,
            json!({"view": "digest", "month": month}),
            "invalid_argument",
            "YYYY-MM",
        );
    }

    let (_, printed) = project.command(&["status"]);
    let (opening, list) = printed.split_once("2 projects").unwrap();
    assert!(
        opening.contains("0.3 USD")
            && opening.contains("400 просмотров")
            && list.contains("+ 300 RUB"),
        "{printed}"
    );
}
