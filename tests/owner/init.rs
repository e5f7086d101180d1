//! `init`, `skill` and `completions`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{Client, TempStudio, cycle};
use crate::{binary, owner, run};

#[test]
fn a_new_studio_is_private_and_takes_the_settings() {
    let outer = TempStudio::new();
    let root = outer.path("a/b");
    let settings = ["--language", "RU", "--currency", "rub", "--cap", "1500.50"];
    run(binary().arg("init").arg(&root).args(settings)).ok();
    for (path, bytes) in outer.snapshot() {
        let mode = fs::metadata(outer.path(&path)).unwrap().permissions().mode() & 0o777;
        assert_eq!(mode, if bytes.is_some() { 0o600 } else { 0o700 }, "{path:?}");
    }

    let mut server = binary();
    server.arg("--root").arg(&root);
    let mut client = Client::launch(server);
    assert_eq!(client.ok("studio_status", json!({}))["problems"], json!([]));
    let mut guidance = |module| client.ok("get_guidance", json!({"module": module}));
    assert_eq!(guidance("taste")["origin"], "studio");
    assert!(guidance("taste")["text"].as_str().unwrap().contains('я'));
    for module in ["agents", "sop-qa", "studio-post"] {
        assert_eq!(guidance(module)["origin"], "built_in");
    }
    cycle::create(&mut client, "one");
    let budget = client.ok("project_budget", json!({"slug": "one"}));
    assert_eq!((&budget["currency"], &budget["cap"]), (&json!("RUB"), &json!("1500.5")));
}

#[test]
fn nothing_is_overwritten_or_written_through_a_link() {
    let studio = TempStudio::new();
    studio.write("studio.toml", "language = \"ru\"\n");
    studio.write("guidance/Taste.md", "Моё.\n");
    symlink(studio.path("elsewhere"), studio.path("guidance/profile.md")).unwrap();
    let ran = owner(&studio, &["init", "--language", "en"]);
    assert!(ran.err.contains("changed nothing"), "{}", ran.err);
    ran.ok();
    assert_eq!(studio.read("studio.toml"), "language = \"ru\"\n");
    assert_eq!(studio.read("guidance/Taste.md"), "Моё.\n");
    assert!(studio.read("guidance/lessons.md").contains('я'));
    let before = studio.snapshot();
    for absent in ["elsewhere", "guidance/taste.md"] {
        assert!(!before.keys().any(|path| path.as_os_str() == absent));
    }
    assert!(!owner(&studio, &["init"]).ok().contains("made"));
    assert_eq!(studio.snapshot(), before);
}

#[test]
fn the_printed_commands_and_config_work_as_pasted() {
    for name in ["~Моя студия", r#"it's "$HOME" `id` \\ #1: [a, b]; *"#] {
        let outer = TempStudio::new();
        fs::create_dir(outer.path("real")).unwrap();
        symlink("real", outer.path("link")).unwrap();
        let home = outer.path(format!("home of {name}"));
        let mut init = binary();
        init.args(["init", &format!("link/{name}")]).current_dir(outer.root());
        let out = run(init.env("HERMES_HOME", &home)).ok();
        let expected = ["--root".to_owned(), format!("{}/real/{name}", outer.root().display())];

        let line =
            |start: &str| out.lines().find_map(|line| line.trim().strip_prefix(start)).unwrap();
        let command: String = serde_json::from_str(line("command: ")).unwrap();
        let args: Vec<String> = serde_json::from_str(line("args: ")).unwrap();
        assert_eq!(args, expected);
        assert!(command.ends_with("/hermes-studio-mcp"), "{command}");
        let mut server = Command::new(&command);
        server.args(args).env_clear();
        assert_eq!(Client::launch(server).ok("studio_status", json!({}))["projects"], json!([]));

        let is_command = |line: &&str| {
            ["  mkdir ", "  hermes mcp add "].iter().any(|start| line.starts_with(start))
                || line.contains(" skill > ")
        };
        let pasted: Vec<_> = out.lines().filter(is_command).collect();
        let script =
            format!("set -e; hermes() {{ printf '%s\\n' \"$@\"; }}\n{}", pasted.join("\n"));
        let words = run(Command::new("sh").args(["-c", &script])).ok();
        let start = ["mcp", "add", "studio", "--command", &command, "--args"].map(String::from);
        assert_eq!(words.lines().collect::<Vec<_>>(), [&start[..], &expected].concat());
        let skill = fs::read_to_string(home.join("skills/hermes-studio/SKILL.md")).unwrap();
        assert_eq!(skill, include_str!("../../server/owner/src/cli/SKILL.md"));
    }
}

#[test]
fn setup_is_recommended_first_and_its_command_works_as_pasted() {
    let outer = TempStudio::new();
    let out = run(binary().arg("init").arg(outer.path("it's mine"))).ok();
    let first = out.lines().skip_while(|line| !line.starts_with("Recommended")).nth(1).unwrap();
    assert!(out.find(first) < out.find("mcp add"));
    let mut pasted = Command::new("/bin/sh");
    pasted
        .args(["-c", first])
        .env("PATH", outer.path("bin"))
        .env("HERMES_HOME", outer.path("home"));
    let ran = run(&mut pasted);
    ran.fails(1, "no `hermes` on PATH");
    assert!(ran.out.contains("it's mine\n") && !ran.out.contains("made"), "{}", ran.out);
}

#[test]
fn bad_folders_and_settings_are_refused_before_anything_is_made() {
    let outer = TempStudio::new();
    outer.write("file", "");
    let before = outer.snapshot();
    let init = |args: &[&str]| {
        run(binary().arg("init").args(args).current_dir(outer.root()).env("HOME", outer.root()))
    };
    init(&["."]).fails(2, "home folder");
    init(&["file"]).fails(2, "Cannot make the folder");
    init(&["a\nb"]).fails(2, "control character");
    init(&["${HOME}"]).fails(2, "takes for a variable");
    init(&["new", "--cap", "1,5"]).fails(2, "six decimal places");
    init(&["new", "--currency", "$"]).fails(2, "Latin letters");
    init(&["new", "--language", "de"]).fails(2, "en, ru");
    init(&["new", "--read-only"]).fails(2, "leave out");
    init(&[]).fails(2, "DIR");
    assert_eq!(outer.snapshot(), before);
}

#[test]
fn only_a_public_folder_is_warned_of() {
    for (name, is_public) in [("public_html", true), ("notes", false)] {
        let ran = owner(&TempStudio::named(name), &["init"]);
        assert_eq!((ran.code, ran.err.contains("web site")), (Some(0), is_public));
    }
}

#[test]
fn owner_commands_find_the_studio_from_inside_it() {
    let studio = TempStudio::new();
    let status = || run(binary().args(["status", "--json"]).current_dir(studio.root()));
    status().fails(2, "--root");
    owner(&studio, &["init"]).ok();
    assert_eq!(status().json()["projects"], Value::Array(vec![]));
}

#[test]
fn completions_know_the_commands_and_the_kinds() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run(binary().args(["completions", shell])).ok();
        assert!(script.contains("set-cap") && script.contains("best-effort"), "{shell}");
        assert!(shell == "fish" || script.contains("video_prompts"), "{shell}");
    }
}
