//! `read_project`'s overview: all that resuming work needs, in one call.

use super::prelude::*;
use super::state::ProjectState;

pub struct Overview {
    pub state: ProjectState,
    /// A document that cannot be read does not fail the overview.
    pub brief: Result<Option<String>>,
    pub journal: Result<Option<String>>,
}

pub fn overview(studio: &Studio, slug: &Slug) -> Result<Overview> {
    let project = studio.read(slug)?;
    let text = |section| match project.text(section) {
        Err(refusal) if refusal.code == Code::Io => Err(refusal),
        text => Ok(text),
    };
    let state = ProjectState::of(studio, &project)?;
    Ok(Overview { state, brief: text(Section::Brief)?, journal: text(Section::Journal)? })
}
