//! One project's whole state, read under one lock and not paged: what the report shows.

use hermes_studio_policy::budget::{Cost, Totals};
use hermes_studio_policy::stage::{self, Stage};
use hermes_studio_policy::tasks::Task;
use hermes_studio_policy::verdicts::{self, Verdict};
use hermes_studio_policy::{Finding, Refusal, Slug, qa};
use serde_json::Value;

use super::{budget, delivery, overview};
use crate::Studio;
use crate::store::records::{Budget, CostLog, FeedbackLog, Manifest, QaRecord, TaskList};
use crate::store::{Item, Project, WITHHELD, shown};

pub(crate) struct Facts {
    pub(crate) slug: Slug,
    pub(crate) manifest: Manifest,
    pub(crate) updated_ns: i128,
    /// All that would refuse a package, but for the stage.
    pub(crate) blockers: Vec<Finding>,
    pub(crate) warnings: Vec<Finding>,
    pub(crate) tasks: Vec<Task>,
    pub(crate) qa: qa::Status,
    pub(crate) review: Option<QaRecord>,
    pub(crate) verdicts: Vec<Judgement>,
    pub(crate) totals: Totals,
    pub(crate) costs: Vec<Cost>,
    pub(crate) cap_changes: Vec<Value>,
    pub(crate) deliverables: Vec<Item>,
    pub(crate) withheld: Vec<String>,
    /// As the overview lists them.
    pub(crate) exports: Vec<Value>,
}

pub(crate) struct Judgement {
    pub(crate) verdict: Verdict,
    pub(crate) outdated: bool,
    pub(crate) unanswered: bool,
}

impl Facts {
    pub(crate) fn read(studio: &Studio, project: &Project<'_>) -> Result<Self, Refusal> {
        let (manifest, inventory) = (project.manifest()?.clone(), project.inventory()?);
        let (qa, tasks) = (project.qa_status()?, project.list::<TaskList>()?.tasks);
        let structure = delivery::structure(project)?;
        let mut blockers = structure.blockers;
        blockers.extend(stage::ready_blockers(qa, &tasks));

        let log = project.list::<FeedbackLog>()?.verdicts;
        let unanswered = verdicts::unanswered(&log, |target| inventory.hash_of(target));
        let judge = |verdict: &Verdict| {
            Ok(Judgement {
                verdict: verdict.clone(),
                outdated: project.is_outdated(verdict)?,
                unanswered: unanswered.iter().any(|other| std::ptr::eq(*other, verdict)),
            })
        };
        let times = inventory.files.iter().map(|file| file.modified_ns);
        let withheld = project.entries(WITHHELD)?;
        Ok(Self {
            slug: project.slug.clone(),
            manifest,
            updated_ns: times.max().unwrap_or_default(),
            blockers,
            warnings: structure.warnings,
            tasks,
            qa,
            review: project.record()?,
            verdicts: log.iter().map(judge).collect::<Result<_, Refusal>>()?,
            totals: budget::totals(&studio.settings, project)?,
            costs: project.list::<CostLog>()?.costs,
            cap_changes: (project.record::<Budget>()?).map_or(Vec::new(), |budget| budget.changes),
            deliverables: inventory.deliverables().cloned().collect(),
            withheld: withheld.iter().map(|path| shown(path)).collect(),
            exports: overview::exports(studio, project, qa)?,
        })
    }

    pub(crate) fn open_tasks(&self) -> usize {
        self.tasks.iter().filter(|task| task.is_open()).count()
    }

    pub(crate) fn is_deliverable(&self) -> bool {
        self.manifest.stage == Stage::Ready && self.blockers.is_empty()
    }

    pub(crate) fn is_packaged(&self) -> bool {
        self.exports.iter().any(|export| export["current"] == true)
    }
}
