//! One function per request. Each reads top to bottom: load, let the policy decide, commit.

mod budget;
mod context;
mod create;
mod delivery;
pub(crate) mod facts;
mod overview;
mod read;
mod review;
mod save;
mod search;
mod stage;
mod status;
mod tasks;
mod withhold;

use hermes_studio_policy::budget::Money;
use hermes_studio_policy::{Refusal, Section, documents, limits, qa};
use serde_json::Value;

use crate::{Request, Studio};

/// Refuses what is wrong with the arguments alone. These refusals come before all others.
pub(crate) fn validate(request: &Request) -> Result<(), Refusal> {
    let note = |field, text: &Option<String>| {
        limits::chars(field, text.as_deref().unwrap_or_default(), limits::NOTE_CHARS)
    };
    match request {
        Request::Status { query, .. } => note("query", query),
        Request::Search { query, .. } => limits::chars("query", query, limits::NOTE_CHARS),
        Request::Context { focus, .. } => note("focus", focus),
        Request::Create { title, brief, .. } => {
            limits::filled("title", title, limits::TITLE_CHARS)?;
            documents::check_size(Section::Brief, brief.len())?;
            limits::filled("brief", brief, limits::DOCUMENT_BYTES)
        }
        Request::Read { section, view, .. } => read::validate(*section, view),
        Request::Save { kind, mode, .. } => save::validate(*kind, mode),
        Request::AddTasks { items, .. } => {
            some("items", items)?.iter().try_for_each(|edit| edit.validate(true))
        }
        Request::SetTasks { items, .. } => {
            some("items", items)?.iter().try_for_each(|edit| edit.validate(false))
        }
        Request::Feedback { items, reviewer, .. } => {
            some("items", items)?.iter().try_for_each(|item| item.validate(reviewer))
        }
        Request::Qa { checks, limitations, .. } => qa::validate(checks, limitations),
        Request::Withdraw { target, .. } | Request::Reinstate { target, .. } => {
            limits::filled("target", target, limits::NOTE_CHARS)?;
            withhold::names(target).map(drop)
        }
        Request::RecordCost { amount, .. } if *amount == Money::default() => Err(Refusal::invalid(
            "`amount` is 0; a cost is positive.",
            "Record only what was really spent.",
        )),
        Request::RecordCost { description, .. } => {
            limits::filled("description", description, limits::NOTE_CHARS)
        }
        Request::OwnerSetCap { reason, .. } | Request::OwnerVoidCost { reason, .. } => {
            note("reason", reason)
        }
        _ => Ok(()),
    }
}

pub(crate) fn run(studio: &Studio, request: &Request) -> Result<Value, Refusal> {
    let (store, settings) = (&studio.store, &studio.settings);
    match request {
        Request::Status { stage, query, offset } => {
            status::status(studio, *stage, query.as_deref(), *offset)
        }
        Request::Search { query, collection, limit } => {
            search::search(studio, query, *collection, *limit)
        }
        Request::Entry { id, offset } => search::entry(studio, id, *offset),
        Request::Guidance { module, offset } => studio.guidance().page(module, *offset),
        Request::Context { slug, target_kind, focus, max_chars } => {
            let focus = focus.as_deref();
            Ok(context::gather(studio, slug, *target_kind, focus)?.fit(*max_chars, focus))
        }
        Request::Create { title, brief, slug, target_kind, world_from } => {
            let slug = slug.clone().map_or_else(|| crate::text::slug::derive(title), Ok)?;
            let new = create::NewProject {
                slug: &slug,
                title,
                brief,
                target_kind: *target_kind,
                world_from: world_from.as_ref(),
            };
            create::create(studio, request, &new)
        }
        Request::Overview { slug } => overview::overview(studio, &store.read(slug)?),
        Request::Read { slug, section, view, offset } => {
            read::read(&store.read(slug)?, *section, view, *offset)
        }
        Request::Save { slug, kind, mode, expected_sha256 } => {
            save::save(studio, request, slug, (*kind, mode), *expected_sha256)
        }
        Request::ListTasks { slug, offset } => tasks::list(&store.read(slug)?, *offset),
        Request::AddTasks { slug, items } => {
            studio.change(slug, request, |tx| tasks::add(tx, items))
        }
        Request::SetTasks { slug, items, expected_revision } => {
            studio.change(slug, request, |tx| tasks::set(tx, items, expected_revision))
        }
        Request::Feedback { slug, items, reviewer, expected_revision } => {
            studio.change(slug, request, |tx| {
                review::feedback(store, tx, items, reviewer, expected_revision)
            })
        }
        Request::Qa { slug, checks, limitations, reviewer, expected_revision } => {
            let review =
                review::Review { checks, limitations, reviewer, language: settings.language };
            studio.change(slug, request, |tx| review::qa(tx, &review, expected_revision))
        }
        Request::SetStage { slug, stage, expected_revision } => {
            studio.change(slug, request, |tx| stage::set(tx, *stage, expected_revision))
        }
        Request::Check { slug, offset } => delivery::check(studio, &store.read(slug)?, *offset),
        // A repeat packs again and finds the same file, so it needs no receipt and trusts none.
        Request::Package { slug, expected_revision } => delivery::package(
            studio,
            store.begin(studio.writable()?, slug, request)?,
            expected_revision,
        ),
        Request::Withdraw { slug, target, expected_revision } => {
            studio.change(slug, request, |tx| withhold::withdraw(tx, target, expected_revision))
        }
        Request::Reinstate { slug, target, expected_revision } => {
            studio.change(slug, request, |tx| withhold::reinstate(tx, target, expected_revision))
        }
        Request::Budget { slug } => budget::get(settings, &store.read(slug)?),
        Request::RecordCost { slug, amount, currency, description, expected_revision } => studio
            .change(slug, request, |tx| {
                budget::record(
                    settings,
                    tx,
                    (*amount, currency.as_ref()),
                    description,
                    expected_revision,
                )
            }),
        Request::LowerCap { slug, cap, expected_revision } => studio
            .change(slug, request, |tx| budget::lower_cap(settings, tx, *cap, expected_revision)),
        Request::OwnerSetCap { slug, cap, reason } => studio
            .change(slug, request, |tx| budget::set_cap(settings, tx, *cap, reason.as_deref())),
        Request::OwnerVoidCost { slug, id, reason } => {
            studio.change(slug, request, |tx| budget::void(settings, tx, id, reason.as_deref()))
        }
    }
}

fn some<'a, T>(field: &str, items: &'a [T]) -> Result<&'a [T], Refusal> {
    match items {
        [] => Err(Refusal::invalid(
            format!("`{field}` is empty; it takes at least one item."),
            format!("Fill in `{field}`."),
        )),
        _ => Ok(items),
    }
}
