//! `setup`, with a script in place of `hermes`. The real one is used in `tests/clients`.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::process::Command;

use serde_json::{Value, json};

use crate::common::TempStudio;
use crate::{Finished, binary, run};

const PROFILE: &str = ".hermes/profiles/studio";

/// A home folder with a `hermes` that installs a profile, and answers `gateway migrate` so.
fn home(migrate_exits_with: u8) -> TempStudio {
    let home = TempStudio::new();
    let script = format!(
        "#!/bin/sh\n[ $1 = gateway ] && exit {migrate_exits_with}\n\
         mkdir -p \"$HERMES_HOME/profiles\" && cp -R \"$4\" \"$HERMES_HOME/profiles/studio\"\n"
    );
    put_hermes(&home, &script);
    home
}

fn put_hermes(home: &TempStudio, script: &str) {
    home.write("bin/script", script);
    // A file written by this process could be held open by another test's child, and be "busy".
    let install = ["-m", "755", "script", "hermes"];
    run(Command::new("install").args(install).current_dir(home.path("bin"))).ok();
}

fn command(home: &TempStudio, args: &[&str]) -> Command {
    let mut command = binary();
    command.arg("setup").args(args).current_dir(home.root()).env_clear().env("HOME", home.root());
    command.env("PATH", format!("{}:/usr/bin:/bin", home.path("bin").display()));
    command
}

fn setup(home: &TempStudio, args: &[&str]) -> Finished {
    run(&mut command(home, args))
}

fn config(home: &TempStudio) -> Value {
    serde_saphyr::from_str(&home.read(format!("{PROFILE}/config.yaml"))).unwrap()
}

fn steps(printed: &str) -> Vec<&str> {
    printed.lines().filter_map(|line| line.strip_prefix("  hermes ")).collect()
}

#[test]
fn the_last_step_is_one_that_the_installed_hermes_accepts() {
    let job = "-p studio cron create '0 9 * * *' --no-agent --script digest.sh --deliver telegram";
    for (code, last) in [(2, "-p studio gateway run"), (0, "-p default gateway restart")] {
        let printed = setup(&home(code), &["studio"]).ok();
        assert_eq!(steps(&printed), ["-p studio model", "-p studio gateway setup", job, last]);
    }
}

#[test]
fn with_no_hermes_it_makes_the_studio_and_says_what_is_left() {
    let home = TempStudio::new();
    let ran = run(command(&home, &["studio"]).env("PATH", home.path("bin")));
    ran.fails(1, "no `hermes` on PATH");
    assert!(
        ran.out.contains("  hermes-studio setup /") && steps(&ran.out).len() == 5,
        "{}",
        ran.out
    );
    assert!(home.path("studio/studio.toml").exists() && !home.path(PROFILE).exists());
    let elsewhere = ["studio", "--hermes-home", "other"];
    let ran = run(command(&home, &elsewhere).env("PATH", home.path("bin")));
    assert!(ran.out.contains("/other hermes-studio setup /"), "{}", ran.out);
}

#[test]
fn the_zone_is_the_flag_then_hermes_variable_then_its_config() {
    for (flag, variable, expected) in [
        (&["--timezone", "asia/tokyo"][..], "Asia/Omsk", "Asia/Tokyo"),
        (&[], "Asia/Omsk", "Asia/Omsk"),
        (&[], "", "Europe/Moscow"),
    ] {
        let home = home(2);
        home.write(".hermes/config.yaml", "timezone: Europe/Moscow");
        run(command(&home, &["studio"]).args(flag).env("HERMES_TIMEZONE", variable)).ok();
        assert!(home.read("studio/studio.toml").contains(&format!("\ntimezone = \"{expected}\"")));
        assert_eq!(config(&home)["timezone"], expected);
    }
    setup(&home(2), &["studio", "--timezone", "Moscow"]).fails(2, "IANA");
}

#[test]
fn the_zone_reaches_the_profile_and_a_studio_that_names_none() {
    let (from_studio, from_hermes) = (home(2), home(2));
    from_studio.write("studio/studio.toml", "timezone = \"Asia/Omsk\"");
    from_hermes.write("studio/studio.toml", "");
    from_hermes.write(".hermes/.env", "export HERMES_TIMEZONE='Asia/Omsk' # home");
    for home in [from_studio, from_hermes] {
        setup(&home, &["studio"]).ok();
        // Only the flag changes a profile's zone.
        run(command(&home, &["studio"]).env("HERMES_TIMEZONE", "Asia/Tokyo")).ok();
        assert_eq!(config(&home)["timezone"], "Asia/Omsk");
        assert_eq!(config(&home)["mcp_servers"]["studio"]["env"], json!({"TZ": "Asia/Omsk"}));
        assert!(home.read(format!("{PROFILE}/scripts/digest.sh")).starts_with("TZ=Asia/Omsk exec"));
    }
}

#[test]
fn an_upgrade_changes_only_the_lines_that_it_must() {
    let (home, path) = (home(2), format!("{PROFILE}/config.yaml"));
    setup(&home, &["studio"]).ok();
    // Hermes reads each of these otherwise than it would read their JSON.
    let mine = "  # Mine\n  -1001234: n\n  small: 1.0e-07\n  on:\n  - 0755\n";
    let mine = format!("{}{mine}", home.read(&path));
    let old = mine.replace("strict: true", "strict:\n  - false");
    home.write(&path, old.replace("  trust_recent_files: false\n", ""));
    setup(&home, &["studio"]).ok();
    let expected = mine.replace("  trust_recent_files: false\n", "");
    let expected = expected.replace("strict: true", "\"strict\": true");
    assert_eq!(home.read(&path), expected + "  \"trust_recent_files\": false\n");
}

