//! The four folders that the server can reach, its rights in each, and the layers that it needs.

keywords! {
    /// A top folder of the studio. Its keyword is the folder's name.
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

/// What Landlock permits beneath an area.
///
/// Denied everywhere, since no grant holds them: executing, truncating, making a device, device
/// ioctls, ports, and signals or socket connections to other processes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grant {
    /// Read files and list folders.
    Read,
    /// Create, write, rename and remove files and folders.
    Write,
    /// Rename a planted link, FIFO or socket, so that it can be withdrawn from the deliverables.
    ///
    /// Landlock has one right for renaming such a file and for making one. So this is granted
    /// only along with seccomp, which has no call that makes one: either way, none can be made.
    MoveSpecial,
}

impl Area {
    /// The area's rights. `seccomp` says whether the allow-list is in force as well.
    pub fn grants(self, access: Access, seccomp: bool) -> &'static [Grant] {
        match (self, access) {
            (Self::Guidance | Self::Knowledge, _) | (_, Access::ReadOnly) => &[Grant::Read],
            (Self::Projects, _) if seccomp => &[Grant::Read, Grant::Write, Grant::MoveSpecial],
            _ => &[Grant::Read, Grant::Write],
        }
    }

    /// The area's rights during the owner's `import`, a process that serves no client.
    ///
    /// It writes guidance, because an older studio's rules and skills belong there. It moves
    /// nothing special, and beyond the areas it may only read the folder that it imports.
    pub fn import_grants(self) -> &'static [Grant] {
        match self {
            Self::Knowledge => &[Grant::Read],
            Self::Guidance | Self::Projects | Self::Store => &[Grant::Read, Grant::Write],
        }
    }
}

/// The first Landlock ABI that can deny truncation, without which no folder is truly read-only.
pub const STRICT_LANDLOCK_ABI: u32 = 3;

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
    /// There is no Landlock.
    NoLandlock,
    /// Landlock has this ABI, older than [`STRICT_LANDLOCK_ABI`].
    OldLandlock(u32),
    /// There is no seccomp.
    NoSeccomp,
    /// There is no `openat2`.
    NoOpenat2,
}

impl Gap {
    /// What the layer would have prevented.
    pub fn leaves_open(self) -> &'static str {
        match self {
            Self::NoLandlock => "only the server's own checks keep it inside its folders",
            Self::OldLandlock(_) => "a compromised server could empty files that it may only read",
            Self::NoSeccomp => "a compromised server could open sockets and change file modes",
            Self::NoOpenat2 => "a bind mount inside the studio can go unnoticed",
        }
    }
}

/// How far a process is confined.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    /// Every layer is in force.
    Strict,
    /// Linux lacks a layer. Only `--sandbox best-effort` starts.
    Degraded,
    /// The system has no kernel filter for us: lookups through handles are the only guard.
    DescriptorOnly,
}

impl Level {
    /// The name under which it is reported.
    pub fn name(self) -> &'static str {
        match self {
            Self::Strict => "strict",
            Self::Degraded => "degraded",
            Self::DescriptorOnly => "descriptor_only",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Grant::*, *};
    use crate::Keyword;

    const FULL: Layers =
        Layers { linux: true, landlock_abi: Some(3), seccomp: true, openat2: true };

    #[test]
    fn only_projects_and_the_store_are_ever_writable() {
        let all = |access, seccomp| -> Vec<_> {
            Area::ALL.iter().map(|area| area.grants(access, seccomp)).collect()
        };
        let (read, write): (&[_], &[_]) = (&[Read], &[Read, Write]);
        assert_eq!(all(Access::ReadWrite, true), [read, read, &[Read, Write, MoveSpecial], write]);
        assert_eq!(all(Access::ReadWrite, false), [read, read, write, write]);
        assert_eq!(all(Access::ReadOnly, true), [read; 4]);
        assert_eq!(all(Access::ReadOnly, false), [read; 4]);
    }

    #[test]
    fn an_import_also_writes_guidance_but_never_knowledge() {
        let writes = |area: &&Area| area.import_grants() != [Read];
        let written: Vec<_> = Area::ALL.iter().filter(writes).collect();
        assert_eq!(written, [&Area::Guidance, &Area::Projects, &Area::Store]);
    }

    #[test]
    fn strict_needs_every_layer() {
        assert_eq!(FULL.level().name(), "strict");
        assert_eq!(Layers { landlock_abi: Some(4), ..FULL }.level(), Level::Strict);
        assert_eq!(Layers { linux: false, ..FULL }.level().name(), "descriptor_only");
        for (layers, gap, risk) in [
            (Layers { landlock_abi: None, ..FULL }, Gap::NoLandlock, "own checks"),
            (Layers { landlock_abi: Some(2), ..FULL }, Gap::OldLandlock(2), "empty files"),
            (Layers { seccomp: false, ..FULL }, Gap::NoSeccomp, "sockets"),
            (Layers { openat2: false, ..FULL }, Gap::NoOpenat2, "bind mount"),
        ] {
            assert_eq!((layers.gaps(), layers.level().name()), (vec![gap], "degraded"));
            assert!(gap.leaves_open().contains(risk));
        }
    }
}
