//! Keeps an index in step with a set of files. Only a file that changed is read again.

mod ledger;
mod lookup;
mod ranked;
mod voice;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use foldhash::quality::RandomState;

pub(crate) use lookup::{Match, Matches};
pub(crate) use ranked::Scope;
pub use voice::{Sample, Voice};

use self::ledger::Ledger;
use super::entries::{BodyFormat, Contents};
use super::facts::Facts;
use super::file_text::FileText;
use super::source::{self, ReadError, Skipped, Source};
use crate::knowledge::Collection;
use crate::limits::{KNOWLEDGE_BYTES, KNOWLEDGE_ENTRIES};
use crate::search::{Document, Index};
use crate::{Zone, clock};

/// The files' entries. A catalog that is only ever given to `update` counts them, and has no index.
#[derive(Default)]
pub(crate) struct Catalog {
    files: BTreeMap<Arc<str>, File>,
    skipped: Vec<(Option<Collection>, Skipped)>,
    /// Whether the entries are indexed, and not only counted.
    is_indexed: bool,
    index: Index,
    /// The entry of each document number in the index. Entries of removed documents stay.
    entries: Vec<Entry>,
    hasher: RandomState,
    zone: Zone,
    /// The names of the owner's own channels.
    channels: Vec<String>,
    ledger: OnceCell<Ledger>,
}

struct File {
    source: Source,
    /// How much the file counts towards the limits.
    size: Size,
    /// Whether the file fitted within the limits. If not, none of its entries is in the catalog.
    fits: bool,
    documents: Range<u32>,
    problem: Option<String>,
    /// A hash of the file's bytes, if they could be read.
    hash: Option<u64>,
    /// Whether any further change will show in the metadata.
    settled: bool,
    /// Whether the file is one entry, and not a list of them.
    is_single: bool,
    text: StoredText,
    /// For a published project, the length of its text.
    chars: usize,
}

/// Where the text is that the entries' spans are in.
enum StoredText {
    /// In the file, from this byte on.
    InFile(usize),
    /// The file does not hold the text as it is searched. Keeping it spares each hit a new parse.
    Kept(Box<str>),
}

struct Entry {
    file: Arc<str>,
    collection: Collection,
    title: Box<str>,
    body_format: BodyFormat,
    span: Range<usize>,
    facts: Option<Box<Facts>>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    entries: usize,
    bytes: u64,
}

impl Catalog {
    /// Updates the index from the files. `skipped` is what the scan left out.
    pub(crate) fn index(&mut self, sources: Vec<Source>, skipped: Vec<Skipped>) {
        if self.index.needs_rebuild() {
            *self = Self::default();
        }
        self.is_indexed = true;
        self.update(sources, skipped);
        self.index.finish_adding();
    }

    pub(super) fn set_owner(&mut self, zone: &Zone, channels: &[String]) {
        if self.zone != *zone || self.channels != channels {
            (self.zone, self.channels, self.ledger) =
                (zone.clone(), channels.into(), OnceCell::new());
        }
    }

    pub(super) fn entries_in(&self, collection: Collection) -> usize {
        let files =
            self.files.values().filter(|file| file.fits && file.source.collection == collection);
        files.map(|file| file.size.entries).sum()
    }

    /// What is left out of one collection, or of all. Files that could not be read come first.
    pub(super) fn skipped(&self, collection: Option<Collection>) -> impl Iterator<Item = &Skipped> {
        let wanted = move |of: &Option<Collection>| {
            collection.is_none() || of.is_none() || *of == collection
        };
        self.skipped.iter().filter(move |(of, _)| wanted(of)).map(|(_, skipped)| skipped)
    }

    pub(super) fn update(&mut self, sources: Vec<Source>, skipped: Vec<Skipped>) {
        let mut before = std::mem::take(&mut self.files);
        let mut room = Size { entries: KNOWLEDGE_ENTRIES, bytes: KNOWLEDGE_BYTES };
        self.skipped.clear();
        for source in sources {
            let (id, known) = match before.remove_entry(source.id.as_str()) {
                Some((id, file)) => (id, Some(file)),
                None => (source.id.as_str().into(), None),
            };
            if known.as_ref().is_some_and(|file| file.source.facts != source.facts) {
                self.ledger.take();
            }
            let file = match known {
                Some(file)
                    if file.is_reusable(&source, room)
                        && file.settled
                        && file.source.meta == source.meta =>
                {
                    // The newer handle is kept, so that older ones are closed.
                    File { source, ..file }
                }
                known => self.load(&id, source, known, room),
            };
            let cause = if file.fits {
                room.entries -= file.size.entries;
                room.bytes -= file.size.bytes;
                file.problem.clone()
            } else {
                Some(format!(
                    "does not fit: a search holds {KNOWLEDGE_ENTRIES} entries and {} MiB",
                    KNOWLEDGE_BYTES >> 20
                ))
            };
            self.skipped.extend(
                cause.map(|cause| (Some(file.source.collection), file.source.skipped(cause))),
            );
            self.files.insert(id, file);
        }
        for gone in before.into_values() {
            self.remove(gone);
        }
        self.skipped.extend(skipped.into_iter().map(|skipped| (skipped.collection(), skipped)));
    }

