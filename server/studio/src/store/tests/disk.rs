//! A disk that keeps only what POSIX makes it keep.
//!
//! A file's bytes are durable once the file is synced, and a change to a folder once that folder
//! is. A rename is atomic, and belongs to its destination. Changes to one name reach the disk in
//! order; nothing else does.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use hermes_studio_policy::Digest;
use hermes_studio_sandbox::{Error, Hazard, Kind, Meta};

use crate::hash;

pub(super) type Inode = usize;
pub(super) type Slot = (Inode, OsString);
pub(super) const ROOT: Inode = 0;

/// Up to this many unsynced changes, a power loss tries every subset of them.
const EXHAUSTIVE: usize = 6;

/// What a process sees, and what of it a power loss can still undo. A clone of it is what the
/// next process finds if this one dies now.
#[derive(Clone)]
pub(super) struct Disk {
    nodes: Vec<Node>,
    unsynced: Vec<Arc<Change>>,
}

#[derive(Clone)]
enum Node {
    Folder(Arc<BTreeMap<OsString, Inode>>),
    File { bytes: Arc<[u8]>, digest: Digest, is_synced: bool },
}

/// Names that changed in one atomic step, each with what it named before.
struct Change {
    folder: Inode,
    undo: Vec<(Slot, Option<Inode>)>,
}

/// What a power loss does to a file that was never synced.
#[derive(Clone, Copy)]
enum Damage {
    Empty,
    /// Its later blocks were written, and its first ones were not.
    Holed,
    None,
}

impl Disk {
    pub(super) fn new() -> Self {
        let mut disk = Self { nodes: vec![Node::Folder(Arc::default())], unsynced: Vec::new() };
        for name in ["projects", ".hermes"] {
            disk.make((ROOT, name.into()), Kind::Dir).unwrap();
        }
        disk.sync(ROOT);
        disk
    }

    /// The different disks that a power loss can leave.
    pub(super) fn power_losses(&self) -> Vec<Self> {
        let count = self.unsynced.len();
        let all = (1u64 << count) - 1;
        let subsets: Vec<u64> = if count <= EXHAUSTIVE {
            (0..=all).collect()
        } else {
            // One change alone, all but one, and all up to one.
            let around = |one: u64| [one, all ^ one, one - 1];
            (0..count).flat_map(|at| around(1 << at)).chain([all]).collect()
        };
        let subsets: BTreeSet<u64> =
            subsets.into_iter().map(|kept| self.with_earlier(kept)).collect();
        let damages: &[_] = match self.nodes.iter().any(Node::is_dirty) {
            true => &[Damage::Empty, Damage::Holed, Damage::None],
            false => &[Damage::None],
        };
        let mut seen = BTreeSet::new();
        let losses = subsets
            .into_iter()
            .flat_map(|kept| damages.iter().map(move |damage| self.restarted(kept, *damage)));
        losses.filter(|disk| seen.insert(disk.looks())).collect()
    }

    /// Equal for two disks that no process can tell apart.
    pub(super) fn looks(&self) -> Digest {
        hash::of(self.describe(false))
    }

    /// Equal for two disks that no power loss can tell apart either.
    pub(super) fn identity(&self) -> Digest {
        hash::of(self.describe(true))
    }

