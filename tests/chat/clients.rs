//! One client's taste stays with that client.

use serde_json::{Value, json};

use crate::common::cycle::passing_checks;
use crate::test_project::*;
use crate::words::*;

const MEMORY: &str = "studio_memory";
const UPDATE: &str = "update_project";

/// The studio has the owner's own `p`, Acme's `a` and `a2`, and Borealis's `b`.
fn studio() -> TestProject {
    let mut it = TestProject::with_post();
    for (slug, client) in [("a", "Acme"), ("a2", " AC me"), ("b", "Borealis")] {
        let post = format!("Маяк {slug}.");
        let new = json!({"slug": slug, "title": "Маяк", "post": post, "client": client});
        assert_eq!(it.ok(CREATE, new)["warnings"], json!([]));
    }
    it
}

fn on(slug: &str, arguments: Value) -> Value {
    merged(arguments, json!({"slug": slug}))
}

fn clients(slug: &str, arguments: Value) -> Value {
    merged(arguments, json!({"slug": slug, "provenance": "client", "source_ref": "Письмо"}))
}

fn asks(target: &str, reason: &str) -> Value {
    json!({"target": target, "decision": "revise", "reason": reason})
}

impl TestProject {
    fn send(&mut self, tool: &str, arguments: Value) -> Value {
        let arguments = self.complete(arguments);
        self.ok(tool, arguments)
    }

    #[track_caller]
    fn invalid(&mut self, arguments: Value, words: &str) {
        let arguments = self.complete(arguments);
        self.refused(REVIEW, arguments, "invalid_argument", words);
    }

    fn write(&mut self, slug: &str, kind: &str, text: &str) -> Value {
        let hash = self.ok(READ, json!({"slug": slug, "section": kind}))["sha256"].take();
        self.ok(SAVE, json!({"slug": slug, "kind": kind, "text": text, "expected_sha256": hash}))
    }

    fn context_of(&mut self, slug: &str) -> Value {
        self.ok("prompt_context", json!({"slug": slug, "target_kind": "text"}))
    }

    /// The projects whose contexts have these words.
    fn shown(&mut self, words: &str) -> Vec<&'static str> {
        let mut slugs = vec!["p", "a", "a2", "b"];
        slugs.retain(|slug| self.context_of(slug).to_string().contains(words));
        slugs
    }

    fn note(&mut self, fields: Value) -> Value {
        let add = json!({"action": "add", "topic": "taste"});
        self.client.ok(MEMORY, by("relayed", merged(add, fields)))
    }
}

#[test]
fn a_client_is_named_listed_filtered_and_cleared() {
    let mut it = studio();
    let mut slugs = |client: &str| {
        let status = it.ok(STATUS, json!({"client": client}));
        assert_eq!(status["clients"].as_array().unwrap().len(), 2);
        let mut slugs = column(&status["projects"], "slug");
        slugs.sort_unstable();
        slugs.join(" ")
    };
    assert_eq!(["acme", "none"].map(&mut slugs), ["a a2", "p"]);
    for tool in [STATUS, MEMORY] {
        it.refused(tool, json!({"client": "Acne"}), "not_found", "Acme, Borealis");
    }
    assert_eq!(it.ok(READ, json!({"slug": "b"}))["data"]["client"], "Borealis");
    assert!(it.command(&["status"]).1.contains("[Borealis] Маяк"));
    assert!(it.command(&["status", "b"]).1.contains("Borealis"));
    for (name, is_close) in [("Boraelis", true), ("ООО «Бореалис»", true), ("Zenit", false)]
    {
        let warnings = it.send(UPDATE, json!({"client": name}))["warnings"].to_string();
        assert_eq!(warnings.contains("similar_client"), is_close, "{name}");
    }
    let made = it.ok(CREATE, json!({"title": "Чай", "brief": BRIEF, "client": "Acme Ltd"}));
    assert_eq!(column(&made["warnings"], "code"), ["similar_client"]);
    let noted = it.note(json!({"text": "Коротко", "client": "Zenith"}));
    assert_eq!(column(&noted["warnings"], "code"), ["similar_client"]);
    assert_eq!(it.send(UPDATE, json!({"client": "None"})).get("client"), None);
    it.refused_change(UPDATE, json!({"client": "я".repeat(201)}), "too_large", "`client`");
}

