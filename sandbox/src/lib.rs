//! A file system over handles, and confinement.
