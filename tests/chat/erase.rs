//! Erasing: from the chat it is sealed at once, and the owner's command takes it off the disk.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::inbox::*;
use crate::test_project::*;
use crate::words::*;

const SECRET: &str = "hunter2secret";

impl TestProject {
    fn answer_erase(&mut self, what: Value, action: &str) -> (Option<String>, Value) {
        let arguments = merged(json!({"action": "erase"}), what);
        self.client.call_answering(FILES, arguments, json!({"action": action}))
    }

    #[track_caller]
    fn erase(&mut self, what: Value) -> Value {
        let (question, mut reply) = self.answer_erase(what, "accept");
        assert_eq!(reply["ok"], true, "{reply}");
        assert!(question.unwrap().contains("hermes-studio erase --yes"));
        assert_mentions(&reply["result"]["note"], "hermes-studio erase --yes");
        reply["result"].take()
    }

    /// The files of the studio that have the secret in them.
    fn copies(&self) -> Vec<PathBuf> {
        let has = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(SECRET);
        let files = self.studio.snapshot().into_iter();
        files.filter(|(_, bytes)| bytes.as_ref().is_some_and(has)).map(|(path, _)| path).collect()
    }

    /// Only history has the secret, listing changes nothing, and `--yes` removes it.
    #[track_caller]
    fn purge(&self) {
        let sealed = self.copies();
        let (code, listing) = self.command(&["erase"]);
        assert_eq!((code, &self.copies()), (0, &sealed));
        for path in &sealed {
            assert!(path.starts_with(".hermes/versions"), "{path:?}");
            assert!(listing.contains(path.to_str().unwrap()), "{path:?} in {listing}");
        }
        assert_eq!(self.command(&["erase", "--yes"]).0, 0);
        assert_eq!(self.copies(), [""; 0].map(PathBuf::from));
        assert!(self.command(&["erase"]).1.contains("No copy is left"));
    }

    /// Restores each commit in turn. None may put the secret back.
    fn restore_all(&self, place: &str, commits: u32) {
        for at in 1..=commits {
            self.command(&["restore", place, "--at", &at.to_string()]);
            let copies = self.copies();
            assert!(copies.iter().all(|path| path.starts_with(".hermes/versions")), "{copies:?}");
        }
    }
}

#[test]
fn a_take_goes_with_its_note_and_its_chosen_copy_and_its_cost_stays() {
    let mut project = TestProject::with_shots();
    project.upload("face.txt", SECRET);
    project.take("face.txt", json!({"shot": "1", "note": SECRET, "generator": SECRET, "cost": 2}));
    project.take("1.png", json!({"shot": "1", "note": "Темно"}));
    project.choose("face.txt");
    project.verdict("face.txt", "reject");
    let erased = project.erase(json!({"slug": "p", "name": "face.txt"}));
    assert_eq!(erased["removed"], json!(["deliverables/face.txt", "takes/face.txt"]));
    let takes = project.ok(FILES, json!({"role": "take"}))["files"].take();
    assert_eq!(column(&takes, "note"), ["Темно"]);
    assert_eq!(project.overview()["budget"]["spent"], "2");
    let shots = project.ok("prompt_context", json!({"target_kind": "image"}))["takes"].take();
    assert_fields(&shots[0], json!({"tries": 2, "rejected": [], "chosen": null}));
    assert_eq!(column(&project.read("takes")["data"], "name"), ["[erased]", "1.png"]);
    project.restore_all("p", 6);
    project.purge();
}

#[test]
fn an_erased_prompt_is_not_kept_by_its_take() {
    let mut project = TestProject::with_shots();
    project.save("image_prompts", &format!("# Кадр\n{SECRET}"));
    project.take("1.png", json!({}));
    project.erase(json!({"slug": "p", "name": "image_prompts"}));
    assert_eq!(project.prompt_of("1.png"), Value::Null);
    project.purge();
}

