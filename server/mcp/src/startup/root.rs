//! Pins the root, and gathers the facts on which the policy refuses one or warns of it.
#![allow(clippy::disallowed_methods, reason = "runs before confinement")]

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use hermes_studio_policy::confine::{hermes, roots};
use hermes_studio_policy::{Area, Keyword};
use hermes_studio_sandbox::{Dir, Error, Hazard, Kind, Resolver};

use super::account::{self, homes};
use super::{StartError, locate, protected};

/// Pins the folder at `root`, and gives its physical path. Root becomes the studio's owner first.
///
/// Refuses a missing folder, a link on the way, `/`, the home folder, and a folder whose areas
/// would bring Hermes' keys within reach.
pub fn pin_root(root: &Path) -> Result<(Dir, PathBuf), StartError> {
    account::become_owner(root)?;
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
    check_areas(&dir, &path)?;
    Ok((dir, path))
}

fn check_areas(root: &Dir, path: &Path) -> Result<(), StartError> {
    let refuse = |area: Area, cause: &str| {
        StartError(format!(
            "{} cannot be part of a studio: it {cause}, and the server could read all of it. Give \
             the studio a folder of its own with `hermes-studio init DIR`, and mount only notes in it.",
            path.join(area.name()).display()
        ))
    };
    let store = Path::new(Area::Store.name());
    if let Some(mark) = hermes::mark_in_store(|name| root.stat(store.join(name)).is_ok()) {
        return Err(refuse(
            Area::Store,
            &format!("has {mark}, as a Hermes home with its keys does"),
        ));
    }
    // Only a mount or `HERMES_HOME` can put a protected folder in an area without those signs.
    let is_mount = |area: &Area| root.stat(area.name()).is_ok_and(|meta| meta.kind == Kind::Mount);
    let mounts = Vec::from_iter(Area::ALL.iter().filter(|area| is_mount(area)));
    if mounts.is_empty() && protected::hermes_home_variable().is_none() {
        return Ok(());
    }
    let protected = protected::folders(path, &[]);
    for area in Area::ALL {
        let folder = path.join(area.name());
        if mounts.contains(&area) && *area != Area::Store && hermes::is_home(&folder, Path::exists)
        {
            return Err(refuse(*area, "is a Hermes home, with its keys"));
        }
        // An area that is a link, or no folder, is refused when it is pinned.
        if let (false, Ok(location)) = (folder.is_symlink(), locate(&folder)) {
            roots::check_area(&location, &protected).map_err(|cause| refuse(*area, &cause))?;
        }
    }
    Ok(())
}

/// A warning, if a web server is likely to publish the folder at this physical path.
pub fn looks_public(root: &Path) -> Option<String> {
    let sign = match public_ancestor(root) {
        Some(folder) => format!("{} is named like one", folder.display()),
        None => {
            let file = PUBLIC_FILES.iter().find(|file| root.join(file).is_file())?;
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

/// Folder names under which web servers and hosts publish whatever they find.
const PUBLIC_NAMES: [&str; 7] =
    ["public_html", "htdocs", "httpdocs", "wwwroot", "webroot", "www", "public"];

/// Files that mark the top of a web site.
const PUBLIC_FILES: [&str; 4] = ["index.html", "index.htm", "index.php", ".htaccess"];

/// The folder at or above `root` whose name suggests that a web server publishes it.
fn public_ancestor(root: &Path) -> Option<&Path> {
    root.ancestors().find(|folder| {
        let name = folder.file_name().unwrap_or_default();
        PUBLIC_NAMES.iter().any(|public| name.eq_ignore_ascii_case(public))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_web_servers_publish_is_noticed_at_or_above_the_root() {
        for (root, public) in [
            ("/var/www/a/studio", Some("/var/www")),
            ("/a/Public_HTML", Some("/a/Public_HTML")),
            ("/a/publications/studio", None),
        ] {
            assert_eq!(public_ancestor(root.as_ref()), public.map(Path::new));
        }
    }
}
