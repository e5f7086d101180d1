//! `import`.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::common::{TempStudio, cycle};
use crate::{Finished, column, owner};

fn import(studio: &TempStudio, old: &TempStudio) -> Finished {
    owner(studio, &["import", old.root().to_str().unwrap(), "--json"])
}

fn older_studio(files: &[(&str, &str)]) -> TempStudio {
    let old = TempStudio::named("старая студия");
    files.iter().for_each(|(path, text)| old.write(path, text));
    old
}

fn status(studio: &TempStudio, slug: &str) -> Value {
    owner(studio, &["status", slug, "--json"]).json()
}

#[test]
fn every_file_is_placed_or_listed_and_a_second_run_changes_nothing() {
    let record = r#"{"name": "Закат", "status": "ready", "created_at": "2024-05-01T10:00:00.5+03:00", "qa": "pass"}"#;
    let placed = [
        ("work/2024/Мой закат/brief.md", "projects/moy-zakat/brief.md"),
        ("work/2024/Мой закат/World/Bible.md", "projects/moy-zakat/world/bible.md"),
        ("work/2024/Мой закат/research/sources.json", "projects/moy-zakat/research/sources.json"),
        ("work/2024/Мой закат/deliverables/post.md", "projects/moy-zakat/deliverables/post.md"),
        (
            "work/2024/Мой закат/deliverables/кадры/1.png",
            "projects/moy-zakat/deliverables/кадры/1.png",
        ),
        (
            "work/2024/Мой закат/deliverables/app/project.json",
            "projects/moy-zakat/deliverables/app/project.json",
        ),
        ("AGENTS.md", "guidance/AGENTS.md"),
        ("memory/taste.md", "guidance/taste.md"),
        (".agents/skills/studio-reels/SKILL.md", "guidance/skills/studio-reels/SKILL.md"),
        ("docs/sop/launch.md", "guidance/sop/launch.md"),
    ];
    let kept = ["AGENTS.md", "project.json", "qa.md", "tasks.json"]
        .map(|name| format!("work/2024/Мой закат/{name}"));
    let left = [".env", ".git/", "a/AGENTS.md", "notes.txt", "work/2024/Мой закат/.env"];
    let old = older_studio(&[(".git/HEAD", ""), ("work/2024/Мой закат/project.json", record)]);
    let names =
        placed.iter().map(|(from, _)| *from).chain(left).chain(kept.iter().map(String::as_str));
    for name in names.filter(|name| !old.path(name).exists()).collect::<Vec<_>>() {
        old.write(name, format!("\u{feff}{name}\r\n"));
    }
    let (studio, source) = (TempStudio::new(), old.snapshot());
    owner(&studio, &["init"]).ok();

    let ran = import(&studio, &old);
    let report = ran.json();
    ran.ok();
    for (from, to) in placed {
        assert_eq!(studio.read(to), old.read(from));
    }
    let unplaced = report["unplaced"].as_array().unwrap().iter().cloned();
    let (copied, others): (Vec<_>, Vec<_>) = unplaced.partition(|file| file["copy"].is_string());
    let (copied, others) = (Value::from(copied), Value::from(others));
    assert_eq!(column(&others, "path"), left);
    assert_eq!(column(&copied, "path"), kept);
    for (copy, path) in column(&copied, "copy").into_iter().zip(&kept) {
        assert_eq!(studio.read(copy), old.read(path));
    }
    let project = status(&studio, "moy-zakat");
    let facts = ["title", "stage", "qa", "created"].map(|key| project[key].as_str().unwrap());
    assert_eq!(facts, ["Закат", "review", "none", "2024-05-01T07:00:00Z"]);
    let mut client = studio.serve();
    assert_eq!(client.ok("studio_status", json!({}))["problems"], json!([]));
    assert_eq!(client.ok("get_guidance", json!({"module": "studio-reels"}))["origin"], "studio");
    cycle::save_new(&mut client, "moy-zakat", "script", "Работа идёт дальше.");

    let before = studio.snapshot();
    let again = import(&studio, &old).json();
    assert_eq!(column(&again["projects"], "status"), ["already_there"]);
    assert_eq!(column(&again["guidance"], "status"), ["already_there"; 4]);
    assert_eq!(again["unplaced"], report["unplaced"]);
    assert_eq!((studio.snapshot(), old.snapshot()), (before, source));
}