#[test]
fn nothing_is_erased_without_the_owners_yes() {
    let mut project = TestProject::with_post();
    project.write_file("references/id.txt", SECRET);
    project.verdict("post", "revise");
    project.client.ok("studio_memory", json!({"action": "add", "topic": "lessons", "text": "A"}));
    project.studio.write(".hermes/library/a.md", "Text");
    let before = project.studio.snapshot();
    for what in [
        json!({"slug": "p", "name": "id.txt"}),
        json!({"slug": "p", "name": "post"}),
        json!({"id": "p:V1"}),
        json!({"id": "M1"}),
        json!({"name": "a.md"}),
    ] {
        assert_eq!(project.answer_erase(what, "decline").1["error"]["answer"], "declined");
    }
    for (name, code) in [("costs", "read_only"), ("../p", "not_found"), ("p:V9", "not_found")] {
        let (question, reply) = project.answer_erase(json!({"slug": "p", "name": name}), "accept");
        assert_eq!((question, &reply["error"]["code"]), (None, &json!(code)));
    }
    assert!(project.studio.snapshot() == before);
}

#[test]
fn a_file_goes_with_its_versions_its_copies_and_its_packages() {
    let mut project = TestProject::with_post();
    let innocent = project.ship("p").unwrap();
    project.write_file("deliverables/id.txt", format!("{SECRET} one"));
    project.ship("p").unwrap();
    project.move_deliverable("withdraw", "id.txt");
    project.write_file("deliverables/id.txt", format!("{SECRET} two"));
    project.write_file("references/renamed.txt", format!("{SECRET} one"));
    project.write_file("references/id.txt", "Another file");
    project.ship("p").unwrap();

    let (_, unclear) = project.answer_erase(json!({"slug": "p", "name": "id.txt"}), "accept");
    assert_mentions(&unclear["error"]["message"], "references/id.txt");
    let what = json!({"slug": "p", "name": "id.txt", "role": "deliverable"});
    assert_eq!(project.erase(what.clone())["removed"].as_array().unwrap().len(), 5);
    assert_eq!(project.answer_erase(what, "decline").1["result"]["changed"], false);
    assert_eq!(column(&project.overview()["exports"], "path"), [&innocent["path"]]);
    assert!(!project.check().to_string().contains("file_missing"));
    project.restore_all("p", 12);
    project.purge();
    assert_eq!(project.text("references/id.txt"), "Another file");
}

#[test]
fn a_file_deleted_by_hand_is_erased_too_and_the_same_bytes_can_be_added_again() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/id.txt", SECRET);
    project.save("journal", "One");
    project.remove("deliverables/id.txt");
    assert_mentions(&project.check(), "file_missing");
    project.erase(json!({"slug": "p", "name": "id.txt"}));
    assert!(!project.check().to_string().contains("file_missing"));
    assert_eq!(project.copies().len(), 1);
    project.restore_all("p", 6);

    project.write_file("references/wanted.txt", SECRET);
    project.save("journal", "Two");
    assert_eq!(project.command(&["erase", "--yes"]).0, 0);
    project.remove("references/wanted.txt");
    assert_eq!(project.command(&["restore", "p"]).0, 0);
    assert_eq!(project.text("references/wanted.txt"), SECRET);
}

#[test]
fn a_document_is_given_by_no_tool_and_starts_a_new_history() {
    let mut project = TestProject::new();
    let filler = "A line of the post.\n".repeat(600);
    let first = project.save("post", &format!("{filler}{SECRET}"))["sha256"].take();
    project.save("post", &format!("{filler}{SECRET} again"));
    project.move_deliverable("withdraw", "post");
    project.save("script", "Kept");
    project.erase(json!({"slug": "p", "name": "post"}));

    let restore = json!({"kind": "post", "mode": "restore", "version": first});
    for (tool, arguments) in [
        (READ, json!({"section": "post", "version": first})),
        (READ, json!({"section": "post", "view": "diff", "version": first})),
        (SAVE, restore),
    ] {
        assert_eq!(project.call(tool, arguments)["error"]["code"], "not_found", "{tool}");
    }
    project.restore_all("p", 6);
    let later = project.save("post", &filler)["sha256"].take();
    project.save("post", "Short");
    project.purge();
    let history = project.ok(READ, json!({"section": "post", "view": "history"}));
    assert_eq!(column(&history["versions"], "sha256"), [&later]);
    assert_mentions(&project.ok(READ, json!({"section": "post", "version": later})), "A line");
    assert_eq!(project.text("deliverables/script.md"), "Kept");
}

