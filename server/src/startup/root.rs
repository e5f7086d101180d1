//! Pins the root, and gathers the facts on which the policy refuses one or warns of it.
#![allow(clippy::disallowed_methods, reason = "runs before confinement")]

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use hermes_studio_policy::roots;
use hermes_studio_sandbox::{Dir, Error, Hazard, Resolver};

use super::StartError;

/// Pins the folder at `root`, and gives its physical path.
///
/// Refuses a missing folder, a link on the way, `/` and the home folder.
pub(crate) fn pin_root(root: &Path) -> Result<(Dir, PathBuf), StartError> {
    let (dir, path) = Dir::pin_physical(root, Resolver::best()).map_err(|e| explain(root, e))?;
    let meta = dir.meta().map_err(|e| explain(root, e))?;
    let identity = |other: &Path| fs::metadata(other).ok().map(|meta| (meta.dev(), meta.ino()));
    let homes: Vec<_> = homes().iter().filter_map(|home| identity(home)).collect();
    roots::check((meta.dev, meta.ino), identity(Path::new("/")), &homes).map_err(|what| {
        StartError(format!(
            "{} is {what}. A studio needs a folder of its own: make one with `hermes-studio init DIR`.",
            path.display()
        ))
    })?;
    Ok((dir, path))
}

/// A warning, if a web server is likely to publish the folder at this physical path.
pub(crate) fn looks_public(root: &Path) -> Option<String> {
    let sign = match roots::public_ancestor(root) {
        Some(folder) => format!("{} is named like one", folder.display()),
        None => {
            let file = roots::PUBLIC_FILES.iter().find(|file| root.join(file).is_file())?;
            format!("it holds {file}")
        }
    };
    Some(format!(
        "{} looks like a web site's public folder, or part of one: {sign}. Anyone could download \
         a studio kept there. Move it to a folder that no web server publishes.",
        root.display()
    ))
}

fn explain(root: &Path, error: Error) -> StartError {
    let root = root.display();
    StartError(match error {
        Error::NotFound => format!(
            "The folder {root} does not exist. Check the path, or make a studio there with `hermes-studio init`."
        ),
        Error::LinkedRoot { link, physical } => {
            let advice = match physical {
                Some(physical) => format!("Use the physical path: {}", physical.display()),
                None => {
                    "This one leads to no folder: make a studio with `hermes-studio init`.".into()
                }
            };
            format!(
                "{} is a symbolic link, and a root is never reached through one. {advice}",
                link.display()
            )
        }
        Error::Unsafe(Hazard::NotAFolder) => {
            format!("{root} is not a folder. Pass the studio's folder.")
        }
        Error::BadName => {
            format!("\"{root}\" is empty or too long for a path. Pass the studio's folder.")
        }
        other => format!("Cannot open the folder {root}: {other}."),
    })
}

/// The home folder by the account database, since clients pass almost no environment; and by `HOME`.
pub(super) fn homes() -> Vec<PathBuf> {
    let by_variable = std::env::var_os("HOME").map(PathBuf::from);
    let homes = account_home().into_iter().chain(by_variable);
    homes.filter(|home| home.is_absolute()).collect()
}

/// Reads the file itself: `getpwuid` loads modules that may leave a socket open in this process.
#[cfg(target_os = "linux")]
fn account_home() -> Option<PathBuf> {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let uid = nix::unistd::geteuid().to_string();
    let accounts = fs::read("/etc/passwd").ok()?;
    accounts.split(|&byte| byte == b'\n').find_map(|line| {
        match line.split(|&byte| byte == b':').collect::<Vec<_>>()[..] {
            [_, _, id, _, _, home, ..] if id == uid.as_bytes() => {
                Some(OsStr::from_bytes(home).into())
            }
            _ => None,
        }
    })
}

#[cfg(not(target_os = "linux"))]
fn account_home() -> Option<PathBuf> {
    Some(nix::unistd::User::from_uid(nix::unistd::geteuid()).ok()??.dir)
}
