//! `history`: the versions of one document, and what changed from each to the next.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hermes_studio_core::findings::Explained;
use hermes_studio_core::ops::{self, Body, Read, Version};
use hermes_studio_core::{Studio, View, Zone, unified_diff};
use hermes_studio_policy::{Access, Digest, Keyword, Result, Section, Slug};
use serde::Serialize;
use serde_json::json;

use super::failure::Failure;
use super::global::{Global, slug};
use super::terminal::{self, Cell, Style, minute, print_json, size};

#[derive(clap::Args)]
pub(super) struct History {
    /// The project
    #[arg(value_parser = slug)]
    slug: Slug,
    /// The document or the record
    #[arg(value_parser = kinds(), ignore_case = true)]
    kind: Section,
    /// Show what each version changed
    #[arg(long)]
    diff: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    version: Version,
    current: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Explained>,
}

impl History {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let studio = global.open(Access::ReadOnly)?;
        let mut versions = self.versions(&studio)?;
        if self.diff {
            let diffs = ops::wait_for_lock(|| self.diffs(&studio, versions.len()))?;
            // A commit may have come between the two reads, so each diff is matched by its hash.
            for (row, (sha256, diff)) in versions.iter_mut().rev().zip(diffs) {
                match diff {
                    _ if sha256 != row.version.sha256 => {}
                    Ok(diff) => row.diff = Some(diff),
                    Err(error) => row.error = Some(error.into()),
                }
            }
        }
        let (slug, kind) = (&self.slug, self.kind);
        let folder = format!(".hermes/versions/{slug}/{kind}/");
        if self.json {
            return print_json(
                json!({"slug": slug, "kind": kind, "folder": folder, "versions": versions}),
            );
        }
        if versions.is_empty() {
            return terminal::say(
                Style::Plain,
                &format!("`{kind}` of {slug} has never been written."),
            );
        }
        terminal::say(Style::Bold, &format!("`{kind}` of {slug}, newest first"))?;
        let zone = studio.zone();
        let rows = versions.iter().map(|row| cells(&zone, row));
        terminal::table(["VERSION", &format!("SAVED ({zone})"), "SIZE"], rows)?;
        terminal::say(Style::Dim, &format!("Saved versions and their patches are in {folder}"))?;
        (versions.iter().filter(|_| self.diff)).try_for_each(show_diff)
    }

    /// The present text if there is one, then the earlier ones.
    fn versions(&self, studio: &Studio) -> Result<Vec<Row>> {
        let read = || ops::read(studio, &self.slug, self.kind, &View::History);
        let Read { current, body, .. } = ops::wait_for_lock(read)?;
        let present =
            current.map(|(sha256, bytes)| Version { sha256, saved: None, bytes: Some(bytes) });
        let earlier = if let Body::History(versions) = body { versions } else { Vec::new() };
        let row = |version: Version| Row {
            current: version.saved.is_none(),
            version,
            diff: None,
            error: None,
        };
        Ok(present.into_iter().chain(earlier).map(row).collect())
    }

    /// Each version's hash, oldest first, with its diff from the one before or what prevents one.
    fn diffs(&self, studio: &Studio, total: usize) -> Result<Vec<(Digest, Result<String>)>> {
        let (mut before, mut diffs) = ((String::from("(none)"), String::new()), Vec::new());
        ops::each_version(studio, &self.slug, self.kind, |sha256, text| {
            terminal::progress(&format!("Comparing version {} of {total}", diffs.len() + 1));
            let diff = text.map(|after| {
                let name = format!("{sha256:.12}");
                let diff = unified_diff((&before.0, &before.1), (&name, &after));
                before = (name, after);
                diff
            });
            diffs.push((sha256, diff));
        })?;
        terminal::progress("");
        Ok(diffs)
    }
}

fn kinds() -> impl TypedValueParser<Value = Section> {
    PossibleValuesParser::new(Section::ALL.iter().map(|kind| kind.name()))
        .try_map(|word| Section::parse(&word).ok_or("no such document"))
}

fn cells(zone: &Zone, Row { version, .. }: &Row) -> [Cell; 3] {
    let saved = version
        .saved
        .as_deref()
        .map_or(Cell::new("current").styled(Style::Good), |time| minute(zone, time));
    [Cell::new(format!("{:.12}", version.sha256)), saved, version.bytes.map_or(Cell::new(""), size)]
}

fn show_diff(row: &Row) -> Result<(), Failure> {
    terminal::heading(&format!("Version {:.12}", row.version.sha256))?;
    let Some(diff) = &row.diff else {
        return terminal::say(Style::Bad, row.error.as_ref().map_or("", |error| &error.message));
    };
    if diff.is_empty() {
        return terminal::say(Style::Dim, "No line changed.");
    }
    for (number, line) in diff.lines().enumerate() {
        let style = match line.chars().next() {
            Some('+') if number > 1 => Style::Good,
            Some('-') if number > 1 => Style::Bad,
            Some(' ') => Style::Plain,
            _ => Style::Dim,
        };
        terminal::say(style, line)?;
    }
    Ok(())
}
