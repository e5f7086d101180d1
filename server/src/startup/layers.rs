//! The policy's tables, as rules for the two kernel filters. It decides nothing itself.

use hermes_studio_policy::Area;
use hermes_studio_policy::areas::Grant;
use hermes_studio_policy::inboxes::{self, InboxGrant};
use hermes_studio_policy::syscalls::{ALLOWED, REFUSED, Situation, Test};
use hermes_studio_sandbox::Dir;
use hermes_studio_sandbox::confine::{Argument, Landlock, Right, Seccomp};

/// The domain for these pinned areas, each with what the policy `grants` it.
pub(crate) fn landlock<'a>(
    areas: &[(Area, &'a Dir)],
    grants: impl Fn(Area) -> &'static [Grant],
) -> Landlock<'a> {
    let mut domain = Landlock::new();
    for &(area, folder) in areas {
        for grant in grants(area) {
            let right = match grant {
                Grant::Read => Right::Read,
                Grant::Write => Right::Write,
                Grant::MoveSpecial => Right::NameSpecial,
            };
            domain = domain.grant(folder, right);
        }
    }
    domain
}

/// Adds what the policy grants an inbox.
pub(crate) fn with_inbox<'a>(domain: Landlock<'a>, inbox: &'a Dir) -> Landlock<'a> {
    inboxes::GRANTS.iter().fold(domain, |domain, grant| match grant {
        InboxGrant::ReadByName => domain.grant(inbox, Right::ReadFile),
    })
}

/// The filter for this situation.
pub(crate) fn seccomp(situation: Situation) -> Seccomp {
    let argument = |&Test { index, mask, value, .. }| Argument { index, mask, value };
    let mut filter = Seccomp::new();
    for row in ALLOWED.iter().filter(|row| row.when.holds(situation)) {
        filter = filter.allow_if(row.name, &row.tests.iter().map(argument).collect::<Vec<_>>());
    }
    REFUSED.iter().fold(filter, |filter, (name, _)| filter.refuse(name))
}
