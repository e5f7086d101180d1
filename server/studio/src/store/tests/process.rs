//! One process's run on the simulated disk: its handles, and what befalls each of its calls.

use std::any::Any;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::panic::Location;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hermes_studio_policy::Writable;
use hermes_studio_policy::gates::facts::Settings;
use hermes_studio_sandbox::{Entry, Error, Hazard, Kind, Meta};

use super::disk::{Disk, Inode, ROOT};
use crate::disk::{Dir, File, Folder, Stream};
use crate::store::Store;

/// A line of the store that asks for a sync.
pub(super) type Site = (&'static str, u32);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Kernel {
    /// Renames cannot cross folders, as under Landlock ABI 1.
    pub(super) is_old: bool,
    /// The sync that is asked for here does nothing.
    pub(super) skips: Option<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Call {
    Look,
    Open,
    Read,
    Make,
    Write,
    Rename,
    Remove,
    Sync,
}

/// What happens at a step, the steps being counted from 0.
#[derive(Clone, Debug)]
pub(super) enum Event {
    /// EIO, once.
    Glitch(usize),
    /// EIO, once, from a call that took effect all the same.
    LateGlitch(usize),
    /// EIO from every call from here on.
    Broken(usize),
    /// ENOSPC from here on, wherever room may be needed.
    Full(usize),
    /// EPERM, once.
    Denied(usize),
    /// An editor saves this file with this text just before the step.
    Edit(usize, String, String),
}

pub(super) struct State {
    pub(super) disk: Disk,
    pub(super) events: Vec<Event>,
    pub(super) calls: Vec<Call>,
    /// The disk after each step that changed it. Death at any other step leaves one of these.
    pub(super) trail: Vec<Disk>,
    pub(super) syncs: BTreeSet<Site>,
    /// Whether it has the rights of the owner's `erase`.
    pub(super) is_owner: bool,
    kernel: Kernel,
}

#[derive(Clone)]
pub(super) struct Process(Arc<Mutex<State>>);

#[derive(Clone)]
struct Handle {
    process: Process,
    inode: Inode,
    position: u64,
}

impl Call {
    pub(super) fn changes(self) -> bool {
        !matches!(self, Self::Look | Self::Open | Self::Read)
    }
}

impl Process {
    pub(super) fn new(disk: &Disk, kernel: Kernel) -> Self {
        let (events, calls, trail, syncs) = Default::default();
        let disk = disk.clone();
        Self(Arc::new(Mutex::new(State {
            is_owner: false,
            disk,
            events,
            calls,
            trail,
            syncs,
            kernel,
        })))
    }

    pub(super) fn store(&self, settings: Settings, writable: Option<Writable>) -> Store {
        let top = |name: &str| {
            let inode = self.state().disk.find(ROOT, name.as_ref()).unwrap();
            Some(self.handle(inode) as Dir)
        };
        Store::new(top("projects"), top(".hermes"), settings, writable)
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn handle(&self, inode: Inode) -> Box<Handle> {
        Box::new(Handle { process: self.clone(), inode, position: 0 })
    }

    fn step<T>(
        &self,
        call: Call,
        act: impl FnOnce(&mut Disk) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let state = &mut *self.state();
        let (now, mut is_late) = (state.calls.len(), false);
        let broken = || Err(io::Error::other("Input/output error").into());
        state.calls.push(call);
        for event in &state.events {
            match event {
                Event::Glitch(at) if now == *at => return broken(),
                Event::LateGlitch(at) if now == *at => is_late = true,
                Event::Broken(at) if now >= *at => return broken(),
                Event::Full(at) if now >= *at && call.changes() && call != Call::Remove => {
                    return Err(io::Error::from(ErrorKind::StorageFull).into());
                }
                Event::Denied(at) if now == *at => {
                    return Err(io::Error::from(ErrorKind::PermissionDenied).into());
                }
                Event::Edit(at, path, text) if now == *at => state.disk.edit(path, text),
                _ => {}
            }
        }
        let is_destructive =
            matches!(call, Call::Rename | Call::Remove) && !state.kernel.is_old && !state.is_owner;
        let history = is_destructive.then(|| state.disk.history());
        let outcome = act(&mut state.disk);
        if let Some(history) = history {
            assert!(history.is_subset(&state.disk.history()), "Landlock would have refused this");
        }
        if call.changes() {
            state.trail.push(state.disk.clone());
        }
        if is_late { broken() } else { outcome }
    }
}

impl Handle {
    fn reach(&self, rel: &Path, call: Call, kind: Kind) -> Result<Box<Self>, Error> {
        let inode = self.process.step(call, |disk| {
            let inode = disk.find(self.inode, rel)?;
            match disk.meta(inode).kind {
                found if found == kind => Ok(inode),
                Kind::Dir => Err(Error::Unsafe(Hazard::NotAFile)),
                _ => Err(Error::Unsafe(Hazard::NotAFolder)),
            }
        })?;
        Ok(self.process.handle(inode))
    }

    fn sync_for(&self, caller: &'static Location<'static>) -> Result<(), Error> {
        let site = (caller.file(), caller.line());
        self.process.state().syncs.insert(site);
        let is_skipped = self.process.state().kernel.skips == Some(site);
        self.process.step(Call::Sync, |disk| {
            if !is_skipped {
                disk.sync(self.inode);
            }
            Ok(())
        })
    }

    /// Runs `act` on the file's bytes, from this handle's position.
    fn cursor<T>(
        &mut self,
        act: impl FnOnce(&mut Cursor<&[u8]>) -> io::Result<T>,
    ) -> io::Result<T> {
        let outcome = self.process.step(Call::Read, |disk| {
            let mut cursor = Cursor::new(disk.bytes(self.inode));
            cursor.set_position(self.position);
            let outcome = act(&mut cursor)?;
            self.position = cursor.position();
            Ok(outcome)
        });
        outcome.map_err(io::Error::other)
    }
}

impl Folder for Handle {
    fn open_dir(&self, rel: &Path) -> Result<Dir, Error> {
        Ok(self.reach(rel, Call::Look, Kind::Dir)?)
    }
    fn reopen(&self) -> Result<Dir, Error> {
        self.open_dir("".as_ref())
    }
    fn stat(&self, rel: &Path) -> Result<Meta, Error> {
        self.process.step(Call::Look, |disk| Ok(disk.meta(disk.find(self.inode, rel)?)))
    }
    fn owner_and_mode(&self) -> Result<(u32, u32), Error> {
        Ok((0, 0o700))
    }
    fn list(&self) -> Result<Vec<Entry>, Error> {
        self.process.step(Call::Look, |disk| {
            let entry = |(name, inode): (&std::ffi::OsString, &Inode)| Entry {
                name: name.clone(),
                kind: Some(disk.meta(*inode).kind),
            };
            Ok(disk.entries(self.inode).iter().map(entry).collect())
        })
    }
    fn open(&self, rel: &Path) -> Result<File, Error> {
        Ok(self.reach(rel, Call::Open, Kind::File)?)
    }
    fn create(&self, name: &OsStr) -> Result<File, Error> {
        let make = |disk: &mut Disk| disk.make((self.inode, name.into()), Kind::File);
        Ok(self.process.handle(self.process.step(Call::Make, make)?))
    }
    fn make_dir(&self, name: &OsStr) -> Result<(), Error> {
        let make = |disk: &mut Disk| disk.make((self.inode, name.into()), Kind::Dir);
        self.process.step(Call::Make, make).map(drop)
    }
    fn rename(&self, name: &OsStr, to: &dyn Folder, to_name: &OsStr) -> Result<(), Error> {
        let to = (to as &dyn Any).downcast_ref::<Self>().unwrap().inode;
        let is_refused = self.process.state().kernel.is_old && to != self.inode;
        self.process.step(Call::Rename, |disk| match is_refused {
            true => Err(Error::CrossFolder),
            false => disk.rename((self.inode, name.into()), (to, to_name.into())),
        })
    }
    fn exchange(&self, name: &OsStr, with: &dyn Folder, other: &OsStr) -> Result<(), Error> {
        let with = (with as &dyn Any).downcast_ref::<Self>().unwrap().inode;
        let is_refused = self.process.state().kernel.is_old && with != self.inode;
        self.process.step(Call::Rename, |disk| match is_refused {
            true => Err(Error::CrossFolder),
            false => disk.exchange((self.inode, name.into()), (with, other.into())),
        })
    }
    fn remove_file(&self, name: &OsStr) -> Result<(), Error> {
        self.process.step(Call::Remove, |disk| disk.remove(self.inode, name, Kind::File))
    }
    fn remove_dir(&self, name: &OsStr) -> Result<(), Error> {
        self.process.step(Call::Remove, |disk| disk.remove(self.inode, name, Kind::Dir))
    }
    fn sync(&self) -> Result<(), Error> {
        self.sync_for(Location::caller())
    }
    /// One process runs at a time here. The tests of the real binary contend for locks.
    fn try_lock(&self, _: bool) -> Result<bool, Error> {
        self.process.step(Call::Look, |_| Ok(true))
    }
}

impl Stream for Handle {
    fn meta(&self) -> Meta {
        self.process.state().disk.meta(self.inode)
    }
    fn sync(&self) -> Result<(), Error> {
        self.sync_for(Location::caller())
    }
}

impl Read for Handle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cursor(|cursor| cursor.read(buffer))
    }
}

impl Seek for Handle {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cursor(|cursor| cursor.seek(to))
    }
}

impl Write for Handle {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        let written = self.process.step(Call::Write, |disk| {
            disk.write(self.inode, self.position as usize, chunk);
            self.position += chunk.len() as u64;
            Ok(chunk.len())
        });
        written.map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
