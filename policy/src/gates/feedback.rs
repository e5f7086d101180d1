//! Recording verdicts.

use crate::authority::objections::StudioVerdicts;
use crate::authority::question::Proposed;
use crate::authority::verdicts::Item;
use crate::authority::{objections, question, verdicts};
use crate::prelude::*;

/// Permits adding a verdict to the log for each of `items`, bound to its target's present hash.
pub fn feedback(
    project: &impl Facts,
    items: &[Item],
    reviewer: &Reviewer,
    consent: Consent,
    expected: &Revision,
) -> Result<Ruling> {
    items.iter().try_for_each(|item| item.check_speaker(reviewer))?;
    let (slug, log) = (project.slug(), project.list::<FeedbackLog>()?);
    let (authority, is_first) = (consent.authority(reviewer), log.verdicts.is_empty());
    let (client, rank) = (project.client()?, reviewer.rank(authority));
    reviewer.check_client("the project", client.as_ref())?;
    let retracts = items.iter().any(|item| item.retracts.is_some());
    let others = if is_first || retracts { project.other_logs()? } else { Vec::new() };
    let (mut resolved, mut retracted) = (Vec::new(), Vec::new());
    for mut item in items.iter().cloned() {
        let hash = item.target.as_mut().map(|target| resolve_target(project, target)).transpose();
        let hash = consent.explain(hash)?;
        let earlier =
            item.retracts.as_ref().map(|id| find_verdict(slug, &log.verdicts, &others, id));
        let earlier = consent.explain(earlier.transpose())?;
        if let Some(earlier) = earlier {
            verdicts::check_retraction(earlier, rank, client.as_ref())?;
            item.retracts = Some(earlier.id.clone());
        }
        resolved.push((item, hash));
        retracted.push(earlier);
    }
    // New verdicts are numbered past the last that the QA saw or an approval closed, so that none
    // passes for an earlier one.
    let seen = project.record::<QaRecord>()?.map_or(0, |qa| qa.verdicts_seen);
    let closed = project.record::<Approval>()?.into_iter().flat_map(|approval| approval.closes);
    let seen =
        closed.filter(|id| id.contains(":V")).fold(seen, |last, id| last.max(number_in(&id)));
    let last = if is_first { seen.max(last_number_elsewhere(slug, &others)) } else { seen };
    consent.check_revision(project, expected)?;
    let round = if rank == Rank::Client { project.last_package()? } else { None };
    let numbers = verdicts::sequence(&log.verdicts).max(last).saturating_add(1)..=usize::MAX;
    let now = project.now();
    let verdict = |((item, target_sha256), number)| Verdict {
        id: format!("{slug}:V{number}"),
        item,
        target_sha256,
        reviewer: reviewer.clone(),
        authority: Some(authority),
        client: client.clone(),
        round,
        lifts: Vec::new(),
        seen: None,
        recorded: now.clone(),
        extra: Extra::new(),
    };
    let mut new = Vec::from_iter(resolved.into_iter().zip(numbers).map(verdict));

    let leaving = Some(objections::leaving_hashes(&project.inventory()?.judged()));
    let is_known = log.verdicts.iter().rev().find_map(|it| it.seen.as_ref()) == leaving.as_ref();
    if let Some(first) = new.iter_mut().find(|it| it.objects() && authority.is_owners()) {
        first.seen = leaving.filter(|_| !is_known);
    }
    let kept: BTreeSet<_> = new.iter().filter_map(kept_by_owner).collect();
    let studio =
        if kept.is_empty() { Default::default() } else { StudioVerdicts::beside(project)? };
    let objections = studio.against(project, &kept)?;
    let lifted_by = |keep: &Verdict| -> Vec<&Verdict> {
        let lifted = objections.iter().filter(|(bytes, _)| Some(*bytes) == kept_by_owner(keep));
        lifted.map(|(_, objection)| objection).collect()
    };
    let own_ids: BTreeSet<_> = log.verdicts.iter().map(|verdict| &verdict.id).collect();
    for keep in &mut new {
        let ids = lifted_by(keep).into_iter().map(|objection| &objection.id);
        keep.lifts = ids.filter(|id| !own_ids.contains(id)).cloned().collect();
    }
    let mut after = log.clone();
    after.verdicts.extend(new.iter().cloned());
    let question = || {
        let open =
            BTreeSet::from_iter(objections::open(project, &studio)?.into_iter().map(|it| it.id));
        let closed_by = |keep: &Verdict| -> Vec<&Verdict> {
            let is_closed = |old: &&Verdict| {
                kept_by_owner(keep).is_some_and(|bytes| Some(bytes) != old.target_sha256)
                    && old.path() == keep.path()
                    && open.contains(&old.id)
            };
            log.verdicts.iter().rev().filter(is_closed).collect()
        };
        let proposed = new.iter().zip(retracted).map(|(verdict, retracted)| Proposed {
            verdict,
            retracted,
            lifted: [lifted_by(verdict), closed_by(verdict)].concat(),
        });
        question::about_verdicts(project, &Vec::from_iter(proposed), reviewer)
    };
    consent.require(question, Permit::record(project, Some(&after))?)
}

