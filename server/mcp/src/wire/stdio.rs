//! Reading stdin and writing stdout. Nothing else in the server touches stdin or stdout.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

use serde::Serialize;

/// Standard input, read as if it blocked even where the parent made it non-blocking.
pub(super) struct Input;

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        retry_until_ready(|| io::stdin().read(buffer))
    }
}

/// Writes one whole line, and blocks for as long as the client does not read.
pub(super) fn send(message: &impl Serialize) -> io::Result<()> {
    let mut line = Vec::with_capacity(16 << 10);
    serde_json::to_writer(&mut line, message)?;
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    let mut rest = line.as_slice();
    while !rest.is_empty() {
        match retry_until_ready(|| stdout.write(rest))? {
            0 => return Err(ErrorKind::WriteZero.into()),
            written => rest = &rest[written..],
        }
    }
    retry_until_ready(|| stdout.flush())
}

/// Repeats a call that a signal interrupted or that would block.
fn retry_until_ready<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                std::thread::sleep(Duration::from_millis(2));
            }
            outcome => return outcome,
        }
    }
}
