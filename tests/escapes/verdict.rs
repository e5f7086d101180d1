//! Runs every cell, prints the matrix and judges it.

use std::{fs, path::Path, process::ExitCode};

use hermes_studio_sandbox::confine::Landlock;

use crate::{
    Attempt, attempts, audit_file,
    cell::{self, Column, Outcome},
};

const SAVED: &str = "tests/confinement/escapes.txt";

/// The first of [`Column::EVERY`], which are printed. The others are only judged.
const PRINTED: [&str; 7] = ["None", "openat2", "Walk", "Process", "Landlock", "seccomp", "All"];

/// The newest Landlock ABI that the `landlock` crate knows, under which the audit's table was made.
const AUDITED_ABI: u32 = 10;

#[derive(Default)]
struct Findings {
    failures: Vec<String>,
    skips: Vec<String>,
}

pub(crate) fn run(none_and_all: bool) -> ExitCode {
    let mut findings = Findings::default();
    let mut columns = Vec::new();
    let is_wanted = |column: &Column| !none_and_all || matches!(column, Column::None | Column::All);
    for column in Column::EVERY.into_iter().filter(is_wanted) {
        match column.unavailable() {
            Some(why) => findings.skips.push(format!("column {column:?}: {why}")),
            None => columns.push(column),
        }
    }
    let attempts = attempts();
    let rows: Vec<_> = attempts.iter().filter_map(|a| row(a, &columns, &mut findings)).collect();
    let table = format!("{}\n{}\n", line("Attempt", &PRINTED), rows.join("\n"));
    let residual = attempts.iter().filter(|attempt| attempt.residual).count();
    println!("{table}\n{} attempts, and {residual} residual risks", attempts.len() - residual);

    if audit_file::blessing() {
        fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(SAVED), &table).unwrap();
    }
    compare_with_audit(&rows, &mut findings);
    for skip in &findings.skips {
        println!("SKIPPED {skip}");
    }
    for failure in &findings.failures {
        println!("FAILED {failure}");
    }
    let skips_fail =
        cfg!(target_os = "linux") && std::env::var_os("HERMES_STUDIO_NO_SKIP").is_some();
    let failed = !findings.failures.is_empty() || (skips_fail && !findings.skips.is_empty());
    ExitCode::from(u8::from(failed))
}

fn row(attempt: &Attempt, columns: &[Column], findings: &mut Findings) -> Option<String> {
    let name = attempt.name;
    for on_worker in [false, true] {
        let control = cell::run(name, Column::None, on_worker);
        if control != Outcome::Escaped {
            // Containers and hardened kernels forbid some of these outright.
            findings.skips.push(format!("{name}: fails even unprotected, {control:?}"));
            return None;
        }
    }
    let mut cells = Vec::new();
    for column in Column::EVERY {
        let outcome = match column {
            Column::None => Some(Outcome::Escaped),
            _ => columns.contains(&column).then(|| cell::run(name, column, false)),
        };
        if let Some(outcome) = &outcome {
            judge(attempt, column, outcome, findings);
            if column == Column::All && cell::run(name, column, true) != *outcome {
                findings.failures.push(format!("{name}: ends otherwise on a worker thread"));
            }
        }
        cells.push(match outcome {
            Some(Outcome::Escaped) => "·",
            Some(Outcome::Refused) => "refused",
            Some(Outcome::Killed) => "killed",
            Some(Outcome::Skipped(_)) | None => "skipped",
        });
    }
    let mark = if attempt.residual { "Residual: " } else { "" };
    Some(line(&format!("{mark}{name}"), &cells[..PRINTED.len()]))
}

fn line(name: &str, cells: &[&str]) -> String {
    let cells = Vec::from_iter(cells.iter().map(|cell| format!("{cell:8}")));
    format!("| {name:63} | {} |", cells.join(" | "))
}

fn judge(attempt: &Attempt, column: Column, outcome: &Outcome, findings: &mut Findings) {
    let name = attempt.name;
    let abi = Landlock::abi().unwrap_or(0);
    let abi = match (column, outcome) {
        (_, Outcome::Skipped(why)) => return findings.skips.push(format!("{name}: {why}")),
        (Column::Example, _) => {
            if (*outcome == Outcome::Escaped) != crate::example::allows(attempt) {
                findings.failures.push(format!("{name}: {outcome:?} under the example"));
            }
            return;
        }
        (Column::All, _) => abi,
        (Column::Capped(cap), _) => abi.min(cap),
        _ => return,
    };
    let escapes = attempt.residual || abi < attempt.needs_abi;
    if (*outcome == Outcome::Escaped) != escapes {
        findings.failures.push(format!("{name}: {outcome:?} under {column:?}"));
    }
}

/// The audit's table is the expectation for each layer alone. It was made as
/// root under the newest ABI; elsewhere, the columns that depend on either are left out.
fn compare_with_audit(rows: &[String], findings: &mut Findings) {
    let audited = audit_file::MATRIX;
    let abi = Landlock::abi().unwrap_or(0);
    let root = cfg!(target_os = "linux") && nix::unistd::geteuid().is_root();
    let comparable = |column| match column {
        Column::Process => root,
        Column::Landlock => root && abi >= AUDITED_ABI,
        Column::All => abi >= 3,
        _ => true,
    };
    // Their attempts have run, and `judge` has seen them under all the layers: this is no skip.
    let unlike = Vec::from_iter(Column::EVERY.into_iter().filter(|column| !comparable(*column)));
    if !unlike.is_empty() {
        println!("NOT COMPARED with the audit, made as root under ABI {AUDITED_ABI}: {unlike:?}");
    }
    let cells =
        |row: &str| -> Vec<String> { row.split('|').skip(1).map(|c| c.trim().into()).collect() };
    for row in rows {
        let seen = cells(row);
        let agrees = |expected: Vec<String>| {
            let mut columns = Column::EVERY.into_iter().zip(1..=PRINTED.len());
            expected[0] == seen[0]
                && columns.all(|(c, at)| {
                    !comparable(c) || seen[at] == "skipped" || seen[at] == expected[at]
                })
        };
        if !audited.lines().map(cells).any(agrees) {
            findings.failures.push(format!("{SAVED} lacks the row {row}"));
        }
    }
    let complete = cfg!(all(target_os = "linux", target_arch = "x86_64"));
    if complete && audited.lines().count() != 1 + attempts().len() {
        findings.failures.push(format!("{SAVED} lists another number of attempts"));
    }
}
