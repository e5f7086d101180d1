//! Decides where each file of an older project goes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hermes_studio_core::disk::{At, read_file};
use hermes_studio_core::tasks::TaskList;
use hermes_studio_core::{documents, hash, limits, records, stray, text};
use hermes_studio_policy::model::inventory::{DELIVERABLES, IMPORTED, display_name};
use hermes_studio_policy::model::records::{Budget, CostLog, FeedbackLog, Record};
use hermes_studio_policy::{Digest, Keyword, Role, Section, Slug, gates};
use hermes_studio_sandbox::Dir;

use super::manifest::OldRecord;
use super::report::Unplaced;

/// An older project. Its sections are in memory, and its other files are only hashed.
#[derive(Default)]
pub(super) struct OldProject {
    pub(super) record: OldRecord,
    pub(super) sections: BTreeMap<Section, Vec<u8>>,
    pub(super) copies: Vec<FileCopy>,
    pub(super) notes: Vec<String>,
    /// Files with no place in the layout. Their `copy` is relative to the project's folder.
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

    /// A hash that identifies this project, even if the older studio is moved.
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
        if path.split('/').any(|name| name.starts_with('.') || stray::is_stray(name)) {
            return Err(Unplaced::new(source, "a hidden file"));
        }
        if file.iter().count() > limits::FOLDER_DEPTH + 2 {
            return Err(Unplaced::new(source, "too many folders deep"));
        }
        let mut opened = old.open(source).map_err(|error| Unplaced::failed(source, &error))?;
        let size = opened.meta().size;
        let failed = |refusal| Unplaced::refused(source, &refusal);
        let copy_to = |to, sha256| FileCopy { from: source.into(), to, sha256 };
        let (digest, fault) = match section {
            Some(section)
                if size <= limits::FILE_BYTES && !self.sections.contains_key(&section) =>
            {
                let bytes = read_file(&mut opened, &path).map_err(failed)?;
                let (digest, fault) = (hash::of(&bytes), self.check_section(section, &bytes));
                if fault.is_none() {
                    self.sections.insert(section, bytes);
                }
                (digest, fault)
            }
            _ => {
                let digest = hash::of_stream(opened).at(&path).map_err(failed)?;
                let collides = |section: &Section| file.starts_with(section.path());
                let is_media = path.starts_with(&format!("{DELIVERABLES}/"))
                    && !Section::ALL.iter().any(collides);
                if is_media {
                    self.copies.push(copy_to(file.into(), digest));
                }
                let fault = match section {
                    None => "no section has this name",
                    Some(_) => "too large for a section, or a second file for one",
                };
                (digest, (!is_media).then_some(fault))
            }
        };
        self.digests.push((path, digest));
        let Some(fault) = fault else { return Ok(()) };
        let copy = Path::new(IMPORTED).join(file);
        let unplaced = Unplaced { copy: Some(display_name(&copy)), ..Unplaced::new(source, fault) };
        self.copies.push(copy_to(copy, digest));
        Err(unplaced)
    }

    /// Why these bytes cannot be the section. Malformed text is accepted, with a note.
    fn check_section(&mut self, section: Section, bytes: &[u8]) -> Option<&'static str> {
        let is_valid = match section {
            _ if !gates::is_importable(section) => {
                return Some("an earlier QA is never taken as current");
            }
            Section::Project => {
                let record = OldRecord::parse(bytes);
                if record.is_none() {
                    self.notes.push("Its project.json is not a JSON object.".into());
                }
                self.record = record.unwrap_or_default();
                return Some("replaced by a new record, with its title, stage and date");
            }
            Section::Tasks => parses::<TaskList>(bytes),
            Section::Budget => parses::<Budget>(bytes),
            Section::Costs => parses::<CostLog>(bytes),
            Section::FeedbackLog => parses::<FeedbackLog>(bytes),
            _ if section.role() == Role::Record => false,
            _ => {
                self.notes.extend(note_on_text(section, bytes));
                true
            }
        };
        (!is_valid).then_some("a record in an unknown form")
    }
}

/// What the owner has to mend in a section's text, if anything.
fn note_on_text(section: Section, bytes: &[u8]) -> Option<String> {
    let problem = match text::decode(bytes) {
        Err(cause) => format!("{cause}. Save it again as UTF-8."),
        Ok(text) if documents::check_content(section, &text).is_ok() => return None,
        Ok(_) => "is not in today's form. It can be read; the next save must mend it.".into(),
    };
    Some(format!("{} {problem}", section.path()))
}

fn parses<R: Record>(bytes: &[u8]) -> bool {
    // A derived parser also takes an array for an object, field by field.
    text::decode(bytes)
        .is_ok_and(|text| text.trim_start().starts_with('{') && records::parse::<R>(&text).is_ok())
}
