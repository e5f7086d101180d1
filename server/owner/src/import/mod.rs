//! Copies in what can be recognised of an older studio, and accounts for everything else.
//!
//! The source is only read. A project arrives whole or not at all, and its record remembers where
//! it came from, so a second run copies nothing twice.

mod guidance;
mod manifest;
mod project;
mod report;
mod survey;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hermes_studio_core::disk::At;
use hermes_studio_core::{Studio, ops, records};
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::model::inventory::display_name;
use hermes_studio_policy::{Area, Code, Refusal, Result, Section, Slug};
use hermes_studio_sandbox::{Dir, Error};
use serde_json::{Value, json};

use self::project::OldProject;
pub(crate) use self::report::{Item, Report, Status, Target, Unplaced};
use self::survey::Survey;

/// The field of `project.json` that says where a project came from.
const ORIGIN: &str = "imported";

struct Import<'a> {
    studio: &'a Studio,
    old: &'a Dir,
    old_path: &'a Path,
    progress: &'a mut dyn FnMut(&str),
    /// The studio's projects, each with its origin.
    origins: Vec<(Slug, Value)>,
    /// Projects that cannot be read now, and so may be earlier imports.
    unreadable: BTreeSet<String>,
    unplaced: Vec<Unplaced>,
}

/// Copies in the projects and guidance found under `old`, whose physical path is `old_path`.
/// It is the owner's command: a process confined as the server cannot write guidance.
///
/// One project's failure stops no other. `progress` is told what is being worked on.
pub(crate) fn import(
    studio: &Studio,
    old: &Dir,
    old_path: &Path,
    mut progress: impl FnMut(&str),
) -> Result<Report> {
    studio.writable()?;
    let guidance_dir = studio.folder(Area::Guidance).ok_or(Error::NotFound);
    let guidance_dir = guidance_dir.and_then(Dir::reopen).at(Area::Guidance)?;
    // The server never locks this folder, so the lock only keeps two imports apart.
    if !guidance_dir.try_lock(true).at(Area::Guidance)? {
        let message = "Another import into this studio is running.";
        return Err(Refusal::new(Code::Busy, message, "Wait for it to end."));
    }
    let survey = Survey::of(old, &mut progress)?;
    let (origins, skipped) = studio.each_project(|project| {
        let origin = project.manifest()?.extra.get(ORIGIN);
        Ok((project.slug().clone(), origin.unwrap_or_default()))
    })?;
    let unreadable = skipped.into_iter().map(|skipped| skipped.slug).collect();
    let (progress, unplaced) = (&mut progress, survey.unplaced);
    let mut import = Import { studio, old, old_path, progress, origins, unreadable, unplaced };
    let projects =
        survey.projects.iter().map(|(folder, files)| import.project(folder, files)).collect();
    let copy = |(file, target): &(PathBuf, String)| import.guidance(file, &guidance_dir, target);
    let guidance = survey.guidance.iter().filter_map(copy).collect();
    import.unplaced.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(Report { projects, guidance, unplaced: import.unplaced })
}

impl Import<'_> {
    fn project(&mut self, folder: &Path, files: &[PathBuf]) -> Item {
        let mut project = OldProject::read(self.old, folder, files, self.progress);
        let source: PathBuf = self.old_path.join(folder).components().collect();
        let origin = json!({"from": display_name(&source), "sha256": project.fingerprint(folder)});
        let earlier = |key: &str| self.origins.iter().find(|(_, other)| other[key] == origin[key]);
        let (status, slug, notes) = if let Some((slug, _)) = earlier("sha256") {
            (Status::AlreadyThere, Some(slug.clone()), Vec::new())
        } else if let Some((slug, _)) = earlier("from") {
            let note = "The source has changed since it was imported. The changes are not copied.";
            (Status::AlreadyThere, Some(slug.clone()), vec![note.into()])
        } else {
            let name = display_name(source.file_name().unwrap_or_default().as_ref());
            match self.create(&mut project, &name, origin) {
                Ok(slug) => (Status::Imported, Some(slug), std::mem::take(&mut project.notes)),
                Err(refusal) => (Status::Failed, None, vec![refusal.message]),
            }
        };
        let has_copies = status == Status::Imported || notes.is_empty();
        self.unplaced.extend(project.into_unplaced(slug.as_ref().filter(|_| has_copies)));
        let from = display_name(if folder == Path::new("") { Path::new(".") } else { folder });
        Item { from, target: Target::Slug(slug), status, notes }
    }

    fn create(&mut self, project: &mut OldProject, name: &str, origin: Value) -> Result<Slug> {
        let (studio, wanted) = (self.studio, project.record.slug(name)?);
        let slug = self.free_slug(&wanted)?;
        if slug != wanted {
            project.notes.push(format!("Another project is called `{wanted}`."));
        }
        let mut manifest = project.record.manifest(&slug, name, &mut project.notes);
        manifest.extra.set(ORIGIN, Some(origin));
        let mut sections = std::mem::take(&mut project.sections);
        sections.entry(Section::Budget).or_insert(records::encode(&studio.settings().budget)?);
        sections.insert(Section::Project, records::encode(&manifest)?);

        let files = project.copies.iter().map(|copy| (copy.to.clone(), copy.sha256));
        let copies = project.copies.iter().map(|copy| {
            (self.progress)(&format!("Copying {}", display_name(&copy.from)));
            let source = self.old.open(&copy.from).at(display_name(&copy.from))?;
            Ok((copy.to.as_path(), Box::new(source) as Box<dyn std::io::Read>))
        });
        let sections = sections.into_iter().collect();
        ops::owner_import(crate::OWNER, studio, &slug, sections, files, copies)?;
        Ok(slug)
    }

    /// `wanted`, or else the first free one of `wanted-2`, `wanted-3`, ...
    fn free_slug(&self, wanted: &Slug) -> Result<Slug> {
        let (mut slug, mut number) = (wanted.clone(), 1);
        while self.studio.is_taken(&slug)? {
            if self.unreadable.contains(slug.as_str()) {
                let message = format!(
                    "projects/{slug} is locked or damaged, and may be an earlier import of it."
                );
                return Err(Refusal::new(Code::Busy, message, ""));
            }
            number += 1;
            slug = Slug::parse("slug", &format!("{wanted:.56}-{number}"))?;
        }
        Ok(slug)
    }

    fn guidance(&mut self, file: &Path, guidance_dir: &Dir, destination: &str) -> Option<Item> {
        let (status, note) = match guidance::copy(self.old, file, guidance_dir, destination) {
            Ok(Status::Imported) if guidance::hides_built_in(destination) => {
                (Status::Imported, Some("It hides the built-in text.".into()))
            }
            Ok(status) => (status, None),
            Err(refusal) if refusal.code == Code::Io => (Status::Failed, Some(refusal.message)),
            Err(refusal) => {
                self.unplaced.push(Unplaced::refused(file, &refusal));
                return None;
            }
        };
        let target = Target::To(format!("{}/{destination}", Area::Guidance));
        Some(Item { from: display_name(file), target, status, notes: Vec::from_iter(note) })
    }
}
