//! Spending against the cap. Every figure shown is exact; only the chart's geometry is not.

use hermes_studio_core::ops::ProjectState;
use hermes_studio_core::records;
use hermes_studio_policy::Section;
use hermes_studio_policy::model::budget::{Cost, Money};

use super::damage::Damage;
use super::html::Page;

/// With more costs than this, each column of the chart stands for several.
const MAX_COLUMNS: usize = 40;
/// The chart's height in pixels, and the room above it for the cap's label.
const HEIGHT: f64 = 130.0;
const TOP: f64 = 20.0;
/// More columns than this have no room for labels.
const MAX_LABELLED: usize = 12;
/// How many of the latest costs show before the rest is folded.
const UNFOLDED: usize = 5;

pub(super) fn spending(page: &mut Page<'_>, state: &ProjectState, damage: &Damage) {
    if state.costs.is_empty() && state.cap_changes.is_empty() {
        return;
    }
    let (words, totals) = (page.words, &state.totals);
    let money = |amount: Money| words.money(amount, &totals.currency);
    page.panel("", "spending.title");
    let is_cap_lost = damage.is_in(&[Section::Budget]);
    put!(page, r#"<p class="total"><b>{}</b> "#, money(totals.spent));
    if totals.has_budget && !is_cap_lost {
        put!(page, "{} ", fill!(words, "spending.of_cap", cap = money(totals.cap)));
        let amount =
            words.money(totals.remaining.to_string().trim_start_matches('-'), &totals.currency);
        match totals.over_cap {
            true => page.chip("bad", fill!(words, "spending.over", amount = amount)),
            false => page.chip("plain", fill!(words, "spending.left", amount = amount)),
        }
    }
    page.chip_if(damage.is_in(&[Section::Costs]), "bad", "spending.incomplete");
    put!(page, "</p>");
    if is_cap_lost {
        page.note(words.get("spending.cap_lost"));
    } else if totals.has_budget {
        chart(page, state);
    } else {
        let command = format!("hermes-studio budget set-cap {}", state.slug);
        page.note(fill!(words, "spending.no_budget", command = command));
    }
    if !totals.other_currencies.is_empty() {
        let others = words.sums(&totals.other_currencies);
        page.note(format_args!("{} {others}", words.get("spending.other_currencies")));
    }
    page.rows(&Vec::from_iter(state.costs.iter().rev()), UNFOLDED, |page, one| cost(page, one));
    for change in state.cap_changes.iter().map(|stored| records::cap_change(stored)) {
        let [from, to] = [change.from, change.to].map(|cap| cap.map_or("?".into(), money));
        let by = match change.by == "owner" {
            true => words.get("spending.owner_changed_cap"),
            false => words.get("spending.agent_changed_cap"),
        };
        let (when, reason) = (words.date(&change.recorded), change.reason.unwrap_or_default());
        page.note(format_args!("{by}, {when}: {from} → {to}. {reason}"));
    }
    put!(page, "</section>");
}

/// Draws the running total after each cost. The cost itself is the column's solid top.
fn chart(page: &mut Page<'_>, state: &ProjectState) {
    let (words, totals) = (page.words, &state.totals);
    let counts = |cost: &&Cost| cost.voided.is_none() && cost.currency == totals.currency;
    let costs: Vec<_> = state.costs.iter().filter(counts).collect();
    let scale = to_float(totals.cap.max(totals.spent));
    if costs.is_empty() || scale <= 0.0 {
        return;
    }
    let y = |amount: f64| (TOP + HEIGHT * (1.0 - amount / scale)).round();
    let groups = costs.chunks(costs.len().div_ceil(MAX_COLUMNS));
    let (count, cap) = (groups.len(), to_float(totals.cap));
    let step = 100.0 / count.max(4) as f64;
    let width = step * 0.76;
    put!(page, r#"<svg class="chart" width="100%" height="{}" "#, y(0.0) + 20.0);
    put!(page, r#"role="img" aria-label="{}">"#, words.get("spending.chart"));
    let mut before = 0.0;
    for (index, group) in groups.enumerate() {
        let after = before + group.iter().map(|cost| to_float(cost.amount)).sum::<f64>();
        let (left, edge) = (step * (index as f64 + 0.12), cap.max(before).min(after));
        for (class, low, high) in
            [("before", 0.0, before), ("within", before, edge), ("beyond", edge, after)]
        {
            if high > low {
                put!(page, r#"<rect class="{}" x="{:.2}%" width="{:.2}%" "#, class, left, width);
                put!(page, r#"y="{}" height="{}" rx="2"/>"#, y(high), (y(low) - y(high)).max(1.0));
            }
        }
        if count <= MAX_LABELLED {
            put!(page, r#"<text x="{:.2}%" y="{}" "#, left + width / 2.0, y(0.0) + 15.0);
            put!(page, r#"text-anchor="middle">{}</text>"#, group[0].id);
        }
        before = after;
    }
    put!(page, r#"<line x2="100%" y1="{0}" y2="{0}"/>"#, y(0.0));
    put!(page, r#"<line class="cap" x2="100%" y1="{0}" y2="{0}"/>"#, y(cap));
    let label = fill!(words, "spending.cap", cap = words.money(totals.cap, &totals.currency));
    put!(page, r#"<text y="{}">{}</text></svg>"#, y(cap) - 6.0, label);
}

fn cost(page: &mut Page<'_>, cost: &Cost) {
    let words = page.words;
    let amount = words.money(cost.amount, &cost.currency);
    let details = format!("{} · {}", cost.id, words.date(&cost.recorded));
    if cost.voided.is_some() {
        let void = fill!(words, "spending.void", reason = cost.void_reason().unwrap_or_default());
        put!(page, "<span><s>{}</s>", cost.description);
        put!(page, "<small>{} · {}</small></span><s>{}</s>", details, void, amount);
    } else {
        put!(page, "<span>{}<small>{}</small></span><b>{}</b>", cost.description, details, amount);
    }
}

fn to_float(amount: Money) -> f64 {
    amount.to_string().parse().unwrap_or_default()
}
