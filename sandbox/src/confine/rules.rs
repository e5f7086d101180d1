//! The rules that a caller hands to the two kernel filters.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use super::{landlock, seccomp};
use crate::Dir;

/// Something that Landlock can permit beneath a folder.
///
/// Executing, truncating, making devices and using ports are not listed: they are always denied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Right {
    /// Read files and list folders.
    Read,
    /// Create, write, rename and remove files and folders. Under ABI 1
    /// a rename cannot leave its folder; nor, ever, gain rights by doing so.
    Write,
    /// Give a name to a symbolic link, FIFO or socket. Landlock does not
    /// tell renaming one from making one; [`Seccomp`] can.
    NameSpecial,
}

/// A Landlock domain in which all is denied that is not granted: every file
/// right, port and scope known to both the kernel and the `landlock` crate.
#[derive(Debug, Default)]
#[must_use]
pub struct Landlock<'a> {
    pub(super) grants: Vec<(&'a Dir, Right)>,
    pub(super) max_abi: Option<u32>,
}

impl<'a> Landlock<'a> {
    /// The kernel's Landlock ABI version, or why there is none.
    pub fn abi() -> io::Result<u32> {
        landlock::abi()
    }

    /// A domain that grants nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Permits `right` beneath `folder`. The grant follows the folder, not its path.
    pub fn grant(mut self, folder: &'a Dir, right: Right) -> Self {
        self.grants.push((folder, right));
        self
    }

    /// Uses nothing newer than this ABI, and so behaves as an older kernel would.
    pub fn max_abi(mut self, abi: u32) -> Self {
        self.max_abi = Some(abi);
        self
    }

    /// Enters the domain, and returns the ABI whose rights are now enforced.
    pub fn enforce(self) -> io::Result<u32> {
        landlock::enforce(&self)
    }
}

/// A test of a system call's argument: its low 32 bits, under `mask`, must equal `value`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Argument {
    /// Which argument, from 0.
    pub index: u8,
    /// The bits that count.
    pub mask: u32,
    /// What they must be.
    pub value: u32,
}

/// A seccomp allow-list. A call that it does not name kills the process,
/// and so does any call through another architecture's entry point.
#[derive(Debug, Default)]
#[must_use]
pub struct Seccomp {
    /// For each call, the alternatives; in each alternative, tests that must all hold.
    pub(super) allowed: BTreeMap<String, Vec<Vec<Argument>>>,
    pub(super) refused: BTreeSet<String>,
}

impl Seccomp {
    /// Says whether a filter can be installed here, and if not, why. Changes nothing.
    pub fn probe() -> io::Result<()> {
        seccomp::probe()
    }

    /// A list that allows nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows the call with this kernel name, whatever its arguments.
    pub fn allow(self, name: &str) -> Self {
        self.allow_if(name, &[])
    }

    /// Allows the call when all these tests hold. Each use for one name adds an alternative.
    pub fn allow_if(mut self, name: &str, tests: &[Argument]) -> Self {
        self.allowed.entry(name.into()).or_default().push(tests.into());
        self
    }

    /// Makes the call fail with `ENOSYS` instead of killing, unless it is also allowed.
    pub fn refuse(mut self, name: &str) -> Self {
        self.refused.insert(name.into());
        self
    }

    /// Filters every thread of the process from now on. A name that this
    /// architecture lacks is an error, and then nothing is installed.
    ///
    /// To be followed by another list, this one must allow `prctl` and `seccomp`.
    pub fn install(self) -> io::Result<()> {
        seccomp::install(&self)
    }
}
