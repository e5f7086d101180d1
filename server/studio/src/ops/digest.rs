//! The digest: what is going on in the studio, in one call.

use hermes_studio_policy::authority::objections::State;
use hermes_studio_policy::egress::package::Package;

use super::memory::{ShownNote, list_notes};
use super::plan::{Planned, SOON_DAYS, planned};
use super::prelude::*;
use super::published::latest_numbers;
use super::state::ProjectState;
use super::status::Problem;
use crate::Zone;
use crate::file_names::natural_order;
use crate::numbering::Packages;
use crate::store::SkippedProject;

/// The most files that a `why` names.
const NAMED_FILES: usize = 5;

#[derive(Default, Serialize)]
pub struct StudioDigest {
    pub today: String,
    pub timezone: String,
    pub month: String,
    /// The most urgent comes first, and then the one that has waited longest.
    pub waiting_for_owner: Vec<About<Waiting>>,
    /// The soonest comes first.
    pub due: Vec<About<Due>>,
    /// The unfinished projects that are in neither list above, the most recently changed first.
    pub unfinished: Vec<About<Unfinished>>,
    /// The ideas that are no project yet, the dated ones first.
    pub plan: Vec<Planned>,
    /// Those that are overdue, or due within a week.
    pub reminders: Vec<Planned>,
    pub packaged: Vec<About<PackagedIn>>,
    /// What the owner published in the month, the latest first.
    pub published: Vec<About<Published>>,
    pub spent: BTreeMap<Currency, Money>,
    /// The same for each project that has any costs, the most recently changed first.
    #[serde(skip)]
    pub spent_on: Vec<About<BTreeMap<Currency, Money>>>,
    /// Whether some project's costs could not be read, so that more may have been spent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub spent_incomplete: bool,
    pub results: Vec<About<ResultNote>>,
    pub problems: Vec<Problem>,
}

/// Something about one project.
#[derive(Serialize)]
pub struct About<T> {
    pub slug: String,
    pub title: String,
    #[serde(flatten)]
    pub it: T,
}

#[derive(Serialize)]
pub struct Waiting {
    /// The reasons, in English sentences.
    pub why: String,
    #[serde(skip)]
    pub reasons: Vec<WaitReason>,
    #[serde(skip)]
    pub due: Option<Due>,
}

pub enum WaitReason {
    InReview,
    NeedsApproval,
    /// The work has changed since the owner objected, and they have not seen it.
    Changed,
    /// The owner has said nothing of these files, which are named as verdicts name them.
    Unanswered {
        targets: Vec<String>,
        has_more: bool,
    },
}

impl Waiting {
    fn because(reasons: Vec<WaitReason>, due: Option<Due>) -> Option<Self> {
        let sentence = |reason: &WaitReason| match reason {
            WaitReason::InReview => "It is in review.".into(),
            WaitReason::Changed => "It has changed since an objection.".into(),
            WaitReason::NeedsApproval => "It needs the owner's approval.".into(),
            WaitReason::Unanswered { targets, has_more } => {
                let more = if *has_more { " and more" } else { "" };
                format!("The owner has not answered: {}{more}.", targets.join(", "))
            }
        };
        let why = Vec::from_iter(reasons.iter().map(sentence)).join(" ");
        (!reasons.is_empty()).then_some(Self { why, reasons, due })
    }

    /// What is due within a week comes first. In each part, so does what one tap would release.
    fn urgency(&self) -> (bool, bool, i32) {
        let days_left = self.due.as_ref().map_or(i32::MAX, |due| due.days_left);
        let is_asked =
            |it: &WaitReason| matches!(it, WaitReason::NeedsApproval | WaitReason::Changed);
        (days_left > SOON_DAYS, !self.reasons.iter().any(is_asked), days_left)
    }
}

#[derive(Clone, Serialize)]
pub struct Due {
    pub due: String,
    /// Negative once the day has passed.
    pub days_left: i32,
}

impl Due {
    pub(super) fn on(day: Date, today: Date) -> Self {
        Self { due: day.to_string(), days_left: (day - today).get_days() }
    }
}

#[derive(Serialize)]
pub struct Unfinished {
    pub stage: Stage,
    pub next_step: String,
    pub days_since_change: i32,
}

/// A project's last package of the month.
#[derive(Serialize)]
pub struct PackagedIn {
    pub number: u32,
    pub recorded: String,
}

