//! Changes to a file's bytes, made as they stream past.

use std::io::{self, Read, Write};
use std::ops::Range;

/// Edits that do not overlap.
#[derive(Default)]
pub struct Edits(pub(super) Vec<Edit>);

/// Puts `bytes`, and then so many `zeros`, in the place of a range that is not empty.
pub(super) struct Edit {
    pub(super) range: Range<u64>,
    pub(super) bytes: Vec<u8>,
    pub(super) zeros: u64,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// About how much memory they take.
    pub fn weight(&self) -> usize {
        self.0.iter().map(|edit| size_of::<Edit>() + edit.bytes.len()).sum()
    }

    /// A writer that takes the original file, and gives `out` the edited one.
    pub fn applied_to(&self, out: impl Write) -> impl Write {
        Editor { edits: &self.0, position: 0, out }
    }

    /// Puts them in order. False if two overlap.
    pub(super) fn sort(&mut self) -> bool {
        self.0.sort_by_key(|edit| edit.range.start);
        self.0.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start)
    }
}

struct Editor<'a, W> {
    edits: &'a [Edit],
    position: u64,
    out: W,
}

impl<W: Write> Write for Editor<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let position = self.position;
        let up_to = |end: u64| (end - position).min(bytes.len() as u64) as usize;
        let taken = match self.edits {
            [] => self.out.write(bytes)?,
            [next, ..] if position < next.range.start => {
                self.out.write(&bytes[..up_to(next.range.start)])?
            }
            [edit, later @ ..] => {
                let taken = up_to(edit.range.end);
                if position + taken as u64 == edit.range.end {
                    self.out.write_all(&edit.bytes)?;
                    io::copy(&mut io::repeat(0).take(edit.zeros), &mut self.out)?;
                    self.edits = later;
                }
                taken
            }
        };
        self.position += taken as u64;
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
