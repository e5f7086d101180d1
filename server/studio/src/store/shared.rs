//! What all calls share: the two folders that the store works in, the settings, and a cache.

use hermes_studio_policy::facts::Settings;
use hermes_studio_policy::{Code, Refusal, Result, Slug};
use hermes_studio_sandbox::Error;

use super::scan::HashCache;
use crate::disk::{At, Dir, found};

/// Either folder can be missing only when nothing may be written.
pub(crate) struct Shared {
    /// `projects/`.
    pub(super) projects: Option<Dir>,
    /// `.hermes/`.
    pub(super) state: Option<Dir>,
    /// The hashes of the files in `projects/`.
    pub(super) hashes: HashCache,
    pub(crate) settings: Settings,
}

impl Shared {
    /// `projects/` and `.hermes/`, for code that may write or has found a journal.
    pub(super) fn folders(&self) -> Result<(&Dir, &Dir)> {
        self.projects.as_ref().zip(self.state.as_ref()).ok_or(Error::NotFound).at(".hermes")
    }

    /// Whether anything in `projects/` has this name.
    pub(crate) fn is_taken(&self, slug: &Slug) -> Result<bool> {
        let meta = found(self.folders()?.0.stat(slug.as_str().as_ref()));
        Ok(meta.at(format_args!("projects/{slug}"))?.is_some())
    }
}

pub(super) fn busy(slug: &Slug) -> Refusal {
    Refusal::new(
        Code::Busy,
        format!("The project `{slug}` is locked by another call or process."),
        "Repeat the call in a moment. If it lasts, ask the owner to look for a stopped hermes-studio.",
    )
}