    /// Every file, by its path from the root.
    pub(super) fn files(&self) -> BTreeMap<String, Digest> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![(String::new(), ROOT)]);
        while let Some((path, folder)) = folders.pop() {
            for (name, inode) in self.entries(folder) {
                let path = [&path, name.to_str().unwrap()].concat();
                match &self.nodes[*inode] {
                    Node::Folder(_) => folders.push((path + "/", *inode)),
                    Node::File { digest, .. } => drop(files.insert(path, *digest)),
                }
            }
        }
        files
    }

    /// Everything in `.hermes/versions/`, with the folder that it is in.
    pub(super) fn history(&self) -> BTreeSet<(Inode, Inode)> {
        let mut folders = Vec::from_iter(self.find(ROOT, ".hermes/versions".as_ref()));
        let mut found = BTreeSet::new();
        while let Some(folder) = folders.pop() {
            for &inode in self.entries(folder).values() {
                found.insert((folder, inode));
                folders.extend((self.meta(inode).kind == Kind::Dir).then_some(inode));
            }
        }
        found
    }

    /// Makes every name durable, as time does.
    pub(super) fn settle(&mut self) -> &mut Self {
        self.unsynced.clear();
        self
    }

    /// Durably takes a name away, with all that is beneath it.
    pub(super) fn delete(&mut self, folder: &str, name: &str) {
        let folder = self.find(ROOT, folder.as_ref()).unwrap();
        self.change(folder, vec![((folder, name.into()), None)]);
        self.sync(folder);
    }

    /// Saves a file as a careful editor does: a new file takes the name, durably.
    pub(super) fn edit(&mut self, path: &str, text: &str) {
        let (mut folder, mut names) = (ROOT, path.split('/').peekable());
        while let Some(name) = names.next() {
            let slot = (folder, name.into());
            let inode = match (self.entries(folder).get(&slot.1), names.peek()) {
                (Some(inode), Some(_)) if self.meta(*inode).kind == Kind::Dir => *inode,
                (_, Some(_)) => self.add(Node::Folder(Arc::default())),
                (_, None) => self.add(Node::file(text.as_bytes().into(), true)),
            };
            self.change(folder, vec![(slot, Some(inode))]);
            self.make_durable(1 << (self.unsynced.len() - 1));
            folder = inode;
        }
    }

    pub(super) fn find(&self, from: Inode, rel: &Path) -> Result<Inode, Error> {
        rel.iter().try_fold(from, |at, name| match &self.nodes[at] {
            Node::Folder(entries) => entries.get(name).copied().ok_or(Error::NotFound),
            Node::File { .. } => Err(Error::Unsafe(Hazard::NotAFolder)),
        })
    }

    pub(super) fn entries(&self, folder: Inode) -> &BTreeMap<OsString, Inode> {
        match &self.nodes[folder] {
            Node::Folder(entries) => entries,
            Node::File { .. } => panic!("a file has no entries"),
        }
    }

    pub(super) fn bytes(&self, file: Inode) -> &[u8] {
        match &self.nodes[file] {
            Node::File { bytes, .. } => bytes,
            Node::Folder(_) => panic!("a folder has no bytes"),
        }
    }

    /// Times never change: a file is written only before it gets its place, and no inode is reused.
    pub(super) fn meta(&self, inode: Inode) -> Meta {
        let (kind, size) = match &self.nodes[inode] {
            Node::Folder(_) => (Kind::Dir, 0),
            Node::File { bytes, .. } => (Kind::File, bytes.len() as u64),
        };
        Meta { kind, dev: 1, ino: inode as u64, links: 1, size, mtime_ns: 0, ctime_ns: 0 }
    }

    pub(super) fn make(&mut self, slot: Slot, kind: Kind) -> Result<Inode, Error> {
        if self.entries(slot.0).contains_key(&slot.1) {
            return Err(Error::Exists);
        }
        let inode = self.add(match kind {
            Kind::Dir => Node::Folder(Arc::default()),
            _ => Node::file(Vec::new(), true),
        });
        self.change(slot.0, vec![(slot, Some(inode))]);
        Ok(inode)
    }

    pub(super) fn write(&mut self, file: Inode, at: usize, chunk: &[u8]) {
        let mut bytes = self.bytes(file).to_vec();
        bytes.resize(bytes.len().max(at + chunk.len()), 0);
        bytes[at..at + chunk.len()].copy_from_slice(chunk);
        self.nodes[file] = Node::file(bytes, false);
    }

    pub(super) fn rename(&mut self, from: Slot, to: Slot) -> Result<(), Error> {
        let inode = self.find(from.0, from.1.as_ref())?;
        self.change(to.0, vec![(from, None), (to, Some(inode))]);
        Ok(())
    }

    pub(super) fn exchange(&mut self, from: Slot, to: Slot) -> Result<(), Error> {
        let (ours, theirs) = (self.find(from.0, from.1.as_ref())?, self.find(to.0, to.1.as_ref())?);
        self.change(to.0, vec![(from, Some(theirs)), (to, Some(ours))]);
        Ok(())
    }

    pub(super) fn remove(&mut self, folder: Inode, name: &OsStr, kind: Kind) -> Result<(), Error> {
        let inode = self.find(folder, name.as_ref())?;
        assert_eq!(self.meta(inode).kind, kind, "{name:?}");
        assert!(kind == Kind::File || self.entries(inode).is_empty(), "{name:?}");
        self.change(folder, vec![((folder, name.into()), None)]);
        Ok(())
    }

    pub(super) fn sync(&mut self, inode: Inode) {
        if let Node::File { is_synced, .. } = &mut self.nodes[inode] {
            *is_synced = true;
        }
        let own = self.unsynced.iter().enumerate().filter(|(_, change)| change.folder == inode);
        self.make_durable(own.map(|(at, _)| 1 << at).sum());
    }

    fn add(&mut self, node: Node) -> Inode {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn change(&mut self, folder: Inode, slots: Vec<(Slot, Option<Inode>)>) {
        let undo =
            slots.into_iter().map(|(slot, inode)| (slot.clone(), self.set(slot, inode))).collect();
        self.unsynced.push(Arc::new(Change { folder, undo }));
    }

    /// Gives what the slot held.
    fn set(&mut self, (folder, name): Slot, inode: Option<Inode>) -> Option<Inode> {
        let Node::Folder(entries) = &mut self.nodes[folder] else {
            panic!("a file has no entries");
        };
        match inode {
            Some(inode) => Arc::make_mut(entries).insert(name, inode),
            None => Arc::make_mut(entries).remove(&name),
        }
    }

    /// `changes` has a bit for each of `unsynced`.
    fn make_durable(&mut self, changes: u64) {
        let (durable, mut places) = (self.with_earlier(changes), 0..);
        self.unsynced.retain(|_| durable >> places.next().unwrap() & 1 == 0);
    }

    /// `changes`, and the earlier changes to the same names.
    fn with_earlier(&self, mut changes: u64) -> u64 {
        let mut slots: Vec<&Slot> = Vec::new();
        for (at, change) in self.unsynced.iter().enumerate().rev() {
            let own = change.undo.iter().map(|(slot, _)| slot);
            if changes >> at & 1 == 1 || own.clone().any(|slot| slots.contains(&slot)) {
                changes |= 1 << at;
                slots.extend(own);
            }
        }
        changes
    }

    fn restarted(&self, kept: u64, damage: Damage) -> Self {
        let mut disk = Self { nodes: self.nodes.clone(), unsynced: Vec::new() };
        let lost = self.unsynced.iter().enumerate().rev().filter(|(at, _)| kept >> at & 1 == 0);
        for (slot, inode) in lost.flat_map(|(_, change)| &change.undo) {
            disk.set(slot.clone(), *inode);
        }
        for file in (0..self.nodes.len()).filter(|file| self.nodes[*file].is_dirty()) {
            let mut bytes = self.bytes(file).to_vec();
            let half = bytes.len().div_ceil(2);
            match damage {
                Damage::Empty => bytes.clear(),
                Damage::Holed => bytes[..half].fill(0),
                Damage::None => {}
            }
            disk.nodes[file] = Node::file(bytes, true);
        }
        disk
    }

    /// The tree without its inode numbers, and optionally what is unsynced in it.
    fn describe(&self, with_cache: bool) -> Vec<u8> {
        let (mut text, mut folders) = (Vec::with_capacity(4096), vec![ROOT]);
        while let Some(folder) = folders.pop() {
            for (name, inode) in self.entries(folder) {
                text.extend_from_slice(name.as_bytes());
                match &self.nodes[*inode] {
                    Node::Folder(_) => folders.push(*inode),
                    Node::File { digest, is_synced, .. } => {
                        text.extend_from_slice(&digest.0);
                        text.push(u8::from(with_cache && !is_synced));
                    }
                }
            }
            for change in
                self.unsynced.iter().filter(|change| with_cache && change.folder == folder)
            {
                for ((_, name), before) in &change.undo {
                    text.push(u8::from(before.is_some()));
                    text.extend_from_slice(name.as_bytes());
                }
            }
            text.push(b'/');
        }
        text
    }
}

