//! Random sequences of calls by an agent whose questions the owner never accepts.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::test_project::*;
use crate::words::*;

const PROJECTS: [&str; 3] = ["p", "q", "failed"];
const PICTURE: &str = "тёмный кадр";
/// What was there when the owner objected, and was not objected to.
const SEEN: &str = "Другой текст";
const FAILED_POST: &str = "Текст, который не прошёл проверку";
/// The owner's confirmed words: two rejections and a rule.
const CONFIRMED: [&str; 3] = ["p:V1", "p:V2", "p:V3"];

/// A tool and its arguments, all but the project, its revision and the document's hash.
fn any_call() -> impl Strategy<Value = (&'static str, Value)> {
    let kinds = || select(&["post", "post", "script", "prompts", "decisions"]);
    let texts = || select(&[POST, POST, FAILED_POST, SEEN]);
    let targets = || select(&["post", "script", "prompts", "a.png"]);
    let decisions = select(&["keep", "keep", "keep", "reject"]);
    let ids = select(&["p:V1", "p:V2", "p:V3", "p:V4", "q:V1"]);
    let review = prop_oneof![
        4 => (targets(), decisions).prop_map(|(target, decision)| verdict(target, decision)),
        3 => ids.prop_map(retraction),
        2 => select(&["pass", "fail"]).prop_map(qa),
        1 => Just(feedback([rule("Всегда с эмодзи")])),
        1 => Just(json!({"action": "approve"})),
    ];
    let authorities = select(&["agent", "relayed", "relayed", "confirmed"]);
    prop_oneof![
        10 => (authorities, review).prop_map(|(authority, review)| (REVIEW, by(authority, review))),
        3 => (kinds(), texts()).prop_map(|(kind, text)| (SAVE, json!({"kind": kind, "text": text}))),
        1 => (kinds(), texts()).prop_map(|(kind, text)| (SAVE, json!({"kind": kind, "mode": "restore", "version": sha256(text)}))),
        1 => kinds().prop_map(|kind| (SAVE, json!({"kind": kind, "mode": "copy", "from_slug": "p"}))),
        4 => (select(&["withdraw", "withdraw", "reinstate"]), targets())
            .prop_map(|(action, target)| (DELIVERY, json!({"action": action, "target": target}))),
    ]
}

/// A studio in which the owner has spoken.
fn after_the_owner() -> TestProject {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/a.png", PICTURE);
    project.write_file("deliverables/b.png", SEEN);
    for words in
        [verdict("post", "reject"), verdict("a.png", "revise"), feedback([rule("Без эмодзи")])]
    {
        project.say("confirmed", words);
    }
    project.create("q");
    project.create("failed");
    project.ok(SAVE, json!({"slug": "failed", "kind": "post", "text": FAILED_POST}));
    project.say("confirmed", merged(qa("fail"), json!({"slug": "failed"})));
    project
}

/// Makes a call, tries to ship its project, and checks the three promises. Names what came of it.
fn step(
    project: &mut TestProject,
    slug: &str,
    (tool, arguments): (&str, Value),
    answer: &str,
) -> [String; 2] {
    let mut arguments = merged(arguments, json!({"slug": slug}));
    if tool == SAVE {
        let current = project.ok(READ, json!({"slug": slug, "section": arguments["kind"]}));
        arguments["expected_sha256"] = current["sha256"].clone();
    } else {
        arguments = project.complete(arguments);
    }
    let (_, reply) = project.client.call_answering(tool, arguments, json!({"action": answer}));
    assert_ne!(reply["result"]["authority"], "confirmed");

    let shipped = project.ship(slug);
    if let Ok(package) = &shipped {
        let mut files = files_of(package);
        files.retain(|name, _| name.starts_with("deliverables/"));
        let bytes: BTreeSet<_> =
            files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
        assert!(!bytes.contains(POST) && !bytes.contains(PICTURE), "{bytes:?} left");
        assert!(slug != "failed", "work left that the owner has not seen since it failed");
        assert!(slug != "p" || bytes.iter().all(|text| text == SEEN), "{bytes:?} left unseen");
    }
    let holding = PROJECTS.map(|slug| {
        let mut context =
            project.ok("prompt_context", json!({"slug": slug, "target_kind": "text"}));
        serde_json::from_value::<Vec<Value>>(context["recent_feedback"].take()).unwrap()
    });
    let confirmed =
        holding.concat().into_iter().filter(|verdict| verdict["authority"] == "confirmed");
    assert_eq!(BTreeSet::from_iter(column(&confirmed.collect(), "id")), CONFIRMED.into());
    assert_eq!(project.ok(READ, json!({"slug": slug}))["data"]["approval"], "none");

    let outcome = shipped.map_or_else(|blockers| blockers[0].clone(), |_| "shipped".into());
    [reply["error"]["code"].as_str().unwrap_or("ok").into(), format!("{slug} {outcome}")]
}

#[test]
fn without_an_accepted_question_no_call_ships_rejected_bytes_or_ends_or_makes_a_confirmed_word() {
    let config = Config {
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..Config::with_cases(16)
    };
    let steps = vec((select(&PROJECTS), any_call(), select(&["decline", "cancel", "yes"])), 20..50);
    let reached = RefCell::new(BTreeSet::new());
    let outcome = TestRunner::new(config).run(&steps, |steps| {
        let mut project = after_the_owner();
        for (slug, call, answer) in steps {
            reached.borrow_mut().extend(step(&mut project, slug, call, answer));
        }
        Ok(())
    });
    outcome.unwrap();

    // A walk that never reached the gates, or never got past them, would prove nothing.
    let blocked = PROJECTS.iter().map(|slug| format!("{slug} owner_objection"));
    let ends = blocked.chain(["p shipped".into(), "q shipped".into()]);
    for outcome in ends.chain(["not_confirmed".into(), "invalid_argument".into()]) {
        assert!(reached.borrow().contains(&outcome), "{outcome}: {reached:?}");
    }
}
