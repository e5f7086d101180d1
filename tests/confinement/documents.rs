//! What the manual and the audit say is what the code does.
//!
//! `HERMES_STUDIO_BLESS=1` rewrites the saved policy.

use std::collections::BTreeSet;
use std::{fs, path::Path, process::Command};

use hermes_studio_policy::confine::syscalls::{ALLOWED, REFUSED, When};
use serde_json::{Value, json};

use crate::{audit_file, binary, common::TempStudio};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_saved_policy_is_what_the_binary_prints() {
    let (file, printed) = ("tests/confinement/policy.txt", policy(&[]));
    if audit_file::blessing() {
        return fs::write(Path::new(REPOSITORY).join(file), printed).unwrap();
    }
    assert_eq!(read(file), printed);
}

#[test]
fn the_binary_prints_every_row_that_it_enforces() {
    let printed: Value = serde_json::from_str(&policy(&["--json"])).unwrap();
    let names = |table: &str| -> Vec<_> {
        printed[table].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect()
    };
    assert_eq!(names("allowed_syscalls"), Vec::from_iter(ALLOWED.iter().map(|row| row.name)));
    assert_eq!(names("refused_syscalls"), Vec::from_iter(REFUSED.iter().map(|row| row.0)));
    let source = ["policy/src/model/limits.rs", "server/studio/src/limits.rs"].map(read).concat();
    let limits = source.lines().filter_map(|line| line.strip_prefix("pub const ")?.split_once(':'));
    let limits = limits.filter(|(name, _)| *name != "LISTED");
    let listed = BTreeSet::from_iter(names("limits").into_iter().map(str::to_uppercase));
    assert_eq!(listed, BTreeSet::from_iter(limits.map(|(name, _)| name.to_owned())));
}

#[test]
fn the_audits_figures_are_true() {
    let serving =
        ALLOWED.iter().filter(|row| !matches!(row.when, When::Starting | When::NoOpenat2));
    let rows = audit_file::MATRIX.lines().skip(1);
    let figures = [
        ("System calls allowed while serving", serving.count()),
        ("Escape attempts", rows.filter(|row| !row.starts_with("| Residual")).count()),
        ("`unsafe` blocks", read("sandbox/src/sys.rs").matches("unsafe {").count()),
    ];
    let audit = read("policy/AUDIT.md");
    for (what, figure) in figures {
        assert!(audit.contains(&format!("| {what} | {figure} |")), "{what}: {figure}");
    }
}

#[test]
fn the_manual_names_every_tool_and_argument() {
    let page = read("docs/tools.md");
    let listed = TempStudio::new().serve().request("tools/list", json!({}));
    for tool in listed["result"]["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        let (_, rest) = page.split_once(&format!("\n### {name}\n")).expect(name);
        let part = rest.split("\n### ").next().unwrap().split("\n## ").next().unwrap();
        let arguments = tool["inputSchema"]["properties"].as_object().unwrap().keys();
        // The page explains these two once, for every tool.
        for argument in arguments.filter(|it| !["slug", "offset"].contains(&it.as_str())) {
            assert!(part.contains(&format!("`{argument}")), "{name} takes {argument}");
        }
    }
}

#[test]
fn the_manual_names_every_command_and_flag() {
    let page = read("docs/cli.md");
    let mut pending = vec![Vec::new()];
    while let Some(command) = pending.pop() {
        let help = Command::new(binary()).args(&command).arg("-h").output().unwrap().stdout;
        let help = String::from_utf8(help).unwrap();
        assert!(help.contains("Usage:"), "{command:?}");
        for flag in help.split_whitespace().filter(|word| word.starts_with("--")) {
            assert!(page.contains(&format!("`{flag}`")), "{command:?} takes {flag}");
        }
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names = listed.map_while(|line| line.split_whitespace().next());
        for name in names.filter(|name| *name != "help") {
            let inner = [command.clone(), vec![name.to_owned()]].concat();
            assert!(page.contains(&format!("`{}", inner.join(" "))), "{inner:?}");
            pending.push(inner);
        }
    }
}

/// The workspace denies `unsafe`, so this is the only way to have any.
#[test]
fn only_the_audited_modules_may_be_unsafe() {
    let mut pending: Vec<_> =
        ["policy/src", "sandbox/src", "server"].map(|top| Path::new(REPOSITORY).join(top)).into();
    let mut allowing = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension() == Some("rs".as_ref()) {
            let source = fs::read_to_string(&path).unwrap().replace("forbid(unsafe_code)", "");
            allowing.extend(source.matches("unsafe_code").map(|_| path.clone()));
        }
    }
    assert_eq!(allowing, [Path::new(REPOSITORY).join("sandbox/src/lib.rs")]);
}

fn policy(args: &[&str]) -> String {
    let output = Command::new(binary()).arg("policy").args(args).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn read(file: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(file)).unwrap()
}
