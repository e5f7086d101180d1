//! From each tool's tidy arguments to its typed request. Nothing here decides
//! anything about a studio, and no tool can reach the owner's own requests.

use hermes_studio_core::{Collection, Request, SaveMode, View};
use hermes_studio_policy::verdicts::{Item, Provenance, Reviewer};
use hermes_studio_policy::{Refusal, Section, Word, qa, tasks};
use serde_json::Value;

use super::args::Args;
use super::table::TASK;

type Built = Result<Request, Refusal>;

pub(super) const COLLECTIONS: [(&str, Collection); 5] = [
    ("tools", Collection::Tools),
    ("economy", Collection::Economy),
    ("posts", Collection::Posts),
    ("guides", Collection::Guides),
    ("projects", Collection::Projects),
];

pub(super) fn status(mut args: Args) -> Built {
    Ok(Request::Status {
        stage: args.word("stage")?,
        query: args.get("query")?,
        offset: args.offset()?,
    })
}

pub(super) fn search(mut args: Args) -> Built {
    if args.has("id") {
        apart(&args, "id", ["query"], "Pass `query` to search, or a hit's `id` to read it.")?;
        return Ok(Request::Entry { id: args.need("id")?, offset: args.offset()? });
    }
    apart(
        &args,
        "query",
        ["offset"],
        "Hits do not page: raise `limit` or narrow `query`. `offset` is for `id`.",
    )?;
    let name: Option<String> = args.get("collection")?;
    let collection = COLLECTIONS.into_iter().find(|(word, _)| Some(*word) == name.as_deref());
    Ok(Request::Search {
        query: args.need("query")?,
        collection: collection.map(|(_, collection)| collection),
        limit: args.bound("limit")?,
    })
}

pub(super) fn guidance(mut args: Args) -> Built {
    let module: String = args.need("module")?;
    Ok(Request::Guidance { module: module.trim().to_owned(), offset: args.offset()? })
}

pub(super) fn create(mut args: Args) -> Built {
    Ok(Request::Create {
        title: args.need("title")?,
        brief: args.need("brief")?,
        slug: args.get("slug")?,
        target_kind: args.word("target_kind")?,
        world_from: args.get("world_from")?,
    })
}

pub(super) fn read(mut args: Args) -> Built {
    let slug = args.need("slug")?;
    let view = match args.need::<String>("view")?.as_str() {
        "outline" => View::Outline { version: args.get("version")? },
        "history" => View::History,
        "diff" => View::Diff { version: args.need("version")? },
        _ => View::Content { version: args.get("version")?, heading: args.get("heading")? },
    };
    match (args.word("section")?, view) {
        (Some(section), view) => Ok(Request::Read { slug, section, view, offset: args.offset()? }),
        (None, View::Content { version: None, heading: None }) => Ok(Request::Overview { slug }),
        (None, _) => Err(Refusal::invalid(
            "`section` is the overview, which has no `view`, `version` or `heading`.",
            "Name the document in `section`.",
        )),
    }
}

pub(super) fn save(mut args: Args) -> Built {
    let (slug, kind) = (args.need("slug")?, args.need_word("kind")?);
    let mode = match args.need::<String>("mode")?.as_str() {
        "append" => SaveMode::Append(args.need("text")?),
        "edit" => SaveMode::Edit(
            args.each("edits", |mut edit| Ok((edit.need("old")?, edit.need("new")?)))?,
        ),
        "restore" => SaveMode::Restore(args.need("version")?),
        "copy" => SaveMode::Copy(args.need("from_slug")?),
        _ if kind == Section::Sources => SaveMode::Replace(match args.need("text")? {
            Value::String(text) => text,
            one @ Value::Object(_) => format!("{:#}\n", Value::from(vec![one])),
            list => format!("{list:#}\n"),
        }),
        _ => SaveMode::Replace(args.need("text")?),
    };
    Ok(Request::Save { slug, kind, mode, expected_sha256: args.get("expected_sha256")? })
}

pub(super) fn tasks(mut args: Args) -> Built {
    let slug = args.need("slug")?;
    match args.need::<String>("action")?.as_str() {
        "add" => Ok(Request::AddTasks { slug, items: task_edits(args, "title")? }),
        "set" => {
            let expected_revision = args.need("expected_revision")?;
            Ok(Request::SetTasks { slug, items: task_edits(args, "id")?, expected_revision })
        }
        _ => Ok(Request::ListTasks { slug, offset: args.offset()? }),
    }
}

