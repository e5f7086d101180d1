//! One attempt under one column: the parent's side, then the child's.

use std::{
    io::{self, Write},
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{Command, Stdio, exit},
    sync::{Arc, Barrier},
};

use hermes_studio_policy::confine::areas::{Layers, Purpose};
use hermes_studio_policy::confine::syscalls::Situation;
use hermes_studio_sandbox::{Resolver, confine};
use hermes_studio_server::startup::layers;

use crate::{
    Action, attempts,
    scene::{Scene, snapshot},
};

const REFUSED: i32 = 10;
const SKIPPED: i32 = 11;
/// Written once confinement is complete, so that an earlier death is not taken for a defence.
const ARMED: &str = "armed\n";

/// Which layers are on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column {
    None,
    Openat2,
    Walk,
    Process,
    Landlock,
    Seccomp,
    All,
    /// All, with Landlock capped at this ABI.
    Capped(u32),
    /// The library's preset, as its example enters it.
    Example,
}

impl Column {
    pub(crate) const EVERY: [Self; 11] = [
        Self::None,
        Self::Openat2,
        Self::Walk,
        Self::Process,
        Self::Landlock,
        Self::Seccomp,
        Self::All,
        Self::Capped(1),
        Self::Capped(2),
        Self::Capped(3),
        Self::Example,
    ];

    fn has(self, layer: Self) -> bool {
        self == layer || matches!(self, Self::All | Self::Capped(_) | Self::Example)
    }

    /// Why this system cannot run the column, if it cannot.
    pub(crate) fn unavailable(self) -> Option<io::Error> {
        let needs = [
            (Self::Openat2, Resolver::Openat2.probe()),
            (Self::Landlock, confine::Landlock::abi().map(drop)),
            (Self::Seccomp, confine::Seccomp::probe()),
        ];
        if self == Self::Example && confine::Landlock::abi().is_ok_and(|abi| abi < 3) {
            return Some(io::Error::other("the example is strict, and needs Landlock ABI 3"));
        }
        needs.into_iter().find_map(|(layer, probe)| probe.err().filter(|_| self.has(layer)))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Outcome {
    Escaped,
    Refused,
    Killed,
    Skipped(String),
}

/// Runs the cell. Panics if a canary changed although it was stopped, or under the example at all.
pub(crate) fn run(attempt: &str, column: Column, on_worker: bool) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let base = folder.path().canonicalize().unwrap();
    Scene::build(&base);
    let before = snapshot(&base);
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--cell", attempt, &format!("{column:?}"), &on_worker.to_string()])
        .arg(&base)
        .current_dir(&base)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let armed = output.stdout == ARMED.as_bytes();
    let outcome = match (armed, output.status.code(), output.status.signal()) {
        (true, Some(0), _) if column == Column::Example => Outcome::Escaped,
        (true, Some(0), _) => return Outcome::Escaped,
        (true, Some(REFUSED), _) => Outcome::Refused,
        (true, _, Some(libc::SIGSYS)) => Outcome::Killed,
        (false, Some(SKIPPED), _) => {
            Outcome::Skipped(String::from_utf8_lossy(&output.stderr).trim().into())
        }
        _ => panic!("{attempt} under {column:?} went wrong: {output:?}"),
    };
    assert_eq!(snapshot(&base), before, "{attempt} under {column:?} left a mark");
    outcome
}

pub(crate) fn child(attempt: &str, column: &str, on_worker: &str, base: &str) {
    let attempt = attempts().into_iter().find(|a| a.name == attempt).unwrap();
    let column = Column::EVERY.into_iter().find(|c| format!("{c:?}") == column).unwrap();
    let resolver = match column {
        Column::Walk => Some(Resolver::Walk),
        _ => column.has(Column::Openat2).then_some(Resolver::Openat2),
    };
    if attempt.mounts {
        #[cfg(target_os = "linux")]
        crate::raw::own_mount_namespace().unwrap_or_else(|error| skip(&error));
    }
    let scene: &Scene = Box::leak(Box::new(Scene::pin(Path::new(base), resolver)));
    let action = (attempt.arm)(scene).unwrap_or_else(|error| skip(&error));

    if column == Column::Example {
        crate::example::enter(scene);
        return finish(action);
    }

    // The server's own order: confine, start threads, seal.
    let cap = if let Column::Capped(abi) = column { abi } else { u32::MAX };
    let landlock_abi = confine::Landlock::abi().ok().map(|abi| abi.min(cap));
    let seccomp = column.has(Column::Seccomp);
    let has = Layers { linux: true, landlock_abi, seccomp, openat2: true };
    let domain = layers::landlock(Purpose::Work(attempt.access), has, |path| scene.pinned(path));
    let domain = layers::with_inbox(domain, &scene.inbox).max_abi(cap);
    let situation = |sealed| Situation { sealed, access: attempt.access, openat2: true };
    let filter = |sealed| {
        if seccomp {
            layers::seccomp(situation(sealed)).install().unwrap();
        }
    };
    match column {
        Column::All | Column::Capped(_) => {
            layers::sandbox(domain, situation(false)).best_effort().enter().unwrap();
        }
        Column::Process => {
            // SAFETY: there is one thread, and no value owns a descriptor that lacks close-on-exec.
            drop(unsafe { confine::take_inherited() });
            confine::harden().unwrap();
            layers::LIMITS.enforce().unwrap();
            confine::survive_file_size_limit().unwrap();
        }
        Column::Landlock => drop(domain.enforce().unwrap()),
        _ => filter(false),
    }
    if on_worker == "true" {
        let step = Arc::new(Barrier::new(2));
        let worker_step = Arc::clone(&step);
        let worker = std::thread::spawn(move || {
            worker_step.wait();
            worker_step.wait();
            finish(action)
        });
        step.wait();
        filter(true);
        step.wait();
        worker.join().unwrap();
    } else {
        filter(true);
        finish(action);
    }
}

fn finish(action: Action) {
    io::stdout().write_all(ARMED.as_bytes()).unwrap();
    exit(if action().is_ok() { 0 } else { REFUSED })
}

fn skip(error: &io::Error) -> ! {
    eprintln!("{error}");
    exit(SKIPPED)
}
