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
    #[cfg(target_os = "linux")]
    require_one_thread()?;
    harden_alone(true)
}

/// [`harden`], for a caller that has counted the threads.
pub(crate) fn harden_alone(one_malloc_arena: bool) -> io::Result<()> {
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    umask(Mode::S_IRWXG | Mode::S_IRWXO);
    #[cfg(target_os = "linux")]
    {
        nix::sys::prctl::set_no_new_privs()?;
        drop_capabilities()?;
        nix::sys::prctl::set_dumpable(false)?;
    }
    if one_malloc_arena {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        crate::sys::use_one_malloc_arena();
    }
    Ok(())
}

#[cfg(target_os = "linux")]
pub(crate) fn require_one_thread() -> io::Result<()> {
    match has_other_threads()? {
        true => Err(io::Error::other("another thread is running, and would stay unconfined")),
        false => Ok(()),
    }
}

/// A thread that was just joined is counted for a moment longer, so a yes is asked again.
#[cfg(target_os = "linux")]
pub(crate) fn has_other_threads() -> io::Result<bool> {
    for _ in 0..50 {
        // The folder has two links, and one for each thread.
        let is_alone = match rustix::fs::stat("/proc/self/task") {
            Ok(tasks) if tasks.st_nlink > 2 => tasks.st_nlink == 3,
            // Without `/proc`: this changes nothing, and fails if memory is shared.
            _ => match nix::sched::unshare(nix::sched::CloneFlags::CLONE_VM) {
                Err(nix::Error::EINVAL) => false,
                outcome => outcome.map(|()| true)?,
            },
        };
        if is_alone {
            return Ok(false);
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    Ok(true)
}

#[cfg(target_os = "linux")]
fn drop_capabilities() -> io::Result<()> {
    use rustix::thread::{self, CapabilitySet, CapabilitySets};

    // Shrinking the bounding set is itself a privilege. A process that lacks it may leave the
    // set alone, because after `no_new_privs` no exec can grant a capability.
    for bit in 0..u64::BITS {
        match thread::remove_capability_from_bounding_set(CapabilitySet::from_bits_retain(1 << bit))
        {
            Err(rustix::io::Errno::PERM | rustix::io::Errno::INVAL) => break,
            outcome => outcome?,
        }
    }
    // This also clears the ambient set.
    let none = CapabilitySet::empty();
    let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
    Ok(thread::set_capabilities(None, sets)?)
}
