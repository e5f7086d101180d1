//! `doctor` tells the truth about the sandbox and about the studio.

use std::process::Command;

use serde_json::{Value, json};

use crate::{
    command,
    common::{Client, TempStudio, cycle},
};

#[test]
fn a_sound_studio_passes_and_nothing_is_left_behind() {
    let (studio, scratch) = (TempStudio::new(), TempStudio::new());
    let mut doctor = command(&["doctor", "--json"], studio.root());
    doctor.env("TMPDIR", scratch.root());
    let report = report(doctor);
    assert_eq!(
        (&report["ok"], &report["problems"], &report["warnings"]),
        (&json!(true), &json!([]), &json!([]))
    );
    assert_eq!(results(&report, "pinned_root"), ["refused"; 3]);
    if cfg!(target_os = "linux") {
        assert_eq!(results(&report, "landlock"), ["refused"; 9]);
        assert_eq!(results(&report, "seccomp"), ["killed"; 4]);
    }
    assert!(studio.snapshot().is_empty() && scratch.snapshot().is_empty());
}

#[test]
fn damaged_files_are_named_and_fail_the_check() {
    let studio = TempStudio::new();
    cycle::create(&mut Client::launch(command(&[], studio.root())), "cut-short");
    studio.write("projects/cut-short/project.json", "{");
    studio.write("knowledge/posts/odd\x1b[2J.md", b"\xff\xfa\x00\x81");
    let output = command(&["doctor"], studio.root()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    let named = |name: &str| {
        text.lines().filter(|line| line.starts_with("Problem:") && line.contains(name)).count()
    };
    assert_eq!((named("cut-short"), named("posts/odd")), (1, 1), "{text}");
    assert!(!text.contains('\x1b'));

    studio.write("studio.toml", "format = ");
    let report = report(command(&["doctor", "--json"], studio.root()));
    assert!(report["ok"] == false && report["problems"].to_string().contains("studio.toml"));
}

#[test]
fn a_web_sites_folder_gets_a_warning() {
    let (under, holding) = (TempStudio::named("public_html"), TempStudio::new());
    under.write("studio/studio.toml", "");
    holding.write("index.php", "");
    for (root, sign) in
        [(under.path("studio"), "public_html is named"), (holding.root().into(), "index.php")]
    {
        let report = report(command(&["doctor", "--json"], &root));
        assert!(report["warnings"][0].as_str().unwrap().contains(sign), "{report}");
    }
}

#[cfg(target_os = "linux")]
mod on_other_kernels {
    use super::*;
    use crate::supervisor::{Answer, NO_LANDLOCK, on_kernel, supervise};

    #[test]
    fn a_missing_layer_shows_as_escapes_and_a_warning() {
        let studio = TempStudio::new();
        let report =
            on_kernel(&[NO_LANDLOCK], || report(command(&["doctor", "--json"], studio.root())));
        assert_eq!(report["sandbox"]["level"], "degraded");
        assert_eq!(results(&report, "landlock"), ["escaped"; 9]);
        assert_eq!(results(&report, "seccomp"), ["killed"; 4]);
        assert!(report["warnings"].to_string().contains("--sandbox best-effort"));
    }

    #[test]
    fn a_layer_that_only_pretends_to_work_fails_the_check() {
        let studio = TempStudio::new();
        let doctor = || report(command(&["doctor", "--json"], studio.root()));
        let report = supervise(&[libc::SYS_landlock_restrict_self], |_| Answer::Return(0), doctor);
        assert_eq!((&report["sandbox"]["level"], &report["ok"]), (&json!("strict"), &json!(false)));
        assert_eq!(results(&report, "landlock"), ["escaped"; 9]);
    }
}

#[track_caller]
pub(crate) fn report(mut doctor: Command) -> Value {
    let output = doctor.output().unwrap();
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(output.status.code(), Some(i32::from(report["ok"] != true)));
    report
}

fn results<'a>(report: &'a Value, layer: &str) -> Vec<&'a str> {
    let probes = report["probes"].as_array().unwrap().iter();
    let probes = probes.filter(|probe| probe["layer"] == layer);
    probes.map(|probe| probe["result"].as_str().unwrap()).collect()
}
