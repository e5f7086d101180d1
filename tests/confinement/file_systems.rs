//! File systems that break a promise, played by the supervisor.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::json;

use crate::{
    command,
    common::{Client, TempStudio, cycle},
    refusal,
    supervisor::{Answer, Lack, on_kernel, supervise},
};

#[test]
fn a_lock_that_locks_nothing_stops_a_writer_and_warns_a_reader() {
    let studio = TempStudio::new();
    let run = |args: &[&str]| {
        let start = || command(args, studio.root()).output().unwrap();
        let output = supervise(&[libc::SYS_flock], |_| Answer::Return(0), start);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains("locks nothing") && said.contains("local disk"), "{said}");
        output.status.code().unwrap()
    };
    assert_eq!([run(&[]), run(&["init"]), run(&["status"]), run(&["doctor"])], [2, 2, 0, 1]);
    assert!(studio.snapshot().is_empty());
}

#[test]
fn a_lock_that_fails_stops_the_start() {
    let studio = TempStudio::new();
    let smb = [Lack::Call(libc::SYS_flock, libc::EISDIR)];
    let said = on_kernel(&smb, || refusal(command(&[], studio.root())));
    assert!(said.contains("Cannot lock") && said.contains("local disk"), "{said}");
}

#[test]
fn a_lock_that_another_program_holds_on_the_root_stops_nothing() {
    let studio = TempStudio::new();
    let root = std::fs::File::open(studio.root()).unwrap();
    root.lock().unwrap();
    assert!(command(&[], studio.root()).status().unwrap().success());
}

#[test]
fn landlock_that_refuses_a_granted_folder_is_named() {
    let studio = TempStudio::new();
    let is_confined = AtomicBool::new(false);
    let answer = move |call: &libc::seccomp_data| {
        if i64::from(call.nr) == libc::SYS_landlock_restrict_self {
            is_confined.store(true, SeqCst);
        } else if is_confined.load(SeqCst) {
            return Answer::Fail(libc::EACCES);
        }
        Answer::Pass
    };
    let calls = [libc::SYS_landlock_restrict_self, libc::SYS_openat2];
    let said = supervise(&calls, answer, || refusal(command(&[], studio.root())));
    assert!(said.contains("Landlock refuses") && said.contains("named volume"), "{said}");
}

/// A lower layer of overlayfs refuses the rename with `EXDEV`, just as Landlock ABI 1 does.
#[test]
fn a_folder_that_cannot_be_renamed_is_withdrawn_file_by_file() {
    let studio = TempStudio::new();
    let server = command(&["--sandbox", "best-effort"], studio.root());
    let mut client = on_kernel(&[Lack::LandlockPast(1)], || Client::launch(server));
    cycle::create(&mut client, "p");
    studio.write("projects/p/deliverables/shots/a.txt", "a");
    let revision = client.revision("p");
    let withdraw = |target| json!({"slug": "p", "action": "withdraw", "target": target, "expected_revision": revision});
    let refused = client.refused("project_delivery", withdraw("shots"), "unsafe_path").to_string();
    assert!(refused.contains("overlayfs") && refused.contains("each file"), "{refused}");
    client.ok("project_delivery", withdraw("shots/a.txt"));
}
