//! seccomp, through `seccompiler`, whose JSON front end knows each architecture's call numbers.

use std::io;

use seccompiler::{BpfProgram, TargetArch};
use serde_json::{Value, json};

use super::{Argument, Seccomp, sys};

pub(super) fn probe() -> io::Result<()> {
    architecture()?;
    sys::seccomp_probe()
}

/// A `seccompiler` filter has one action, so two are stacked, and the kernel takes the
/// harsher answer: the list lets refused calls by, and the other filter fails them.
pub(super) fn install(rules: &Seccomp) -> io::Result<()> {
    let refused = rules
        .refused
        .iter()
        .filter(|name| !rules.allowed.contains_key(*name));
    let refused: Vec<Value> = refused.map(|name| rule(name, &[])).collect();
    let mut listed = refused.clone();
    for (name, alternatives) in &rules.allowed {
        if alternatives.iter().any(Vec::is_empty) {
            listed.push(rule(name, &[]));
        } else {
            listed.extend(alternatives.iter().map(|tests| rule(name, tests)));
        }
    }
    // The list goes last, since it may forbid installing filters.
    let filters = [
        compile(refused, json!({ "errno": libc::ENOSYS }), "allow")?,
        compile(listed, json!("allow"), "kill_process")?,
    ];
    for filter in &filters {
        seccompiler::apply_filter_all_threads(filter).map_err(io::Error::other)?;
    }
    Ok(())
}

fn rule(name: &str, tests: &[Argument]) -> Value {
    if tests.is_empty() {
        return json!({ "syscall": name });
    }
    let test = |&Argument { index, mask, value }| json!({ "index": index, "type": "dword", "op": { "masked_eq": mask }, "val": value });
    json!({ "syscall": name, "args": tests.iter().map(test).collect::<Vec<_>>() })
}

fn compile(rules: Vec<Value>, on_match: Value, otherwise: &str) -> io::Result<BpfProgram> {
    let filter = json!({ "match_action": on_match, "mismatch_action": otherwise, "filter": rules });
    let source = json!({ "filter": filter }).to_string();
    let programs = seccompiler::compile_from_json(source.as_bytes(), architecture()?);
    let program = programs.map_err(io::Error::other)?.into_values().next();
    program.ok_or_else(|| io::Error::other("no filter was compiled"))
}

fn architecture() -> io::Result<TargetArch> {
    let name = std::env::consts::ARCH;
    TargetArch::try_from(name).map_err(|_| {
        io::Error::new(
            io::ErrorKind::Unsupported,
            format!("no filter can be built for {name}"),
        )
    })
}
