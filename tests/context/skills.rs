//! Skills as they are published, and the guidance files that are not read.

use std::os::unix::fs::symlink;

use super::*;

/// A studio with these files under `guidance/`. Each holds its own path.
fn with_files(files: &[&str]) -> TestProject {
    let project = TestProject::new();
    for file in files {
        project.studio.write(format!("guidance/{file}"), file);
    }
    project
}

fn problems(project: &mut TestProject) -> Value {
    project.client.ok("studio_status", json!({}))["problems"].take()
}

fn refusal(project: &mut TestProject, module: &str, code: &str) -> String {
    project.client.refused("get_guidance", json!({"module": module}), code).to_string()
}

#[test]
fn a_skill_is_found_in_a_category_of_any_depth() {
    let skills = [
        ("skills/video/hooks/SKILL.md", "hooks"),
        ("skills/video/hooks/short/SKILL.md", "short"),
        ("skills/a/b/c/Cold_Open/SKILL.md", "cold_open"),
        ("skills/scripts/dialogue/skill.md", "dialogue"),
        ("skills/text/studio-post/SKILL.md", "studio-post"),
        ("skills/text/taste/SKILL.md", "skill-taste"),
    ];
    let mut project = with_files(&skills.map(|(file, _)| file));
    project.studio.write("guidance/skills/video/hooks/references/old/SKILL.md", "");
    for (file, module) in skills {
        assert_eq!(project.guide(module)["text"], file);
    }
    for module in ["old", "video"] {
        refusal(&mut project, module, "not_found");
    }
    assert_eq!(problems(&mut project), json!([]));
}

#[test]
fn skills_that_share_a_name_are_reached_by_their_paths() {
    let files = ["skills/text/hooks/SKILL.md", "skills/video/hooks/SKILL.md"];
    let mut project = with_files(&files);
    project.studio.write("guidance/skills/video/hooks/a.md", "рядом");
    let message = refusal(&mut project, "hooks", "corrupt");
    assert!(files.iter().all(|file| message.contains(file)), "{message}");
    assert_eq!(project.guide("text/hooks")["text"], files[0]);
    assert_eq!(project.guide("video/hooks")["files"], json!(["video/hooks/a.md"]));
    assert_eq!(project.guide("video/hooks/a.md")["text"], "рядом");
    assert!(problems(&mut project).to_string().contains("the module `video/hooks`"));

    project.studio.write("guidance/skills/hooks/SKILL.md", "без категории");
    assert_eq!(project.guide("hooks")["text"], "без категории");
}

#[test]
fn a_skill_lists_its_text_files_and_each_is_a_module() {
    let folder = "skills/video/hooks";
    let names = ["SKILL.md", "FAQ.md", "references/light.md", "scripts/cut.py", "assets/a.png"];
    let mut project = with_files(&[]);
    for name in names.into_iter().chain([".env", "references/light.md~", "node_modules/a.js"]) {
        project.studio.write(format!("guidance/{folder}/{name}"), name);
    }
    let listed = json!(["hooks/faq.md", "hooks/references/light.md", "hooks/scripts/cut.py"]);
    assert_eq!(project.guide("hooks")["files"], listed);
    for (module, name) in [
        ("hooks/FAQ.md", "FAQ.md"),
        ("hooks/references/light.md", "references/light.md"),
        ("hooks/./references/light.md#morning", "references/light.md"),
        ("hooks/scripts/cut.py", "scripts/cut.py"),
        ("hooks/SKILL.md", "SKILL.md"),
    ] {
        assert_eq!(project.guide(module)["text"], name);
    }
    let uri = "studio://guidance/hooks%2Freferences%2Flight.md";
    assert!(project.client.request("resources/list", json!({})).to_string().contains(uri));
    for uri in [uri, "studio://guidance/hooks/references/light.md"] {
        let read = project.client.request("resources/read", json!({"uri": uri})).to_string();
        assert!(read.contains(r#""text":"references/light.md""#), "{read}");
    }
}

#[test]
fn no_name_leads_out_of_a_skill() {
    let mut project = with_files(&[
        "skills/hooks/SKILL.md",
        "skills/hooks/.env",
        "skills/other/SKILL.md",
        "skills/other/a.md",
        "sop/qa.md",
        "taste.md",
    ]);
    for (target, link) in [("skills/other/a.md", "link.md"), ("skills/other", "references")] {
        let guidance = project.studio.path("guidance");
        symlink(guidance.join(target), guidance.join("skills/hooks").join(link)).unwrap();
    }
    assert_eq!(project.guide("hooks").get("files"), None);
    refusal(&mut project, "hooks/link.md", "unsafe_path");
    for module in [
        "hooks/../other/a.md",
        "hooks/../../taste.md",
        "hooks/references/a.md",
        "hooks/.env",
        "hooks/",
        "sop-qa/qa.md",
        "taste/taste.md",
    ] {
        refusal(&mut project, module, "not_found");
    }
}

#[test]
fn every_near_miss_is_named() {
    let deep = format!("skills/{}", ["d"; 17].join("/"));
    for (file, named) in [
        ("taste.md.txt", None),
        ("taste", None),
        ("taste (1).md", None),
        ("AGENT.md", None),
        ("skill.md", None),
        ("sops/qa.md", Some("sops")),
        ("sop/qa.txt", None),
        ("sop/video/qa.md", Some("sop/video")),
        ("skills/hooks.md", None),
        ("skills/SKILL.md", None),
        ("skills/hooks/SKILL.md.txt", None),
        ("skills/video/hooks/SKILLS.md", None),
        ("skills/hooks/README.md", Some("skills/hooks")),
        ("skills/video/hooks/references/a.md", Some("skills/video/hooks")),
        (&format!("{deep}/SKILL.md"), Some(&deep)),
    ] {
        let found = problems(&mut with_files(&[file]));
        let named = format!("guidance/{}", named.unwrap_or(file));
        assert_eq!(column(&found, "file"), json!([named]));
        assert!(text(&found[0]["message"]).starts_with(&format!("{named} is not read")));
    }
}

#[test]
fn a_misnamed_file_is_named_where_its_text_is_missed() {
    let mut project = with_files(&["taste.md.txt"]);
    for module in ["start", "taste"] {
        let page = project.guide(module);
        assert!(text(&page["problems"][0]["message"]).contains("meant as taste.md,"), "{page}");
    }
    assert_eq!(project.guide("profile").get("problems"), None);
}

#[test]
fn stray_files_and_descriptions_are_no_problem() {
    let mut project = with_files(&[
        "README.md",
        "Thumbs.db",
        "taste.md~",
        "#taste.md#",
        ".taste.md.swp",
        "sop/~$qa.md",
        "sop/desktop.ini",
        "skills/LICENSE",
        "skills/.hub/lock.json",
        "skills/__MACOSX/hooks/._SKILL.md",
        "skills/audio/DESCRIPTION.md",
        "skills/video/DESCRIPTION.md",
        "skills/video/hooks/SKILL.md",
        "skills/video/hooks/examples/a.md",
    ]);
    assert_eq!(problems(&mut project), json!([]));
}
