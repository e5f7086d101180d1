//! The folders where the client puts what the owner sends. A file there is read by name alone.

use std::path::PathBuf;

use hermes_studio_sandbox::Dir;

pub struct Inbox {
    pub dir: Dir,
    /// The absolute paths by which a caller may name it: as it was given, and its physical path.
    pub paths: Vec<PathBuf>,
}
