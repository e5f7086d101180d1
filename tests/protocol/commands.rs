//! The command line around the server: finding the root, exit codes, `call` and `demo`.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::common::{BINARY, Client, SERVER, TempStudio, cycle};

const CREATE: &str = r#"{"slug": "p", "title": "Маяк", "brief": "Пост."}"#;

/// The exit code, stdout and stderr.
fn run(command: &mut Command, input: &str) -> (i32, String, String) {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn call_prints_the_reply_and_exits_by_it() {
    let studio = TempStudio::new();
    let call = |args: &[&str], input| {
        let (code, stdout, _) = run(&mut studio.command(&[&["call"], args].concat()), input);
        (code, serde_json::from_str::<Value>(&stdout).unwrap_or_default())
    };
    let (code, reply) = call(&["create_project", CREATE, "--read-only"], "");
    assert_eq!((code, &reply["error"]["code"]), (1, &json!("writes_disabled")));
    let (code, reply) = call(&["create_project", "-"], CREATE);
    assert_eq!((code, &reply["result"]["slug"]), (0, &json!("p")));
    assert_eq!(call(&["studio_status"], "").1, studio.serve().call("studio_status", json!({})));
    let (code, reply) = call(&["read_project", r#"{"slug": 1.5, "x": 1}"#], "");
    assert_eq!((code, &reply["error"]["code"]), (1, &json!("invalid_argument")));
}

#[test]
fn wrong_usage_is_exit_code_two_with_the_cause() {
    let studio = TempStudio::new();
    let deep = "[".repeat(65);
    for (args, cause) in [
        (&["call", "read_projects"][..], "read_project"),
        (&["call", "studio_status", "{"], "not valid JSON"),
        (&["call", "studio_status", "[]"], "JSON object"),
        (&["call", "studio_status", &deep], "65 levels"),
        (&["--sandbox", "off"], "best-effort"),
    ] {
        let (code, stdout, stderr) = run(&mut studio.command(args), "");
        assert!(code == 2 && stdout.is_empty() && stderr.contains(cause), "{args:?}: {stderr}");
    }
}

#[test]
fn only_the_owner_s_commands_take_the_current_folder_and_only_a_studio() {
    let studio = TempStudio::new();
    let here = |args: &[&str]| run(Command::new(BINARY).args(args).current_dir(studio.root()), "");
    let (code, _, stderr) = here(&["call", "studio_status"]);
    assert!(code == 2 && stderr.contains("--root"), "{stderr}");
    studio.write("studio.toml", "format = 1\n");
    let (code, _, stderr) = here(&[]);
    assert!(code == 2 && stderr.contains("--root"), "{stderr}");
    assert_eq!(studio.snapshot().len(), 1);
    assert_eq!(here(&["call", "create_project", CREATE]).0, 0);
    assert_eq!(studio.read("projects/p/brief.md"), "Пост.");
}

#[test]
fn both_programs_serve_the_same_tools_from_brief_to_package() {
    let listed = [BINARY, SERVER].map(|program| {
        let (studio, mut command) = (TempStudio::new(), Command::new(program));
        command.arg("--root").arg(studio.root());
        let mut client = Client::launch(command);
        cycle::whole_cycle(&mut client, "p");
        client.result("tools/list", serde_json::json!({}))
    });
    assert_eq!(listed[0], listed[1]);
}

#[test]
fn the_server_alone_has_no_commands_and_fails_to_start_as_the_other_does() {
    let alone = |args: &[&str]| run(Command::new(SERVER).args(args), "");
    let version = format!("hermes-studio-mcp {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(alone(&["--version"]), (0, version, String::new()));
    let (code, help, _) = alone(&["--help"]);
    assert!(code == 0 && help.contains("--inbox") && !help.contains("demo"), "{help}");
    assert_eq!(alone(&["status"]).0, 2);
    let studio = TempStudio::new();
    let missing = studio.path("missing\x1b[2J");
    for args in [&[][..], &["--root", missing.to_str().unwrap()]] {
        let refused = alone(args);
        assert!(refused.0 == 2 && !refused.2.contains('\x1b'), "{refused:?}");
        assert_eq!(refused, run(Command::new(BINARY).args(args), ""));
    }
}

#[test]
fn a_binary_placed_in_a_studio_serves_that_studio() {
    let studio = TempStudio::new();
    let placed = studio.path("integrations/hermes-mcp/hermes-studio");
    std::fs::create_dir_all(placed.parent().unwrap()).unwrap();
    // A copy written by this process could be held open by another test's child, and be "busy".
    assert!(Command::new("cp").arg(BINARY).arg(&placed).status().unwrap().success());
    cycle::create(&mut Client::launch(Command::new(placed)), "p");
    assert_eq!(studio.read("projects/p/brief.md"), cycle::BRIEF);
}

#[test]
fn the_demo_makes_a_real_package_and_keeps_out_of_a_used_folder() {
    let studio = TempStudio::new();
    let (code, stdout, stderr) = run(Command::new(BINARY).arg("demo").arg(studio.root()), "");
    assert_eq!(code, 0, "{stdout}{stderr}");
    let before = studio.snapshot();
    let zip = before.keys().find(|path| path.extension().is_some_and(|end| end == "zip"));
    let zip = studio.path(zip.unwrap());
    assert!(stdout.contains(zip.to_str().unwrap()) && !stdout.contains('\x1b'), "{stdout}");
    assert!(cycle::unpack(&zip).contains_key("deliverables/video-prompts.md"));

    let (code, _, stderr) = run(Command::new(BINARY).arg("demo").arg(studio.root()), "");
    assert!(code == 2 && stderr.contains("not empty"), "{stderr}");
    assert_eq!(studio.snapshot(), before);
}

#[test]
fn the_demo_finds_a_new_folder_each_time() {
    let temporary = TempStudio::new();
    for _ in 0..2 {
        assert_eq!(run(Command::new(BINARY).arg("demo").env("TMPDIR", temporary.root()), "").0, 0);
    }
    assert_eq!(temporary.root().read_dir().unwrap().count(), 2);
}
