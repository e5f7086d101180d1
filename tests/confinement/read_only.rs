//! A read-only process asks Landlock for no right to write.
//!
//! Its behaviour cannot show this, because its own checks and seccomp each stop a write earlier.

use crate::{
    command,
    common::{TempStudio, cycle},
    installed::{self, Installed},
};

/// `LANDLOCK_ACCESS_FS_READ_FILE` and `LANDLOCK_ACCESS_FS_READ_DIR`.
const READ: u64 = 1 << 2 | 1 << 3;

#[test]
fn landlock_grants_a_read_only_server_nothing_but_reading() {
    let studio = TempStudio::new();
    let writing = installed::by_server(command(&[], studio.root()));
    assert!(writing.grants.iter().any(|rights| rights & !READ != 0), "no write was seen at all");
    assert_only_reads(&installed::by_server(command(&["--read-only"], studio.root())), "serving");
}

#[test]
fn landlock_grants_the_commands_that_only_look_nothing_but_reading() {
    let studio = TempStudio::new();
    cycle::create(&mut studio.serve(), "p");
    for args in [
        &["status"][..],
        &["history", "p", "brief"],
        &["report", "--out", "-"],
        &["doctor"],
        &["call", "studio_status", "--read-only"],
    ] {
        assert_only_reads(&installed::by_command(command(args, studio.root())), args[0]);
    }
}

#[track_caller]
fn assert_only_reads(installed: &Installed, what: &str) {
    assert_eq!(installed.grants, [READ; 4], "the rights of {what} in the four areas");
}