#[test]
fn a_note_and_its_banned_words_reach_only_their_projects() {
    let mut it = studio();
    it.note(json!({"client": "ACME", "items": [
        {"text": "for-acme", "avoid": ["дёшево"]},
        {"text": "for-me", "avoid": ["дорого"], "own": true},
        {"topic": "tools", "name": "for-borealis", "kinds": ["text"], "client": "Borealis"},
    ]}));
    it.note(json!({"text": "for-all"}));
    it.note(json!({"topic": "profile", "channel": "my-channel"}));
    it.studio.write("guidance/taste.md", "# Taste\n\nmy-style\n");
    assert_eq!(it.shown("for-acme"), ["a", "a2"]);
    assert_eq!(it.shown("for-borealis"), ["b"]);
    assert_eq!(it.shown("for-all"), ["p", "a", "a2", "b"]);
    assert_eq!(["for-me", "my-channel", "my-style"].map(|words| it.shown(words)), [["p"]; 3]);
    let start = it.client.ok("get_guidance", json!({"module": "start"}));
    assert_eq!(column(&start["memory"], "id"), ["M5", "M4", "M2"]);
    assert_eq!(column(&it.client.ok(MEMORY, json!({"client": "acme"}))["notes"], "id"), ["M1"]);
    for (slug, banned) in [("a", "дёшево"), ("p", "дорого"), ("b", "")] {
        for word in ["дёшево", "дорого"] {
            let warnings = it.write(slug, "post", &format!("Это {word}."))["warnings"].to_string();
            assert_eq!(warnings.contains("rule_broken"), word == banned, "{slug} {word}");
            assert_eq!(it.ship(slug).is_err(), word == banned, "{slug} {word}");
        }
    }
    // The same words for another client are another note.
    assert_eq!(it.note(json!({"text": "for-all", "client": "Acme"}))["notes"][0]["id"], "M6");
    let both =
        json!({"action": "add", "topic": "lessons", "text": "a", "client": "A", "own": true});
    it.client.refused(MEMORY, both, "invalid_argument");
}

#[test]
fn the_owner_is_told_whom_a_rule_is_for() {
    let mut it = studio();
    let items = json!([{"text": "a", "client": "Acme"}, {"text": "b", "own": true}, {"text": "c"}]);
    let add = json!({"action": "add", "topic": "taste", "items": items, "confirm": true});
    let question = it.client.call_answering(MEMORY, add, json!({"action": "accept"})).0.unwrap();
    assert_eq!(question.matches("ALL projects").count(), 1, "{question}");
    let only = "Only for this client's projects:\n> «Acme»";
    assert!(question.contains(only) && question.contains("your OWN projects"), "{question}");
    let rule = by("confirmed", on("a", feedback([rule("Без шуток")])));
    let question = it.review(rule, "accept").0.unwrap();
    assert!(question.contains(only) && !question.contains("all your"), "{question}");
}

#[test]
fn a_verdict_stays_with_its_client_whatever_becomes_of_the_project() {
    let mut it = studio();
    let remark = |reason| json!({"target": "post", "decision": "keep", "reason": reason});
    it.say("relayed", on("a", feedback([rule("acme-rule"), remark("Маяк acme-remark")])));
    it.say("relayed", feedback([rule("my-rule"), remark("Маяк my-remark")]));
    assert_eq!(["acme-rule", "acme-remark"].map(|words| it.shown(words)), [["a", "a2"]; 2]);
    assert_eq!((it.shown("my-rule").len(), it.shown("my-remark")), (4, vec!["p"]));
    for client in ["Borealis", "none"] {
        let moved = it.send(UPDATE, json!({"slug": "a", "client": client}));
        assert_eq!(column(&moved["warnings"], "code"), ["verdicts_scoped"]);
        assert_eq!(it.shown("acme-r"), ["a2"]);
    }
    std::fs::rename(it.studio.path("projects/a"), it.studio.path("projects/moved")).unwrap();
    it.create("fresh");
    for (slug, is_shown) in [("a2", true), ("b", false), ("fresh", false)] {
        assert_eq!(it.context_of(slug).to_string().contains("acme-rule"), is_shown);
    }
}