#[derive(Serialize)]
pub struct Published {
    pub published: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

#[derive(Serialize)]
pub struct ResultNote {
    pub id: String,
    pub text: String,
    /// The project's latest value of each number, whichever note has it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub numbers: BTreeMap<String, serde_json::Number>,
    pub authority: hermes_studio_policy::authority::Authority,
    pub recorded: String,
}

/// What the digest keeps of one project.
struct Summary {
    name: About<()>,
    updated_ns: i128,
    waiting: Option<Waiting>,
    due: Option<Due>,
    unfinished: Option<Unfinished>,
    packaged: Option<PackagedIn>,
    published: Option<Published>,
    costs: Vec<Cost>,
    damage: Vec<(Section, Refusal)>,
}

/// Days and months are the owner's. Without a `month`, it is the present one.
pub fn digest(studio: &Studio, month: Option<&str>) -> Result<StudioDigest> {
    let zone = studio.zone();
    let today = zone.today().to_string();
    let month = month.map_or(Ok(&today[..7]), |month| dates::month("month", month))?;
    studio.check_folders()?;
    let verdicts = studio.verdicts()?;
    let (mut projects, mut skipped) =
        studio.each_shown(|project| summary(studio, project, &verdicts, month, &zone))?;
    let is_read = |slug: &String| projects.iter().any(|it| it.name.slug == *slug);
    let mut spent_incomplete = !skipped.iter().all(|it| is_read(&it.slug));
    projects.sort_by(|a, b| (a.updated_ns, &a.name.slug).cmp(&(b.updated_ns, &b.name.slug)));

    let mut digest = StudioDigest {
        today: today.clone(),
        timezone: zone.to_string(),
        month: month.into(),
        ..StudioDigest::default()
    };
    let (mut costs, mut titles) = (Vec::new(), BTreeMap::new());
    for Summary {
        name, waiting, due, unfinished, packaged, published, costs: own, damage, ..
    } in projects
    {
        for (section, cause) in damage {
            spent_incomplete |= section == Section::Costs;
            skipped.push(SkippedProject { slug: name.slug.clone(), cause });
        }
        digest.waiting_for_owner.extend(waiting.map(|it| name.with(it)));
        digest.due.extend(due.map(|it| name.with(it)));
        digest.unfinished.extend(unfinished.map(|it| name.with(it)));
        digest.packaged.extend(packaged.map(|it| name.with(it)));
        digest.published.extend(published.map(|it| name.with(it)));
        let spent = spending::by_currency(&own);
        digest.spent_on.extend((!spent.is_empty()).then(|| name.with(spent)));
        costs.extend(own);
        titles.insert(name.slug, name.title);
    }
    digest.due.sort_by_key(|project| project.it.days_left);
    digest.waiting_for_owner.sort_by_key(|project| project.it.urgency());
    digest.unfinished.reverse();
    digest.spent_on.reverse();
    digest.published.sort_by(|a, b| b.it.published.cmp(&a.it.published));
    digest.spent = spending::by_currency(&costs);
    digest.spent_incomplete = spent_incomplete;
    skipped.sort_by(|a, b| a.slug.cmp(&b.slug));
    digest.problems.extend(skipped.into_iter().map(Problem::Project));
    let notes = list_notes(studio, None, None);
    let notes =
        notes.map_err(|cause| digest.problems.push(Problem::in_memory(cause))).unwrap_or_default();
    digest.plan = planned(&notes, Topic::Ideas, zone.today());
    digest.reminders = planned(&notes, Topic::Reminders, zone.today());
    digest.reminders.retain(|it| it.due.as_ref().is_none_or(|due| due.days_left <= SOON_DAYS));
    let latest = latest_numbers(notes.iter().map(|note| &note.statement));
    for ShownNote { id, statement, authority, recorded, .. } in notes {
        if statement.topic == Topic::Results && zone.is_in(month, &recorded) {
            let slug = statement.slug.unwrap_or_default();
            let title = titles.get(&slug).unwrap_or(&slug).clone();
            let numbers = latest.get(&slug).cloned().unwrap_or_default();
            digest.results.push(About {
                slug,
                title,
                it: ResultNote { id, text: statement.text, numbers, authority, recorded },
            });
        }
    }
    Ok(digest)
}

impl About<()> {
    fn with<T>(&self, it: T) -> About<T> {
        About { slug: self.slug.clone(), title: self.title.clone(), it }
    }
}

fn summary(
    studio: &Studio,
    project: &Project<'_>,
    verdicts: &StudioVerdicts,
    month: &str,
    zone: &Zone,
) -> Result<Summary> {
    let damage = project.set_aside_damage();
    let (mut state, packages) = (ProjectState::of(studio, project, verdicts)?, project.packages()?);
    let is_open = !is_finished(project, &state, &packages)?;
    let (today, stage) = (zone.today(), state.manifest.stage);
    let due = dates::due(&state.manifest).filter(|_| is_open).map(|day| Due::on(day, today));
    let reasons = is_open.then(|| why_waiting(studio, project, &state, verdicts)).transpose()?;
    let waiting = Waiting::because(reasons.unwrap_or_default(), due.clone());
    let unfinished = (is_open && waiting.is_none() && due.is_none()).then(|| Unfinished {
        stage,
        next_step: state.next_steps().into_iter().next().unwrap_or_default(),
        days_since_change: (today - zone.day(state.updated_ns)).get_days().max(0),
    });
    let packaged = packages.records.into_iter().rfind(|record| zone.is_in(month, &record.recorded));
    let published = dates::published(&state.manifest).map(|day| day.to_string());
    let published = published
        .filter(|day| day.starts_with(month))
        .map(|published| Published { published, url: state.manifest.text("url") });
    state.costs.retain(|cost| zone.is_in(month, &cost.recorded));
    Ok(Summary {
        name: About { slug: state.slug.to_string(), title: state.manifest.title, it: () },
        updated_ns: state.updated_ns,
        waiting,
        due,
        unfinished,
        packaged: packaged
            .map(|record| PackagedIn { number: record.number, recorded: record.recorded }),
        published,
        costs: state.costs,
        damage,
    })
}

/// A project is finished once it is archived, published, or packaged as it now is. The ZIP need not
/// be kept.
fn is_finished(project: &Project<'_>, state: &ProjectState, packages: &Packages) -> Result<bool> {
    // A rule that came later reopens nothing, and neither does damage elsewhere in the studio.
    let is_later = |it: &Blocker| matches!(it, Blocker::RuleBroken { .. } | Blocker::Unreadable(_));
    let is_packed = |entries: &qa::Fingerprint| packages.with_entries(entries).is_some();
    Ok(state.manifest.stage == Stage::Archived
        || dates::published(&state.manifest).is_some()
        || state.manifest.stage == Stage::Ready
            && state.blockers().all(is_later)
            && packages.packed_forms(&Package::of(project)?).iter().any(is_packed))
}

/// Whether the owner has said anything since the project's stage was last set.
fn has_spoken(studio: &Studio, slug: &Slug) -> bool {
    let log = studio.store.log(&Subject::Project(slug.clone()));
    let newest_first = log.iter().flat_map(|log| log.entries.iter().rev());
    let mut since = newest_first.take_while(|entry| entry.operation != "set_project_stage");
    since.any(|entry| entry.authority.is_some_and(Authority::is_owners))
}

fn why_waiting(
    studio: &Studio,
    project: &Project<'_>,
    state: &ProjectState,
    verdicts: &StudioVerdicts,
) -> Result<Vec<WaitReason>> {
    let mut reasons = Vec::new();
    let is_changed =
        |it: &Blocker| matches!(it, Blocker::OwnerObjection(it) if it.state == State::Changed);
    if state.check.objections.iter().any(is_changed) {
        reasons.push(WaitReason::Changed);
    }
    let blockers = state.blockers().filter(|it| !matches!(it, Blocker::Unreadable(_)));
    if matches!(Vec::from_iter(blockers)[..], [Blocker::ApprovalMissing]) {
        reasons.push(WaitReason::NeedsApproval);
    }
    let judged = project.inventory()?.judged();
    let is_reviewed =
        state.review.as_ref().is_some_and(|qa| qa.authority().is_owners() && qa.judged == judged);
    if !is_reviewed && state.check.approval != approval::Status::Current {
        let mut work = Vec::from_iter(&state.check.deliverables);
        work.retain(|file| file.bytes > 0 && file.path != Section::DeliveryReadme.path());
        let standing = verdicts.on(project, &work.iter().map(|file| file.digest).collect())?;
        work.retain(|file| {
            standing.get(&file.digest).is_none_or(|said| !said.authority().is_owners())
        });
        work.sort_by_cached_key(|file| natural_order(&file.path));
        let targets = work.iter().take(NAMED_FILES).map(|file| file.target().into()).collect();
        let has_more = work.len() > NAMED_FILES;
        reasons.extend((!work.is_empty()).then_some(WaitReason::Unanswered { targets, has_more }));
    }
    let is_unanswered = matches!(reasons.last(), Some(WaitReason::Unanswered { .. }));
    if state.manifest.stage == Stage::Review && (is_unanswered || !has_spoken(studio, &state.slug))
    {
        reasons.insert(0, WaitReason::InReview);
    }
    Ok(reasons)
}
