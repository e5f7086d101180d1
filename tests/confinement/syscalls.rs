//! The allow-list is sufficient, and it is minimal.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread::sleep,
    time::Duration,
};

use hermes_studio_policy::Access;
use hermes_studio_policy::confine::syscalls::{ALLOWED, Situation};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::{
    command,
    common::{
        Client, TempStudio,
        cycle::{create, save_new, whole_cycle},
        envelope,
    },
    supervisor::{Answer, supervise},
};

/// Calls whose removal this workload need not notice, and why each stays.
const UNSEEN: [(&str, &str); 7] = [
    ("clock_gettime", "made only where the vDSO cannot read the clock, as under some hypervisors"),
    (
        "getrandom",
        "the server's threads draw their seeds before the seal; the owner's commands need not",
    ),
    ("mprotect", "made by musl's allocator, and by glibc's before the seal"),
    ("mremap", "made only when a block that the allocator mapped by itself grows"),
    ("nanosleep", "takes the place of clock_nanosleep in musl and in glibc before 2.31"),
    (
        "restart_syscall",
        "made only when a stop lands in a timed wait, which the workload makes likely",
    ),
    ("sched_yield", "made only when two threads meet in a channel"),
];

#[test]
fn the_list_is_enough_for_load_waiting_and_being_stopped() {
    let studio = TempStudio::new();
    workload(&studio, Client::launch(command(&[], studio.root())));
}

#[test]
fn removing_any_call_kills_the_server_unless_a_reason_is_given() {
    let serving = Situation { sealed: true, access: Access::ReadWrite, openat2: true };
    let mut needless = Vec::new();
    for row in ALLOWED.iter().filter(|row| row.when.holds(serving)) {
        let excuse = UNSEEN.iter().find(|(name, _)| *name == row.name);
        // The excused are tried only on request, since each costs a whole workload.
        if excuse.is_some() && std::env::var_os("HERMES_STUDIO_NO_SKIP").is_none() {
            continue;
        }
        let missed = dies_without(row.name);
        println!(
            "{:16} {}",
            row.name,
            if missed { "missed" } else { excuse.map_or("NEEDLESS", |e| e.1) }
        );
        needless.extend((!missed && excuse.is_none()).then_some(row.name));
    }
    assert_eq!(needless, [""; 0]);
}

/// A `read` that claims more bytes than were asked for makes the standard library panic.
#[test]
fn a_panic_costs_one_call_and_not_the_server() {
    let studio = TempStudio::new();
    let lie = Arc::new(AtomicBool::new(false));
    let lying = Arc::clone(&lie);
    let answer =
        move |call: &libc::seccomp_data| match call.args[0] > 2 && lying.swap(false, SeqCst) {
            true => Answer::Return(1 << 40),
            false => Answer::Pass,
        };
    let mut server = command(&[], studio.root());
    server.env("RUST_BACKTRACE", "full");
    let mut client = supervise(&[libc::SYS_read], answer, || Client::launch(server));
    studio.write("guidance/taste.md", "Туман.");
    lie.store(true, SeqCst);
    client.refused("get_guidance", json!({"module": "taste"}), "internal");
    whole_cycle(&mut client, "lighthouse");
    let exit = client.finish();
    assert!(exit.status.success() && exit.stderr.contains("panicked"), "{exit:?}");
}

#[test]
fn read_only_serves_without_the_writing_calls() {
    let studio = TempStudio::new();
    whole_cycle(&mut Client::launch(command(&[], studio.root())), "p");
    let before = studio.snapshot();
    let mut client = Client::launch(command(&["--read-only"], studio.root()));
    assert_eq!(crate::sandbox(&mut client)["read_only"], true);
    for tool in ["read_project", "project_tasks", "project_delivery", "project_budget"] {
        client.ok(tool, json!({"slug": "p"}));
    }
    client.ok("prompt_context", json!({"slug": "p", "target_kind": "video"}));
    client.ok("search_knowledge", json!({"query": "маяк", "collection": "projects"}));
    client.refused(
        "save_document",
        json!({"slug": "p", "kind": "post", "text": "x"}),
        "writes_disabled",
    );
    assert!(client.finish().status.success());
    assert_eq!(studio.snapshot(), before);
}

/// As on NFS, or on a kernel before 3.15.
#[test]
fn a_file_system_without_the_exchange_still_saves() {
    for errno in [libc::EINVAL, libc::ENOSYS] {
        let studio = TempStudio::new();
        let launch = || Client::launch(command(&[], studio.root()));
        let mut client = supervise(
            &[libc::SYS_renameat2],
            move |_: &libc::seccomp_data| Answer::Fail(errno),
            launch,
        );
        whole_cycle(&mut client, "lighthouse");
    }
}

