//! seccomp, through `seccompiler`, whose JSON front end knows each architecture's call numbers.

use std::{collections::BTreeMap, io};

use seccompiler::{BpfProgram, TargetArch};
use serde_json::Value;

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
        Self::load(&self.compile()?)
    }

    pub(crate) fn load(program: &BpfProgram) -> io::Result<()> {
        seccompiler::apply_filter_all_threads(program).map_err(io::Error::other)
    }

    /// A `seccompiler` program has only one action, so there is a part for each errno, and the
    /// list comes last. They are joined because the kernel is slow to load each filter.
    pub(crate) fn compile(&self) -> io::Result<BpfProgram> {
        let mut answered = BTreeMap::<i32, Vec<String>>::new();
        for (name, &errno) in self.answered.iter().filter(|it| !self.allowed.contains_key(it.0)) {
            answered.entry(errno).or_default().push(rule(name, &[]));
        }
        let mut listed = Vec::new();
        for (name, alternatives) in &self.allowed {
            if alternatives.iter().any(Vec::is_empty) {
                listed.push(rule(name, &[]));
            } else {
                listed.extend(alternatives.iter().map(|tests| rule(name, tests)));
            }
        }
        let (fail, kill) = (|errno| format!(r#"{{"errno":{errno}}}"#), r#""kill_process""#);
        let otherwise = if self.denies { fail(libc::EPERM) } else { kill.into() };
        let parts = answered.into_iter().map(|(errno, rules)| (rules, fail(errno), kill));
        let parts = parts.chain([(listed, r#""allow""#.into(), otherwise.as_str())]);
        let parts = Vec::from_iter(parts.enumerate().map(|(at, (rules, action, otherwise))| {
            let actions = format!(r#""match_action":{action},"mismatch_action":{otherwise}"#);
            format!(r#""{at}":{{{actions},"filter":[{}]}}"#, rules.join(","))
        }));
        // They are compiled together, because each compilation builds a table of all system calls.
        let source = format!("{{{}}}", parts.join(","));
        let mut compiled = seccompiler::compile_from_json(source.as_bytes(), architecture()?)
            .map_err(io::Error::other)?;
        let mut program = BpfProgram::new();
        for at in 0..parts.len() {
            // A part's last instruction kills on a mismatch. Without it, the next part decides.
            program.pop();
            let part = compiled.remove(&at.to_string());
            program.extend(part.ok_or_else(|| io::Error::other("no filter was compiled"))?);
        }
        Ok(program)
    }
}

fn rule(name: &str, tests: &[Argument]) -> String {
    let name = Value::from(name);
    if tests.is_empty() {
        return format!(r#"{{"syscall":{name}}}"#);
    }
    let tests = Vec::from_iter(tests.iter().map(|Argument { index, mask, value }| {
        format!(r#"{{"index":{index},"type":"dword","op":{{"masked_eq":{mask}}},"val":{value}}}"#)
    }));
    format!(r#"{{"syscall":{name},"args":[{}]}}"#, tests.join(","))
}

fn architecture() -> io::Result<TargetArch> {
    let name = std::env::consts::ARCH;
    TargetArch::try_from(name).map_err(|_| {
        io::Error::new(io::ErrorKind::Unsupported, format!("no filter can be built for {name}"))
    })
}
