//! Keep a program inside the folders that it was given.
//!
//! [`Sandbox`] confines a process in one call. It is built of two halves, each of use alone:
//!
//! - [`Dir`] is a small file system over handles. A path is accepted once, to pin a root. After
//!   that no name can lead out of it: `..`, symbolic links, hard links, mounts and special files
//!   are refused, even while someone else rearranges the tree. It guards a correct program against
//!   hostile names and files, on Linux and macOS, and works on FUSE.
//! - [`confine`] has the Linux kernel enforce the same limits with Landlock and seccomp. It guards
//!   the machine against a program that has been compromised.
//!
//! ```
//! use hermes_studio_sandbox::{Dir, Error, Hazard, Resolver};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().canonicalize()?;
//! let root = Dir::pin(&path, Resolver::best())?;
//!
//! root.replace("greeting", "hello")?;
//! assert_eq!(root.read("greeting")?, b"hello");
//!
//! std::os::unix::fs::symlink("..", path.join("up"))?;
//! assert!(matches!(root.open("../secret"), Err(Error::BadName)));
//! assert!(matches!(root.open("up/secret"), Err(Error::Unsafe(Hazard::Symlink))));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! The example `count_lines` is a whole program with a list of system calls of its own.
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
//! | [`Dir::replace`] | `getrandom`, `openat2`, `fstat`, `write`, `fsync`, `renameat`, `unlinkat` |
//! | [`Dir::add`] | The same, with `renameat2` for `renameat` |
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
mod sandbox;
#[allow(unsafe_code, reason = "the one place for calls that no dependency wraps")]
mod sys;
mod whole;

pub use dir::Dir;
pub use error::{Error, Hazard};
pub use file::File;
pub use meta::{Entry, Kind, Meta};
pub use resolve::Resolver;
pub use sandbox::{Confined, EnterError, Layers, Sandbox};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
