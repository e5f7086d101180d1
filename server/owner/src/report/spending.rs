//! Spending against the cap. Every figure shown is exact; only the chart's geometry is not.

use hermes_studio_core::ops::ProjectState;
use hermes_studio_core::records;
use hermes_studio_policy::model::budget::{Cost, Money};

use super::html::Page;

/// With more costs than this, each column of the chart stands for several.
const MAX_COLUMNS: usize = 40;
/// The chart's height in pixels, and the room above it for the cap's label.
const HEIGHT: f64 = 130.0;
const TOP: f64 = 20.0;
/// A longer list of costs starts folded.
const MAX_UNFOLDED: usize = 12;

pub(super) fn spending(page: &mut Page<'_>, state: &ProjectState) {
    let (words, totals) = (page.words, &state.totals);
    let money = |amount: Money| words.money(amount, &totals.currency);
    page.panel("", "spending.title");
    let of_cap = match totals.has_budget {
        true => fill!(words, "spending.of_cap", cap = money(totals.cap)),
        false => String::new(),
    };
    put!(page, r#"<p class="total"><b>{}</b> {} "#, money(totals.spent), of_cap);
    let difference =
        words.money(totals.remaining.to_string().trim_start_matches('-'), &totals.currency);
    if totals.over_cap {
        page.chip("bad", fill!(words, "spending.over", amount = difference));
    } else if totals.has_budget && !state.costs.is_empty() {
        page.chip("plain", fill!(words, "spending.left", amount = difference));
    }
    put!(page, "</p>");
    if totals.has_budget {
        chart(page, state);
    } else {
        let command = format!("hermes-studio budget set-cap {}", state.slug);
        page.note(fill!(words, "spending.no_budget", command = command));
    }
    if !totals.other_currencies.is_empty() {
        put!(page, r#"<p class="note">{} "#, words.get("spending.other_currencies"));
        for (currency, amount) in &totals.other_currencies {
            page.chip("info", words.money(amount, currency));
        }
        put!(page, "</p>");
    }
    match state.costs.len() {
        0 => page.note(words.get("spending.no_costs")),
        1..=MAX_UNFOLDED => costs(page, &state.costs),
        count => {
            put!(page, "<details>");
            page.summary(words.get("spending.all_costs"), count);
            costs(page, &state.costs);
            put!(page, "</details>");
        }
    }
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
        if count <= MAX_UNFOLDED {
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

fn costs(page: &mut Page<'_>, costs: &[Cost]) {
    let words = page.words;
    put!(page, r#"<ul class="rows">"#);
    for cost in costs {
        let amount = words.money(cost.amount, &cost.currency);
        let details = format!("{} · {}", cost.id, words.date(&cost.recorded));
        if cost.voided.is_some() {
            let void =
                fill!(words, "spending.void", reason = cost.void_reason().unwrap_or_default());
            put!(page, "<li><span><s>{}</s>", cost.description);
            put!(page, "<small>{} · {}</small></span><s>{}</s></li>", details, void, amount);
        } else {
            put!(page, "<li><span>{}", cost.description);
            put!(page, "<small>{}</small></span><b>{}</b></li>", details, amount);
        }
    }
    put!(page, "</ul>");
}

fn to_float(amount: Money) -> f64 {
    amount.to_string().parse().unwrap_or_default()
}
