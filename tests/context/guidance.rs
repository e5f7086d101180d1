//! `get_guidance`: built-in texts, the owner's files, and what cannot be read.

use std::os::unix::fs::symlink;

use super::*;

fn modules(project: &mut TestProject) -> Value {
    project.client.ok("studio_status", json!({}))["guidance_modules"].take()
}

fn refusal(project: &mut TestProject, module: &str, code: &str) -> String {
    project.client.refused("get_guidance", json!({"module": module}), code)["message"].to_string()
}

#[test]
fn every_listed_module_is_built_in_and_fits_a_page() {
    let mut project = TestProject::new();
    let listed = modules(&mut project);
    assert_eq!(listed.as_array().unwrap().len(), 19);
    for module in listed.as_array().unwrap() {
        let page = project.guide(text(module));
        assert_eq!((&page["module"], &page["origin"]), (module, &json!("built_in")));
        assert_eq!(page["sha256"], cycle::sha256(text(&page["text"])));
        assert_eq!(page.get("next_offset"), Some(&Value::Null));
    }
    assert!(refusal(&mut project, "studio-posts", "not_found").contains("Nearest: studio-post,"));
    refusal(&mut project, "../projects/p/brief", "not_found");
}

#[test]
fn start_is_the_rules_and_the_owners_answers() {
    let mut project = TestProject::new();
    let start = project.guide("start");
    assert!(start.to_string().chars().count() < 5_000, "{}", start.to_string().chars().count());
    assert!(!text(&start["text"]).contains("Write your answer"));

    let taste = "Люблю боковой свет. ".repeat(1_000);
    project.studio.write("guidance/taste.md", &taste);
    let profile =
        text(&project.guide("profile")["text"]).replace("known for?", "known for?\nЧашки");
    project.studio.write("guidance/profile.md", profile);
    let start = project.guide("start");
    let mut rest = text(&start["text"]);
    assert!(!rest.contains("Who reads or watches you?"));
    for part in [text(&project.guide("agents")["text"]), "known for?\nЧашки", taste.trim()] {
        rest = rest.split_once(part).unwrap().1;
    }
    assert_eq!((&start["origin"], &start["next_offset"]), (&json!("studio"), &Value::Null));
    assert_eq!(start["guidance_modules"], modules(&mut project));
}

#[test]
fn the_owners_files_replace_and_add_modules_at_once() {
    let mut project = TestProject::new();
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
        project.studio.write(format!("guidance/{file}"), file);
        let page = project.guide(&module.to_uppercase());
        assert_eq!([&page["module"], &page["origin"], &page["text"]], [module, "studio", file]);
        assert!(contains(&modules(&mut project), module));
    }
    for stray in
        ["sop/._qa.md", "sop/qa.md~", "skills/README.md", "skills/empty/notes.md", "notes.md"]
    {
        project.studio.write(format!("guidance/{stray}"), "stray");
    }
    assert_eq!(modules(&mut project).as_array().unwrap().len(), 22);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let mut project = TestProject::new();
    let clean = "# Мой свет\n\nТёплый, я界🎬.\n";
    for bytes in as_editors_save(clean) {
        project.studio.write("guidance/AGENTS.md", &bytes);
        let page = project.guide("agents");
        assert_eq!(normalized(&page["text"]), clean);
        assert_eq!(page["sha256"], cycle::sha256(bytes));
    }
}

#[test]
fn pages_join_to_the_whole() {
    let mut project = TestProject::new();
    let whole = "я界🎬\"\\\n".repeat(9_000);
    project.studio.write("guidance/lessons.md", &whole);
    let (mut pages, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let mut page =
            project.client.ok("get_guidance", json!({"module": "lessons", "offset": offset}));
        assert_eq!(page["sha256"], cycle::sha256(&whole));
        pages.push(text(&page["text"]).to_owned());
        offset = page["next_offset"].take();
    }
    assert_eq!((pages.len(), pages.concat()), (5, whole));
}

#[test]
fn the_built_in_text_never_stands_in_for_a_file_that_cannot_be_read() {
    let mut project = TestProject::new();
    project.studio.write("outside/SKILL.md", "не для агента");
    project.studio.write("guidance/skills/studio-world/SKILL.md", vec![b'a'; (8 << 20) + 1]);
    project.studio.write("guidance/profile.md", LEGACY);
    project.studio.write("guidance/lessons.md/inside", "");
    for (target, link) in
        [("outside/SKILL.md", "taste.md"), ("outside", "skills/studio-post"), ("outside", "sop")]
    {
        symlink(project.studio.path(target), project.studio.path("guidance").join(link)).unwrap();
    }
    for (module, code, file) in [
        ("taste", "unsafe_path", "guidance/taste.md"),
        ("studio-post", "unsafe_path", "guidance/skills/studio-post"),
        ("sop-qa", "unsafe_path", "guidance/sop"),
        ("lessons", "unsafe_path", "guidance/lessons.md"),
        ("profile", "corrupt", "guidance/profile.md"),
        ("studio-world", "too_large", "guidance/skills/studio-world/SKILL.md"),
    ] {
        assert!(refusal(&mut project, module, code).contains(file), "{module}");
    }
    assert_eq!(project.guide("studio-brief")["origin"], "built_in");
    let start = project.guide("start");
    assert_eq!(column(&start["problems"], "code"), json!(["corrupt", "unsafe_path"]));
    let shown = text(&start["text"]);
    assert!(
        shown.contains("# Working in this studio")
            && !shown.contains("# Taste")
            && !shown.contains("не для агента")
    );
}

#[test]
fn two_files_for_one_module_are_both_named() {
    let mut project = TestProject::new();
    project.studio.write("guidance/sop/qa.md", "один");
    project.studio.write("guidance/sop/sop-qa.md", "другой");
    let message = refusal(&mut project, "sop-qa", "corrupt");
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
