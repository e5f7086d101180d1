//! A file system over handles, and confinement.

pub mod confine;
mod dir;
mod error;
mod file;
mod meta;
mod platform;
mod resolve;
mod root;

pub use dir::Dir;
pub use error::{Error, Hazard};
pub use file::File;
pub use meta::{Entry, Kind, Meta};
pub use resolve::Resolver;
