//! The tools, one file each: its description, its arguments, and the operation that it calls.
//!
//! A model may never see anything of ours but the list of tools, so the descriptions teach the
//! cycle of work. The whole list stays under 17,000 characters.

#[macro_use]
mod args;
mod normalize;
mod prelude;
mod reviewer;
mod schema;
mod tool;
mod types;

mod create_project;
pub(super) mod get_guidance;
mod project_budget;
mod project_delivery;
mod project_files;
mod project_tasks;
pub(super) mod prompt_context;
mod read_project;
mod review_project;
mod save_document;
mod search_knowledge;
mod set_project_stage;
mod studio_memory;
mod studio_status;
mod update_project;

use hermes_studio_core::reply::shorten;

pub(crate) use self::tool::Effect;
pub use self::tool::{Output, Tool};
use super::spelling::nearest;

/// Every tool, in the order in which they are listed.
pub const TOOLS: [&Tool; 15] = [
    &studio_status::TOOL,
    &search_knowledge::TOOL,
    &get_guidance::TOOL,
    &create_project::TOOL,
    &read_project::TOOL,
    &save_document::TOOL,
    &project_tasks::TOOL,
    &prompt_context::TOOL,
    &review_project::TOOL,
    &set_project_stage::TOOL,
    &project_delivery::TOOL,
    &project_budget::TOOL,
    &project_files::TOOL,
    &studio_memory::TOOL,
    &update_project::TOOL,
];

/// The tool of this name, or a message that names the nearest.
pub fn named(name: &str) -> Result<&'static Tool, String> {
    TOOLS.into_iter().find(|tool| tool.name == name).ok_or_else(|| {
        let near = nearest(name, TOOLS.iter().map(|tool| tool.name)).unwrap_or_default();
        format!("There is no tool `{}`; the nearest is `{near}`.", shorten(name, 64))
    })
}
