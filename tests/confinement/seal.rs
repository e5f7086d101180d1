//! The seal takes away the calls that start threads.
//!
//! The real binary never tries them again. So its filters are recorded, and a child of the test
//! installs the same ones and makes each call.

use libc::{c_long, sock_filter};

use crate::{
    command,
    common::{TempStudio, cycle::whole_cycle},
    installed::{self, Installed},
};

/// Each call, with a first argument that the first filter allows. The other arguments are 0, so
/// the kernel finds the call invalid or has nothing to do.
const STARTING_CALLS: [(&str, c_long, c_long); 8] = [
    ("clone", libc::SYS_clone, libc::CLONE_THREAD as c_long),
    ("rseq", libc::SYS_rseq, 0),
    ("rt_sigaction", libc::SYS_rt_sigaction, 0),
    ("rt_sigprocmask", libc::SYS_rt_sigprocmask, 0),
    ("sigaltstack", libc::SYS_sigaltstack, 0),
    ("sched_getaffinity", libc::SYS_sched_getaffinity, 0),
    ("prctl", libc::SYS_prctl, libc::PR_SET_NAME as c_long),
    ("seccomp", libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER as c_long),
];

#[test]
fn the_seal_takes_the_thread_calls_from_the_server() {
    let studio = TempStudio::new();
    for args in [&[][..], &["--read-only"]] {
        assert_sealed(&installed::by_server(command(args, studio.root())), "the server");
    }
}

#[test]
fn the_seal_takes_the_thread_calls_from_the_owners_commands() {
    let (studio, old) = (TempStudio::new(), TempStudio::new());
    let package = whole_cycle(&mut studio.serve(), "p");
    old.write("q/deliverables/1.png", "1");
    for args in [
        &["status"][..],
        &["history", "p", "brief"],
        &["budget", "set-cap", "p", "1"],
        &["call", "studio_status"],
        &["report", "--out", "-"],
        &["verify", package.to_str().unwrap()],
        &["import", old.root().to_str().unwrap()],
        &["doctor"],
    ] {
        assert_sealed(&installed::by_command(command(args, studio.root())), args[0]);
    }
}

/// Dynamically linked musl makes this call as it starts a thread, and ignores an error.
#[test]
fn membarrier_is_refused_and_does_not_kill() {
    let studio = TempStudio::new();
    let installed = installed::by_server(command(&[], studio.root()));
    assert_eq!(outcome(&installed.filters[..1], libc::SYS_membarrier, 0), Outcome::Refused);
}

#[derive(Debug, PartialEq)]
enum Outcome {
    ReachedKernel,
    /// With `ENOSYS`.
    Refused,
    Killed,
}

#[track_caller]
fn assert_sealed(installed: &Installed, what: &str) {
    let allowed = |filters| -> Vec<_> {
        let calls = STARTING_CALLS
            .iter()
            .filter(|call| outcome(filters, call.1, call.2) == Outcome::ReachedKernel);
        calls.map(|call| call.0).collect()
    };
    // The first filter is that of the start. It shows that an allowed call is recognised.
    assert_eq!(allowed(&installed.filters[..1]), STARTING_CALLS.map(|call| call.0), "{what}");
    assert_eq!(allowed(&installed.filters), [""; 0], "{what} can still make these calls");
}

/// What happens when a process with these filters makes the call.
fn outcome(filters: &[Vec<sock_filter>], number: c_long, argument: c_long) -> Outcome {
    const REFUSED: i32 = 1;
    const NOT_INSTALLED: i32 = 2;
    let mut status = 0;
    // SAFETY: the child makes only system calls before it exits, and the filters outlive them.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::prctl(libc::PR_SET_DUMPABLE, 0, 0, 0, 0);
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
            for filter in filters {
                let (len, filter) = (filter.len() as u16, filter.as_ptr().cast_mut());
                let (mode, program) =
                    (libc::SECCOMP_SET_MODE_FILTER, libc::sock_fprog { len, filter });
                if libc::syscall(libc::SYS_seccomp, mode, 0, &raw const program) != 0 {
                    libc::_exit(NOT_INSTALLED);
                }
            }
            let zero: c_long = 0;
            let failed = libc::syscall(number, argument, zero, zero, zero, zero) < 0;
            let refused = failed && *libc::__errno_location() == libc::ENOSYS;
            libc::_exit(if refused { REFUSED } else { 0 });
        }
        assert!(child > 0 && libc::waitpid(child, &raw mut status, 0) == child);
    }
    if libc::WIFSIGNALED(status) {
        assert_eq!(libc::WTERMSIG(status), libc::SIGSYS);
        return Outcome::Killed;
    }
    assert_ne!(libc::WEXITSTATUS(status), NOT_INSTALLED);
    if libc::WEXITSTATUS(status) == REFUSED { Outcome::Refused } else { Outcome::ReachedKernel }
}
