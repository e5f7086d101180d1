//! `set_project_stage`, and the check and the package of `project_delivery`.

use hermes_studio_policy::authority::objections;
use hermes_studio_policy::egress::package::required_files;

use super::answered::{self, Answered};
use super::files::attach;
use super::inspect::{self, Cleaned, Inspected};
use super::prelude::*;
use crate::check::Structure;
use crate::numbering::Changes;
use crate::package::{Archive, Cleaner, SUMS};
use crate::{check, hash};

/// The arguments of `set_project_stage`.
#[derive(Serialize)]
pub struct SetStage {
    pub slug: Slug,
    pub stage: Stage,
    pub expected_revision: Revision,
}

#[derive(Serialize)]
pub struct StageSet {
    pub stage: Stage,
    pub qa: qa::Status,
}

pub struct Check {
    pub revision: Revision,
    pub qa: qa::Status,
    pub approval: approval::Status,
    pub structure: Structure,
    /// The owner's objections to what would leave.
    pub objections: Vec<Blocker>,
    /// All that would refuse a package. Only [`check()`] works it out.
    pub package_blockers: Vec<Blocker>,
    pub deliverables_path: String,
    pub deliverables: Vec<FileInfo>,
    /// What other programs left among the deliverables.
    pub skipped: Vec<String>,
    /// Empty until the deliverables have been read.
    pub cleaned: Vec<Cleaned>,
}

#[derive(Serialize)]
pub struct Packaged {
    pub path: String,
    pub sha256: Digest,
    pub bytes: u64,
    /// The number of entries, including the list of hashes.
    pub file_count: usize,
    /// The line that makes Hermes send the ZIP to the owner.
    pub attach: String,
    /// Counts the project's different packages, from 1.
    pub number: u32,
    pub changes: Changes,
    /// The objections that were answered since the package before.
    pub answered: Vec<Answered>,
    pub cleaned: Vec<Cleaned>,
    pub warnings: Vec<Warning>,
}

pub fn set_stage(studio: &Studio, args: &SetStage) -> Result<Committed<StageSet>> {
    let call = Call::new("set_project_stage").keyed("SetStage", args);
    studio.begin(&args.slug, call, CachedHashes::All)?.run(
        |tx| gates::set_stage(tx.project(), args.stage, &args.expected_revision),
        |tx| Ok(StageSet { stage: args.stage, qa: tx.qa_status()? }),
    )
}

pub fn check(studio: &Studio, slug: &Slug) -> Result<Check> {
    let project = studio.read(slug)?;
    let mut check = Check::of(studio, &project, &StudioVerdicts::beside(&project)?)?;
    check.add(inspect::leaving(&project)?);
    check.structure.warnings.extend(project.unkept_warning()?);
    let mut all =
        gates::package_blockers(&project).unwrap_or_else(|cause| vec![Blocker::Unreadable(cause)]);
    // Reading the files finds more, such as what cannot be cleaned.
    all.extend(Vec::from_iter(
        check.structure.blockers.iter().filter(|it| !all.contains(it)).cloned(),
    ));
    check.package_blockers = all;
    Ok(check)
}

/// A repeat packs again and finds the same file there, so it never relies on a receipt.
pub fn package(
    studio: &Studio,
    slug: &Slug,
    expected: &Revision,
    as_is: &[String],
    consent: Consent,
) -> Result<Attempt<Committed<Packaged>>> {
    let call = Call::new("project_delivery package");
    pack(studio, studio.begin(slug, call, CachedHashes::OfDeliverables)?, expected, as_is, consent)
}