/// Permits raising a relayed verdict to `confirmed`.
pub fn owner_confirm(_: Owner, project: &impl Facts, id: &str) -> Result<Permit> {
    let mut log = project.list::<FeedbackLog>()?;
    let found = find_verdict(project.slug(), &log.verdicts, &[], id)?;
    let (id, is_raised) = (found.id.clone(), found.rank().check_confirmable(&found.id)?);
    for verdict in log.verdicts.iter_mut().filter(|verdict| verdict.id == id) {
        verdict.authority = Some(Authority::Confirmed);
    }
    Permit::record(project, is_raised.then_some(&log))
}

/// The hash of the verdict's target, if the verdict is the owner's `keep`.
fn kept_by_owner(verdict: &Verdict) -> Option<Digest> {
    let keeps = verdict.item.decision == Some(Decision::Keep) && verdict.authority().is_owners();
    verdict.target_sha256.filter(|_| keeps)
}

/// Gives `target` the name that the log uses, and finds its hash. A take that would leave is
/// judged as the deliverable that it is.
fn resolve_target(project: &impl Facts, target: &mut String) -> Result<Digest> {
    let inventory = project.inventory()?;
    let file = match inventory.find(target) {
        Some(file) => file,
        None => {
            let bytes = resolve_take(project, target)?;
            let Some(file) = inventory.deliverables().find(|it| it.digest == bytes) else {
                return Ok(bytes);
            };
            file
        }
    };
    // `image-prompts.md` was an artifact before it had a kind, so its name still gives its path.
    let by_name = Section::parse(target).is_none() && file.path == Section::ImagePrompts.path();
    *target = if by_name { &file.path } else { file.target() }.to_owned();
    Ok(file.digest)
}

fn resolve_take(project: &impl Facts, target: &mut String) -> Result<Digest> {
    let name = display_name(target.strip_prefix("takes/").unwrap_or(target).as_ref());
    let (path, takes) = (format!("{TAKES}/{name}"), project.paths_under(TAKES)?);
    let take = takes.iter().find(|it| display_name(it) == path);
    let Some(bytes) = take.map(|it| project.hash_of_file(it)).transpose()?.flatten() else {
        let takes = takes.iter().map(|it| display_name(it));
        let known = project.inventory()?.targets().map(Into::into).chain(takes);
        let hint = "`target` is the kind of a saved document, a file in deliverables/, or a take.";
        return Err(Refusal::missing("document or artifact", target, known, hint));
    };
    *target = path;
    Ok(bytes)
}

/// The highest `n` of any `<own>:V<n>` that another project holds or names. A project that had
/// this slug before may have been renamed or deleted, and its ids must not be given out again.
fn last_number_elsewhere(own: &Slug, others: &[OtherLog]) -> usize {
    let prefix = format!("{own}:V");
    let verdicts = others.iter().flat_map(|(_, log)| log.iter().flatten());
    let ids = verdicts.flat_map(|verdict| {
        verdict.lifts.iter().chain(&verdict.item.retracts).chain([&verdict.id])
    });
    let numbers = ids.filter_map(|id| id.strip_prefix(&prefix)?.parse::<u32>().ok());
    numbers.max().unwrap_or(0) as usize
}

/// The verdict `id`: `<slug>:V<n>` of any project, or `V<n>` of this one.
fn find_verdict<'a>(
    own: &Slug,
    log: &'a [Verdict],
    others: &'a [OtherLog],
    id: &str,
) -> Result<&'a Verdict> {
    let id = if id.contains(':') { id.trim().to_owned() } else { format!("{own}:{}", id.trim()) };
    // The project that the id names is searched first. But an id keeps the slug that its project
    // had, so after a rename any project may hold it.
    let named = others.iter().find(|(slug, _)| id.starts_with(&format!("{slug}:")));
    let elsewhere = named.into_iter().chain(others).flat_map(|(_, log)| log.iter().flatten());
    let all = log.iter().chain(elsewhere);
    let position = position_of(all.clone().map(|verdict| &verdict.id), &id);
    position.and_then(|at| all.clone().nth(at)).ok_or_else(|| {
        if let Some((_, Err(unreadable))) = named {
            return unreadable.clone();
        }
        let standing = all.filter(|verdict| verdict.item.standing).map(|verdict| &verdict.id);
        let hint = "prompt_context gives the ids of the standing verdicts.";
        Refusal::missing("verdict", &id, BTreeSet::from_iter(standing), hint)
    })
}
