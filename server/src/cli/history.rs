//! `history`: the versions of one document, and what changed from each to the next.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hermes_studio_core::{Request, Studio, View, unified_diff};
use hermes_studio_policy::{Access, Digest, Refusal, Role, Section, Slug, Word};
use serde_json::{Value, json};

use super::pages::{joined, steady};
use super::terminal::{Cell, Style, Terminal, items, minute, print_json, size, text};
use super::{Failure, Global, slug};

#[derive(clap::Args)]
pub(super) struct History {
    /// The project
    #[arg(value_parser = slug)]
    slug: Slug,
    /// The document
    #[arg(value_parser = kinds(), ignore_case = true)]
    kind: Section,
    /// Show what each version changed
    #[arg(long)]
    diff: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl History {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let terminal = Terminal::detect();
        let studio = global.open(Access::ReadOnly)?;
        let mut versions = steady(|| self.versions(&studio))?;
        if self.diff {
            self.add_diffs(&studio, &mut versions, terminal);
        }
        let (slug, kind) = (&self.slug, self.kind);
        let folder = format!(".hermes/versions/{slug}/{kind}/");
        if self.json {
            return print_json(
                &json!({"slug": slug, "kind": kind, "folder": folder, "versions": versions}),
            );
        }
        if versions.is_empty() {
            return terminal
                .say(Style::Plain, &format!("`{kind}` of {slug} has never been written."));
        }
        terminal.say(Style::Bold, &format!("`{kind}` of {slug}, newest first"))?;
        terminal.table(["VERSION", "SAVED (UTC)", "SIZE"], versions.iter().map(row))?;
        terminal.say(Style::Dim, &format!("Saved versions are plain files in {folder}"))?;
        (versions.iter().filter(|_| self.diff)).try_for_each(|version| show_diff(terminal, version))
    }

    /// The present text if there is one, then the earlier ones.
    fn versions(&self, studio: &Studio) -> Result<Option<Vec<Value>>, Refusal> {
        let overview = studio.execute_waiting(&Request::Overview { slug: self.slug.clone() });
        let history = joined(studio, "versions", |offset| self.read(View::History, offset))?;
        Ok(history.map(|history| {
            let sha256 = &history["sha256"];
            // A damaged record elsewhere in the project must not hide the texts that could mend it.
            let overview = overview.unwrap_or_default();
            let document = &overview["data"]["documents"][self.kind.name()];
            let bytes = (document["sha256"] == *sha256).then_some(&document["bytes"]);
            let present = json!({"sha256": sha256, "saved": null, "bytes": bytes, "current": true});
            let earlier = items(&history["versions"]).iter().cloned().map(|mut version| {
                version["current"] = false.into();
                version
            });
            let present = sha256.is_string().then_some(present);
            present.into_iter().chain(earlier).collect()
        }))
    }

    /// Gives each version its `diff` from the one before, or the `error` that prevents one.
    fn add_diffs(&self, studio: &Studio, versions: &mut [Value], terminal: Terminal) {
        let (mut before, total) = ((String::from("(none)"), String::new()), versions.len());
        for (place, version) in versions.iter_mut().rev().enumerate() {
            terminal.progress(&format!("Comparing version {} of {total}", place + 1));
            let sha256 = text(&version["sha256"]);
            match self.text(studio, &sha256) {
                Ok(after) => {
                    let name = format!("{sha256:.12}");
                    let diff = unified_diff((&before.0, &before.1), (&name, &after));
                    version["diff"] = diff.into();
                    before = (name, after);
                }
                Err(refusal) => version["error"] = json!(refusal),
            }
        }
        terminal.progress("");
    }

    fn text(&self, studio: &Studio, sha256: &str) -> Result<String, Refusal> {
        let view =
            View::Content { version: Some(Digest::parse("version", sha256)?), heading: None };
        let whole = steady(|| joined(studio, "text", |offset| self.read(view.clone(), offset)))?;
        Ok(text(&whole["text"]))
    }

    fn read(&self, view: View, offset: usize) -> Request {
        Request::Read { slug: self.slug.clone(), section: self.kind, view, offset }
    }
}

/// Records have no history.
fn kinds() -> impl TypedValueParser<Value = Section> {
    let texts = Section::ALL.iter().filter(|kind| kind.role() != Role::Record);
    PossibleValuesParser::new(texts.map(|kind| kind.name()))
        .try_map(|word| Section::parse(&word).ok_or("no such document"))
}

fn row(version: &Value) -> [Cell; 3] {
    let saved = match version["current"].as_bool() {
        Some(true) => Cell::new("current").styled(Style::Good),
        _ => minute(&version["saved"]),
    };
    let name = format!("{:.12}", text(&version["sha256"]));
    [Cell::new(&name), saved, size(&version["bytes"])]
}

fn show_diff(terminal: Terminal, version: &Value) -> Result<(), Failure> {
    terminal.heading(&format!("Version {:.12}", text(&version["sha256"])))?;
    let Some(diff) = version["diff"].as_str() else {
        return terminal.say(Style::Bad, &text(&version["error"]["message"]));
    };
    if diff.is_empty() {
        return terminal.say(Style::Dim, "No line changed.");
    }
    for (place, line) in diff.lines().enumerate() {
        let style = match line.chars().next() {
            Some('+') if place > 1 => Style::Good,
            Some('-') if place > 1 => Style::Bad,
            Some(' ') => Style::Plain,
            _ => Style::Dim,
        };
        terminal.say(style, line)?;
    }
    Ok(())
}
