//! The studio's clients. There is no register of them: a client is a name on a project or a note.

use super::prelude::*;
use crate::text;

/// Names shorter than this are alike only if they are spelled the same.
const SHORT_NAME: usize = 4;

/// A project's client, read with no lock. A damaged project has none.
pub(super) fn client_of(studio: &Studio, slug: &Slug) -> Option<Client> {
    studio.store.shared.record::<Manifest>(slug).ok()??.client()
}

/// Each client in its first spelling, by its key.
#[derive(Default)]
pub(super) struct Known(pub(super) BTreeMap<String, Client>);

impl Known {
    /// The clients that a standing note names, and those of projects, each with when it was made.
    pub(super) fn with(studio: &Studio, projects: impl Iterator<Item = (String, Client)>) -> Self {
        let memory = studio.store.shared.memory().unwrap_or_default();
        let noted = memory
            .standing()
            .filter_map(|it| Some((it.recorded.clone(), it.statement.client.clone()?)));
        let mut all = Vec::from_iter(projects.chain(noted));
        all.sort_by(|a, b| (&b.0, &b.1.0).cmp(&(&a.0, &a.1.0)));
        // Of the entries for one key, the last stays.
        Self(all.into_iter().map(|(_, client)| (client.key(), client)).collect())
    }

    /// Those outside the project `except`. Nothing is read unless there are `names` to look up.
    pub(super) fn outside<'a>(
        studio: &Studio,
        except: Option<&Slug>,
        names: impl IntoIterator<Item = &'a Client>,
    ) -> Self {
        if names.into_iter().next().is_none() {
            return Self::default();
        }
        let others = studio.slugs().unwrap_or_default().into_iter().filter(|it| Some(it) != except);
        let manifests =
            others.filter_map(|slug| studio.store.shared.record::<Manifest>(&slug).ok()?);
        Self::with(studio, manifests.filter_map(|it| Some((it.created.clone(), it.client()?))))
    }

    /// The spelling in which `name` is stored.
    pub(super) fn spelling(&self, name: &Client) -> Client {
        self.0.get(&name.key()).unwrap_or(name).clone()
    }

    /// A warning for each of `names` that is new, and close to a known one.
    pub(super) fn similar<'a>(&self, names: impl IntoIterator<Item = &'a Client>) -> Vec<Finding> {
        let mut new = BTreeMap::from_iter(names.into_iter().map(|it| (it.key(), it)));
        new.retain(|key, _| !self.0.contains_key(key));
        let known = Vec::from_iter(self.0.values().map(|it| (latin(it), it)));
        let warning = |name: &Client| {
            let spelled = latin(name);
            let (_, other) = known.iter().find(|it| are_close(&spelled, &it.0))?;
            let message = format!(
                "\"{}\" is a new client, and gets none of the notes and verdicts of \"{}\". If the two \
                 are one, use that name.",
                name.0, other.0
            );
            Some(Finding::new("similar_client", message))
        };
        new.into_values().filter_map(warning).collect()
    }
}

/// Refuses to filter by a client that no project or note names, which would look like an empty list.
pub fn check_client(studio: &Studio, whose: Reach<'_>) -> Result<()> {
    let Reach::Client(name) = whose else { return Ok(()) };
    let known = Known::outside(studio, None, [name]).0;
    if known.contains_key(&name.key()) {
        return Ok(());
    }
    let hint = "Pass one of those. A new client has no projects or notes yet.";
    Err(not_found("client", &name.0, known.values().map(|it| &it.0), hint))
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
