//! An upload that cannot be taken gets a clear error, and changes nothing.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;

use crate::common::cycle::sha256;
use crate::inbox::*;
use crate::test_project::*;

#[test]
fn a_source_must_be_a_plain_file_in_an_inbox() {
    let mut project = TestProject::with_inbox();
    let (inbox, secret) = (project.inbox(), project.inbox().with_file_name("uploads-secret.png"));
    fs::write(&secret, "secret").unwrap();
    symlink(&secret, inbox.join("link.png")).unwrap();
    symlink(secret.parent().unwrap(), inbox.join("up")).unwrap();
    fs::hard_link(&secret, inbox.join("twin.png")).unwrap();
    nix::unistd::mkfifo(&inbox.join("pipe.png"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    fs::create_dir(inbox.join("folder.png")).unwrap();
    let (inbox, named) = (inbox.to_str().unwrap(), json!({"name": "a.png"}));
    for source in
        [secret.to_str().unwrap(), &format!("{inbox}/../uploads-secret.png"), inbox, "link.png"]
    {
        project.refused(
            FILES,
            add(source, named.clone()),
            "unsafe_path",
            &format!("the inboxes are {inbox}"),
        );
    }
    for name in ["link.png", "up/uploads-secret.png", "twin.png", "pipe.png", "folder.png"] {
        project.refused(FILES, add(&format!("{inbox}/{name}"), named.clone()), "unsafe_path", name);
    }
    let swept = project.refused(
        FILES,
        add(&format!("{inbox}/a.png"), json!({})),
        "not_found",
        "after a day",
    );
    assert_mentions(&swept["hint"], "send the file again");
    project.restart(&[]);
    let none = project.refused(
        FILES,
        add(&format!("{inbox}/a.png"), json!({})),
        "unsafe_path",
        "has none",
    );
    assert_mentions(&none["hint"], "--inbox");
}

#[test]
fn what_the_check_would_block_is_refused_with_the_remedy() {
    let mut project = TestProject::with_inbox();
    let (source, empty) = (project.upload("a.png", "кадр"), project.upload("b.png", ""));
    let large = project.upload("c.mp4", "");
    fs::File::create(&large).unwrap().set_len((32 << 20) + 1).unwrap();
    project.write_file("deliverables/Shots/1.png", "кадр");
    for (name, code, words) in [
        ("a.exe", "invalid_argument", "is none of"),
        ("cover", "invalid_argument", "is none of"),
        ("../brief.md", "invalid_argument", "unpacked safely"),
        ("/a.png", "invalid_argument", "unpacked safely"),
        ("a:b.png", "invalid_argument", "unpacked safely"),
        (".a.png", "invalid_argument", "hidden"),
        ("Thumbs.db/a.png", "invalid_argument", "file managers"),
        (&format!("{}a.png", "a/".repeat(17)), "invalid_argument", "folders deep"),
        (&format!("{}.png", "я".repeat(100)), "invalid_argument", "200 bytes"),
        ("Post.md", "invalid_argument", "the document `post`"),
        ("shots/2.png", "already_exists", "Shots/1.png"),
        ("Shots/1.png/2.png", "already_exists", "Shots/1.png"),
    ] {
        project.refused(FILES, add(&source, json!({"name": name})), code, words);
    }
    project.refused(FILES, add(&empty, json!({})), "invalid_argument", "empty");
    let error = project.refused(FILES, add(&large, json!({})), "too_large", "33554432");
    assert_mentions(&error["hint"], "delivered separately");

    (0..299).for_each(|number| project.write_file(format!("deliverables/{number}.png"), "кадр"));
    project.refused(FILES, add(&source, json!({})), "too_large", "301 files");
    project.restart_with_inbox(&["--read-only"]);
    for role in ["reference", "knowledge"] {
        project.refused(
            FILES,
            add(&source, json!({"role": role, "name": "a.md"})),
            "writes_disabled",
            "read-only",
        );
    }
}

#[test]
fn a_link_in_the_place_of_a_folder_leads_nowhere() {
    let mut project = TestProject::with_inbox();
    let source = project.upload("a.png", "кадр");
    symlink("../../guidance", project.path("references")).unwrap();
    project.refused(FILES, add(&source, json!({"role": "reference"})), "unsafe_path", "references");
}

/// Whatever the timing, a call either stores one whole version of the file or says why not.
#[test]
fn a_source_that_grows_or_is_swapped_is_never_stored_in_part() {
    let mut project = TestProject::with_inbox();
    let chunk = vec![7_u8; 64 << 10];
    let growing = project.upload("growing.mp4", &chunk);
    let reply = std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut file = fs::File::options().append(true).open(&growing).unwrap();
            for _ in 0..99 {
                file.write_all(&chunk).unwrap();
                std::thread::sleep(Duration::from_millis(1));
            }
        });
        project.call(FILES, add(&growing, json!({})))
    });
    assert!(
        reply["result"]["sha256"] == sha256(chunk.repeat(100))
            || reply["error"]["code"] == "conflict",
        "{reply}"
    );

    // The swap comes as soon as the copy shows in the journal.
    let (journal, is_answered) = (project.studio.path(".hermes/journal/p"), AtomicBool::new(false));
    let conflict = (0..20).find_map(|number| {
        let source = project.upload(&format!("{number}.mp4"), vec![1_u8; 4 << 20]);
        let other = project.upload("other", "other");
        is_answered.store(false, Ordering::SeqCst);
        let reply = std::thread::scope(|scope| {
            scope.spawn(|| {
                while fs::read_dir(&journal).unwrap().count() < 2
                    && !is_answered.load(Ordering::SeqCst)
                {}
                fs::rename(&other, &source).unwrap();
            });
            let reply = project.call(FILES, add(&source, json!({"role": "reference"})));
            is_answered.store(true, Ordering::SeqCst);
            reply
        });
        let stored = fs::read(project.path(format!("references/{number}.mp4"))).ok();
        assert_eq!(
            stored.map(|bytes| bytes.len()),
            (reply["ok"] == true).then_some(4 << 20),
            "{reply}"
        );
        (reply["ok"] == false).then_some(reply)
    });
    assert_mentions(&conflict.expect("no swap was ever noticed"), "while it was copied");
}
