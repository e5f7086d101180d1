//! `project_budget`, and the owner's own decisions about money.

use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::gates::{self, NewCost};
use hermes_studio_policy::model::budget::{Money, Totals};
use hermes_studio_policy::model::records::CostLog;

use super::prelude::*;

#[derive(Serialize)]
pub struct Spending {
    #[serde(flatten)]
    pub totals: Totals,
    pub revision: Revision,
}

#[derive(Serialize)]
pub struct RecordedCost {
    #[serde(flatten)]
    pub totals: Totals,
    pub id: String,
    /// What the record means for the agent.
    pub note: String,
}

pub fn budget(studio: &Studio, slug: &Slug) -> Result<Spending> {
    let project = studio.read(slug)?;
    Ok(Spending { totals: project.totals()?, revision: project.revision()?.clone() })
}

pub fn record_cost(
    studio: &Studio,
    slug: &Slug,
    cost: &NewCost<'_>,
    expected: &Revision,
) -> Result<Committed<RecordedCost>> {
    cost.validate()?;
    let call = replay_key!("RecordCost", {"slug": slug, "amount": cost.amount, "currency": cost.currency, "description": cost.description, "expected_revision": expected}).of("project_budget record_fact");
    let tx = studio.begin(slug, call, CachedHashes::All)?;
    let result = |project: &Project<'_>| {
        let totals = project.totals()?;
        let mut note =
            String::from("This is only a record: it pays for nothing and permits nothing.");
        if cost.currency.is_some_and(|currency| *currency != totals.currency) {
            note +=
                " The cost is totalled in `other_currencies`, and is not compared with the cap.";
        }
        if totals.over_cap {
            note += " Spending is over the cap: stop, and tell the owner.";
        }
        let id = project.list::<CostLog>()?.costs.pop().map(|cost| cost.id).unwrap_or_default();
        Ok(RecordedCost { totals, id, note })
    };
    let recorded = tx.run(|project| gates::record_cost(project, cost, expected), result)?;
    let mut recorded = recorded.for_another(WITH_NEW_REVISION);
    // A reply has one `note`.
    if let Some(repeat) = recorded.note.take() {
        recorded.result.note = format!("{repeat} {}", recorded.result.note);
    }
    Ok(recorded)
}

pub fn lower_cap(
    studio: &Studio,
    slug: &Slug,
    cap: Money,
    expected: &Revision,
) -> Result<Committed<Totals>> {
    let call = replay_key!("LowerCap", {"slug": slug, "cap": cap, "expected_revision": expected})
        .of("project_budget lower_cap");
    let tx = studio.begin(slug, call, CachedHashes::All)?;
    tx.run(|project| gates::lower_cap(project, cap, expected), |project| project.totals())
}

/// Voids a cost once the owner has agreed.
pub fn void_cost(
    studio: &Studio,
    slug: &Slug,
    id: &str,
    reason: &str,
    consent: Consent,
    expected: Option<&Revision>,
) -> Result<Committed<Totals>> {
    limits::filled("reason", reason, limits::NOTE_CHARS)?;
    let call = replay_key!("VoidCost", {"slug": slug, "id": id, "reason": reason, "expected_revision": expected}).of("project_budget void").by(Authority::Confirmed);
    let tx = studio.begin(slug, call, CachedHashes::All)?;
    tx.run(
        |project| gates::void_cost(project, id, Some(reason), consent, expected),
        |project| project.totals(),
    )
}

/// The owner's `budget set-cap`. No MCP tool may call it.
pub fn owner_set_cap(
    studio: &Studio,
    slug: &Slug,
    cap: Money,
    reason: Option<&str>,
) -> Result<Committed<Totals>> {
    limits::note("reason", reason)?;
    let call = replay_key!("OwnerSetCap", {"slug": slug, "cap": cap, "reason": reason})
        .of("budget set-cap")
        .by(Authority::Confirmed);
    let tx = studio.begin(slug, call, CachedHashes::All)?;
    tx.run(|project| gates::owner_set_cap(project, cap, reason), |project| project.totals())
}

/// The owner's `budget void`. No MCP tool may call it.
pub fn owner_void_cost(
    studio: &Studio,
    slug: &Slug,
    id: &str,
    reason: Option<&str>,
) -> Result<Committed<Totals>> {
    limits::note("reason", reason)?;
    let call = replay_key!("OwnerVoidCost", {"slug": slug, "id": id, "reason": reason})
        .of("budget void")
        .by(Authority::Confirmed);
    let tx = studio.begin(slug, call, CachedHashes::All)?;
    tx.run(|project| gates::owner_void_cost(project, id, reason), |project| project.totals())
}
