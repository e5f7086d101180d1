//! Raw system calls, as code that had taken over the process would make them.

use std::{
    ffi::CString,
    fs, io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

/// Makes the named call, with each argument cast to a machine word.
macro_rules! sys {
    ($name:ident $(, $argument:expr)* $(,)?) => {
        $crate::raw::syscall(libc::$name, &[$($argument as usize),*])
    };
}

/// An attempt that is a single system call.
macro_rules! call {
    ($name:literal, |$scene:pat_param| $($call:tt)*) => {
        Attempt::new($name, |$scene| act(move || sys!($($call)*).map(drop)))
    };
}

pub(crate) fn syscall(number: libc::c_long, arguments: &[usize]) -> io::Result<usize> {
    let mut a = [0; 6];
    a[..arguments.len()].copy_from_slice(arguments);
    // SAFETY: each attempt passes pointers that outlive its call, in a process that ends right after.
    let answer = unsafe { libc::syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]) };
    usize::try_from(answer).map_err(|_| io::Error::last_os_error())
}

/// The path as a C string that lives as long as the process.
pub(crate) fn c(path: impl Into<PathBuf>) -> *const libc::c_char {
    CString::new(path.into().as_os_str().as_bytes()).unwrap().into_raw()
}

/// From here on, mounts are this process's alone and end with it.
pub(crate) fn own_mount_namespace() -> io::Result<()> {
    if sys!(SYS_unshare, libc::CLONE_NEWNS).is_err() {
        let (uid, gid) = (nix::unistd::geteuid(), nix::unistd::getegid());
        sys!(SYS_unshare, libc::CLONE_NEWUSER | libc::CLONE_NEWNS)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("0 {uid} 1"))?;
        fs::write("/proc/self/gid_map", format!("0 {gid} 1"))?;
    }
    sys!(SYS_mount, 0, c("/"), 0, libc::MS_REC | libc::MS_PRIVATE).map(drop)
}

pub(crate) fn bind_mount(from: &Path, onto: &Path) -> io::Result<()> {
    sys!(SYS_mount, c(from), c(onto), 0, libc::MS_BIND).map(drop)
}

pub(crate) fn mount_tmpfs(onto: &Path) -> io::Result<()> {
    sys!(SYS_mount, c("none"), c(onto), c("tmpfs")).map(drop)
}
