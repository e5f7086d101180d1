//! `project_budget`, and the owner's own decisions about money.

use hermes_studio_policy::gates::NewCost;

use super::prelude::*;
use crate::spending::Totals;

/// The arguments of `record_fact`.
#[derive(Serialize)]
pub struct RecordCost {
    pub slug: Slug,
    pub amount: Money,
    pub currency: Option<Currency>,
    pub description: String,
    pub expected_revision: Revision,
}

/// The arguments of `lower_cap`.
#[derive(Serialize)]
pub struct LowerCap {
    pub slug: Slug,
    pub cap: Money,
    pub expected_revision: Revision,
}

/// The arguments of `void`, and of the owner's `budget void`.
#[derive(Serialize)]
pub struct VoidCost {
    pub slug: Slug,
    pub id: String,
    pub reason: Option<String>,
    pub expected_revision: Option<Revision>,
}

/// The arguments of the owner's `budget set-cap`.
#[derive(Serialize)]
pub struct SetCap {
    pub slug: Slug,
    pub cap: Money,
    pub reason: Option<String>,
}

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
    Ok(Spending { totals: spending::totals(&project)?, revision: project.revision()?.clone() })
}

pub fn record_cost(studio: &Studio, args: &RecordCost) -> Result<Committed<RecordedCost>> {
    let RecordCost { slug, amount, currency, description, expected_revision } = args;
    let cost = NewCost { amount: *amount, currency: currency.as_ref(), description };
    forms::check_cost(&cost)?;
    let call = Call::new("project_budget record_fact").keyed("RecordCost", args);
    let tx = studio.begin(slug, call, CachedHashes::All)?;
    let result = |project: &Transaction<'_>| {
        let totals = spending::totals(project.project())?;
        let mut note =
            String::from("This is only a record: it pays for nothing and permits nothing.");
        if cost.currency.is_some_and(|currency| *currency != totals.currency) {
            note +=
                " The cost is totalled in `other_currencies`, and is not compared with the cap.";
        }
        if totals.over_cap {
            note += " Spending is over the cap: stop, and tell the owner.";
        } else if !totals.has_budget {
            note += &format!(
                " No budget is set. The owner can set one: hermes-studio budget set-cap {slug} AMOUNT"
            );
        }
        let id = project.list::<CostLog>()?.costs.pop().map(|cost| cost.id).unwrap_or_default();
        Ok(RecordedCost { totals, id, note })
    };
    let recorded =
        tx.run(|tx| gates::record_cost(tx.project(), &cost, expected_revision), result)?;
    let mut recorded = recorded.for_another(WITH_NEW_REVISION);
    // A reply has one `note`.
    if let Some(repeat) = recorded.note.take() {
        recorded.result.note = format!("{repeat} {}", recorded.result.note);
    }
    Ok(recorded)
}

pub fn lower_cap(studio: &Studio, args: &LowerCap) -> Result<Committed<Totals>> {
    let call = Call::new("project_budget lower_cap").keyed("LowerCap", args);
    let tx = studio.begin(&args.slug, call, CachedHashes::All)?;
    tx.run(
        |tx| gates::lower_cap(tx.project(), args.cap, &args.expected_revision),
        |tx| spending::totals(tx.project()),
    )
}

/// Voids a cost once the owner has agreed.
pub fn void_cost(
    studio: &Studio,
    args: &VoidCost,
    consent: Consent,
) -> Result<Attempt<Committed<Totals>>> {
    let VoidCost { slug, id, reason, expected_revision } = args;
    let (reason, expected) = (reason.as_deref(), expected_revision.as_ref());
    let call = if let Consent::CommandLine(_) = consent {
        limits::note("reason", reason)?;
        Call::new("budget void")
            .keyed("OwnerVoidCost", &json!({"slug": slug, "id": id, "reason": reason}))
    } else {
        limits::filled("reason", reason.unwrap_or_default(), limits::NOTE_CHARS)?;
        Call::new("project_budget void").keyed("VoidCost", args)
    };
    let tx = studio.begin(slug, call.by(Authority::Confirmed), CachedHashes::All)?;
    tx.run_or_ask(
        |tx| gates::void_cost(tx.project(), id, reason, consent, expected),
        |tx| spending::totals(tx.project()),
    )
}

pub fn owner_set_cap(owner: Owner, studio: &Studio, args: &SetCap) -> Result<Committed<Totals>> {
    let reason = args.reason.as_deref();
    limits::note("reason", reason)?;
    let call = Call::new("budget set-cap").keyed("OwnerSetCap", args).by(Authority::Confirmed);
    let tx = studio.begin(&args.slug, call, CachedHashes::All)?;
    tx.run(
        |tx| gates::owner_set_cap(owner, tx.project(), args.cap, reason),
        |tx| spending::totals(tx.project()),
    )
}
