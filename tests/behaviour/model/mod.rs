//! Random sequences of operations and hand edits, on the real binary and on a simple model.
//!
//! The model foretells every reply. Apart from it, two promises are checked on the disk after
//! each step: a ZIP holds only bytes that a current QA judged, and no cap goes up
//! unless the owner raises it.

mod run;
mod state;
mod steps;
mod verdicts;

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::run::Run;

#[test]
fn no_zip_holds_an_unjudged_byte_and_no_tool_raises_a_cap() {
    let config = Config {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..Config::with_cases(12)
    };
    let outcomes = RefCell::new(BTreeMap::<String, usize>::new());
    let outcome = TestRunner::new(config).run(&vec(steps::any(), 0..120), |steps| {
        let mut run = Run::new();
        for step in steps.concat() {
            if let Some(outcome) = run.step(&step) {
                *outcomes.borrow_mut().entry(outcome).or_default() += 1;
            }
            run.compare();
        }
        Ok(())
    });
    outcome.unwrap();

    // A walk that never reached the gates would prove nothing.
    let outcomes = outcomes.into_inner();
    for outcome in [
        "package ok",
        "package not_ready",
        "package conflict",
        "lower_cap ok",
        "lower_cap invalid_argument",
        "reinstate ok",
        "restore ok",
        "repeat",
        "qa by Owner ok",
        "verdict by Owner ok",
        "standing verdict by Owner ok",
        "standing verdict by Agent invalid_argument",
        "retraction by Owner ok",
        "retraction by Agent ok",
        "retraction by Agent invalid_argument",
        "retraction of a standing verdict by Owner ok",
        "set-cap upward ok",
        "set-cap downward ok",
        "void ok",
        "void not_found",
    ] {
        assert!(outcomes.contains_key(outcome), "{outcome}: {outcomes:?}");
    }
}
