//! The studio's clients. There is no register of them: a client is a name on a project or a note.

use std::collections::BTreeMap;

use hermes_studio_policy::model::records::Manifest;

use super::prelude::*;
use crate::findings::Finding;
use crate::text;

/// Names shorter than this are alike only if they are spelled the same.
const SHORT_NAME: usize = 4;

/// A project's client, read with no lock. A damaged project has none.
pub(super) fn client_of(studio: &Studio, slug: &Slug) -> Option<Client> {
    studio.store.shared.record::<Manifest>(slug).ok()??.client()
}

/// Each client once, in order: those of `projects`, and those that a standing note names.
pub(super) fn all(studio: &Studio, projects: impl Iterator<Item = Client>) -> Vec<Client> {
    let memory = studio.store.shared.memory().unwrap_or_default();
    let noted = memory.standing().filter_map(|note| note.statement.client.clone());
    BTreeMap::from_iter(noted.chain(projects).map(|it| (it.key(), it))).into_values().collect()
}

/// A warning for each of `names` that is new outside the project `except`, and close to a known one.
pub(super) fn similar<'a>(
    studio: &Studio,
    names: impl IntoIterator<Item = &'a Client>,
    except: Option<&Slug>,
) -> Vec<Finding> {
    let names = BTreeMap::from_iter(names.into_iter().map(|it| (it.key(), it)));
    if names.is_empty() {
        return Vec::new();
    }
    let others = studio.slugs().unwrap_or_default().into_iter().filter(|it| Some(it) != except);
    let known = all(studio, others.filter_map(|slug| client_of(studio, &slug)));
    let known = Vec::from_iter(known.iter().map(|it| (it.key(), latin(it), it)));
    let warning = |(key, name): (String, &Client)| {
        let (is_new, spelled) = (known.iter().all(|it| it.0 != key), latin(name));
        let (.., other) = known.iter().find(|it| is_new && are_close(&spelled, &it.1))?;
        let message = format!(
            "\"{}\" is a new client, and gets none of the notes and verdicts of \"{}\". If the two \
             are one, use that name.",
            name.0, other.0
        );
        Some(Finding::new("similar_client", message))
    };
    names.into_iter().filter_map(warning).collect()
}

/// The name in Latin letters and digits, so that "«Ромашка»" and "Romashka" compare equal.
fn latin(client: &Client) -> String {
    let slug = text::slug::derive(&client.0).ok().filter(|it| !it.as_str().starts_with("project-"));
    slug.map_or_else(|| client.key(), |slug| slug.as_str().replace('-', ""))
}

fn are_close(a: &str, b: &str) -> bool {
    let shorter = a.chars().count().min(b.chars().count());
    let is_part = shorter >= SHORT_NAME && (a.contains(b) || b.contains(a));
    is_part || strsim::osa_distance(a, b) <= (shorter / SHORT_NAME).min(2)
}
