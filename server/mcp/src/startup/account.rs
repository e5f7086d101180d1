//! The user that the process runs as, and their home folder.
#![allow(clippy::disallowed_methods, reason = "runs before confinement")]

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use hermes_studio_policy::confine::roots;
use hermes_studio_policy::{Area, Keyword};
use nix::unistd::{Gid, Uid, geteuid, setgid, setuid};

use super::{StartError, notice};

/// Whether root has become another user, so that `HOME` is no longer this user's.
static HAS_SWITCHED: AtomicBool = AtomicBool::new(false);

struct Account {
    group: u32,
    home: PathBuf,
}

/// Under root, becomes the owner of the studio at `root` for good. If that folder is still to be
/// made, its owner is that of the nearest folder above it.
pub fn become_owner(root: &Path) -> Result<(), StartError> {
    let user = geteuid();
    let Some(path) = std::path::absolute(root).ok().filter(|_| user.is_root()) else {
        return Ok(());
    };
    let nearest = path.ancestors().find_map(|folder| fs::metadata(folder).ok());
    let areas = [Area::Store, Area::Projects].map(|area| path.join(area.name()).symlink_metadata());
    let folders = Vec::from_iter(nearest.into_iter().chain(areas.into_iter().flatten()));
    let owner = roots::user_to_become(user.as_raw(), folders.iter().map(MetadataExt::uid));
    let Some(folder) = folders.iter().find(|folder| Some(folder.uid()) == owner) else {
        return Ok(());
    };
    let owner = folder.uid();
    let group = account(owner).map_or(folder.gid(), |account| account.group);
    switch(Uid::from_raw(owner), Gid::from_raw(group)).map_err(|error| {
        StartError(format!(
            "{} belongs to the user {owner}, and root cannot become that user here: {error}. The \
             owner could not use what root makes, so nothing was done. Start the command with \
             `docker exec -u {owner}:{group} CONTAINER` or `sudo -u '#{owner}'`.",
            path.display()
        ))
    })?;
    HAS_SWITCHED.store(true, Ordering::Relaxed);
    notice(format_args!("running as the user {owner}, who owns the studio, and not as root."));
    Ok(())
}

fn switch(user: Uid, group: Gid) -> nix::Result<()> {
    #[cfg(target_os = "linux")]
    nix::unistd::setgroups(&[group])?;
    // `nix` has no `setgroups` for macOS, where root's other groups would be kept.
    #[cfg(not(target_os = "linux"))]
    if group != nix::unistd::getegid() || user != geteuid() {
        return Err(nix::errno::Errno::ENOTSUP);
    }
    setgid(group)?;
    setuid(user)
}

/// The path by which this program can be run or read again. On Linux it works even where the
/// studio's owner may not enter the program's folder.
pub fn own_program() -> std::io::Result<PathBuf> {
    match cfg!(target_os = "linux") && HAS_SWITCHED.load(Ordering::Relaxed) {
        true => Ok("/proc/self/exe".into()),
        false => std::env::current_exe(),
    }
}

/// The home folder of the user that the process runs as.
pub fn home() -> Option<PathBuf> {
    match HAS_SWITCHED.load(Ordering::Relaxed) {
        true => Some(account(geteuid().as_raw())?.home),
        false => std::env::home_dir(),
    }
}

/// The home folder by the account database, since clients pass almost no environment; and by `HOME`.
pub(super) fn homes() -> Vec<PathBuf> {
    let by_account = account(geteuid().as_raw()).map(|account| account.home);
    let homes = by_account.into_iter().chain(std::env::var_os("HOME").map(PathBuf::from));
    homes.filter(|home| home.is_absolute()).collect()
}

/// Reads the file itself: `getpwuid` loads modules that may leave a socket open in this process.
#[cfg(target_os = "linux")]
fn account(user: u32) -> Option<Account> {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let (user, accounts) = (user.to_string(), fs::read("/etc/passwd").ok()?);
    accounts.split(|&byte| byte == b'\n').find_map(|line| {
        match line.split(|&byte| byte == b':').collect::<Vec<_>>()[..] {
            [_, _, id, group, _, home, ..] if id == user.as_bytes() => Some(Account {
                group: str::from_utf8(group).ok()?.parse().ok()?,
                home: OsStr::from_bytes(home).into(),
            }),
            _ => None,
        }
    })
}

#[cfg(not(target_os = "linux"))]
fn account(user: u32) -> Option<Account> {
    let user = nix::unistd::User::from_uid(Uid::from_raw(user)).ok()??;
    Some(Account { group: user.gid.as_raw(), home: user.dir })
}
