//! `project_delivery`: the structural check, and the package.

use std::path::Path;

use hermes_studio_policy::delivery::{self, Deliverable, Report};
use hermes_studio_policy::files::Flaw;
use hermes_studio_policy::{Code, Finding, Refusal, Revision, Section, TargetKind, Word, verdicts};
use serde_json::{Value, json};

use super::{budget, stage};
use crate::package::Plan;
use crate::store::disk::At;
use crate::store::records::FeedbackLog;
use crate::store::{DELIVERABLES, EXPORTS, Project, Transaction};
use crate::{Studio, hash, page};

pub(super) fn check(
    studio: &Studio,
    project: &Project<'_>,
    offset: usize,
) -> Result<Value, Refusal> {
    let (mut report, inventory) = (structure(project)?, project.inventory()?);
    let totals = budget::totals(&studio.settings, project)?;
    if totals.over_cap {
        let message = format!(
            "{} {} is spent, over the cap of {}. Tell the owner.",
            totals.spent, totals.currency, totals.cap
        );
        report.warnings.push(Finding::new("over_cap", message));
    }
    let log = project.list::<FeedbackLog>()?;
    for verdict in verdicts::unanswered(&log.verdicts, |target| inventory.hash_of(target)) {
        let (target, reason) = (
            verdict.item.target.as_deref().unwrap_or_default(),
            page::prefix(&verdict.item.reason, 200),
        );
        let decision = verdict.item.decision.map_or("", Word::name);
        let message =
            format!("`{target}` is unchanged since {} said {decision}: {reason}", verdict.id);
        report.warnings.push(Finding::new("feedback_unresolved", message));
    }

    let head = json!({
        "passed": report.blockers.is_empty(),
        "revision": inventory.revision,
        "qa": project.qa_status()?,
        "video_generated": report.video_generated,
        "deliverables_path": studio.absolute(&project.slug, DELIVERABLES),
        "blockers": report.blockers,
        "warnings": report.warnings,
        "skipped": inventory.skipped,
    });
    let files: Vec<_> = inventory.deliverables().collect();
    page::items(head, "files", &files, offset, |file| {
        Ok(json!({"path": file.path, "bytes": file.bytes, "sha256": file.sha256()}))
    })
}

pub(super) fn package(
    studio: &Studio,
    mut tx: Transaction<'_>,
    expected: &Revision,
) -> Result<Value, Refusal> {
    let (structure, gate) = (structure(&tx)?.blockers, stage::ready_blockers(&tx)?);
    let permit = delivery::package(tx.manifest()?.stage, structure, gate, tx.claim(expected))?;

    let plan = Plan::new(&tx)?;
    // Listing refuses a link in the folder's place while the call can still be refused.
    tx.files_in(EXPORTS)?;
    let mut draft = tx.draft_export()?;
    let (sha256, bytes) = plan.write(&tx, &mut draft)?;

    // An export that was altered is not ours to overwrite: the package takes a longer name.
    for name in [format!("{}-{sha256:.12}.zip", tx.slug), format!("{}-{sha256}.zip", tx.slug)] {
        let rel = Path::new(EXPORTS).join(&name);
        let path = studio.absolute(&tx.slug, &format!("{EXPORTS}/{name}"));
        if tx.stat(&rel)?.is_none() {
            tx.export(&draft, name)?;
        } else if hash::of_stream(tx.open(&rel)?).at(tx.place(&rel))? != sha256 {
            continue;
        }
        return tx.commit(permit, json!({"path": path, "sha256": sha256, "bytes": bytes, "file_count": plan.file_count()}));
    }
    let message = format!("{} holds altered copies of this package.", tx.place(EXPORTS));
    Err(Refusal::new(Code::Corrupt, message, "Ask the owner to move them away, then call again."))
}

/// The policy's structural check. A brief or README that cannot be read is a blocker, not an error.
pub(super) fn structure(project: &Project<'_>) -> Result<Report, Refusal> {
    let mut unreadable = Vec::new();
    let mut text = |section| match project.text(section) {
        Err(refusal) if refusal.code != Code::Io => {
            unreadable.push(Finding::new(refusal.code.name(), refusal.to_string()));
            Ok(String::new())
        }
        text => text.map(Option::unwrap_or_default),
    };
    let (brief, readme) = (text(Section::Brief)?, text(Section::DeliveryReadme)?);
    let is_blank =
        |kind| project.text(kind).is_ok_and(|text| text.is_some_and(|text| text.trim().is_empty()));
    let files = project.inventory()?.deliverables().map(|item| Deliverable {
        path: &item.path,
        bytes: item.bytes,
        has_content: item.bytes > 0
            && !matches!(item.flaw, Some(Flaw::Symlink | Flaw::Special | Flaw::TooDeep))
            && !Section::at(&item.path).is_some_and(is_blank),
        flaw: item.flaw,
    });
    let for_video = project.manifest()?.target_kind == Some(TargetKind::Video);
    let mut report = delivery::check(&files.collect::<Vec<_>>(), &brief, &readme, for_video);
    report.blockers.splice(0..0, unreadable);
    Ok(report)
}

/// What the check will say about the video notice, told when a document that bears on it is saved.
pub(super) fn early_warnings(
    project: &Project<'_>,
    saved: Section,
) -> Result<Vec<Finding>, Refusal> {
    if !matches!(saved, Section::VideoPrompts | Section::Brief | Section::DeliveryReadme) {
        return Ok(Vec::new());
    }
    let Report { blockers, warnings, .. } = structure(project)?;
    let is_about_saved = |finding: &Finding| {
        saved == Section::VideoPrompts || finding.message.contains(&format!("`{saved}`"))
    };
    let findings = blockers.into_iter().chain(warnings);
    Ok(findings
        .filter(|finding| finding.code.starts_with("video_notice") && is_about_saved(finding))
        .collect())
}
