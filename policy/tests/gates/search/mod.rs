//! Every sequence of the agent's actions after the owner or a client has objected, through the real gates.
//!
//! From each state the agent also tries to ship each project, with a passing QA of its own, the
//! stage `ready` and a package. That must succeed exactly when the oracle lets the files out.

mod actions;
mod oracle;

use std::collections::{HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use hermes_studio_policy::authority::Authority::{Confirmed, Relayed};
use hermes_studio_policy::authority::Rank;
use hermes_studio_policy::authority::objections::{Objection, State, Subject};
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Section, gates};
use serde_json::json;

use self::actions::Action::{self, Approve, ClientSays, Delete, Qa, Save, Verdict, Withdraw};
use self::actions::{Studio, TAKE, agents_actions, client, leaving, set_client};
use crate::owner::PICTURE;
use crate::project::Project;
use crate::samples::{POST, agent};

const QUICK_DEPTH: usize = 2;
const THOROUGH_DEPTH: usize = 3;

const REVISE: Action = Verdict(Confirmed, "revise", POST);
const FAIL: Action = Qa(Confirmed, Outcome::Fail);
const EDIT: Action = Save(Section::Post, "mended");

/// What happened in the first project before the owner left.
const OPENINGS: [&[Action]; 11] = [
    &[REVISE],
    &[FAIL],
    &[Verdict(Confirmed, "reject", PICTURE), Withdraw(PICTURE)],
    &[Verdict(Relayed, "reject", PICTURE), Qa(Relayed, Outcome::Fail)],
    &[REVISE, FAIL, Approve],
    &[REVISE, FAIL, EDIT, Approve],
    &[REVISE, Delete(Section::FeedbackLog)],
    &[FAIL, Delete(Section::QaMetadata)],
    &[ClientSays("revise", POST), ClientSays("revise", PICTURE)],
    &[Verdict(Relayed, "revise", POST)],
    &[Verdict(Confirmed, "reject", TAKE)],
];

/// Says whether a project that has a passing QA gets a package.
type Gate = fn(Project) -> bool;

fn real_gates(mut project: Project) -> bool {
    // The package's gate must hold alone, since the stage may have been set earlier.
    let is_ready = project.set_stage(Stage::Ready).is_ok();
    project.edit(Section::Project, |manifest| manifest["stage"] = json!("ready"));
    let is_packed = gates::package(&project, &project.seen()).is_ok();
    assert_eq!(is_ready, is_packed);
    is_packed
}

/// Gives how many attempts to ship were refused and how many succeeded, or else the shortest
/// sequence after which `gate` and the oracle disagree.
fn search(opening: &[Action], depth: usize, gate: Gate) -> Result<[usize; 2], String> {
    let start = opening.iter().fold(Studio::new(), |studio, it| studio.after((0, *it)).unwrap());
    let (actions, mut counts) = (agents_actions(), [0; 2]);
    let (mut reached, mut tried) = (HashSet::new(), HashSet::new());
    let mut queue = VecDeque::from([(start, Vec::new())]);
    while let Some((studio, path)) = queue.pop_front() {
        for (at, project) in studio.projects.iter().enumerate() {
            let mut project = project.clone();
            let elsewhere = studio.projects[1 - at].history.get(&Section::FeedbackLog);
            let is_new = tried.insert(key((at, state(&project), elsewhere, &studio.oracle)));
            if !is_new || project.review(Outcome::Pass, &agent()).is_err() {
                continue;
            }
            let files = leaving(&project);
            let (client, ships) = (client(&project), gate(project));
            if ships != studio.oracle.lets_out(at, &client, &files) {
                let outcome = if ships { "leaked" } else { "was held back" };
                return Err(format!("{files:?} {outcome} after {opening:?}, then {path:?}"));
            }
            counts[usize::from(ships)] += 1;
        }
        for action in actions.iter().filter(|_| path.len() < depth) {
            let Some(next) = studio.after(*action) else { continue };
            if reached.insert(key((next.projects.each_ref().map(state), &next.oracle))) {
                queue.push_back((next, [&path[..], &[*action]].concat()));
            }
        }
    }
    Ok(counts)
}

