//! Stands in for both kernel filters where there are none.

use std::io;

use super::{Landlock, Seccomp};

pub(super) fn abi() -> io::Result<u32> {
    unsupported()
}

pub(super) fn enforce(_: &Landlock) -> io::Result<u32> {
    unsupported()
}

pub(super) fn probe() -> io::Result<()> {
    unsupported()
}

pub(super) fn install(_: &Seccomp) -> io::Result<()> {
    unsupported()
}

fn unsupported<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "only Linux has it"))
}
