//! Folders compared by what they are, not by how their paths are spelt.

use std::ffi::OsString;

/// A folder's device and inode, which are the same by whatever path it is reached.
pub type Identity = (u64, u64);

/// Where a folder is, or would be once it is made. Links and `..` are already resolved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// The folders on the way that exist, from the top of the file system down.
    pub existing: Vec<Identity>,
    /// The names below the last of those, which do not exist yet.
    pub missing: Vec<OsString>,
}

impl Location {
    /// Whether `other` is this folder or lies in it.
    pub fn holds(&self, other: &Self) -> bool {
        if self.missing.is_empty() {
            return self.existing.last().is_some_and(|own| other.existing.contains(own));
        }
        // Some file systems ignore case, and a name that is missing has no identity to go by.
        self.existing.last() == other.existing.last()
            && self.missing.len() <= other.missing.len()
            && self.missing.iter().zip(&other.missing).all(|(a, b)| a.eq_ignore_ascii_case(b))
    }

    /// Whether both are the same folder.
    pub fn is(&self, other: &Self) -> bool {
        self.holds(other) && other.holds(self)
    }
}

/// A folder that the server must not be granted, whether by itself or inside another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protected {
    Top,
    Home,
    /// The studio's root. Only its four areas come into reach.
    Root,
    /// A Hermes home, or a profile's. It holds the keys.
    HermesHome,
    /// The `cache/` of a Hermes home. It holds secrets beside the folders of uploads.
    HermesCache,
    /// The `profiles/` of a Hermes home, where more homes are made.
    HermesProfiles,
}

impl Protected {
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Top => "the top of the file system",
            Self::Home => "your home folder",
            Self::Root => "the studio",
            Self::HermesHome => "a Hermes home, with its keys",
            Self::HermesCache => "the cache of a Hermes home, with its secrets",
            Self::HermesProfiles => "the profiles of a Hermes home, with their keys",
        }
    }
}
