//! Reads what would ship, for what only its bytes can tell: warnings, and hidden content.
//!
//! The digest and the list of projects never come here, and the overview only for an earlier
//! release's ZIP.

use std::io::{self, Read, Seek};

use hermes_studio_policy::egress::files;

use super::prelude::*;
use crate::media::{Edits, START_BYTES};
use crate::{damage, media, text};
use hermes_studio_policy::egress::hidden::{Found, Hidden};

/// What the files that would be copied into the package hold. The maps go by each file's path.
#[derive(Default)]
pub(crate) struct Inspected {
    pub(crate) warnings: Vec<Warning>,
    pub(crate) found: BTreeMap<String, Found>,
    pub(crate) edits: BTreeMap<String, Edits>,
}

/// A file whose packed copy differs from the owner's.
#[derive(Serialize)]
pub struct Cleaned {
    /// Its path beneath `deliverables/`, or `brief.md`.
    pub name: String,
    pub removed: BTreeSet<Hidden>,
}

impl Inspected {
    pub(crate) fn blockers(&self) -> impl Iterator<Item = Blocker> {
        self.found.iter().filter_map(|(path, found)| found.blocker(path))
    }

    /// The files that are cleaned, when those at the paths `as_is` are not.
    pub(crate) fn cleaned(&self, as_is: &BTreeSet<String>) -> Vec<Cleaned> {
        let is_cleaned = |(path, found): &(&String, &Found)| {
            !found.removed.is_empty() && found.stuck.is_empty() && !as_is.contains(*path)
        };
        let cleaned = self.found.iter().filter(is_cleaned).map(|(path, found)| Cleaned {
            name: path.strip_prefix(&format!("{DELIVERABLES}/")).unwrap_or(path).into(),
            removed: found.removed.clone(),
        });
        cleaned.collect()
    }
}

pub(crate) fn leaving(project: &Project<'_>) -> Result<Inspected> {
    let (mut all, mut held) = (Inspected::default(), 0);
    // A file with a flaw or a bad name has a blocker already.
    let is_sound = |path: &str| files::fault_in_name(path).is_none();
    for file in project.inventory()?.leaving().filter(|it| it.flaw.is_none() && is_sound(&it.path))
    {
        let mut cleaning = media::Cleaning::default();
        match project.open(&file.on_disk) {
            Ok(mut opened) => {
                let shown = project.display(&file.on_disk);
                all.warnings.extend(warnings(&file.path, &mut opened).at(&shown)?);
                cleaning = media::cleaning(&file.path, opened).at(&shown)?;
            }
            Err(refusal) if refusal.code == Code::Io => return Err(refusal),
            // It was moved or replaced a moment ago. If it comes back, it must not leave unchecked.
            Err(_) if file.is_deliverable() && Section::at(&file.path).is_none() => {
                cleaning.give_up()
            }
            // A document of an unfinished commit is in the inventory, and may not be on disk yet.
            Err(_) => {}
        }
        if held + cleaning.edits.weight() > limits::CLEANING_BYTES {
            cleaning.give_up();
        }
        held += cleaning.edits.weight();
        all.found.insert(file.path.clone(), cleaning.found);
        all.edits.insert(file.path.clone(), cleaning.edits);
    }
    all.warnings.extend(super::takes::outdated(project)?);
    Ok(all)
}

/// The warnings for a file that will be at `path` in its project.
pub(super) fn upload(path: &str, mut file: impl Read + Seek) -> io::Result<Vec<Warning>> {
    let blocker = media::cleaning(path, &mut file)?.found.blocker(path);
    Ok(blocker.map(Warning::WillBlock).into_iter().chain(warnings(path, file)?).collect())
}

fn warnings(path: &str, mut file: impl Read + Seek) -> io::Result<Vec<Warning>> {
    let (mut bytes, mut warnings) = (Vec::with_capacity(START_BYTES as usize), Vec::new());
    file.rewind()?;
    file.by_ref().take(START_BYTES).read_to_end(&mut bytes)?;
    let content = media::content(&bytes);
    if !content.fits(path) {
        warnings.push(Warning::FormatMismatch { path: path.into(), content });
    }
    if !matches!(content, media::Content::Format(_))
        && media::has_text(path)
        && file.seek(io::SeekFrom::End(0))? <= limits::CHECKED_TEXT_BYTES
    {
        bytes.clear();
        file.rewind()?;
        file.take(limits::CHECKED_TEXT_BYTES).read_to_end(&mut bytes)?;
        warnings.extend(
            text::decode(&bytes).iter().flat_map(|text| damage::warnings(path, text, None)),
        );
    }
    Ok(warnings)
}
