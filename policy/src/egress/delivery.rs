//! What stands between a project and its delivery: the form of its files, its QA and its tasks.

use std::collections::BTreeMap;

use crate::egress::files::{self, FileFault, Flaw};
use crate::egress::notice::VideoNotice;
use crate::egress::qa;
use crate::gates::facts::Facts;
use crate::model::blocker::Blocker;
use crate::model::tasks::Task;
use crate::{Code, Digest, Keyword, Refusal, Result, Section, TargetKind, limits};

pub(crate) const CANNOT_PACKAGE: &str = "The project cannot be packaged";

/// An entry under `deliverables/`.
#[derive(Clone, Copy, Debug)]
struct Deliverable<'a> {
    /// NFC, from the project's folder: `deliverables/...`.
    path: &'a str,
    bytes: u64,
    /// Whether it holds more than white space.
    has_content: bool,
    /// Why it was not read, if it was not.
    flaw: Option<Flaw>,
}

/// What the structural check found. It passes when there is no blocker.
pub struct Structure {
    pub blockers: Vec<Blocker>,
    /// Whether any deliverable is a video.
    pub video_generated: bool,
    /// What is declared about a video that is not among them. The README has the last word.
    pub video_notice: Option<VideoNotice>,
    /// Whether the other notice is declared too.
    pub notices_differ: bool,
    /// The documents that say that no video was generated, although there is one.
    pub contradicted: Vec<Section>,
}

/// The structural check. It looks at the form of a delivery, never at its quality.
pub fn structure(project: &impl Facts) -> Result<Structure> {
    let mut unreadable = Vec::new();
    let mut text = |section| match project.text(section) {
        Err(refusal) if refusal.code != Code::Io => {
            unreadable.push(Blocker::Unreadable(refusal));
            Ok(String::new())
        }
        text => text.map(Option::unwrap_or_default),
    };
    let (brief, readme) = (text(Section::Brief)?, text(Section::DeliveryReadme)?);
    let is_blank =
        |kind| project.text(kind).is_ok_and(|text| text.is_some_and(|text| text.trim().is_empty()));
    let files = project.inventory()?.deliverables().map(|file| Deliverable {
        path: &file.path,
        bytes: file.bytes,
        has_content: file.bytes > 0
            && !matches!(file.flaw, Some(Flaw::Symlink | Flaw::Special | Flaw::TooDeep))
            && !Section::at(&file.path).is_some_and(is_blank),
        flaw: file.flaw,
    });
    let for_video = project.manifest()?.target_kind == Some(TargetKind::Video);
    let mut found = check_files(&files.collect::<Vec<_>>(), &brief, &readme, for_video);
    found.blockers.splice(0..0, unreadable);
    found.blockers.extend(misspelt_sections(project)?);
    Ok(found)
}

/// Where a volume ignores letter case, `Post.md` is read and saved as the post, but would be judged
/// as some other file. That shows as a section that can be read although no file has its name.
fn misspelt_sections(project: &impl Facts) -> Result<Vec<Blocker>> {
    let inventory = project.inventory()?;
    let misspelt = inventory.deliverables().filter_map(|file| {
        let section = *Section::ALL.iter().find(|section| is_like(&file.path, **section))?;
        let is_alias =
            inventory.get(section.path()).is_none() && !matches!(project.text(section), Ok(None));
        let fault = FileFault::Collision { other: section.path().into() };
        is_alias.then(|| Blocker::BadFile { path: file.path.clone(), bytes: file.bytes, fault })
    });
    Ok(misspelt.collect())
}

/// Whether `path` is the section's file on a volume that ignores letter case, as the client's may.
fn is_like(path: &str, section: Section) -> bool {
    files::collision_key(path) == section.path().to_lowercase()
}

/// Why a project is not ready: a QA that is not current, and any open task.
pub fn unfinished(qa: qa::Status, tasks: &[Task]) -> Vec<Blocker> {
    let qa = match qa {
        qa::Status::Current => None,
        qa::Status::None => Some(Blocker::QaMissing),
        qa::Status::Failed => Some(Blocker::QaFailed),
        qa::Status::Stale => Some(Blocker::QaStale),
    };
    let open = tasks.iter().filter(|task| task.is_open());
    let ids: Vec<_> = open.map(|task| task.id.clone()).collect();
    qa.into_iter().chain((!ids.is_empty()).then_some(Blocker::TasksOpen { ids })).collect()
}

/// Refuses a file whose bytes, hashed as they were packed, are not those that the QA judged.
pub fn check_packed(judged: &qa::Fingerprint, path: &str, packed: Digest) -> Result<()> {
    let was_judged = judged.iter().any(|(name, digest)| name == path && *digest == packed);
    let blocker = (!was_judged).then(|| Blocker::ChangedAfterQa { path: path.into() });
    Refusal::if_blocked(CANNOT_PACKAGE, blocker)
}

fn check_files(files: &[Deliverable<'_>], brief: &str, readme: &str, for_video: bool) -> Structure {
    let (mut blockers, mut contradicted) = (Vec::new(), Vec::new());
    if brief.trim().is_empty() {
        blockers.push(Blocker::BriefMissing);
    }
    if !files.iter().any(|file| file.has_content && !is_like(file.path, Section::DeliveryReadme)) {
        blockers.push(Blocker::NoDeliverables);
    }
    if files.len() > limits::DELIVERY_FILES {
        blockers.push(Blocker::TooManyFiles { count: files.len() });
    }
    let bytes = files.iter().fold(0_u64, |sum, file| sum.saturating_add(file.bytes));
    if bytes > limits::DELIVERY_BYTES {
        blockers.push(Blocker::TotalTooLarge { bytes });
    }
    let video_generated = files.iter().any(|file| file.has_content && files::is_video(file.path));
    let for_video = for_video || files.iter().any(|file| is_like(file.path, Section::VideoPrompts));
    let mut declared = Vec::<VideoNotice>::new();
    for (document, text) in [(Section::Brief, brief), (Section::DeliveryReadme, readme)] {
        let notices: Vec<_> = VideoNotice::ALL.iter().filter(|notice| notice.is_in(text)).collect();
        if notices.contains(&&VideoNotice::NotGenerated) && video_generated {
            contradicted.push(document);
        } else if for_video && notices.is_empty() && !video_generated {
            blockers.push(Blocker::VideoNoticeMissing { document });
        } else {
            declared.extend(notices);
        }
    }
    let video_notice = declared.last().copied();
    let notices_differ = declared.iter().any(|notice| Some(*notice) != video_notice);
    blockers.extend(bad_files(files));
    Structure { blockers, video_generated, video_notice, notices_differ, contradicted }
}

fn bad_files(files: &[Deliverable<'_>]) -> Vec<Blocker> {
    let (mut blockers, mut seen) = (Vec::new(), BTreeMap::new());
    for &Deliverable { path, bytes, flaw, .. } in files {
        let mut fault = flaw.map(FileFault::Flaw).or_else(|| files::fault_in_name(path));
        // A folder may come up again with the same spelling. Any other two names collide if
        // they differ only by letter case or Unicode form.
        let folders = path.match_indices('/').map(|(end, _)| (&path[..end], true));
        for (name, is_folder) in folders.chain([(path, false)]) {
            let earlier = seen.insert(files::collision_key(name), (name, is_folder));
            if let Some((other, _)) = earlier.filter(|other| !is_folder || *other != (name, true)) {
                fault = fault.or(Some(FileFault::Collision { other: other.into() }));
            }
        }
        blockers.extend(fault.map(|fault| Blocker::BadFile { path: path.into(), bytes, fault }));
    }
    blockers
}
