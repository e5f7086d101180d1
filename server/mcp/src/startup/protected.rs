//! Finds the folders that the policy keeps out of an inbox and out of the studio's areas.
#![allow(clippy::disallowed_methods, reason = "runs before confinement")]

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use hermes_studio_policy::confine::hermes::{self, CACHE, DEFAULT_HOME, PROFILES};
use hermes_studio_policy::confine::location::{Location, Protected};

use super::account::homes;
use super::location::{locate, physical};

/// How many folders of an inbox are searched for a Hermes home, nearest first.
const SEARCHED_FOLDERS: usize = 1000;

/// The protected folders that bear on these inboxes. One that cannot be reached is left out.
pub(super) fn folders(root: &Path, inboxes: &[PathBuf]) -> Vec<(Protected, Location)> {
    let homes = homes();
    let hermes_homes = hermes_homes(&homes, inboxes);
    let mut folders = vec![(Protected::Top, PathBuf::from("/"))];
    folders.extend(homes.into_iter().map(|home| (Protected::Home, home)));
    folders.push((Protected::Root, root.into()));
    for home in hermes_homes {
        let (cache, profiles) = (home.join(CACHE), home.join(PROFILES));
        folders.extend([
            (Protected::HermesHome, home),
            (Protected::HermesCache, cache),
            (Protected::HermesProfiles, profiles),
        ]);
    }
    folders.into_iter().filter_map(|(what, path)| Some((what, locate(&path).ok()?))).collect()
}

/// The Hermes home that the environment names.
pub fn hermes_home_variable() -> Option<PathBuf> {
    let home = std::env::var_os("HERMES_HOME")?;
    let home = home.to_str().map_or(PathBuf::from(&home), |text| text.trim().into());
    std::path::absolute(home).ok()
}

/// Hermes passes its servers almost no environment, so homes are also sought around each inbox.
fn hermes_homes(homes: &[PathBuf], inboxes: &[PathBuf]) -> BTreeSet<PathBuf> {
    let is_home = |folder: &Path| hermes::is_home(folder, Path::exists);
    let spellings = inboxes.iter().flat_map(|inbox| [std::path::absolute(inbox), physical(inbox)]);
    let spellings: BTreeSet<_> = spellings.flatten().collect();
    let above: BTreeSet<_> = spellings.iter().flat_map(|inbox| inbox.ancestors()).collect();

    let mut found: BTreeSet<_> = homes.iter().map(|home| home.join(DEFAULT_HOME)).collect();
    if let Some(named) = hermes_home_variable() {
        found.extend(hermes::main_home_of(&named).map(Path::to_owned));
        found.insert(named);
    }
    found.extend(above.iter().filter(|folder| is_home(folder)).map(PathBuf::from));
    for inbox in &spellings {
        found.extend(hermes::home_of_uploads(inbox).map(Path::to_owned));
        found.extend(folders_beneath(inbox).find(|folder| is_home(folder)));
    }

    // Each home's profiles: those that exist, and those that an inbox's path would make.
    let mut profiles = Vec::new();
    for folder in found.iter().map(|home| home.join(PROFILES)) {
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        profiles.extend(entries.map(|entry| entry.path()));
        let folder = physical(&folder).ok();
        let on_the_way = above.iter().filter(|path| path.parent() == folder.as_deref());
        profiles.extend(on_the_way.map(PathBuf::from));
    }
    found.extend(profiles);
    found
}

/// The folders beneath `top`, nearest first. No link is followed.
fn folders_beneath(top: &Path) -> impl Iterator<Item = PathBuf> {
    let mut waiting = VecDeque::from([top.to_owned()]);
    let next = move || {
        let folder = waiting.pop_front()?;
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let room = SEARCHED_FOLDERS.saturating_sub(waiting.len());
        waiting.extend(folders.map(|entry| entry.path()).take(room));
        Some(folder)
    };
    std::iter::from_fn(next).skip(1).take(SEARCHED_FOLDERS)
}
