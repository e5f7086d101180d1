//! Takes: recording one, choosing one, and what is known of each.

use std::collections::HashSet;

use hermes_studio_policy::gates::{ERASED, NewCost};

use super::files::{FileVerdict, name_of};
use super::prelude::*;
use super::read::version_of;
use crate::shots::Shots;
use crate::takes::{Take, TakeLog};

/// What a caller says of a take that they add.
#[derive(Default)]
pub struct NewTake<'a> {
    pub shot: Option<&'a str>,
    pub note: Option<&'a str>,
    pub generator: Option<&'a str>,
    pub cost: Option<Money>,
    pub currency: Option<Currency>,
}

/// A take as callers see it. A file that was put in `takes/` by hand has no shot.
#[derive(Clone, Default, Serialize)]
pub struct ShownTake {
    /// The shot's heading as it is now or, if the shot is gone, as it was.
    pub shot: Option<String>,
    pub document: Option<Section>,
    pub number: Option<u32>,
    pub note: Option<String>,
    pub generator: Option<String>,
    pub cost: Option<Money>,
    pub currency: Option<Currency>,
    pub cost_id: Option<String>,
    pub chosen: bool,
    pub prompt_changed: bool,
}

/// What was tried for one shot.
#[derive(Serialize)]
pub struct ShotSummary {
    pub shot: String,
    pub document: Section,
    pub tries: usize,
    pub cost: BTreeMap<Currency, Money>,
    /// The newest first.
    pub rejected: Vec<RejectedTake>,
    pub chosen: Option<String>,
    /// Whether the prompt has changed since the chosen take was made.
    pub prompt_changed: bool,
}

#[derive(Serialize)]
pub struct RejectedTake {
    pub name: String,
    #[serde(flatten)]
    pub verdict: FileVerdict,
}

/// A recorded take, and how it stands in the project as it is now.
pub struct KnownTake {
    pub take: Take,
    /// The position of its shot among the project's, unless the shot is gone.
    pub place: Option<usize>,
    pub shown: ShownTake,
    pub cost: Option<Cost>,
    /// The deliverable that has its bytes.
    pub chosen_as: Option<FileInfo>,
}

/// Every recorded take of the project, oldest first.
pub fn known_takes(project: &Project<'_>) -> Result<Vec<KnownTake>> {
    let takes = project.list::<TakeLog>()?.takes;
    if takes.is_empty() {
        return Ok(Vec::new());
    }
    let (shots, inventory) = (Shots::of(project)?, project.inventory()?);
    let costs = project.list::<CostLog>()?.costs.into_iter().filter(|it| it.voided.is_none());
    let mut costs: HashMap<_, _> = costs.map(|cost| (cost.id.clone(), cost)).collect();
    let names: HashSet<_> = takes.iter().map(|take| take.name.clone()).collect();
    let places = shots.of_takes(&takes);
    let known = |(take, place): (Take, Option<usize>)| {
        let shot = place.map(|at| &shots.0[at]);
        // The owner may have renamed it. But earlier releases let two takes have the same bytes.
        let is_it = |name: String| name == take.name || !names.contains(&name);
        let chosen_as = inventory
            .deliverables()
            .find(|it| it.digest == take.sha256 && is_it(name_of(&it.on_disk)));
        let cost = take.cost_id.as_ref().and_then(|id| costs.remove(id));
        let shown = ShownTake {
            shot: Some(shot.map_or(&take.shot, |shot| &shot.title).clone()),
            document: Some(take.document),
            number: Some(take.number),
            note: take.note.clone(),
            generator: take.generator.clone(),
            cost: cost.as_ref().map(|cost| cost.amount),
            currency: cost.as_ref().map(|cost| cost.currency.clone()),
            cost_id: take.cost_id.clone(),
            chosen: chosen_as.is_some(),
            prompt_changed: shot.is_none_or(|shot| shot.prompt_sha256 != take.prompt_sha256),
        };
        KnownTake { chosen_as: chosen_as.cloned(), take, place, shown, cost }
    };
    Ok(takes.into_iter().zip(places).map(known).collect())
}

