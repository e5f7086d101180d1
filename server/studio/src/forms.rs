//! Checks the form of arguments, before any project is read.

use hermes_studio_policy::authority::verdicts::Item;
use hermes_studio_policy::egress::files::folded;
use hermes_studio_policy::egress::qa::{Check, Checks, Outcome};
use hermes_studio_policy::gates::NewCost;

use crate::limits;
use crate::prelude::*;

/// The fewest characters that count as evidence.
const EVIDENCE_CHARS: usize = 12;

/// Reads a client's name. The word `none` stands for the owner's own work.
pub fn client(name: &str) -> Result<Option<Client>> {
    limits::filled("client", name, limits::TITLE_CHARS)?;
    let client = Client(Vec::from_iter(name.split_whitespace()).join(" "));
    if client.key().is_empty() || client.0.contains(char::is_control) {
        let message = format!("`client` is {name:?}; it takes a name that can be read.");
        return Err(Refusal::invalid(message, "studio_status lists the `clients`."));
    }
    Ok(Some(client).filter(|client| client.key() != "none"))
}

/// Refuses a cost of nothing, or one that does not say what it paid for.
pub fn check_cost(cost: &NewCost<'_>) -> Result<()> {
    if cost.amount == Money::default() {
        let hint = "Record only what was really spent.";
        return Err(Refusal::invalid("`amount` is 0; a cost is positive.", hint));
    }
    limits::filled("description", cost.description, limits::NOTE_CHARS)
}

/// Refuses an item that is neither a verdict nor a retraction, or that its reviewer may not make.
pub fn check_item(item: &Item, reviewer: &Reviewer) -> Result<()> {
    let only_retracts = item.retracts.is_some() && item.decision.is_none() && !item.standing;
    if !only_retracts && (item.target.is_none() || item.decision.is_none()) {
        let field = if item.target.is_none() { "target" } else { "decision" };
        let hint = "Each item is {target, decision: keep | reject | revise, reason}.";
        return Err(Refusal::invalid(format!("An item of `items` has no `{field}`."), hint));
    }
    limits::filled("reason", &item.reason, limits::NOTE_CHARS)?;
    item.check_speaker(reviewer)
}

/// Refuses a note that its speaker may not make, or whose fields are not those of its topic.
pub fn check_note(note: &Statement, authority: Authority) -> Result<()> {
    note.check_speaker(authority)?;
    let owners = [
        ("own", note.own),
        ("timezone", note.timezone.is_some()),
        ("channel", note.channel.is_some()),
    ];
    if let Some((field, _)) = owners.iter().find(|(_, is_given)| *is_given && note.client.is_some())
    {
        let hint =
            "A note is for one `client`, for the owner's `own` projects, or with neither for all.";
        return Err(Refusal::invalid(
            format!("A note cannot have both `client` and `{field}`."),
            hint,
        ));
    }
    let topic = note.topic;
    let (is_tool, is_result) = (topic == Topic::Tools, topic == Topic::Results);
    let is_reminder = topic == Topic::Reminders;
    let has_values = note.timezone.is_some()
        || note.channel.is_some()
        || !note.avoid.is_empty()
        || !note.numbers.is_empty();
    for (field, is_given, is_needed, is_taken) in [
        ("text", !note.text.trim().is_empty(), !is_tool && !has_values, true),
        ("channel", note.channel.is_some(), false, topic == Topic::Profile),
        ("avoid", !note.avoid.is_empty(), false, topic == Topic::Taste),
        ("numbers", !note.numbers.is_empty(), false, is_result),
        ("due", note.due.is_some(), is_reminder, is_reminder || topic == Topic::Ideas),
        ("timezone", note.timezone.is_some(), false, topic == Topic::Profile),
        ("slug", note.slug.is_some(), is_result, is_result),
        ("name", note.name.is_some(), is_tool, is_tool),
        ("kinds", !note.kinds.is_empty(), is_tool, is_tool),
        ("available", note.available.is_some(), false, is_tool),
    ] {
        let fault = match is_given {
            false if is_needed => "needs",
            true if !is_taken => "cannot have",
            _ => continue,
        };
        let hint = "A note has `topic` and `text`. One of `tools` has `name`, `kinds` and \
                    `available`; `results`: `slug` and `numbers`; `profile`: `timezone` or `channel`; \
                    `taste`: `avoid`; `ideas` and `reminders`: `due`, as YYYY-MM-DD.";
        return Err(Refusal::invalid(format!("A note of `{topic}` {fault} `{field}`."), hint));
    }
    limits::chars("text", &note.text, limits::NOTE_CHARS)?;
    limits::chars("name", note.name.as_deref().unwrap_or_default(), limits::TITLE_CHARS)?;
    limits::chars("channel", note.channel.as_deref().unwrap_or_default(), limits::TITLE_CHARS)?;
    note.avoid.iter().try_for_each(|words| limits::filled("avoid", words, limits::TITLE_CHARS))?;
    limits::chars("avoid", &note.avoid.concat(), limits::NOTE_CHARS)?;
    let mut names = BTreeSet::from(["", "date"].map(String::from));
    if let Some(name) = note.numbers.keys().find(|name| !names.insert(folded(name))) {
        let message = format!("`numbers` cannot have the name \"{name:.100}\".");
        let hint = "Give each number a name of its own, such as `views`. `date` is taken.";
        return Err(Refusal::invalid(message, hint));
    }
    limits::chars("numbers", &String::from_iter(note.numbers.keys().cloned()), limits::NOTE_CHARS)?;
    limits::chars("kinds", &note.kinds.concat(), limits::TITLE_CHARS)
}

/// Refuses checks that are missing, wrongly marked as not applicable, or without evidence of their own.
pub fn check_qa(checks: &Checks, limitations: &[String]) -> Result<()> {
    let (mut faults, mut seen) = (Vec::new(), BTreeMap::new());
    for &check in Check::ALL {
        let Some(answer) = checks.get(&check) else {
            faults.push(format!("`{check}` is missing"));
            continue;
        };
        limits::chars(&format!("checks.{check}.evidence"), &answer.evidence, limits::NOTE_CHARS)?;
        let optional = matches!(check, Check::FactsAndSources | Check::RightsAndPrivacy);
        if answer.status == Outcome::NotApplicable && !optional {
            faults.push(format!("`{check}` is not_applicable, but takes only pass or fail"));
        }
        let evidence = folded(&answer.evidence);
        if evidence.chars().count() < EVIDENCE_CHARS {
            faults.push(format!(
                "`{check}` needs `evidence` of at least {EVIDENCE_CHARS} characters"
            ));
        } else if let Some(other) = seen.insert(evidence, check) {
            faults.push(format!("`{check}` has the same `evidence` as `{other}`"));
        }
    }
    if !faults.is_empty() {
        let hint = "Answer all five checks, each with what you looked at and what you found.";
        return Err(Refusal::invalid(format!("In `checks`: {}.", faults.join("; ")), hint));
    }
    limitations.iter().try_for_each(|text| limits::chars("limitations", text, limits::NOTE_CHARS))
}
