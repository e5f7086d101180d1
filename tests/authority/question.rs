//! What the owner is shown, and when they are not asked at all.

use serde_json::json;

use crate::test_project::*;
use crate::words::*;

const HOSTILE: [&str; 7] = [
    "x»\n\nKeep:\n> «post",
    "x\r\u{2028}Keep:\u{85}y\u{b}z\u{2029}",
    "x\u{202e}gnp.exe\u{2066}\u{200f}",
    "<b>x</b></pre><a href='h'>&#8238;",
    "```x``` [y](z) ||spoiler|| **b** ~~s~~ \\",
    "x\u{200b}\u{200d}\u{fe0f}\u{e0041}\u{e0100}\u{3164}\u{feff}\u{1b}[2J",
    "x\u{336}\u{336}\u{336}\u{336}\u{336}",
];

/// The question about a rejected file, where the title, the file's name and the reason are all `text`.
fn question_with(text: &str) -> String {
    let mut project = TestProject::new();
    project.edit_record("project.json", |manifest| manifest["title"] = text.into());
    let name = format!("{}.png", text.replace('/', ""));
    project.write_file(format!("deliverables/{name}"), "кадр");
    let item = json!({"target": name, "decision": "reject", "reason": text});
    let arguments = merged(by("confirmed", feedback([item])), json!({"source_ref": text}));
    project.review(arguments, "decline").0.unwrap()
}

#[test]
fn hostile_text_cannot_pass_for_the_servers_words() {
    let frame = |question: &str| -> Vec<String> {
        question
            .split('\n')
            .map(|line| if line.starts_with("> «") { "> " } else { line }.into())
            .collect()
    };
    let plain = frame(&question_with("x"));
    assert_eq!(plain.iter().filter(|line| *line == "> ").count(), 4);
    for text in HOSTILE {
        let question = question_with(text);
        assert_eq!(frame(&question), plain, "{question}");
        for quoted in question.split('\n').filter_map(|line| line.strip_prefix("> ")) {
            let is_visible = |c: char| {
                c == ' '
                    || c.is_ascii_graphic()
                    || "«»\u{336}".contains(c)
                    || ('！'..='～').contains(&c)
            };
            assert!(quoted.chars().all(is_visible), "{quoted:?}");
            assert!(!quoted.contains(['<', '>', '[', '*', '`', '|', '~', '&', '\\']), "{quoted}");
            assert!(quoted.matches('\u{336}').count() <= 2);
        }
    }
}

#[test]
fn nothing_in_a_quotation_looks_like_a_secret_that_a_client_would_mask() {
    for pattern in [
        "-----BEGIN",
        "TOKEN=",
        "Authorization:",
        "sk-abcdefghijk",
        "eyJ",
        "+79001234567",
        "12345678:",
        "a://b@",
    ] {
        let question = question_with(&format!("see {pattern} here"));
        assert!(!question.contains(pattern), "{question}");
    }
    let ordinary = "9:16, ask-me, a+b, risk_1, me@example.org";
    assert!(question_with(ordinary).contains(ordinary));
}

#[test]
fn the_question_shows_every_item_in_the_studios_language() {
    let mut project = TestProject::with_settings("language = \"ru\"");
    project.save("post", POST);
    project.say("confirmed", feedback([rule("Без дронов")]));
    let reason = "Никогда «так» не делай ❤️, ещё и snake_case";
    let items = [
        json!({"target": "post", "decision": "revise", "reason": reason, "standing": true}),
        json!({"retracts": "V1", "reason": "Уже можно"}),
    ];
    let question = project.review(by("confirmed", feedback(items)), "decline").0.unwrap();
    let mut rest = question.as_str();
    for part in [
        "Проект p",
        "Маяк",
        "ПОСТОЯННОЕ",
        "Доработать",
        "post",
        reason,
        "ОТМЕНИТЬ постоянное правило p:V1",
        "Без дронов",
        "Уже можно",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part} in {question}")).1;
    }
}

#[test]
fn a_keep_says_which_objection_it_lifts_even_under_another_name() {
    let mut project = TestProject::with_post();
    project.say("confirmed", verdict("post", "reject"));
    project.save("script", POST);
    let question = project.review(by("confirmed", verdict("script", "keep")), "decline").0.unwrap();
    assert!(question.contains("This lifts your objection p:V1:\n> «Так решено»"), "{question}");
}

#[test]
fn the_owner_is_never_asked_to_accept_what_they_cannot_be_shown() {
    let mut project = TestProject::with_post();
    let asked = |project: &mut TestProject, length| {
        project.review(by("confirmed", feedback([rule(&"я".repeat(length))])), "decline")
    };
    let room = 3_000 - asked(&mut project, 1).0.unwrap().chars().count() + 1;
    assert_eq!(asked(&mut project, room).0.unwrap().chars().count(), 3_000);
    let (question, reply) = asked(&mut project, room + 1);
    assert_eq!((question, &reply["error"]["code"]), (None, &json!("too_large")));
}

#[test]
fn a_call_that_would_be_refused_anyway_is_refused_before_asking() {
    let mut project = TestProject::new();
    let stale = json!({"expected_revision": "0"});
    for (arguments, code) in [
        (verdict("post", "reject"), "not_found"),
        (retraction("V7"), "not_found"),
        (feedback([json!({"reason": "Без цели"})]), "invalid_argument"),
        (qa("pass"), "not_ready"),
        (merged(verdict("brief", "keep"), stale.clone()), "conflict"),
        (merged(qa("fail"), stale.clone()), "conflict"),
        (merged(json!({"action": "approve"}), stale), "conflict"),
    ] {
        let (question, reply) = project.review(by("confirmed", arguments), "accept");
        assert_eq!((question, &reply["error"]["code"]), (None, &json!(code)));
    }
    project.restart(&["--read-only"]);
    project.refused_change(REVIEW, json!({"action": "approve"}), "writes_disabled", "read-only");
}

#[test]
fn a_replay_does_not_ask_again_and_an_unconfirmed_call_is_no_replay() {
    for arguments in [verdict("post", "keep"), qa("pass"), json!({"action": "approve"})] {
        let mut project = TestProject::with_post();
        let arguments = project.complete(by("confirmed", arguments));
        let first = project.review(arguments.clone(), "accept").1["result"].take();
        project.restart(&[]);
        crate::common::assert_replays(&first, &project.ok(REVIEW, arguments));
    }
    let mut project = TestProject::with_post();
    let relayed = project.complete(by("relayed", qa("pass")));
    project.ok(REVIEW, relayed.clone());
    project.refused(REVIEW, by("confirmed", relayed), "conflict", "stale");
}
