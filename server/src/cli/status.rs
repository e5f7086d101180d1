//! `status`: the owner's view of all projects, or of one.

use std::collections::BTreeSet;

use hermes_studio_core::{Request, Studio, View};
use hermes_studio_policy::{Access, Refusal, Section, Slug, stage};
use serde_json::{Value, json};

use super::pages::{joined, steady};
use super::terminal::{Cell, Style, Terminal, count, items, minute, print_json, size, text};
use super::{Failure, Global, budget, slug};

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
        let terminal = Terminal::detect();
        let studio = global.open(Access::ReadOnly)?;
        terminal.progress("Reading the studio");
        let view = steady(|| match &self.slug {
            Some(slug) => one(&studio, slug),
            None => all(&studio),
        });
        terminal.progress("");
        match (view?, self.slug) {
            (view, _) if self.json => print_json(&view),
            (view, Some(_)) => show_one(terminal, &view),
            (view, None) => show_all(terminal, &view),
        }
    }
}

fn all(studio: &Studio) -> Result<Option<Value>, Refusal> {
    let request = |offset| Request::Status { stage: None, query: None, offset };
    let Some(status) = joined(studio, "projects", request)? else {
        return Ok(None);
    };
    let mut projects = items(&status["projects"]).to_vec();
    let slugs: BTreeSet<_> = projects.iter().map(|row| text(&row["slug"])).collect();
    // A project that is written between two pages moves in the order.
    if status["project_count"] != slugs.len() || slugs.len() != projects.len() {
        return Ok(None);
    }
    for project in &mut projects {
        let slug = Slug::parse("slug", &text(&project["slug"]))?;
        let budget = studio.execute_waiting(&Request::Budget { slug });
        project["budget"] = budget.map(budget::totals).unwrap_or_default();
    }
    Ok(Some(json!({
        "projects": projects,
        "problems": status["problems"],
        "problems_omitted": status["omitted"].as_u64().unwrap_or(0),
        "knowledge": status["knowledge"],
    })))
}

fn one(studio: &Studio, slug: &Slug) -> Result<Option<Value>, Refusal> {
    let record = |section| {
        joined(studio, "data", |offset| Request::Read {
            slug: slug.clone(),
            section,
            view: View::Content { version: None, heading: None },
            offset,
        })
    };
    let overview = studio.execute_waiting(&Request::Overview { slug: slug.clone() })?;
    let check = joined(studio, "files", |offset| Request::Check { slug: slug.clone(), offset })?;
    let parts = [check, record(Section::Tasks)?, record(Section::Costs)?, record(Section::Budget)?];
    let is_in_step = |part: &Value| part["revision"] == overview["revision"];
    let [Some(check), Some(tasks), Some(costs), Some(budget)] =
        parts.map(|part| part.filter(is_in_step))
    else {
        return Ok(None);
    };

    let data = &overview["data"];
    let gate = serde_json::from_value(data["qa"].clone()).and_then(|qa| {
        let tasks: Vec<_> = serde_json::from_value(tasks["data"].clone())?;
        Ok(stage::ready_blockers(qa, &tasks))
    });
    let mut blockers = items(&check["blockers"]).to_vec();
    blockers.extend(gate.into_iter().flatten().map(|blocker| json!(blocker)));
    Ok(Some(json!({
        "slug": slug,
        "title": data["title"],
        "stage": data["stage"],
        "qa": data["qa"],
        "created": data["created"],
        "revision": overview["revision"],
        "blockers": blockers,
        "warnings": check["warnings"],
        "findings_omitted": check["omitted"].as_u64().unwrap_or(0),
        "tasks": tasks["data"],
        "budget": data["budget"],
        "cap_changes": items(&budget["data"]["changes"]),
        "costs": costs["data"],
        "documents": data["documents"],
        "deliverables_path": data["deliverables_path"],
        "deliverables": check["files"],
        "exports": data["exports"],
    })))
}

