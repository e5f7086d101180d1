//! `profile`. The real Hermes installs and runs one in `tests/clients`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{Client, TempStudio};
use crate::{Finished, binary, run};

const ROOT: &str = r#"Моя "студия" #1"#;

/// A home folder with a studio in it.
fn home() -> TempStudio {
    let home = TempStudio::new();
    fs::create_dir(home.path(ROOT)).unwrap();
    home
}

fn command(home: &TempStudio, args: &[&str]) -> Command {
    let mut command = binary();
    command.arg("profile").args(args).current_dir(home.root());
    command.env("HOME", home.root()).env_remove("HERMES_HOME");
    command
}

fn profile(home: &TempStudio, args: &[&str]) -> Finished {
    run(command(home, args).args(["--root", ROOT]))
}

fn config(home: &TempStudio, out: &str) -> Value {
    serde_saphyr::from_str(&home.read(format!("{out}/config.yaml"))).unwrap()
}

#[test]
fn doctor_fails_when_the_profile_has_a_toolset_that_it_did_not_choose() {
    let home = home();
    profile(&home, &["out"]).ok();
    let written = config(&home, "out");
    let check = |folder: &str, toolset: &str, is_denied: bool| {
        let mut config = written.clone();
        config["platform_toolsets"]["telegram"].as_array_mut().unwrap().push(toolset.into());
        let denied = config["agent"]["disabled_toolsets"].as_array_mut().unwrap();
        denied.retain(|name| is_denied || name != toolset);
        home.write(format!("{folder}/config.yaml"), config.to_string());
        let mut doctor = binary();
        doctor.args(["doctor", "--json", "--root", ROOT, "--hermes-home", folder]);
        let output = doctor.current_dir(home.root()).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let names = |list: &str| report[list].to_string().contains(&format!("`{toolset}`"));
        (output.status.success(), names("problems"), names("warnings"))
    };
    assert_eq!(check("out", "connections", true), (true, false, false));
    for (folder, toolset) in
        [("out", "connections"), ("out", "memory"), ("profiles/studio", "newer")]
    {
        assert_eq!(check(folder, toolset, false), (false, true, false), "{toolset}");
    }
    assert_eq!(check("other", "connections", false), (true, false, true));
}

#[test]
fn the_installed_profile_needs_nothing_else_and_leaves_no_way_around() {
    let home = home();
    home.write(".hermes/.env", "TOKEN=hunter2");
    home.write(".hermes/document_cache/old.pdf", "");
    let before = home.snapshot();
    let printed = profile(&home, &["out", "--inbox", "scans"]).ok();
    assert!(printed.contains("  hermes profile install "), "{printed}");
    let mut after = home.snapshot();
    after.retain(|path, _| !path.starts_with("out"));
    assert_eq!(after, before);
    assert!(!home.read("out/config.yaml").contains("hunter2"));
    let (skill, soul) = (home.read("out/skills/hermes-studio/SKILL.md"), home.read("out/SOUL.md"));
    assert!(soul.starts_with("# ") && skill.ends_with(&soul));

    let server = config(&home, "out")["mcp_servers"]["studio"].take();
    fs::create_dir(home.path(".hermes/profiles")).unwrap();
    fs::rename(home.path("out"), home.path(".hermes/profiles/studio")).unwrap();
    let args: Vec<String> = serde_json::from_value(server["args"].clone()).unwrap();
    assert!(!args.contains(&"--sandbox".into()));
    let mut start = Command::new(server["command"].as_str().unwrap());
    start.args(args).env_clear();
    let status = Client::launch(start).ok("studio_status", json!({}));
    let inboxes = status["sandbox"]["inboxes"].as_array().unwrap();
    for inbox in [
        ".hermes/profiles/studio/cache/images",
        ".hermes/cache/generated",
        ".hermes/document_cache",
        "scans",
    ] {
        assert!(inboxes.contains(&json!(home.path(inbox))), "{inbox}");
    }
    assert_eq!(inboxes.len(), 12);

    let doctor = printed.lines().find(|line| line.contains(" doctor ")).unwrap();
    let report = run(Command::new("sh").args(["-c", &format!("{doctor} --json")])).json();
    assert_eq!((&report["ok"], &report["warnings"]), (&json!(true), &json!([])));
}

#[test]
fn with_no_server_beside_it_the_program_serves_in_its_place() {
    let home = home();
    let alone = home.path("hermes-studio");
    // A copy written by this process could be held open by another test's child, and be "busy".
    run(Command::new("cp").arg(crate::BINARY).arg(&alone)).ok();
    let run_alone = |args: &[&str]| {
        let mut command = Command::new(&alone);
        command.args(args).current_dir(home.root());
        run(command.env("HOME", home.root()).env_remove("HERMES_HOME")).ok()
    };
    assert!(run_alone(&["init", "new"]).contains(&format!("command: {}\n", json!(alone))));
    run_alone(&["demo", "demo"]);
    run_alone(&["profile", "out", "--root", ROOT]);
    let expected = json!(home.path(".hermes/profiles/studio/server/hermes-studio"));
    assert_eq!(config(&home, "out")["mcp_servers"]["studio"]["command"], expected);
    assert!(home.path("out/server/hermes-studio").is_file());
}

#[test]
fn it_is_made_for_the_main_home_of_the_hermes_that_is_named() {
    let home = home();
    let expected = json!(home.path("data/profiles/studio/server/hermes-studio-mcp"));
    let printed = profile(&home, &["a", "--hermes-home", "x/../data/"]).ok();
    assert!(printed.contains(&format!("HERMES_HOME={} hermes", home.path("data").display())));
    let mut by_variable = command(&home, &["b", "--root", ROOT]);
    run(by_variable.env("HERMES_HOME", home.path("data/profiles/work"))).ok();
    for out in ["a", "b"] {
        assert_eq!(config(&home, out)["mcp_servers"]["studio"]["command"], expected);
    }
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let home = home();
    home.write("taken/config.yaml", "mine");
    let before = home.snapshot();
    let refused = |args: &[&str], code, cause| profile(&home, args).fails(code, cause);
    refused(&["taken"], 1, "nothing is overwritten");
    refused(&["taken/config.yaml"], 2, "is not a folder");
    refused(&[&format!("{ROOT}/projects/out")], 2, "is in the studio");
    refused(&[".hermes/profiles/studio"], 2, "will install it to");
    refused(&["out", "--hermes-home", ROOT], 2, "lies in the studio");
    refused(&["out", "--hermes-home", "${HOME}"], 2, "takes for a variable");
    refused(&["out", "--hermes-home", "taken/config.yaml"], 2, "is not a folder");
    refused(&["out", "--inbox", ".hermes/cache"], 2, "cannot be an inbox");
    refused(&["out", "--read-only"], 2, "leave out");
    run(&mut command(&home, &["out", "--root", "none"])).fails(2, "hermes-studio init");
    run(&mut command(&home, &["out"])).fails(2, "--root");
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_write_that_fails_leaves_no_part_of_a_profile() {
    let home = home();
    let before = home.snapshot();
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 8; exec "$0" profile a/out --root "$1""#]);
    limited.args([crate::BINARY, ROOT]).current_dir(home.root()).env("HOME", home.root());
    run(limited.env_remove("HERMES_HOME")).fails(1, "Cannot write the profile");
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_root_that_hermes_cannot_list_as_allowed_is_refused() {
    let home = home();
    fs::create_dir(home.path("a,b")).unwrap();
    run(&mut command(&home, &["out", "--root", "a,b"])).fails(2, "has a comma");
    assert!(!home.path("out").exists());
}
