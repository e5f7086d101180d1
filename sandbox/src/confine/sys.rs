//! Every `unsafe` block of the workspace's shipped code.

use std::os::fd::RawFd;
#[cfg(target_os = "linux")]
use std::{io, ptr::null};

pub(super) fn close_if_inherited(fd: RawFd) {
    // SAFETY: neither call touches memory, and `F_GETFD` only fails on a closed number. What is
    // closed lacks close-on-exec, so it came from the parent and no value in this process owns it.
    unsafe {
        let flags = libc::fcntl(fd, libc::F_GETFD);
        if flags >= 0 && flags & libc::FD_CLOEXEC == 0 {
            libc::close(fd);
        }
    }
}

#[cfg(target_os = "linux")]
pub(super) fn landlock_abi() -> io::Result<u32> {
    const VERSION: libc::c_ulong = 1;
    // SAFETY: with this flag the kernel reads no memory, and returns a version, not a descriptor.
    let answer =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, null::<u8>(), 0_usize, VERSION) };
    u32::try_from(answer).map_err(|_| io::Error::last_os_error())
}

/// Offers a null filter: a kernel that would take a real one gets as far as `EFAULT`.
#[cfg(target_os = "linux")]
pub(super) fn seccomp_probe() -> io::Result<()> {
    let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_TSYNC);
    // SAFETY: the kernel checks the null pointer and fails, so nothing is read or installed.
    unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, null::<u8>()) };
    match io::Error::last_os_error() {
        error if error.raw_os_error() == Some(libc::EFAULT) => Ok(()),
        error => Err(error),
    }
}

/// Before it adds arenas for threads, glibc's allocator counts processors by reading `/sys`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn use_one_malloc_arena() {
    // SAFETY: takes two integers, and the caller has checked that no other thread is allocating.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}
