//! seccomp, through `seccompiler`, whose JSON front end knows each architecture's call numbers.

use std::io;

use seccompiler::TargetArch;
use serde_json::{Value, json};

use super::{Argument, Seccomp};
use crate::sys;

impl Seccomp {
    /// Says whether a filter can be installed here, and if not, why. Changes nothing.
    pub fn probe() -> io::Result<()> {
        architecture()?;
        sys::seccomp_probe()
    }

    /// Filters every thread of the process from now on. A name that this
    /// architecture lacks is an error, and then nothing is installed.
    ///
    /// To be followed by another list, this one must allow `prctl` and `seccomp`.
    pub fn install(self) -> io::Result<()> {
        // A `seccompiler` filter has only one action, so two are stacked, and the kernel takes the
        // stricter answer. The allow-list lets refused calls pass, and the other filter fails them.
        let refused = self.refused.iter().filter(|name| !self.allowed.contains_key(*name));
        let refused: Vec<Value> = refused.map(|name| rule(name, &[])).collect();
        let mut listed = refused.clone();
        for (name, alternatives) in &self.allowed {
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
        // Both are compiled together, because each compilation builds a table of all system calls.
        let source = Value::from_iter(filters.map(|(name, rules, on_match, otherwise)| {
            let mut filter = json!({ "match_action": on_match, "mismatch_action": otherwise });
            filter["filter"] = rules.into();
            (name, filter)
        }));
        let programs =
            seccompiler::compile_from_json(source.to_string().as_bytes(), architecture()?)
                .map_err(io::Error::other)?;
        for name in names {
            let program =
                programs.get(name).ok_or_else(|| io::Error::other("no filter was compiled"))?;
            seccompiler::apply_filter_all_threads(program).map_err(io::Error::other)?;
        }
        Ok(())
    }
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
