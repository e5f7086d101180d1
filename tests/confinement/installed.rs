//! Records the Landlock rules and seccomp filters that the real binary hands to the kernel.
//!
//! The supervisor copies them from the child's memory while each call waits. It skips the call
//! by which the child would close that memory to a supervisor without privileges.

use std::{
    fs,
    os::unix::fs::FileExt,
    process::{Command, Stdio},
    sync::mpsc::channel,
};

use libc::{c_long, seccomp_data, sock_filter};

use crate::{
    common::Client,
    supervisor::{Answer, supervise_threads},
};

/// What one process installed, in order.
#[derive(Default)]
pub(crate) struct Installed {
    /// The rights that each Landlock rule grants.
    pub(crate) grants: Vec<u64>,
    pub(crate) filters: Vec<Vec<sock_filter>>,
}

enum Layer {
    Grant(u64),
    Filter(Vec<sock_filter>),
}

/// What a server has installed by the time that it answers its first request.
pub(crate) fn by_server(command: Command) -> Installed {
    record(|| Client::launch(command).pid())
}

/// What a command installs on its way to a successful end.
pub(crate) fn by_command(mut command: Command) -> Installed {
    record(|| {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (pid, output) = (child.id(), child.wait_with_output().unwrap());
        assert!(output.status.success(), "{output:?}");
        pid
    })
}

/// `run` gives the id of the process that matters. Its own children are left out.
fn record(run: impl FnOnce() -> u32 + Send) -> Installed {
    let (sender, layers) = channel();
    // None of these calls is made by an allocator, so this answer may allocate.
    let calls = [libc::SYS_prctl, libc::SYS_landlock_add_rule, libc::SYS_seccomp];
    let answer = move |thread, call: &seccomp_data| {
        if c_long::from(call.nr) == libc::SYS_prctl && call.args[0] == libc::PR_SET_DUMPABLE as u64
        {
            return Answer::Return(0);
        }
        if let Some(layer) = copy_layer(thread, call) {
            sender.send((process_of(thread), layer)).unwrap();
        }
        Answer::Pass
    };
    let pid = supervise_threads(&calls, answer, run);
    let mut installed = Installed::default();
    for (_, layer) in layers.try_iter().filter(|(process, _)| *process == pid) {
        match layer {
            Layer::Grant(rights) => installed.grants.push(rights),
            Layer::Filter(filter) => installed.filters.push(filter),
        }
    }
    installed
}

fn copy_layer(thread: u32, call: &seccomp_data) -> Option<Layer> {
    let word = |address| u64::from_le_bytes(read(thread, address));
    let [operation, _, address, ..] = call.args;
    match c_long::from(call.nr) {
        // A `landlock_path_beneath_attr` begins with its rights.
        libc::SYS_landlock_add_rule => Some(Layer::Grant(word(address))),
        // A `sock_fprog` holds a length, and then the address of that many instructions.
        libc::SYS_seccomp
            if operation == u64::from(libc::SECCOMP_SET_MODE_FILTER) && address != 0 =>
        {
            let (length, first) = (u16::from_le_bytes(read(thread, address)), word(address + 8));
            let instructions = (0..u64::from(length)).map(|index| word(first + 8 * index));
            Some(Layer::Filter(instructions.map(instruction).collect()))
        }
        _ => None,
    }
}

fn instruction(word: u64) -> sock_filter {
    let (jt, jf) = ((word >> 16) as u8, (word >> 24) as u8);
    sock_filter { code: word as u16, jt, jf, k: (word >> 32) as u32 }
}

fn read<const N: usize>(thread: u32, address: u64) -> [u8; N] {
    let mut bytes = [0; N];
    let memory = fs::File::open(format!("/proc/{thread}/mem")).unwrap();
    memory.read_exact_at(&mut bytes, address).unwrap();
    bytes
}

fn process_of(thread: u32) -> u32 {
    let status = fs::read_to_string(format!("/proc/{thread}/status")).unwrap();
    status.lines().find_map(|line| line.strip_prefix("Tgid:")).unwrap().trim().parse().unwrap()
}
