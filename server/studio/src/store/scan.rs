//! Makes a project's inventory, hashing only the files that changed since the last scan.

use std::io::{self, BufReader, Read};
use std::sync::Mutex;

use hermes_studio_policy::egress::files::Flaw;
use hermes_studio_policy::model::inventory::TAKES;

use super::prelude::*;
use super::stamps::Stamps;
use super::walk::{Found, Listing, Walker, flaw_of};
use crate::knowledge::lock;

/// The most scans that are remembered. Past it, the cache starts again.
const CACHED_SCANS: usize = 40_000;

/// A scan that had to read this many bytes is worth saving to disk.
const SLOW_SCAN_BYTES: u64 = 1 << 20;

/// A commit does not look at each of more takes than this, as long as their folder is unchanged.
/// One that is rewritten in place is logged once a take comes or goes, or by the next process.
const MANY_TAKES: usize = 50;

/// Which remembered hashes a scan may use, for files that look unchanged.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CachedHashes {
    All,
    /// For a package, which hashes the deliverables as it packs them.
    OfDeliverables,
    /// For a QA, which vouches for the bytes.
    None,
}

/// The last scans of each project, and of the library.
#[derive(Default)]
pub(super) struct HashCache(Mutex<HashMap<Key, Arc<Scan>>>);

/// The walker's slug, and whether the scan is of its other files.
type Key = (Option<Slug>, bool);

struct Scan {
    inventory: Arc<Inventory>,
    /// For each file, the metadata under which its hash holds. `None` if it was too new to trust.
    stamps: Vec<Option<Meta>>,
    /// The same for the folder of takes.
    takes: Option<Meta>,
}

impl HashCache {
    pub(super) fn scan(&self, walker: Walker<'_>, cached: CachedHashes) -> Result<Arc<Inventory>> {
        self.hash(walker, walker.project()?, (walker.slug.cloned(), false), cached, None, None)
    }

    /// The files that history keeps, and of which the `inventory` has no hash: those outside it,
    /// and the deliverables that are too large to ship. With `state`, it uses and saves [`Stamps`].
    pub(super) fn others(
        &self,
        walker: Walker<'_>,
        inventory: &[FileInfo],
        state: Option<&Place>,
    ) -> Result<Arc<Inventory>> {
        let (key, now) = ((walker.slug.cloned(), true), clock::now_ns());
        let folder = walker
            .folder
            .dir
            .stat(TAKES.as_ref())
            .ok()
            .filter(|it| clock::is_settled(it.ctime_ns, now));
        let last = lock(&self.0).get(&key).filter(|_| state.is_some()).cloned();
        let takes =
            last.filter(|it| folder.is_some() && it.takes == folder).and_then(|it| it.many_takes());
        let mut listing = walker.others(takes.is_some().then_some(TAKES))?;
        listing.files.extend(takes.into_iter().flatten());
        for file in inventory
            .iter()
            .filter(|file| file.flaw == Some(Flaw::TooLarge) && file.is_deliverable())
        {
            listing.files.extend(walker.tree(&file.on_disk, &file.on_disk)?);
        }
        listing.files.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        self.hash(walker, listing, key, CachedHashes::All, state, folder)
    }

    fn hash(
        &self,
        walker: Walker<'_>,
        Listing { files, skipped }: Listing,
        key: Key,
        cached: CachedHashes,
        state: Option<&Place>,
        takes: Option<Meta>,
    ) -> Result<Arc<Inventory>> {
        let scans = || lock(&self.0);
        let last = scans().get(&key).cloned();
        let remembered = |found| last.as_ref()?.unchanged(found, cached);
        if let Some(Scan { inventory, .. }) = last.as_deref().filter(|it| it.takes == takes)
            && (inventory.files.len(), &inventory.skipped) == (files.len(), &skipped)
            && files.iter().all(|found| remembered(found).is_some())
        {
            return Ok(inventory.clone());
        }

        let limit = if key.1 { limits::PROCESS_FILE_BYTES } else { limits::DELIVERABLE_BYTES };
        let mut hashed = Vec::with_capacity(files.len());
        let on_disk = state.zip(walker.slug);
        let stored = on_disk.map(|(state, slug)| Stamps::load(state, slug)).unwrap_or_default();
        let mut read = 0;
        for found in &files {
            let from_disk =
                || Some(new_file(&found.path, stored.get(&found.meta)?, found.meta.size));
            match remembered(found).cloned().or_else(from_disk) {
                Some(file) => hashed.push((file, Some(found.meta))),
                None => {
                    read = found.meta.size.saturating_add(read);
                    hashed.extend(hash_found(walker, found, &found.path, limit)?);
                }
            }
        }
        if let Some((state, slug)) = on_disk.filter(|_| read >= SLOW_SCAN_BYTES) {
            let hashes = hashed.iter().filter_map(|(file, stamp)| stamp.zip(file.sha256()));
            // Without them, the next process only reads the files again.
            let _ = Stamps::save(state, slug, hashes);
        }
        // The listing and the inventory are sorted alike, so the stamps stay beside their files.
        let (files, stamps) = hashed.into_iter().unzip();
        let inventory = Arc::new(Inventory::new(files, skipped));
        let mut scans = scans();
        if scans.len() >= CACHED_SCANS {
            scans.clear();
        }
        scans.insert(key, Arc::new(Scan { inventory: inventory.clone(), stamps, takes }));
        Ok(inventory)
    }
}

