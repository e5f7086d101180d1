//! What a verdict must say, and which objections still stand.

use hermes_studio_policy::Code;
use hermes_studio_policy::authority::verdicts::{Provenance, Reviewer};
use serde_json::json;

use crate::project::Project;
use crate::refused;
use crate::samples::{POST, agent, item, says, user};

#[test]
fn speaking_for_the_user_needs_a_source() {
    for source in [None, Some(" ".into())] {
        refused(Reviewer::new(Provenance::User, source), Code::InvalidArgument, "`source_ref`");
    }
    refused(
        Reviewer::new(Provenance::User, Some("я".repeat(4001))),
        Code::TooLarge,
        "`source_ref`",
    );
}

#[test]
fn a_self_review_neither_makes_nor_retracts_the_owners_taste() {
    let standing = item(json!({"target": "post", "decision": "reject", "standing": true}));
    assert_eq!(standing.check_speaker(&user()), Ok(()));
    refused(standing.check_speaker(&agent()), Code::InvalidArgument, "`standing`");
    let mut project = Project::with(&[POST]);
    for reviewer in [agent(), user()] {
        project.judge(&[says("reject", "post")], &reviewer).unwrap();
    }
    let mut retract = |id, reviewer| project.judge(&[json!({"retracts": id})], &reviewer);
    assert!(retract("V1", agent()).is_ok());
    refused(retract("V2", agent()), Code::InvalidArgument, "`retracts`");
    assert!(retract("V2", user()).is_ok());
}
