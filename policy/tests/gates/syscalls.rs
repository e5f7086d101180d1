//! The allow-list of system calls.

use hermes_studio_policy::Access;
use hermes_studio_policy::confine::syscalls::{ALLOWED, Situation};

const SERVING: Situation = Situation { sealed: true, access: Access::ReadWrite, openat2: true };

fn names(situation: Situation) -> Vec<&'static str> {
    let rows = ALLOWED.iter().filter(|row| row.when.holds(situation));
    rows.map(|row| row.name).collect()
}

fn only_in(these: Situation, not_those: Situation) -> Vec<&'static str> {
    let those = names(not_those);
    names(these).into_iter().filter(|name| !those.contains(name)).collect()
}

#[test]
fn a_sealed_server_has_at_most_26_calls() {
    assert!((20..=26).contains(&names(SERVING).len()));
}

#[test]
fn each_situation_changes_only_its_own_rows() {
    let read_only = Situation { access: Access::ReadOnly, ..SERVING };
    assert_eq!(only_in(SERVING, read_only), ["mkdirat", "renameat", "renameat2", "unlinkat"]);
    let walking = Situation { openat2: false, ..SERVING };
    assert_eq!(only_in(SERVING, walking), ["openat2"]);
    assert_eq!(only_in(walking, SERVING), ["openat"]);
    let starting = Situation { sealed: false, ..SERVING };
    assert!(only_in(SERVING, starting).is_empty());
    assert!(
        ["clone", "prctl", "seccomp"].iter().all(|name| only_in(starting, SERVING).contains(name))
    );
}

/// `Right::MoveSpecial` rests on this.
#[test]
fn no_row_can_make_a_link_fifo_or_socket() {
    let makers = ["symlink", "symlinkat", "link", "linkat", "mknod", "mknodat", "bind"];
    assert!(ALLOWED.iter().all(|row| !makers.contains(&row.name)));
    for row in ALLOWED.iter().filter(|row| row.name == "renameat2") {
        let tests = Vec::from_iter(row.tests.iter().map(|it| (it.index, it.mask, it.value)));
        assert_eq!(tests, [(4, u32::MAX, 2)], "any flag but RENAME_EXCHANGE");
    }
}
