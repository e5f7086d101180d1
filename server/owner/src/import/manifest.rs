//! Makes a project's record from an older `project.json` of any shape, or from none.

use hermes_studio_policy::model::records::{Format, Manifest};
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Extra, Keyword, Result, Slug, TargetKind};
use serde_json::Value;

use hermes_studio_core::{clock, limits, text};

/// What could be read of an older `project.json`.
#[derive(Default)]
pub(super) struct OldRecord(Value);

impl OldRecord {
    /// `None` unless it is a JSON object.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let value: Value = serde_json::from_str(&text::decode(bytes).ok()?).ok()?;
        value.is_object().then_some(Self(value))
    }

    /// The preferred slug: the folder's name, the record's slug, or one derived from the name.
    pub(super) fn slug(&self, folder: &str) -> Result<Slug> {
        let stated = self.text(&["slug"]).unwrap_or_default();
        (Slug::parse("slug", folder))
            .or_else(|_| Slug::parse("slug", stated))
            .or_else(|_| text::slug::derive(folder))
    }

    pub(super) fn brief(&self) -> Option<&str> {
        self.text(&["brief"])
    }

    /// No QA is imported, so a project that was `ready` goes back to `review`.
    pub(super) fn manifest(&self, slug: &Slug, folder: &str, notes: &mut Vec<String>) -> Manifest {
        let stated = self.text(&["stage", "status"]);
        let stage = match (stated.and_then(Stage::parse), stated) {
            (Some(Stage::Ready), _) => {
                notes.push("It was `ready`, and is in `review` until it has a new QA.".into());
                Stage::Review
            }
            (None, Some(other)) => {
                notes.push(format!("Its stage \"{other:.60}\" is unknown, so it is at `brief`."));
                Stage::Brief
            }
            (stage, _) => stage.unwrap_or(Stage::Brief),
        };
        let title = self.text(&["title", "name"]).unwrap_or(folder);
        let created = self.text(&["created", "created_at"]).and_then(parse_time);
        Manifest {
            format: Format,
            slug: slug.to_string(),
            title: title.chars().take(limits::TITLE_CHARS).collect(),
            created: created.unwrap_or_else(clock::now),
            stage,
            target_kind: self.text(&["target_kind"]).and_then(TargetKind::parse),
            extra: Extra::new(),
        }
    }

    /// The first of these fields that holds text, at the top or in a wrapping object.
    fn text(&self, keys: &[&str]) -> Option<&str> {
        let objects = [&self.0, &self.0["project"], &self.0["meta"], &self.0["metadata"]];
        let fields =
            objects.into_iter().flat_map(|object| keys.iter().map(move |key| &object[key]));
        fields.filter_map(Value::as_str).map(str::trim).find(|text| !text.is_empty())
    }
}

/// A date, or a time with or without an offset. One without is taken as UTC.
fn parse_time(text: &str) -> Option<String> {
    let civil = || jiff::tz::Offset::UTC.to_timestamp(text.parse().ok()?).ok();
    let moment = text.parse::<jiff::Timestamp>().ok().or_else(civil)?;
    Some(clock::show(moment.as_nanosecond()))
}
