//! The rule of objections, restated over plain strings. It shares no code with the policy.

use std::collections::{BTreeMap, BTreeSet};

/// The text of each file that would leave, by its path.
pub(super) type Files = BTreeMap<String, String>;

/// The ranks of a client's words and the owner's. The agent's own count for nothing, so they are not noted.
pub(super) const CLIENT: u8 = 1;
pub(super) const RELAYED: u8 = 2;
pub(super) const CONFIRMED: u8 = 3;

#[derive(Clone, Hash, PartialEq)]
pub(super) enum Said {
    No(&'static str),
    Keep(&'static str),
    Failed,
    Passed,
    Approved,
}

/// A word of the owner's or a client's, with what its project would have let out then.
#[derive(Clone, Hash)]
pub(super) struct Word {
    pub(super) said: Said,
    pub(super) project: usize,
    pub(super) client: String,
    pub(super) rank: u8,
    pub(super) files: Files,
    /// A verdict's id.
    pub(super) id: Option<String>,
}

/// All that the owner has said and not retracted, in order.
#[derive(Clone, Default, Hash)]
pub(super) struct Oracle(pub(super) Vec<Word>);

impl Oracle {
    pub(super) fn retract(&mut self, id: &str, rank: u8) {
        self.0.retain(|word| word.id.as_deref() != Some(id) || word.rank > rank);
    }

    pub(super) fn lets_out(&self, project: usize, client: &str, files: &Files) -> bool {
        self.0.iter().enumerate().all(|(at, word)| {
            let later = Vec::from_iter(self.0[at + 1..].iter().filter(|it| it.rank >= word.rank));
            let binds = word.rank > CLIENT || word.project == project || word.client == client;
            !binds || word.lets_out(&later, project, files)
        })
    }
}

impl Word {
    /// `later` has the words since this one that have at least its rank.
    fn lets_out(&self, later: &[&Self], project: usize, files: &Files) -> bool {
        let at_home = || later.iter().filter(|word| word.project == self.project);
        let is_kept = |text: &String, project| {
            later.iter().any(|word| {
                word.project == project
                    && matches!(word.said, Said::Keep(path) if word.files[path] == *text)
            })
        };
        let all_seen = |is_target: &dyn Fn(&str) -> bool| {
            files.iter().all(|(path, text)| {
                is_kept(text, project) || !is_target(path) && texts(&self.files).contains(text)
            })
        };
        match self.said {
            Said::No(target) => {
                let rejected = &self.files[target];
                let is_closed = at_home().any(|word| {
                    word.said == Said::Keep(target)
                        || word.said == Said::Approved && !texts(&word.files).contains(rejected)
                });
                if is_kept(rejected, self.project) {
                    true
                } else if texts(files).contains(rejected) {
                    is_kept(rejected, project)
                } else {
                    project != self.project
                        || is_closed
                        || target.starts_with("takes/")
                        || all_seen(&|path| path == target)
                }
            }
            Said::Failed if project == self.project => {
                let failed = texts(&self.files);
                let passes = || at_home().filter(|word| word.said == Said::Passed);
                let is_closed = passes().count() > 0
                    || at_home().any(|it| it.said == Said::Approved && texts(&it.files) != failed);
                passes().any(|word| failed.is_subset(&texts(&word.files)))
                    || is_closed && !failed.is_subset(&texts(files))
                    || all_seen(&|path| path != "brief.md")
            }
            _ => true,
        }
    }
}

fn texts(files: &Files) -> BTreeSet<&String> {
    files.values().collect()
}
