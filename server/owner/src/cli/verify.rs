//! `verify`: checks a package in a process that can reach nothing but that one open file.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use crate::verify::{Verification, verify_package};
use hermes_studio_core::findings::Finding;
use hermes_studio_policy::authority::Authority;
use hermes_studio_policy::authority::verdicts::Provenance;
use hermes_studio_policy::egress::notice::VideoNotice;
use hermes_studio_policy::{Access, Keyword};
use hermes_studio_server::startup;
use serde_json::Value;

use super::failure::{Failure, print};
use super::global::Global;
use super::terminal::{self, Cell, Style, count, print_json, size};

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
        let file = open(&self.file).map_err(|error| {
            Failure::CannotStart(format!("Cannot open {}: {error}.", self.file.display()))
        })?;
        startup::start_bare(global.mode(Access::ReadOnly))?.seal()?;

        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let progress = |entry: &str| terminal::progress(&format!("Checking {entry}"));
        let report = terminal::during("", || verify_package(file, &name, progress));
        let report = report.unwrap_or_else(|refusal| Verification {
            problems: vec![Finding::new(refusal.code.name(), refusal.to_string())],
            ..Verification::default()
        });
        match self.json {
            true => print_json(&report)?,
            false => show(&name, &report)?,
        }
        if report.passed { Ok(()) } else { Err(Failure::Refused(String::new())) }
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

fn show(name: &str, report: &Verification) -> Result<(), Failure> {
    terminal::say(Style::Bold, name)?;
    if let (true, Some(sha256)) = (report.passed, report.sha256) {
        let about = &report.project;
        let text = |pointer| about.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let reviewer = match (
            Provenance::parse(text("/qa/provenance")),
            Authority::parse(text("/qa/authority")),
        ) {
            (Some(Provenance::User), Some(Authority::Confirmed)) => {
                "by the owner, who confirmed it"
            }
            (Some(Provenance::User), _) => "by the owner, as the agent reported it",
            _ => "the agent's own review, not an independent one",
        };
        let approval = Authority::parse(text("/approval/authority")).map_or("none".into(), |by| {
            format!("{:.10}, approved by the owner ({by})", text("/approval/date"))
        });
        let video = match VideoNotice::parse(text("/video_notice")) {
            _ if about["video_generated"] == true => "included",
            Some(VideoNotice::DeliveredSeparately) => "delivered separately",
            _ => "none",
        };
        terminal::facts([
            ("Project", Cell::new(format!("{} ({})", text("/title"), text("/slug")))),
            ("QA", Cell::new(format!("{:.10}, {reviewer}", text("/qa/date")))),
            ("Approval", Cell::new(approval)),
            ("Video", Cell::new(video)),
            ("SHA-256", Cell::new(sha256)),
        ])?;
        terminal::section("Files", [""; 2], &report.files, |file| {
            [size(file.size), Cell::new(&file.name)]
        })?;
    }
    terminal::list("Warnings", Style::Warning, report.warnings.iter().map(|it| &it.message))?;
    terminal::list("Problems", Style::Bad, report.problems.iter().map(|it| &it.message))?;
    print("")?;
    match report.problems.len() {
        0 => terminal::say(
            Style::Good,
            "Verified: every file matches its hash, and there is nothing else.",
        ),
        number => {
            terminal::say(Style::Bad, &format!("NOT verified: {}.", count(number, "problem")))
        }
    }
}
