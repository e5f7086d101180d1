//! After the owner objects, nothing that they have not seen ships.
//!
//! An objection is a `reject` or `revise` of one file, or a failed QA, whose target is every
//! deliverable. While it is open, a file may leave only if the owner has kept it since, or if it is
//! not the target and is as it was. A word of at least its authority closes it: an approval, a
//! retraction, a `keep` on a verdict's target, or a passing QA after a failed one. The very bytes
//! that were objected to stay barred even then.

use std::cmp::Reverse;

pub use super::barred::StudioVerdicts;
use super::barred::unlifted;
use crate::prelude::*;

/// How much of a failed QA's evidence is kept as the reason of its objection.
const REASON_CHARS: usize = 500;

keywords! {
    /// Whether the very bytes that were objected to would leave, or others in their place.
    State { Unchanged = "unchanged", Changed = "changed" }
}

/// A "no" of the owner's, or of their client's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    pub id: String,
    pub subject: Subject,
    pub rank: Rank,
    /// For a verdict, the client in whose project it was given.
    pub client: Option<Client>,
    pub reason: String,
    pub state: State,
    /// Whether it keeps the project from `ready` and from being packaged. One whose target is
    /// withdrawn does not, until something new would leave.
    pub blocks: bool,
}

/// What an objection is to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The file that has the rejected bytes or, if none would leave, the verdict's target.
    File { decision: Decision, path: String },
    /// The owner failed a QA of the files that would leave.
    Qa,
}

/// The objections that block the project's package, the highest authority first.
pub fn standing(project: &impl Facts, studio: &StudioVerdicts) -> Result<Vec<Objection>> {
    Ok(open(project, studio)?.into_iter().filter(|objection| objection.blocks).collect())
}

/// The objections that are open or whose bytes would leave, the highest authority first.
pub(crate) fn open(project: &impl Facts, studio: &StudioVerdicts) -> Result<Vec<Objection>> {
    let (inventory, log) =
        (project.inventory()?, &project.shared_list::<FeedbackLog>()?.verdicts[..]);
    let paths: BTreeMap<_, _> = inventory.leaving().map(|file| (file.digest, &file.path)).collect();
    let leaving: BTreeSet<_> = paths.keys().copied().collect();
    let (approved, lifted) =
        project.record::<Approval>()?.map(|it| (it.closes, it.lifts)).unwrap_or_default();
    let holds = |verdict: &Verdict| studio.retractions.holds(verdict);
    let kept_bytes = Keeps::by(log, holds, |keep| keep.target_sha256);
    let kept_paths = Keeps::by(log, holds, Verdict::path);
    let has_unseen = |is_target: &dyn Fn(&FileInfo) -> bool, seen: &BTreeSet<_>, by, from| {
        let is_new = |file: &FileInfo| is_target(file) || !seen.contains(&file.digest);
        inventory.leaving().any(|file| is_new(file) && !kept_bytes.since(file.digest, by, from))
    };

    let mut found = Vec::new();
    for FailedQa { id, authority, files, reason, verdicts_seen, closed } in failed_qas(project)? {
        let from = log.iter().take_while(|it| number_in(&it.id) <= verdicts_seen).count();
        let blocks = has_unseen(&FileInfo::is_deliverable, &files, authority.into(), from);
        let closed = closed || approved.contains(&id);
        // Adding a file may be the very change that was asked for, but hides no closed failure's bytes.
        let is_back = closed && files.is_subset(&leaving) && !lifted.contains(&id);
        let state =
            if blocks && (files == leaving || is_back) { State::Unchanged } else { State::Changed };
        if state == State::Unchanged || !closed {
            let (subject, rank, client) = (Subject::Qa, authority.into(), None);
            found.push(Objection { id, subject, rank, client, reason, state, blocks });
        }
    }
    for (bytes, verdict) in studio.against(project, &leaving)? {
        found.extend(Objection::of(&verdict, paths[&bytes], State::Unchanged, true));
    }
    let mut edited = unlifted(log, &holds);
    edited.retain(|(bytes, verdict)| !leaving.contains(bytes) && !approved.contains(&verdict.id));
    let edited: BTreeMap<_, _> = edited.into_iter().map(|(bytes, it)| (&it.id, bytes)).collect();
    let packages = if edited.is_empty() { Vec::new() } else { packages(project)? };
    let (mut seen, nothing) = (None, BTreeSet::new());
    for (from, verdict) in log.iter().enumerate() {
        seen = verdict.seen.as_ref().or(seen);
        let path = verdict.path().filter(|path| leaves(path));
        let Some((path, bytes)) = path.zip(edited.get(&verdict.id)) else { continue };
        // Earlier releases stored no `seen`, and let an edit clear an objection.
        let cleared = |(made, entries): &(String, qa::Fingerprint)| {
            *made >= verdict.recorded && entries.iter().all(|(_, packed)| packed != bytes)
        };
        let by = verdict.rank();
        if !(kept_paths.since(path, by, from) || seen.is_none() && packages.iter().any(cleared)) {
            let blocks = has_unseen(&|file| file.path == path, seen.unwrap_or(&nothing), by, from);
            found.extend(Objection::of(verdict, path, State::Changed, blocks));
        }
    }
    found.sort_by_key(|objection| Reverse(objection.rank));
    Ok(found)
}

