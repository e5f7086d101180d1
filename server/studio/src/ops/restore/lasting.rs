//! What going back does not take back: verdicts, the owner's failed QAs, costs and takes.

use std::rc::Rc;

use super::plan::{Plan, is_readable};
use crate::ops::prelude::*;
use crate::records;
use crate::store::{Content, Log};

/// Amends a plan for an earlier commit. `parts` are those that it may write.
pub(super) fn carry_over(log: &Log<'_>, parts: &[Part], plan: &mut Plan) -> Result<()> {
    for (section, list) in
        [(Section::FeedbackLog, "verdicts"), (Section::Costs, "costs"), (Section::Takes, "takes")]
    {
        let part = Part::Section(section);
        if parts.contains(&part) {
            let later = latest(log, plan, part)?;
            merge(plan, part, list, &later)?;
        }
    }
    let (record, text) = (Part::Section(Section::QaMetadata), Part::Section(Section::Qa));
    let has_failed = |content: &Rc<Content>| {
        content.record::<QaRecord>().is_ok_and(|it| {
            it.authority().is_owners() && !qa::passed(&it.checks) || !it.earlier_failures.is_empty()
        })
    };
    let failed = latest(log, plan, record)?.into_iter().rfind(has_failed);
    let planned = plan.outcome(record).map(|it| it.digest);
    if let Some(failed) = failed.filter(|it| parts.contains(&record) && Some(it.digest) != planned)
    {
        plan.set(record, Some(copy(record, &failed)));
        if parts.contains(&text) {
            let latest = latest(log, plan, text)?.pop();
            plan.set(text, latest.map(|it| copy(text, &it)));
        }
        plan.summary.warnings.push("The latest QA stays, because it holds your failed QA.".into());
    }
    Ok(())
}

/// The newest readable version in history, then the present file if that is readable.
fn latest(log: &Log<'_>, plan: &Plan, part: Part) -> Result<Vec<Rc<Content>>> {
    let (history, mut found) = (log.history(part)?, Vec::new());
    for version in history.earlier(None) {
        if let Some(content) = history.intact(version)?.filter(|it| is_readable(part, it)) {
            found.push(Rc::new(content));
            break;
        }
    }
    found.extend(plan.present(part).filter(|it| is_readable(part, it)));
    Ok(found)
}

/// Adds to the planned record the items of its `list` that only `later` versions have.
fn merge(plan: &mut Plan, part: Part, list: &str, later: &[Rc<Content>]) -> Result<()> {
    let json = |content: &Content| serde_json::from_str::<Value>(&content.text().ok()?).ok();
    let planned = plan.outcome(part).filter(|it| is_readable(part, it)).and_then(json);
    let mut versions = planned.clone().into_iter().chain(later.iter().filter_map(|it| json(it)));
    let Some(mut merged) = versions.next() else { return Ok(()) };
    let Some(items) = merged[list].as_array_mut() else { return Ok(()) };
    // An id is given again if the record is deleted by hand.
    let key = |item: &Value| format!("{}{}{}", item["id"], item["sha256"], item["recorded"]);
    let mut places: HashMap<_, _> = items.iter().map(key).zip(0..).collect();
    for version in versions {
        for item in version[list].as_array().into_iter().flatten() {
            let place = *places.entry(key(item)).or_insert(items.len());
            match (items.get_mut(place), item.get("voided")) {
                (None, _) => items.push(item.clone()),
                (Some(Value::Object(cost)), Some(note)) => {
                    drop(cost.insert("voided".into(), note.clone()))
                }
                _ => {}
            }
        }
    }
    if planned.as_ref() != Some(&merged) {
        let bytes = match later.iter().rfind(|it| json(it).as_ref() == Some(&merged)) {
            Some(same) => same.bytes.clone(),
            None => records::encode(&merged)?,
        };
        plan.set(part, Some(Content::new(bytes, part.path().into())));
        plan.summary.warnings.push(format!("The {list} that came later stay in force."));
    }
    Ok(())
}

fn copy(part: Part, content: &Content) -> Content {
    Content::new(content.bytes.clone(), part.path().into())
}
