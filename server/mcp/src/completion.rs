//! Completion for the prompt's and the template's arguments.

use hermes_studio_core::Studio;
use hermes_studio_policy::{Keyword, Result, TargetKind};
use rmcp::ErrorData;
use rmcp::model::{CompleteRequestParams, CompleteResult, CompletionInfo, Reference};

use super::errors::protocol_error;
use super::runner::Runner;
use super::{prompt, resources};

/// Names that start with what was typed, then those that contain it.
pub(super) async fn complete(
    runner: &Runner,
    request: CompleteRequestParams,
) -> Result<CompleteResult, ErrorData> {
    let names: fn(&Studio) -> Result<Vec<String>> =
        match (&request.r#ref, request.argument.name.as_str()) {
            (Reference::Prompt(to), argument) if to.name == prompt::NAME => match argument {
                "slug" => |studio| Ok(studio.slugs()?.iter().map(ToString::to_string).collect()),
                "target_kind" => |_| Ok(TargetKind::ALL.iter().map(ToString::to_string).collect()),
                _ => |_| Ok(Vec::new()),
            },
            (Reference::Resource(to), argument) if to.uri == resources::TEMPLATE => {
                match argument {
                    "module" => |studio| Ok(studio.guidance_modules()),
                    _ => |_| Ok(Vec::new()),
                }
            }
            _ => {
                let message = format!(
                    "Only `{}` and `{}` have completion.",
                    prompt::NAME,
                    resources::TEMPLATE
                );
                return Err(ErrorData::invalid_params(message, None));
            }
        };
    let typed = request.argument.value.trim().to_lowercase();
    let found = runner.with_studio(None, move |studio| {
        let rank = |name: String| Some((name.to_lowercase().find(&typed)? > 0, name));
        let mut found: Vec<_> = names(studio)?.into_iter().filter_map(rank).collect();
        found.sort();
        let total = found.len();
        let mut completion = CompletionInfo::default();
        completion.values =
            found.into_iter().take(CompletionInfo::MAX_VALUES).map(|(_, name)| name).collect();
        completion.total = total.try_into().ok();
        completion.has_more = Some(total > completion.values.len());
        Ok(CompleteResult::new(completion))
    });
    found.await.map_err(protocol_error)
}
