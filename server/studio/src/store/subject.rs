//! What has a journal, a history and a log: each project, the memory and the library.

use std::fmt;

use hermes_studio_policy::Role;
use hermes_studio_policy::authority::memory::Memory;

use super::prelude::*;

#[derive(Clone, PartialEq)]
pub enum Subject {
    Project(Slug),
    Memory,
    Library,
}

/// A file of a subject whose versions are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum Part {
    Section(Section),
    Memory,
    /// Any of a project's records of its packages. Each is written once.
    Packages,
    /// Any of the tombstones, which only history has.
    Erased,
}

impl Subject {
    /// The subject whose folders in `journal/` and `versions/` have this name.
    pub fn named(name: &str) -> Option<Self> {
        let special = [Self::Memory, Self::Library].into_iter().find(|it| it.name() == name);
        special.or_else(|| Slug::parse("slug", name).ok().map(Self::Project))
    }

    /// No slug starts with an underscore.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Project(slug) => slug.as_str(),
            Self::Memory => "_memory",
            Self::Library => "_library",
        }
    }

    pub(crate) fn slug(&self) -> Option<&Slug> {
        match self {
            Self::Project(slug) => Some(slug),
            Self::Memory | Self::Library => None,
        }
    }

    /// The parts that have one file each.
    pub(crate) fn parts(&self) -> Vec<Part> {
        match self {
            Self::Project(_) => Section::ALL.iter().copied().map(Part::Section).collect(),
            Self::Memory => vec![Part::Memory],
            Self::Library => Vec::new(),
        }
    }

    /// The path from the studio's root of something in the subject's folder, for messages.
    pub(crate) fn display(&self, rel: impl AsRef<Path>) -> String {
        match self {
            Self::Project(slug) => format!("projects/{slug}/{}", rel.as_ref().display()),
            _ => format!(".hermes/{}/{}", &self.name()[1..], rel.as_ref().display()),
        }
    }
}

impl Part {
    /// Its file, from the subject's folder.
    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::Section(section) => section.path(),
            Self::Memory => "memory.json",
            Self::Packages => "packages/<number>.json",
            Self::Erased => "erased.json",
        }
    }

    /// Whether it is JSON that the server writes, and not a text.
    pub(crate) fn is_record(self) -> bool {
        !matches!(self, Self::Section(section) if section.role() != Role::Record)
    }

    /// Whether the server can use this text as the part.
    pub(crate) fn is_readable(self, text: &str) -> bool {
        match self {
            Self::Section(section) => records::is_readable(section, text),
            Self::Memory => records::parse_json::<Memory>(text).is_ok(),
            Self::Packages | Self::Erased => true,
        }
    }
}

impl From<Part> for &str {
    fn from(part: Part) -> Self {
        match part {
            Part::Section(section) => section.name(),
            Part::Memory => "memory",
            Part::Packages => "packages",
            Part::Erased => "erased",
        }
    }
}

impl TryFrom<String> for Part {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.as_str() {
            "memory" => Ok(Self::Memory),
            "packages" => Ok(Self::Packages),
            "erased" => Ok(Self::Erased),
            _ => Section::parse(&name).map(Self::Section).ok_or(format!("{name:?} is no section")),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad((*self).into())
    }
}
