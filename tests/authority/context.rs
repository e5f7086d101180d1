//! Where room is short, higher authority goes first.

use serde_json::{Value, json};

use crate::test_project::*;
use crate::words::*;

fn confirmed_in(project: &mut TestProject, slug: &str, max_chars: usize) -> Vec<Value> {
    let arguments = json!({"slug": slug, "target_kind": "text", "max_chars": max_chars});
    let context = project.ok("prompt_context", arguments);
    let verdicts = ["recent_feedback", "studio_feedback"]
        .map(|list| context[list].as_array().unwrap().clone());
    verdicts.concat().into_iter().filter(|verdict| verdict["authority"] == "confirmed").collect()
}

#[test]
fn no_number_of_relayed_rules_shortens_or_drops_a_confirmed_one() {
    let mut project = TestProject::with_post();
    project.create("q");
    let reason = |number| format!("Правило {number}: {}", "без эмодзи, ".repeat(150));
    for number in 0..9 {
        project.say("confirmed", feedback([rule(&reason(number))]));
    }
    project.say(
        "confirmed",
        feedback([json!({"target": "post", "decision": "keep", "reason": "Хороший маяк"})]),
    );
    let views = [("p", 0), ("q", 0), ("p", 9_000), ("q", 9_000)];
    let before = views.map(|(slug, max_chars)| confirmed_in(&mut project, slug, max_chars));
    for whole in &before[..2] {
        assert_eq!(column(&json!(whole), "reason")[0], reason(8));
        assert_eq!(whole.len(), 10);
    }

    for slug in ["p", "q"] {
        // The first of these repeat the owner's own words, which a context shows only once.
        let rules = (0..300).map(|number| rule(&reason(number)));
        project.say("relayed", merged(feedback(rules), json!({"slug": slug})));
        let remarks = (0..30).map(|number| json!({"target": "brief", "decision": "keep", "reason": format!("Маяк {number}")}));
        project.say("relayed", merged(feedback(remarks), json!({"slug": slug})));
    }
    assert_eq!(views.map(|(slug, max_chars)| confirmed_in(&mut project, slug, max_chars)), before);
}

#[test]
fn the_agents_remarks_do_not_push_out_the_owners() {
    let mut project = TestProject::with_post();
    project.say("relayed", verdict("post", "revise"));
    let remark = json!({"target": "post", "decision": "keep", "reason": "Сойдёт"});
    project.say("agent", feedback(vec![remark; 30]));
    let context = project.ok("prompt_context", json!({"target_kind": "text"}));
    let ids = column(&context["recent_feedback"], "id");
    assert_eq!((ids.len(), ids[0], ids[19]), (20, "p:V31", "p:V1"));
}
