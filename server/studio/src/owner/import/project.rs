//! Decides where each file of an older project goes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hermes_studio_policy::inventory::{DELIVERABLES, IMPORTED, display_name};
use hermes_studio_policy::records::{self, Budget, CostLog, FeedbackLog, TaskList};
use hermes_studio_policy::{
    Digest, Keyword, Refusal, Role, Section, Slug, documents, files, gates, limits,
};
use hermes_studio_sandbox::Dir;

use super::manifest::OldRecord;
use super::report::Unplaced;
use crate::disk::{At, read_whole};
use crate::{hash, text};

/// An older project, read but for its media.
#[derive(Default)]
pub(super) struct OldProject {
    pub(super) record: OldRecord,
    pub(super) sections: BTreeMap<Section, Vec<u8>>,
    pub(super) copies: Vec<FileCopy>,
    pub(super) notes: Vec<String>,
    /// The paths of their copies start at the project's folder.
    unplaced: Vec<Unplaced>,
    digests: Vec<(String, Digest)>,
}

/// A file that is not a section.
pub(super) struct FileCopy {
    /// Where it is in the older studio.
    pub(super) from: PathBuf,
    /// Where it goes in the project.
    pub(super) to: PathBuf,
    pub(super) sha256: Digest,
}

impl OldProject {
    pub(super) fn read(
        old: &Dir,
        folder: &Path,
        files: &[PathBuf],
        progress: &mut dyn FnMut(&str),
    ) -> Self {
        let mut project = Self::default();
        for file in files {
            let source = folder.join(file);
            progress(&format!("Reading {}", display_name(&source)));
            // A section's exact name wins over another spelling of it.
            let path = display_name(file);
            let is_this_file = |section: &Section| {
                let is_spelt_right = |other: &PathBuf| other == Path::new(section.path());
                section.path().eq_ignore_ascii_case(&path)
                    && (is_spelt_right(file) || !files.iter().any(is_spelt_right))
            };
            let section = Section::ALL.iter().copied().find(is_this_file);
            if let Err(unplaced) = project.add(old, &source, file, section) {
                project.unplaced.push(unplaced);
            }
        }
        if let Some(brief) = project.record.brief() {
            project.sections.entry(Section::Brief).or_insert_with(|| brief.into());
        }
        if !project.sections.contains_key(&Section::Brief) {
            project.notes.push("It has no brief.".into());
        }
        project
    }

    /// Tells this project from any other, wherever the older studio is moved.
    pub(super) fn fingerprint(&self, folder: &Path) -> Digest {
        let folder = display_name(folder);
        let files = self.digests.iter().map(|(path, digest)| (path.as_str(), *digest));
        hash::of_list(files.chain([(folder.as_str(), Digest([0; 32]))]))
    }

    /// The files with no place. Their copies exist only if the project is in the studio as `slug`.
    pub(super) fn into_unplaced(self, slug: Option<&Slug>) -> impl Iterator<Item = Unplaced> {
        self.unplaced.into_iter().map(move |unplaced| Unplaced {
            copy: slug.zip(unplaced.copy).map(|(slug, copy)| format!("projects/{slug}/{copy}")),
            ..unplaced
        })
    }

    fn add(
        &mut self,
        old: &Dir,
        source: &Path,
        file: &Path,
        section: Option<Section>,
    ) -> Result<(), Unplaced> {
        let path = display_name(file);
        if path.split('/').any(|name| name.starts_with('.') || files::is_litter(name)) {
            return Err(Unplaced::new(source, "a hidden file"));
        }
        if file.iter().count() > limits::FOLDER_DEPTH + 2 {
            return Err(Unplaced::new(source, "too many folders deep"));
        }
        let mut opened = old.open(source).map_err(|error| Unplaced::failed(source, &error))?;
        let size = opened.meta().size;
        let failed =
            |refusal: Refusal| Unplaced::new(source, refusal.message.trim_end_matches('.'));
        let (digest, fault) = match section {
            Some(section)
                if size <= limits::FILE_BYTES && !self.sections.contains_key(&section) =>
            {
                let bytes = read_whole(&mut opened, &path).map_err(failed)?;
                let (digest, fault) = (hash::of(&bytes), self.fault(section, &bytes));
                if fault.is_none() {
                    self.sections.insert(section, bytes);
                }
                (digest, fault)
            }
            _ => {
                let digest = hash::of_stream(opened).at(&path).map_err(failed)?;
                let is_in_the_way = |section: &Section| file.starts_with(section.path());
                let is_media = path.starts_with(&format!("{DELIVERABLES}/"))
                    && !Section::ALL.iter().any(is_in_the_way);
                if is_media {
                    self.copies.push(FileCopy {
                        from: source.into(),
                        to: file.into(),
                        sha256: digest,
                    });
                }
                let fault = section.map_or(
                    "no section has this name",
                    |_| "too large for a section, or a second file for one",
                );
                (digest, (!is_media).then_some(fault))
            }
        };
        self.digests.push((path, digest));
        let Some(fault) = fault else { return Ok(()) };
        let copy = Path::new(IMPORTED).join(file);
        let unplaced = Unplaced { copy: Some(display_name(&copy)), ..Unplaced::new(source, fault) };
        self.copies.push(FileCopy { from: source.into(), to: copy, sha256: digest });
        Err(unplaced)
    }

    /// Why these bytes cannot be the section. Text that needs mending can, and gets a note.
    fn fault(&mut self, section: Section, bytes: &[u8]) -> Option<&'static str> {
        let is_ours = match section {
            _ if !gates::is_importable(section) => {
                return Some("an earlier QA is never taken as current");
            }
            Section::Project => {
                let record = OldRecord::parse(bytes);
                self.notes.extend(
                    record.is_none().then(|| "Its project.json is not a JSON object.".into()),
                );
                self.record = record.unwrap_or_default();
                return Some("replaced by a new record, with its title, stage and date");
            }
            Section::Tasks => parses::<TaskList>(bytes),
            Section::Budget => parses::<Budget>(bytes),
            Section::Costs => parses::<CostLog>(bytes),
            Section::FeedbackLog => parses::<FeedbackLog>(bytes),
            _ => section.role() != Role::Record,
        };
        if section.role() != Role::Record {
            let path = section.path();
            self.notes.extend(match text::decode(bytes) {
                Err(cause) => Some(format!("{path} {cause}. Save it again as UTF-8.")),
                Ok(text) => (documents::check_content(section, &text).err()).map(|_| {
                    format!(
                        "{path} is not in today's form. It can be read; the next save must mend it."
                    )
                }),
            });
        }
        (!is_ours).then_some("a record in an unknown form")
    }
}

fn parses<R: records::Record>(bytes: &[u8]) -> bool {
    // A derived parser also takes an array for an object, field by field.
    text::decode(bytes)
        .is_ok_and(|text| text.trim_start().starts_with('{') && records::parse::<R>(&text).is_ok())
}
