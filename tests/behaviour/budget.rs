//! Costs and the cap.

use serde_json::json;

use crate::desk::*;

#[test]
fn money_is_exact_and_overspending_is_recorded_honestly() {
    let mut desk = Desk::with_settings("[budget]\ncurrency = 'eur'\ndefault_cap = 0.8");
    desk.change(BUDGET, with(cost(""), json!({"amount": 0.1})));
    let totals = json!({"currency": "EUR", "cap": "0.8", "spent": "0.8", "remaining": "0", "over_cap": false});
    has(&desk.change(BUDGET, cost("0.7")), totals.clone());
    has(&desk.ok(BUDGET, json!({})), with(totals, json!({"revision": desk.revision()})));

    let over = desk.change(BUDGET, cost("0.000001"));
    has(&over, json!({"spent": "0.800001", "remaining": "-0.000001", "over_cap": true}));
    mentions(&over, "pays for nothing and permits nothing");
    assert_eq!(each(&desk.read("costs")["data"], "amount"), ["0.1", "0.7", "0.000001"]);
    for amount in ["0", "-1", "0.0000001", "1,5", "NaN", "1e99"] {
        desk.denied(BUDGET, cost(amount), "invalid_argument", "`amount`");
    }
}

#[test]
fn another_currency_is_totalled_apart() {
    let mut desk = Desk::with_settings("");
    desk.change(BUDGET, with(cost("500"), json!({"currency": "rub"})));
    has(
        &desk.change(BUDGET, with(cost("0.5"), json!({"currency": "RUB"}))),
        json!({"currency": "USD", "cap": "0", "spent": "0", "over_cap": false, "other_currencies": {"RUB": "500.5"}}),
    );
}

#[test]
fn no_tool_raises_a_cap() {
    let mut desk = Desk::new();
    let lower = |cap| json!({"action": "lower_cap", "cap": cap});
    has(&desk.change(BUDGET, lower("10")), json!({"cap": "10", "changed": false}));
    has(
        &desk.change(BUDGET, lower("2.50")),
        json!({"cap": "2.5", "remaining": "2.5", "changed": true}),
    );
    let error = desk.denied(BUDGET, lower("2.500001"), "invalid_argument", "No tool raises a cap");
    mentions(&error["hint"], "hermes-studio budget set-cap p 2.500001");
    desk.denied(BUDGET, with(cost("1"), json!({"cap": "99"})), "invalid_argument", "`cap`");
    desk.refused(
        CREATE,
        json!({"title": "a", "brief": "b", "cap": "99"}),
        "invalid_argument",
        "cap",
    );

    desk.studio.write("studio.toml", "[budget]\ndefault_cap = 99");
    desk.restart(&[]);
    assert_eq!(desk.ok(BUDGET, json!({}))["cap"], "2.5");
}
