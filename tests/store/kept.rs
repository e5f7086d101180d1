//! The files that history keeps.

use std::fs;
use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use crate::common::cycle::{passing_checks, sha256};
use crate::work::Work;

fn contents(work: &Work, subject: &str) -> usize {
    fs::read_dir(work.studio.path(format!(".hermes/versions/{subject}/files"))).unwrap().count()
}

/// The messages of the delivery check's warnings with this code.
fn warned(work: &mut Work, code: &str) -> Vec<String> {
    let check = work.ok("project_delivery", json!({"action": "check"}));
    let warnings = check["warnings"].as_array().unwrap().iter().filter(|it| it["code"] == code);
    warnings.map(|it| it["message"].as_str().unwrap().into()).collect()
}

#[test]
fn each_content_is_copied_once_and_every_file_comes_back() {
    let mut work = Work::new();
    for folder in ["deliverables", "references", "withheld", "takes"] {
        work.studio.write(format!("projects/p/{folder}/кадры/same.png"), "Same");
        work.studio.write(format!("projects/p/{folder}/own.png"), folder);
    }
    work.save("post", "Пост");
    assert_eq!(contents(&work, "p"), 5);
    let same = work.studio.path(format!(".hermes/versions/p/files/{}", sha256("Same")));
    assert_eq!(fs::metadata(same).unwrap().nlink(), 1);

    let before = work.files("p");
    fs::remove_dir_all(work.studio.path("projects/p")).unwrap();
    work.run(&["restore", "p"]);
    assert_eq!(work.files("p"), before);
}

#[test]
fn a_file_that_a_restore_replaces_is_kept_first() {
    let (mut work, file) = (Work::new(), "projects/p/references/face.png");
    work.studio.write(file, "First");
    work.add_task("Снять");
    work.studio.write(file, "Second");
    let undo = work.run(&["restore", "p"])["undo"].to_string();
    assert_eq!(work.studio.read(file), "First");
    work.run(&["restore", "p", "--at", &undo]);
    assert_eq!(work.studio.read(file), "Second");
}

#[test]
fn a_deliverable_that_is_too_large_to_ship_is_kept_too() {
    let (mut work, file) = (Work::new(), "projects/p/deliverables/film.mp4");
    fs::File::create(work.studio.path(file)).unwrap().set_len((32 << 20) + 1).unwrap();
    work.add_task("Снять");
    fs::remove_file(work.studio.path(file)).unwrap();
    work.run(&["restore", "p"]);
    assert_eq!(fs::metadata(work.studio.path(file)).unwrap().len(), (32 << 20) + 1);
}

#[test]
fn a_content_that_is_altered_or_deleted_is_named_and_never_restored() {
    let (mut work, file) = (Work::new(), "projects/p/references/face.png");
    let content = format!(".hermes/versions/p/files/{}", sha256("Face"));
    work.studio.write(file, "Face");
    work.add_task("Раз");
    fs::remove_file(work.studio.path(&content)).unwrap();
    assert!(warned(&mut work, "file_not_kept")[0].contains("references/face.png"));
    work.add_task("Два");
    assert!(warned(&mut work, "file_not_kept").is_empty());

    work.studio.write(&content, "Mask");
    fs::remove_file(work.studio.path(file)).unwrap();
    assert_eq!(work.run(&["restore", "p"])["missing"][0]["file"], "references/face.png");
    assert!(!work.studio.path(file).exists());
}

