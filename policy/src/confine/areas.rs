//! The four folders that the server can reach, its rights in each, and the layers that it needs.

use crate::Keyword;

keywords! {
    /// A top folder of the studio. Its keyword is the folder's name.
    Area { Guidance = "guidance", Knowledge = "knowledge", Projects = "projects", Store = ".hermes" }
}

/// Whether the process may change the studio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadWrite,
    /// `--read-only`: nothing is created, changed or recovered.
    ReadOnly,
}

/// What Landlock permits beneath a folder. Rights add up along a path.
///
/// Denied everywhere, since no right holds them: executing, truncating, making a device, device
/// ioctls, ports, and signals or socket connections to other processes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Right {
    /// Read files and list folders.
    Read,
    /// Make folders, and move finished files in. What is there can never be changed, replaced,
    /// renamed or removed. This is all that the history in `.hermes/versions/` allows.
    Add,
    /// Create, write, rename and remove files and folders.
    Write,
    /// Rename a planted link, FIFO or socket, so that it can be withdrawn from the deliverables.
    ///
    /// Landlock has one right for renaming such a file and for making one. So this is granted
    /// only along with seccomp, which has no call that makes one: either way, none can be made.
    MoveSpecial,
}

/// What a process is started for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Serving, or any of the owner's commands but these two.
    Work(Access),
    /// The owner's `import`, which serves no client. It also writes guidance, because an older
    /// studio's rules and skills belong there, and reads the folder that it imports.
    Import,
    /// The owner's `erase --yes`, which serves no client. It alone may delete from the history,
    /// because a secret that was sent by mistake has to be able to leave the disk.
    Erase,
}

impl Purpose {
    /// Whether a process with this purpose may change the studio.
    pub fn access(self) -> Access {
        if let Self::Work(access) = self { access } else { Access::ReadWrite }
    }
}

/// The folders of `.hermes/` whose files are replaced and removed. Each needs a rule of its own,
/// since a right on `.hermes/` would hold for the history too.
pub const REWRITTEN: [&str; 3] = [".hermes/journal", ".hermes/memory", ".hermes/library"];

/// Every folder that has a rule, by its path from the studio's root, with its rights.
pub fn rules(purpose: Purpose, layers: Layers) -> Vec<(&'static str, &'static [Right])> {
    use Right::{Add, MoveSpecial, Read, Write};

    let writes = purpose.access() == Access::ReadWrite;
    let rights = |area| -> &[Right] {
        match area {
            _ if !writes => &[Read],
            Area::Guidance if purpose == Purpose::Import => &[Read, Write],
            Area::Guidance | Area::Knowledge => &[Read],
            Area::Projects if layers.seccomp && matches!(purpose, Purpose::Work(_)) => {
                &[Read, Write, MoveSpecial]
            }
            Area::Store if purpose == Purpose::Erase => &[Read, Write],
            // ABI 1 lets no file move between folders, so a version has to be written in place.
            Area::Store if layers.landlock_abi != Some(1) => &[Read, Add],
            Area::Projects | Area::Store => &[Read, Write],
        }
    };
    let mut rules: Vec<_> = Area::ALL.iter().map(|&area| (area.name(), rights(area))).collect();
    if writes {
        rules.extend(REWRITTEN.map(|folder| (folder, &[Read, Write][..])));
    }
    rules
}

/// The first Landlock ABI that can deny truncation, without which no folder is truly read-only.
pub const STRICT_LANDLOCK_ABI: u32 = 3;

/// Whether an owner's command refuses a kernel with a gap, unless it is told otherwise.
///
/// One that only reads serves no client and is not given the calls that change files, so it runs
/// under whatever the kernel has. The server always refuses.
pub fn command_needs_strict(access: Access) -> bool {
    access == Access::ReadWrite
}

/// The layers that a system offers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layers {
    /// Whether it is Linux. No other system has any of the rest.
    pub linux: bool,
    /// Landlock's ABI version, if there is Landlock.
    pub landlock_abi: Option<u32>,
    /// Whether a seccomp filter can be installed.
    pub seccomp: bool,
    /// Whether `openat2` works.
    pub openat2: bool,
}

impl Layers {
    /// What is lacking for [`Level::Strict`].
    pub fn gaps(self) -> Vec<Gap> {
        let landlock = match self.landlock_abi {
            None => Some(Gap::NoLandlock),
            Some(abi) => (abi < STRICT_LANDLOCK_ABI).then_some(Gap::OldLandlock(abi)),
        };
        let seccomp = (!self.seccomp).then_some(Gap::NoSeccomp);
        let openat2 = (!self.openat2).then_some(Gap::NoOpenat2);
        [landlock, seccomp, openat2].into_iter().flatten().collect()
    }

    /// Whether the kernel keeps the history append-only. Before ABI 3 a version can be emptied.
    pub fn protects_history(self) -> bool {
        self.landlock_abi.is_some_and(|abi| abi >= STRICT_LANDLOCK_ABI)
    }

    /// How far these layers confine a process.
    pub fn level(self) -> Level {
        match (self.linux, self.gaps().is_empty()) {
            (true, true) => Level::Strict,
            (true, false) => Level::Degraded,
            (false, _) => Level::DescriptorOnly,
        }
    }
}

/// A layer that is lacking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    NoLandlock,
    /// Landlock has this ABI, older than [`STRICT_LANDLOCK_ABI`].
    OldLandlock(u32),
    NoSeccomp,
    NoOpenat2,
}

impl Gap {
    /// What the layer would have prevented.
    pub fn leaves_open(self) -> &'static str {
        match self {
            Self::NoLandlock => "only the server's own checks keep it inside its folders",
            Self::OldLandlock(_) => {
                "a compromised server could empty files that it may only read, and the history"
            }
            Self::NoSeccomp => "a compromised server could open sockets and change file modes",
            Self::NoOpenat2 => "a bind mount inside the studio can go unnoticed",
        }
    }
}

keywords! {
    /// How far a process is confined. Under `strict` every layer is in force. Under `degraded` Linux
    /// lacks one, and only `--sandbox best-effort` starts. Under `descriptor_only` the system has no
    /// kernel filter for us: lookups through handles are the only guard.
    Level { Strict = "strict", Degraded = "degraded", DescriptorOnly = "descriptor_only" }
}
