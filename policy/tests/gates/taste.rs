//! Which verdicts travel to other projects.

use hermes_studio_policy::authority::taste::{Retractions, is_standing};
use serde_json::json;

use crate::samples::{agent, says, user, verdict};

#[test]
fn only_the_users_own_decisions_travel_and_only_while_they_hold() {
    let log = [
        verdict("a:V1", says("keep", "post"), &user()),
        verdict("a:V2", says("reject", "post"), &user()),
        verdict("a:V3", says("keep", "post"), &agent()),
        verdict("b:V1", json!({"retracts": "a:V2"}), &user()),
    ];
    let retractions = Retractions::among(&log);
    assert_eq!(log.map(|verdict| retractions.travels(&verdict)), [true, false, false, false]);
}

#[test]
fn a_self_review_retracts_only_another_self_review() {
    for (author, retractor, holds) in [
        (user(), user(), false),
        (user(), agent(), true),
        (agent(), user(), false),
        (agent(), agent(), false),
    ] {
        let retractions =
            Retractions::among([&verdict("b:V1", json!({"retracts": "a:V1"}), &retractor)]);
        assert_eq!(retractions.holds(&verdict("a:V1", says("keep", "post"), &author)), holds);
        assert!(retractions.holds(&verdict("a:V2", says("keep", "post"), &author)));
    }
}

#[test]
fn only_the_user_makes_a_standing_rule() {
    let cases = [(true, user()), (false, user()), (true, agent())];
    let stands = cases
        .map(|(standing, by)| is_standing(&verdict("a:V1", json!({"standing": standing}), &by)));
    assert_eq!(stands, [true, false, false]);
}
