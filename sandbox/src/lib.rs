//! Keep a program inside the folders that it was given.
//!
//! The crate has two halves, each of use without the other:
//!
//! - [`Dir`] is a small file system over handles. A path is accepted once, to pin a root. After
//!   that no name can lead out of it: `..`, symbolic links, hard links, mounts and special files
//!   are refused, even while someone else rearranges the tree. It guards a correct program against
//!   hostile names and files, on Linux and macOS, and works on FUSE.
//! - [`confine`] has the Linux kernel enforce the same limits with Landlock and seccomp. It guards
//!   the machine against a program that has been compromised.
//!
//! ```
//! use std::io::Write;
//!
//! use hermes_studio_sandbox::{Dir, Error, Hazard, Resolver};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().canonicalize()?;
//! let root = Dir::pin(&path, Resolver::best())?;
//!
//! // Replace a file atomically and durably.
//! let mut draft = root.create("draft")?;
//! draft.write_all(b"hello")?;
//! draft.sync()?;
//! root.rename("draft", &root, "greeting")?;
//! root.sync()?;
//!
//! assert_eq!(root.read("greeting")?, b"hello");
//!
//! std::os::unix::fs::symlink("..", path.join("up"))?;
//! assert!(matches!(root.open("../secret"), Err(Error::BadName)));
//! assert!(matches!(root.open("up/secret"), Err(Error::Unsafe(Hazard::Symlink))));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! The example `count_lines` is a whole program under every layer.
//!
//! # System calls
//!
//! What an allow-list needs for each call on Linux, besides `close`. With
//! [`Resolver::Walk`], read `openat` and `fstat` for `openat2`.
//!
//! | Call | Needs |
//! |---|---|
//! | [`Dir::open_dir`], [`Dir::reopen`] | `openat2` |
//! | [`Dir::open`], [`Dir::create`], [`Dir::stat`] | `openat2`, `fstat` |
//! | [`Dir::read`] | `openat2`, `fstat`, `read` |
//! | [`Dir::create_dir_all`] | `openat2`; `mkdirat` if a folder is missing |
//! | [`Dir::meta`] | `fstat` |
//! | [`Dir::list`] | `getdents64`; `lseek` after an earlier `list` or `as_fd` |
//! | [`Dir::make_dir`], [`Dir::rename`] | `mkdirat`, `renameat` |
//! | [`Dir::exchange`] | `renameat2` with `RENAME_EXCHANGE` |
//! | [`Dir::remove_file`], [`Dir::remove_dir`] | `unlinkat` |
//! | [`Dir::sync`], [`File::sync`], [`Dir::try_lock`] | `fsync`, `flock` |
//! | [`File`]'s `Read`, `Write`, `Seek` | `read`, `write`, `lseek` |

#![warn(missing_docs)]

pub mod confine;
mod dir;
mod error;
mod file;
mod meta;
mod platform;
mod resolve;
mod root;
#[allow(unsafe_code, reason = "the one place for calls that no dependency wraps")]
mod sys;

pub use dir::Dir;
pub use error::{Error, Hazard};
pub use file::File;
pub use meta::{Entry, Kind, Meta};
pub use resolve::Resolver;
