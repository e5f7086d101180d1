//! Takes: bound to their shot's prompt, judged, costed and chosen.

use serde_json::{Value, json};

use crate::inbox::*;
use crate::samples::*;
use crate::test_project::*;

const PROMPTS: &str =
    "# Ролик\n\n## Кадр 1: туман\nМаяк в тумане.\n\n## Кадр 2: луч\nЛуч над водой.\n";

impl TestProject {
    /// A project with two shots, and the uploads `1.png` to `4.png`.
    pub(crate) fn with_shots() -> Self {
        let mut project = Self::with_inbox();
        project.save("image_prompts", PROMPTS);
        (1..=4).for_each(|size| drop(project.upload(&format!("{size}.png"), png(size, size))));
        project
    }

    fn take_of(&self, upload: &str, more: Value) -> Value {
        add(self.inbox().join(upload).to_str().unwrap(), merged(json!({"role": "take"}), more))
    }

    #[track_caller]
    pub(crate) fn take(&mut self, upload: &str, more: Value) -> Value {
        self.ok(FILES, self.take_of(upload, more))
    }

    #[track_caller]
    pub(crate) fn choose(&mut self, name: &str) -> Value {
        self.ok(FILES, json!({"action": "choose", "name": name}))
    }

    /// The `prompt` that `view` gives beside the picture.
    pub(crate) fn prompt_of(&mut self, name: &str) -> Value {
        let call = json!({"name": FILES, "arguments": merged(view(name), json!({"slug": "p"}))});
        let text = self.client.result("tools/call", call)["content"][0]["text"].take();
        serde_json::from_str::<Value>(text.as_str().unwrap()).unwrap()["result"]["prompt"].take()
    }

    fn of_takes(&mut self, field: &str) -> Value {
        let takes = self.ok(FILES, json!({"role": "take"}))["files"].take();
        takes.as_array().unwrap().iter().map(|take| take[field].clone()).collect()
    }
}

#[test]
fn a_take_and_its_cost_are_one_commit_however_often_it_is_sent() {
    let mut project = TestProject::with_shots();
    project.approve();
    let details = json!({"shot": "кадр 1", "note": "Темно", "generator": "Kling", "cost": 1.5});
    let added = project.take("1.png", details.clone());
    assert_fields(
        &added,
        json!({"name": "1.png", "shot": "Кадр 1: туман", "number": 1, "note": "Темно", "generator": "Kling",
            "cost": "1.5", "chosen": false, "prompt_changed": false, "verdict": null, "qa": "current"}),
    );
    assert_eq!(project.take("2.png", json!({"shot": "2", "cost": 0}))["number"], 1);
    assert_eq!(project.take("3.png", json!({"shot": "туман"}))["number"], 2);
    project.restart_with_inbox(&[]);
    assert_eq!(project.take("1.png", details.clone())["changed"], false);
    let in_euros = project.take_of("1.png", merged(details.clone(), json!({"currency": "EUR"})));
    project.refused(FILES, in_euros, "already_exists", "cost 1.5 USD");
    let dearer = project.take_of("1.png", merged(details, json!({"cost": 2})));
    project.refused(FILES, dearer, "already_exists", "cost 1.5");
    assert_eq!(column(&project.read("costs")["data"], "amount"), ["1.5"]);
    assert!(files_of(&project.package()).keys().all(|name| !name.contains("png")));
}

#[test]
fn an_unknown_or_ambiguous_shot_stores_nothing_and_names_the_headings() {
    let mut project = TestProject::with_shots();
    for (shot, code) in [
        (json!("Кадр 12"), "not_found"),
        (json!("Ролик"), "not_found"),
        (json!("Кадр"), "invalid_argument"),
        (Value::Null, "invalid_argument"),
    ] {
        let take = project.take_of("1.png", json!({"shot": shot, "cost": 1}));
        project.refused(FILES, take, code, "are `Кадр 1: туман`, `Кадр 2: луч`");
    }
    project.save("video_prompts", "## Кадр 1: туман\nТуман плывёт.\n");
    let take = project.take_of("1.png", json!({"shot": "Кадр 1"}));
    project.refused(FILES, take, "invalid_argument", "`video_prompts: Кадр 1: туман`");
    let added = project.take("1.png", json!({"shot": "video_prompts: Кадр 1"}));
    assert_eq!(added["document"], "video_prompts");
    let costed = project.take_of("2.png", json!({"role": "deliverable", "cost": 1}));
    project.refused(FILES, costed, "invalid_argument", "`cost`");
}