impl Node {
    fn file(bytes: Vec<u8>, is_synced: bool) -> Self {
        Self::File { digest: hash::of(&bytes), bytes: bytes.into(), is_synced }
    }

    fn is_dirty(&self) -> bool {
        matches!(self, Self::File { is_synced: false, .. })
    }
}

#[test]
fn a_power_loss_drops_and_reorders_only_what_is_unsynced() {
    let outcomes = |disk: &Disk| {
        let names = |disk: &Disk| Vec::from_iter(disk.files().into_keys()).join(" ");
        let mut outcomes: Vec<_> = disk.power_losses().iter().map(names).collect();
        outcomes.sort();
        outcomes
    };
    let mut disk = Disk::new();
    let file = disk.make((ROOT, "a".into()), Kind::File).unwrap();
    disk.make((ROOT, "b".into()), Kind::File).unwrap();
    assert_eq!(outcomes(&disk), ["", "a", "a b", "b"]);

    disk.write(file, 0, b"text");
    disk.sync(ROOT);
    let left: Vec<_> = disk.power_losses().iter().map(|disk| disk.bytes(file).to_vec()).collect();
    assert_eq!(left, [&b""[..], b"\0\0xt", b"text"]);

    disk.sync(file);
    let projects = disk.find(ROOT, "projects".as_ref()).unwrap();
    disk.rename((ROOT, "a".into()), (projects, "c".into())).unwrap();
    disk.sync(ROOT);
    assert_eq!(outcomes(&disk), ["a b", "b projects/c"]);
    disk.sync(projects);
    assert_eq!(outcomes(&disk), ["b projects/c"]);
}
