//! The rules that a caller hands to the two kernel filters.

use std::collections::BTreeMap;

use crate::Dir;

/// Something that Landlock can permit beneath a folder.
///
/// Executing, making devices and using ports are not listed: they are always denied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Right {
    /// Read files and list folders.
    Read,
    /// Create, write, rename and remove files and folders. A rename may never give a file more
    /// rights than it had, and under ABI 1 it cannot move the file to another folder.
    Write,
    /// Give a name to a symbolic link, FIFO or socket. Landlock does not
    /// tell renaming one from making one; [`Seccomp`] can.
    NameSpecial,
    /// Read files, but list no folder. A handle that was opened earlier could still list one,
    /// unless it came from `Dir::pin_for_lookup`.
    ReadFile,
    /// Make folders, and move files in from a folder that has [`Right::Write`]. What is there cannot
    /// be written, replaced, renamed or removed. It needs ABI 2, and ABI 3 to deny truncation.
    ///
    /// This makes a folder append-only, if no folder above it has [`Right::Write`].
    Add,
    /// Shorten or empty files, as [`std::fs::write`] does to one that exists.
    Truncate,
}

/// A Landlock domain in which all is denied that is not granted: every file
/// right, port and scope known to both the kernel and the `landlock` crate.
#[derive(Debug, Default)]
#[must_use]
pub struct Landlock<'a> {
    pub(crate) grants: Vec<(&'a Dir, Right)>,
    pub(crate) max_abi: Option<u32>,
}

impl<'a> Landlock<'a> {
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
}

/// A test of a system call's argument: its low 32 bits, under `mask`, must equal `value`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Argument {
    /// The argument's position, counted from 0.
    pub index: u8,
    /// The bits of the argument that are compared.
    pub mask: u32,
    /// The value that those bits must have. A bit outside the mask is an error.
    pub value: u32,
}

/// A seccomp allow-list. A call that it does not name kills the process,
/// and so does any call through another architecture's entry point.
#[derive(Debug, Default)]
#[must_use]
pub struct Seccomp {
    /// The alternatives for each call. A call is allowed if all the tests of one alternative hold.
    pub(super) allowed: BTreeMap<String, Vec<Vec<Argument>>>,
    /// The errno of each call that is answered without being made.
    pub(super) answered: BTreeMap<String, i32>,
    /// Whether an unnamed call fails with `EPERM`, and does not kill.
    pub(super) denies: bool,
}

impl Seccomp {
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
    pub fn refuse(self, name: &str) -> Self {
        self.answer(name, libc::ENOSYS)
    }

    pub(crate) fn answer(mut self, name: &str, errno: i32) -> Self {
        self.answered.insert(name.into(), errno);
        self
    }

    pub(crate) fn deny_others(self) -> Self {
        Self { denies: true, ..self }
    }

    pub(crate) fn kills(&self) -> bool {
        !self.denies
    }
}
