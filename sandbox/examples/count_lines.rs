//! Counts the lines of each file in a folder, with no right to do anything else.
//!
//!     cargo run -p hermes-studio-sandbox --example count_lines -- sandbox/src

use std::io;

use hermes_studio_sandbox::Sandbox;
use hermes_studio_sandbox::confine::{Argument, Landlock, Seccomp};

fn main() -> io::Result<()> {
    let path = std::env::args_os().nth(1).ok_or(io::Error::other("usage: count_lines FOLDER"))?;
    // A list of its own is shorter than the preset's, and any other call kills.
    let not_executable = Argument { index: 2, mask: libc::PROT_EXEC as u32, value: 0 };
    let calls = "openat2 fstat getdents64 read write close brk mremap munmap exit_group"
        .split(' ')
        .fold(Seccomp::new(), Seccomp::allow)
        .allow_if("mmap", &[not_executable])
        .refuse("fcntl")
        .refuse("sigaltstack");
    let folder = Sandbox::with_rules(Landlock::new(), calls).read(&path).enter()?.dir(&path)?;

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
