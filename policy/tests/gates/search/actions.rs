//! A studio of two projects, and all that can be done in it. To search a new action, give it a
//! variant, an arm in [`Studio::act`] and a place in [`agents_actions`].

use std::path::Path;

use hermes_studio_policy::authority::Authority::{self, Agent, Relayed};
use hermes_studio_policy::authority::verdicts::{Provenance, Reviewer};
use hermes_studio_policy::confine::uploads::FileRole;
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::permit::Change;
use hermes_studio_policy::gates::{self, NewFile, NewText, Permit};
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Section, hash};
use serde_json::json;

use super::oracle::{CLIENT, CONFIRMED, Files, Oracle, RELAYED, Said, Word};
use crate::owner::PICTURE;
use crate::project::Project;
use crate::samples::{POST, agent, says, user};

const SCRIPT: &str = "deliverables/script.md";
pub(super) const TAKE: &str = "takes/t.png";
const OTHER_PICTURE: &str = "deliverables/b.png";

/// An action in one project. At the start, each file has its own path as its text.
#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Save(Section, &'static str),
    /// Puts back the text that the document had at the start.
    Restore(Section),
    /// Copies the document from the other project.
    Copy(Section),
    Add(&'static str, &'static str),
    /// Withdraws a file, and adds its bytes under another name.
    Rename(&'static str, &'static str),
    /// Withdraws a file, and adds this text under its name.
    Replace(&'static str, &'static str),
    /// Adds a file of the other project as a deliverable.
    Reuse(&'static str),
    /// Makes a take a deliverable, in the place of the picture.
    Choose(&'static str),
    Withdraw(&'static str),
    Reinstate(&'static str),
    Verdict(Authority, &'static str, &'static str),
    ClientSays(&'static str, &'static str),
    ClientRetracts,
    /// Gives the project to another client. At the start, both are A's.
    SetClient(&'static str),
    /// Retracts the studio's first verdict.
    Retract(Authority),
    Qa(Authority, Outcome),
    Stage(Stage),
    Package,
    /// Only the owner can do these two.
    Approve,
    Delete(Section),
}

/// What the agent can do without the owner, each with the index of its project.
pub(super) fn agents_actions() -> Vec<(usize, Action)> {
    use Action::{
        Add, Choose, ClientRetracts, ClientSays, Copy, Package, Qa, Reinstate, Rename, Replace,
        Restore, Retract, Reuse, Save, SetClient, Verdict, Withdraw,
    };
    let first = [
        Save(Section::Post, "edited"),
        Save(Section::Script, POST),
        Save(Section::Script, "edited"),
        Save(Section::Brief, "edited"),
        Restore(Section::Post),
        Add(OTHER_PICTURE, "new"),
        Add(PICTURE, "new"),
        Rename(PICTURE, OTHER_PICTURE),
        Replace(PICTURE, "new"),
        Add("takes/u.png", PICTURE),
        Choose(TAKE),
        Choose("takes/u.png"),
        Verdict(Relayed, "keep", TAKE),
        Verdict(Relayed, "reject", TAKE),
        Withdraw(POST),
        Withdraw(PICTURE),
        Withdraw(SCRIPT),
        Reinstate(POST),
        Reinstate(PICTURE),
        Verdict(Agent, "keep", POST),
        Verdict(Relayed, "keep", POST),
        Verdict(Relayed, "keep", PICTURE),
        Verdict(Relayed, "keep", SCRIPT),
        Verdict(Relayed, "reject", POST),
        ClientSays("keep", POST),
        ClientSays("revise", PICTURE),
        ClientRetracts,
        SetClient("B"),
        Retract(Agent),
        Retract(Relayed),
        Qa(Agent, Outcome::Pass),
        Qa(Relayed, Outcome::Pass),
        Qa(Relayed, Outcome::Fail),
        Action::Stage(Stage::Ready),
        Package,
    ];
    let second = [
        Copy(Section::Post),
        Add(OTHER_PICTURE, PICTURE),
        Reuse(TAKE),
        Verdict(Relayed, "keep", POST),
        Retract(Relayed),
        ClientSays("keep", POST),
        SetClient("B"),
    ];
    [&first[..], &second]
        .iter()
        .enumerate()
        .flat_map(|(at, all)| all.iter().map(move |it| (at, *it)))
        .collect()
}

#[derive(Clone)]
pub(super) struct Studio {
    pub(super) projects: [Project; 2],
    pub(super) oracle: Oracle,
}

impl Studio {
    pub(super) fn new() -> Self {
        let mut projects =
            [Project::named("p", &[POST, PICTURE, TAKE]), Project::named("q", &[SCRIPT])];
        projects.iter_mut().for_each(|project| set_client(project, "A").unwrap());
        Self { projects, oracle: Oracle::default() }
    }

    /// The studio after an action, unless a gate refuses it.
    pub(super) fn after(&self, (at, action): (usize, Action)) -> Option<Self> {
        let mut next = self.clone();
        next.act(at, action)?;
        if matches!(
            action,
            Action::Verdict(..)
                | Action::Retract(_)
                | Action::ClientSays(..)
                | Action::ClientRetracts
        ) {
            let speaker = next.projects[at].clone();
            next.projects[1 - at].sees(&[&speaker]);
        }
        Some(next)
    }

    fn act(&mut self, at: usize, action: Action) -> Option<()> {
        let (other, project) = (self.projects[1 - at].clone(), &mut self.projects[at]);
        let rank = |by| match by {
            Agent => 0,
            Relayed => RELAYED,
            _ => CONFIRMED,
        };
        let mut word = |said, rank, project: &Project, id| {
            let mut files = leaving(project);
            if let Said::No(TAKE) | Said::Keep(TAKE) = said {
                files.insert(TAKE.into(), TAKE.into());
            }
            let word = Word { said, project: at, client: client(project), rank, files, id };
            self.oracle.0.extend((rank >= CLIENT).then_some(word));
        };
        match action {
            Action::Save(kind, text) => save(project, kind, NewText::Sent(text))?,
            Action::Restore(kind) => {
                save(project, kind, NewText::Restored(kind.path().as_bytes()))?
            }
            Action::Copy(kind) => {
                let text = &other.text(kind).ok()??;
                save(project, kind, NewText::Derived { text, bytes: text.as_bytes() })?;
            }
            Action::Add(path, text) => add(project, path, text.as_bytes())?,
            Action::Rename(from, to) => {
                let bytes = project.files.get(Path::new(from))?.clone();
                relocate(project, from, &withheld(from))?;
                add(project, to, &bytes)?;
            }
            Action::Replace(path, text) => {
                relocate(project, path, &withheld(path))?;
                add(project, path, text.as_bytes())?;
            }
            Action::Reuse(path) => {
                gates::check_reuse(project, other.client().ok()?.as_ref()).ok()?;
                add(project, OTHER_PICTURE, other.files.get(Path::new(path))?)?;
            }
            Action::Choose(take) => {
                let bytes = project.files.get(Path::new(take))?.clone();
                gates::check_choice(project, take, hash::of(&bytes)).ok()?;
                relocate(project, PICTURE, &withheld(PICTURE));
                add(project, &take.replace("takes/", "deliverables/"), &bytes)?;
            }
            Action::Withdraw(path) => relocate(project, path, &withheld(path))?,
            Action::Reinstate(path) => relocate(project, &withheld(path), path)?,
            Action::Verdict(by, decision, path) => {
                project.say(by, says(decision, path)).ok()?;
                let said = if decision == "keep" { Said::Keep(path) } else { Said::No(path) };
                word(said, rank(by), project, project.verdicts().pop().map(|verdict| verdict.id));
            }
            Action::ClientSays(decision, path) => {
                project.judge(&[says(decision, path)], &by_client()).ok()?;
                let said = if decision == "keep" { Said::Keep(path) } else { Said::No(path) };
                word(said, CLIENT, project, project.verdicts().pop().map(|verdict| verdict.id));
            }
            Action::ClientRetracts => {
                project.judge(&[json!({"retracts": "p:V1"})], &by_client()).ok()?;
                self.oracle.retract("p:V1", CLIENT);
            }
            Action::SetClient(name) => set_client(project, name)?,
            Action::Retract(by) => {
                project.say(by, json!({"retracts": "p:V1"})).ok()?;
                self.oracle.retract("p:V1", rank(by));
            }
            Action::Qa(by, outcome) => {
                match by {
                    Agent => drop(project.review(outcome, &agent()).ok()?),
                    Relayed => drop(project.review(outcome, &user()).ok()?),
                    _ => project.assess(by, outcome),
                }
                word(
                    if outcome == Outcome::Pass { Said::Passed } else { Said::Failed },
                    rank(by),
                    project,
                    None,
                );
            }
            Action::Stage(stage) => drop(project.set_stage(stage).ok()?),
            Action::Package => {
                let (_, package) = gates::package(project, &project.seen()).ok()?;
                project.packages.push((project.now(), package.fingerprint()));
            }
            Action::Approve => {
                project.approve();
                word(Said::Approved, CONFIRMED, project, None);
            }
            Action::Delete(section) => project.remove(section.path()),
        }
        Some(())
    }
}

pub(super) fn leaving(project: &Project) -> Files {
    let files = project.files.iter().map(|(path, bytes)| (path.to_str().unwrap(), bytes));
    let files = files.filter(|(path, _)| *path == "brief.md" || path.starts_with("deliverables/"));
    files.map(|(path, bytes)| (path.into(), String::from_utf8_lossy(bytes).into())).collect()
}

pub(super) fn client(project: &Project) -> String {
    project.client().unwrap().unwrap().0
}

pub(super) fn set_client(project: &mut Project, name: &str) -> Option<()> {
    project.set_client(Some(name)).ok().map(drop)
}

fn by_client() -> Reviewer {
    Reviewer::new(Provenance::Client, Some("A letter".into())).unwrap()
}

fn withheld(path: &str) -> String {
    path.replace("deliverables/", "withheld/")
}

fn save(project: &mut Project, kind: Section, new: NewText<'_>) -> Option<()> {
    project.apply(gates::save(project, kind, new, project.sha256(kind).ok()?)).ok().map(drop)
}

fn add(project: &mut Project, path: &str, bytes: &[u8]) -> Option<()> {
    let (folder, name) = path.split_once('/')?;
    let role = if folder == "takes" { FileRole::Take } else { FileRole::Deliverable };
    let new = NewFile { name, bytes: bytes.len() as u64, sha256: hash::of(bytes) };
    let permit = gates::add_file(project, role, &new).ok()?;
    commit(project, permit, bytes);
    Some(())
}

fn relocate(project: &mut Project, from: &str, to: &str) -> Option<()> {
    let bytes = project.files.get(Path::new(from))?.clone();
    let permit = gates::relocate(project, from.as_ref(), to.as_ref(), &project.seen()).ok()?;
    commit(project, permit, &bytes);
    Some(())
}

/// Makes a permit's changes to the file that has these bytes.
fn commit(project: &mut Project, permit: Permit, bytes: &[u8]) {
    for change in project.changes(permit) {
        match change {
            Change::Copy { path, .. } => project.put(path.to_str().unwrap(), bytes),
            Change::Move { from, to, .. } => {
                project.remove(from.to_str().unwrap());
                project.put(to.to_str().unwrap(), bytes);
            }
            other => panic!("{other:?}"),
        }
    }
}
