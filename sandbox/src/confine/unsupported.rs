//! The two kernel filters on systems that have neither. Every call fails.

use std::io;

use super::{Landlock, Seccomp};

impl Landlock<'_> {
    /// Fails: only Linux has Landlock.
    pub fn abi() -> io::Result<u32> {
        unsupported()
    }

    /// Fails: only Linux has Landlock.
    pub fn enforce(self) -> io::Result<u32> {
        unsupported()
    }

    pub(crate) fn restrict(self, _: u32) -> io::Result<u32> {
        unsupported()
    }
}

impl Seccomp {
    /// Fails: only Linux has seccomp.
    pub fn probe() -> io::Result<()> {
        unsupported()
    }

    /// Fails: only Linux has seccomp.
    pub fn install(self) -> io::Result<()> {
        unsupported()
    }

    pub(crate) fn compile(&self) -> io::Result<()> {
        unsupported()
    }

    pub(crate) fn load((): &()) -> io::Result<()> {
        unsupported()
    }
}

fn unsupported<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "only Linux has it"))
}
