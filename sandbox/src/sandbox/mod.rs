//! The one call that applies every layer.

mod error;
mod folders;
pub(crate) mod preset;

use std::fmt;
use std::path::{Path, PathBuf};

use crate::confine::{self, Argument, Landlock, Limits, Seccomp, Support};
use crate::{Dir, Error, Resolver, sys};
pub use error::EnterError;
use folders::{Access, Folder};

/// The first Landlock ABI that can deny truncation, without which no folder is truly read-only.
const STRICT_ABI: u32 = 3;

/// What a process keeps when it gives up everything else.
///
/// A folder's path may be relative or lead through links. It is looked up once, by
/// [`enter`](Self::enter), and the grant then follows the folder.
#[derive(Debug)]
#[must_use = "nothing is confined until `enter`"]
pub struct Sandbox<'a> {
    folders: Vec<(PathBuf, Access)>,
    landlock: Landlock<'a>,
    seccomp: Seccomp,
    limits: Option<Limits>,
    /// The variables that stay, or `None` for all.
    variables: Option<Vec<String>>,
    strict: bool,
}

impl<'a> Sandbox<'a> {
    /// A sandbox with no folder, and with the system calls that `std`, threads and tokio need.
    ///
    /// Any other call fails with [`PermissionDenied`](std::io::ErrorKind::PermissionDenied). That
    /// rules out the network, programs, links, executable memory, signals to other processes, and
    /// changing a file's mode, owner or times.
    ///
    /// One call differs. [`File::set_permissions`](std::fs::File::set_permissions) **succeeds and
    /// changes nothing**, because [`std::fs::copy`] would fail with it. So it cannot make an
    /// existing file private: [`Dir::replace`] does, and every new file is. `.allow("fchmod")`
    /// makes the call real, for every file that the user owns and the process can read.
    pub fn stdio_server() -> Self {
        Self::with_rules(Landlock::new(), preset::stdio_server())
    }

    /// A sandbox for a program that pins its own folders and lists its own system calls.
    /// These rules are enforced as they are given.
    pub fn with_rules(landlock: Landlock<'a>, seccomp: Seccomp) -> Self {
        let variables = Some(Vec::new());
        Self { folders: Vec::new(), landlock, seccomp, limits: None, variables, strict: true }
    }

    /// Lets everything beneath `folder` be read and listed.
    pub fn read(self, folder: impl AsRef<Path>) -> Self {
        self.folder(folder.as_ref(), Access::Read)
    }

    /// Lets files and folders beneath `folder` be read, made, changed, renamed and removed.
    pub fn write(self, folder: impl AsRef<Path>) -> Self {
        self.folder(folder.as_ref(), Access::Write)
    }

    /// Lets `folder` be read and gain new files and folders. Nothing in it can be written,
    /// emptied, replaced, renamed or removed.
    ///
    /// Add a file with [`Dir::add`], which writes it in the subfolder `.staging` and moves it in.
    /// [`std::fs::write`] fails here, and leaves a new name as an empty file.
    pub fn append_only(self, folder: impl AsRef<Path>) -> Self {
        self.folder(folder.as_ref(), Access::AppendOnly)
    }

    /// Also allows the system call with this kernel name.
    pub fn allow(self, call: &str) -> Self {
        self.allow_if(call, &[])
    }

    /// Also allows the system call when all these tests hold.
    pub fn allow_if(self, call: &str, tests: &[Argument]) -> Self {
        Self { seccomp: self.seccomp.allow_if(call, tests), ..self }
    }

    /// Keeps this environment variable. The others are removed, and their bytes zeroed.
    pub fn keep_env(mut self, name: &str) -> Self {
        self.variables.iter_mut().for_each(|kept| kept.push(format!("{name}=")));
        self
    }

    /// Keeps the whole environment, with any secret in it.
    pub fn keep_all_env(self) -> Self {
        Self { variables: None, ..self }
    }

    /// Also limits file size, descriptors and memory. A write past the limit fails with `EFBIG`.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// Goes on without the layers that the system lacks, which [`Layers::missing`] then names.
    /// A layer that exists and fails is still an error.
    pub fn best_effort(self) -> Self {
        Self { strict: false, ..self }
    }

