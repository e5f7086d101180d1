//! The policy's tables, as rules for the kernel. It decides nothing itself.

use hermes_studio_core::limits;
use hermes_studio_policy::confine::areas::{self, Layers, Purpose};
use hermes_studio_policy::confine::inboxes::{self, InboxGrant};
use hermes_studio_policy::confine::syscalls::{ALLOWED, REFUSED, Situation, Test};
use hermes_studio_sandbox::confine::{Argument, Landlock, Limits, Right, Seccomp};
use hermes_studio_sandbox::{Dir, Sandbox};

/// The process's resource limits.
pub const LIMITS: Limits = Limits {
    file_bytes: limits::PROCESS_FILE_BYTES,
    descriptors: limits::PROCESS_DESCRIPTORS,
    memory_bytes: limits::PROCESS_MEMORY_BYTES,
};

/// The whole sandbox: this domain, the filter for this situation, and the limits.
pub fn sandbox(domain: Landlock<'_>, situation: Situation) -> Sandbox<'_> {
    Sandbox::with_rules(domain, seccomp(situation)).limits(LIMITS)
}

/// The domain with the policy's rule for each folder that `pinned` finds by its path.
pub fn landlock<'a>(
    purpose: Purpose,
    layers: Layers,
    pinned: impl Fn(&str) -> Option<&'a Dir>,
) -> Landlock<'a> {
    let mut domain = Landlock::new();
    for (path, rights) in areas::rules(purpose, layers) {
        let Some(folder) = pinned(path) else { continue };
        for right in rights {
            let right = match right {
                areas::Right::Read => Right::Read,
                areas::Right::Add => Right::Add,
                areas::Right::Write => Right::Write,
                areas::Right::MoveSpecial => Right::NameSpecial,
            };
            domain = domain.grant(folder, right);
        }
    }
    domain
}

/// Adds what the policy grants an inbox.
pub fn with_inbox<'a>(domain: Landlock<'a>, inbox: &'a Dir) -> Landlock<'a> {
    inboxes::GRANTS.iter().fold(domain, |domain, grant| match grant {
        InboxGrant::ReadByName => domain.grant(inbox, Right::ReadFile),
    })
}

/// The filter for this situation.
pub fn seccomp(situation: Situation) -> Seccomp {
    let argument = |&Test { index, mask, value, .. }| Argument { index, mask, value };
    let mut filter = Seccomp::new();
    for row in ALLOWED.iter().filter(|row| row.when.holds(situation)) {
        filter = filter.allow_if(row.name, &row.tests.iter().map(argument).collect::<Vec<_>>());
    }
    REFUSED.iter().fold(filter, |filter, (name, _)| filter.refuse(name))
}
