//! `prompt_context`: gathers what a draft needs. [`crate::context`] fits it into the reply.
//!
//! A file that cannot be read is named in `problems`, and the rest still comes.

use hermes_studio_policy::verdicts::Verdict;
use hermes_studio_policy::{Code, Refusal, Section, Slug, TargetKind, Word};
use serde_json::json;

use crate::Studio;
use crate::context::verdicts::Logs;
use crate::context::{Keep, List, Material, Text};
use crate::knowledge::Knowledge;
use crate::page;
use crate::store::records::FeedbackLog;
use crate::store::{Project, Store};

const CORE: [Section; 7] = [
    Section::Brief,
    Section::Meaning,
    Section::Canon,
    Section::Constraints,
    Section::Shotlist,
    Section::Decisions,
    Section::Feedback,
];
const LOGS: [Section; 4] =
    [Section::Decisions, Section::Feedback, Section::WorldContinuity, Section::WorldRecords];
const TASTE: [(&str, Keep); 3] =
    [("profile", Keep::Start), ("taste", Keep::Start), ("lessons", Keep::End)];

/// The most that one module of taste may cost.
const TASTE_COST: usize = 4_000;
/// How much of the brief other projects' verdicts are matched against.
const SUBJECT_COST: usize = 3_000;
const TOOLS: usize = 12;
const PROBLEMS: usize = 5;

const NO_GENERATOR: &str = "The registry lists no available generator for this kind. Unless you \
    have one of your own, write portable text, and claim no test on a model.";

pub(super) fn gather(
    studio: &Studio,
    slug: &Slug,
    kind: TargetKind,
    focus: Option<&str>,
) -> Result<Material, Refusal> {
    let project = studio.store.read(slug)?;
    let frame = json!({"revision": project.revision()?, "truncated_sections": [], "hashes": {}, "sections": {}, "taste": {}});
    let mut context = Gathering { material: Material::new(frame), problems: Vec::new() };
    let drafts = drafts(&project, kind);
    context.sections(&project, drafts);
    let own = context
        .readable("recent_feedback", project.list::<FeedbackLog>())
        .unwrap_or_default()
        .verdicts;
    let outdated =
        own.iter().map(|verdict| project.is_outdated(verdict)).collect::<Result<Vec<_>, _>>()?;
    let brief = project.text(Section::Brief).ok().flatten().unwrap_or_default();
    let (title, brief) = (&project.manifest()?.title, page::prefix(&brief, SUBJECT_COST));
    let subject = [focus.unwrap_or_default(), title, brief].join("\n");
    // Writers to this project need not wait while the rest of the studio is read.
    drop(project);

    context.taste(studio);
    let others = context.other_logs(&studio.store, slug)?;
    let logs = Logs::new(&own, &others);
    context.material.lists.push(("recent_feedback", logs.recent(&outdated)));
    context.material.lists.push(("studio_feedback", logs.studio(&subject, drafts)));
    context.tools(&studio.knowledge, kind);
    Ok(context.finish())
}

/// The documents that hold the current draft of this kind.
fn drafts(project: &Project<'_>, kind: TargetKind) -> &'static [Section] {
    match kind {
        TargetKind::Image => &[Section::Prompts],
        TargetKind::Video if matches!(project.content(Section::Shotlist), Ok(None)) => {
            &[Section::VideoPrompts, Section::Script]
        }
        TargetKind::Video => &[Section::VideoPrompts],
        _ => &[Section::Post, Section::Script],
    }
}

struct Gathering {
    material: Material,
    problems: Vec<Refusal>,
}

impl Gathering {
    fn sections(&mut self, project: &Project<'_>, drafts: &[Section]) {
        for section in [&CORE, drafts, &[Section::WorldContinuity, Section::WorldRecords]].concat()
        {
            let name = section.name();
            let Some(content) = self.readable(name, project.content(section)).flatten() else {
                continue;
            };
            let Some(text) = self.readable(name, content.text()) else {
                continue;
            };
            self.material.frame["hashes"][name] = json!(content.digest);
            self.material.texts.push(Text {
                group: "sections",
                name,
                label: name,
                text: text.into_owned(),
                keep: if LOGS.contains(&section) { Keep::End } else { Keep::Start },
                bound: usize::MAX,
                optional: !CORE.contains(&section),
            });
        }
    }

    fn taste(&mut self, studio: &Studio) {
        let guidance = studio.guidance();
        for (name, keep) in TASTE {
            let answers =
                self.readable("taste", guidance.answers(name)).filter(|text| !text.is_empty());
            let part = |text| Text {
                group: "taste",
                name,
                label: "taste",
                text,
                keep,
                bound: TASTE_COST,
                optional: false,
            };
            self.material.texts.extend(answers.map(part));
        }
    }

    /// No lock is taken, so a busy project neither delays the context nor drops out of it.
    fn other_logs(
        &mut self,
        store: &Store,
        own: &Slug,
    ) -> Result<Vec<(Slug, Vec<Verdict>)>, Refusal> {
        let others = store.list()?.0.into_iter().filter(|slug| slug != own);
        let log = |slug| {
            let log = self.readable("studio_feedback", store.verdicts(&slug))?;
            Some((slug, log.verdicts))
        };
        Ok(others.filter_map(log).collect())
    }

    fn tools(&mut self, knowledge: &Knowledge, kind: TargetKind) {
        let registry = knowledge.registry();
        let mut tools = registry.tools;
        tools.retain(|tool| tool.kinds.iter().any(|served| served == kind.name()));
        tools.sort_by_key(|tool| tool.available != Some(true));
        let available = tools.first().map(|tool| tool.available == Some(true));
        self.material.frame["generator_available"] = available.into();
        if available != Some(true) {
            self.material.frame["note"] = NO_GENERATOR.into();
        }
        let tools = List::of(tools.iter().map(|tool| json!(tool)), "notes", 0, TOOLS);
        self.material.lists.push(("tools", tools));
        let problem =
            |message| Refusal::new(Code::Corrupt, message, "Ask the owner to mend the registry.");
        self.problems.extend(registry.problems.into_iter().map(problem));
    }

    /// Notes a failure as a problem, and as a gap in the part called `label`.
    fn readable<T>(&mut self, label: &'static str, read: Result<T, Refusal>) -> Option<T> {
        let note = |problem| {
            self.material.incomplete.push(label);
            self.problems.push(problem);
        };
        read.map_err(note).ok()
    }

    fn finish(mut self) -> Material {
        if !self.problems.is_empty() {
            let problems = self
                .problems
                .iter()
                .map(|problem| json!({"code": problem.code, "message": problem.message}));
            self.material.lists.push(("problems", List::of(problems, "message", 1, PROBLEMS - 1)));
        }
        self.material
    }
}