#[test]
fn one_prompt_needs_no_shot() {
    for text in ["Маяк в тумане.\n", "# Обложка\nМаяк.\n", "# Ролик\n## Кадр\nМаяк.\n"]
    {
        let mut project = TestProject::with_shots();
        project.save("image_prompts", text);
        project.take("1.png", json!({}));
        assert!(text.ends_with(project.prompt_of("1.png").as_str().unwrap()));
        project.move_deliverable("withdraw", "image_prompts");
        project.refused(FILES, project.take_of("2.png", json!({})), "not_found", "has none");
    }
}

#[test]
fn only_a_change_of_the_shots_own_text_counts() {
    let mut project = TestProject::with_shots();
    project.take("1.png", json!({"shot": "Кадр 1"}));
    project.take("2.png", json!({"shot": "Кадр 2"}));
    for (text, changed) in [
        (format!("{PROMPTS}\n---\n\n## Кадр 3\nБерег.\n"), [false, false]),
        (PROMPTS.replace('\n', "\r\n").replace("Ролик", "Клип"), [false, false]),
        (PROMPTS.replace("Кадр 1: туман", "Начало").replace("Кадр 2", "Кадр 1"), [false, false]),
        (PROMPTS.replace("луч\nЛуч", "свет\nСвет"), [false, true]),
        ("## Кадр 2: луч\nЛуч над водой.".into(), [true, false]),
    ] {
        project.save("image_prompts", &text);
        assert_eq!(project.of_takes("prompt_changed"), json!(changed), "{text}");
        assert_eq!(project.prompt_of("2.png"), "## Кадр 2: луч\nЛуч над водой.\n");
    }
}

#[test]
fn choosing_replaces_the_shots_deliverable_and_warns_of_a_newer_prompt() {
    let mut project = TestProject::with_shots();
    project.take("1.png", json!({"shot": "Кадр 1", "cost": 1}));
    project.take("2.png", json!({"shot": "Кадр 2"}));
    project.choose("1.png");
    project.choose("takes/2.png");
    project.save("image_prompts", &PROMPTS.replace("туман\nМаяк", "утро\nБелый маяк"));
    assert_eq!(column(&project.check()["warnings"], "code"), ["take_outdated"]);
    assert_eq!(project.take("3.png", json!({"shot": "Кадр 1", "cost": 2}))["number"], 2);
    project.choose("3.png");
    assert_eq!(project.overview()["withheld"], json!(["withheld/1.png"]));
    assert_eq!(project.choose("3.png")["changed"], false);
    assert_eq!(project.of_takes("chosen"), json!([false, true, true]));
    assert_eq!(project.check()["warnings"], json!([]));
    assert_mentions(&project.prompt_of("3.png"), "Белый маяк");
    project.approve();
    let mut packed = files_of(&project.package());
    packed.retain(|name, _| name.ends_with("png"));
    assert_eq!(Vec::from_iter(packed.into_values()), [png(2, 2), png(3, 3)]);
    assert_eq!(column(&project.choose("1.png")["warnings"], "code"), ["take_outdated"]);
}

