//! `verify`: checks a package in a process that can reach nothing but that one open file.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use hermes_studio_core::verify_package;
use serde_json::{Value, json};

use super::terminal::{Cell, Style, Terminal, count, items, print_json, size, text};
use super::{Failure, Global};
use crate::startup;

#[derive(clap::Args)]
pub(super) struct Verify {
    /// The package
    #[arg(value_name = "FILE.zip", value_hint = clap::ValueHint::FilePath)]
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let terminal = Terminal::detect();
        let file = open(&self.file).map_err(|error| {
            Failure::CannotStart(format!("Cannot open {}: {error}.", self.file.display()))
        })?;
        startup::start_bare(global.sandbox)?.seal()?;

        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let report =
            verify_package(file, &name, |entry| terminal.progress(&format!("Checking {entry}")));
        terminal.progress("");
        let report = report.unwrap_or_else(|refusal| {
            let problem = json!({"code": refusal.code, "message": refusal.to_string()});
            json!({"passed": false, "problems": [problem], "warnings": [], "sha256": null, "bytes": null, "project": null, "files": []})
        });
        match self.json {
            true => print_json(&report)?,
            false => show(terminal, &name, &report)?,
        }
        match report["passed"].as_bool() {
            Some(true) => Ok(()),
            _ => Err(Failure::Refused(String::new())),
        }
    }
}

/// Opens a regular file. It does not wait for the writer of a FIFO.
#[allow(clippy::disallowed_methods, reason = "the owner names it, before confinement")]
fn open(path: &Path) -> io::Result<File> {
    let file = OpenOptions::new().read(true).custom_flags(nix::libc::O_NONBLOCK).open(path)?;
    match file.metadata()?.is_file() {
        true => Ok(file),
        false => Err(io::Error::other("it is not a plain file")),
    }
}

fn show(terminal: Terminal, name: &str, report: &Value) -> Result<(), Failure> {
    let (project, files) = (&report["project"], items(&report["files"]));
    terminal.say(Style::Bold, name)?;
    if report["passed"] == true {
        let reviewer = match project["qa"]["provenance"].as_str() {
            Some("user") => "by the owner, as the agent reported it",
            _ => "the agent's own review, not an independent one",
        };
        let video = if project["video_generated"] == true { "included" } else { "none" };
        let facts = [
            ("Project", format!("{} ({})", text(&project["title"]), text(&project["slug"]))),
            ("QA", format!("{:.10}, {reviewer}", text(&project["qa"]["date"]))),
            ("Video", video.into()),
            ("SHA-256", text(&report["sha256"])),
        ];
        terminal.facts(facts.map(|(name, fact)| (name, Cell::new(&fact))))?;
        terminal.heading("Files")?;
        terminal.table(
            [""; 2],
            files.iter().map(|file| [size(&file["bytes"]), Cell::of(&file["name"])]),
        )?;
    }
    let messages = |key| items(&report[key]).iter().map(|found| text(&found["message"]));
    terminal.list("Warnings", Style::Warning, messages("warnings"))?;
    terminal.list("Problems", Style::Bad, messages("problems"))?;
    super::print("")?;
    match items(&report["problems"]).len() {
        0 => terminal
            .say(Style::Good, "Verified: every file matches its hash, and there is nothing else."),
        number => terminal.say(Style::Bad, &format!("NOT verified: {}.", count(number, "problem"))),
    }
}
