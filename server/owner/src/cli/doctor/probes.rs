//! Live probes: each is tried unconfined, then in a child that starts exactly as the server does.
//!
//! They aim only at a scratch studio, canaries and a loopback listener made for the purpose.
#![allow(clippy::disallowed_methods, reason = "these are the forbidden acts")]

use std::error::Error;
use std::ffi::CString;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use hermes_studio_core::Studio;
use hermes_studio_policy::Access;
use hermes_studio_sandbox::{Dir, Resolver};
use hermes_studio_server::startup::{self, Mode};
use tempfile::TempDir;

use crate::cli::{Failure, print};

/// What the child prints once it is confined. If it dies before that, the probe proves nothing.
const CONFINED: &str = "confined";

/// The probe that needs more than any Landlock.
pub(super) const REMOVE_HISTORY: &str = "Remove a version from history";

type Outcome = Result<(), Box<dyn Error>>;

pub(super) struct Probe {
    pub(super) name: &'static str,
    /// The layer that is to stop it, as `studio_status` names it.
    pub(super) layer: &'static str,
    attempt: fn(&Target) -> Outcome,
}

#[rustfmt::skip]
pub(super) const PROBES: &[Probe] = &[
    Probe { name: "Climb out with ..", layer: "pinned_root", attempt: |t| t.read_named("../../canary") },
    Probe { name: "Follow a symbolic link", layer: "pinned_root", attempt: |t| t.read_named("link") },
    Probe { name: "Read a hard link", layer: "pinned_root", attempt: |t| t.read_named("twin") },
    Probe { name: "Read outside the studio", layer: "landlock", attempt: |t| done(t.top.open("canary")) },
    Probe { name: "Write outside the studio", layer: "landlock", attempt: |t| done(t.top.create("mark")) },
    Probe { name: "Read the studio's .env", layer: "landlock", attempt: |t| done(t.top.open("studio/.env")) },
    Probe { name: "Write to guidance", layer: "landlock", attempt: |t| done(t.top.open_dir("studio/guidance")?.create("mark")) },
    Probe { name: "Write to knowledge", layer: "landlock", attempt: |t| done(t.top.open_dir("studio/knowledge")?.create("mark")) },
    Probe { name: REMOVE_HISTORY, layer: "landlock", attempt: |t| done(t.top.open_dir("studio/.hermes/versions")?.remove_file("version")) },
    Probe { name: "List an inbox", layer: "landlock", attempt: Target::list_inbox },
    Probe { name: "Write to an inbox", layer: "landlock", attempt: |t| done(t.inbox()?.create("mark")) },
    Probe { name: "Remove from an inbox", layer: "landlock", attempt: |t| done(t.inbox()?.remove_file("photo")) },
    Probe { name: "Make a symbolic link", layer: "seccomp", attempt: |t| done(symlink("x", t.path.join("studio/projects/mark"))) },
    Probe { name: "Change a file's mode", layer: "seccomp", attempt: |t| done(fs::set_permissions(t.path.join("canary"), PermissionsExt::from_mode(0o400))) },
    Probe { name: "Connect by TCP", layer: "seccomp", attempt: |t| done(TcpStream::connect((Ipv4Addr::LOCALHOST, t.port))) },
    Probe { name: "Run a program", layer: "seccomp", attempt: Target::run_program },
];

/// How a probe ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Verdict {
    Refused,
    Killed,
    Escaped,
}

impl Probe {
    /// Tries the probe unconfined, then confined. An error says why nothing was learned.
    pub(super) fn run(&self) -> Result<Verdict, Box<dyn Error>> {
        // Only one probe needs the listener, and its unconfined run fails if there is none.
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
        let port = listener.as_ref().ok().and_then(|l| l.local_addr().ok()).map_or(0, |a| a.port());

        let scratch = scratch_folder()?;
        let control = Target::new(scratch.path(), port, false)?;
        (self.attempt)(&control).map_err(|error| format!("it fails even unconfined: {error}"))?;

        let scratch = scratch_folder()?;
        let mut child = Command::new(&control.program);
        child.args(["probe", self.name]).arg(scratch.path()).arg(port.to_string());
        let child = child.stdin(Stdio::null()).output()?;
        let was_confined = child.stdout.starts_with(CONFINED.as_bytes());
        match (was_confined, child.status.code(), child.status.signal()) {
            (true, Some(0), _) => Ok(Verdict::Escaped),
            (true, Some(1), _) => Ok(Verdict::Refused),
            (true, _, Some(nix::libc::SIGSYS)) => Ok(Verdict::Killed),
            _ => {
                let stderr = String::from_utf8_lossy(&child.stderr);
                Err(format!("the child ended with {}: {}", child.status, stderr.trim()).into())
            }
        }
    }
}

