//! A write that the system refuses gets an error that names the cause, and the project goes on.

use std::fs;
use std::process::Command;

use crate::common::{BINARY, Client};
use crate::work::Work;

/// The server obeys file modes on Linux even as root, since it gives up its privileges.
#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_cannot_be_written_is_named_before_anything_changes() {
    use serde_json::json;

    for (folder, kind) in [
        ("projects/p/deliverables", "post"),
        ("projects/p", "brief"),
        ("projects/p", "canon"),
        (".hermes/versions/p/post", "post"),
        (".hermes/versions/p", "script"),
        (".hermes/versions/p/log/000000", "post"),
    ] {
        let mut work = Work::new();
        work.save("post", "Раз");
        let set_mode = |work: &Work, mode| {
            fs::set_permissions(
                work.studio.path(folder),
                std::os::unix::fs::PermissionsExt::from_mode(mode),
            )
            .unwrap();
        };
        set_mode(&work, 0o555);
        let (before, save) = (work.studio.snapshot(), work.saving(kind, "Два"));
        let refusal = work.server.refused("save_document", save.clone(), "io");
        assert!(refusal["message"].as_str().unwrap().contains(folder), "{refusal}");
        assert!(work.studio.snapshot() == before, "{folder}");
        assert_ne!(work.ok("read_project", json!({"section": kind}))["text"], "Два");

        if folder.ends_with("deliverables") {
            let withdraw = json!({"slug": "p", "action": "withdraw", "target": "post", "expected_revision": work.server.revision("p")});
            work.server.refused("project_delivery", withdraw, "io");
            work.add_task("Другая работа идёт");
            let doctor = work.studio.command(&["doctor"]).output().unwrap();
            assert!(
                !doctor.status.success()
                    && String::from_utf8_lossy(&doctor.stdout).contains(folder)
            );
        }
        set_mode(&work, 0o755);
        assert_eq!(work.ok("save_document", save)["changed"], true);
    }
}

#[test]
fn a_limit_on_the_size_of_files_gives_an_io_error() {
    let mut work = Work::new();
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "ulimit -f 64 && exec \"$0\" --root \"$1\"", BINARY])
        .arg(work.studio.root());
    work.server = Client::launch(limited);
    let save = work.saving("post", &"я".repeat(100_000));
    let refusal = work.server.refused("save_document", save, "io");
    assert!(refusal["message"].as_str().unwrap().contains("too large"), "{refusal}");
    work.save("post", "Короче");
}

#[test]
fn the_history_may_be_deleted_under_a_running_server_but_its_journal_needs_a_restart() {
    let mut work = Work::new();
    fs::remove_dir_all(work.studio.path(".hermes/versions")).unwrap();
    work.save("post", "Ноль");
    // Once `.hermes/` has settled, the server remembers that it found the journal there.
    std::thread::sleep(std::time::Duration::from_millis(50));
    work.save("post", "Раз");
    fs::remove_dir_all(work.studio.path(".hermes/journal")).unwrap();
    let save = work.saving("post", "Два");
    let refusal = work.server.refused("save_document", save, "io");
    assert!(refusal["message"].as_str().unwrap().contains("restart"), "{refusal}");
    work.server = work.studio.serve();
    work.save("post", "Два");
}
