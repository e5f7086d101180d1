//! Each folder's rights, and the layers that a system needs.

use hermes_studio_policy::Keyword;
use hermes_studio_policy::confine::areas::Right::*;
use hermes_studio_policy::confine::areas::*;

const FULL: Layers = Layers { linux: true, landlock_abi: Some(3), seccomp: true, openat2: true };

const SERVING: Purpose = Purpose::Work(Access::ReadWrite);

fn holders(right: Right, purpose: Purpose, layers: Layers) -> Vec<&'static str> {
    let rules = rules(purpose, layers).into_iter();
    rules.filter(|(_, rights)| rights.contains(&right)).map(|(folder, _)| folder).collect()
}

#[test]
fn only_projects_and_the_store_are_ever_writable() {
    assert_eq!(holders(Write, SERVING, FULL), [&["projects"][..], &REWRITTEN].concat());
    assert_eq!(holders(MoveSpecial, SERVING, FULL), ["projects"]);
    assert!(holders(MoveSpecial, SERVING, Layers { seccomp: false, ..FULL }).is_empty());
    let read_only = rules(Purpose::Work(Access::ReadOnly), FULL);
    assert_eq!(read_only, Vec::from_iter(Area::ALL.iter().map(|it| (it.name(), &[Read][..]))));
}

#[test]
fn no_rule_above_the_history_allows_more_than_adding() {
    for (abi, rights, is_protected) in [(1, Write, false), (2, Add, false), (3, Add, true)] {
        let layers = Layers { landlock_abi: Some(abi), ..FULL };
        for purpose in [SERVING, Purpose::Import] {
            let mut above = rules(purpose, layers);
            above.retain(|(folder, _)| ".hermes/versions".starts_with(folder));
            assert_eq!(above, [(".hermes", &[Read, rights][..])]);
        }
        assert_eq!(layers.protects_history(), is_protected);
    }
    assert!(!Layers { landlock_abi: None, ..FULL }.protects_history());
}

#[test]
fn an_import_also_writes_guidance_but_never_knowledge() {
    let written = [&["guidance", "projects"][..], &REWRITTEN].concat();
    assert_eq!(holders(Write, Purpose::Import, FULL), written);
    assert!(holders(MoveSpecial, Purpose::Import, FULL).is_empty());
}

#[test]
fn only_the_owners_erase_writes_the_history() {
    let written = [&["projects", ".hermes"][..], &REWRITTEN].concat();
    assert_eq!(holders(Write, Purpose::Erase, FULL), written);
    assert!(!holders(Write, SERVING, FULL).contains(&".hermes"));
    assert!(holders(MoveSpecial, Purpose::Erase, FULL).is_empty());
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
