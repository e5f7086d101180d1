//! The reply to `read_project`, for every section but the overview.

use super::page;
use crate::ops::{Body, Read};
use crate::prelude::*;

/// The most that the title of a heading may cost.
const HEADING_COST: usize = 1_000;
/// More changes of the cap than this could never fit in a reply.
const CAP_CHANGES: usize = 1_000;

pub fn read(read: Read, offset: usize) -> Result<Value> {
    // `sha256` is always that of the text being paged. A save needs that of the current one.
    let current = read.current.map(|(sha256, _)| sha256);
    let sha256 = read.version.or(current);
    let mut head = json!({"section": read.section, "exists": sha256.is_some(), "sha256": sha256, "revision": read.revision});
    if read.withheld {
        head["withheld"] = true.into();
    }
    if let Some(version) = read.version {
        (head["version"], head["current_sha256"]) = (json!(version), json!(current));
    }
    let data = match read.body {
        Body::Text(text) => {
            head["chars"] = text.chars().count().into();
            return page::text(head, &text, offset);
        }
        Body::Part { heading, others, text } => {
            head["heading"] = page::prefix(&heading, HEADING_COST).into();
            head["chars"] = text.chars().count().into();
            if !others.is_empty() {
                head["same_heading_at"] = others.into();
            }
            return page::text(head, &text, offset);
        }
        Body::Diff { from, text } => {
            head["version"] = json!(from);
            return page::text(head, &text, offset);
        }
        Body::Outline(headings) => return page::items(head, "headings", &headings, offset),
        Body::History(versions) => return page::items(head, "versions", &versions, offset),
        Body::Tasks(tasks) => return page::items(head, "data", &tasks, offset),
        Body::Costs(costs) => return page::items(head, "data", &costs, offset),
        Body::Takes(takes) => return page::items(head, "data", &takes, offset),
        Body::Verdicts(verdicts) => return page::items(head, "data", &verdicts, offset),
        Body::Manifest(manifest) => json!(manifest),
        Body::Budget(mut budget) => {
            let cut = |budget: &mut Budget| page::keep_first(&mut budget.changes, CAP_CHANGES);
            head = page::with_omitted(head, budget.as_mut().map_or(0, cut));
            json!(budget)
        }
        Body::Qa(None) | Body::Approval(None) => Value::Null,
        Body::Qa(Some((record, status))) => {
            let mut data = json!(record);
            (data["qa"], data["identity_verified"]) = (json!(status), false.into());
            data["authority"] = json!(record.authority());
            data
        }
        Body::Approval(Some((record, status))) => {
            let mut data = json!(record);
            data["approval"] = json!(status);
            data
        }
    };
    (head["next_offset"], head["data"]) = (Value::Null, data);
    Ok(page::fitted(head, page::BUDGET))
}