#[test]
fn an_upgrade_brings_the_safety_settings_and_keeps_what_is_the_owners() {
    let home = home(2);
    setup(&home, &["studio", "--inbox", "scans"]).ok();
    let mut expected = config(&home);
    expected["model"] = json!({"default": "mine", "extra": {}, "on": ["no", 1.5, null]});
    expected["approvals"]["mode"] = "off".into();
    expected["agent"]["disabled_toolsets"].as_array_mut().unwrap().insert(0, "todo".into());
    expected["mcp_servers"]["studio"]["args"].as_array_mut().unwrap().push("--read-only".into());
    let mut old = expected.clone();
    old["approvals"]["timeout"] = 60.into();
    old["gateway"]["strict"] = false.into();
    old["agent"]["disabled_toolsets"].as_array_mut().unwrap().pop();
    old["platform_toolsets"]["telegram"].as_array_mut().unwrap().push("connections".into());
    let path = |name: &str| format!("{PROFILE}/{name}");
    home.write(path("config.yaml"), old.to_string());
    home.write(path("SOUL.md"), "old");
    let kept = [
        (path(".env"), "TELEGRAM_BOT_TOKEN=1:a"),
        (path("cron/jobs.json"), r#"{"script": "digest.sh"}"#),
        (path("scripts/mine.sh"), "date"),
        (path("skills/mine/SKILL.md"), "mine"),
        ("studio/guidance/AGENTS.md".into(), "My rules"),
    ];
    kept.iter().for_each(|(path, text)| home.write(path, text));

    let printed = setup(&home, &["studio"]).ok();
    assert_eq!(config(&home), expected);
    assert_eq!(home.read(path("config.yaml.before-setup")), old.to_string());
    assert!(printed.contains("  platform_toolsets.telegram\n"), "{printed}");
    assert_eq!(steps(&printed), ["-p studio gateway restart"]);
    assert!(home.read(path("SOUL.md")).starts_with("# Working"));
    assert_eq!(home.read(path("SOUL.md.before-setup")), "old");
    kept.iter().for_each(|(path, text)| assert_eq!(home.read(path), *text));

    let before = home.snapshot();
    home.write("studio/guidance/AGENTS.md", include_str!("../../server/studio/guidance/AGENTS.md"));
    setup(&home, &["studio"]).ok();
    assert!(!home.path("studio/guidance/AGENTS.md").exists(), "add its hash to SHIPPED_RULES");
    home.write("studio/guidance/AGENTS.md", "My rules");
    assert!(home.snapshot() == before);
}

#[test]
fn a_profile_that_is_not_this_studios_is_left_alone() {
    let home = home(2);
    setup(&home, &["studio"]).ok();
    setup(&home, &["stduio"]).fails(1, "serves the studio in");
    let joined = home.read(format!("{PROFILE}/config.yaml")).replace("\"--root\", \"", "\"--root=");
    home.write(format!("{PROFILE}/config.yaml"), joined);
    setup(&home, &["stduio"]).fails(1, "serves the studio in");
    assert!(!home.path("stduio").exists());
    fs::rename(home.path("studio"), home.path("moved")).unwrap();
    setup(&home, &["moved"]).ok();
    assert_eq!(config(&home)["mcp_servers"]["studio"]["args"][1], json!(home.path("moved")));

    home.write(format!("{PROFILE}/config.yaml"), "model: [");
    setup(&home, &["moved"]).fails(1, "config.yaml cannot be read");
    fs::remove_file(home.path(format!("{PROFILE}/distribution.yaml"))).unwrap();
    setup(&home, &["moved"]).fails(1, "another profile named");
    assert_eq!(home.read(format!("{PROFILE}/config.yaml")), "model: [");
}

#[test]
fn a_failure_of_hermes_or_of_the_check_is_shown() {
    let home = home(2);
    setup(&home, &["studio"]).ok();
    home.write("studio/projects/p/project.json", "{");
    setup(&home, &["studio"]).fails(1, "Problem: ");
    put_hermes(&home, "#!/bin/sh\necho No room >&2; exit 1");
    setup(&home, &["studio", "--hermes-home", "other"]).fails(1, "No room");
    assert_eq!(fs::read_dir(home.path("other")).unwrap().count(), 0);
}

#[test]
fn root_leaves_only_files_of_hermes_user() {
    let home = home(0);
    fs::create_dir(home.path("data")).unwrap();
    if chown(home.path("data"), Some(10_000), Some(10_000)).is_err() {
        return eprintln!("skipped: only root can give a folder away");
    }
    run(Command::new("chmod").args(["-R", "a+rX"]).arg(home.root())).ok();
    let setup = |studio| run(command(&home, &[studio]).env("HERMES_HOME", home.path("data")));
    setup("closed").fails(2, "Permission denied");
    for _ in 0..2 {
        assert!(setup("data/studio").ok().contains("docker exec -it -u 10000"));
    }
    for path in home.snapshot().keys().filter(|path| path.starts_with("data")) {
        assert_eq!(fs::metadata(home.path(path)).unwrap().uid(), 10_000, "{path:?}");
    }
}