#[test]
fn any_shape_of_record_or_name_gives_a_working_project() {
    let long =
        json!({"title": "я".repeat(500), "stage": "идея", "created": 5, "format": 9}).to_string();
    let old = older_studio(&[
        ("a/project.json", "[1, 2]"),
        ("b/project.json", "{\"title\": \"Обры"),
        ("c/project.json", &long),
        (
            "D_d/project.json",
            r#"{"project": {"slug": "own", "title": "Свой", "brief": "Из записи", "created": "2023-02-01"}}"#,
        ),
        ("E e/project.json", r#"{"slug": "../../out"}"#),
        ("f/world/bible.md", "Канон"),
        ("f/deliverables/post.md/x.png", "a folder in a section's place"),
        ("x/a/deliverables/1.png", "1"),
        ("日落/research/sources.json", "{}"),
    ]);
    let studio = TempStudio::new();
    let report = import(&studio, &old).json();
    let slugs = column(&report["projects"], "slug");
    assert_eq!(slugs[..7], ["own", "e-e", "a", "b", "c", "f", "a-2"]);
    let all = owner(&studio, &["status", "--json"]).json();
    assert_eq!(
        (column(&all["projects"], "stage"), &all["problems"]),
        (vec!["brief"; 8], &json!([]))
    );
    assert_eq!(status(&studio, "c")["title"], "я".repeat(200));
    assert_eq!(status(&studio, slugs[7])["title"], "日落");
    assert_eq!(status(&studio, "own")["created"], "2023-02-01T00:00:00Z");
    assert_eq!(studio.read("projects/own/brief.md"), "Из записи");
    assert!(studio.path("projects/f/imported/deliverables/post.md/x.png").is_file());
}

#[test]
fn a_valid_qa_is_not_taken_but_valid_records_are() {
    let (old, studio) = (TempStudio::new(), TempStudio::new());
    cycle::whole_cycle(&mut old.serve(), "one");
    assert_eq!(status(&old, "one")["qa"], "current");
    assert_eq!(column(&import(&studio, &old).json()["projects"], "slug"), ["one"]);
    let project = status(&studio, "one");
    assert_eq!(column(&project["blockers"], "code"), ["qa_missing"]);
    assert_eq!(column(&project["tasks"], "status"), ["done"]);
    assert_eq!((&project["stage"], &project["exports"]), (&json!("review"), &json!([])));
}

#[test]
fn the_owners_work_is_never_overwritten_or_doubled() {
    let old = older_studio(&[
        ("one/project.json", "{}"),
        ("one/brief.md", "Старый"),
        ("taste.md", "Старый"),
    ]);
    let studio = TempStudio::new();
    cycle::create(&mut studio.serve(), "one");
    studio.write("guidance/Taste.md", "Мой");
    let before = studio.snapshot();
    let report = import(&studio, &old).json();
    assert_eq!(column(&report["projects"], "slug"), ["one-2"]);
    assert!(column(&report["unplaced"], "path").contains(&"taste.md"));
    let after = studio.snapshot();
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));

    // Neither a moved source nor a changed one makes a second copy.
    let moved = older_studio(&[("one/project.json", "{}"), ("one/brief.md", "Старый")]);
    old.write("one/brief.md", "Изменён");
    for (source, notes) in [(&moved, 0), (&old, 1)] {
        let project = &import(&studio, source).json()["projects"][0];
        assert_eq!(
            (&project["status"], project["notes"].as_array().unwrap().len()),
            (&json!("already_there"), notes)
        );
    }
    let lock = studio.lock("one-2");
    import(&studio, &old).fails(1, "Not everything");
    drop(lock);
    assert_eq!(studio.snapshot(), after);
}

#[test]
fn links_and_special_files_are_listed_and_never_read() {
    let outside = older_studio(&[("secret.md", "canary"), ("p/project.json", "{}")]);
    let (old, studio) = (older_studio(&[("one/deliverables/1.png", "1")]), TempStudio::new());
    symlink(outside.path("secret.md"), old.path("one/brief.md")).unwrap();
    symlink(outside.path("secret.md"), old.path("AGENTS.md")).unwrap();
    symlink(outside.path("p"), old.path("linked")).unwrap();
    fs::hard_link(outside.path("secret.md"), old.path("one/deliverables/2.md")).unwrap();
    nix::unistd::mkfifo(&old.path("one/meaning.md"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let report = import(&studio, &old).json();
    let listed = ["AGENTS.md", "linked", "one/brief.md", "one/deliverables/2.md", "one/meaning.md"];
    assert_eq!(column(&report["unplaced"], "path"), listed);
    assert_eq!(column(&report["projects"], "status"), ["imported"]);
    assert!(!studio.snapshot().into_values().flatten().any(|bytes| bytes == b"canary"));
}

#[test]
fn a_project_that_cannot_be_written_is_absent_and_comes_with_the_next_run() {
    let deep = format!("big/deliverables/{}1.png", "d/".repeat(16));
    let old = older_studio(&[
        (&deep, "1"),
        ("big/deliverables/z.mp4", &"x".repeat(1 << 20)),
        ("small/deliverables/1.png", "1"),
    ]);
    let studio = TempStudio::new();
    let mut limited = std::process::Command::new("sh");
    limited.args([
        "-c",
        r#"trap '' XFSZ; ulimit -f 200; exec "$0" import "$1" --json --root "$2""#,
        crate::BINARY,
    ]);
    let ran = crate::run(limited.args([old.root(), studio.root()]));
    ran.fails(1, "Not everything");
    assert_eq!(column(&ran.json()["projects"], "status"), ["failed", "imported"]);
    assert_eq!(fs::read_dir(studio.path("projects")).unwrap().count(), 1);
    let report = import(&studio, &old).json();
    assert_eq!(column(&report["projects"], "status"), ["imported", "already_there"]);
    assert_eq!(studio.read("projects/big/deliverables/z.mp4").len(), 1 << 20);
    assert_eq!(studio.read(format!("projects/{deep}")), "1");
}

#[test]
fn a_source_that_would_change_or_holds_nothing_is_refused() {
    let studio = older_studio(&[("projects/one/project.json", "{}")]);
    let before = studio.snapshot();
    for overlapping in ["", "..", "projects/one"] {
        owner(&studio, &["import", studio.path(overlapping).to_str().unwrap()]).fails(2, "overlap");
    }
    owner(&studio, &["import", studio.path("absent").to_str().unwrap()]).fails(2, "Cannot open");
    owner(&studio, &["import", "x", "--read-only"]).fails(2, "leave out");
    assert_eq!(studio.snapshot(), before);
    import(&studio, &older_studio(&[("notes.txt", "")])).fails(1, "Nothing in");
}
