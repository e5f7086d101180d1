//! Links, special files and bad names, at each place where a plain file or folder belongs.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::desk::*;
use crate::documents::{KINDS, any_text};

/// Each kind of entry that is not a plain file, by its blocker's code.
const HAZARDS: [&str; 3] = ["symlink", "hard_link", "special_file"];

/// A file beside the studio, in the test's own folder.
fn canary(desk: &Desk) -> PathBuf {
    let path = desk.studio.root().with_file_name("outside").join("canary");
    if !path.exists() {
        desk.studio.write(&path, "CANARY");
    }
    path
}

fn plant(desk: &Desk, hazard: &str, at: &Path) {
    fs::create_dir_all(at.parent().unwrap()).unwrap();
    let _ = fs::remove_file(at);
    match hazard {
        "symlink" => symlink(canary(desk), at).unwrap(),
        "hard_link" => fs::hard_link(canary(desk), at).unwrap(),
        _ => assert!(Command::new("mkfifo").arg(at).status().unwrap().success()),
    }
}

/// Moves a folder out of the studio, and leaves a link to it.
fn link_out(desk: &Desk, folder: &str) -> PathBuf {
    let (inside, outside) = (desk.studio.path(folder), canary(desk).with_file_name("moved"));
    fs::create_dir_all(&inside).unwrap();
    fs::rename(&inside, &outside).unwrap();
    symlink(&outside, inside).unwrap();
    outside
}

#[test]
fn no_section_is_read_or_written_through_a_link_or_special_file() {
    let mut desk = Desk::new();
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
            plant(&desk, hazard, &desk.path(file));
            desk.refused(READ, json!({"section": section}), "unsafe_path", file);
            if KINDS.contains(&(section, file)) {
                desk.refused(
                    SAVE,
                    json!({"kind": section, "text": any_text("a")}),
                    "unsafe_path",
                    file,
                );
            }
            for reply in [
                desk.call(READ, json!({})),
                desk.call("prompt_context", json!({"target_kind": "text"})),
                desk.call(STATUS, json!({})),
            ] {
                assert!(
                    !reply.to_string().contains("CANARY") && reply["error"]["code"] != "internal"
                );
            }
        }
        desk.remove(file);
    }
    assert_eq!(fs::read(canary(&desk)).unwrap(), b"CANARY");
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
        let mut desk = Desk::with_post();
        desk.approve();
        let outside = (folder != "projects/p" && !folder.contains("journal"))
            .then(|| link_out(&desk, folder));
        let arguments = if tool == SAVE { arguments } else { desk.fresh(arguments) };
        let outside = outside.unwrap_or_else(|| link_out(&desk, folder));
        let before = fs::read_dir(&outside).unwrap().count();
        desk.refused(tool, arguments, "unsafe_path", "symbolic link");
        assert_eq!(fs::read_dir(&outside).unwrap().count(), before, "{folder}");
    }
}

#[test]
fn an_unsafe_deliverable_blocks_only_the_delivery_and_can_be_withdrawn() {
    let mut desk = Desk::with_post();
    desk.approve();
    for hazard in HAZARDS {
        for name in ["a.mp4", "глубже/a.png", "script.md"] {
            plant(&desk, hazard, &desk.path("deliverables").join(name));
            let blockers = desk.check()["blockers"].take();
            assert_eq!(each(&blockers, "code"), [hazard]);
            mentions(&blockers, name);
            desk.denied(DELIVERY, json!({"action": "package"}), "not_ready", "cannot be packaged");
            desk.denied(REVIEW, qa("pass"), "not_ready", name);
            assert_eq!(desk.save("journal", name)["qa"], "stale");

            assert_eq!(desk.shift("withdraw", name)["qa"], "current");
            assert_eq!(desk.shift("reinstate", name)["qa"], "stale");
            desk.shift("withdraw", name);
        }
    }
    assert_eq!(files_of(&desk.package()).len(), 5);
    assert_eq!(fs::read(canary(&desk)).unwrap(), b"CANARY");
}

#[test]
fn a_linked_folder_among_the_deliverables_is_not_entered() {
    let mut desk = Desk::with_post();
    desk.put("deliverables/ролик.mp4/inside.png", "");
    link_out(&desk, "projects/p/deliverables/ролик.mp4");
    let check = desk.check();
    assert_eq!(each(&check["blockers"], "code"), ["symlink"]);
    assert!(!check.to_string().contains("inside.png") && check["video_generated"] == false);
}

#[test]
fn each_bad_name_is_named_and_can_be_withdrawn() {
    let mut desk = Desk::with_post();
    let mut names = vec![
        (".env", "hidden_file"),
        (".git/a.txt", "hidden_file"),
        ("run.sh", "unknown_format"),
        ("a\\b.png", "unsafe_name"),
        ("C:a.png", "unsafe_name"),
        ("a\nb.png", "unsafe_name"),
        ("a.png ", "unsafe_name"),
        ("NUL.txt", "unsafe_name"),
        ("a\u{202e}gnp.txt", "unsafe_name"),
    ];
    desk.put("deliverables/й.png", "кадр");
    if desk.tells_apart("й", "Й") && desk.tells_apart("й", "и\u{306}") {
        names.extend(
            ["POST.md", "Й.PNG", "и\u{306}.png", "Й.png/a.png"]
                .map(|name| (name, "name_collision")),
        );
    }
    for (name, code) in names {
        desk.put(format!("deliverables/{name}"), "кадр");
        let blockers = desk.check()["blockers"].take();
        assert_eq!(each(&blockers, "code"), [code], "{name:?}");
        assert!(
            each(&blockers, "message")[0]
                .contains(name.replace("и\u{306}", "й").trim_end_matches("/a.png")),
            "{blockers}"
        );
        desk.shift("withdraw", name);
        assert_eq!(desk.check()["passed"], true, "{name:?}");
    }
    // macOS refuses to make such a name.
    if fs::write(desk.path(OsStr::from_bytes(b"deliverables/\xea\xe0.png")), "").is_ok() {
        let check = desk.check();
        assert_eq!(each(&check["blockers"], "code"), ["unsafe_name"]);
        desk.shift("withdraw", "\u{fffd}\u{fffd}.png");
        assert_eq!(desk.check()["passed"], true);
    }
}

#[test]
fn a_replaced_top_folder_asks_for_a_restart() {
    let mut desk = Desk::with_post();
    for folder in ["guidance", "knowledge", ".hermes", "projects"] {
        fs::rename(desk.studio.path(folder), desk.studio.path(format!("{folder}.old"))).unwrap();
        fs::create_dir(desk.studio.path(folder)).unwrap();
        desk.refused(STATUS, json!({}), "io", "restart");
        desk.refused(SAVE, json!({"kind": "script", "text": "a"}), "io", folder);
        desk.restart(&[]);
        desk.ok(STATUS, json!({}));
    }
}
