//! Stands between a child and the kernel, to play an older kernel or a failing one.
//!
//! A thread installs a seccomp filter that hands chosen calls to a supervising thread, and then
//! starts the child, which inherits the filter. The binary under test needs no hook for this.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicI32, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

use libc::{c_long, seccomp_data, sock_filter};

pub(crate) enum Answer {
    /// Let the kernel run it.
    Pass,
    Return(i64),
    Fail(i32),
    /// End the process, as a filter without this call would.
    Kill,
}

/// A kernel that lacks something.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Lack {
    /// Landlock is at this ABI. The real kernel then enforces only what that ABI can ask for.
    LandlockPast(u32),
    /// This call fails with this errno.
    Call(c_long, i32),
}

pub(crate) const NO_LANDLOCK: Lack = Lack::Call(libc::SYS_landlock_create_ruleset, libc::ENOSYS);
pub(crate) const NO_OPENAT2: Lack = Lack::Call(libc::SYS_openat2, libc::ENOSYS);
pub(crate) const NO_SECCOMP: Lack = Lack::Call(libc::SYS_seccomp, libc::EINVAL);

/// Runs `start`, whose children find a kernel with these lacks.
pub(crate) fn on_kernel<T: Send>(lacks: &[Lack], start: impl FnOnce() -> T + Send) -> T {
    const ASK_VERSION: u64 = 1;
    let number = |lack: &Lack| match *lack {
        Lack::LandlockPast(_) => libc::SYS_landlock_create_ruleset,
        Lack::Call(number, _) => number,
    };
    let numbers: Vec<_> = lacks.iter().map(number).collect();
    let lacks = lacks.to_vec();
    let answer = move |call: &seccomp_data| match lacks
        .iter()
        .find(|lack| number(lack) == c_long::from(call.nr))
    {
        Some(&Lack::Call(_, errno)) => Answer::Fail(errno),
        Some(&Lack::LandlockPast(abi)) if call.args[2] == ASK_VERSION => Answer::Return(abi.into()),
        _ => Answer::Pass,
    };
    supervise(&numbers, answer, start)
}

/// Runs `start`. Whenever a child of it makes one of these calls, `answer` decides what happens.
///
/// `answer` must not allocate: a supervised thread of this process may be holding the allocator's lock.
pub(crate) fn supervise<T: Send>(
    numbers: &[c_long],
    answer: impl Fn(&seccomp_data) -> Answer + Send + 'static,
    start: impl FnOnce() -> T + Send,
) -> T {
    supervise_threads(numbers, move |_, call| answer(call), start)
}

/// Like [`supervise`], but `answer` is also given the id of the calling thread.
pub(crate) fn supervise_threads<T: Send>(
    numbers: &[c_long],
    answer: impl Fn(u32, &seccomp_data) -> Answer + Send + 'static,
    start: impl FnOnce() -> T + Send,
) -> T {
    // Polled, since waking a thread takes a call that may be among the supervised.
    const UNSET: i32 = -2;
    let listener = Arc::new(AtomicI32::new(UNSET));
    let (running, is_running) = std::sync::mpsc::channel();
    let supervisors = Arc::clone(&listener);
    thread::spawn(move || {
        running.send(()).unwrap();
        while supervisors.load(SeqCst) == UNSET {
            thread::sleep(Duration::from_micros(200));
        }
        serve(supervisors.load(SeqCst), answer);
    });
    is_running.recv().unwrap();
    let launch = || {
        let mut program = program(numbers);
        let fd = install(&mut program);
        listener.store(fd, SeqCst);
        assert!(fd >= 0, "no seccomp listener: {}", io::Error::last_os_error());
        start()
    };
    thread::scope(|scope| scope.spawn(launch).join().unwrap())
}

fn program(numbers: &[c_long]) -> Vec<sock_filter> {
    let step = |code: u32, jf, k| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut program = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0)];
    for &number in numbers {
        program.push(step(libc::BPF_JMP | libc::BPF_JEQ, 1, number as u32));
        program.push(step(libc::BPF_RET, 0, libc::SECCOMP_RET_USER_NOTIF));
    }
    program.push(step(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW));
    program
}

/// Filters the calling thread alone, and gives the descriptor on which its calls arrive.
fn install(program: &mut [sock_filter]) -> i32 {
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
    let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
    // SAFETY: the kernel copies the program, which outlives the call.
    unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) as i32
    }
}

/// Answers until the last process that has the filter is gone.
fn serve(listener: i32, answer: impl Fn(u32, &seccomp_data) -> Answer) {
    let mut waiting = libc::pollfd { fd: listener, events: libc::POLLIN, revents: 0 };
    // SAFETY: every pointer is to a local of the type that its call takes, and zeroes are valid for
    // both structs. Only a child of this test can be the caller, and so the target of the kill.
    unsafe {
        while listener >= 0
            && (libc::poll(&raw mut waiting, 1, -1) < 0 || waiting.revents & libc::POLLHUP == 0)
        {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) != 0 {
                continue;
            }
            let ours = libc::syscall(libc::SYS_tgkill, libc::getpid(), call.pid, 0) == 0;
            let mut reply = libc::seccomp_notif_resp { id: call.id, ..std::mem::zeroed() };
            match if ours { Answer::Pass } else { answer(call.pid, &call.data) } {
                Answer::Pass => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
                Answer::Return(value) => reply.val = value,
                Answer::Fail(errno) => reply.error = -errno,
                Answer::Kill => drop(libc::kill(call.pid as i32, libc::SIGKILL)),
            }
            libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut reply);
        }
        libc::close(listener);
    }
}