/// Commits a package, with whatever `tx` has accepted before it.
pub(super) fn pack(
    studio: &Studio,
    mut tx: Transaction<'_>,
    expected: &Revision,
    as_is: &[String],
    consent: Consent,
) -> Result<Attempt<Committed<Packaged>>> {
    let (mut permit, package) = gates::package(&*tx, expected)?;
    // Listing refuses a link in the folder's place while the call can still be refused.
    tx.files_in(EXPORTS)?;
    let (as_is, inspected, packages) =
        (paths_of(&tx, as_is)?, inspect::leaving(&tx)?, tx.packages()?);
    let cleared = match gates::clear(&*tx, &inspected.found, &as_is, consent)? {
        Ruling::Permit(cleared) => cleared,
        Ruling::Ask(question) => return Ok(Attempt::Ask(question)),
    };
    let cleaner = Cleaner { edits: &inspected.edits, cleared: &cleared };
    let name = |project: &Project<'_>, sha256| export_name(project, &package.name, sha256);
    let (name, Archive { sha256, bytes, entries, .. }) =
        tx.stage_package(&package, &cleaner, name)?;
    let cleaned = inspected.cleaned(cleared.as_is());
    let made_from = (cleaned.len() + cleared.as_is().len() > 0).then(|| package.digest());
    let mut answered = answered::objections(&tx, &packages)?;
    let ids = answered::new_ids(&answered, &packages);
    let (record, new_record) = packages.number(entries, made_from, ids, &mut permit, tx.now())?;
    answered.retain(|it| record.answered.as_ref().is_some_and(|ids| ids.contains(&it.id)));
    let mut warnings = Vec::from_iter(check::conflict_copies(&tx.inventory()?.skipped));
    warnings.extend(tx.missing_warnings()?);
    warnings.extend(inspected.warnings);
    if let Some(bytes) = new_record {
        tx.stage_package_record(&record.path(), &bytes)?;
    }
    let too_large = (bytes > limits::CHAT_FILE_BYTES).then_some(Warning::TooLargeForChat { bytes });
    let path = studio.absolute(&tx.slug, &format!("{EXPORTS}/{name}"));
    let packaged = Packaged {
        attach: attach(&path),
        path,
        sha256,
        bytes,
        file_count: package.entries.len() + 1,
        number: record.number,
        changes: record.changes,
        answered,
        cleaned,
        warnings: too_large.into_iter().chain(warnings).collect(),
    };
    tx.run(|_| Ok(permit), |_| Ok(packaged)).map(Attempt::Done)
}

/// The paths of the files that would leave under these names.
pub(super) fn paths_of(project: &Project<'_>, names: &[String]) -> Result<BTreeSet<String>> {
    let files = Vec::from_iter(project.inventory()?.leaving());
    let path = |name: &String| {
        let name = display_name(name.trim().as_ref());
        let beneath = format!("{DELIVERABLES}/{name}");
        let file = files.iter().find(|it| it.path == name || it.target() == name);
        let file = file.or_else(|| files.iter().find(|it| it.path == beneath));
        file.map(|file| file.path.clone()).ok_or_else(|| {
            let known = files.iter().map(|file| file.path.clone());
            not_found("file", &name, known, "`as_is` takes names that the check lists in `leaves`.")
        })
    };
    names.iter().map(path).collect()
}

/// The name in `exports/` of the ZIP with this hash, and whether it is new there.
fn export_name(project: &Project<'_>, slug: &Slug, sha256: Digest) -> Result<(String, bool)> {
    // An export that was altered is not ours to overwrite: the package takes a longer name.
    for name in [format!("{slug}-{sha256:.12}.zip"), format!("{slug}-{sha256}.zip")] {
        let rel = Path::new(EXPORTS).join(&name);
        let is_new = !project.exists(&rel)?;
        if is_new || hash::of_stream(project.open(&rel)?).at(project.display(&rel))? == sha256 {
            return Ok((name, is_new));
        }
    }
    let message = format!("{} holds altered copies of this package.", project.display(EXPORTS));
    Err(Refusal::new(Code::Corrupt, message, "Ask the owner to move them away, then call again."))
}

impl Check {
    /// Adds what reading the deliverables showed.
    pub(super) fn add(&mut self, inspected: Inspected) {
        self.cleaned = inspected.cleaned(&BTreeSet::new());
        self.structure.blockers.extend(inspected.blockers());
        self.structure.warnings.extend(inspected.warnings);
    }

    /// Every path that the ZIP would hold.
    pub fn leaves(&self) -> Vec<&str> {
        let deliverables = self.deliverables.iter().map(|file| file.path.as_str());
        let mut paths: Vec<_> = deliverables.chain(required_files()).collect();
        paths.sort_unstable();
        paths.push(SUMS);
        paths
    }

    pub(super) fn of(
        studio: &Studio,
        project: &Project<'_>,
        verdicts: &StudioVerdicts,
    ) -> Result<Self> {
        let (inventory, objections) =
            (project.inventory()?, objections::standing(project, verdicts)?);
        let mut structure = check::full_check(project, verdicts)?;
        structure.warnings.extend(project.missing_warnings()?);
        Ok(Self {
            revision: inventory.revision.clone(),
            structure,
            objections: objections.into_iter().map(Blocker::OwnerObjection).collect(),
            package_blockers: Vec::new(),
            approval: approval::status(project)?,
            qa: project.qa_status()?,
            deliverables_path: studio.absolute(&project.slug, DELIVERABLES),
            deliverables: inventory.deliverables().cloned().collect(),
            skipped: inventory.skipped.clone(),
            cleaned: Vec::new(),
        })
    }
}
