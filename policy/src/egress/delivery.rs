//! What stands between a project and its delivery: the form of its files, its QA and its tasks.

use crate::egress::files;
use crate::egress::files::FileFault;
use crate::egress::notice::VideoNotice;
use crate::prelude::*;

pub(crate) const CANNOT_PACKAGE: &str = "The project cannot be packaged";

/// What the structural check found. It passes when there is no blocker.
#[derive(Default)]
pub struct Structure {
    pub blockers: Vec<Blocker>,
    /// Whether any deliverable is a video.
    pub video_generated: bool,
    /// What is declared about a video that is not among them.
    pub video_notice: Option<VideoNotice>,
}

/// The structural check. It looks at the form of a delivery, never at its quality.
pub fn structure(project: &impl Facts) -> Result<Structure> {
    let mut found = project.completeness()?;
    found.blockers.extend(file_blockers(project)?);
    Ok(found)
}

/// What keeps the deliverables out of a package: their number, size, names and kinds.
pub fn file_blockers(project: &impl Facts) -> Result<Vec<Blocker>> {
    let (inventory, mut blockers, mut seen) = (project.inventory()?, Vec::new(), BTreeMap::new());
    let (count, bytes) = (inventory.deliverables().count(), inventory.delivered_bytes());
    blockers.extend((count > limits::DELIVERY_FILES).then_some(Blocker::TooManyFiles { count }));
    blockers.extend((bytes > limits::DELIVERY_BYTES).then_some(Blocker::TotalTooLarge { bytes }));
    for file in inventory.deliverables() {
        let (path, bytes) = (file.path.as_str(), file.bytes);
        let mut fault = file.flaw.map(FileFault::Flaw).or_else(|| files::fault_in_name(path));
        // A folder may come up again with the same spelling. Any other two names collide if
        // they differ only by letter case or Unicode form.
        let folders = path.match_indices('/').map(|(end, _)| (&path[..end], true));
        for (name, is_folder) in folders.chain([(path, false)]) {
            let earlier = seen.insert(files::collision_key(name), (name, is_folder));
            if let Some((other, _)) = earlier.filter(|other| !is_folder || *other != (name, true)) {
                fault = fault.or(Some(FileFault::Collision { other: other.into() }));
            }
        }
        // Where a volume ignores letter case, `Post.md` is read and saved as the post, but would be
        // judged as some other file. That section can be read although no file has its name.
        let alias = section_like(path).filter(|section| {
            inventory.get(section.path()).is_none() && !matches!(project.text(*section), Ok(None))
        });
        let fault = fault.or(alias.map(|it| FileFault::Collision { other: it.path().into() }));
        blockers.extend(fault.map(|fault| Blocker::BadFile { path: path.into(), bytes, fault }));
    }
    Ok(blockers)
}

/// The section whose file `path` is on a volume that ignores letter case, as the client's may.
pub fn section_like(path: &str) -> Option<Section> {
    let key = files::collision_key(path);
    Section::ALL.iter().copied().find(|section| section.path().eq_ignore_ascii_case(&key))
}

/// Why a project is not ready: a QA that is not current, and any open task.
pub fn unfinished(project: &impl Facts) -> Result<Vec<Blocker>> {
    let qa = match project.qa_status()? {
        qa::Status::Current => None,
        qa::Status::None => Some(Blocker::QaMissing),
        qa::Status::Failed => Some(Blocker::QaFailed),
        qa::Status::Stale => Some(Blocker::QaStale),
    };
    let ids = project.open_tasks()?;
    Ok(qa.into_iter().chain((!ids.is_empty()).then_some(Blocker::TasksOpen { ids })).collect())
}

/// Refuses a file whose bytes, hashed as they were packed, are not those that the QA judged.
pub fn check_packed(judged: &qa::Fingerprint, path: &str, packed: Digest) -> Result<()> {
    let was_judged = judged.iter().any(|(name, digest)| name == path && *digest == packed);
    let blocker = (!was_judged).then(|| Blocker::ChangedAfterQa { path: path.into() });
    Refusal::if_blocked(CANNOT_PACKAGE, blocker)
}
