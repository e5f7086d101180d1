//! Old and restricted kernels, played by the supervisor.

use serde_json::{Value, json};

use crate::{
    command,
    common::{Client, TempStudio, cycle::whole_cycle},
    refusal, sandbox,
    supervisor::{Lack, NO_LANDLOCK, NO_OPENAT2, NO_SECCOMP, on_kernel},
};

#[test]
fn landlock_abi_1() {
    let report = degraded(
        &[Lack::LandlockPast(1)],
        &["Landlock has ABI 1"],
        &["landlock", "seccomp", "openat2"],
    );
    assert_eq!((&report["landlock_abi"], &report["history"]), (&json!(1), &json!("unprotected")));
}

#[test]
fn landlock_abi_2() {
    let report = degraded(
        &[Lack::LandlockPast(2)],
        &["Landlock has ABI 2"],
        &["landlock", "seccomp", "openat2"],
    );
    assert_eq!((&report["landlock_abi"], &report["history"]), (&json!(2), &json!("unprotected")));
}

#[test]
fn landlock_abi_3_is_enough_for_strict() {
    let studio = TempStudio::new();
    let mut client =
        on_kernel(&[Lack::LandlockPast(3)], || Client::launch(command(&[], studio.root())));
    let report = sandbox(&mut client);
    assert_eq!((&report["level"], &report["landlock_abi"]), (&json!("strict"), &json!(3)));
    assert_eq!(report["history"], "append_only");
    whole_cycle(&mut client, "lighthouse");
}

#[test]
fn no_landlock() {
    let switched_off = Lack::Call(libc::SYS_landlock_create_ruleset, libc::EOPNOTSUPP);
    for (lack, cause) in [(NO_LANDLOCK, "older than 5.13"), (switched_off, "lsm=")] {
        let report = degraded(&[lack], &[cause], &["seccomp", "openat2"]);
        assert_eq!(report["landlock_abi"], Value::Null);
    }
}

#[test]
fn no_openat2_leaves_the_descriptor_only_resolver() {
    let filtered = Lack::Call(libc::SYS_openat2, libc::EPERM);
    for (lack, cause) in [(NO_OPENAT2, "openat2 is unavailable"), (filtered, "not permitted")] {
        degraded(&[lack], &[cause], &["landlock", "seccomp", "descriptor_walk"]);
    }
}

#[test]
fn no_seccomp() {
    degraded(&[NO_SECCOMP], &["seccomp is unavailable"], &["landlock", "openat2"]);
}

#[test]
fn nothing_but_the_descriptor_only_resolver() {
    let causes = ["Landlock is unavailable", "seccomp is unavailable", "openat2 is unavailable"];
    degraded(&[NO_LANDLOCK, NO_SECCOMP, NO_OPENAT2], &causes, &["descriptor_walk"]);
}

#[test]
fn a_layer_that_is_offered_and_then_fails_stops_even_best_effort() {
    for (call, step) in [
        (libc::SYS_landlock_restrict_self, "enforce Landlock"),
        (libc::SYS_capset, "drop privileges"),
    ] {
        let studio = TempStudio::new();
        let start = || refusal(command(&["--sandbox", "best-effort"], studio.root()));
        assert!(on_kernel(&[Lack::Call(call, libc::EPERM)], start).contains(step));
    }
}

#[test]
fn the_demo_and_the_reading_commands_work_on_linux_6_1_and_say_what_is_missing() {
    let (studio, demo) = (TempStudio::new(), TempStudio::new());
    let best_effort = command(&["--sandbox", "best-effort"], studio.root());
    let package = whole_cycle(&mut Client::launch(best_effort), "p");
    let (page, old) = (studio.path("../page.html"), [Lack::LandlockPast(2)]);
    for (args, root) in [
        (&["demo"][..], &demo),
        (&["status"], &studio),
        (&["history", "p", "brief"], &studio),
        (&["log"], &studio),
        (&["restore", "p", "--dry-run"], &studio),
        (&["report", "--out", page.to_str().unwrap()], &studio),
        (&["verify", package.to_str().unwrap()], &studio),
    ] {
        let output = on_kernel(&old, || command(args, root.root()).output().unwrap());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && said.contains("Landlock has ABI 2"), "{output:?}");
        assert_eq!(said.lines().count(), 1, "{said}");
    }
    for args in [
        &["--read-only"][..],
        &["call", "studio_status"],
        &["budget", "set-cap", "p", "1"],
        &["status", "--sandbox", "strict"],
    ] {
        assert!(on_kernel(&old, || refusal(command(args, studio.root()))).contains("best-effort"));
    }
}

/// `strict` refuses with each cause, and `best-effort` runs the whole cycle with these layers.
fn degraded(lacks: &[Lack], causes: &[&str], layers: &[&str]) -> Value {
    let studio = TempStudio::new();
    let said = on_kernel(lacks, || refusal(command(&[], studio.root())));
    assert!(said.contains("--sandbox best-effort"), "{said}");
    assert!(studio.snapshot().is_empty(), "a refused start made something");

    let best_effort = command(&["--sandbox", "best-effort"], studio.root());
    let mut client = on_kernel(lacks, || Client::launch(best_effort));
    let report = sandbox(&mut client);
    assert_eq!(report["level"], "degraded");
    assert_eq!(report["layers"], json!([&["pinned_root", "no_privileges"], layers].concat()));
    assert_eq!(report["missing"].as_array().unwrap().len(), causes.len());
    whole_cycle(&mut client, "lighthouse");

    let exit = client.finish();
    assert!(exit.status.success() && exit.stderr.contains("degraded"), "{exit:?}");
    for text in [said, exit.stderr, report["missing"].to_string()] {
        assert!(causes.iter().all(|cause| text.contains(cause)), "{text}");
    }
    report
}
