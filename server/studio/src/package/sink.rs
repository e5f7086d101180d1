//! Keeps the disk's errors away from the ZIP writer, which tries to finish an archive when it is
//! dropped after one, and then prints or panics.

use std::io::{self, Seek, SeekFrom, Write};

/// A new file that seems to take every write. [`Self::finish`] gives the first real error.
pub(super) struct Sink<W> {
    file: io::Result<W>,
    position: u64,
    size: u64,
}

impl<W: Write + Seek> Sink<W> {
    pub(super) fn new(file: W) -> Self {
        Self { file: Ok(file), position: 0, size: 0 }
    }

    pub(super) fn finish(self) -> io::Result<W> {
        self.file
    }

    fn attempt(&mut self, call: impl FnOnce(&mut W) -> io::Result<()>) {
        if let Ok(Err(error)) = self.file.as_mut().map(call) {
            self.file = Err(error);
        }
    }
}

impl<W: Write + Seek> Write for Sink<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|file| file.write_all(bytes));
        self.position += bytes.len() as u64;
        self.size = self.size.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush);
        Ok(())
    }
}

impl<W: Write + Seek> Seek for Sink<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::End(offset) => self.size.saturating_add_signed(offset),
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
        };
        if position != self.position {
            self.attempt(|file| file.seek(SeekFrom::Start(position)).map(drop));
            self.position = position;
        }
        Ok(position)
    }
}
