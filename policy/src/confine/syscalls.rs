//! The system calls that the server may make. Any other kills it.
//!
//! A call is allowed if a row of [`ALLOWED`] applies and its argument passes the row's
//! test. A call with no row that applies fails with `ENOSYS` if it is in [`REFUSED`].

use self::When::{Always, NoOpenat2, Openat2, Starting, Writing};
use crate::Access;

/// What decides which rows apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Situation {
    /// Whether the threads have started. No request is read before that.
    pub sealed: bool,
    pub access: Access,
    /// Whether names are looked up by `openat2`.
    pub openat2: bool,
}

/// When a row applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum When {
    /// For the life of the process.
    Always,
    /// Unless the studio is open read-only.
    Writing,
    /// Where `openat2` works.
    Openat2,
    /// Where it does not, which `strict` never accepts.
    NoOpenat2,
    /// Until the seal.
    Starting,
}

impl When {
    /// Whether a row with this condition applies.
    pub fn holds(self, situation: Situation) -> bool {
        match self {
            Self::Always => true,
            Self::Writing => situation.access == Access::ReadWrite,
            Self::Openat2 => situation.openat2,
            Self::NoOpenat2 => !situation.openat2,
            Self::Starting => !situation.sealed,
        }
    }
}

/// A test of one argument: `argument[index] & mask == value`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Test {
    /// The test in words.
    pub says: &'static str,
    /// Which argument, from 0.
    pub index: u8,
    /// The bits that count.
    pub mask: u32,
    /// What they must be.
    pub value: u32,
}

/// One allowed call. Rows that share a name are alternatives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Allowed {
    /// The kernel's name for it, on x86-64 and arm64 alike.
    pub name: &'static str,
    pub when: When,
    /// What its arguments must all satisfy.
    pub tests: &'static [Test],
    /// Why the server needs it.
    pub reason: &'static str,
}

/// The allow-list.
#[rustfmt::skip]
pub const ALLOWED: &[Allowed] = &[
    row("read", Always, &[], "Requests, and the content of files"),
    row("write", Always, &[], "Replies, the log, and the content of new files"),
    row("close", Always, &[], "Releases a handle, and with it a lock"),
    row("openat2", Openat2, &[], "Every lookup, beneath a pinned folder"),
    row("openat", NoOpenat2, &[], "The descriptor-only resolver's lookups, in place of openat2"),
    row("fstat", Always, &[], "Checks what was opened; it takes no path"),
    row("getdents64", Always, &[], "Lists a folder"),
    row("lseek", Always, &[], "Lists a folder again, and moves within a ZIP"),
    row("flock", Always, &[], "Locks a project against other servers"),
    row("fsync", Always, &[], "Makes a write durable before it is acknowledged"),
    row("mkdirat", Writing, &[], "Makes the folders of projects, history and the journal"),
    row("renameat", Writing, &[], "Puts a staged file in place, atomically"),
    row("renameat2", Writing, &[EXCHANGE], "Swaps a staged file with the one in place, so that an editor's save is kept. Another flag would make a whiteout, which is a device"),
    row("unlinkat", Writing, &[], "Clears away what an unfinished commit left"),
    row("brk", Always, &[], "The allocator's heap"),
    row("mmap", Always, &[NOT_EXECUTABLE, ANONYMOUS], "The allocator's large blocks"),
    row("mremap", Always, &[], "Grows a large block without a copy"),
    row("munmap", Always, &[], "Returns a large block"),
    row("mprotect", Always, &[NOT_EXECUTABLE], "Guard pages of stacks; musl's allocator extends its records with it"),
    row("futex", Always, &[], "Threads wait for each other"),
    row("sched_yield", Always, &[], "The standard library's channels yield under contention"),
    row("clock_gettime", Always, &[], "The time, on machines whose clock the vDSO cannot read"),
    row("clock_nanosleep", Always, &[], "The pause before a lock or a non-blocking pipe is tried again"),
    row("nanosleep", Always, &[], "The same pause, as musl and glibc before 2.31 make it"),
    row("getrandom", Always, &[], "Seeds a thread's hash tables against crafted collisions"),
    row("restart_syscall", Always, &[], "The kernel resumes a timed wait with it after SIGSTOP and SIGCONT"),
    row("exit_group", Always, &[], "Ends the process"),

    row("clone", Starting, &[A_THREAD], "Starts the fixed threads"),
    row("rseq", Starting, &[], "glibc registers each new thread, and aborts if it cannot"),
    row("rt_sigaction", Starting, &[], "glibc installs its own handler along with the first thread"),
    row("rt_sigprocmask", Starting, &[], "libc blocks signals while it starts a thread"),
    row("sigaltstack", Starting, &[], "A new thread's stack for reporting a stack overflow"),
    row("sched_getaffinity", Starting, &[], "glibc reads it when a new thread asks where its stack is"),
    row("prctl", Starting, &[NO_NEW_PRIVS], "Precedes the installing of a filter"),
    row("prctl", Starting, &[SET_NAME], "Names a new thread"),
    row("seccomp", Starting, &[], "Installs the seal; a further filter can only take away"),
];

/// Calls that libraries try and can do without, each with who tries it.
#[rustfmt::skip]
pub const REFUSED: &[(&str, &str)] = &[
    ("clone3", "glibc then uses clone, whose flags a filter can read"),
    ("fcntl", "Debug builds check a descriptor before closing it"),
    ("getpid", "abort tries to signal its own process. Refused, it ends the process with a fault"),
    ("gettid", "The standard library's reports name the thread"),
    ("madvise", "Allocators hint at huge pages and at memory that they no longer need"),
    ("membarrier", "Dynamically linked musl registers for it when it starts a thread"),
    ("openat", "glibc reads tuning hints under /proc and /sys"),
    ("rt_sigaction", "abort resets the handler of its signal"),
    ("rt_sigprocmask", "abort unblocks its signal"),
    ("set_robust_list", "glibc offers it for each thread; no robust mutex is used"),
    ("sigaltstack", "The standard library takes down its signal stack at exit"),
    ("tgkill", "glibc's abort sends its signal with it"),
    ("tkill", "musl's abort does the same"),
    ("writev", "glibc reports a damaged heap with it, before it aborts"),
];

const NOT_EXECUTABLE: Test = test("no PROT_EXEC", 2, 0x4, 0);
const ANONYMOUS: Test = test("MAP_ANONYMOUS", 3, 0x20, 0x20);
/// The mask is `CLONE_THREAD` and every `CLONE_NEW*` flag that `clone` takes.
const A_THREAD: Test = test("CLONE_THREAD, no new namespace", 0, 0x7e03_0000, 0x1_0000);
const EXCHANGE: Test = test("RENAME_EXCHANGE alone", 4, u32::MAX, 2);
const NO_NEW_PRIVS: Test = test("PR_SET_NO_NEW_PRIVS", 0, u32::MAX, 38);
const SET_NAME: Test = test("PR_SET_NAME", 0, u32::MAX, 15);

#[rustfmt::skip]
const fn row(name: &'static str, when: When, tests: &'static [Test], reason: &'static str) -> Allowed {
    Allowed { name, when, tests, reason }
}

#[rustfmt::skip]
const fn test(says: &'static str, index: u8, mask: u32, value: u32) -> Test {
    Test { says, index, mask, value }
}
