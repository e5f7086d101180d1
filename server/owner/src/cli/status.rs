//! `status`: the owner's view of all projects, or of one.

use std::collections::BTreeSet;

use hermes_studio_core::findings::Finding;
use hermes_studio_core::ops::{self, ProjectRow, ProjectState};
use hermes_studio_core::records::CapChange;
use hermes_studio_core::{Studio, Zone, dates, records, reply};
use hermes_studio_policy::authority::Authority;
use hermes_studio_policy::egress::qa;
use hermes_studio_policy::model::budget::Money;
use hermes_studio_policy::model::records::QaRecord;
use hermes_studio_policy::{Access, Reach, Slug};
use serde_json::{Value, json};

use super::failure::Failure;
use super::global::{Global, slug};
use super::terminal::{self, Cell, Style, count, minute, print_json, size};
use super::{budget, decide, digest};

const READING: &str = "Reading the studio";

#[derive(clap::Args)]
pub(super) struct Status {
    /// One project, with its blockers, tasks, costs and files
    #[arg(value_parser = slug)]
    slug: Option<Slug>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Status {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let studio = global.open(Access::ReadOnly)?;
        let history = || terminal::during(READING, || studio.history_bytes(self.slug.as_ref()));
        let with_history = |mut json: Value| {
            json["history_bytes"] = history()?.into();
            print_json(json)
        };
        let show_history =
            || terminal::section("History", [""], &[history()?], |bytes| [size(*bytes)]);
        let zone = &studio.zone();
        if let Some(slug) = &self.slug {
            let state =
                terminal::during(READING, || ops::wait_for_lock(|| ops::state(&studio, slug)))?;
            return if self.json {
                with_history(one_as_json(&state))
            } else {
                show_one(zone, &state).and_then(|()| show_history())
            };
        }
        let status =
            terminal::during(READING, || ops::status(&studio, None, None, Reach::Everywhere))?;
        let digest = terminal::during(READING, || ops::digest(&studio, None))?;
        if self.json {
            return with_history(all_as_json(&status, &digest));
        }
        digest::show(zone, &digest)?;
        if status.projects.is_empty() && status.problems.is_empty() {
            show_none(&studio)?;
        }
        show_all(zone, &status)?;
        show_history()
    }
}

/// Nothing is ever left out. The counts of what was omitted stay for the programs that read them.
fn all_as_json(status: &ops::Status, digest: &ops::StudioDigest) -> Value {
    let project = |row: &ProjectRow| {
        let mut project = json!(row);
        project["budget"] = json!(row.budget);
        project
    };
    json!({
        "projects": Value::from_iter(status.projects.iter().map(project)),
        "clients": status.clients,
        "problems": status.problems,
        "problems_omitted": 0,
        "knowledge": Value::from_iter(status.knowledge.iter().copied()),
        "digest": digest,
    })
}

fn one_as_json(state: &ProjectState) -> Value {
    json!({
        "slug": state.slug,
        "title": state.manifest.title,
        "client": state.manifest.client(),
        "stage": state.manifest.stage,
        "qa": state.check.qa,
        "qa_authority": state.review.as_ref().map(QaRecord::authority),
        "approval": state.check.approval,
        "verdicts": state.verdicts,
        "due": dates::due(&state.manifest).map(|day| day.to_string()),
        "published": dates::published(&state.manifest),
        "url": state.manifest.text("url"),
        "created": state.manifest.created,
        "revision": state.check.revision,
        "blockers": Vec::from_iter(state.blockers().map(Finding::from)),
        "warnings": state.check.structure.warnings,
        "findings_omitted": 0,
        "tasks": state.tasks,
        "budget": state.totals,
        "cap_changes": state.cap_changes,
        "costs": state.costs,
        "documents": state.documents,
        "deliverables_path": state.check.deliverables_path,
        "deliverables": Value::from_iter(state.check.deliverables.iter().map(reply::file)),
        "exports": state.exports,
    })
}

/// A studio whose projects were all deleted must not look like a new one.
fn show_none(studio: &Studio) -> Result<(), Failure> {
    let entries = ops::log(studio, None, None)?.entries.into_iter();
    let gone = BTreeSet::from_iter(entries.filter_map(|entry| entry.slug));
    if gone.is_empty() {
        return terminal::say(Style::Plain, "No projects yet. Ask Hermes to start one.");
    }
    let commands = gone.iter().map(|slug| format!("hermes-studio restore {slug}"));
    terminal::list("The projects' folders are gone. To bring one back", Style::Bad, commands)
}

fn show_all(zone: &Zone, status: &ops::Status) -> Result<(), Failure> {
    let row = |project: &ProjectRow| {
        let totals = &project.budget;
        let others =
            totals.other_currencies.iter().map(|(currency, sum)| format!(" + {sum} {currency}"));
        let cap = if totals.has_budget { format!(" / {}", totals.cap) } else { String::new() };
        let spending = format!("{}{cap} {}", totals.spent, totals.currency);
        let spending = Cell::new(spending + &String::from_iter(others));
        let client = project.client.as_ref().map(|client| format!("[{:.16}] ", client.0));
        [
            Cell::new(&project.slug),
            Cell::new(client.unwrap_or_default() + &project.title).cut(36),
            coloured(project.stage),
            qa_cell(project.qa, project.qa_authority),
            Cell::new(project.open_tasks).right(),
            spending.right().styled(budget::style(totals)),
            minute(zone, &project.updated),
        ]
    };
    let header =
        ["SLUG", "TITLE", "STAGE", "QA", "OPEN", "SPENT / CAP", &format!("UPDATED ({zone})")];
    terminal::section(&count(status.projects.len(), "project"), header, &status.projects, row)?;
    let problems = status.problems.iter().map(|problem| problem.message());
    terminal::list("Problems", Style::Bad, problems)
}

