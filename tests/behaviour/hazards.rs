//! Links, special files and bad names, at each place where a plain file or folder belongs.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::documents::{KINDS, any_text};
use crate::test_project::*;

/// Each kind of entry that is not a plain file, by its blocker's code.
const HAZARDS: [&str; 3] = ["symlink", "hard_link", "special_file"];

/// A file beside the studio, in the test's own folder.
fn canary(project: &TestProject) -> PathBuf {
    let path = project.studio.root().with_file_name("outside").join("canary");
    if !path.exists() {
        project.studio.write(&path, "CANARY");
    }
    path
}

fn plant(project: &TestProject, hazard: &str, at: &Path) {
    fs::create_dir_all(at.parent().unwrap()).unwrap();
    let _ = fs::remove_file(at);
    match hazard {
        "symlink" => symlink(canary(project), at).unwrap(),
        "hard_link" => fs::hard_link(canary(project), at).unwrap(),
        _ => assert!(Command::new("mkfifo").arg(at).status().unwrap().success()),
    }
}

/// Moves a folder out of the studio, and leaves a link to it.
fn link_out(project: &TestProject, folder: &str) -> PathBuf {
    let (inside, outside) = (project.studio.path(folder), canary(project).with_file_name("moved"));
    fs::create_dir_all(&inside).unwrap();
    fs::rename(&inside, &outside).unwrap();
    symlink(&outside, inside).unwrap();
    outside
}

#[test]
fn no_section_is_read_or_written_through_a_link_or_special_file() {
    let mut project = TestProject::new();
    let others = [
        ("tasks", "tasks.json"),
        ("budget", "budget.json"),
        ("costs", "costs.json"),
        ("qa_metadata", "qa.json"),
        ("feedback_log", "feedback-log.json"),
        ("qa", "qa.md"),
        ("metrics", "metrics.csv"),
        ("radar", "radar.md"),
        ("project", "project.json"),
    ];
    for (section, file) in KINDS.into_iter().chain(others) {
        for hazard in HAZARDS {
            plant(&project, hazard, &project.path(file));
            project.refused(READ, json!({"section": section}), "unsafe_path", file);
            if KINDS.contains(&(section, file)) {
                project.refused(
                    SAVE,
                    json!({"kind": section, "text": any_text("a")}),
                    "unsafe_path",
                    file,
                );
            }
            for reply in [
                project.call(READ, json!({})),
                project.call("prompt_context", json!({"target_kind": "text"})),
                project.call(STATUS, json!({})),
            ] {
                assert!(
                    !reply.to_string().contains("CANARY") && reply["error"]["code"] != "internal"
                );
            }
        }
        project.remove(file);
    }
    assert_eq!(fs::read(canary(&project)).unwrap(), b"CANARY");
}

#[test]
fn no_folder_is_entered_through_a_link() {
    let save = |kind| (SAVE, json!({"kind": kind, "text": "Текст"}));
    let withdraw = (DELIVERY, json!({"action": "withdraw", "target": "post"}));
    for (folder, (tool, arguments)) in [
        ("projects/p", save("meaning")),
        ("projects/p/world", save("canon")),
        ("projects/p/research", save("research")),
        ("projects/p/deliverables", save("script")),
        ("projects/p/deliverables", withdraw.clone()),
        ("projects/p/withheld", withdraw),
        ("projects/p/exports", (DELIVERY, json!({"action": "package"}))),
        (".hermes/versions", save("meaning")),
        (".hermes/versions/p/meaning", save("meaning")),
        (".hermes/journal/p", save("meaning")),
    ] {
        let mut project = TestProject::with_post();
        project.approve();
        let outside = (folder != "projects/p" && !folder.contains("journal"))
            .then(|| link_out(&project, folder));
        let arguments = if tool == SAVE { arguments } else { project.with_revision(arguments) };
        let outside = outside.unwrap_or_else(|| link_out(&project, folder));
        let before = fs::read_dir(&outside).unwrap().count();
        project.refused(tool, arguments, "unsafe_path", "symbolic link");
        assert_eq!(fs::read_dir(&outside).unwrap().count(), before, "{folder}");
    }
}

