//! What a file holds that a viewer does not show. It is removed from the packed copy, or it stops
//! the package, unless the owner lets the file go as it is.

use crate::prelude::*;

keywords! {
    /// A kind of hidden content. A file is `unreadable` if it is too damaged or strange to check.
    Hidden {
        Location = "location", Workflow = "workflow", Device = "device", History = "history",
        Thumbnail = "thumbnail", Trailer = "trailer", Comments = "comments",
        TrackedChanges = "tracked_changes", Metadata = "metadata", Unreadable = "unreadable",
    }
}

impl Hidden {
    /// What it is, in English and in Russian.
    pub fn words(self) -> [&'static str; 2] {
        match self {
            Self::Location => ["a GPS position", "GPS-координаты"],
            Self::Workflow => [
                "a generator's prompt or workflow, which can hold keys",
                "промпт или схема генерации, где могут быть ключи",
            ],
            Self::Device => ["the device's name or number", "название или номер устройства"],
            Self::History => ["editing history", "история правок"],
            Self::Thumbnail => ["a thumbnail", "миниатюра"],
            Self::Trailer => ["data that is never shown", "данные, которые не отображаются"],
            Self::Comments => ["comments", "комментарии"],
            Self::TrackedChanges => ["tracked changes", "исправления в режиме рецензирования"],
            Self::Metadata => ["other metadata", "прочие метаданные"],
            Self::Unreadable => [
                "damaged or strange data that cannot be checked",
                "повреждённые или необычные данные, которые нельзя проверить",
            ],
        }
    }
}

/// What was found in one file that would leave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// What its packed copy is cleaned of.
    pub removed: BTreeSet<Hidden>,
    /// What cannot be removed.
    pub stuck: BTreeSet<Hidden>,
}

impl Found {
    /// What stops the file at `path` from leaving, if anything does.
    pub fn blocker(&self, path: &str) -> Option<Blocker> {
        let holds = self.stuck.clone();
        (!holds.is_empty()).then(|| Blocker::HiddenContent { path: path.into(), holds })
    }
}

/// Proof that every file of a package can be cleaned, but for those that the owner lets go.
#[derive(Debug)]
pub struct Cleared(pub(crate) BTreeSet<String>);

impl Cleared {
    /// The paths of the files that are packed untouched, though they hide something.
    pub fn as_is(&self) -> &BTreeSet<String> {
        &self.0
    }
}