#[test]
fn a_projects_first_client_gets_its_earlier_verdicts() {
    let mut it = studio();
    it.say("relayed", feedback([rule("old-rule")]));
    it.edit_record("project.json", |manifest| manifest["client"] = json!("Borealis"));
    assert_eq!(it.shown("old-rule"), ["p", "b"]);
    it.send(UPDATE, json!({"client": "none"}));
    assert_eq!(it.shown("old-rule"), ["b"]);
    it.say("relayed", feedback([rule("later-rule")]));
    it.send(UPDATE, json!({"client": "Acme"}));
    it.send(UPDATE, json!({"client": "Borealis"}));
    assert_eq!(it.shown("later-rule"), ["a", "a2"]);
}

#[test]
fn the_owners_voice_and_a_clients_posts_never_meet() {
    let mut it = studio();
    for slug in ["p", "a"] {
        it.send(UPDATE, json!({"slug": slug, "published": "2026-05-01"}));
    }
    let own = it.client.ok("prompt_context", json!({"target_kind": "text"}));
    assert_eq!(column(&own["voice"]["samples"], "text"), [POST.trim()]);
    assert_eq!(it.context_of("a2").get("voice"), None);
}

#[test]
fn a_world_or_an_idea_keeps_its_client() {
    let mut it = studio();
    it.note(json!({"topic": "ideas", "items": [{"text": "a", "client": "Acme"}, {"text": "b", "own": true}]}));
    let new = |slug: &str, more| merged(json!({"slug": slug, "title": "Т", "brief": BRIEF}), more);
    for (field, source) in [("world_from", "a"), ("from_note", "M1"), ("from_note", "M2")] {
        let crossing = new("x", json!({field: source, "client": "Borealis"}));
        it.refused(CREATE, crossing, "invalid_argument", field);
    }
    let both = new("x", json!({"world_from": "b", "from_note": "M1"}));
    it.refused(CREATE, both, "invalid_argument", "from_note");
    assert_eq!(it.ok(CREATE, new("x", json!({"world_from": "a"})))["client"], "Acme");
    assert_eq!(it.ok(CREATE, new("y", json!({"from_note": "M1"})))["client"], "Acme");
    it.ok(CREATE, new("z", json!({"world_from": "p", "client": "Acme"})));
}

#[test]
fn the_owners_objection_follows_its_bytes_everywhere_and_a_clients_only_to_that_client() {
    let mut it = studio();
    for slug in ["a", "a2", "b"] {
        it.write(slug, "post", POST);
    }
    let blocked = |it: &mut TestProject| ["p", "a", "a2", "b"].map(|at| it.is_objected_to(at));
    it.send(REVIEW, clients("a", verdict("post", "reject")));
    assert_eq!(blocked(&mut it), [false, true, true, false]);
    it.say("relayed", on("a", feedback([asks("post", "acme-secret")])));
    assert_eq!(blocked(&mut it), [true; 4]);
    assert_mentions(&it.context_of("b")["objections"], "a:V2");
    assert_eq!(it.shown("acme-secret"), ["a", "a2"]);
}

#[test]
fn a_client_undoes_only_their_own_word() {
    let mut it = studio();
    it.send(REVIEW, clients("a", verdict("post", "reject")));
    it.invalid(clients("b", retraction("a:V1")), "another client");
    assert!(it.command(&["confirm", "a:V1"]).1.contains("client's word"));
    it.send(REVIEW, clients("a", verdict("post", "keep")));
    assert!(!it.is_objected_to("a"));
    it.say("relayed", on("a", verdict("post", "reject")));
    it.send(REVIEW, clients("a", verdict("post", "keep")));
    it.invalid(clients("a", retraction("V3")), "a client cannot retract");
    assert!(it.is_objected_to("a"));

    it.note(json!({"avoid": ["маяк"], "client": "Borealis"}));
    it.send(REVIEW, clients("b", verdict("post", "keep")));
    assert_eq!(it.ship("b"), Err(vec!["rule_broken".into()]));
    let said = |more| merged(json!({"provenance": "client", "source_ref": "Письмо"}), more);
    let add = json!({"action": "add", "topic": "taste", "text": "Строго"});
    it.client.refused(MEMORY, said(add.clone()), "invalid_argument");
    it.client.ok(MEMORY, said(merged(add, json!({"client": "Borealis"}))));
    it.client.refused(MEMORY, said(json!({"action": "retract", "id": "M1"})), "invalid_argument");
    it.client.ok(MEMORY, said(json!({"action": "retract", "id": "M2"})));
}