/// The owner's failed QAs whose bytes are still barred: those that the QA record carries, and the
/// record itself if it is one. Deleting the record unsays none of them.
pub fn failed_qas(project: &impl Facts) -> Result<Vec<FailedQa>> {
    let Some(record) = project.record_or_last_kept::<QaRecord>()? else { return Ok(Vec::new()) };
    let (authority, verdicts_seen) = (record.authority(), record.verdicts_seen);
    let mut failed = record.earlier_failures;
    // Earlier releases stored no id, and let an edit clear a failure.
    for old in failed.iter_mut().filter(|failed| failed.id.is_empty()) {
        old.closed = project.packed()?.iter().any(|(made, _)| *made >= record.recorded);
        old.verdicts_seen = verdicts_seen;
    }
    if authority.is_owners() && !qa::passed(&record.checks) {
        let failures = record.checks.iter().filter(|(_, it)| it.status == qa::Outcome::Fail);
        let failures = failures.map(|(check, answer)| format!("{check}: {}", answer.evidence));
        let reason = format!("{:.REASON_CHARS$}", Vec::from_iter(failures).join("; "));
        let (id, files) = (record.id.unwrap_or_default(), leaving_hashes(&record.judged));
        failed.push(FailedQa { id, authority, files, reason, verdicts_seen, closed: false });
    }
    for old in failed.iter_mut().filter(|failed| failed.id.is_empty()) {
        old.id = qa_id(hash::of_list(old.files.iter().map(|bytes| (&*old.reason, *bytes))));
    }
    Ok(failed)
}

/// The time and the entries of each package. The first release kept no record of one, so a project
/// that it left `ready` counts as packed.
fn packages(project: &impl Facts) -> Result<Vec<(String, qa::Fingerprint)>> {
    let is_ready = project.manifest()?.stage == Stage::Ready;
    let first = project
        .record::<QaRecord>()?
        .filter(|it| is_ready && it.authority.is_none() && qa::passed(&it.checks));
    Ok(project.packed()?.into_iter().chain(first.map(|it| (it.recorded, it.judged))).collect())
}

/// The id of a failed QA, from a hash that no other has.
pub(crate) fn qa_id(unique: Digest) -> String {
    format!("QA-{unique:.12}")
}

/// The hashes of the files that would leave. Names and working documents do not count, so changing
/// those does not get the same delivery past the owner.
pub(crate) fn leaving_hashes(judged: &qa::Fingerprint) -> BTreeSet<Digest> {
    judged.iter().filter(|(path, _)| leaves(path)).map(|(_, bytes)| *bytes).collect()
}

impl Objection {
    fn of(verdict: &Verdict, path: &str, state: State, blocks: bool) -> Option<Self> {
        let subject = Subject::File { decision: verdict.item.decision?, path: path.into() };
        let (id, reason) = (verdict.id.clone(), verdict.item.reason.clone());
        let (rank, client) = (verdict.rank(), verdict.client.clone());
        Some(Self { id, subject, rank, client, reason, state, blocks })
    }
}

/// The position in a log of the last `keep` of each thing, with each rank.
struct Keeps<K>(BTreeMap<(K, Rank), usize>);

impl<K: Ord + Copy> Keeps<K> {
    fn by<'a>(
        log: &'a [Verdict],
        holds: impl Fn(&Verdict) -> bool,
        key: impl Fn(&'a Verdict) -> Option<K>,
    ) -> Self {
        let keeps = log.iter().enumerate();
        let keeps = keeps.filter(|(_, it)| it.item.decision == Some(Decision::Keep) && holds(it));
        Self(keeps.filter_map(|(at, keep)| Some(((key(keep)?, keep.rank()), at))).collect())
    }

    /// Whether `key` was kept at the position `from` or later, with at least this rank.
    fn since(&self, key: K, rank: Rank, from: usize) -> bool {
        self.0.range((key, rank)..=(key, Authority::Confirmed.into())).any(|(_, at)| *at >= from)
    }
}
