//! Which layers this system has.

use std::{io, sync::OnceLock};

use super::{Landlock, Seccomp};
use crate::Resolver;

/// For each layer, that it works or why it does not.
#[derive(Debug)]
pub struct Support {
    /// See [`Landlock::abi`].
    pub landlock: io::Result<u32>,
    /// See [`Seccomp::probe`].
    pub seccomp: io::Result<()>,
    /// See [`Resolver::probe`].
    pub openat2: io::Result<()>,
}

impl Support {
    /// Asks the kernel, once in a process. So rules that were chosen by this answer
    /// get the same layers from [`Sandbox::enter`](crate::Sandbox::enter).
    pub fn probe() -> &'static Self {
        static SUPPORT: OnceLock<Support> = OnceLock::new();
        SUPPORT.get_or_init(|| Self {
            landlock: Landlock::abi(),
            seccomp: Seccomp::probe(),
            openat2: Resolver::Openat2.probe(),
        })
    }
}
