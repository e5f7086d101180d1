//! The collections that a search can look in.

use hermes_studio_policy::Keyword;
use serde::Serialize;

/// Where a search looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Collection {
    /// `knowledge/tools/`.
    Tools,
    /// `knowledge/economy/`.
    Economy,
    /// `knowledge/posts/`.
    Posts,
    /// `knowledge/guides/`.
    Guides,
    /// The projects' own documents.
    Projects,
    /// What the owner sent from the chat.
    Library,
}

/// The collections that are folders of `knowledge/`.
pub(super) const FOLDERS: [Collection; 4] =
    [Collection::Tools, Collection::Economy, Collection::Posts, Collection::Guides];

impl Keyword for Collection {
    const ALL: &'static [Self] =
        &[Self::Tools, Self::Economy, Self::Posts, Self::Guides, Self::Projects, Self::Library];

    fn name(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Economy => "economy",
            Self::Posts => "posts",
            Self::Guides => "guides",
            Self::Projects => "projects",
            Self::Library => "library",
        }
    }
}