impl Scan {
    /// The takes as they were found, if there are many and all lie directly in their folder.
    fn many_takes(&self) -> Option<Vec<Found>> {
        let all = self.inventory.files.iter().zip(&self.stamps);
        let found = |(file, stamp): (&FileInfo, &Option<Meta>)| {
            let meta = stamp.filter(|_| file.path.matches('/').count() == 1)?;
            Some(Found { path: file.on_disk.clone(), meta, flaw: file.flaw })
        };
        let takes = all.filter(|(file, _)| file.on_disk.starts_with(TAKES)).map(found);
        takes.collect::<Option<Vec<_>>>().filter(|takes| takes.len() > MANY_TAKES)
    }

    /// What this scan knows of a file, if it is unchanged and its hash may be used.
    fn unchanged(&self, found: &Found, cached: CachedHashes) -> Option<&FileInfo> {
        let (files, path) = (&self.inventory.files, found.path.as_os_str());
        let position = files.binary_search_by(|file| file.on_disk.as_os_str().cmp(path)).ok()?;
        let is_allowed = cached == CachedHashes::All
            || cached == CachedHashes::OfDeliverables && files[position].is_deliverable();
        (is_allowed && self.stamps[position] == Some(found.meta)).then(|| &files[position])
    }
}

/// A file whose hash is known without a look at it.
pub(super) fn new_file(path: &Path, digest: Digest, bytes: u64) -> FileInfo {
    let (on_disk, modified_ns) = (path.into(), clock::now_ns());
    FileInfo { path: display_name(path), on_disk, bytes, modified_ns, digest, flaw: None }
}

/// Hashes the file or folder `from`, and names its files as they will be once it is at `to`.
pub(super) fn as_moved(walker: Walker<'_>, from: &Path, to: &Path) -> Result<Vec<FileInfo>> {
    let mut files = Vec::new();
    for found in walker.tree(from, to)? {
        let below = found.path.strip_prefix(to).unwrap_or(&found.path);
        let source: PathBuf = from.iter().chain(below).collect();
        files.extend(
            hash_found(walker, &found, &source, limits::DELIVERABLE_BYTES)?.map(|(file, _)| file),
        );
    }
    Ok(files)
}

/// Hashes a file that is now at `source`, and gives its stamp too. `None` if it has gone.
fn hash_found(
    walker: Walker<'_>,
    found: &Found,
    source: &Path,
    limit: u64,
) -> Result<Option<(FileInfo, Option<Meta>)>> {
    let now = clock::now_ns();
    let (meta, outcome) = match found.flaw.or_else(|| flaw_in(&found.meta, limit)) {
        Some(flaw) => (found.meta, Err(flaw)),
        None => match hash_file(&*walker.folder.dir, source, limit) {
            Ok(hashed) => hashed,
            Err(Error::NotFound) => return Ok(None),
            Err(error) => (found.meta, Err(walker.folder.at(source, flaw_of(error))?)),
        },
    };
    let by_metadata = |flaw: Flaw| hash::of(format!("\0{flaw} {} {}", meta.size, meta.mtime_ns));
    let file = FileInfo {
        path: display_name(&found.path),
        on_disk: found.path.clone(),
        bytes: meta.size,
        modified_ns: meta.mtime_ns,
        digest: outcome.unwrap_or_else(by_metadata),
        flaw: outcome.err(),
    };
    Ok(Some((file, clock::is_settled(meta.ctime_ns, now).then_some(meta))))
}

fn hash_file(
    dir: &dyn Folder,
    rel: &Path,
    limit: u64,
) -> Result<(Meta, Result<Digest, Flaw>), Error> {
    let file = dir.open(rel)?;
    let meta = file.meta();
    // Most files are texts, for which a whole buffer would cost more than their hash.
    let buffer = (meta.size as usize).clamp(1 << 10, 64 << 10);
    let mut hashing = hash::Hashing::new(io::sink());
    let size = io::copy(&mut BufReader::with_capacity(buffer, file.take(limit + 1)), &mut hashing)?;
    Ok((meta, if size > limit { Err(Flaw::TooLarge) } else { Ok(hashing.finish()) }))
}

pub(super) fn flaw_in(meta: &Meta, limit: u64) -> Option<Flaw> {
    match meta.kind {
        Kind::Symlink => Some(Flaw::Symlink),
        Kind::Mount => Some(Flaw::Mount),
        Kind::Special | Kind::Dir => Some(Flaw::Special),
        Kind::File if meta.links > 1 => Some(Flaw::HardLink),
        Kind::File => (meta.size > limit).then_some(Flaw::TooLarge),
    }
}
