//! `project_files` `add` and `choose`: copying a file into a project, in a stream.
//!
//! A repeat finds the same bytes there, so neither relies on a receipt.

use std::io::{self, Read, Seek};

use hermes_studio_policy::confine::uploads;
use hermes_studio_policy::gates::NewFile;
use hermes_studio_policy::model::inventory::TAKES;

use super::files::{FileEntry, complete, locate, name_of};
use super::prelude::*;
use super::takes::{self, KnownTake, NewTake, known_takes};
use super::{inspect, withhold};
use crate::disk::File;
use crate::inbox::Upload;
use crate::shots::{self, Shots};
use crate::text::slug;
use crate::{file_names, hash, media};

/// The arguments of `add`.
pub struct AddFile<'a> {
    pub slug: Slug,
    pub role: FileRole,
    pub source: Source<'a>,
    pub name: Option<&'a str>,
    /// Whether a file that has the name makes way.
    pub replace: bool,
    pub take: NewTake<'a>,
}

/// Where a file comes from.
pub enum Source<'a> {
    /// An absolute path in an inbox.
    Upload(&'a str),
    /// A project, and the name of one of its files.
    Project(Slug, &'a str),
}

#[derive(Serialize)]
pub struct AddedFile {
    #[serde(flatten)]
    pub file: FileEntry,
    pub qa: qa::Status,
    pub warnings: Vec<Warning>,
}

/// An open file, and what a first reading found.
struct Incoming<'a> {
    file: File,
    /// Where it is in an inbox, if it comes from one.
    upload: Option<Upload<'a>>,
    /// What messages call it.
    shown: String,
    entry: FileEntry,
    sha256: Digest,
    warnings: Vec<Warning>,
}

pub fn add_file(studio: &Studio, args: &AddFile<'_>) -> Result<Committed<AddedFile>> {
    let AddFile { slug, role, name, replace, .. } = args;
    let call = Call::new("project_files add");
    let (mut tx, mut new) = match &args.source {
        Source::Upload(source) => {
            let upload = Upload::find(studio.inboxes(), source)?;
            let name = file_names::stored_name(*role, *name, &upload.rel)?;
            let (tx, file) = (studio.begin(slug, call, CachedHashes::All)?, upload.open()?);
            let new = Incoming::read(Box::new(file), source, *role, name)?;
            (tx, Incoming { upload: Some(upload), ..new })
        }
        Source::Project(other, name) => {
            let other = studio.read(other)?;
            let (_, path) = locate(&other, None, name)?;
            let (file, shown) = (other.open(&path)?, other.display(&path));
            let (name, client) = (name_of(&withhold::origin(&path)), other.client()?);
            // It may be this very project, so it is let go first.
            drop(other);
            let name = file_names::stored_name(*role, Some(&name), &path)?;
            let tx = studio.begin(slug, call, CachedHashes::All)?;
            gates::check_reuse(tx.project(), client.as_ref())?;
            (tx, Incoming::read(file, &shown, *role, name)?)
        }
    };
    if *role == FileRole::Take {
        new.entry.name = take_name(&tx, &new, name.is_some(), args.take.shot)?;
    }
    // A name that differs only in Unicode form is the same name to callers.
    let mut paths = tx.paths_under(role.folder())?.into_iter();
    let old = paths.find(|path| name_of(path) == new.entry.name);
    let old_bytes = old.as_ref().map(|path| tx.hash_of_file(path)).transpose()?.flatten();
    match (role, old.filter(|_| *replace && old_bytes != Some(new.sha256))) {
        (FileRole::Take, Some(_)) => {
            let hint = "Add it under another `name`. Each try stays, with its prompt and its cost.";
            return Err(Refusal::invalid("A take is never replaced.", hint));
        }
        (FileRole::Take, None) => takes::record(&mut tx, &args.take, &new.entry.name, new.sha256)?,
        (FileRole::Deliverable, Some(old)) => withhold::make_way(&mut tx, &old)?,
        (_, Some(old)) => tx.set_aside(&old)?,
        (_, None) => {}
    }
    new.commit(tx)
}

/// Makes a take its shot's deliverable, in the place of the one that was chosen before.
pub fn choose(studio: &Studio, slug: &Slug, name: &str) -> Result<Committed<AddedFile>> {
    let mut tx = studio.begin(slug, Call::new("project_files choose"), CachedHashes::All)?;
    let (_, path) = locate(&tx, Some(FileRole::Take), name)?;
    let mut new =
        Incoming::read(tx.open(&path)?, &tx.display(&path), FileRole::Deliverable, name_of(&path))?;
    let known = known_takes(&tx)?;
    let Some(take) = KnownTake::find(&known, &new.entry.name, Some(new.sha256)) else {
        let message = format!("{} was put there or changed by hand, and has no shot.", new.shown);
        let hint = "Add it with the role \"take\", its `shot`, its `name`, and this project as `from_slug`.";
        return Err(Refusal::invalid(message, hint));
    };
    gates::check_choice(tx.project(), &new.entry.name, new.sha256)?;
    take.chosen_as.iter().for_each(|file| new.entry.name = name_of(&file.on_disk));
    if let Some(shot) = take.shown.shot.clone().filter(|_| take.shown.prompt_changed) {
        new.warnings.push(Warning::TakeOutdated { path: display_name(&new.path()), shot });
    }
    let before = takes::chosen_before(&known, take)?;
    before.into_iter().try_for_each(|path| withhold::make_way(&mut tx, path))?;
    new.commit(tx).map_err(|refusal| match refusal.code {
        Code::AlreadyExists => {
            Refusal { hint: "Withdraw that file, then choose again.".into(), ..refusal }
        }
        _ => refusal,
    })
}

