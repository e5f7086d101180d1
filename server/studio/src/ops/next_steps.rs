//! What the agent should do next in a project.

use super::prelude::*;
use super::state::ProjectState;
use crate::tasks;

impl ProjectState {
    /// What stands between the project and a package, in the order in which to do it.
    pub fn next_steps(&self) -> Vec<String> {
        if self.manifest.stage == Stage::Archived {
            return vec![
                "The project is archived. To work on it again, call set_project_stage.".into(),
            ];
        }
        if let Some(day) = dates::published(&self.manifest) {
            return vec![format!(
                "It was published on {day}. Keep its numbers in a `results` note."
            )];
        }
        let in_words = |blocker: &Blocker| Finding::from(blocker).message;
        let is_blocker = |verdict: &String| {
            let is_it =
                |it: &Blocker| matches!(it, Blocker::OwnerObjection(it) if it.id == *verdict);
            self.check.objections.iter().any(is_it)
        };
        let unanswered = self.check.structure.warnings.iter().filter_map(|warning| match warning {
            Warning::FeedbackUnresolved { id, target, reason, .. } if !is_blocker(id) => {
                Some(format!("Answer {id} on `{target}`: {reason:.200}"))
            }
            _ => None,
        });
        let objections = self.check.objections.iter().take(5).map(in_words);
        let mut steps: Vec<_> = objections.chain(unanswered.take(3)).collect();
        let mut startable = tasks::startable(&self.tasks);
        startable.truncate(10);
        if !startable.is_empty() {
            steps.push(format!("These tasks can start: {}.", startable.join(", ")));
        }
        let blockers = self.check.structure.blockers.iter().take(5).chain(&self.unfinished);
        steps.extend(blockers.map(in_words));
        let needs_qa = |it: &Blocker| matches!(it, Blocker::QaMissing | Blocker::QaStale);
        let last = match self.manifest.stage {
            _ if self.blockers().any(|it| !needs_qa(it) && *it != Blocker::ApprovalMissing) => None,
            _ if self.blockers().any(needs_qa) => Some(
                "To record your QA, set `ready` and package in one call, call project_delivery with the action \"finish\".",
            ),
            _ if self.blockers().next().is_some() => None,
            Stage::Ready if self.is_packaged() => Some(
                "It is packaged. To send the ZIP again, call project_delivery with the action \"package\".",
            ),
            Stage::Ready => Some("Call project_delivery with the action \"package\"."),
            _ => Some("Call set_project_stage with `ready`, then package."),
        };
        steps.extend(last.map(String::from));
        steps
    }
}
