//! The reply to `prompt_context`, which has no pages: its parts share the room of one reply.

mod cut;
mod focus;
mod layout;
mod list;
mod share;

use std::cmp::Reverse;
use std::ops::Range;

use self::cut::Keep;
use self::layout::{Layout, Text};
use self::list::{List, Rank};
use super::page;
use crate::findings::Finding;
use crate::ops::{CORE_DOCUMENTS, Context, ContextVerdict, ShotSummary, ShownNote, Voice};
use crate::prelude::*;

/// The documents that grow at their end, which is therefore what a cut keeps.
const LOGS: [Section; 4] =
    [Section::Decisions, Section::Feedback, Section::WorldContinuity, Section::WorldRecords];
/// The most that one module of taste may cost.
const TASTE_COST: usize = 4_000;
/// How many verdicts are shown besides the standing ones: the project's own, and those of others.
const OWN_VERDICTS: usize = 20;
const OTHER_VERDICTS: usize = 10;
/// The most notes of lower authority that are shown. Every confirmed one is.
const NOTES: usize = 100;
const REFERENCES: usize = 30;
/// The most shots that are shown, and what the rejections of all their takes may cost.
const SHOTS: usize = 100;
const REJECTIONS_COST: usize = 8_000;
const TOOLS: usize = 12;
const PROBLEMS: usize = 5;

const NO_GENERATOR: &str = "The registry lists no available generator for this kind. Unless you \
    have one of your own, write portable text, and claim no test on a model.";

/// With `focus`, a long text keeps the parts that match it.
pub fn context(context: Context, max_chars: Option<usize>, focus: Option<&str>) -> Result<Value> {
    let available = context.tools.first().map(|tool| tool.available == Some(true));
    let mut frame = json!({"revision": context.revision, "truncated_sections": [], "hashes": {}, "sections": {}, "taste": {}, "generator_available": available});
    if available != Some(true) {
        frame["note"] = NO_GENERATOR.into();
    }
    if let Some(client) = &context.client {
        frame["client"] = json!(client);
    }
    let mut texts = Vec::new();
    for (section, sha256, text) in context.documents {
        let (name, optional) = (section.name(), !CORE_DOCUMENTS.contains(&section));
        let keep = if LOGS.contains(&section) { Keep::End } else { Keep::Start };
        frame["hashes"][name] = json!(sha256);
        texts.push(Text { optional, ..Text::new("sections", name, text, keep) });
    }
    for (name, text) in context.taste {
        let keep = if name == "lessons" { Keep::End } else { Keep::Start };
        let text = Text::new("taste", name, text, keep);
        texts.push(Text { label: "taste", max_cost: TASTE_COST, ..text });
    }
    let mut lists = Vec::new();
    if let count @ 1.. = context.objections.len() {
        let blockers = context.objections.into_iter().map(Blocker::OwnerObjection);
        let items = blockers.map(|blocker| json!(Finding::from(&blocker))).enumerate();
        lists.push((
            "objections",
            List { rank: Rank::Lower, ..List::of(items, "message", 0, count) },
        ));
    }
    lists.extend(
        verdicts(&context.recent_feedback, OWN_VERDICTS).map(|list| ("recent_feedback", list)),
    );
    let mut others = verdicts(&context.studio_feedback, OTHER_VERDICTS);
    others[1].omitted += context.more_feedback;
    lists.extend(others.map(|list| ("studio_feedback", list)));
    lists.extend(notes(&context.memory).map(|list| ("memory", list)));
    if let count @ 1.. = context.takes.len() {
        let shots = context.takes.into_iter().map(|shot| takes(shot, REJECTIONS_COST / count));
        lists.push(("takes", List::of(shots.enumerate(), "shot", 0, SHOTS)));
    }
    let references = context.references.iter().map(|name| json!({"name": name}));
    lists.push(("references", List::of(references.enumerate(), "", 0, REFERENCES)));
    let tools = context.tools.iter().map(|tool| json!(tool));
    lists.push(("tools", List::of(tools.enumerate(), "notes", 0, TOOLS)));
    if !context.problems.causes.is_empty() {
        let causes = context.problems.causes.iter();
        let problems = causes.map(|cause| json!({"code": cause.code, "message": cause.message}));
        lists.push(("problems", List::of(problems.enumerate(), "message", 1, PROBLEMS - 1)));
    }
    if let Some(voice) = &context.voice {
        // A list has a field to itself, so until all is fitted the rest of `voice` waits beside it.
        frame["samples"] = beside_samples(voice);
        let samples = voice.samples.iter().map(|sample| json!(sample)).enumerate();
        lists.push(("voice", List::of(samples, "text", 0, voice.samples.len())));
    }
    let layout = Layout { frame, texts, lists, incomplete: context.problems.incomplete };
    let mut result = layout.fit(max_chars, focus);
    if let Some(mut voice) = result.as_object_mut().and_then(|it| it.shift_remove("samples")) {
        voice["samples"] = result["voice"].take();
        result["voice"] = voice;
    }
    Ok(result)
}

