//! Counts the lines of each file in a folder, with no right to do anything else.
//!
//!     cargo run -p hermes-studio-sandbox --example count_lines -- sandbox/src

use std::{
    error::Error,
    io::{BufRead, BufReader},
    path::Path,
};

use hermes_studio_sandbox::{
    Dir, Resolver,
    confine::{self, Argument, Landlock, Right, Seccomp},
};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: count_lines FOLDER")?;

    confine::close_inherited();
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
        match folder.open(&entry.name) {
            Ok(file) => {
                let mut lines = BufReader::new(file).split(b'\n');
                let count = lines.try_fold(0_u64, |count, line| line.map(|_| count + 1))?;
                println!("{count:>8} {name}");
            }
            Err(error) => println!("{:>8} {name}: {error}", "-"),
        }
    }
    Ok(())
}
