//! `doctor --hermes-home`: what it says of a Hermes config.

use hermes_studio_owner::toolsets::PLATFORMS;
use serde_json::{Value, json};

use crate::{command, common::TempStudio, doctor::report};

fn check(config: Option<&[u8]>) -> Value {
    let (studio, home) = (TempStudio::new(), TempStudio::new());
    config.inspect(|bytes| home.write("config.yaml", bytes));
    let mut doctor = command(&["doctor", "--json"], studio.root());
    doctor.arg("--hermes-home").arg(home.root());
    report(doctor)
}

#[test]
fn a_hermes_with_its_defaults_has_a_shell_everywhere() {
    for config in [None, Some(&b"# Nothing yet.\n"[..]), Some(b"platform_toolsets: {cli: file}")] {
        let report = check(config);
        let first = report["warnings"][0].as_str().unwrap_or_else(|| panic!("{report}"));
        assert!(
            first.contains("`terminal`") && first.contains("by default for cli, telegram, cron")
        );
        assert_eq!(report["ok"], true);
    }
}

#[test]
fn each_way_around_is_named_however_the_file_was_saved() {
    let others: String = PLATFORMS.iter().map(|name| format!("  {name}: *safe\n")).collect();
    let config = format!(
        "safe: &safe [studio, clarify]\n\
         stopped: &stopped {{enabled: no}}\n\
         platform_toolsets:\n{others}  telegram: [debugging, 12306]\n\
         agent: {{disabled_toolsets: [web]}}\n\
         plugins: {{enabled: [extra]}}\n\
         limits: {{1: .inf}}\n\
         mcp_servers:\n  studio: {{command: /bin/hermes-studio}}\n  \
         files: {{command: npx}}\n  old: {{<<: *stopped, command: npx}}\n"
    );
    let report = check(Some(config.as_bytes()));
    let warnings = report["warnings"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
    let named: Vec<_> = warnings.map(|text| text.split('`').nth(1).unwrap()).collect();
    assert_eq!(named, ["terminal", "file", "files", "12306", "extra"], "{report}");
    assert!(report["warnings"][0].as_str().unwrap().ends_with("It is on for telegram."));

    let from_windows = format!("\u{feff}{}", config.replace('\n', "\r\n"));
    assert_eq!(check(Some(from_windows.as_bytes()))["warnings"], report["warnings"]);
}

#[test]
fn a_config_that_cannot_be_read_is_a_problem_and_is_not_quoted() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let many_values = format!("a0: &a0 [x]\n{}", (1..11).map(level).collect::<String>());
    let much_text = format!("a: &a {}\nb: [{}]", "x".repeat(500_000), "*a,".repeat(90));
    for (config, cause) in [
        (&b"api_key: hunter2\nmodel: [\n"[..], "line"),
        (b"- a list", "not a mapping"),
        (b"model: \xff", "not UTF-8"),
        (&vec![b'#'; 2 << 20], "larger than"),
        (many_values.as_bytes(), "budget"),
        (much_text.as_bytes(), "budget"),
        ("[".repeat(100_000).as_bytes(), "cannot be read"),
    ] {
        let report = check(Some(config));
        let said = report["problems"].to_string();
        assert!(said.contains("config.yaml") && said.contains(cause), "{cause}: {said}");
        assert!(!said.contains("hunter2") && report["warnings"] == json!([]));
    }
    let studio = TempStudio::new();
    let mut doctor = command(&["doctor", "--json"], studio.root());
    doctor.arg("--hermes-home").arg(studio.path("none"));
    assert!(report(doctor)["problems"].to_string().contains("is not a folder"));
}