#[test]
fn a_rejected_take_bars_its_bytes_and_holds_up_nothing_else() {
    let mut project = TestProject::with_shots();
    project.take("1.png", json!({"shot": "Кадр 1", "cost": "0.4"}));
    project.take("2.png", json!({"shot": "Кадр 1", "cost": "0.35"}));
    project.choose("2.png");
    project.approve();
    assert_eq!(project.say("relayed", verdict("1.png", "reject"))["qa"], "current");
    assert_eq!(project.overview()["recent_feedback"][0]["outdated"], false);
    project.package();
    project.write_file("deliverables/new.png", png(9, 9));
    assert!(!project.is_objected_to("p"));
    project.refused(FILES, json!({"action": "choose", "name": "1.png"}), "not_ready", "p:V1");
    let takes = project.ok("prompt_context", json!({"target_kind": "image"}))["takes"].take();
    assert_fields(
        &takes[0],
        json!({"shot": "Кадр 1: туман", "tries": 2, "cost": {"USD": "0.75"}, "chosen": "2.png"}),
    );
    let reason = verdict("1.png", "reject")["items"][0]["reason"].take();
    assert_fields(&takes[0]["rejected"][0], json!({"name": "1.png", "reason": reason}));
    project.write_file("deliverables/renamed.png", png(1, 1));
    assert!(project.is_objected_to("p"));
}

#[test]
fn an_objection_to_a_chosen_take_is_not_undone_by_choosing_another() {
    let mut project = TestProject::with_shots();
    project.take("1.png", json!({"shot": "Кадр 1"}));
    project.take("2.png", json!({"shot": "Кадр 1"}));
    project.choose("1.png");
    project.say("relayed", verdict("takes/1.png", "revise"));
    project.choose("2.png");
    assert!(project.is_objected_to("p"));
    project.review(json!({"action": "approve"}), "accept");
    assert_eq!(column(&project.ship("p").unwrap()["answered"], "outcome"), ["changed"]);
}

#[test]
fn a_take_follows_its_renumbered_shot_and_can_be_moved_at_no_cost() {
    let mut project = TestProject::with_shots();
    project.save("image_prompts", "## Кадр 1\nТуман.\n## Кадр 2\nЛуч.\n");
    project.take("1.png", json!({"shot": "1", "cost": 1, "note": "Темно"}));
    project.save("image_prompts", "## Кадр 1\nБерег.\n## Кадр 2\nТуман.\n## Кадр 3\nЛуч.\n");
    assert_eq!(project.of_takes("shot"), json!(["Кадр 2"]));
    let moved = project.take("1.png", json!({"shot": "3", "cost": 1}));
    assert_fields(&moved, json!({"shot": "Кадр 3", "note": "Темно", "prompt_changed": false}));
    assert_eq!(project.overview()["budget"]["spent"], "1");
}

#[test]
fn a_shots_takes_stay_together_and_apart_from_those_of_its_heir() {
    let mut project = TestProject::with_shots();
    project.save("image_prompts", "## Кадр 1\nТуман.\n## Кадр 2\nЛуч.\n");
    project.take("1.png", json!({"shot": "1"}));
    project.save("image_prompts", "## Кадр 1\nГустой туман.\n## Кадр 2\nЛуч.\n");
    project.take("2.png", json!({"shot": "1"}));
    project.take("3.png", json!({"shot": "2"}));
    project.save("image_prompts", "## Кадр 1\nБерег.\n## Кадр 2\nГустой туман.\n## Кадр 3\nЛуч.\n");
    assert_eq!(project.of_takes("shot"), json!(["Кадр 2", "Кадр 2", "Кадр 3"]));
    // The fog is cut, and the beam gets its heading.
    project.save("image_prompts", "## Кадр 1\nЛуч.\n");
    assert_eq!(project.take("4.png", json!({}))["number"], 2);
    for text in ["## Кадр 1\nЛуч.\n", "## Кадр 1\nЯркий луч.\n"] {
        project.save("image_prompts", text);
        project.choose("2.png");
        project.choose("4.png");
        assert_eq!(project.of_takes("chosen"), json!([false, true, false, true]));
    }
}

#[test]
fn a_shot_that_is_renumbered_and_rewritten_is_known_by_its_name() {
    let mut project = TestProject::with_shots();
    project.take("1.png", json!({"shot": "2"}));
    project.save("image_prompts", "## Кадр 2: берег\nБерег.\n## Кадр 3: луч\nЯркий луч.\n");
    assert_eq!(project.of_takes("shot"), json!(["Кадр 3: луч"]));
}

#[test]
fn a_lone_numbered_heading_over_its_parts_is_a_shot() {
    let mut project = TestProject::with_shots();
    project.save("image_prompts", "# Кадр 1\n## Промпт\nМаяк.\n## Негатив\nТекст.\n");
    assert_eq!(project.take("1.png", json!({"shot": "1"}))["shot"], "Кадр 1");
}

