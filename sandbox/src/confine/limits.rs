//! The kernel's limits on what a process may use.

use std::io;

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{SigSet, Signal};

/// Upper limits for this process.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// The size that a written file may reach.
    pub file_bytes: u64,
    /// How many descriptors may be open.
    pub descriptors: u64,
    /// The size of the address space. It is set only on Linux: on macOS the system's own
    /// mappings are larger than any useful limit.
    pub memory_bytes: u64,
}

impl Limits {
    /// Lowers the limits permanently. One that is already lower stays as it is.
    pub fn enforce(self) -> io::Result<()> {
        for (resource, limit) in [
            (Resource::RLIMIT_FSIZE, self.file_bytes),
            (Resource::RLIMIT_NOFILE, self.descriptors),
            #[cfg(target_os = "linux")]
            (Resource::RLIMIT_AS, self.memory_bytes),
        ] {
            let limit = limit.min(getrlimit(resource)?.0);
            setrlimit(resource, limit, limit)?;
        }
        Ok(())
    }
}

/// Makes a write past the file size limit fail with `EFBIG`, where `SIGXFSZ` would kill the
/// process. It holds for the calling thread and those that it starts.
pub fn survive_file_size_limit() -> io::Result<()> {
    Ok(SigSet::from(Signal::SIGXFSZ).thread_block()?)
}
