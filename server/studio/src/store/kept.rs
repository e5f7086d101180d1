//! The contents of files, each once: plain copies in `.hermes/versions/<slug>/files/<sha256>`.
//!
//! The log says which name had which content. The copies are made after the commit, so that a disk
//! with no room for a video still takes a text. What this folder lacks is copied at the next.

use std::collections::HashSet;
use std::io::{self, Read, Seek};

use hermes_studio_policy::model::inventory::KEPT_FOLDERS;

use super::content::if_usable;
use super::cross_folder::{self, Moved};
use super::intent::LoggedChange;
use super::journal::Journal;
use super::log::Files;
use super::prelude::*;
use super::tombstones;

/// A copy's name in the journal, until it is whole.
const COPY: &str = "copy";
/// A file that takes up room while copies are made, so that they leave some for the next texts.
const RESERVE: &str = "reserve";
const RESERVE_BYTES: u64 = 4 << 20;

/// The folder of a subject's contents, from `.hermes/`.
pub(super) fn folder(subject: &Subject) -> String {
    format!("versions/{}/files", subject.name())
}

/// Whether history keeps the file at this path from the subject's folder.
pub(crate) fn is_kept(subject: &Subject, path: &str) -> bool {
    subject.slug().is_none() || KEPT_FOLDERS.contains(&top(path)) && Section::at(path).is_none()
}

/// Those of `files` that history keeps and that could be read.
pub(super) fn hashes<'f>(subject: &Subject, files: impl Iterator<Item = &'f FileInfo>) -> Files {
    let files = files.filter(|file| is_kept(subject, &file.path));
    files.filter_map(|file| Some((file.path.clone(), file.sha256()?))).collect()
}

/// One hash for the files of each top folder, to notice a change made by hand.
pub(super) fn summary(files: &Files) -> BTreeMap<String, Digest> {
    let files = Vec::from_iter(files.iter().map(|(path, sha256)| (path.as_str(), *sha256)));
    let folders = files.chunk_by(|a, b| top(a.0) == top(b.0));
    folders.map(|files| (top(files[0].0).into(), hash::of_list(files.iter().copied()))).collect()
}

pub(super) fn differences(before: &Files, after: &Files) -> Vec<LoggedChange> {
    let paths = BTreeSet::from_iter(before.keys().chain(after.keys()));
    let differs = |path: &&String| before.get(*path) != after.get(*path);
    let change = |path: &String| {
        LoggedChange::of_file(path.clone(), before.get(path).copied(), after.get(path).copied())
    };
    paths.into_iter().filter(differs).map(change).collect()
}

fn top(path: &str) -> &str {
    path.split_once('/').map_or(".", |(top, _)| top)
}

impl Shared {
    /// The content with this hash, unless it is erased, or history lacks it, or its bytes were
    /// altered. Every read of a content comes here.
    pub(crate) fn intact(&self, subject: &Subject, sha256: Digest) -> Result<Option<File>> {
        if tombstones::is_sealed(&self.state, subject, sha256)? {
            return Ok(None);
        }
        let rel = format!("{}/{sha256}", folder(subject));
        let Some(mut file) = if_usable(self.state.open(&rel))? else { return Ok(None) };
        let found = hash::of_stream(&mut file).and_then(|it| file.rewind().map(|()| it));
        Ok((found.at(self.state.display(rel))? == sha256).then_some(file))
    }

    /// The contents that history has, without opening any.
    pub(super) fn contents(&self, subject: &Subject) -> Result<HashSet<String>> {
        self.state.names(&folder(subject)).map(HashSet::from_iter)
    }

    /// Copies to history those of `files` that it lacks, the smallest first. They are in `from`,
    /// which is locked and has no commit pending. One that has changed or gone is passed over.
    pub(super) fn keep<'f>(
        &self,
        subject: &Subject,
        from: &Place,
        files: impl Iterator<Item = &'f FileInfo>,
    ) -> Result<()> {
        let mut files: Vec<_> =
            files.filter(|file| file.flaw.is_none() && is_kept(subject, &file.path)).collect();
        if !files.is_empty() {
            let mut known = self.contents(subject)?;
            files.retain(|file| known.insert(file.digest.to_string()));
        }
        if files.is_empty() {
            return Ok(());
        }
        files.sort_by_key(|file| file.bytes);
        let journal = Journal::make(self, subject)?;
        journal.sweep()?;
        let (journal, target) = (&journal.folder, self.state.make_folder(folder(subject))?);
        let reserve = files.iter().map(|file| file.bytes).sum::<u64>().min(RESERVE_BYTES);
        let copy_all = || {
            io::copy(&mut io::repeat(0).take(reserve), &mut journal.dir.create(RESERVE.as_ref())?)?;
            files.iter().try_for_each(|file| copy(from, file, journal, &target))
        };
        let copied = copy_all();
        // What cannot be removed now is removed by the next commit.
        let _ = [COPY, RESERVE].map(|name| journal.remove(name));
        target.sync().and(copied.at(&target.path))
    }

    /// Keeps a file that is about to be replaced, or refuses.
    pub(super) fn keep_first(
        &self,
        subject: &Subject,
        from: &Place,
        file: &FileInfo,
    ) -> Result<()> {
        self.keep(subject, from, [file].into_iter())?;
        self.intact(subject, file.digest)?.map(drop).ok_or_else(|| {
            let path = from.display(&file.on_disk);
            let message = format!("History could not keep {path}, so it was not replaced.");
            Refusal::new(Code::Conflict, message, "Move it away, and try again.")
        })
    }

    /// The bytes in the history of a subject, or of the whole studio.
    pub(crate) fn history_bytes(&self, subject: Option<&Subject>) -> Result<u64> {
        let rel = PathBuf::from_iter(["versions"].into_iter().chain(subject.map(Subject::name)));
        self.state.at(&rel, size(&*self.state.dir, &rel, 4))
    }
}

/// History takes only whole files, by a rename. A link would let it be rewritten.
fn copy(from: &Place, file: &FileInfo, journal: &Place, to: &Place) -> Result<(), Error> {
    let source = match from.dir.open(&file.on_disk) {
        Err(Error::NotFound | Error::Unsafe(_)) => return Ok(()),
        source => source?,
    };
    let (copy, name) = (COPY.as_ref(), file.digest.to_string());
    if journal.dir.write_new(copy, source.take(file.bytes))? != file.digest
        || cross_folder::move_file((journal, copy), (to, name.as_ref()), || Ok(()), |it| it)?
            == Moved::ByCopy
    {
        journal.dir.remove_file(copy)?;
    }
    Ok(())
}

/// The size of the file `rel`, or of the files up to `depth` levels beneath that folder.
fn size(parent: &dyn Folder, rel: &Path, depth: usize) -> Result<u64, Error> {
    match found(parent.stat(rel))? {
        Some(meta) if meta.kind == Kind::File => Ok(meta.size),
        Some(meta) if meta.kind == Kind::Dir && depth > 0 => {
            let dir = parent.open_dir(rel)?;
            dir.list()?.iter().map(|entry| size(&*dir, entry.name.as_ref(), depth - 1)).sum()
        }
        _ => Ok(0),
    }
}