#[test]
fn a_search_forgets_an_erased_document_and_library_file_at_once() {
    let mut project = TestProject::with_inbox();
    project.save("decisions", SECRET);
    for text in ["old", "new"] {
        let source = project.upload("keys.md", format!("{SECRET} {text}"));
        project.client.call(FILES, json!({"action": "forget", "name": "keys.md"}));
        project.client.ok(FILES, add(&source, json!({"role": "knowledge"})));
    }
    let hits = |project: &mut TestProject| {
        ["library", "projects"].map(|collection| {
            let query = json!({"query": SECRET, "collection": collection});
            project.client.ok("search_knowledge", query)["results"].as_array().unwrap().len()
        })
    };
    assert_eq!(hits(&mut project), [1, 1]);
    project.erase(json!({"name": "keys.md", "role": "knowledge"}));
    project.erase(json!({"slug": "p", "name": "decisions"}));
    assert_eq!(hits(&mut project), [0, 0]);
    project.restore_all("--library", 3);
    project.purge();
}

#[test]
fn an_erased_verdict_still_objects_and_an_erased_note_is_gone() {
    let mut project = TestProject::with_post();
    let long = "Good light. ".repeat(150);
    for _ in 0..4 {
        project.say(
            "agent",
            feedback([json!({"target": "brief", "decision": "keep", "reason": long})]),
        );
    }
    let items = [
        json!({"target": "post", "decision": "reject", "reason": SECRET}),
        json!({"target": "brief", "decision": "keep", "reason": "Fine"}),
    ];
    let said = json!({"provenance": "user", "source_ref": format!("They said {SECRET}")});
    project.change(REVIEW, merged(feedback(items), said));
    for text in ["Early", SECRET, "Late"] {
        project
            .client
            .ok("studio_memory", json!({"action": "add", "topic": "lessons", "text": text}));
    }
    project.erase(json!({"slug": "p", "name": "p:V5"}));
    project.erase(json!({"id": "M2"}));
    let notes = |project: &mut TestProject| project.client.ok("studio_memory", json!({}));
    assert_eq!(column(&notes(&mut project)["notes"], "text"), ["Early", "Late"]);
    project.restore_all("--memory", 4);
    project.purge();

    assert!(project.is_objected_to("p"));
    let history = project.ok(READ, json!({"section": "feedback_log", "view": "history"}));
    assert_eq!(history["versions"].as_array().unwrap().len(), 4);
    project.remove("feedback-log.json");
    assert_eq!(project.command(&["restore", "p"]).0, 0);
    assert_eq!(project.record("feedback-log.json")["verdicts"][5]["reason"], "Fine");
}

#[test]
fn the_command_erases_one_thing_or_a_whole_project() {
    let mut project = TestProject::with_post();
    project.create("other");
    for args in [&["erase", "p", "journal"][..], &["erase", "p"]] {
        project.save("journal", SECRET);
        let before = project.studio.snapshot();
        let (code, listing) = project.command(args);
        assert!(code == 0 && listing.contains(".hermes/versions/p"), "{listing}");
        assert_eq!(project.command(&[args, &["--yes", "--read-only"]].concat()).0, 2);
        assert!(project.studio.snapshot() == before);
        assert_eq!(project.command(&[args, &["--yes"]].concat()).0, 0);
        assert_eq!(project.copies().len(), 0);
        assert_eq!(project.path("brief.md").exists(), args.len() == 3);
    }
    assert_eq!(project.command(&["erase", "p", "--yes"]).0, 1);
    assert!(project.studio.path("projects/other/project.json").exists());
    project.create("p");
    assert_eq!(project.read("log")["entries"].as_array().unwrap().len(), 1);
}
