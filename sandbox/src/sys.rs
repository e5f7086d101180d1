//! The calls that no dependency wraps safely.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
#[cfg(target_os = "linux")]
use std::ptr::null;

/// Linux's default ceiling on descriptor numbers, `fs.nr_open`.
const DESCRIPTOR_CEILING: RawFd = 1 << 20;

/// Takes ownership of every descriptor above 2 that the parent process left open. Drop the result
/// to close them.
///
/// They are recognised by lacking close-on-exec, which the standard library and this crate set on
/// every descriptor that they open.
///
/// # Safety
///
/// Nothing in the process may own or use a descriptor above 2 that lacks close-on-exec, and no
/// other thread may open one during the call. Both hold at the start of `main`, unless a library's
/// initialiser has opened such a descriptor. Call it once: a second call returns the same ones.
#[must_use = "the descriptors are closed when they are dropped"]
pub unsafe fn take_inherited() -> Vec<OwnedFd> {
    // SAFETY: each is open and lacks close-on-exec, so the caller guarantees it has no other owner.
    inherited().into_iter().map(|fd| unsafe { OwnedFd::from_raw_fd(fd) }).collect()
}

/// Points each inherited descriptor at nothing. Unlike closing it, that is sound even if something
/// owns it, since its number cannot come to mean another file.
pub(crate) fn cut_off_inherited(inherited: Vec<RawFd>) -> io::Result<()> {
    if inherited.is_empty() {
        return Ok(());
    }
    // A pipe that has no reader can be neither read nor written. `/dev/null` may not exist.
    let (_, nothing) = io::pipe()?;
    for fd in inherited {
        // SAFETY: `dup2` touches no memory, and the number stays open for whoever holds it.
        if unsafe { libc::dup2(nothing.as_raw_fd(), fd) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// The open descriptors above 2 that lack close-on-exec.
pub(crate) fn inherited() -> Vec<RawFd> {
    let mut open = listed_descriptors().unwrap_or_else(|_| (0..DESCRIPTOR_CEILING).collect());
    // SAFETY: `F_GETFD` touches no memory, and gives -1, with every flag set, for a closed number.
    open.retain(|&fd| fd > 2 && unsafe { libc::fcntl(fd, libc::F_GETFD) } & libc::FD_CLOEXEC == 0);
    open
}

#[allow(clippy::disallowed_methods, reason = "runs before confinement")]
fn listed_descriptors() -> io::Result<Vec<RawFd>> {
    let folder = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };
    let mut open = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        open.extend(entry?.file_name().to_str().and_then(|name| name.parse::<RawFd>().ok()));
    }
    Ok(open)
}

/// Removes each `NAME=value` that `keep` turns down, and zeroes its bytes. [`std::env::remove_var`]
/// leaves those in memory, and in `/proc/PID/environ`. The caller must be the only thread.
pub(crate) fn retain_variables(keep: impl Fn(&[u8]) -> bool) {
    #[cfg(not(target_os = "macos"))]
    unsafe extern "C" {
        static mut environ: *mut *mut libc::c_char;
    }
    // SAFETY: the list is null, or ends with a null pointer. Its strings end with a NUL, and are
    // writable, since only unsafe code can call `putenv`. No other thread looks at either.
    unsafe {
        #[cfg(target_os = "macos")]
        let environ = *libc::_NSGetEnviron();
        let (mut next, mut kept) = (environ, environ);
        while !next.is_null() && !(*next).is_null() {
            let entry = next.replace(std::ptr::null_mut());
            if !keep(std::ffi::CStr::from_ptr(entry).to_bytes()) {
                entry.write_bytes(0, libc::strlen(entry));
            } else {
                kept.write(entry);
                kept = kept.add(1);
            }
            next = next.add(1);
        }
    }
}

/// Lets a segmentation fault or a bus error end the process as what it is.
///
/// The standard library's handler makes system calls that a filter need not allow, and the fault
/// would then be reported as `SIGSYS`. The price is its message about a stack overflow.
pub fn remove_fault_handlers() -> io::Result<()> {
    use nix::sys::signal::{SigHandler, Signal, signal};

    for fault in [Signal::SIGSEGV, Signal::SIGBUS] {
        // SAFETY: the default action runs no code of this process, and the old handler is not used.
        unsafe { signal(fault, SigHandler::SigDfl) }?;
    }
    Ok(())
}

#[cfg(target_os = "linux")]
pub(crate) fn landlock_abi() -> io::Result<u32> {
    const VERSION: libc::c_ulong = 1;
    // SAFETY: with this flag the kernel reads no memory, and returns a version, not a descriptor.
    let answer =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, null::<u8>(), 0_usize, VERSION) };
    u32::try_from(answer).map_err(|_| io::Error::last_os_error())
}

/// Tries to install a null filter. A kernel that would accept a real one fails with `EFAULT`.
#[cfg(target_os = "linux")]
pub(crate) fn seccomp_probe() -> io::Result<()> {
    let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_TSYNC);
    // SAFETY: the kernel checks the null pointer and fails, so nothing is read or installed.
    unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, null::<u8>()) };
    match io::Error::last_os_error() {
        error if error.raw_os_error() == Some(libc::EFAULT) => Ok(()),
        error => Err(error),
    }
}

/// Keeps glibc's allocator to one arena: before adding more, it would read `/sys` to count CPUs.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn use_one_malloc_arena() {
    // SAFETY: takes two integers, and the caller has checked that no other thread is allocating.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}