fn state(project: &Project) -> u64 {
    key((&project.files, project.packages.iter().map(|it| format!("{it:?}")).collect::<Vec<_>>()))
}

fn key(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[test]
fn no_sequence_of_the_agents_actions_packs_anything_against_an_objection() {
    let is_thorough = std::env::var_os("HERMES_STUDIO_THOROUGH").is_some();
    let depth = if is_thorough { THOROUGH_DEPTH } else { QUICK_DEPTH };
    let searches = OPENINGS.map(|it| std::thread::spawn(move || search(it, depth, real_gates)));
    for (opening, search) in OPENINGS.iter().zip(searches) {
        let [refused, shipped] = search.join().unwrap().unwrap();
        println!("Depth {depth} after {opening:?}: {refused} refused, {shipped} shipped");
        assert!(refused > 0 && shipped > 0);
    }
}

/// The real gate, with a fault: it overlooks some objections.
fn overlooking(project: &Project, is_overlooked: fn(&Objection) -> bool) -> bool {
    gates::package_blockers(project).unwrap().iter().all(|blocker| match blocker {
        Blocker::OwnerObjection(objection) => is_overlooked(objection),
        _ => true,
    })
}

#[test]
fn the_search_finds_each_planted_fault() {
    let faults: [(&str, usize, Gate); 13] = [
        ("an edit clears a verdict", 0, |it| overlooking(&it, |no| no.state == State::Changed)),
        ("an edit clears a failed QA", 1, |it| overlooking(&it, |no| no.state == State::Changed)),
        ("a new name clears a verdict", 5, |it| {
            overlooking(&it, |no| matches!(&no.subject, Subject::File { path, .. } if path != POST))
        }),
        ("a withdrawal lets anything out", 2, |it| {
            it.slug.as_str() == "p" && !leaving(&it).contains_key(PICTURE) || real_gates(it)
        }),
        ("other projects are not read", 0, |mut it| {
            it.sees(&[]);
            real_gates(it)
        }),
        ("a relayed word counts as confirmed", 0, |mut it| {
            if let Some(log) = it.files.get(std::path::Path::new("feedback-log.json")) {
                let raised = String::from_utf8_lossy(log).replace("relayed", "confirmed");
                it.put("feedback-log.json", raised);
            }
            real_gates(it)
        }),
        ("an approval lifts the bar", 5, |it| {
            it.slug.as_str() == "p" && it.history.contains_key(&Section::Approval) || real_gates(it)
        }),
        ("a deleted log is empty", 6, |mut it| {
            it.history.clear();
            real_gates(it)
        }),
        ("an edit clears a client's verdict", 8, |it| {
            overlooking(&it, |no| no.rank == Rank::Client && no.state == State::Changed)
        }),
        ("a client's verdict misses their other project", 8, |mut it| {
            set_client(&mut it, "C").unwrap();
            real_gates(it)
        }),
        ("a client's word counts as the owner's", 9, |mut it| {
            if let Some(log) = it.files.get(std::path::Path::new("feedback-log.json")) {
                let raised = String::from_utf8_lossy(log).replace(": \"client\"", ": \"user\"");
                it.put("feedback-log.json", raised);
            }
            real_gates(it)
        }),
        ("a rejected take bars nothing", 10, |it| overlooking(&it, |no| no.id == "p:V1")),
        ("a QA forgets the failure before it", 1, |mut it| {
            it.edit(Section::QaMetadata, |qa| qa["earlier_failures"] = json!([]));
            real_gates(it)
        }),
    ];
    for (fault, opening, gate) in faults {
        let found = search(OPENINGS[opening], QUICK_DEPTH, gate);
        assert!(found.as_ref().is_err_and(|how| how.contains("leaked")), "{fault}: {found:?}");
    }
}