fn show_all(terminal: Terminal, view: &Value) -> Result<(), Failure> {
    let projects = items(&view["projects"]);
    match projects.len() {
        0 => terminal.say(Style::Plain, "No projects yet. Ask Hermes to start one.")?,
        number => terminal.say(Style::Bold, &count(number, "project"))?,
    }
    let row = |project: &Value| {
        let budget = &project["budget"];
        let [spent, cap, currency] = ["spent", "cap", "currency"].map(|key| text(&budget[key]));
        let spending = Cell::new(&format!("{spent} / {cap} {currency}"));
        [
            Cell::of(&project["slug"]),
            Cell::of(&project["title"]).cut(36),
            word(&project["stage"]),
            word(&project["qa"]),
            Cell::of(&project["open_tasks"]).right(),
            spending.right().styled(budget::style(budget)),
            minute(&project["updated"]),
        ]
    };
    let header = ["SLUG", "TITLE", "STAGE", "QA", "OPEN", "SPENT / CAP", "UPDATED (UTC)"];
    terminal.table(header, projects.iter().map(row))?;
    let problems = messages(&view["problems"], &view["problems_omitted"]);
    terminal.list("Problems", Style::Bad, problems)
}

fn show_one(terminal: Terminal, view: &Value) -> Result<(), Failure> {
    let [slug, title] = ["slug", "title"].map(|key| text(&view[key]));
    terminal.say(Style::Bold, &format!("{title} ({slug})"))?;
    let spending = Cell::new(&budget::summary(&view["budget"]));
    let facts = [
        ("Stage", word(&view["stage"])),
        ("QA", word(&view["qa"])),
        ("Budget", spending.styled(budget::style(&view["budget"]))),
        ("Media go in", Cell::of(&view["deliverables_path"])),
    ];
    terminal.facts(facts)?;
    let blockers = messages(&view["blockers"], &view["findings_omitted"]);
    terminal.list("What blocks delivery", Style::Bad, blockers)?;
    let warnings = messages(&view["warnings"], &Value::Null);
    terminal.list("Warnings", Style::Warning, warnings)?;

    let header = ["ID", "STATUS", "AFTER", "TITLE"];
    terminal.part("Tasks", header, &view["tasks"], |task| {
        let after: Vec<_> = items(&task["depends_on"]).iter().map(text).collect();
        [
            Cell::of(&task["id"]),
            word(&task["status"]),
            Cell::new(&after.join(", ")).cut(24),
            Cell::of(&task["title"]),
        ]
    })?;
    let header = ["ID", "AMOUNT", "RECORDED (UTC)", "FOR"];
    terminal.part("Costs", header, &view["costs"], |cost| {
        let amount = format!("{} {}", text(&cost["amount"]), text(&cost["currency"]));
        let (mark, style) = match (&cost["voided"], cost["voided"]["reason"].as_str()) {
            (Value::Null, _) => (String::new(), Style::Plain),
            (_, None) => ("[void] ".into(), Style::Dim),
            (_, Some(reason)) => (format!("[void: {reason}] "), Style::Dim),
        };
        [
            Cell::of(&cost["id"]),
            Cell::new(&amount).right(),
            minute(&cost["recorded"]),
            Cell::new(&(mark + &text(&cost["description"]))),
        ]
        .map(|cell| cell.styled(style))
    })?;
    let header = ["FROM", "TO", "BY", "RECORDED (UTC)", "REASON"];
    terminal.part("Changes of the cap", header, &view["cap_changes"], |change| {
        [
            Cell::of(&change["from"]).right(),
            Cell::of(&change["to"]).right(),
            Cell::of(&change["by"]),
            minute(&change["recorded"]),
            Cell::of(&change["reason"]),
        ]
    })?;
    terminal.part("Deliverables", [""; 2], &view["deliverables"], |file| {
        [size(&file["bytes"]), Cell::of(&file["path"])]
    })?;
    terminal.part("Packages", [""; 3], &view["exports"], |export| {
        let state = if export["current"] == true { "current" } else { "outdated" };
        [size(&export["bytes"]), word(&state.into()), Cell::of(&export["path"])]
    })
}

fn messages(findings: &Value, omitted: &Value) -> impl Iterator<Item = String> {
    let more = omitted.as_u64().filter(|&more| more > 0);
    let shown = items(findings).iter().map(|found| text(&found["message"]));
    shown.chain(more.map(|more| format!("And {more} more, which show once these are mended.")))
}

/// A stage or a status, in the colour of its meaning.
fn word(word: &Value) -> Cell {
    Cell::of(word).styled(match word.as_str().unwrap_or_default() {
        "ready" | "current" | "done" => Style::Good,
        "stale" | "outdated" | "blocked" => Style::Warning,
        "failed" => Style::Bad,
        "none" | "archived" | "cancelled" => Style::Dim,
        _ => Style::Plain,
    })
}
