//! What reaches the owner's terminal.

use std::fs::File;
use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::common::{TempStudio, cycle};
use crate::owner;

const HOSTILE: &str = "a\x1b]0;x\x07\x1b[2J\u{9b}31m\r\u{202e}\x7fz";

/// What a command shows when both its outputs are a terminal.
fn on_a_terminal(mut command: Command) -> String {
    let pty = nix::pty::openpty(None, None).unwrap();
    command.stdout(pty.slave.try_clone().unwrap()).stderr(pty.slave);
    let mut child = command.stdin(Stdio::null()).spawn().unwrap();
    drop(command);
    let mut shown = Vec::new();
    // Linux reports the end of a terminal as an error.
    let _ = File::from(pty.master).read_to_end(&mut shown);
    assert!(child.wait().unwrap().success());
    String::from_utf8(shown).unwrap()
}

#[test]
fn studio_text_never_acts_on_the_terminal() {
    let (studio, old) = (TempStudio::new(), TempStudio::new());
    let mut client = studio.serve();
    client.ok("create_project", json!({"slug": "one", "title": HOSTILE, "brief": HOSTILE}));
    client.ok("project_tasks", json!({"slug": "one", "action": "add", "title": HOSTILE}));
    studio.write(format!("projects/one/deliverables/{HOSTILE}.png"), "x");
    studio.write(format!("projects/{HOSTILE}/project.json"), "{}");
    old.write(HOSTILE, "x");
    for args in [
        &["status"][..],
        &["status", "one"],
        &["status", "one", "--json"],
        &["history", "one", "brief", "--diff"],
        &["budget", "void", "one", HOSTILE],
        &["import", old.root().to_str().unwrap()],
        &["call", "studio_status"],
    ] {
        let ran = owner(&studio, args);
        let shown = ran.out + &ran.err;
        let acts = |c: char| c != '\n' && c.is_control() || c == '\u{202e}';
        assert!(!shown.contains(acts) && shown.contains(r"\u009b31m"), "{args:?}: {shown:?}");
    }
    assert_eq!(owner(&studio, &["status", "one", "--json"]).json()["title"], HOSTILE);
}

#[test]
fn columns_line_up_in_any_script() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    for (slug, title) in [("a", "Закат"), ("b", "日落时分"), ("c", "мои\u{306} 🎬")] {
        client.ok("create_project", json!({"slug": slug, "title": title, "brief": "."}));
    }
    let table = owner(&studio, &["status"]).ok();
    for cells in ["TITLE     STAGE", "Закат     brief", "日落时分  brief", "мои\u{306} 🎬    brief"]
    {
        assert!(table.contains(cells), "{cells} in {table}");
    }
}

#[test]
fn colour_and_progress_are_for_a_terminal_that_wants_them() {
    let studio = TempStudio::new();
    let package = cycle::whole_cycle(&mut studio.serve(), "one");
    let args = ["verify", package.to_str().unwrap()];
    let marks =
        |shown: String| (shown.contains("\x1b[32mVerified"), shown.contains("Checking brief.md"));
    for (no_colour, term, expected) in
        [("", "xterm", (true, true)), ("1", "xterm", (false, true)), ("", "dumb", (false, false))]
    {
        let mut command = studio.command(&args);
        command.env("NO_COLOR", no_colour).env("TERM", term);
        assert_eq!(marks(on_a_terminal(command)), expected);
    }
    let piped = owner(&studio, &args);
    assert_eq!(marks(piped.out + &piped.err), (false, false));
}