    /// Confines the process for good. Call it before any thread starts.
    ///
    /// It pins the folders, cuts off inherited descriptors, wipes the environment, gives up
    /// privileges and core dumps, sets the umask to 077, and enforces Landlock and then seccomp.
    ///
    /// Files that Rust has already opened stay usable. A descriptor above 2 that lacks
    /// close-on-exec counts as inherited: its number stays taken, but it leads nowhere.
    ///
    /// # Errors
    ///
    /// After [`EnterError::Failed`] the process may be half confined, and must exit.
    /// Every other error comes before the first layer.
    pub fn enter(self) -> Result<Confined, EnterError> {
        #[cfg(target_os = "linux")]
        if confine::has_other_threads().map_err(failed("count the threads"))? {
            return Err(EnterError::ThreadRunning);
        }
        let mut layers = Layers::available(self.landlock.max_abi);
        if self.strict && !layers.missing.is_empty() {
            return Err(EnterError::Unsupported(layers.missing));
        }
        let filter = layers.seccomp.then(|| self.seccomp.compile()).transpose();
        let filter = filter.map_err(EnterError::SystemCall)?;
        let resolver = if layers.openat2 { Resolver::Openat2 } else { Resolver::Walk };
        let inherited = sys::inherited();
        let folders = folders::pin(self.folders, resolver, &self.landlock)?;

        sys::cut_off_inherited(inherited).map_err(failed("cut off the inherited descriptors"))?;
        // Printing a backtrace takes calls for which a list that kills would end the process.
        let kills = self.seccomp.kills();
        sys::retain_variables(|entry| match &self.variables {
            Some(kept) => kept.iter().any(|name| entry.starts_with(name.as_bytes())),
            None => !(kills && entry.starts_with(b"RUST_BACKTRACE=")),
        });
        confine::harden_alone(kills).map_err(failed("drop privileges"))?;
        if let Some(limits) = self.limits {
            let set = limits.enforce().and_then(|()| confine::survive_file_size_limit());
            set.map_err(failed("set the resource limits"))?;
        }
        if let Some(abi) = layers.landlock_abi {
            let domain = folders.iter().fold(self.landlock, |domain, it| it.grant(domain));
            layers.landlock_abi = Some(domain.restrict(abi).map_err(failed("enforce Landlock"))?);
        }
        if let Some(filter) = filter {
            Seccomp::load(&filter).map_err(failed("install the seccomp filter"))?;
        }
        Ok(Confined { folders, layers })
    }

    fn folder(mut self, path: &Path, access: Access) -> Self {
        self.folders.push((path.into(), access));
        self
    }
}

fn failed(step: &'static str) -> impl Fn(std::io::Error) -> EnterError {
    move |cause| EnterError::Failed { step, cause }
}

/// The folders and layers of a confined process. Dropping it lifts nothing.
#[derive(Debug)]
pub struct Confined {
    folders: Vec<Folder>,
    layers: Layers,
}

impl Confined {
    /// A new handle on a folder, by the path that [`Sandbox`] was given.
    pub fn dir(&self, path: impl AsRef<Path>) -> Result<Dir, Error> {
        let path = path.as_ref();
        let named = self.folders.iter().filter(|folder| folder.path == path);
        let folder = named.max_by_key(|folder| folder.access);
        folder.ok_or_else(|| Error::NotGranted(path.into()))?.dir.reopen()
    }

    /// The layers in force.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }
}

/// Which layers are in force. It displays as one line for a log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layers {
    /// The Landlock ABI whose rights are enforced, if any.
    pub landlock_abi: Option<u32>,
    /// Whether system calls are filtered.
    pub seccomp: bool,
    /// Whether the handles use [`Resolver::Openat2`].
    pub openat2: bool,
    /// Each layer that is lacking, and why. It is empty but for [`Sandbox::best_effort`].
    pub missing: Vec<String>,
}

impl Layers {
    fn available(max_abi: Option<u32>) -> Self {
        let Support { landlock, seccomp, openat2 } = Support::probe();
        let landlock_abi = landlock.as_ref().ok().map(|&abi| abi.min(max_abi.unwrap_or(abi)));
        let old = landlock_abi.filter(|&abi| abi < STRICT_ABI).map(|abi| {
            format!("Landlock has ABI {abi}, and needs {STRICT_ABI} (Linux 6.2) to deny truncation")
        });
        let causes = [
            ("Landlock", landlock.as_ref().err()),
            ("seccomp", seccomp.as_ref().err()),
            ("openat2", openat2.as_ref().err()),
        ];
        let absent = causes
            .into_iter()
            .filter_map(|(name, cause)| Some(format!("{name} is unavailable ({})", cause?)));
        let missing = old.into_iter().chain(absent).collect();
        Self { landlock_abi, seccomp: seccomp.is_ok(), openat2: openat2.is_ok(), missing }
    }
}

impl fmt::Display for Layers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.landlock_abi {
            Some(abi) if self.missing.is_empty() => {
                write!(f, "strict: Landlock ABI {abi}, seccomp, openat2")
            }
            _ => write!(f, "degraded: {}", self.missing.join("; ")),
        }
    }
}