pub(super) fn context(mut args: Args) -> Built {
    Ok(Request::Context {
        slug: args.need("slug")?,
        target_kind: args.need_word("target_kind")?,
        focus: args.get("focus")?,
        max_chars: args.bound("max_chars")?,
    })
}

pub(super) fn review(mut args: Args) -> Built {
    let (slug, expected_revision) = (args.need("slug")?, args.need("expected_revision")?);
    let provenance = args.word("provenance")?.unwrap_or(Provenance::AgentSelfReview);
    let reviewer = Reviewer::new(provenance, args.get("source_ref")?)?;
    if args.need::<String>("action")? == "feedback" {
        let items = args.each("items", verdict)?;
        return Ok(Request::Feedback { slug, items, reviewer, expected_revision });
    }
    let mut answers = args.object("checks")?;
    let answer = |&check: &qa::Check| {
        let mut answer = answers.object(check.name())?;
        Ok((check, qa::Answer::new(answer.need_word("status")?, answer.need("evidence")?)))
    };
    let checks = qa::Check::ALL.iter().map(answer).collect::<Result<_, Refusal>>()?;
    let limitations = args.get("limitations")?.unwrap_or_default();
    Ok(Request::Qa { slug, checks, limitations, reviewer, expected_revision })
}

pub(super) fn stage(mut args: Args) -> Built {
    Ok(Request::SetStage {
        slug: args.need("slug")?,
        stage: args.need_word("stage")?,
        expected_revision: args.need("expected_revision")?,
    })
}

pub(super) fn delivery(mut args: Args) -> Built {
    let (slug, action) = (args.need("slug")?, args.need::<String>("action")?);
    if action == "check" {
        return Ok(Request::Check { slug, offset: args.offset()? });
    }
    let expected_revision = args.need("expected_revision")?;
    Ok(match action.as_str() {
        "withdraw" => Request::Withdraw { slug, target: args.need("target")?, expected_revision },
        "reinstate" => Request::Reinstate { slug, target: args.need("target")?, expected_revision },
        _ => Request::Package { slug, expected_revision },
    })
}

pub(super) fn budget(mut args: Args) -> Built {
    let slug = args.need("slug")?;
    Ok(match args.need::<String>("action")?.as_str() {
        "record_fact" => Request::RecordCost {
            slug,
            amount: args.need("amount")?,
            currency: args.get("currency")?,
            description: args.need("description")?,
            expected_revision: args.need("expected_revision")?,
        },
        "lower_cap" => Request::LowerCap {
            slug,
            cap: args.need("cap")?,
            expected_revision: args.need("expected_revision")?,
        },
        _ => Request::Budget { slug },
    })
}

/// The tasks in `items`, or else the one that the call's own fields describe. Each needs `key`.
fn task_edits(mut args: Args, key: &str) -> Result<Vec<tasks::Edit>, Refusal> {
    let read = |mut task: Args| {
        if !task.has(key) {
            return Err(task.missing(key));
        }
        let mut edit = tasks::Edit::default();
        edit.id = task.get("id")?;
        edit.title = task.get("title")?;
        edit.status = task.word("status")?;
        edit.depends_on = task.get("depends_on")?;
        edit.note = task.get("note")?;
        Ok(edit)
    };
    if !args.has("items") {
        return Ok(vec![read(args)?]);
    }
    apart(
        &args,
        "items",
        TASK.map(|field| field.name),
        "Put each task's fields inside its own item.",
    )?;
    args.each("items", read)
}

fn verdict(mut args: Args) -> Result<Item, Refusal> {
    let mut item = Item::default();
    item.target = args.get("target")?;
    item.decision = args.word("decision")?;
    item.reason = args.need("reason")?;
    item.standing = args.has("standing");
    item.retracts = args.get("retracts")?;
    Ok(item)
}

/// Refuses the fields that `chosen` would leave unread.
fn apart<const N: usize>(
    args: &Args,
    chosen: &str,
    others: [&str; N],
    hint: &str,
) -> Result<(), Refusal> {
    match others.into_iter().find(|other| args.has(chosen) && args.has(other)) {
        Some(other) => {
            Err(Refusal::invalid(format!("`{other}` cannot come with `{chosen}`."), hint))
        }
        None => Ok(()),
    }
}
