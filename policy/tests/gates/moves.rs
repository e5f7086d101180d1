//! Moves between `deliverables/` and `withheld/`.

use hermes_studio_policy::gates::permit::{Change, Permit};
use hermes_studio_policy::{Code, Result, gates, hash};

use crate::project::Project;
use crate::{conflicts, refused, stale};

const SHOWN: &str = "deliverables/x/a.png";
const HELD: &str = "withheld/y/b.png";

fn relocate(project: &Project, from: &str, to: &str) -> Result<Permit> {
    gates::relocate(project, from.as_ref(), to.as_ref(), &project.seen())
}

#[test]
fn a_move_overwrites_nothing() {
    let project = Project::with(&[SHOWN, HELD, "deliverables/и\u{306}.png"]);
    assert!(relocate(&project, HELD, "deliverables/b.png").is_ok());
    for (from, to) in
        [(SHOWN, HELD), (HELD, SHOWN), (HELD, "deliverables/x"), (HELD, "deliverables/й.png")]
    {
        refused(relocate(&project, from, to), Code::AlreadyExists, to);
    }
    conflicts(&project, gates::relocate(&project, SHOWN.as_ref(), HELD.as_ref(), &stale()));
}

#[test]
fn a_file_moves_only_between_deliverables_and_withheld() {
    let project = Project::with(&[SHOWN, HELD]);
    for (from, to) in [
        (SHOWN, "deliverables/c.png"),
        (HELD, "withheld/c.png"),
        (SHOWN, "qa.json"),
        (HELD, "qa.json"),
        ("brief.md", "withheld/c.md"),
        ("brief.md", "deliverables/c.md"),
    ] {
        refused(relocate(&project, from, to), Code::Internal, "moves only between");
    }
}

#[test]
fn the_permit_names_both_ends_and_the_bytes_that_move() {
    let project = Project::with(&[SHOWN, HELD, "deliverables/x.png", "withheld/y.png"]);
    for (from, to, name, text) in [
        ("deliverables/x", "withheld/x", SHOWN, SHOWN),
        ("withheld/y", "deliverables/y", "deliverables/y/b.png", HELD),
    ] {
        let files = hash::of_list([(name, hash::of(text))]);
        assert_eq!(
            project.changes(relocate(&project, from, to).unwrap()),
            [Change::Move { from: from.into(), to: to.into(), files }]
        );
    }
}