#[test]
fn a_deleted_deliverable_is_named_until_it_is_restored_or_a_package_is_made() {
    let mut work = Work::new();
    work.save("post", "Пост");
    for name in ["кадр.txt", "post.md"] {
        work.studio.write("projects/p/deliverables/кадр.txt", "Кадр");
        work.add_task(&format!("Снять {name}"));
        fs::remove_file(work.studio.path("projects/p/deliverables").join(name)).unwrap();
        for title in ["Раз", "Два"] {
            assert!(warned(&mut work, "file_missing")[0].contains(name));
            assert_eq!(work.run(&["status"])["problems"][0]["code"], "file_missing");
            work.add_task(&format!("{title} {name}"));
        }
        work.run(&["restore", "p"]);
        assert!(warned(&mut work, "file_missing").is_empty());
    }

    let mut work = Work::new();
    work.save("post", "Пост");
    let folder = work.studio.path("projects/p/deliverables");
    ["a.txt", "b.txt", "c.txt"].iter().for_each(|it| fs::write(folder.join(it), it).unwrap());
    work.change("project_delivery", json!({"action": "withdraw", "target": "a.txt"}));
    fs::rename(folder.join("b.txt"), folder.join("renamed.txt")).unwrap();
    fs::remove_file(folder.join("c.txt")).unwrap();
    let qa = json!({"action": "qa", "checks": passing_checks(), "provenance": "agent_self_review"});
    work.change("review_project", qa);
    work.change("set_project_stage", json!({"stage": "ready"}));
    assert_eq!(warned(&mut work, "file_missing").len(), 1);
    let package = work.change("project_delivery", json!({"action": "package"}));
    assert_eq!(package["warnings"][0]["code"], "file_missing");
    assert!(warned(&mut work, "file_missing").is_empty());
}

#[test]
fn the_library_comes_back() {
    let mut work = Work::new();
    work.studio.write(".hermes/library/fog.md", "Туман");
    work.studio.write(".hermes/library/sea.md", "Море");
    work.server.ok("project_files", json!({"action": "forget", "name": "sea.md"}));
    assert_eq!(contents(&work, "_library"), 2);
    fs::remove_dir_all(work.studio.path(".hermes/library")).unwrap();
    work.run(&["restore", "--library"]);
    assert_eq!(work.studio.read(".hermes/library/fog.md"), "Туман");
    assert!(!work.studio.path(".hermes/library/sea.md").exists());
    work.run(&["restore", "--library", "--at", "1"]);
    assert_eq!(work.studio.read(".hermes/library/sea.md"), "Море");
}

#[test]
fn a_documents_history_grows_with_what_changed() {
    let mut work = Work::new();
    let text = String::from_iter((0..8_000).map(|day| format!("Day {day:05}: fog at dawn.\n")));
    let mut versions = vec![work.save("journal", &text)["sha256"].take()];
    let size = |work: &Work| work.run(&["status", "p"])["history_bytes"].as_u64().unwrap();
    let before = size(&work);
    for number in 0..60 {
        let append = json!({"kind": "journal", "mode": "append", "text": number.to_string(), "expected_sha256": versions.last()});
        versions.push(work.ok("save_document", append)["sha256"].take());
    }
    let grown = size(&work) - before;
    assert!(before > text.len() as u64 && grown < 2 * text.len() as u64, "{before} + {grown}");
    let args = ["restore", "p", "--at", "32"];
    work.run(&args);
    assert_eq!(Value::from(sha256(work.studio.read("projects/p/journal.md"))), versions[30]);
}

#[test]
fn the_slug_of_a_deleted_project_is_taken_while_its_history_exists() {
    let mut work = Work::new();
    let new = json!({"title": "Tram", "brief": "A post"});
    work.server.ok("create_project", new.clone());
    fs::remove_dir_all(work.studio.path("projects/tram")).unwrap();
    let refusal = work.server.refused("create_project", new.clone(), "already_exists");
    assert!(refusal["message"].as_str().unwrap().contains("made from the title"));
    assert!(refusal["hint"].as_str().unwrap().contains("hermes-studio restore tram"));
    fs::remove_dir_all(work.studio.path(".hermes/versions/tram")).unwrap();
    work.server.ok("create_project", new);
}

#[test]
fn not_even_a_new_server_reads_unchanged_takes_to_save_a_text() {
    let mut work = Work::new();
    work.studio.write("projects/p/takes/1.mp4", vec![7; 4 << 20]);
    // A file this new could change again without its times showing it.
    std::thread::sleep(std::time::Duration::from_millis(100));
    work.save("post", "Раз");
    let cache = ".hermes/journal/p/hashes.json";
    let (real, planted) = (sha256(vec![7; 4 << 20]), sha256("Planted"));
    work.studio.write(cache, work.studio.read(cache).replace(&real, &planted));

    // The log gets the planted hash only if the take is not read. No content is kept under it.
    let mut work = Work::on(work.studio);
    work.save("post", "Два");
    assert_eq!(work.run(&["log", "p"])["entries"][1]["changes"][0]["after"], planted);
    assert_eq!(contents(&work, "p"), 1);
}
