//! Hidden content on its way out.

use crate::authority::question;
use crate::egress::delivery::CANNOT_PACKAGE;
use crate::egress::hidden::{Cleared, Found};
use crate::prelude::*;

/// Clears a package's files, given what was `found` at each path. One that cannot be cleaned stops
/// the package, unless it is among `as_is`. Those need the owner's consent, each time.
pub fn clear(
    project: &impl Facts,
    found: &BTreeMap<String, Found>,
    as_is: &BTreeSet<String>,
    consent: Consent,
) -> Result<Ruling<Cleared>> {
    let hiding = found.iter().filter(|(_, found)| **found != Found::default());
    let (untouched, cleaned): (Vec<_>, Vec<_>) = hiding.partition(|it| as_is.contains(it.0));
    let blockers = cleaned.into_iter().filter_map(|(path, found)| found.blocker(path));
    Refusal::if_blocked(CANNOT_PACKAGE, blockers)?;
    let cleared = Cleared(untouched.iter().map(|it| it.0.clone()).collect());
    if untouched.is_empty() {
        return Ok(Ruling::Permit(cleared));
    }
    consent.always().require(|| question::about_as_is(project, &untouched), cleared)
}