/// The editor saves while the server is already inside the system call.
#[test]
fn an_editors_save_at_the_last_moment_is_kept_in_history() {
    let studio = TempStudio::new();
    let post = studio.path("projects/p/deliverables/post.md");
    let edit = move |_: &libc::seccomp_data| {
        if post.exists() {
            std::fs::write(&post, "By hand").unwrap();
        }
        Answer::Pass
    };
    let mut client =
        supervise(&[libc::SYS_renameat2], edit, || Client::launch(command(&[], studio.root())));
    create(&mut client, "p");
    let post = json!({"slug": "p", "kind": "post", "text": "One"});
    let sha256 = client.ok("save_document", post)["sha256"].take();
    client.ok(
        "save_document",
        json!({"slug": "p", "kind": "post", "text": "Two", "expected_sha256": sha256}),
    );
    assert_eq!(studio.read("projects/p/deliverables/post.md").trim(), "Two");
    let history = std::fs::read_dir(studio.path(".hermes/versions/p/post")).unwrap();
    assert!(history.flatten().any(|it| std::fs::read(it.path()).unwrap() == b"By hand"));
}

/// Whether the workload kills a server whose list loses this call at the seal.
fn dies_without(name: &str) -> bool {
    let studio = TempStudio::new();
    let flags = Arc::new([AtomicBool::new(false), AtomicBool::new(false)]);
    let supervisors = Arc::clone(&flags);
    let answer = move |_: &libc::seccomp_data| {
        let [sealed, killed] = &*supervisors;
        killed.fetch_or(sealed.load(SeqCst), SeqCst);
        if killed.load(SeqCst) { Answer::Kill } else { Answer::Pass }
    };
    let client = supervise(&[number(name)], answer, || Client::launch(command(&[], studio.root())));
    let [sealed, killed] = &*flags;
    sealed.store(true, SeqCst);
    let survived = catch_unwind(AssertUnwindSafe(|| workload(&studio, client))).is_ok();
    assert_ne!(survived, killed.load(SeqCst), "{name}: the workload failed for another reason");
    !survived
}

/// The whole cycle; a recovery; large saves on every worker; a wait for a lock, with a stop in it; the end.
fn workload(studio: &TempStudio, mut client: Client) {
    studio.write("knowledge/posts/маяк.md", "Маяк в тумане.");
    whole_cycle(&mut client, "lighthouse");
    for action in ["decline", "accept"] {
        let approve = json!({"slug": "lighthouse", "action": "approve", "expected_revision": client.revision("lighthouse")});
        let (_, reply) =
            client.call_answering("review_project", approve, json!({"action": action}));
        assert_eq!(reply["ok"], action == "accept", "{reply}");
    }

    let slugs = ["a", "b", "c", "d", "e", "f"];
    let text = "я界🎬 fog\n".repeat(18_000);
    for slug in slugs {
        create(&mut client, slug);
    }
    // What a crash leaves, for the next save to clear away.
    studio.write(".hermes/journal/a/pending.json", "");
    save_new(&mut client, "a", "post", &text);
    for slug in slugs {
        client.send_call("save_document", json!({"slug": slug, "kind": "script", "text": text}));
        client.send_call("read_project", json!({"slug": slug, "section": "script"}));
    }
    assert_all_ok(&mut client, 2 * slugs.len());

    let lock = studio.lock("a");
    client.send_call("read_project", json!({"slug": "a"}));
    client.send_call("studio_status", json!({}));
    let pid = Pid::from_raw(client.pid() as i32).unwrap();
    for signal in [Signal::STOP, Signal::CONT].into_iter().cycle().take(6) {
        sleep(Duration::from_millis(30));
        kill_process(pid, signal).unwrap();
    }
    // The status gives up on the locked project; the read waits for it.
    assert_all_ok(&mut client, 1);
    drop(lock);
    assert_all_ok(&mut client, 1);
    assert!(client.finish().status.success());
}

fn assert_all_ok(client: &mut Client, count: usize) {
    for _ in 0..count {
        let reply = envelope(&client.receive());
        assert_eq!(reply["ok"], true, "{reply}");
    }
}

fn number(name: &str) -> libc::c_long {
    macro_rules! known {
        ($($constant:ident)+) => { [$((&stringify!($constant)[4..], libc::$constant)),+] };
    }
    #[cfg(target_arch = "x86_64")]
    let renameat = libc::SYS_renameat;
    #[cfg(not(target_arch = "x86_64"))]
    let renameat = 38;
    let known = known!(
        SYS_read SYS_write SYS_close SYS_openat2 SYS_fstat SYS_getdents64 SYS_lseek SYS_flock SYS_fsync
        SYS_mkdirat SYS_unlinkat SYS_brk SYS_mmap SYS_mremap SYS_munmap SYS_mprotect SYS_futex
        SYS_sched_yield SYS_clock_gettime SYS_clock_nanosleep SYS_nanosleep SYS_getrandom
        SYS_restart_syscall SYS_exit_group SYS_renameat2
    );
    let mut known = known.into_iter().chain([("renameat", renameat)]);
    known.find(|(known, _)| *known == name).expect("a new call needs its number here").1
}
