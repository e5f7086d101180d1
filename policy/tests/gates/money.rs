//! Exact money, and the cap.

use hermes_studio_policy::budget::{self, Cost, Currency, Money};
use hermes_studio_policy::{Change, Code, Section};
use serde_json::{from_value, json};

use crate::{allowed, conflicts, fresh, refused, slug, stale};

fn money(text: &str) -> Money {
    Money::parse("amount", text).unwrap()
}

fn currency(text: &str) -> Currency {
    Currency::parse("currency", text).unwrap()
}

fn spend(costs: &mut Vec<Cost>, amount: &str, code: &str) {
    let permit = budget::record(costs, (money(amount), currency(code)), "кадр", "today", fresh());
    assert_eq!(allowed(permit.unwrap()), [Change::Write(Section::Costs)]);
}

#[test]
fn an_amount_has_six_places_and_is_never_rounded() {
    for (text, shown) in [
        (" 12.50 ", "12.5"),
        ("0", "0"),
        ("-0", "0"),
        ("1e-6", "0.000001"),
        ("1.0000000", "1"),
        ("1e15", "1000000000000000"),
    ] {
        assert_eq!((money(text).to_string(), json!(money(text))), (shown.to_owned(), json!(shown)));
    }
    for bad in [
        "",
        "0.0000001",
        "-1",
        "1000000000000000.000001",
        "1,5",
        "1_5",
        "4_",
        "$1",
        "NaN",
        "inf",
        "1e999999999",
        "0.1e-4294967295",
    ] {
        refused(Money::parse("cap", bad), Code::InvalidArgument, &format!("`cap` is {bad:?}"));
    }
}

#[test]
fn a_record_edited_by_hand_may_hold_a_number() {
    assert_eq!(from_value::<[Money; 2]>(json!([0.1, "0.1"])).unwrap(), [money("0.1"); 2]);
    assert!(from_value::<Money>(json!(-1)).is_err() && from_value::<Money>(json!(null)).is_err());
}

#[test]
fn a_currency_is_three_to_twelve_letters() {
    assert_eq!(
        [" rub ", "abcdefghijkl"].map(|code| currency(code).to_string()),
        ["RUB", "ABCDEFGHIJKL"]
    );
    for bad in ["US", "abcdefghijklm", "US1", "руб"] {
        refused(Currency::parse("currency", bad), Code::InvalidArgument, bad);
        assert!(from_value::<Currency>(json!(bad)).is_err());
    }
}

#[test]
fn totals_are_exact_and_keep_currencies_and_void_costs_apart() {
    let mut costs = Vec::new();
    for (amount, code) in [("0.1", "USD"), ("500", "RUB"), ("0.7", "USD"), ("0.000001", "USD")] {
        spend(&mut costs, amount, code);
    }
    let totals = |costs: &[Cost]| json!(budget::totals(&currency("USD"), money("0.8"), costs));
    assert_eq!(
        (&totals(&costs)["remaining"], &totals(&costs)["over_cap"]),
        (&json!("-0.000001"), &json!(true))
    );
    costs[3].voided = Some(json!({}));
    assert_eq!(
        totals(&costs),
        json!({"currency": "USD", "cap": "0.8", "spent": "0.8", "remaining": "0", "over_cap": false, "other_currencies": {"RUB": "500"}})
    );
}

#[test]
fn a_cost_gets_an_id_of_its_own_and_needs_a_fresh_claim() {
    let mut costs = Vec::new();
    (0..3).for_each(|_| spend(&mut costs, "1", "USD"));
    costs.remove(0);
    costs.reverse();
    spend(&mut costs, "1", "USD");
    conflicts(budget::record(&mut costs, (money("1"), currency("USD")), "", "", stale()));
    assert_eq!(Vec::from_iter(costs.iter().map(|cost| &cost.id)), ["C3", "C2", "C4"]);
}

#[test]
fn only_the_owner_raises_a_cap() {
    let lower = |to, claim| budget::lower_cap(&slug(), money("5"), money(to), claim);
    for to in ["0", "4.999999", "5"] {
        assert_eq!(allowed(lower(to, fresh()).unwrap()), [Change::Write(Section::Budget)]);
    }
    let refusal =
        refused(lower("5.000001", fresh()), Code::InvalidArgument, "No tool raises a cap");
    assert!(refusal.hint.contains("hermes-studio budget set-cap mayak 5.000001"));
    conflicts(lower("1", stale()));
    assert_eq!(
        allowed(budget::owner_decision()),
        [Section::Budget, Section::Costs].map(Change::Write)
    );
}
