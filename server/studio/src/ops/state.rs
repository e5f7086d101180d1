//! One project's whole state, read under one lock: what the overview, `status` and the report show.

use hermes_studio_policy::authority::taste::Retractions;
use hermes_studio_policy::egress::delivery;
use hermes_studio_policy::egress::hidden::Found;
use hermes_studio_policy::egress::package::Package;
use hermes_studio_sandbox::Meta;
use serde_json::value::RawValue;

use super::delivery::Check;
use super::inspect;
use super::prelude::*;
use super::review::{DatedVerdict, dated_verdicts};
use crate::package;
use crate::spending::Totals;
use crate::tasks::{Task, TaskList};

pub struct ProjectState {
    pub slug: Slug,
    pub manifest: Manifest,
    pub updated_ns: i128,
    pub documents: BTreeMap<Section, Document>,
    pub check: Check,
    /// What a package needs, beside the check: a current QA, no open task, and in some studios
    /// the owner's approval.
    pub unfinished: Vec<Blocker>,
    pub tasks: Vec<Task>,
    pub review: Option<QaRecord>,
    pub approval: Option<Approval>,
    pub verdicts: Vec<DatedVerdict>,
    pub totals: Totals,
    pub costs: Vec<Cost>,
    /// As `budget.json` stores them.
    pub cap_changes: Vec<Box<RawValue>>,
    pub withheld: Vec<String>,
    /// Newest first.
    pub exports: Vec<Export>,
}

#[derive(Serialize)]
pub struct Document {
    /// `None` if the file was not read.
    pub sha256: Option<Digest>,
    pub bytes: u64,
}

#[derive(Clone, Serialize)]
pub struct Export {
    #[serde(skip)]
    pub name: String,
    pub path: String,
    pub bytes: u64,
    /// Whether packaging now would give the same content.
    pub current: bool,
    /// The files that it holds with their hidden content, as far as the present files tell.
    #[serde(skip)]
    pub uncleaned: Vec<String>,
}

/// `read_project`'s overview: all that resuming work needs, in one call.
pub struct Overview {
    pub state: ProjectState,
    /// A document that cannot be read does not fail the overview.
    pub brief: Result<Option<String>>,
    pub journal: Result<Option<String>>,
}

pub fn overview(studio: &Studio, slug: &Slug) -> Result<Overview> {
    let project = studio.read(slug)?;
    let text = |section| match project.text(section) {
        Err(refusal) if refusal.code == Code::Io => Err(refusal),
        text => Ok(text),
    };
    let mut state = ProjectState::of(studio, &project, &StudioVerdicts::beside(&project)?)?;
    state.outdate_uncleaned(&project)?;
    Ok(Overview { state, brief: text(Section::Brief)?, journal: text(Section::Journal)? })
}

pub fn state(studio: &Studio, slug: &Slug) -> Result<ProjectState> {
    let project = studio.read(slug)?;
    ProjectState::inspected(studio, &project, &StudioVerdicts::beside(&project)?)
}

impl ProjectState {
    /// The state, with the warnings for which the deliverables have to be read.
    pub fn inspected(
        studio: &Studio,
        project: &Project<'_>,
        verdicts: &StudioVerdicts,
    ) -> Result<Self> {
        let mut state = Self::of(studio, project, verdicts)?;
        let mut inspected = inspect::leaving(project)?;
        let is_hiding =
            |path: &String| inspected.found.get(path).is_some_and(|it| *it != Found::default());
        let hiding =
            Vec::from_iter(project.inventory()?.leaving().filter(|it| is_hiding(&it.path)));
        for export in state.exports.iter_mut().filter(|_| !hiding.is_empty()) {
            let packed =
                BTreeMap::from_iter(project.package_entries(&export.name).unwrap_or_default());
            let untouched =
                hiding.iter().filter(|file| packed.get(&file.path) == Some(&file.digest));
            export.uncleaned = untouched.map(|file| file.path.clone()).collect();
        }
        state.outdate_uncleaned(project)?;
        // What cannot be cleaned is in a current package only by the owner's word.
        if state.is_packaged() {
            inspected.found.retain(|_, found| found.stuck.is_empty());
        }
        state.check.add(inspected);
        state.check.structure.warnings.extend(project.unkept_warning()?);
        Ok(state)
    }

    /// An earlier release packed hidden content unasked, and packaging now would not. Only for such
    /// a ZIP are the deliverables read.
    fn outdate_uncleaned(&mut self, project: &Project<'_>) -> Result<()> {
        if self.is_packaged()
            && !project.packages()?.has_checked(&Package::of(project)?)
            && inspect::leaving(project)?.found.values().any(|it| *it != Found::default())
        {
            self.exports.iter_mut().for_each(|export| export.current = false);
        }
        Ok(())
    }

    pub fn of(studio: &Studio, project: &Project<'_>, verdicts: &StudioVerdicts) -> Result<Self> {
        let (manifest, inventory) = (project.manifest()?.clone(), project.inventory()?);
        let (check, tasks) =
            (Check::of(studio, project, verdicts)?, project.list::<TaskList>()?.tasks);
        let mut unfinished = delivery::unfinished(project)?;
        unfinished.extend(verdicts.unreadable.iter().cloned().chain(approval::blocker(project)?));
        let mut dated = dated_verdicts(project)?;
        let own = Retractions::among(dated.iter().map(|dated| &dated.verdict));
        for DatedVerdict { verdict, retracted, .. } in &mut dated {
            *retracted = !own.holds(verdict) || !verdicts.retractions.holds(verdict);
        }
        let document = |(kind, file): (Section, &FileInfo)| {
            (kind, Document { sha256: file.sha256(), bytes: file.bytes })
        };
        Ok(Self {
            slug: project.slug.clone(),
            manifest,
            updated_ns: inventory.updated_ns(),
            documents: inventory.documents().map(document).collect(),
            unfinished,
            tasks,
            review: project.record()?,
            approval: project.record()?,
            verdicts: dated,
            totals: spending::totals(project)?,
            costs: project.list::<CostLog>()?.costs,
            cap_changes: project.budget()?.changes,
            withheld: project
                .paths_under(WITHHELD)?
                .iter()
                .map(|path| display_name(path))
                .collect(),
            exports: exports(studio, project, check.qa)?,
            check,
        })
    }

    /// All that would refuse a package, but for the stage.
    pub fn blockers(&self) -> impl Iterator<Item = &Blocker> {
        self.check.objections.iter().chain(&self.check.structure.blockers).chain(&self.unfinished)
    }

    pub fn open_tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| task.is_open())
    }

    pub fn is_deliverable(&self) -> bool {
        self.manifest.stage == Stage::Ready && self.blockers().next().is_none()
    }

    pub fn is_packaged(&self) -> bool {
        self.exports.iter().any(|export| export.current)
    }
}

fn exports(studio: &Studio, project: &Project<'_>, qa: qa::Status) -> Result<Vec<Export>> {
    let files = project.zips()?;
    let can_be_current = qa == qa::Status::Current && !files.is_empty();
    let forms = match can_be_current {
        true => project.packages()?.packed_forms(&Package::of(project)?),
        false => Vec::new(),
    };
    let export = |(name, meta): (String, Meta)| {
        let rel = format!("{EXPORTS}/{name}");
        let holds =
            |entries| project.open(rel.as_ref()).is_ok_and(|file| package::holds(file, entries));
        let current = forms.iter().any(holds);
        let path = studio.absolute(&project.slug, &rel);
        Export { name, path, bytes: meta.size, current, uncleaned: Vec::new() }
    };
    Ok(files.into_iter().map(export).collect())
}
