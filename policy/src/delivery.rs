//! The structural check, and the gates for packaging and for withdrawing.

use std::collections::BTreeMap;

use crate::files::{self, Flaw};
use crate::qa::Fingerprint;
use crate::stage::Stage;
use crate::{Change, Claim, Code, Digest, Finding, Permit, Refusal, Section, Word, limits};

/// A prompt-only project says one of these in its brief and its README.
const VIDEO_NOTICES: [&str; 3] = ["No video was generated", "Видео не создавалось", "未生成视频"];

/// An entry under `deliverables/`.
#[derive(Clone, Copy, Debug)]
pub struct Deliverable<'a> {
    /// NFC, from the project's folder: `deliverables/...`.
    pub path: &'a str,
    /// Its size.
    pub bytes: u64,
    /// Whether it holds more than white space.
    pub has_content: bool,
    /// Why it was not read, if it was not.
    pub flaw: Option<Flaw>,
}

/// What the structural check found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Why the work cannot be delivered. The check passes when there is none.
    pub blockers: Vec<Finding>,
    /// What deserves a look.
    pub warnings: Vec<Finding>,
    /// Whether any deliverable is a video.
    pub video_generated: bool,
}

/// Checks the form of a delivery, never its quality. A missing document is empty text.
pub fn check(files: &[Deliverable<'_>], brief: &str, readme: &str, for_video: bool) -> Report {
    let mut report = Report::default();
    let mut block = |code, message: String| report.blockers.push(Finding::new(code, message));
    if brief.trim().is_empty() {
        block("brief_missing", "The brief is missing or empty. Save `brief`.".into());
    }
    if !files.iter().any(|file| file.has_content && file.path != Section::DeliveryReadme.path()) {
        let message = "There is no non-empty deliverable besides the README. Save `post`, \
                       `script`, `video_prompts` or `portfolio_case`, or copy a file into deliverables/.";
        block("no_deliverables", message.into());
    }
    let (count, limit) = (files.len(), limits::DELIVERY_FILES);
    if count > limit {
        block(
            "too_many_files",
            format!("There are {count} files; the limit is {limit}. Withdraw some."),
        );
    }
    let total = files.iter().fold(0_u64, |sum, file| sum.saturating_add(file.bytes));
    let limit = limits::DELIVERY_BYTES;
    if total > limit {
        block(
            "total_too_large",
            format!("The files have {total} bytes; the limit is {limit}. Withdraw some."),
        );
    }
    report.video_generated =
        files.iter().any(|file| file.has_content && files::is_video(file.path));
    let for_video = for_video || files.iter().any(|file| file.path == Section::VideoPrompts.path());
    for (kind, text) in [(Section::Brief, brief), (Section::DeliveryReadme, readme)] {
        let text = files::plain(text);
        let has_notice = VIDEO_NOTICES.iter().any(|notice| text.contains(&files::plain(notice)));
        if has_notice && report.video_generated {
            let message =
                format!("`{kind}` says that no video was generated, but there is a video.");
            report.warnings.push(Finding::new("video_notice_beside_video", message));
        } else if for_video && !has_notice && !report.video_generated {
            let [en, ru, zh] = VIDEO_NOTICES;
            let message =
                format!("There is no video, so `{kind}` must say \"{en}\", \"{ru}\" or \"{zh}\".");
            report.blockers.push(Finding::new("video_notice_missing", message));
        }
    }
    report.blockers.extend(file_blockers(files));
    report
}

/// Approves a package. `gate` is what [`ready_blockers`](crate::stage::ready_blockers) says now:
/// the stage `ready` shows only that the gate was open once.
pub fn package(
    stage: Stage,
    structure: Vec<Finding>,
    gate: Vec<Finding>,
    claim: Claim<'_>,
) -> Result<Permit, Refusal> {
    claim.verify()?;
    let message = format!("The stage is `{stage}`. Set `ready` with set_project_stage.");
    let stage = (stage != Stage::Ready).then(|| Finding::new("stage_not_ready", message));
    let blockers = gate.into_iter().chain(stage).chain(structure).collect();
    Refusal::unless_clear("The project cannot be packaged", blockers)?;
    Ok(Permit::new([Change::Export]))
}

/// Refuses a file whose bytes, hashed as they were packed, are not those that the QA judged.
pub fn check_packed(judged: &Fingerprint, path: &str, packed: Digest) -> Result<(), Refusal> {
    let was_judged = judged.iter().any(|(name, digest)| name == path && *digest == packed);
    let message = format!("{path} changed after the QA. Review it and record a new QA.");
    let blocker = (!was_judged).then(|| Finding::new("qa_stale", message));
    Refusal::unless_clear("The project cannot be packaged", blocker.into_iter().collect())
}

/// Approves a move between `deliverables/` and `withheld/` that overwrites nothing.
pub fn relocate(to: &str, taken: bool, claim: Claim<'_>) -> Result<Permit, Refusal> {
    claim.verify()?;
    if taken {
        let hint = "Nothing is ever overwritten. Withdraw that one first, or reinstate a folder file by file.";
        return Err(Refusal::new(Code::AlreadyExists, format!("{to} already exists."), hint));
    }
    Ok(Permit::new([Change::Move]))
}

fn file_blockers(files: &[Deliverable<'_>]) -> Vec<Finding> {
    let (mut blockers, mut seen) = (Vec::new(), BTreeMap::new());
    for file in files {
        let (path, bytes) = (file.path, file.bytes);
        let flaw = file.flaw.map(|flaw| (flaw.name(), flaw.describe()));
        let mut fault = flaw.or_else(|| files::name_fault(path));
        // Folders may repeat, spelt the same. Any other two names that fold alike collide.
        let folders = path.match_indices('/').map(|(end, _)| (&path[..end], true));
        for (name, is_folder) in folders.chain([(path, false)]) {
            let earlier = seen.insert(files::collision_key(name), (name, is_folder));
            if let Some((other, _)) = earlier.filter(|other| !is_folder || *other != (name, true)) {
                let words = format!("collides with {other:?} by letter case or Unicode form");
                fault = fault.or(Some(("name_collision", words)));
            }
        }
        blockers.extend(fault.map(|(code, words)| {
            let message = format!("\"{path}\" ({bytes} bytes) {words}. Replace or withdraw it.");
            Finding::new(code, message)
        }));
    }
    blockers
}
