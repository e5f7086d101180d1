//! Start-up: from a path to an open studio in a confined process.
//!
//! It must run on the only thread, and before anything untrusted but `studio.toml` is read.

mod account;
mod file_system;
mod inboxes;
mod kernel;
pub mod layers;
mod location;
mod protected;
mod root;

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use hermes_studio_core::{Studio, inbox::Inbox};
use hermes_studio_policy::confine::areas::{Level, Purpose};
use hermes_studio_policy::confine::syscalls::Situation;
use hermes_studio_policy::{Access, Owner};
use hermes_studio_sandbox::Dir;
use hermes_studio_sandbox::confine::{self, Right};

pub use account::{become_owner, home, own_program};
pub use file_system::check_locks;
pub use inboxes::check_inboxes;
pub use kernel::Kernel;
pub use location::{locate, physical};
pub use protected::hermes_home_variable;
pub use root::{looks_public, pin_root};

/// What to do on a Linux kernel that lacks a layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// Do not start without seccomp, openat2 and Landlock ABI 3
    Strict,
    /// Apply every layer that the kernel has, and report the others
    BestEffort,
}

/// Why the process cannot start, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

impl StartError {
    /// No root is known. `other_way` is a clause that offers something besides `--root`.
    pub fn no_studio(other_way: &str) -> Self {
        Self(format!(
            "No studio was named. Pass `--root DIR`{other_way}. `hermes-studio init DIR` makes a \
             studio, and `hermes-studio --help` lists the commands."
        ))
    }
}

/// The last step of confinement, still to be taken.
#[derive(Debug)]
#[must_use = "threads can be started until the process is sealed"]
pub struct Seal(Option<Situation>);

impl Seal {
    /// Takes the calls that start threads away from every thread.
    /// Each must already be running its closure: one that is still starting would be killed.
    pub fn seal(self) -> Result<(), StartError> {
        let Some(situation) = self.0 else {
            return Ok(());
        };
        let sealed = Situation { sealed: true, ..situation };
        layers::seccomp(sealed).install().map_err(failed("seal the process"))
    }
}

/// Opens the studio at `root` and confines the process to its areas and these inboxes.
///
/// Files that this process has already opened stay usable; inherited ones are cut off.
pub fn start(
    root: &Path,
    inboxes: &[PathBuf],
    access: Access,
    mode: Mode,
) -> Result<(Studio, Seal), StartError> {
    start_with(root, inboxes, Purpose::Work(access), mode, Job::Command)
}

/// Like [`start`], for a process that serves a client. It also wipes the environment.
pub(crate) fn start_server(
    root: &Path,
    inboxes: &[PathBuf],
    access: Access,
    mode: Mode,
) -> Result<(Studio, Seal), StartError> {
    start_with(root, inboxes, Purpose::Work(access), mode, Job::Serve)
}

/// Like [`start`], with the rights of the owner's `import` from the folder `source`.
pub fn start_import(
    _: Owner,
    root: &Path,
    mode: Mode,
    source: &Dir,
) -> Result<(Studio, Seal), StartError> {
    start_with(root, &[], Purpose::Import, mode, Job::Import(source))
}

/// Like [`start`], with the rights of the owner's `erase`.
pub fn start_erase(_: Owner, root: &Path, mode: Mode) -> Result<(Studio, Seal), StartError> {
    start_with(root, &[], Purpose::Erase, mode, Job::Command)
}

#[derive(Clone, Copy)]
enum Job<'a> {
    Serve,
    Command,
    Import(&'a Dir),
}

fn start_with(
    root: &Path,
    inboxes: &[PathBuf],
    purpose: Purpose,
    mode: Mode,
    job: Job<'_>,
) -> Result<(Studio, Seal), StartError> {
    let (mut kernel, access) = (prepare(mode)?, purpose.access());
    let (root, path) = pin_root(root)?;
    check_locks(&root, &path, access)?;
    let user = nix::unistd::geteuid().as_raw();
    let inboxes = inboxes::open(&path, inboxes, access)?;
    let mut studio =
        Studio::open(root, &path, access).map_err(|refusal| StartError(refusal.to_string()))?;
    let seal = confine_process(&mut kernel, Some(&studio), &inboxes, purpose, job)?;
    file_system::check_grants(&studio, &path, user)?;
    studio.set_sandbox(kernel.report(access, &inboxes));
    inboxes.into_iter().for_each(|inbox| studio.add_inbox(inbox));
    Ok((studio, seal))
}

/// Confines the process to the files that it has already opened.
pub fn start_bare(mode: Mode) -> Result<Seal, StartError> {
    confine_process(&mut prepare(mode)?, None, &[], Purpose::Work(Access::ReadOnly), Job::Command)
}

/// Whether [`Mode::Strict`] starts on this kernel.
pub fn strict_works() -> bool {
    Kernel::probe().layers.level() != Level::Degraded
}

/// Checks the kernel, before anything is created.
fn prepare(mode: Mode) -> Result<Kernel, StartError> {
    let kernel = Kernel::probe();
    if kernel.layers.level() == Level::Degraded {
        let gaps = kernel.gaps.join(" ");
        if mode == Mode::Strict {
            return Err(StartError(format!(
                "The strict sandbox cannot be set up on this kernel. {gaps} \
                 To run with the layers that it has, pass `--sandbox best-effort`."
            )));
        }
        notice(format_args!("the sandbox is degraded. {gaps}"));
    }
    Ok(kernel)
}

/// Applies every available layer. If one of them fails, that is fatal in either mode.
fn confine_process(
    kernel: &mut Kernel,
    studio: Option<&Studio>,
    inboxes: &[Inbox],
    purpose: Purpose,
    job: Job<'_>,
) -> Result<Seal, StartError> {
    // The default hook reads files to print a backtrace, which would turn a panic into a kill.
    std::panic::set_hook(Box::new(|panic| log(format_args!("internal error: {panic}"))));
    confine::remove_fault_handlers().map_err(failed("reset the signal handlers"))?;

    let available = kernel.layers;
    let mut domain = layers::landlock(purpose, available, |path| studio?.pinned(path));
    if let Job::Import(source) = job {
        domain = domain.grant(source, Right::Read);
    }
    let domain = inboxes.iter().map(|inbox| &inbox.dir).fold(domain, layers::with_inbox);
    let starting =
        Situation { sealed: false, access: purpose.access(), openat2: available.openat2 };
    let mut sandbox = layers::sandbox(domain, starting);
    if !matches!(job, Job::Serve) {
        sandbox = sandbox.keep_all_env();
    }
    // `prepare` has refused a gap, unless the owner accepted it.
    if available.level() != Level::Strict {
        sandbox = sandbox.best_effort();
    }
    let confined = sandbox.enter().map_err(failed("confine the process"))?;
    kernel.layers.landlock_abi = confined.layers().landlock_abi;
    Ok(Seal(confined.layers().seccomp.then_some(starting)))
}

fn failed<E: fmt::Display>(step: &'static str) -> impl Fn(E) -> StartError {
    move |error| StartError(format!("Cannot {step}: {error}. Nothing runs half confined."))
}

static IS_MUTED: AtomicBool = AtomicBool::new(false);

/// Keeps a start that succeeds from writing anything.
pub fn mute_notices() {
    IS_MUTED.store(true, Ordering::Relaxed);
}

fn notice(message: fmt::Arguments) {
    if !IS_MUTED.load(Ordering::Relaxed) {
        log(message);
    }
}

/// Writes a line to stderr. A failure to write it is ignored.
pub fn log(message: fmt::Arguments) {
    let _ = writeln!(std::io::stderr(), "hermes-studio: {message}");
}
