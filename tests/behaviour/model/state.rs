//! The contract, restated over plain values. It shares no code with the server.

use std::collections::{BTreeMap, BTreeSet};

use super::steps::{Call, Command, Speaker};
use super::verdicts::Verdicts;
use crate::test_project::{BRIEF, POST};

/// A path from the project's folder.
pub(super) type File = &'static str;

pub(super) const DOCUMENTS: [File; 5] =
    ["brief.md", "journal.md", "world/bible.md", "deliverables/post.md", "deliverables/README.md"];
/// The last one's format is refused.
pub(super) const ARTIFACTS: [File; 3] =
    ["deliverables/a.png", "deliverables/кадры/б.png", "deliverables/c.exe"];

pub(super) struct Model {
    pub(super) files: BTreeMap<File, String>,
    pub(super) stage: &'static str,
    /// Whether each is open.
    pub(super) tasks: Vec<bool>,
    pub(super) cap: u32,
    pub(super) verdicts: Verdicts,
    /// The amount of each cost, or 0 once it is void.
    costs: Vec<u32>,
    history: BTreeSet<(File, String)>,
    withheld: BTreeMap<File, Vec<String>>,
    qa: Option<Qa>,
    /// Each delivery that the owner's last QA of it failed.
    failed: Vec<Failed>,
}

struct Failed {
    texts: BTreeSet<String>,
    /// How many verdicts came before it.
    verdicts: usize,
    is_open: bool,
}

struct Qa {
    judged: BTreeMap<File, String>,
    passed: bool,
    objected: bool,
    by: Speaker,
}

/// A refusal's code.
pub(super) type Outcome = Result<(), &'static str>;

pub(super) fn leaves(file: &str) -> bool {
    file == "brief.md" || file.starts_with("deliverables/")
}

pub(super) fn need(holds: bool, code: &'static str) -> Outcome {
    holds.then_some(()).ok_or(code)
}

impl Model {
    /// A commit keeps in history both the texts that it `found` and those that it leaves.
    pub(super) fn committed(&mut self, found: BTreeMap<File, String>) {
        self.history.extend(found.into_iter().chain(self.files.clone()));
    }

    pub(super) fn new() -> Self {
        let files = [(DOCUMENTS[0], BRIEF.into()), (DOCUMENTS[3], POST.into())];
        let (history, withheld) = (files.clone().into(), BTreeMap::new());
        Self {
            files: files.into(),
            stage: "brief",
            tasks: vec![],
            cap: 10,
            verdicts: Verdicts::default(),
            costs: vec![],
            history,
            withheld,
            qa: None,
            failed: Vec::new(),
        }
    }

