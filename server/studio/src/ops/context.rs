//! `prompt_context` and `get_guidance`: what the agent reads before it writes.

use std::sync::Arc;

use hermes_studio_policy::authority::objections::{self, Objection};
use hermes_studio_policy::model::inventory::REFERENCES;

use super::files::name_of;
use super::memory::{ShownNote, important_notes};
use super::prelude::*;
use super::published::knowledge;
use super::relevant::{self, AllVerdicts, ContextVerdict};
use super::review::{dated_verdicts, is_outdated};
use super::search::id_of;
use super::takes::{self, ShotSummary};
use crate::guidance::Module;
use crate::knowledge::{Tool, Voice};
use crate::search::fold;

/// The documents that every draft needs.
pub const CORE_DOCUMENTS: [Section; 7] = [
    Section::Brief,
    Section::Meaning,
    Section::Canon,
    Section::Constraints,
    Section::Shotlist,
    Section::Decisions,
    Section::Feedback,
];
const TASTE_MODULES: [(&str, Reach<'_>); 3] =
    [("profile", Reach::Own), ("taste", Reach::Own), ("lessons", Reach::Everywhere)];
const SAID_ELSEWHERE: &str = "[said in another client's project]";
/// How many characters of the brief other projects' verdicts are matched against.
const SUBJECT_CHARS: usize = 3_000;
/// How many characters of the focus, the title and the brief are the topic of the voice's samples.
const TOPIC_CHARS: usize = 100;

/// Everything that a draft needs. A file that cannot be read is a problem, and the rest still comes.
#[derive(Default)]
pub struct Context {
    /// `None` before there is a project.
    pub revision: Option<Revision>,
    pub client: Option<Client>,
    /// Each with its hash and its text.
    pub documents: Vec<(Section, Digest, String)>,
    /// What the owner wrote in each module of taste.
    pub taste: Vec<(&'static str, String)>,
    pub objections: Vec<Objection>,
    /// In both lists of verdicts, the standing ones come first.
    pub recent_feedback: Vec<ContextVerdict>,
    pub studio_feedback: Vec<ContextVerdict>,
    /// How many more of other projects' verdicts match.
    pub more_feedback: usize,
    /// The standing notes, the most important first.
    pub memory: Vec<ShownNote>,
    /// Only for a text of the owner's own.
    pub voice: Option<Voice>,
    /// What was tried for each shot.
    pub takes: Vec<ShotSummary>,
    /// The names of the project's references.
    pub references: Vec<String>,
    /// The registry's generators of this kind, the available ones first.
    pub tools: Vec<Tool>,
    pub problems: Problems,
}

#[derive(Default)]
pub struct Problems {
    pub causes: Vec<Refusal>,
    /// The names of the parts that lack something because of them.
    pub incomplete: Vec<&'static str>,
}

/// The module and, for `start`, the standing notes for the owner's own work, the most important first.
pub fn guidance(studio: &Studio, name: &str) -> Result<(Module, Option<Vec<ShownNote>>)> {
    studio.check_folders()?;
    let guidance = studio.guidance();
    let mut module = guidance.module(name)?;
    if module.all_modules.is_none() {
        return Ok((module, None));
    }
    let notes = important_notes(studio);
    if notes.as_ref().is_ok_and(Vec::is_empty) && guidance.is_unanswered() {
        module.begin_with_interview();
    }
    let mut notes = notes.map_err(|cause| module.problems.push(cause)).unwrap_or_default();
    notes.retain(|note| note.statement.reach().includes(None));
    Ok((module, Some(notes)))
}

/// Without a `slug`, it is what the studio has to say about `focus` for the owner's own work.
pub fn context(
    studio: &Studio,
    slug: Option<&Slug>,
    kind: TargetKind,
    focus: Option<&str>,
) -> Result<Context> {
    limits::note("focus", focus)?;
    studio.check_folders()?;
    let (mut context, mut problems) = (Context::default(), Problems::default());
    let verdicts = AllVerdicts::recent(studio)?;
    let mut subject = focus.unwrap_or_default().to_owned();
    let (mut own, mut drafts) = (Vec::new(), drafts_of(None, kind));
    // The project is let go before the rest of the studio is read, so that writers need not wait.
    if let Some(project) = slug.map(|slug| studio.read(slug)).transpose()? {
        (context.revision, drafts) =
            (Some(project.revision()?.clone()), drafts_of(Some(&project), kind));
        context.client = project.client()?;
        let sections =
            [&CORE_DOCUMENTS, drafts, &[Section::WorldContinuity, Section::WorldRecords]];
        let document = |section: Section| {
            let text = problems.note(section.name(), project.text(section))??;
            Some((section, project.sha256(section).ok()??, text))
        };
        context.documents = sections.concat().into_iter().filter_map(document).collect();
        own = problems.note("recent_feedback", dated_verdicts(&project)).unwrap_or_default();
        let brief =
            context.documents.iter().find(|it| it.0 == Section::Brief).map_or("", |it| &it.2);
        subject += &format!("\n{}\n{brief:.SUBJECT_CHARS$}", project.manifest()?.title);
        let references = problems.note("references", project.paths_under(REFERENCES));
        context.references = references.iter().flatten().map(|path| name_of(path)).collect();
        let standing =
            verdicts.objections(studio).and_then(|all| objections::standing(&project, all));
        context.objections = problems.note("objections", standing).unwrap_or_default();
        let takes = verdicts.objections(studio).and_then(|all| takes::by_shot(&project, all));
        context.takes = problems.note("takes", takes).unwrap_or_default();
    }

    let client = context.client.as_ref();
    // An objection follows its bytes to other clients. Its words do not.
    for objection in &mut context.objections {
        if !Reach::of(objection.client.as_ref(), false).includes(client) {
            objection.reason = SAID_ELSEWHERE.into();
        }
    }
    let guidance = studio.guidance();
    let answers = |name| Some((name, problems.note("taste", guidance.answers(name))?));
    let taste = TASTE_MODULES
        .into_iter()
        .filter_map(|(name, reach)| reach.includes(client).then_some(name))
        .filter_map(answers)
        .filter(|(_, text)| !text.is_empty())
        .collect();
    for (_, cause) in verdicts.unreadable.iter().filter(|(other, _)| Some(other) != slug) {
        problems.note::<()>("studio_feedback", Err(cause.clone()));
    }
    let memory = studio.recent.notes.get(&studio.store, || important_notes(studio).map(Arc::from));
    let memory = problems.note("memory", memory).unwrap_or_default();
    let memory =
        Vec::from_iter(memory.iter().filter(|it| it.statement.reach().includes(client)).cloned());
    if kind == TargetKind::Text && Reach::Own.includes(client) {
        let draft = slug.map(|slug| id_of(slug, Section::Post)).unwrap_or_default();
        context.voice = Some(knowledge(studio)?.voice(&format!("{subject:.TOPIC_CHARS$}"), &draft));
    }
    let is_outdated = |slug: &Slug, verdict: &_| {
        studio.store.read(slug).and_then(|project| is_outdated(&project, verdict)).unwrap_or(false)
    };
    let (studio_feedback, more_feedback) =
        verdicts.others(slug, client, &subject, drafts, is_outdated);
    Ok(Context {
        taste,
        recent_feedback: relevant::own(&own, client, &verdicts.retractions),
        studio_feedback,
        more_feedback,
        tools: tools(studio, kind, &memory, &mut problems),
        memory,
        problems,
        ..context
    })
}

/// The documents that hold the current draft of this kind.
fn drafts_of(project: Option<&Project<'_>>, kind: TargetKind) -> &'static [Section] {
    match kind {
        TargetKind::Image => &[Section::ImagePrompts, Section::Prompts],
        TargetKind::Video
            if project.is_none_or(|it| matches!(it.content(Section::Shotlist), Ok(None))) =>
        {
            &[Section::VideoPrompts, Section::Script]
        }
        TargetKind::Video => &[Section::VideoPrompts],
        _ => &[Section::Post, Section::Script],
    }
}

/// Of the generators that share a name, the owner's file wins, and then the most important note.
fn tools(
    studio: &Studio,
    kind: TargetKind,
    notes: &[ShownNote],
    problems: &mut Problems,
) -> Vec<Tool> {
    let mut registry = studio.knowledge.registry();
    let mut names: BTreeSet<_> = registry.tools.iter().map(|tool| fold(&tool.name)).collect();
    for ShownNote { statement, authority, .. } in notes {
        if statement.name.as_ref().is_some_and(|name| names.insert(fold(name))) {
            let Statement { name, kinds, available, text: notes, .. } = statement.clone();
            let (name, authority) = (name.unwrap_or_default(), Some(*authority));
            registry.tools.push(Tool { name, kinds, available, notes, authority });
        }
    }
    registry.tools.retain(|tool| tool.kinds.iter().any(|served| served == kind.name()));
    registry.tools.sort_by_key(|tool| tool.available != Some(true));
    let cause =
        |message| Refusal::new(Code::Corrupt, message, "Ask the owner to mend the registry.");
    problems.causes.extend(registry.problems.into_iter().map(cause));
    registry.tools
}

impl Problems {
    /// Gives what was read, or notes the failure as a gap in the part called `part`.
    fn note<T>(&mut self, part: &'static str, read: Result<T>) -> Option<T> {
        let note = |cause| {
            self.incomplete.push(part);
            if !self.causes.contains(&cause) {
                self.causes.push(cause);
            }
        };
        read.map_err(note).ok()
    }
}
