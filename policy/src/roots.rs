//! Which folders cannot be a studio's root, and which deserve a warning.

use std::path::Path;

use crate::{Area, Keyword};

/// Folder names under which web servers and hosts publish whatever they find.
const PUBLIC_NAMES: [&str; 7] =
    ["public_html", "htdocs", "httpdocs", "wwwroot", "webroot", "www", "public"];

/// Files that mark the top of a web site.
pub const PUBLIC_FILES: [&str; 4] = ["index.html", "index.htm", "index.php", ".htaccess"];

/// A folder's device and inode, which are the same by whatever path it is reached.
pub type Identity = (u64, u64);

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

/// The folder at or above `root` whose name suggests that a web server publishes it.
pub fn public_ancestor(root: &Path) -> Option<&Path> {
    root.ancestors().find(|folder| {
        let name = folder.file_name().unwrap_or_default();
        PUBLIC_NAMES.iter().any(|public| name.eq_ignore_ascii_case(public))
    })
}

/// Whether an import from `source` into the studio at `root` would write inside its own source.
pub fn import_overlaps(source: &Path, root: &Path) -> bool {
    root.starts_with(source)
        || Area::ALL.iter().any(|area| source.starts_with(root.join(area.name())))
}