    pub(super) fn qa(&self) -> &'static str {
        match &self.qa {
            None => "none",
            Some(qa) if qa.objected || qa.judged != self.judged() => "stale",
            Some(qa) if qa.passed => "current",
            Some(_) => "failed",
        }
    }

    pub(super) fn qa_provenance(&self) -> Option<&'static str> {
        self.qa.as_ref().map(|qa| qa.by.provenance())
    }

    pub(super) fn spent(&self) -> u32 {
        self.costs.iter().sum()
    }

    /// The only files that a package made now may hold: those that the current QA judged.
    pub(super) fn may_be_packed(&self) -> Option<BTreeMap<String, Vec<u8>>> {
        let judged = self.qa.as_ref().filter(|_| self.qa() == "current")?.judged.iter();
        let packed =
            judged.filter(|(file, _)| **file == "brief.md" || file.starts_with("deliverables/"));
        Some(packed.map(|(file, text)| (file.to_string(), text.clone().into())).collect())
    }

    pub(super) fn call(&mut self, call: &Call, stale: bool) -> Outcome {
        let fresh = need(!stale, "conflict");
        match *call {
            Call::Save { file, mode, text } => self.save(file, mode, text, fresh)?,
            Call::Verdict { file, decision, by, standing } => {
                need(!standing || by == Speaker::Owner, "invalid_argument")?;
                need(self.files.contains_key(file), "not_found").and(fresh)?;
                let then = (file, self.leaving());
                self.verdicts.add(by, standing, (decision, self.files[file].clone()), then);
                self.qa.iter_mut().for_each(|qa| qa.objected |= decision != "keep");
            }
            Call::Retract { back, by } => self.verdicts.retract(back, by, fresh)?,
            Call::Qa(craft, by) => {
                fresh.and(need(craft == "fail" || self.is_sound(), "not_ready"))?;
                if by == Speaker::Owner {
                    let (texts, verdicts) = (self.leaving(), self.verdicts.number(0));
                    if craft == "fail" {
                        self.failed.push(Failed { texts, verdicts, is_open: true });
                    } else {
                        self.failed.retain(|failed| !failed.texts.is_subset(&texts));
                        self.failed.iter_mut().for_each(|failed| failed.is_open = false);
                    }
                }
                self.qa = Some(Qa {
                    judged: self.judged(),
                    passed: craft == "pass",
                    objected: false,
                    by,
                });
            }
            Call::AddTask => self.tasks.push(true),
            Call::FinishTasks => {
                need(!self.tasks.is_empty(), "not_found").and(fresh)?;
                self.tasks.fill(false);
            }
            Call::Stage(stage) => {
                fresh.and(need(stage != "ready" || self.is_ready(), "not_ready"))?;
                self.stage = stage;
            }
            Call::Package => fresh.and(need(
                self.stage == "ready" && self.is_ready() && self.is_sound(),
                "not_ready",
            ))?,
            Call::Withdraw(file) => {
                need(self.files.contains_key(file), "not_found").and(fresh)?;
                self.withheld.entry(file).or_default().extend(self.files.remove(file));
            }
            Call::Reinstate(file) => {
                let copies = self.withheld.entry(file).or_default();
                need(!copies.is_empty(), "not_found").and(fresh)?;
                need(!self.files.contains_key(file), "already_exists")?;
                self.files.extend(copies.pop().map(|text| (file, text)));
            }
            Call::Spend(amount) => self.costs.push(fresh.map(|()| amount)?),
            Call::LowerCap(cap) => {
                fresh.and(need(cap <= self.cap, "invalid_argument"))?;
                self.cap = cap;
            }
        }
        Ok(())
    }

    pub(super) fn command(&mut self, command: Command) -> Outcome {
        match command {
            Command::SetCap(cap) => self.cap = cap,
            Command::Void(number) => *self.costs.get_mut(number - 1).ok_or("not_found")? = 0,
        }
        Ok(())
    }

    fn save(&mut self, file: File, mode: &str, text: &str, fresh: Outcome) -> Outcome {
        let before = self.files.get(file).cloned();
        let is_withdrawn =
            before.is_none() && self.withheld.get(file).is_some_and(|it| !it.is_empty());
        need(mode != "append" || !is_withdrawn, "not_found")?;
        let (old, is_same) = (before.clone().unwrap_or_default(), before.as_deref() == Some(text));
        let after = match mode {
            "append" if old.is_empty() || old.ends_with('\n') => format!("{old}+{text}"),
            "append" => format!("{old}\n+{text}"),
            "edit" => {
                need(before.is_some(), "not_found").and(fresh)?;
                need(old.matches("раз").count() == 1, "invalid_argument")?;
                old.replace("раз", text)
            }
            "restore" => need(is_same || self.history.contains(&(file, text.into())), "not_found")
                .map(|()| text.into())?,
            "copy" => need(file == "brief.md", "not_found").map(|()| BRIEF.into())?,
            _ if is_same => return Ok(()),
            _ => text.into(),
        };
        fresh?;
        if before.as_ref() != Some(&after) {
            self.files.insert(file, after);
        }
        Ok(())
    }

    fn judged(&self) -> BTreeMap<File, String> {
        let mut files = self.files.clone();
        files.remove("journal.md");
        files
    }

    /// The texts that a package would hold.
    fn leaving(&self) -> BTreeSet<String> {
        self.files.iter().filter(|(file, _)| leaves(file)).map(|(_, text)| text.clone()).collect()
    }

    fn is_ready(&self) -> bool {
        let leaving = self.leaving();
        let is_objected_to =
            self.files.iter().filter(|(file, _)| leaves(file)).any(|(file, text)| {
                let fails = |failed: &Failed| {
                    (failed.is_open || failed.texts.is_subset(&leaving))
                        && (*file != "brief.md" || !failed.texts.contains(text))
                        && !self
                            .verdicts
                            .kept_after(failed.verdicts)
                            .iter()
                            .any(|kept| kept.1 == text)
                };
                self.failed.iter().any(fails)
                    || self.verdicts.object_to(text)
                    || self.verdicts.await_owner(file, text)
            });
        self.qa() == "current" && !self.tasks.contains(&true) && !is_objected_to
    }

    /// Whether the structural check passes.
    fn is_sound(&self) -> bool {
        let filled = |file| self.files.get(file).is_some_and(|text| !text.is_empty());
        filled("brief.md")
            && [DOCUMENTS[3], ARTIFACTS[0], ARTIFACTS[1]].into_iter().any(filled)
            && !self.files.contains_key(ARTIFACTS[2])
    }
}
