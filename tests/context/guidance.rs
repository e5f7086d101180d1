//! `get_guidance`: built-in texts, the owner's files, and what cannot be read.

use std::os::unix::fs::symlink;

use super::*;

fn modules(desk: &mut Desk) -> Value {
    desk.client.ok("studio_status", json!({}))["guidance_modules"].take()
}

fn refusal(desk: &mut Desk, module: &str, code: &str) -> String {
    desk.client.refused("get_guidance", json!({"module": module}), code)["message"].to_string()
}

#[test]
fn every_listed_module_is_built_in_and_fits_a_page() {
    let mut desk = Desk::new();
    let listed = modules(&mut desk);
    assert_eq!(listed.as_array().unwrap().len(), 19);
    for module in listed.as_array().unwrap() {
        let page = desk.guide(text(module));
        assert_eq!((&page["module"], &page["origin"]), (module, &json!("built_in")));
        assert_eq!(page["sha256"], cycle::sha256(text(&page["text"])));
        assert_eq!(page.get("next_offset"), Some(&Value::Null));
    }
    assert!(refusal(&mut desk, "studio-posts", "not_found").contains("Nearest: studio-post,"));
    refusal(&mut desk, "../projects/p/brief", "not_found");
}

#[test]
fn start_is_four_modules_with_room_for_long_answers() {
    let mut desk = Desk::new();
    desk.studio.write("guidance/taste.md", "Люблю боковой свет. ".repeat(1_000));
    let start = desk.guide("start");
    let mut rest = text(&start["text"]);
    for module in ["agents", "profile", "taste", "studio-decisions"] {
        rest = rest.split_once(text(&desk.guide(module)["text"])).unwrap().1;
    }
    assert_eq!((&start["origin"], &start["next_offset"]), (&json!("studio"), &Value::Null));
    assert_eq!(start["guidance_modules"], modules(&mut desk));
}

#[test]
fn the_owners_files_replace_and_add_modules_at_once() {
    let mut desk = Desk::new();
    for (file, module) in [
        ("AGENTS.md", "agents"),
        ("Taste.MD", "taste"),
        ("sop/qa.md", "sop-qa"),
        ("sop/sop-budget.md", "sop-budget"),
        ("sop/Съе\u{308}мка.md", "sop-съёмка"),
        ("skills/studio-post/SKILL.md", "studio-post"),
        ("skills/мои\u{306} стиль/skill.md", "мой стиль"),
        ("skills/start/SKILL.md", "skill-start"),
    ] {
        desk.studio.write(format!("guidance/{file}"), file);
        let page = desk.guide(&module.to_uppercase());
        assert_eq!([&page["module"], &page["origin"], &page["text"]], [module, "studio", file]);
        assert!(has(&modules(&mut desk), module));
    }
    for litter in
        ["sop/._qa.md", "sop/qa.md~", "skills/README.md", "skills/empty/notes.md", "notes.md"]
    {
        desk.studio.write(format!("guidance/{litter}"), "litter");
    }
    assert_eq!(modules(&mut desk).as_array().unwrap().len(), 22);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let mut desk = Desk::new();
    let clean = "# Мой свет\n\nТёплый, я界🎬.\n";
    for bytes in as_editors_save(clean) {
        desk.studio.write("guidance/AGENTS.md", &bytes);
        let page = desk.guide("agents");
        assert_eq!(plain(&page["text"]), clean);
        assert_eq!(page["sha256"], cycle::sha256(bytes));
    }
}

#[test]
fn pages_join_to_the_whole() {
    let mut desk = Desk::new();
    let whole = "я界🎬\"\\\n".repeat(9_000);
    desk.studio.write("guidance/lessons.md", &whole);
    let (mut pages, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let mut page =
            desk.client.ok("get_guidance", json!({"module": "lessons", "offset": offset}));
        assert_eq!(page["sha256"], cycle::sha256(&whole));
        pages.push(text(&page["text"]).to_owned());
        offset = page["next_offset"].take();
    }
    assert_eq!((pages.len(), pages.concat()), (5, whole));
}

#[test]
fn the_built_in_text_never_stands_in_for_a_file_that_cannot_be_read() {
    let mut desk = Desk::new();
    desk.studio.write("outside/SKILL.md", "не для агента");
    desk.studio.write("guidance/skills/studio-world/SKILL.md", vec![b'a'; (8 << 20) + 1]);
    desk.studio.write("guidance/profile.md", LEGACY);
    desk.studio.write("guidance/lessons.md/inside", "");
    for (target, link) in
        [("outside/SKILL.md", "taste.md"), ("outside", "skills/studio-post"), ("outside", "sop")]
    {
        symlink(desk.studio.path(target), desk.studio.path("guidance").join(link)).unwrap();
    }
    for (module, code, file) in [
        ("taste", "unsafe_path", "guidance/taste.md"),
        ("studio-post", "unsafe_path", "guidance/skills/studio-post"),
        ("sop-qa", "unsafe_path", "guidance/sop"),
        ("lessons", "unsafe_path", "guidance/lessons.md"),
        ("profile", "corrupt", "guidance/profile.md"),
        ("studio-world", "too_large", "guidance/skills/studio-world/SKILL.md"),
    ] {
        assert!(refusal(&mut desk, module, code).contains(file), "{module}");
    }
    assert_eq!(desk.guide("studio-brief")["origin"], "built_in");
    let start = desk.guide("start");
    assert_eq!(column(&start["problems"], "code"), json!(["corrupt", "unsafe_path"]));
    let shown = text(&start["text"]);
    assert!(
        shown.contains("# Studio decisions")
            && !shown.contains("# Taste")
            && !shown.contains("не для агента")
    );
}

#[test]
fn two_files_for_one_module_are_both_named() {
    let mut desk = Desk::new();
    desk.studio.write("guidance/sop/qa.md", "один");
    desk.studio.write("guidance/sop/sop-qa.md", "другой");
    let message = refusal(&mut desk, "sop-qa", "corrupt");
    assert!(message.contains("sop/qa.md") && message.contains("sop/sop-qa.md"));
}

#[test]
fn the_language_is_read_however_the_settings_were_saved() {
    let studio = TempStudio::new();
    let clean = "format = 1\n# Мой язык\nlanguage = \"ru\"\n";
    let pasted = [clean.replace(' ', "\u{a0}"), clean.replace('\n', "\r")].map(String::into_bytes);
    for bytes in as_editors_save(clean).into_iter().chain(pasted) {
        studio.write("studio.toml", bytes);
        let page = studio.serve().ok("get_guidance", json!({"module": "taste"}));
        assert!(text(&page["text"]).starts_with("# Вкус\n"));
    }
}