fn show_one(zone: &Zone, state: &ProjectState) -> Result<(), Failure> {
    terminal::say(Style::Bold, &format!("{} ({})", state.manifest.title, state.slug))?;
    let due = dates::due(&state.manifest).map_or("none".into(), |day| day.to_string());
    terminal::facts([
        ("Stage", coloured(state.manifest.stage)),
        ("QA", qa_cell(state.check.qa, state.review.as_ref().map(QaRecord::authority))),
        ("Approval", coloured(state.check.approval)),
        ("Due", Cell::new(due)),
        ("Budget", Cell::new(budget::summary(&state.totals)).styled(budget::style(&state.totals))),
        ("Media go in", Cell::new(&state.check.deliverables_path)),
    ])?;
    terminal::list("Client", Style::Plain, state.manifest.client().map(|client| client.0))?;
    let url = state.manifest.text("url").unwrap_or_default();
    let published =
        dates::published(&state.manifest).map(|day| format!("{day} {url}").trim().to_owned());
    terminal::list("Published", Style::Plain, published)?;
    let blockers = state.blockers().map(|blocker| Finding::from(blocker).message);
    terminal::list("What blocks delivery", Style::Bad, blockers)?;
    let warnings = state.check.structure.warnings.iter().cloned().map(Finding::from);
    terminal::list("Warnings", Style::Warning, warnings.map(|it| it.message))?;

    terminal::section("Tasks", ["ID", "STATUS", "AFTER", "TITLE"], &state.tasks, |task| {
        let after = Cell::new(task.depends_on.join(", ")).cut(24);
        [Cell::new(&task.id), coloured(task.status), after, Cell::new(&task.title)]
    })?;
    let header = ["ID", "AUTHORITY", "VERDICT", "REASON"];
    terminal::section("Verdicts", header, &state.verdicts, |dated| {
        let (note, style) = match (dated.retracted, dated.outdated) {
            (true, _) => (" [retracted]", Style::Dim),
            (_, true) => (" [changed since]", Style::Plain),
            _ => ("", Style::Plain),
        };
        let (verdict, said) = (&dated.verdict, decide::summary(&dated.verdict) + note);
        [&verdict.id, &verdict.authority().to_string(), &said, &verdict.item.reason]
            .map(|text| Cell::new(text).styled(style))
    })?;
    let recorded = format!("RECORDED ({zone})");
    terminal::section("Costs", ["ID", "AMOUNT", &recorded, "FOR"], &state.costs, |cost| {
        let (mark, style) = match (&cost.voided, cost.void_reason()) {
            (None, _) => (String::new(), Style::Plain),
            (_, None) => ("[void] ".into(), Style::Dim),
            (_, Some(reason)) => (format!("[void: {reason}] "), Style::Dim),
        };
        let amount = Cell::new(format!("{} {}", cost.amount, cost.currency)).right();
        let (time, what) = (minute(zone, &cost.recorded), Cell::new(mark + &cost.description));
        [Cell::new(&cost.id), amount, time, what].map(|cell| cell.styled(style))
    })?;
    let header = ["FROM", "TO", "BY", &recorded, "REASON"];
    terminal::section("Changes of the cap", header, &state.cap_changes, |stored| {
        let CapChange { from, to, by, reason, recorded } = records::cap_change(stored);
        let amount =
            |cap: Option<Money>| Cell::new(cap.map(String::from).unwrap_or_default()).right();
        let reason = Cell::new(reason.unwrap_or_default());
        [amount(from), amount(to), Cell::new(by), minute(zone, &recorded), reason]
    })?;
    terminal::section("Deliverables", [""; 2], &state.check.deliverables, |file| {
        [size(file.bytes), Cell::new(&file.path)]
    })?;
    terminal::section("Packages", [""; 3], &state.exports, |export| {
        let state = if export.current { "current" } else { "outdated" };
        [size(export.bytes), coloured(state), Cell::new(&export.path)]
    })
}

/// Where a QA stands, and whose word it is: `current (agent)`.
fn qa_cell(status: qa::Status, authority: Option<Authority>) -> Cell {
    let by = authority.map(|authority| format!(" ({authority})")).unwrap_or_default();
    Cell::new(format!("{status}{by}")).styled(colour(status))
}

/// A stage or a status, in the colour of its meaning.
fn coloured(keyword: impl std::fmt::Display) -> Cell {
    Cell::new(&keyword).styled(colour(keyword))
}

fn colour(keyword: impl std::fmt::Display) -> Style {
    match keyword.to_string().as_str() {
        "ready" | "current" | "done" => Style::Good,
        "stale" | "outdated" | "blocked" => Style::Warning,
        "failed" => Style::Bad,
        "none" | "archived" | "cancelled" => Style::Dim,
        _ => Style::Plain,
    }
}
