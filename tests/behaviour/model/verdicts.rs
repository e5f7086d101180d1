//! The model's log of verdicts: who may retract which, and which reach other projects.

use std::collections::BTreeSet;

use serde_json::Value;

use super::state::{File, Outcome, leaves, need};
use super::steps::Speaker;

/// How many verdicts of other projects a context shows besides the standing ones.
const SHOWN: usize = 10;

#[derive(Default)]
pub(super) struct Verdicts(Vec<Verdict>);

struct Verdict {
    by: Speaker,
    standing: bool,
    /// False for a retraction, and for a verdict that has been retracted.
    in_force: bool,
    /// The decision, and the text of its target. A retraction has none.
    about: Option<(&'static str, String)>,
    /// Its target, and the texts that would have left then.
    then: (File, BTreeSet<String>),
}

impl Verdicts {
    /// The number of the verdict that is `back` places before the latest, or 0 if there is none.
    pub(super) fn number(&self, back: usize) -> usize {
        self.0.len().saturating_sub(back)
    }

    pub(super) fn is_standing(&self, back: usize) -> bool {
        self.0.iter().nth_back(back).is_some_and(|verdict| verdict.standing && verdict.in_force)
    }

    pub(super) fn add(
        &mut self,
        by: Speaker,
        standing: bool,
        about: (&'static str, String),
        then: (File, BTreeSet<String>),
    ) {
        self.0.push(Verdict { by, standing, in_force: true, about: Some(about), then });
    }

    /// Whether the owner's last word on this text objects to it.
    pub(super) fn object_to(&self, text: &str) -> bool {
        let owners =
            self.0.iter().filter(|verdict| verdict.by == Speaker::Owner && verdict.in_force);
        let last =
            owners.filter_map(|verdict| verdict.about.as_ref()).rfind(|about| about.1 == text);
        last.is_some_and(|(decision, _)| *decision != "keep")
    }

    /// The targets and texts that the owner has kept, after the first `count` verdicts.
    pub(super) fn kept_after(&self, count: usize) -> Vec<(File, &String)> {
        let owners = self.0[count..].iter().filter(|it| it.by == Speaker::Owner && it.in_force);
        let said = owners.filter_map(|it| Some((it.then.0, it.about.as_ref()?)));
        said.filter(|(_, about)| about.0 == "keep").map(|(file, about)| (file, &about.1)).collect()
    }

    /// Whether an objection is open, and the owner has not seen this text in this file since.
    pub(super) fn await_owner(&self, file: File, text: &String) -> bool {
        self.0.iter().enumerate().any(|(at, Verdict { by, in_force, about, then, .. })| {
            let (kept, (target, seen)) = (self.kept_after(at), then);
            let is_open = |(decision, rejected): &(&str, String)| {
                *decision != "keep" && !kept.iter().any(|it| it.0 == *target || it.1 == rejected)
            };
            *by == Speaker::Owner
                && *in_force
                && leaves(target)
                && about.as_ref().is_some_and(is_open)
                && (file == *target || !seen.contains(text))
                && !kept.iter().any(|it| it.1 == text)
        })
    }

    pub(super) fn retract(&mut self, back: usize, by: Speaker, fresh: Outcome) -> Outcome {
        let verdict = self.0.iter_mut().nth_back(back).ok_or("not_found")?;
        need(by == Speaker::Owner || verdict.by == Speaker::Agent, "invalid_argument")
            .and(fresh)?;
        verdict.in_force = false;
        self.0.push(Verdict {
            by,
            standing: false,
            in_force: false,
            about: None,
            then: Default::default(),
        });
        Ok(())
    }

    /// Another project must be shown only the owner's verdicts, and every standing one.
    pub(super) fn assert_shown_elsewhere(&self, shown: &[Value]) {
        for (standing, limit) in [(true, usize::MAX), (false, SHOWN)] {
            let travelling: BTreeSet<_> = (self.0.iter().zip(1..))
                .filter(|(verdict, _)| verdict.by == Speaker::Owner && verdict.in_force)
                .filter(|(verdict, _)| verdict.standing == standing)
                .map(|(_, number)| format!("p:V{number}"))
                .collect();
            let ids: BTreeSet<_> = (shown.iter())
                .filter(|verdict| (verdict["standing"] == true) == standing)
                .map(|verdict| verdict["id"].as_str().unwrap().to_owned())
                .collect();
            assert!(ids.is_subset(&travelling), "shown {ids:?}, but only {travelling:?} travel");
            // A `revise` that is not standing stops travelling once it has been acted on.
            let may_be_done = |id: &&String| {
                let verdict = &self.0[id["p:V".len()..].parse::<usize>().unwrap() - 1];
                !standing && verdict.about.as_ref().is_some_and(|about| about.0 == "revise")
            };
            let certain = travelling.len() - travelling.iter().filter(may_be_done).count();
            assert!(
                ids.len() >= certain.min(limit) && ids.len() <= limit,
                "{ids:?} of {travelling:?}"
            );
        }
    }
}
