//! Spending against the cap. Every figure shown is exact; only the chart's geometry is not.

use hermes_studio_policy::budget::{Cost, Money};
use hermes_studio_policy::records::CapChange;

use super::html::Page;
use crate::ops::ProjectState;

/// Past this many costs, a column stands for several.
const COLUMNS: usize = 40;
/// The chart's height in pixels, and the room above it for the cap's label.
const HEIGHT: f64 = 130.0;
const TOP: f64 = 20.0;
/// A longer list of costs starts folded.
const UNFOLDED: usize = 12;

pub(super) fn spending(page: &mut Page<'_>, state: &ProjectState) {
    let (words, totals) = (page.words, &state.totals);
    let money = |amount: Money| words.money(amount, &totals.currency);
    page.panel("", words.say("Spending", "Расходы"));
    put!(
        page,
        r#"<p class="total"><b>{}</b> {} {} "#,
        money(totals.spent),
        words.say("of", "из"),
        money(totals.cap)
    );
    let gap = words.money(totals.remaining.to_string().trim_start_matches('-'), &totals.currency);
    if totals.over_cap {
        page.chip(("bad", format_args!("{} {gap}", words.say("over by", "превышение на"))));
    } else if !state.costs.is_empty() {
        page.chip(("plain", format_args!("{} {gap}", words.say("left:", "осталось"))));
    }
    put!(page, "</p>");
    chart(page, state);
    if !totals.other_currencies.is_empty() {
        put!(
            page,
            r#"<p class="note">{} "#,
            words.say(
                "In other currencies, not counted against the cap:",
                "В других валютах, вне лимита:"
            )
        );
        for (currency, amount) in &totals.other_currencies {
            page.chip(("info", words.money(amount, currency)));
        }
        put!(page, "</p>");
    }
    match state.costs.len() {
        0 => page.note(words.say("No costs are recorded.", "Расходов не записано.")),
        1..=UNFOLDED => costs(page, &state.costs),
        count => {
            put!(
                page,
                "<details><summary>{} <small>{}</small></summary>",
                words.say("Every cost", "Все расходы"),
                count
            );
            costs(page, &state.costs);
            put!(page, "</details>");
        }
    }
    for change in state.cap_changes.iter().map(CapChange::read) {
        let [from, to] = [change.from, change.to].map(|cap| cap.map_or("?".into(), money));
        let by = match change.by == "owner" {
            true => words.say("You changed the cap", "Вы изменили лимит"),
            false => words.say("The agent changed the cap", "Агент изменил лимит"),
        };
        let (when, reason) = (words.date(&change.recorded), change.reason.unwrap_or_default());
        page.note(format_args!("{by}, {when}: {from} → {to}. {reason}"));
    }
    put!(page, "</section>");
}

/// The running total after each cost, with the cost itself as the column's solid top.
fn chart(page: &mut Page<'_>, state: &ProjectState) {
    let (words, totals) = (page.words, &state.totals);
    let counts = |cost: &&Cost| cost.voided.is_none() && cost.currency == totals.currency;
    let costs: Vec<_> = state.costs.iter().filter(counts).collect();
    let scale = to_float(totals.cap.max(totals.spent));
    if costs.is_empty() || scale <= 0.0 {
        return;
    }
    let y = |amount: f64| (TOP + HEIGHT * (1.0 - amount / scale)).round();
    let groups = costs.chunks(costs.len().div_ceil(COLUMNS));
    let (count, cap) = (groups.len(), to_float(totals.cap));
    let step = 100.0 / count.max(4) as f64;
    put!(
        page,
        r#"<svg class="chart" width="100%" height="{}" role="img" aria-label="{}">"#,
        y(0.0) + 20.0,
        words.say("The running total against the cap", "Расходы нарастающим итогом и лимит")
    );
    let mut before = 0.0;
    for (place, group) in groups.enumerate() {
        let after = before + group.iter().map(|cost| to_float(cost.amount)).sum::<f64>();
        let (left, edge) = (step * (place as f64 + 0.12), cap.max(before).min(after));
        for (class, low, high) in
            [("before", 0.0, before), ("within", before, edge), ("beyond", edge, after)]
        {
            if high > low {
                let (left, width, height) = (
                    format!("{left:.2}"),
                    format!("{:.2}", step * 0.76),
                    (y(low) - y(high)).max(1.0),
                );
                put!(
                    page,
                    r#"<rect class="{}" x="{}%" width="{}%" y="{}" height="{}" rx="2"/>"#,
                    class,
                    left,
                    width,
                    y(high),
                    height
                );
            }
        }
        if count <= UNFOLDED {
            put!(
                page,
                r#"<text x="{}%" y="{}" text-anchor="middle">{}</text>"#,
                format!("{:.2}", left + step * 0.38),
                y(0.0) + 15.0,
                group[0].id
            );
        }
        before = after;
    }
    put!(
        page,
        r#"<line x2="100%" y1="{0}" y2="{0}"/><line class="cap" x2="100%" y1="{1}" y2="{1}"/><text y="{2}">{3} {4}</text></svg>"#,
        y(0.0),
        y(cap),
        y(cap) - 6.0,
        words.say("cap", "лимит"),
        words.money(totals.cap, &totals.currency),
    );
}

fn costs(page: &mut Page<'_>, costs: &[Cost]) {
    let words = page.words;
    put!(page, r#"<ul class="rows">"#);
    for cost in costs {
        let amount = words.money(cost.amount, &cost.currency);
        put!(page, "<li><span>");
        match &cost.voided {
            Some(_) => put!(page, "<s>{}</s>", cost.description),
            None => put!(page, "{}", cost.description),
        }
        put!(page, "<small>{} · {}", cost.id, words.date(&cost.recorded));
        match &cost.voided {
            Some(_) => {
                let reason = cost.void_reason().unwrap_or_default();
                put!(
                    page,
                    " · {} {}</small></span><s>{}</s></li>",
                    words.say("Void.", "Аннулирован."),
                    reason,
                    amount
                );
            }
            None => put!(page, "</small></span><b>{}</b></li>", amount),
        }
    }
    put!(page, "</ul>");
}

fn to_float(amount: Money) -> f64 {
    amount.to_string().parse().unwrap_or_default()
}