#[test]
fn a_clients_word_is_refused_where_it_makes_no_sense() {
    let (mut it, no) = (studio(), verdict("post", "reject"));
    it.invalid(clients("p", no.clone()), "has no `client`");
    it.invalid(clients("a", qa("pass")), "never a client's");
    it.invalid(by("confirmed", clients("a", no.clone())), "`confirm`");
    it.invalid(merged(no, json!({"slug": "a", "provenance": "client"})), "`source_ref`");
}

#[test]
fn with_two_changes_asked_and_one_made_the_owner_sees_both_and_the_package_lists_them() {
    let mut it = studio();
    it.write("a", "script", "Сценарий.");
    assert_eq!(it.ship("a").unwrap()["answered"], json!([]));
    let items = [asks("post", "Короче"), asks("post", "Без цены"), asks("script", "Лишний")];
    let said = it.send(REVIEW, clients("a", feedback(items)));
    assert_fields(&said["verdicts"][0], json!({"authority": "relayed", "round": 1}));
    it.write("a", "post", "Короче.");
    it.send(DELIVERY, json!({"slug": "a", "action": "withdraw", "target": "script"}));
    assert!(it.is_objected_to("a"));

    let finish = it.complete(json!({"slug": "a", "action": "finish", "checks": passing_checks()}));
    let (question, reply) = it.client.call_answering(DELIVERY, finish, json!({"action": "accept"}));
    let (question, answered) = (question.unwrap(), &reply["result"]["answered"]);
    for words in ["The client objected", "Короче", "Без цены"] {
        assert!(question.contains(words) && !question.contains("You objected"), "{question}");
    }
    assert_eq!(column(answered, "reason"), ["Короче", "Без цены", "Лишний"]);
    assert_eq!(column(answered, "outcome"), ["changed", "changed", "withdrawn"]);
    assert_eq!(&it.send(DELIVERY, json!({"slug": "a", "action": "package"}))["answered"], answered);

    let again = feedback([asks("post", "Длиннее"), asks("post", "Забудьте")]);
    assert_eq!(it.send(REVIEW, clients("a", again))["verdicts"][0]["round"], 2);
    it.send(REVIEW, clients("a", retraction("V5")));
    it.write("a", "post", "Длиннее и лучше.");
    it.say("relayed", on("a", verdict("post", "keep")));
    assert_eq!(column(&it.ship("a").unwrap()["answered"], "reason"), ["Длиннее"]);
}

#[test]
fn the_owners_failed_qa_is_answered_once() {
    let mut it = TestProject::with_post();
    it.say("relayed", qa("fail"));
    it.save("post", "Маяк горит.");
    it.review(json!({"action": "approve"}), "accept");
    let answered = it.ship("p").unwrap()["answered"].take();
    assert_eq!(column(&answered, "outcome"), ["changed"]);
    assert_mentions(&answered[0]["reason"], "craft");
    it.save("post", "Маяк сияет.");
    assert_eq!(it.ship("p").unwrap()["answered"], json!([]));
}

#[test]
fn a_later_spelling_of_a_client_takes_the_first() {
    let mut it = studio();
    assert_eq!(it.ok(READ, json!({"slug": "a2"}))["data"]["client"], "Acme");
    assert_eq!(it.send(UPDATE, json!({"client": "BOREALIS"}))["client"], "Borealis");
    assert_eq!(it.note(json!({"text": "Коротко", "client": "acme"}))["notes"][0]["client"], "Acme");
    it.note(json!({"text": "Тихо", "client": "Zenit"}));
    assert_eq!(
        it.ok(CREATE, json!({"title": "Чай", "brief": BRIEF, "client": "zenit"}))["client"],
        "Zenit"
    );
    assert_eq!(it.ok(STATUS, json!({}))["clients"], json!(["Acme", "Borealis", "Zenit"]));
}

#[test]
fn a_document_is_copied_from_another_project_but_not_from_another_client() {
    let mut it = studio();
    it.write("a", "canon", "Мир Acme");
    it.write("p", "meaning", "Свой смысл");
    let copy =
        |kind, from, to| json!({"slug": to, "kind": kind, "mode": "copy", "from_slug": from});
    it.ok(SAVE, copy("canon", "a", "a2"));
    it.ok(SAVE, copy("meaning", "p", "b"));
    for other in ["b", "p"] {
        it.refused(SAVE, copy("canon", "a", other), "invalid_argument", "client");
    }
}
