//! Landlock, through the `landlock` crate.

use std::io;

use ::landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetError, Scope, make_bitflags,
};

use super::{Landlock, Right, process};
use crate::sys;

impl Landlock<'_> {
    /// The kernel's Landlock ABI version, or why there is none.
    pub fn abi() -> io::Result<u32> {
        sys::landlock_abi().map_err(|error| {
            let cause = match error.raw_os_error() {
                Some(libc::EOPNOTSUPP) => "it is built in but not among the kernel's `lsm=` modules",
                Some(libc::ENOSYS) => "the kernel is older than 5.13 or built without it, or a container's filter hides it",
                _ => return error,
            };
            io::Error::new(io::ErrorKind::Unsupported, cause)
        })
    }

    /// Enters the domain, and returns the ABI whose rights are now enforced.
    pub fn enforce(self) -> io::Result<u32> {
        process::require_one_thread()?;
        let version = Self::abi()?.min(self.max_abi.unwrap_or(u32::MAX));
        self.restrict(version)
    }

    /// For a caller that has counted the threads and asked for the version.
    pub(crate) fn restrict(self, version: u32) -> io::Result<u32> {
        // A version newer than the crate's becomes the newest that it knows.
        let abi = ABI::from(i32::try_from(version).unwrap_or(i32::MAX));
        restrict(&self, abi).map_err(io::Error::other)?;
        Ok(abi as u32)
    }
}

/// Asks for exactly what `abi` has, as a hard requirement, so that nothing is dropped silently.
fn restrict(rules: &Landlock, abi: ABI) -> Result<(), RulesetError> {
    let handled = AccessFs::from_all(abi);
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(handled)?;
    let (ports, scopes) = (AccessNet::from_all(abi), Scope::from_all(abi));
    if !ports.is_empty() {
        ruleset = ruleset.handle_access(ports)?;
    }
    if !scopes.is_empty() {
        ruleset = ruleset.scope(scopes)?;
    }
    let mut ruleset = ruleset.create()?;
    for grants in rules.grants.chunk_by(|one, next| std::ptr::eq(one.0, next.0)) {
        let rights = grants.iter().map(|grant| access(grant.1)).collect::<BitFlags<_>>() & handled;
        if !rights.is_empty() {
            ruleset = ruleset.add_rule(PathBeneath::new(&grants[0].0.base.fd, rights))?;
        }
    }
    ruleset.restrict_self().map(drop)
}

fn access(right: Right) -> BitFlags<AccessFs> {
    match right {
        Right::Read => make_bitflags!(AccessFs::{ReadFile | ReadDir}),
        Right::Write => make_bitflags!(AccessFs::{
            WriteFile | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
        }),
        Right::NameSpecial => make_bitflags!(AccessFs::{MakeSym | MakeFifo | MakeSock}),
        Right::Add => make_bitflags!(AccessFs::{MakeReg | MakeDir | Refer}),
        Right::Truncate => AccessFs::Truncate.into(),
        Right::ReadFile => AccessFs::ReadFile.into(),
    }
}
