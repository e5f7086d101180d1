//! Exact money, and currencies.

use hermes_studio_policy::Code;
use hermes_studio_policy::model::budget::{Currency, Money};
use serde_json::{from_value, json};

use crate::refused;
use crate::samples::{currency, money};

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
fn sums_and_differences_are_exact() {
    assert_eq!(money("0.1").plus(money("0.2")), money("0.3"));
    assert_eq!(money("0.1").minus(money("0.3")).to_string(), "-0.2");
}