/// A shot's takes, with as many of the latest rejections as fit in `room`.
fn takes(mut shot: ShotSummary, room: usize) -> Value {
    let all = std::mem::take(&mut shot.rejected).into_iter().map(|it| json!(it)).enumerate();
    let (mut rejected, mut shot) = (List::of(all, "reason", 0, usize::MAX), json!(shot));
    rejected.fit(room);
    shot["rejected"] = rejected.items.into();
    page::with_omitted(shot, rejected.omitted)
}

fn beside_samples(voice: &Voice) -> Value {
    let mut fields = json!({"typical_chars": voice.typical_chars});
    if !voice.unclaimed.is_empty() {
        let names =
            Vec::from_iter(voice.unclaimed.iter().map(|name| format!("«{name:.130}»"))).join(", ");
        fields["ask"] = format!(
            "Ask the owner which of these exported channels are their own: {names}. For each, add \
             a `profile` note with that name as `channel`."
        )
        .into();
    }
    fields
}

/// The confirmed verdicts, and the others. Together they have every standing verdict, and the
/// `more` others of the highest authority.
fn verdicts(verdicts: &[ContextVerdict], mut more: usize) -> [List; 2] {
    [Rank::Confirmed, Rank::Lower].map(|rank| {
        let mut part: Vec<_> = verdicts.iter().enumerate().collect();
        part.retain(|(_, verdict)| {
            (verdict.authority == Authority::Confirmed) == (rank == Rank::Confirmed)
        });
        part.sort_by_key(|(_, verdict)| Reverse((verdict.standing, verdict.authority)));
        let standing = part.partition_point(|(_, verdict)| verdict.standing);
        let taken = more.min(part.len() - standing);
        more -= taken;
        let items = part.iter().map(|(place, verdict)| (*place, json!(verdict)));
        List { rank, ..List::of(items, "reason", standing, taken) }
    })
}

/// The confirmed notes, which are as pinned as standing verdicts are, and the others.
fn notes(notes: &[ShownNote]) -> [List; 2] {
    let confirmed = notes.partition_point(|note| note.authority == Authority::Confirmed);
    let part = |range: Range<usize>| range.map(|place| (place, json!(notes[place])));
    [
        List { rank: Rank::Confirmed, ..List::of(part(0..confirmed), "text", confirmed, 0) },
        List { rank: Rank::Lower, ..List::of(part(confirmed..notes.len()), "text", 0, NOTES) },
    ]
}

/// The notes that fit in `room`, the confirmed ones first, and the number of those left out.
pub(super) fn notes_within(all: &[ShownNote], mut room: usize) -> (Vec<Value>, usize) {
    let (mut shown, mut omitted) = (Vec::new(), 0);
    for mut list in notes(all) {
        list.fit(room);
        room = room.saturating_sub(list.want(usize::MAX));
        omitted += list.omitted;
        shown.extend(list.items);
    }
    (shown, omitted)
}