impl KnownTake {
    /// The record of the file in `takes/` that has this name and these bytes.
    pub(super) fn find<'a>(all: &'a [Self], name: &str, bytes: Option<Digest>) -> Option<&'a Self> {
        all.iter().rfind(|it| it.take.name == name && Some(it.take.sha256) == bytes)
    }

    /// What the takes of one shot have in common. It sorts them as the documents do.
    pub fn shot(&self) -> (usize, Section, &str) {
        let title = self.shown.shot.as_deref().unwrap_or_default();
        (self.place.unwrap_or(usize::MAX), self.take.document, title)
    }

    /// The text that made the take, unless that version was erased or deleted from history.
    pub fn prompt(&self, project: &Project<'_>) -> Result<Option<String>> {
        let Take { document, version, .. } = self.take;
        let content = match version_of(project, document, version) {
            Err(refusal) if refusal.code != Code::Io => return Ok(None),
            content => content?,
        };
        let mut shots = Shots::in_text(document, version, &content.text()?);
        Ok(shots.with_prompt(&self.take).map(|at| shots.0.swap_remove(at).text))
    }
}

/// Adds the take's record and its cost to the commit. For a take that is already there, it corrects
/// what the caller says differently, and never counts a cost twice.
pub(super) fn record(
    tx: &mut Transaction<'_>,
    new: &NewTake<'_>,
    name: &str,
    sha256: Digest,
) -> Result<()> {
    limits::note("shot", new.shot)?;
    limits::note("note", new.note)?;
    limits::chars("generator", new.generator.unwrap_or_default(), limits::TITLE_CHARS)?;
    let (shots, known) = (Shots::of(tx.project())?, known_takes(tx)?);
    // Its file may have been renamed, deleted or erased since.
    let at = known.iter().rposition(|it| it.take.sha256 == sha256 && it.take.name == name);
    let at = at.or_else(|| known.iter().rposition(|it| it.take.sha256 == sha256));
    let old = at.map(|at| &known[at]);
    let place = old.and_then(|old| old.place).filter(|_| new.shot.is_none());
    let place = place.map_or_else(|| shots.find(new.shot), Ok)?;
    let earlier = known.iter().filter(|it| it.place == Some(place)).map(|it| &it.take);
    let (shot, last) = (&shots.0[place], earlier.max_by_key(|it| it.number));
    let mut take = match old {
        Some(old) if old.place == Some(place) => Take { name: name.into(), ..old.take.clone() },
        _ => Take {
            name: name.into(),
            sha256,
            document: shot.document,
            version: shot.version,
            shot: shot.title.clone(),
            prompt_sha256: shot.prompt_sha256,
            series: Some(last.map_or(format!("{:.12}-{place}", shot.version), Take::series)),
            number: last.map_or(1, |last| last.number.saturating_add(1)),
            note: old.and_then(|old| old.take.note.clone()),
            generator: old.and_then(|old| old.take.generator.clone()),
            cost_id: old.and_then(|old| old.take.cost_id.clone()),
            recorded: old.map_or_else(|| tx.now(), |old| old.take.recorded.clone()),
            extra: Extra::new(),
        },
    };
    take.note = new.note.map(|note| note.trim().into()).or(take.note);
    take.generator = new.generator.map(|name| name.trim().into()).or(take.generator);
    match (new.cost.filter(|it| *it != Money::default()), old.and_then(|old| old.cost.as_ref())) {
        (Some(amount), Some(Cost { id, amount: paid, currency, .. }))
            if amount != *paid || new.currency.as_ref().is_some_and(|it| it != currency) =>
        {
            let message = format!("{name:?} is already a take, and cost {paid} {currency}.");
            let hint =
                format!("If that is wrong, void {id} with project_budget, then add it again.");
            return Err(Refusal::new(Code::AlreadyExists, message, hint));
        }
        (Some(amount), None) => {
            let word = tx.settings().language.say("take", "дубль");
            let description = &format!("{:.200}, {word} {}", take.shot, take.number);
            let cost = NewCost { amount, currency: new.currency.as_ref(), description };
            tx.accept(gates::record_cost(tx.project(), &cost, tx.revision()?)?)?;
            take.cost_id = tx.shared_list::<CostLog>()?.costs.last().map(|cost| cost.id.clone());
        }
        _ => {}
    }
    let mut log = tx.list::<TakeLog>()?;
    match at {
        Some(at) => log.takes[at] = take,
        None => log.takes.push(take),
    }
    tx.accept(gates::working_record(tx.project(), Some(&log), None)?)
}

