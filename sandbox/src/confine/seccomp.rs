//! seccomp, through `seccompiler`, whose JSON front end knows each architecture's call numbers.

use std::io;

use seccompiler::TargetArch;
use serde_json::{Value, json};

use super::{Argument, Seccomp, sys};

pub(super) fn probe() -> io::Result<()> {
    architecture()?;
    sys::seccomp_probe()
}

/// A `seccompiler` filter has one action, so two are stacked, and the kernel takes the
/// harsher answer: the list lets refused calls by, and the other filter fails them.
pub(super) fn install(rules: &Seccomp) -> io::Result<()> {
    let refused = rules.refused.iter().filter(|name| !rules.allowed.contains_key(*name));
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
        ("refused", refused, json!({ "errno": libc::ENOSYS }), "allow"),
        ("listed", listed, json!("allow"), "kill_process"),
    ];
    let names = filters.each_ref().map(|(name, ..)| *name);
    // One compilation for both: each builds a table of all the architecture's calls.
    let source = Value::from_iter(filters.map(|(name, rules, on_match, otherwise)| {
        let mut filter = json!({ "match_action": on_match, "mismatch_action": otherwise });
        filter["filter"] = rules.into();
        (name, filter)
    }));
    let programs = seccompiler::compile_from_json(source.to_string().as_bytes(), architecture()?)
        .map_err(io::Error::other)?;
    for name in names {
        let program =
            programs.get(name).ok_or_else(|| io::Error::other("no filter was compiled"))?;
        seccompiler::apply_filter_all_threads(program).map_err(io::Error::other)?;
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

fn architecture() -> io::Result<TargetArch> {
    let name = std::env::consts::ARCH;
    TargetArch::try_from(name).map_err(|_| {
        io::Error::new(io::ErrorKind::Unsupported, format!("no filter can be built for {name}"))
    })
}