#[test]
fn the_same_bytes_under_any_name_are_one_take_with_one_cost() {
    let mut project = TestProject::with_shots();
    let details = json!({"shot": "1", "cost": 2});
    project.take("1.png", details.clone());
    project.upload("1 (2).png", png(1, 1));
    assert_fields(
        &project.take("1 (2).png", details.clone()),
        json!({"name": "1.png", "changed": false}),
    );
    let named = project.take_of("1.png", merged(details, json!({"name": "b.png"})));
    project.refused(FILES, named.clone(), "already_exists", "1.png");
    project.remove("takes/1.png");
    assert_fields(&project.ok(FILES, named), json!({"name": "b.png", "number": 1}));
    assert_eq!(project.overview()["budget"]["spent"], "2");
}

#[test]
fn a_take_that_comes_by_hand_among_many_enters_history() {
    let mut project = TestProject::new();
    (0..60).for_each(|at| project.write_file(format!("takes/{at}.txt"), at.to_string()));
    std::thread::sleep(std::time::Duration::from_millis(50));
    ["раз", "два"].into_iter().for_each(|text| drop(project.save("post", text)));
    project.write_file("takes/new.txt", "Новый");
    project.save("post", "три");
    ["takes/new.txt", "takes/7.txt"].into_iter().for_each(|path| project.remove(path));
    assert_eq!(project.command(&["restore", "p"]).0, 0);
    assert_eq!([project.text("takes/new.txt"), project.text("takes/7.txt")], ["Новый", "7"]);
}

#[test]
fn downloads_that_share_a_name_or_have_none_are_told_apart() {
    let mut project = TestProject::with_shots();
    for (upload, size, name) in [
        ("clip.png", 5, "clip.png"),
        ("clip.png", 6, "clip-v2.png"),
        ("clip.png", 6, "clip-v2.png"),
        ("img_0123456789ab.png", 7, "kadr-1.png"),
        ("img_ba9876543210.png", 7, "kadr-1.png"),
    ] {
        project.upload(upload, png(size, size));
        assert_eq!(project.take(upload, json!({"shot": "1", "cost": 1}))["name"], name);
    }
    assert_eq!(project.overview()["budget"]["spent"], "3");
    let again = project.take_of("1.png", json!({"shot": "1", "name": "clip.png", "replace": true}));
    project.refused(FILES, again, "invalid_argument", "never replaced");
}

#[test]
fn a_take_that_was_put_there_by_hand_can_be_given_its_shot() {
    let mut project = TestProject::with_shots();
    project.write_file("takes/a.png", png(7, 7));
    assert_eq!(project.of_takes("shot"), json!([null]));
    let choice = json!({"action": "choose", "name": "a.png"});
    project.refused(FILES, choice, "invalid_argument", "by hand");
    let bound =
        json!({"action": "add", "role": "take", "from_slug": "p", "name": "a.png", "shot": "2"});
    assert_eq!(project.ok(FILES, bound)["shot"], "Кадр 2: луч");
    project.choose("a.png");
}

#[test]
fn history_brings_back_a_take_and_going_back_forgets_none() {
    let mut project = TestProject::with_shots();
    project.take("1.png", json!({"shot": "1", "cost": 1}));
    project.remove("takes/1.png");
    project.remove("takes.json");
    assert_eq!(project.command(&["restore", "p"]).0, 0);
    assert_eq!(project.command(&["restore", "p", "--at", "2"]).0, 0);
    assert_eq!(project.of_takes("cost"), json!(["1"]));
}

#[test]
fn a_damaged_record_of_takes_is_named_and_blocks_no_package() {
    let mut project = TestProject::with_shots();
    project.take("1.png", json!({"shot": "1"}));
    project.write_file("takes.json", "{");
    project.refused(FILES, project.take_of("2.png", json!({"shot": "1"})), "corrupt", "takes.json");
    assert_eq!(column(&project.check()["warnings"], "code"), ["corrupt"]);
    assert!(project.ship("p").is_ok());
}
