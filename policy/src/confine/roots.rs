//! Which folders cannot be a studio's root or one of its areas, and as which user a studio is opened.

use crate::Area;
use crate::confine::location::{Identity, Location, Protected};

/// Refuses the top of the file system and the user's home folders, saying which one `root` is.
/// The server would otherwise make its own folders among everything else that is there.
pub fn check(
    root: Identity,
    top: Option<Identity>,
    homes: &[Identity],
) -> Result<(), &'static str> {
    if top == Some(root) {
        Err("the top of the file system")
    } else if homes.contains(&root) {
        Err("your home folder")
    } else {
        Ok(())
    }
}

/// Whether an area may be a mount of its own, such as a Docker volume or a synced vault.
///
/// The owner chose what is mounted there, and the server only reads it. The two written areas
/// cannot be mounts, because a commit renames files from one into the other.
pub fn may_be_mount(area: Area) -> bool {
    matches!(area, Area::Guidance | Area::Knowledge)
}

/// Refuses an area that is or holds a protected folder, with the words that complete "it ...".
pub fn check_area(area: &Location, protected: &[(Protected, Location)]) -> Result<(), String> {
    let held = protected.iter().find(|(_, folder)| area.holds(folder));
    held.map_or(Ok(()), |(what, folder)| {
        let verb = if folder.holds(area) { "is" } else { "holds" };
        Err(format!("{verb} {}", what.description()))
    })
}

/// The user that a process must become before it touches a studio, if it is not that user yet.
///
/// Whatever root made would be private to root, and so closed to the owner. `owners` are those of
/// the root and of its written areas: the top of a volume often belongs to root when the rest
/// does not.
pub fn user_to_become(user: u32, owners: impl IntoIterator<Item = u32>) -> Option<u32> {
    owners.into_iter().find(|&owner| user == 0 && owner != 0)
}

/// Whether an import from `source` into the studio at `root` would write inside its own source.
pub fn import_overlaps(source: &Location, root: &Location, areas: &[Location]) -> bool {
    source.holds(root) || areas.iter().any(|area| area.holds(source))
}
