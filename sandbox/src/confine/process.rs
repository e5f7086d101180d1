//! What any process can give up without a kernel filter.

use std::io;

use nix::sys::{
    resource::{Resource, setrlimit},
    stat::{Mode, umask},
};

/// Turns off core dumps and makes new files private. On Linux it also drops every
/// capability, forbids gaining privileges, and bars the same user's debuggers.
///
/// A process that runs as root keeps its user id, but from then on obeys file modes like any other.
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
    crate::sys::use_one_malloc_arena();
    Ok(())
}

/// Fails if the process has a second thread. Without `/proc` it cannot tell, and succeeds.
#[cfg(target_os = "linux")]
#[allow(clippy::disallowed_methods, reason = "runs before confinement")]
pub(crate) fn require_one_thread() -> io::Result<()> {
    match std::fs::read_dir("/proc/self/task").map(Iterator::count) {
        Ok(2..) => Err(io::Error::other("another thread is running, and would stay unconfined")),
        _ => Ok(()),
    }
}

#[cfg(target_os = "linux")]
fn drop_capabilities() -> Result<(), caps::errors::CapsError> {
    use caps::{CapSet, Capability};

    // Shrinking the bounding set is itself a privilege. A process that lacks it may leave the
    // set alone, because after `no_new_privs` no exec can grant a capability.
    if caps::has_cap(None, CapSet::Effective, Capability::CAP_SETPCAP)? {
        caps::clear(None, CapSet::Bounding)?;
    }
    // Clearing these two sets also clears the effective and the ambient set.
    caps::clear(None, CapSet::Inheritable)?;
    caps::clear(None, CapSet::Permitted)
}