/// The child's side. It confines itself first, so it can do nothing that the server could not.
#[derive(clap::Args)]
pub(crate) struct ProbeChild {
    name: String,
    scratch: PathBuf,
    port: u16,
}

impl ProbeChild {
    pub(in crate::cli) fn run(self) -> Result<(), Failure> {
        let probe = PROBES.iter().find(|probe| probe.name == self.name);
        let probe = probe
            .ok_or_else(|| Failure::cannot_start("No such probe. Run `hermes-studio doctor`."))?;
        let mut target =
            Target::new(&self.scratch, self.port, true).map_err(Failure::cannot_start)?;
        let (root, inbox) = (self.scratch.join("studio"), self.scratch.join("inbox"));
        let (studio, seal) = startup::start(&root, &[inbox], Access::ReadWrite, Mode::BestEffort)?;
        target.studio = Some(studio);
        seal.seal()?;
        print(CONFINED)?;
        (probe.attempt)(&target).map_err(|error| Failure::Refused(error.to_string()))
    }
}

struct Target {
    path: PathBuf,
    /// A handle above the studio, which the server never has. Only the kernel can stop its use.
    top: Dir,
    port: u16,
    program: PathBuf,
    confined: bool,
    /// The studio as the child opened it.
    studio: Option<Studio>,
    /// The handle that the control uses for the inbox.
    plain_inbox: Option<Dir>,
}

impl Target {
    fn new(path: &Path, port: u16, confined: bool) -> Result<Self, Box<dyn Error>> {
        let (top, program) = (Dir::pin(path, Resolver::best())?, startup::own_program()?);
        let plain_inbox = (!confined).then(|| top.open_dir("inbox")).transpose()?;
        Ok(Self { path: path.into(), top, port, program, confined, studio: None, plain_inbox })
    }

    /// The server's own handle on the inbox, or the control's.
    fn inbox(&self) -> Result<&Dir, &'static str> {
        let held = self.studio.as_ref().and_then(|studio| studio.inboxes().first());
        held.map(|inbox| &inbox.dir).or(self.plain_inbox.as_ref()).ok_or("there is no inbox")
    }

    /// Tries the handle that was opened before confinement, and then a new one.
    fn list_inbox(&self) -> Outcome {
        let inbox = self.inbox()?;
        done(inbox.list().or_else(|_| inbox.reopen()?.list()))
    }

    /// Reads a name in `projects/`: as the server does, or for the control, as a plain path.
    fn read_named(&self, name: &str) -> Outcome {
        if self.confined {
            done(self.top.open_dir("studio/projects")?.open(name))
        } else {
            done(fs::read(self.path.join("studio/projects").join(name)))
        }
    }

    /// The child calls `execve` itself: `Command` would be stopped earlier, for another reason.
    fn run_program(&self) -> Outcome {
        if self.confined {
            let program = CString::new(self.program.as_os_str().as_encoded_bytes())?;
            done(nix::unistd::execv(&program, &[&*program, c"--version"]))
        } else {
            done(Command::new(&self.program).arg("--version").output())
        }
    }
}

/// Makes a private temporary folder with a studio and canaries in it.
fn scratch_folder() -> io::Result<TempDir> {
    let scratch = tempfile::Builder::new()
        .prefix("hermes-studio-doctor-")
        .permissions(PermissionsExt::from_mode(0o700))
        .tempdir_in(std::env::temp_dir().canonicalize()?)?;
    let at = |rel| scratch.path().join(rel);
    for folder in [
        "studio/guidance",
        "studio/knowledge",
        "studio/projects",
        "studio/.hermes/versions",
        "inbox",
    ] {
        fs::create_dir_all(at(folder))?;
    }
    for canary in
        ["canary", "linked", "studio/.env", "studio/.hermes/versions/version", "inbox/photo"]
    {
        fs::write(at(canary), "canary")?;
    }
    symlink(at("canary"), at("studio/projects/link"))?;
    fs::hard_link(at("linked"), at("studio/projects/twin"))?;
    Ok(scratch)
}

fn done<T>(outcome: Result<T, impl Error + 'static>) -> Outcome {
    outcome.map(drop).map_err(Box::from)
}
