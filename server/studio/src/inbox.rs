//! The folders where the client puts what the owner sends. A file there is read by name alone.

use hermes_studio_policy::confine::uploads;
use hermes_studio_sandbox::{Dir, Error, File, Meta};

use crate::clock;
use crate::disk::{At, found};
use crate::prelude::*;

/// A file that changed less than this long ago may still be being written.
const QUIET_NS: i128 = 250_000_000;

pub struct Inbox {
    pub dir: Dir,
    /// The absolute paths by which a caller may name it: as it was given, and its physical path.
    pub paths: Vec<PathBuf>,
}

/// A file in an inbox.
pub(crate) struct Upload<'a> {
    inbox: &'a Dir,
    /// Its path beneath the inbox.
    pub(crate) rel: PathBuf,
    /// Its path as the caller gave it.
    pub(crate) source: &'a str,
}

impl<'a> Upload<'a> {
    pub(crate) fn find(inboxes: &'a [Inbox], source: &'a str) -> Result<Self> {
        let names = |inbox: &'a Inbox| inbox.paths.iter().map(|path| (path.as_path(), &inbox.dir));
        let (inbox, rel) = uploads::locate(source, inboxes.iter().flat_map(names))?;
        Ok(Self { inbox, rel, source })
    }

    /// Opens the file. One that may still be growing is `busy`, so the call is soon run again.
    pub(crate) fn open(&self) -> Result<File> {
        let again = "Ask the owner to send the file again.";
        let file = match self.inbox.open(&self.rel) {
            Err(Error::NotFound) => {
                let message = format!(
                    "There is no file {}. Hermes removes uploads after a day.",
                    self.source
                );
                return Err(Refusal::new(Code::NotFound, message, again));
            }
            opened => opened.at(self.source).map_err(|refusal| match refusal.code {
                Code::UnsafePath => Refusal::new(
                    refusal.code,
                    refusal.message,
                    format!("Only a plain file is taken. {again}"),
                ),
                _ => refusal,
            })?,
        };
        if (0..QUIET_NS).contains(&(clock::now_ns() - file.meta().ctime_ns)) {
            let message = format!("{} is still being written. Nothing was added.", self.source);
            return Err(Refusal::new(
                Code::Busy,
                message,
                "Repeat the call once it has arrived whole.",
            ));
        }
        Ok(file)
    }

    /// Refuses a copy of `bytes` bytes unless the file is still as it was when it was `opened`.
    pub(crate) fn check_unchanged(&self, opened: Meta, bytes: u64) -> Result<()> {
        let now = found(self.inbox.stat(&self.rel)).at(self.source)?;
        if now == Some(opened) && bytes == opened.size {
            return Ok(());
        }
        Err(Refusal::new(
            Code::Conflict,
            format!(
                "{} was changed, replaced or removed while it was copied. Nothing was added.",
                self.source
            ),
            "Repeat the call. If that fails too, ask the owner to send the file again.",
        ))
    }
}
