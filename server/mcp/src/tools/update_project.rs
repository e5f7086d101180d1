//! The tool `update_project`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "update_project",
    description: "Record a publication, rename, or set due or client. A new title makes the QA stale.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args {
        slug: Slug,
        expected_revision: Revision,
        title: Option<String>,
        due: Option<Due> => cleared_by_none().about("YYYY-MM-DD, or none"),
        target_kind: Option<TargetKind>,
        published: Option<Due> => cleared_by_none().about("YYYY-MM-DD, or none"),
        url: Option<String> => cleared_by_none(),
        client: Option<Whose> => cleared_by_none(),
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let Args { slug, expected_revision, title, due, target_kind, published, url, client } =
        given.parse()?;
    let (due, published) = (due.map(|day| day.0), published.map(|day| day.0));
    let url =
        url.map(|url| Some(url.trim().to_owned()).filter(|url| !url.eq_ignore_ascii_case("none")));
    let client = client.map(|client| client.0);
    let new = ops::UpdateProject {
        slug,
        expected_revision,
        title,
        due,
        target_kind,
        published,
        url,
        client,
    };
    reply::whole(ops::update(studio, &new)?)
}
