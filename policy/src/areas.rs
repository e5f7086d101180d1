//! The four folders that the server can reach.

words! {
    /// A top folder of the studio. Its word is the folder's name.
    Area { Guidance = "guidance", Knowledge = "knowledge", Projects = "projects", Store = ".hermes" }
}

/// Whether the process may change the studio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The default.
    ReadWrite,
    /// `--read-only`: nothing is created, changed or recovered.
    ReadOnly,
}
