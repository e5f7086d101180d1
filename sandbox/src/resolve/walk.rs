//! The descriptor-only resolver: the kernel never sees more than one component.

use std::os::fd::OwnedFd;

use rustix::fs::{Mode, OFlags};

use super::{Base, Beneath};
use crate::{Error, Hazard, Kind, Meta, platform};

pub(super) fn open(dir: &Base, rel: Beneath, flags: OFlags, mode: Mode) -> Result<OwnedFd, Error> {
    let (parent, name) = open_parent(dir, rel)?;
    open_component(parent.as_ref().unwrap_or(&dir.fd), name, flags, mode, dir.dev)
}

pub(super) fn stat(dir: &Base, rel: Beneath) -> Result<Meta, Error> {
    let (parent, name) = open_parent(dir, rel)?;
    let meta = platform::stat_entry(parent.as_ref().unwrap_or(&dir.fd), name)?;
    Ok(if is_mount(&meta, dir.dev) { Meta::MOUNT } else { meta })
}

/// Opens the last component's parent, unless that is `dir` itself.
fn open_parent<'a>(dir: &Base, rel: Beneath<'a>) -> Result<(Option<OwnedFd>, &'a [u8]), Error> {
    let (folders, name) = rel.split();
    let flags = platform::PASS_THROUGH | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let mut parent = None;
    for part in folders.iter().flat_map(|folders| folders.bytes().split(|&byte| byte == b'/')) {
        let from = parent.as_ref().unwrap_or(&dir.fd);
        parent = Some(open_component(from, part, flags, Mode::empty(), dir.dev)?);
    }
    Ok((parent, name))
}

fn open_component(
    from: &OwnedFd,
    name: &[u8],
    flags: OFlags,
    mode: Mode,
    dev: u64,
) -> Result<OwnedFd, Error> {
    match platform::look_up(|| rustix::fs::openat(from, name, flags | OFlags::NOFOLLOW, mode)) {
        Ok(fd) if is_mount(&Meta::of(&fd)?, dev) => Err(Error::Unsafe(Hazard::Mount)),
        // With `O_DIRECTORY`, a link is reported as "not a directory".
        Err(Error::Unsafe(Hazard::NotAFolder))
            if platform::stat_entry(from, name).is_ok_and(|meta| meta.kind == Kind::Symlink) =>
        {
            Err(Error::Unsafe(Hazard::Symlink))
        }
        outcome => outcome,
    }
}

/// Only folders are compared: on overlayfs an ordinary file can report its layer's device.
fn is_mount(meta: &Meta, dev: u64) -> bool {
    meta.kind == Kind::Dir && meta.dev != dev
}
