//! The system calls that `std`, threads and tokio need.

use crate::confine::{Argument, Seccomp};

/// Allowed whatever their arguments. Landlock limits those that open or change a path.
const ALLOWED: &[&str] = &[
    // Open files and the standard streams.
    "read write readv writev pread64 pwrite64 lseek close fstat getdents64 ftruncate fsync",
    "fdatasync flock copy_file_range sendfile splice",
    // Paths.
    "openat openat2 statx newfstatat readlinkat faccessat faccessat2 getcwd chdir mkdirat",
    "renameat unlinkat",
    // Memory.
    "brk mremap munmap madvise",
    // Threads, and their own signals.
    "futex sched_yield sched_getaffinity set_robust_list rseq membarrier gettid exit exit_group",
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall",
    // Time, randomness and identity.
    "clock_gettime clock_getres clock_nanosleep nanosleep getrandom getpid getuid geteuid",
    "getgid getegid",
    // tokio's drivers.
    "epoll_create1 epoll_ctl epoll_pwait eventfd2 pipe2 ppoll recvfrom",
    // The older forms of the above, which libc still uses where they exist.
    #[cfg(target_arch = "x86_64")]
    "open stat lstat readlink access mkdir rename unlink rmdir poll epoll_wait",
];

/// The numbers are Linux's, and the same on x86-64 and arm64.
pub(crate) fn stdio_server() -> Seccomp {
    let bits = |index, mask, value| Argument { index, mask, value };
    let is = |index, value| bits(index, u32::MAX, value);
    let limited: &[(&str, &[Argument])] = &[
        // No PROT_EXEC.
        ("mmap", &[bits(2, 0x4, 0)]),
        ("mprotect", &[bits(2, 0x4, 0)]),
        // CLONE_THREAD, and no new namespace.
        ("clone", &[bits(0, 0x7e03_0000, 0x1_0000)]),
        // No RENAME_WHITEOUT, which makes a device.
        ("renameat2", &[bits(4, 0x4, 0)]),
        // F_DUPFD, F_GETFD, F_SETFD, F_GETFL; F_DUPFD_CLOEXEC; F_SETFL without O_ASYNC, which signals.
        ("fcntl", &[bits(1, !3, 0)]),
        ("fcntl", &[is(1, 1030)]),
        ("fcntl", &[is(1, 4), bits(2, 0x2000, 0)]),
        // TCGETS and TCGETS2, for `is_terminal`; FIONBIO.
        ("ioctl", &[is(1, 0x5401)]),
        ("ioctl", &[is(1, 0x802c_542a)]),
        ("ioctl", &[is(1, 0x5421)]),
        // PR_SET_NAME and PR_GET_NAME.
        ("prctl", &[is(0, 15)]),
        ("prctl", &[is(0, 16)]),
        // Only this process: `abort`, and the size of the stack.
        ("tgkill", &[is(0, std::process::id())]),
        ("prlimit64", &[is(0, 0)]),
        // tokio's signal driver wakes itself through an AF_UNIX, SOCK_STREAM pair, which can reach
        // nothing else. No address can be given.
        ("socketpair", &[is(0, 1), bits(1, 0xf, 1)]),
        ("sendto", &[is(5, 0)]),
    ];
    let names = ALLOWED.iter().flat_map(|line| line.split(' '));
    let list = names.fold(Seccomp::new(), Seccomp::allow);
    let list = limited.iter().fold(list, |list, (name, tests)| list.allow_if(name, tests));
    // Without `clone3` libc uses `clone`, whose flags a filter can read. `std::fs::copy` needs
    // `fchmod` to succeed, but Landlock would let it change a file that may only be read.
    list.refuse("clone3").answer("fchmod", 0).deny_others()
}
