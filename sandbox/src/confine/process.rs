//! What any process can give up without a kernel filter.

use std::{io, os::fd::RawFd};

use nix::sys::{
    resource::{Resource, setrlimit},
    stat::{Mode, umask},
};

use super::sys;

/// Linux's default ceiling on descriptor numbers, `fs.nr_open`.
const DESCRIPTOR_CEILING: RawFd = 1 << 20;

/// Closes every descriptor above 2 that the parent process left open.
///
/// They are known by lacking close-on-exec, which the standard library and this crate set on all
/// that they open. Call it before adopting an inherited descriptor or running C code that opens one.
pub fn close_inherited() {
    let open = listed_descriptors().unwrap_or_else(|_| (0..DESCRIPTOR_CEILING).collect());
    for fd in open.into_iter().filter(|&fd| fd > 2) {
        sys::close_if_inherited(fd);
    }
}

/// Turns off core dumps and makes new files private. On Linux it also drops every
/// capability, forbids gaining privileges, and bars the same user's debuggers.
///
/// A process of root's keeps its user id, and from then on obeys file modes like any other.
pub fn harden() -> io::Result<()> {
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    umask(Mode::S_IRWXG | Mode::S_IRWXO);
    #[cfg(target_os = "linux")]
    {
        require_one_thread()?;
        nix::sys::prctl::set_no_new_privs()?;
        drop_capabilities().map_err(io::Error::other)?;
        nix::sys::prctl::set_dumpable(false)?;
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    sys::use_one_malloc_arena();
    Ok(())
}

/// Fails if a second thread is seen. Without `/proc` none can be.
#[cfg(target_os = "linux")]
#[allow(clippy::disallowed_methods, reason = "runs before confinement")]
pub(super) fn require_one_thread() -> io::Result<()> {
    match std::fs::read_dir("/proc/self/task").map(Iterator::count) {
        Ok(2..) => Err(io::Error::other("another thread is running, and would stay unconfined")),
        _ => Ok(()),
    }
}

#[cfg(target_os = "linux")]
fn drop_capabilities() -> Result<(), caps::errors::CapsError> {
    use caps::{CapSet, Capability};

    // Shrinking the bounding set is itself a privilege. Without
    // it the set is moot, as no exec can grant anything any more.
    if caps::has_cap(None, CapSet::Effective, Capability::CAP_SETPCAP)? {
        caps::clear(None, CapSet::Bounding)?;
    }
    // The effective and ambient sets empty with these two.
    caps::clear(None, CapSet::Inheritable)?;
    caps::clear(None, CapSet::Permitted)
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
