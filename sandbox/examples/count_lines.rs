//! Counts the lines of each file in a folder, with no right to do anything else.
//!
//!     cargo run -p hermes-studio-sandbox --example count_lines -- sandbox/src

use std::{io, path::Path};

use hermes_studio_sandbox::{
    Dir, Resolver,
    confine::{self, Argument, Landlock, Right, Seccomp},
};

fn main() -> io::Result<()> {
    // SAFETY: this is the first statement of the program, so nothing owns a descriptor yet.
    #[allow(unsafe_code, reason = "only `main` can know that no descriptor is in use")]
    drop(unsafe { confine::take_inherited() });

    let path = std::env::args_os().nth(1).ok_or(io::Error::other("usage: count_lines FOLDER"))?;
    let folder = Dir::pin(Path::new(&path), Resolver::Openat2)?;
    confine::harden()?;
    Landlock::new().grant(&folder, Right::Read).enforce()?;
    let not_executable = Argument { index: 2, mask: libc::PROT_EXEC as u32, value: 0 };
    "openat2 fstat getdents64 read write close brk mremap munmap exit_group"
        .split(' ')
        .fold(Seccomp::new(), Seccomp::allow)
        .allow_if("mmap", &[not_executable])
        .refuse("fcntl")
        .refuse("sigaltstack")
        .install()?;

    for entry in folder.list()? {
        let name = entry.name.display();
        match folder.read(&entry.name) {
            Ok(bytes) => {
                let count = bytes.split_inclusive(|&byte| byte == b'\n').count();
                println!("{count:>8} {name}");
            }
            Err(error) => println!("{:>8} {name}: {error}", "-"),
        }
    }
    Ok(())
}
