//! The words that a `taste` note bans, and who can make an exception.

use crate::authority::objections::StudioVerdicts;
use crate::prelude::*;

/// The documents that the audience reads.
pub const CHECKED: [Section; 3] = [Section::Post, Section::Script, Section::PortfolioCase];

/// What one note bans, as a text has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    pub note: String,
    pub authority: Authority,
    pub words: Vec<String>,
}

/// A blocker for each rule that a document breaks, unless a `keep` on its bytes has at least the
/// note's authority. A memory or a text that cannot be read may hide a breach, and blocks too.
pub fn blockers(project: &impl Facts, studio: &StudioVerdicts) -> Result<Vec<Blocker>> {
    let mut blockers = Vec::new();
    for document in CHECKED {
        let Some(file) = project.inventory()?.get(document.path()) else { continue };
        let breaches = match project.breaches(document) {
            Err(cause) if cause.code != Code::Io => return Ok(vec![Blocker::Unreadable(cause)]),
            breaches => breaches?,
        };
        let mut keeps = project.list::<FeedbackLog>()?.verdicts;
        keeps.retain(|it| {
            it.item.decision == Some(Decision::Keep)
                && it.target_sha256 == Some(file.digest)
                && studio.retractions.holds(it)
        });
        let kept = keeps.iter().map(Verdict::rank).max();
        let broken = breaches.into_iter().filter(|it| kept < Some(it.authority.into()));
        blockers.extend(broken.map(|breach| Blocker::RuleBroken { document, breach }));
    }
    Ok(blockers)
}
