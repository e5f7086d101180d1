//! Costs and the cap.

use serde_json::json;

use crate::test_project::*;

#[test]
fn money_is_exact_and_overspending_is_recorded_honestly() {
    let mut project = TestProject::with_settings("[budget]\ncurrency = 'eur'\ndefault_cap = 0.8");
    project.change(BUDGET, merged(cost(""), json!({"amount": 0.1})));
    let totals = json!({"currency": "EUR", "cap": "0.8", "spent": "0.8", "remaining": "0", "over_cap": false});
    assert_fields(&project.change(BUDGET, cost("0.7")), totals.clone());
    assert_fields(
        &project.ok(BUDGET, json!({})),
        merged(totals, json!({"revision": project.revision()})),
    );

    let over = project.change(BUDGET, cost("0.000001"));
    assert_fields(&over, json!({"spent": "0.800001", "remaining": "-0.000001", "over_cap": true}));
    assert_mentions(&over, "pays for nothing and permits nothing");
    assert_eq!(column(&project.read("costs")["data"], "amount"), ["0.1", "0.7", "0.000001"]);
    for amount in ["0", "-1", "0.0000001", "1,5", "NaN", "1e99"] {
        project.refused_change(BUDGET, cost(amount), "invalid_argument", "`amount`");
    }
}

#[test]
fn another_currency_is_totalled_apart() {
    let mut project = TestProject::with_settings("");
    project.change(BUDGET, merged(cost("500"), json!({"currency": "rub"})));
    assert_fields(
        &project.change(BUDGET, merged(cost("0.5"), json!({"currency": "RUB"}))),
        json!({"currency": "USD", "cap": "0", "spent": "0", "over_cap": false, "other_currencies": {"RUB": "500.5"}}),
    );
}

#[test]
fn no_tool_raises_a_cap() {
    let mut project = TestProject::new();
    let lower = |cap| json!({"action": "lower_cap", "cap": cap});
    assert_fields(&project.change(BUDGET, lower("10")), json!({"cap": "10", "changed": false}));
    assert_fields(
        &project.change(BUDGET, lower("2.50")),
        json!({"cap": "2.5", "remaining": "2.5", "changed": true}),
    );
    let error = project.refused_change(
        BUDGET,
        lower("2.500001"),
        "invalid_argument",
        "No tool raises a cap",
    );
    assert_mentions(&error["hint"], "hermes-studio budget set-cap p 2.500001");
    project.refused_change(
        BUDGET,
        merged(cost("1"), json!({"cap": "99"})),
        "invalid_argument",
        "`cap`",
    );
    project.refused(
        CREATE,
        json!({"title": "a", "brief": "b", "cap": "99"}),
        "invalid_argument",
        "cap",
    );

    project.studio.write("studio.toml", "[budget]\ndefault_cap = 99");
    project.restart(&[]);
    assert_eq!(project.ok(BUDGET, json!({}))["cap"], "2.5");
}

#[test]
fn no_budget_is_not_a_budget_of_zero() {
    use crate::common::{Client, TempStudio, cycle::create};

    let studio = TempStudio::new();
    let mut client = Client::launch(studio.command(&[]));
    create(&mut client, "p");
    let cost = json!({"slug": "p", "action": "record_fact", "amount": "3", "description": "Frames", "expected_revision": client.revision("p")});
    let reply = client.ok("project_budget", cost);
    assert_eq!(reply["over_cap"], false);
    assert_mentions(&reply["note"], "No budget is set");
    assert_mentions(&reply["note"], "hermes-studio budget set-cap p");
    let run =
        |args: &[&str]| String::from_utf8(studio.command(args).output().unwrap().stdout).unwrap();
    let warns = || {
        [&["status", "p"][..], &["report", "--out", "-"]]
            .map(|args| run(args).contains("over the cap"))
    };
    assert_eq!(warns(), [false; 2]);
    run(&["budget", "set-cap", "p", "1"]);
    run(&["budget", "set-cap", "p", "0"]);
    assert_eq!(warns(), [true; 2]);
}
