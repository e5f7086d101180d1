//! What the kernel itself says of a serving process.

use std::{
    fs,
    io::Read,
    os::unix::{
        fs::chown,
        process::{CommandExt, ExitStatusExt},
    },
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use rustix::process::{Pid, Signal, kill_process};

use crate::{
    binary, command,
    common::{Client, Exit, TempStudio, cycle::whole_cycle},
    supervisor::{Answer, supervise},
};

const NOBODY: u32 = 65534;

#[test]
fn every_thread_is_sealed_and_has_no_privilege() {
    let studio = TempStudio::new();
    let client = Client::launch(command(&[], studio.root()));
    assert_sealed(&client);
}

/// Under root this drops to `nobody`; under a plain user every other test is this one too.
#[test]
fn a_plain_user_runs_the_whole_cycle() {
    let studio = TempStudio::new();
    let mut server = command(&[], studio.root());
    if nix::unistd::geteuid().is_root() {
        // The build folder may be closed to others. `cp` writes the copy, so that no
        // other test's child inherits a descriptor that would make it "text file busy".
        let (folder, copy) = (studio.root().parent().unwrap(), studio.path("../server"));
        assert!(Command::new("cp").arg(binary()).arg(&copy).status().unwrap().success());
        for path in [folder, studio.root(), &copy] {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        server = Command::new(copy);
        server.arg("--root").arg(studio.root()).uid(NOBODY).gid(NOBODY);
    }
    server.env_clear();
    let mut client = Client::launch(server);
    whole_cycle(&mut client, "lighthouse");
    assert_sealed(&client);
}

#[test]
fn the_environment_is_gone_from_the_servers_memory() {
    use std::os::unix::fs::FileExt;

    let studio = TempStudio::new();
    let mut server = command(&[], studio.root());
    server.env("RUST_BACKTRACE", "1").env("API_KEY", "hunter2-canary");
    let client = Client::launch(server);
    let at = |name| format!("/proc/{}/{name}", client.pid());
    let (Ok(environ), Ok(memory)) = (fs::read(at("environ")), fs::File::open(at("mem"))) else {
        return crate::skip::skip("only root may look into the server");
    };
    assert!(environ.iter().all(|byte| *byte == 0), "the environment is there");
    let mut writable = Vec::new();
    for line in fs::read_to_string(at("maps")).unwrap().lines().filter(|it| it.contains(" rw")) {
        let mut ends = line.split(['-', ' ']).map(|hex| u64::from_str_radix(hex, 16).unwrap());
        let start = ends.next().unwrap();
        let mut bytes = vec![0; (ends.next().unwrap() - start) as usize];
        memory.read_exact_at(&mut bytes, start).unwrap();
        writable.push(String::from_utf8_lossy(&bytes).into_owned());
    }
    let holds = |text: &str| writable.iter().any(|region| region.contains(text));
    assert!(holds(studio.root().to_str().unwrap()) && !holds("hunter2-canary"));
}

/// The shell gives the server a pipe as descriptor 7. Reading it ends only once that is closed.
#[test]
fn an_inherited_descriptor_is_closed() {
    let studio = TempStudio::new();
    let fifo = studio.path("../fifo");
    nix::unistd::mkfifo(&fifo, nix::sys::stat::Mode::S_IRWXU).unwrap();
    let flags = rustix::fs::OFlags::NONBLOCK | rustix::fs::OFlags::CLOEXEC;
    let mut reader =
        fs::File::from(rustix::fs::open(&fifo, flags, rustix::fs::Mode::empty()).unwrap());
    let mut shell = Command::new("sh");
    shell
        .args(["-c", r#"exec "$0" --root "$1" 7>"$2""#])
        .arg(binary())
        .arg(studio.root())
        .arg(fifo);
    let _client = Client::launch(shell);
    assert_eq!(reader.read(&mut [0]).map_err(|error| error.kind()), Ok(0), "a writer is left");
}

fn assert_sealed(client: &Client) {
    let field = |status: &str, name: &str| {
        let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        value.unwrap().trim().to_owned()
    };
    let filters = |status: &str| field(status, "Seccomp_filters").parse::<u32>().unwrap();
    let inherited = filters(&fs::read_to_string("/proc/thread-self/status").unwrap());
    let threads: Vec<_> = fs::read_dir(format!("/proc/{}/task", client.pid())).unwrap().collect();
    assert!(threads.len() > 1);
    for thread in threads {
        let status = fs::read_to_string(thread.unwrap().path().join("status")).unwrap();
        for set in ["CapInh", "CapPrm", "CapEff", "CapAmb"] {
            assert_eq!(field(&status, set), "0000000000000000", "{set}");
        }
        assert_eq!(field(&status, "NoNewPrivs"), "1");
        assert_eq!(field(&status, "Umask"), "0077");
        assert_eq!(filters(&status), inherited + 2, "one filter at start, and one at the seal");
    }
    let limits = fs::read_to_string(format!("/proc/{}/limits", client.pid())).unwrap();
    let core = limits.lines().find_map(|line| line.strip_prefix("Max core file size")).unwrap();
    assert_eq!(core.split_whitespace().collect::<Vec<_>>(), ["0", "0", "bytes"]);
}

#[test]
fn the_server_has_the_policys_resource_limits() {
    use hermes_studio_policy::limits::{
        PROCESS_DESCRIPTORS, PROCESS_FILE_BYTES, PROCESS_MEMORY_BYTES,
    };

    let studio = TempStudio::new();
    let server = studio.serve();
    let limits = fs::read_to_string(format!("/proc/{}/limits", server.pid())).unwrap();
    for (name, limit) in [
        ("Max file size", PROCESS_FILE_BYTES),
        ("Max open files", PROCESS_DESCRIPTORS),
        ("Max address space", PROCESS_MEMORY_BYTES),
    ] {
        let values = limits.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        let hard = values.split_whitespace().nth(1).unwrap();
        assert!(hard.parse().is_ok_and(|hard: u64| hard <= limit), "{name}: {hard}");
    }
}

/// `O_PATH` handles cannot list.
#[test]
fn no_handle_of_the_confined_server_can_list_the_root() {
    let studio = TempStudio::new();
    // This keeps the server's descriptors visible to a test that has no privileges.
    let stay_dumpable = |call: &libc::seccomp_data| match call.args[0] as i32 {
        libc::PR_SET_DUMPABLE => Answer::Return(0),
        _ => Answer::Pass,
    };
    let launch = || Client::launch(command(&[], studio.root()));
    let client = supervise(&[libc::SYS_prctl], stay_dumpable, launch);
    let descriptors = fs::read_dir(format!("/proc/{}/fd", client.pid())).unwrap();
    let on_root = descriptors
        .flatten()
        .filter(|fd| fs::read_link(fd.path()).is_ok_and(|to| to == studio.root()));
    let flags = on_root.map(|fd| {
        let info = format!("/proc/{}/fdinfo/{}", client.pid(), fd.file_name().display());
        let info = fs::read_to_string(info).unwrap();
        let flags = info.lines().find_map(|line| line.strip_prefix("flags:")).unwrap();
        i32::from_str_radix(flags.trim(), 8).unwrap() & libc::O_PATH
    });
    assert_eq!(Vec::from_iter(flags), [libc::O_PATH]);
}

#[test]
fn a_fault_ends_the_server_by_its_own_signal() {
    for signal in [Signal::SEGV, Signal::BUS, Signal::ABORT] {
        let studio = TempStudio::new();
        let mut client = Client::launch(command(&[], studio.root()));
        kill_process(Pid::from_raw(client.pid() as i32).unwrap(), signal).unwrap();
        assert!(client.try_receive().is_none());
        assert_eq!(client.finish().status.signal(), Some(signal.as_raw()));
    }
}

#[test]
fn an_abort_is_not_taken_for_a_forbidden_call() {
    for backtrace in ["0", "1", "full"] {
        let exit = run_out_of_memory(backtrace);
        assert!(exit.stderr.contains("memory allocation"), "{backtrace}: {exit:?}");
        let signal = exit.status.signal();
        assert!(signal.is_some_and(|signal| signal != libc::SIGSYS), "{backtrace}: {exit:?}");
    }
}

/// A failed allocation makes the standard library call `abort`.
fn run_out_of_memory(backtrace: &str) -> Exit {
    let studio = TempStudio::new();
    let is_full = Arc::new(AtomicBool::new(false));
    let supervisors = Arc::clone(&is_full);
    let answer = move |call: &libc::seccomp_data| match supervisors.load(SeqCst) {
        false => Answer::Pass,
        true if i64::from(call.nr) == libc::SYS_brk => Answer::Return(0),
        true => Answer::Fail(libc::ENOMEM),
    };
    let calls = [libc::SYS_brk, libc::SYS_mmap];
    let mut server = command(&[], studio.root());
    server.env("RUST_BACKTRACE", backtrace);
    let mut client = supervise(&calls, answer, || Client::launch(server));
    studio.write("guidance/taste.md", "a".repeat(4 << 20));
    is_full.store(true, SeqCst);
    client.send_call("get_guidance", serde_json::json!({"module": "taste"}));
    client.finish()
}