/// Takes that are erased lose their names and notes, and keep their costs.
pub(super) fn forget_notes(tx: &mut Transaction<'_>, erased: &BTreeSet<Digest>) -> Result<()> {
    let mut log = tx.list::<TakeLog>()?;
    for take in log.takes.iter_mut().filter(|take| erased.contains(&take.sha256)) {
        (take.name, take.note, take.generator) = (ERASED.into(), None, None);
    }
    tx.accept(gates::working_record(tx.project(), Some(&log), None)?)
}

/// The deliverable that choosing this take withdraws, if there is one.
pub(super) fn chosen_before<'a>(all: &'a [KnownTake], new: &KnownTake) -> Result<Option<&'a Path>> {
    let chosen = |it: &'a KnownTake| Some(&*it.chosen_as.as_ref()?.on_disk);
    let own = new.chosen_as.as_ref().map(|file| &*file.on_disk);
    let others = all.iter().filter(|it| it.shot() == new.shot()).filter_map(chosen);
    let mut others = Vec::from_iter(others.filter(|path| Some(*path) != own));
    others.dedup();
    if others.len() > 1 {
        let names = Vec::from_iter(others.into_iter().map(name_of)).join(", ");
        let message = format!("Several takes of this shot are among the deliverables: {names}.");
        return Err(Refusal::invalid(message, "Withdraw all but one, then choose again."));
    }
    Ok(others.pop())
}

/// A warning for each chosen take whose prompt has changed.
pub(super) fn outdated(project: &Project<'_>) -> Result<Vec<Warning>> {
    let known = match known_takes(project) {
        Err(cause) if cause.code != Code::Io => return Ok(vec![Warning::TakesUnreadable(cause)]),
        known => known?,
    };
    // Prompts that are withdrawn do not reach the client.
    let inventory = project.inventory()?;
    let ships = |it: &KnownTake| inventory.get(it.take.document.path()).is_some();
    let outdated = known.into_iter().filter(|it| it.shown.prompt_changed && ships(it));
    let warning = |it: KnownTake| {
        Some(Warning::TakeOutdated { path: it.chosen_as?.path, shot: it.shown.shot? })
    };
    Ok(outdated.filter_map(warning).collect())
}

/// What was tried for each shot that has a take, in the order of the documents.
pub(super) fn by_shot(project: &Project<'_>, studio: &StudioVerdicts) -> Result<Vec<ShotSummary>> {
    let mut known = known_takes(project)?;
    if known.is_empty() {
        return Ok(Vec::new());
    }
    known.sort_by(|a, b| a.shot().cmp(&b.shot()));
    let (hashes, client) = (known.iter().map(|it| it.take.sha256).collect(), project.client()?);
    let mut verdicts = studio.on(project, &hashes)?;
    verdicts.retain(|_, verdict| verdict.objects() && verdict.is_for(client.as_ref()));
    let summary = |takes: &[KnownTake]| {
        let rejected = takes.iter().rev().filter(|it| it.take.name != ERASED).filter_map(|it| {
            let verdict = verdicts.get(&it.take.sha256)?;
            Some(RejectedTake { name: it.take.name.clone(), verdict: FileVerdict::of(verdict) })
        });
        let chosen = takes.iter().rfind(|it| it.shown.chosen);
        let (_, document, shot) = takes[0].shot();
        ShotSummary {
            shot: shot.into(),
            document,
            tries: takes.len(),
            cost: spending::by_currency(&Vec::from_iter(
                takes.iter().flat_map(|it| it.cost.clone()),
            )),
            rejected: rejected.collect(),
            chosen: chosen.map(|it| it.take.name.clone()),
            prompt_changed: chosen.is_some_and(|it| it.shown.prompt_changed),
        }
    };
    Ok(known.chunk_by(|a, b| a.shot() == b.shot()).map(summary).collect())
}
