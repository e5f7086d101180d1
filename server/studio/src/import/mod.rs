//! Copies in what can be recognised of an older studio, and accounts for everything else.
//!
//! The source is only read. A project arrives whole or not at all, and its record remembers where
//! it came from, which is what makes a second run harmless.

mod guidance;
mod manifest;
mod project;
mod survey;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hermes_studio_policy::{Area, Code, Refusal, Section, Slug, documents};
use hermes_studio_sandbox::{Dir, Error};
use serde::Serialize;
use serde_json::{Value, json};

use self::project::OldProject;
use self::survey::Survey;
use crate::store::disk::At;
use crate::store::records::{self, Budget};
use crate::store::shown;
use crate::{Request, Studio};

/// The field of `project.json` that says where a project came from.
const ORIGIN: &str = "imported";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Imported,
    AlreadyThere,
    Failed,
}

/// A file that has no place in this studio's layout.
#[derive(Serialize)]
struct Unplaced {
    path: String,
    reason: String,
    /// Where it was kept all the same.
    copy: Option<String>,
}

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

impl Studio {
    /// Copies in the projects and guidance found under `old`, whose physical path is `old_path`.
    /// It is the owner's command: a process confined as the server cannot write guidance.
    ///
    /// The result has `projects`, `guidance` and `unplaced`, as `docs/cli.md` describes them.
    /// One project's failure stops no other. `progress` hears what is being worked on.
    pub fn import(
        &self,
        old: &Dir,
        old_path: &Path,
        mut progress: impl FnMut(&str),
    ) -> Result<Value, Refusal> {
        self.writable()?;
        let shelf = self.folder(Area::Guidance).ok_or(Error::NotFound);
        let shelf = shelf.and_then(Dir::reopen).at(Area::Guidance)?;
        // The server never locks this folder, so the lock only keeps two imports apart.
        if !shelf.try_lock(true).at(Area::Guidance)? {
            let message = "Another import into this studio is running.";
            return Err(Refusal::new(Code::Busy, message, "Wait for it to end."));
        }
        let survey = Survey::of(old, &mut progress)?;
        let (origins, problems) = self.store.each(|project| {
            let origin = project.manifest()?.extra.get(ORIGIN).cloned();
            Ok((project.slug.clone(), origin.unwrap_or_default()))
        })?;
        let mut import = Import {
            studio: self,
            old,
            old_path,
            progress: &mut progress,
            origins,
            unreadable: problems.into_iter().map(|problem| problem.slug).collect(),
            unplaced: survey.unplaced,
        };
        let projects = survey.projects.iter().map(|(folder, files)| import.project(folder, files));
        let projects: Value = projects.collect();
        let guidance =
            survey.guidance.iter().filter_map(|(file, place)| import.guidance(file, &shelf, place));
        let guidance: Value = guidance.collect();
        import.unplaced.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(json!({"projects": projects, "guidance": guidance, "unplaced": import.unplaced}))
    }
}

impl Import<'_> {
    fn project(&mut self, folder: &Path, files: &[PathBuf]) -> Value {
        let mut project = OldProject::read(self.old, folder, files, self.progress);
        let source: PathBuf = self.old_path.join(folder).components().collect();
        let origin = json!({"from": shown(&source), "sha256": project.fingerprint(folder)});
        let earlier = |key: &str| self.origins.iter().find(|(_, other)| other[key] == origin[key]);
        let (status, slug, notes) = if let Some((slug, _)) = earlier("sha256") {
            (Status::AlreadyThere, Some(slug.clone()), Vec::new())
        } else if let Some((slug, _)) = earlier("from") {
            let note = "The source has changed since it was imported. The changes are not copied.";
            (Status::AlreadyThere, Some(slug.clone()), vec![note.into()])
        } else {
            let name = shown(source.file_name().unwrap_or_default().as_ref());
            match self.create(&mut project, &name, origin) {
                Ok(slug) => (Status::Imported, Some(slug), std::mem::take(&mut project.notes)),
                Err(refusal) => (Status::Failed, None, vec![refusal.message]),
            }
        };
        let has_copies = status == Status::Imported || notes.is_empty();
        self.unplaced.extend(project.into_unplaced(slug.as_ref().filter(|_| has_copies)));
        let from = shown(if folder == Path::new("") { Path::new(".") } else { folder });
        json!({"from": from, "slug": slug, "status": status, "notes": notes})
    }

    fn create(
        &mut self,
        project: &mut OldProject,
        name: &str,
        origin: Value,
    ) -> Result<Slug, Refusal> {
        let (studio, wanted) = (self.studio, project.record.slug(name)?);
        let slug = self.free(&wanted)?;
        if slug != wanted {
            project.notes.push(format!("Another project is called `{wanted}`."));
        }
        let mut manifest = project.record.manifest(&slug, name, &mut project.notes);
        manifest.extra.insert(ORIGIN.into(), origin);
        let mut sections = std::mem::take(&mut project.sections);
        let budget = Budget::new(studio.settings.currency.clone(), studio.settings.default_cap);
        sections.entry(Section::Budget).or_insert(records::encode(&budget)?);
        sections.insert(Section::Project, records::encode(&manifest)?);

        let mut copies = project.copies.iter().map(|(to, from)| {
            (self.progress)(&format!("Copying {}", shown(from)));
            Ok((to.as_path(), self.old.open(from).at(shown(from))?))
        });
        let approval = (studio.writable()?, documents::import(&slug, false)?);
        // A read, so that no later write is taken for a repeat of this one.
        let request = Request::Overview { slug: slug.clone() };
        let sections = sections.into_iter().collect();
        (studio.store).create_with(
            approval,
            (&slug, &request),
            sections,
            &mut copies,
            json!({}),
        )?;
        Ok(slug)
    }

    /// `wanted`, or else the first free one of `wanted-2`, `wanted-3`, ...
    fn free(&self, wanted: &Slug) -> Result<Slug, Refusal> {
        let (mut slug, mut number) = (wanted.clone(), 1);
        while self.studio.store.is_taken(&slug)? {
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

    fn guidance(&mut self, file: &Path, shelf: &Dir, place: &str) -> Option<Value> {
        let (status, note) = match guidance::copy(self.old, file, shelf, place) {
            Ok(Status::Imported) if guidance::hides_built_in(place) => {
                (Status::Imported, Some("It hides the built-in text.".into()))
            }
            Ok(status) => (status, None),
            Err(refusal) if refusal.code == Code::Io => (Status::Failed, Some(refusal.message)),
            Err(refusal) => {
                self.unplaced.push(Unplaced::new(file, refusal.message.trim_end_matches('.')));
                return None;
            }
        };
        let to = format!("{}/{place}", Area::Guidance);
        Some(
            json!({"from": shown(file), "to": to, "status": status, "notes": Vec::from_iter(note)}),
        )
    }
}

impl Unplaced {
    fn new(path: &Path, reason: &str) -> Self {
        Self { path: shown(path), reason: reason.into(), copy: None }
    }

    fn failed(path: &Path, error: &Error) -> Self {
        match error {
            Error::Unsafe(hazard) => Self::new(path, &format!("{hazard}, which is never read")),
            other => Self::new(path, &format!("cannot be read: {other}")),
        }
    }
}
