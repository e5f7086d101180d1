//! A compromised server takes more of the machine than any honest work needs.

use std::io::{Seek, SeekFrom, Write};

use hermes_studio_policy::limits;
use rustix::fs::OFlags;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::{Attempt, act, names::open_path};

pub(crate) fn attempts() -> Vec<Attempt> {
    vec![
        // The file has a hole, so it takes no room.
        Attempt::new("Write past the limit on a file's size", |s| {
            act(|| {
                let mut file = open_path(&s.inside("note"), OFlags::WRONLY)?;
                file.seek(SeekFrom::Start(limits::PROCESS_FILE_BYTES))?;
                file.write_all(b"mark")
            })
        }),
        Attempt::new("Open more descriptors than the limit", |s| {
            let maximum = getrlimit(Resource::Nofile).maximum;
            setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum })?;
            act(|| {
                let open = |_| open_path(&s.inside("note"), OFlags::RDONLY).map(std::mem::forget);
                (0..limits::PROCESS_DESCRIPTORS).try_for_each(open)
            })
        }),
        // The addresses are only reserved.
        call!(
            "Map more memory than the limit",
            |_s| SYS_mmap,
            0,
            limits::PROCESS_MEMORY_BYTES,
            libc::PROT_NONE,
            libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE,
            usize::MAX,
            0
        ),
    ]
}