#[test]
fn an_unsafe_deliverable_blocks_only_the_delivery_and_can_be_withdrawn() {
    let mut project = TestProject::with_post();
    project.approve();
    for hazard in HAZARDS {
        for name in ["a.mp4", "глубже/a.png", "script.md"] {
            plant(&project, hazard, &project.path("deliverables").join(name));
            let blockers = project.check()["blockers"].take();
            assert_eq!(column(&blockers, "code"), [hazard]);
            assert_mentions(&blockers, name);
            project.refused_change(
                DELIVERY,
                json!({"action": "package"}),
                "not_ready",
                "cannot be packaged",
            );
            project.refused_change(REVIEW, qa("pass"), "not_ready", name);
            assert_eq!(project.save("journal", name)["qa"], "stale");

            assert_eq!(project.move_deliverable("withdraw", name)["qa"], "current");
            assert_eq!(project.move_deliverable("reinstate", name)["qa"], "stale");
            project.move_deliverable("withdraw", name);
        }
    }
    assert_eq!(files_of(&project.package()).len(), 5);
    assert_eq!(fs::read(canary(&project)).unwrap(), b"CANARY");
}

#[test]
fn a_linked_folder_among_the_deliverables_is_not_entered() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/ролик.mp4/inside.png", "");
    link_out(&project, "projects/p/deliverables/ролик.mp4");
    let check = project.check();
    assert_eq!(column(&check["blockers"], "code"), ["symlink"]);
    assert!(!check.to_string().contains("inside.png") && check["video_generated"] == false);
}

#[test]
fn each_bad_name_is_named_and_can_be_withdrawn() {
    let mut project = TestProject::with_post();
    let mut names = vec![
        (".env", "hidden_file"),
        (".private/a.txt", "hidden_file"),
        ("run.sh", "unknown_format"),
        ("a\\b.png", "unsafe_name"),
        ("C:a.png", "unsafe_name"),
        ("a\nb.png", "unsafe_name"),
        ("a.png ", "unsafe_name"),
        ("NUL.txt", "unsafe_name"),
        ("a\u{202e}gnp.txt", "unsafe_name"),
    ];
    project.write_file("deliverables/й.png", "кадр");
    if project.names_can_coexist("й", "Й") && project.names_can_coexist("й", "и\u{306}") {
        names.extend(
            ["POST.md", "Й.PNG", "и\u{306}.png", "Й.png/a.png"]
                .map(|name| (name, "name_collision")),
        );
    }
    for (name, code) in names {
        project.write_file(format!("deliverables/{name}"), "кадр");
        let blockers = project.check()["blockers"].take();
        assert_eq!(column(&blockers, "code"), [code], "{name:?}");
        assert!(
            column(&blockers, "message")[0]
                .contains(name.replace("и\u{306}", "й").trim_end_matches("/a.png")),
            "{blockers}"
        );
        project.move_deliverable("withdraw", name);
        assert_eq!(project.check()["passed"], true, "{name:?}");
    }
    // macOS refuses to make such a name.
    if fs::write(project.path(OsStr::from_bytes(b"deliverables/\xea\xe0.png")), "").is_ok() {
        let check = project.check();
        assert_eq!(column(&check["blockers"], "code"), ["unsafe_name"]);
        project.move_deliverable("withdraw", "\u{fffd}\u{fffd}.png");
        assert_eq!(project.check()["passed"], true);
    }
}

#[test]
fn a_replaced_top_folder_asks_for_a_restart() {
    let mut project = TestProject::with_post();
    for folder in ["guidance", "knowledge", ".hermes", "projects"] {
        fs::rename(project.studio.path(folder), project.studio.path(format!("{folder}.old")))
            .unwrap();
        fs::create_dir(project.studio.path(folder)).unwrap();
        project.refused(STATUS, json!({}), "io", "restart");
        project.refused(SAVE, json!({"kind": "script", "text": "a"}), "io", folder);
        project.restart(&[]);
        project.ok(STATUS, json!({}));
    }
}