impl Incoming<'_> {
    fn read(mut file: File, shown: &str, role: FileRole, name: String) -> Result<Self> {
        let size = file.meta().size;
        uploads::check_size(role, size)?;
        let (header, path) = (media::header(&mut file), gates::path_for(role, &name));
        let warnings = match role {
            FileRole::Deliverable => inspect::upload(&display_name(&path), &mut file).at(shown)?,
            _ => Vec::new(),
        };
        file.rewind().at(shown)?;
        let (sha256, bytes) = hash::copy(file.by_ref().take(size + 1), io::sink()).at(shown)?;
        let entry = FileEntry { header, ..FileEntry::new(name, role, bytes, Some(sha256)) };
        Ok(Self { file, upload: None, shown: shown.into(), entry, sha256, warnings })
    }

    fn path(&self) -> PathBuf {
        gates::path_for(self.entry.role, &self.entry.name)
    }

    fn commit(mut self, mut tx: Transaction<'_>) -> Result<Committed<AddedFile>> {
        let (FileEntry { name, role, bytes, .. }, sha256) = (&self.entry, self.sha256);
        let permit =
            gates::add_file(tx.project(), *role, &NewFile { name, bytes: *bytes, sha256 })?;
        // A file that is already there is not copied, so a repeat needs no room on the disk.
        if !permit.is_empty() {
            self.file.rewind().at(&self.shown)?;
            if tx.stage_file(&self.path(), self.file.by_ref().take(bytes + 1))?.0 != sha256 {
                let message =
                    format!("{} changed while it was copied. Nothing was added.", self.shown);
                return Err(Refusal::new(Code::Conflict, message, "Repeat the call."));
            }
        }
        self.upload.iter().try_for_each(|it| it.check_unchanged(self.file.meta(), *bytes))?;
        let (mut files, mut warnings) = ([self.entry], self.warnings);
        let result = |tx: &Transaction<'_>| {
            complete(tx, &mut files)?;
            let [file] = files;
            if file.take.as_ref().is_some_and(|take| take.cost.is_some()) {
                let totals = spending::totals(tx.project())?;
                warnings.extend(totals.over_cap.then_some(Warning::OverCap(totals)));
            }
            Ok(AddedFile { file, qa: tx.qa_status()?, warnings })
        };
        tx.run(|_| Ok(permit), result)
    }
}

/// The name that a take gets. A file that is sent twice is still one take, with one cost.
///
/// Unless it `is_named` by the caller, it has its own name, or its shot's if Hermes made that one up.
/// Generators give every download the same name, so it gets the first of `clip.mp4`, `clip-v2.mp4`,
/// ... that is free.
fn take_name(
    project: &Project<'_>,
    new: &Incoming<'_>,
    is_named: bool,
    shot: Option<&str>,
) -> Result<String> {
    let (own, present) = (&new.entry.name, project.others()?);
    let is_same = |file: &&FileInfo| file.on_disk.starts_with(TAKES) && file.digest == new.sha256;
    let same = Vec::from_iter(present.files.iter().filter(is_same).map(|it| name_of(&it.on_disk)));
    match same.first().filter(|_| !same.contains(own)) {
        Some(other) if is_named => {
            let message =
                format!("This very file is already the take {other:?}. Nothing was added.");
            let hint = "To correct its shot or its note, add it again with that `name`.";
            return Err(Refusal::new(Code::AlreadyExists, message, hint));
        }
        Some(other) => return Ok(other.clone()),
        None if is_named || !same.is_empty() => return Ok(own.clone()),
        None => {}
    }
    let (stem, extension) = own.split_at(own.rfind('.').unwrap_or(own.len()));
    let mut stem = stem.to_owned();
    if file_names::is_made_up(&stem) {
        let shots = Shots::of(project)?;
        let label = shots::label(&shots.0[shots.find(shot)?].title);
        stem = slug::derive(label).map_or(stem, |it| it.to_string());
    }
    let numbered = (2_u32..).map(|number| format!("{stem}-v{number}{extension}"));
    let is_free = |name: &String| present.get(&format!("{TAKES}/{name}")).is_none();
    Ok([format!("{stem}{extension}")].into_iter().chain(numbered).find(is_free).unwrap_or_default())
}