    fn load(&mut self, id: &Arc<str>, mut source: Source, known: Option<File>, room: Size) -> File {
        let now = clock::now_ns();
        let read = source::read(&source.dir, &source.path, source.format.byte_limit());
        source.meta = read.as_ref().map_or(source.meta, |(_, meta)| *meta);
        let hash = read.as_ref().ok().map(|(bytes, _)| self.hasher.hash_one(bytes));
        // A failure to read may be temporary, so the file is tried again next time.
        let settled = clock::is_settled(source.meta.ctime_ns, now)
            && !matches!(read, Err(ReadError::Failed(_)));
        match known {
            Some(file)
                if hash.is_some() && file.hash == hash && file.is_reusable(&source, room) =>
            {
                return File { source, settled, ..file };
            }
            Some(file) => self.remove(file),
            None => {}
        }
        let mut file = File {
            source,
            size: Size::default(),
            fits: true,
            documents: 0..0,
            problem: None,
            hash,
            settled,
            is_single: false,
            text: StoredText::InFile(0),
            chars: 0,
        };
        let outcome = read.map_err(|error| error.to_string()).and_then(|(bytes, _)| {
            let read = FileText::read(&bytes, file.source.format).map_err(|it| it.to_string())?;
            let FileText { text, mut contents } = read;
            file.problem = contents.problem.take();
            file.is_single = contents.is_single;
            file.size = Size { entries: contents.entries.len(), bytes: contents.bytes as u64 };
            file.fits = file.size.fits(room);
            match text {
                _ if !file.fits || !self.is_indexed => {}
                Cow::Borrowed(text) => {
                    let start = text.as_ptr().addr().saturating_sub(bytes.as_ptr().addr());
                    self.add(id, &mut file, text, contents);
                    file.text = StoredText::InFile(start);
                }
                Cow::Owned(text) => {
                    // An export is far larger than its words, so it goes before the index grows.
                    drop(bytes);
                    self.add(id, &mut file, &text, contents);
                    file.text = StoredText::Kept(text.into());
                }
            }
            Ok(())
        });
        file.problem = outcome.err().or(file.problem);
        file
    }

    fn add(&mut self, id: &Arc<str>, file: &mut File, text: &str, contents: Contents) {
        self.ledger.take();
        let (source, first) = (&file.source, self.entries.len() as u32);
        let published = contents.entries.first().filter(|_| source.facts.is_some());
        file.chars = published.map_or(0, |entry| entry.body(text).trim().chars().count());
        // An id starts with its collection, or with `projects` and the slug.
        let below = id.split_once('/').map_or("", |(_, below)| below);
        let name = below.rsplit_once('.').map_or(below, |(name, _)| name);
        let stem = name.rsplit('/').next().unwrap_or(name);
        for (number, entry) in (1..).zip(contents.entries) {
            let untitled = entry.title.is_empty();
            let is_named_by_file = contents.is_single && source.collection != Collection::Projects;
            let indexed_title = match &source.title {
                Some(title) => format!("{title}\n{}", entry.title),
                None if untitled && is_named_by_file => stem.to_owned(),
                None => entry.title.clone(),
            };
            self.index.add(&Document {
                title: &indexed_title,
                labels: &format!("{}\n{name}", entry.labels),
                body: entry.body(text),
            });
            let title = match contents.is_single {
                _ if !untitled => entry.title,
                true => stem.to_owned(),
                false => format!("{stem} #{number}"),
            };
            self.entries.push(Entry {
                file: Arc::clone(id),
                collection: source.collection,
                title: title.into(),
                body_format: entry.body_format,
                span: entry.span,
                facts: entry.facts,
            });
        }
        file.documents = first..self.entries.len() as u32;
    }

    fn remove(&mut self, file: File) {
        self.ledger.take();
        for document in file.documents {
            self.index.remove(document);
        }
    }
}

impl File {
    /// Whether loading the same bytes again would give the same result.
    fn is_reusable(&self, source: &Source, room: Size) -> bool {
        self.fits == self.size.fits(room)
            && self.source.path == source.path
            && self.source.title == source.title
    }
}

impl Size {
    fn fits(self, room: Self) -> bool {
        self.entries <= room.entries && self.bytes <= room.bytes
    }
}
