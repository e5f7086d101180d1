//! `doctor`: tests the sandbox on this machine, then lists what is wrong in the studio.

mod hermes;
mod probes;

use std::path::{Path, PathBuf};

use hermes_studio_core::Studio;
use hermes_studio_core::ops::{self, Problem, StoreHealth, Subject};
use hermes_studio_policy::{Access, Area, Keyword, Reach, Result};
use hermes_studio_server::startup::{self, Kernel, Mode};
use nix::unistd::{AccessFlags, access};
use serde::Serialize;
use serde_json::Value;

use super::failure::{Failure, print};
use super::global::Global;
use super::table::{cell, table};
use super::terminal::{harmless, print_json};
pub(super) use probes::ProbeChild;
use probes::{PROBES, Probe, REMOVE_HISTORY, Verdict};

/// With less room than this, a disk is full: even a short save stages several files.
const MIN_FREE_BYTES: u128 = 256 << 10;
const MIN_FREE_FILES: u128 = 16;

#[derive(clap::Args)]
pub(super) struct Doctor {
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Also look for tools that take the Hermes with this home around the sandbox
    #[arg(long, value_name = "DIR")]
    hermes_home: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    /// Whether there are no problems, and every layer that is in force stopped its probes.
    ok: bool,
    root: String,
    sandbox: Value,
    probes: Vec<ProbeResult>,
    problems: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct ProbeResult {
    name: &'static str,
    layer: &'static str,
    /// `refused`, `killed`, `escaped` or `inconclusive`.
    result: &'static str,
    passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Doctor {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let (pinned, root) = startup::pin_root(&global.owner_root()?)?;
        let access = if global.read_only { Access::ReadOnly } else { Access::ReadWrite };
        let locks = startup::check_locks(&pinned, &root, access);
        drop(pinned);
        let kernel = Kernel::probe();
        let mut sandbox = kernel.report(Access::ReadOnly, &[]);
        let probes: Vec<_> = PROBES.iter().map(|probe| run_probe(probe, &sandbox)).collect();
        let mut warnings = Vec::from_iter(startup::looks_public(&root));
        if !startup::strict_works() {
            let gaps = kernel.gaps.join(" ");
            warnings
                .push(format!("The server starts here only with `--sandbox best-effort`. {gaps}"));
        }
        let mut problems = if global.read_only { Vec::new() } else { unwritable(&root) };
        problems.extend(locks.err().map(|error| error.to_string()));
        if let Some(home) = &self.hermes_home {
            let checked = hermes::check(home, &mut problems, &mut warnings);
            problems.extend(checked.err());
        }

        // This comes last, because only a confined process may read the owner's files.
        match startup::start(&root, &global.inboxes, Access::ReadOnly, Mode::BestEffort) {
            Ok((studio, seal)) => {
                seal.seal()?;
                sandbox = studio.sandbox().clone();
                problems.extend(
                    studio_problems(&studio).unwrap_or_else(|refusal| vec![refusal.to_string()]),
                );
                match ops::store_health(&studio) {
                    Ok(_) if global.read_only => {}
                    Ok(StoreHealth { unwritable, unfinished }) => {
                        problems.extend(unwritable.iter().map(|folder| cannot_write(folder)));
                        warnings.extend(unfinished.iter().map(is_unfinished));
                    }
                    Err(refusal) => problems.push(refusal.to_string()),
                }
            }
            Err(error) => problems.push(error.to_string()),
        }
        problems.dedup();
        // `read_only` would describe this check, not the server.
        sandbox.as_object_mut().map(|fields| fields.shift_remove("read_only"));

        let ok = problems.is_empty() && probes.iter().all(|probe| probe.passed);
        let root = root.display().to_string();
        let report = Report { ok, root, sandbox, probes, problems, warnings };
        if self.json {
            print_json(&report)?;
        } else {
            print(report.text())?;
        }
        if ok { Ok(()) } else { Err(Failure::Refused(String::new())) }
    }
}

impl Report {
    fn text(&self) -> String {
        let abi = self.sandbox["landlock_abi"].as_u64();
        let abi = abi.map(|abi| format!("; Landlock ABI {abi}")).unwrap_or_default();
        let (level, layers) = (cell(&self.sandbox["level"]), cell(&self.sandbox["layers"]));
        let rows = self.probes.iter().map(|probe| {
            let mark = if probe.passed { "" } else { "FAILED: " };
            let note = probe.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
            [probe.name.into(), probe.layer.into(), format!("{mark}{}{note}", probe.result)]
        });
        let mut lines = vec![format!("Studio:  {}", harmless(&self.root))];
        let inboxes = self.sandbox["inboxes"].as_array().into_iter().flatten();
        lines.extend(inboxes.map(|inbox| format!("Inbox:   {}", harmless(&cell(inbox)))));
        lines.extend([
            format!("Sandbox: {level} ({layers}{abi})"),
            format!("History: {}\n", cell(&self.sandbox["history"]).replace('_', "-")),
            "Each probe is tried unconfined, where it must work, then in a child confined as the server is.\n".into(),
            table(["Probe", "Layer", "Confined"], rows),
        ]);
        lines.extend(self.warnings.iter().map(|text| format!("Warning: {}", harmless(text))));
        lines.extend(self.problems.iter().map(|text| format!("Problem: {}", harmless(text))));
        lines.push(if self.ok { "All checks passed." } else { "Some checks failed." }.into());
        lines.join("\n")
    }
}

/// An escape fails the check only if the layer that is to stop it is claimed to be in force.
fn run_probe(probe: &Probe, sandbox: &Value) -> ProbeResult {
    let layers = sandbox["layers"].as_array();
    let in_force = layers.is_some_and(|layers| layers.contains(&probe.layer.into()))
        && (probe.name != REMOVE_HISTORY || sandbox["history"] == "append_only");
    let (result, passed, note) = match probe.run() {
        Ok(Verdict::Refused) => ("refused", true, None),
        Ok(Verdict::Killed) => ("killed", true, None),
        Ok(Verdict::Escaped) if in_force => ("escaped", false, None),
        Ok(Verdict::Escaped) => {
            let layer = if probe.name == REMOVE_HISTORY { "Landlock ABI 3" } else { probe.layer };
            ("escaped", true, Some(format!("this system has no {layer}")))
        }
        Err(why) => ("inconclusive", !in_force, Some(why.to_string())),
    };
    ProbeResult { name: probe.name, layer: probe.layer, result, passed, note }
}

/// The writable areas that this user cannot write, or cannot make.
fn unwritable(root: &Path) -> Vec<String> {
    let folders = [Area::Projects, Area::Store].map(|area| root.join(area.name()));
    let mut problems = Vec::new();
    for folder in &folders {
        let folder = if access(folder, AccessFlags::F_OK).is_ok() { folder } else { root };
        if let Err(error) = access(folder, AccessFlags::W_OK) {
            problems.push(format!("{} cannot be written: {}.", folder.display(), error.desc()));
        }
    }
    problems.extend(full_disk(root));
    problems.dedup();
    problems
}

/// A file system that counts no blocks, or no files, has no such limit to report.
fn full_disk(root: &Path) -> Option<String> {
    let disk = nix::sys::statvfs::statvfs(root).ok()?;
    let bytes = u128::from(disk.blocks_available()) * u128::from(disk.fragment_size());
    let files = u128::from(disk.files_available());
    let room = if disk.blocks() > 0 && bytes < MIN_FREE_BYTES {
        format!("{bytes} bytes of free space")
    } else if disk.files() > 0 && files < MIN_FREE_FILES {
        format!("space for {files} more files")
    } else {
        return None;
    };
    Some(format!(
        "The disk of {} is full: it has {room}. Saves fail until you free some.",
        root.display()
    ))
}

fn cannot_write(folder: &Path) -> String {
    format!(
        "The folder {}/ cannot be written, so changes that need it are refused. Check its owner and its mode.",
        folder.display()
    )
}

fn is_unfinished(subject: &Subject) -> String {
    let name = match subject {
        Subject::Project(slug) => format!("The project `{slug}`"),
        Subject::Memory => "The memory".into(),
        Subject::Library => "The library".into(),
    };
    format!(
        "{name} has an unfinished commit. The next change finishes it, or names what prevents that."
    )
}

/// What the agent would be told is wrong: the status's problems, and the files that a search skips.
fn studio_problems(studio: &Studio) -> Result<Vec<String>> {
    let status = ops::status(studio, None, None, Reach::Everywhere)?;
    let of_status = status.problems.iter().map(|problem| match problem {
        Problem::Project(skipped) => skipped.cause.to_string(),
        other => other.message().into(),
    });
    let wanted = ops::SearchFor { query: Some("doctor"), limit: Some(1), ..Default::default() };
    let skipped = ops::search(studio, wanted)?.skipped.into_iter();
    let mut problems: Vec<_> =
        of_status.chain(skipped.map(|it| format!("{} {}", it.file, it.cause))).collect();
    let mut seen = std::collections::HashSet::new();
    problems.retain(|problem| seen.insert(problem.clone()));
    Ok(problems)
}
