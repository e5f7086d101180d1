//! The published posts as a bar chart, the best first.

use std::collections::BTreeMap;

use hermes_studio_core::ops::{self, Numbers, ShownNote};
use serde_json::Number;

use super::board::Card;
use super::digest::tile;
use super::html::Page;
use super::markdown;

pub(super) fn posts(page: &mut Page<'_>, cards: &[Card], notes: &[ShownNote]) {
    let (words, none) = (page.words, Numbers::new());
    let latest = ops::latest_numbers(notes.iter().map(|note| &note.statement));
    let published = cards.iter().filter(|card| card.published.is_some());
    let mut posts = Vec::from_iter(
        published.map(|card| (card, latest.get(card.slug.as_str()).unwrap_or(&none))),
    );
    let measure = main_measure(posts.iter().map(|(_, numbers)| *numbers));
    let is_main = |name: &str| name.to_lowercase() == measure;
    let main = |numbers: &Numbers| numbers.iter().find(|it| is_main(it.0)).map(|it| it.1.clone());
    let score = |numbers| main(numbers).as_ref().and_then(Number::as_f64).unwrap_or(f64::MIN);
    posts.sort_by(|a, b| score(b.1).total_cmp(&score(a.1)).then(b.0.published.cmp(&a.0.published)));
    let best = posts.first().map_or(0.0, |(_, numbers)| score(numbers));
    tile(page, "digest.published", &posts, |page, &(card, numbers)| {
        put!(page, r#"<span class="post">"#);
        page.link(&card.slug, &card.title);
        if let Some(value) = main(numbers) {
            put!(page, "<b><small>{}</small> {}</b>", measure, words.number(value));
            put!(page, r#"<progress value="{}" max="{}"></progress>"#, score(numbers), best);
        }
        put!(page, "<small>");
        card.published.iter().for_each(|day| put!(page, "{}", words.date(&day.to_string())));
        for other in numbers.iter().filter(|(name, _)| !is_main(name)) {
            put!(page, " · {}", words.measures([other]));
        }
        card.client.iter().for_each(|client| put!(page, " · {}", client.0));
        markdown::address(page, card.url.as_deref().unwrap_or_default());
        put!(page, "</small></span>");
    });
}

/// The number that most posts have. Of several, it is the largest: views, and not reactions.
fn main_measure<'a>(posts: impl Iterator<Item = &'a Numbers>) -> String {
    let mut uses = BTreeMap::<String, (usize, f64)>::new();
    for (name, value) in posts.flatten() {
        let (count, sum) = uses.entry(name.to_lowercase()).or_default();
        *count += 1;
        *sum += value.as_f64().unwrap_or_default();
    }
    let most = uses.into_iter().max_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    most.map(|(name, _)| name).unwrap_or_default()
}
