//! Who can make an exception to a ban.

use hermes_studio_policy::egress::qa::Outcome;

use crate::blocked_by;
use crate::project::Project;
use crate::samples::{POST, agent, says, user};

#[test]
fn only_the_owners_keep_on_these_very_bytes_lets_a_banned_word_pass() {
    let mut project = Project::new();
    for (text, decision, by, blockers) in [
        ("banned", "keep", agent(), &["rule_broken"][..]),
        ("banned", "revise", user(), &["rule_broken"]),
        ("banned", "keep", user(), &[]),
        ("banned again", "keep", agent(), &["rule_broken"]),
    ] {
        project.put(POST, text);
        project.judge(&[says(decision, "post")], &by).unwrap();
        assert_eq!(blocked_by(project.review(Outcome::Pass, &agent())), blockers);
    }
}
