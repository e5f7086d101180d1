//! The tests. Each has a process of its own.

use std::collections::HashMap;
use std::io::{self, ErrorKind::PermissionDenied, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{UnixDatagram, UnixListener, UnixStream};
use std::{env, fs, net, process::Command, thread, time};

use hermes_studio_sandbox::confine::{Argument, Landlock, Right, Seccomp, Support};
use hermes_studio_sandbox::{Confined, Dir, Error, Resolver, Sandbox};

macro_rules! tests {
    ($(fn $name:ident() $body:block)+) => {
        pub(crate) const ALL: &[(&str, fn())] = &[$((stringify!($name), || $body)),+];
    };
}

tests! {
    fn ordinary_std_works() {
        assert!(enter().layers().to_string().starts_with("strict: Landlock ABI"));
        fs::create_dir_all("work/a/b").unwrap();
        fs::write("work/a/b/one", "a longer first text").unwrap();
        fs::write("work/a/b/one", "second").unwrap();
        fs::rename("work/a/b/one", "work/two").unwrap();
        assert_eq!(fs::read_to_string("work/two").unwrap(), "second");
        assert_eq!(fs::copy("docs/doc", "work/two").unwrap(), 6);
        let file = fs::File::options().append(true).open("work/two").unwrap();
        file.try_clone().unwrap().set_len(3).unwrap();
        file.lock().and_then(|()| file.sync_all()).unwrap();
        assert_eq!(fs::read(fs::canonicalize("work/two").unwrap()).unwrap(), b"can");
        fs::remove_dir_all("work/a").unwrap();
        assert_eq!(fs::read_dir("work").unwrap().count(), 1);

        thread::available_parallelism().unwrap();
        let started = time::Instant::now();
        let worker = thread::Builder::new().name("worker".into()).spawn(|| {
            thread::sleep(time::Duration::from_millis(1));
            HashMap::from([(1, vec![7_u8; 1 << 24])])[&1][0]
        });
        assert_eq!(worker.unwrap().join().unwrap(), 7);
        assert!(!started.elapsed().is_zero());
        assert!(thread::spawn(|| panic!("this panic is expected")).join().is_err());
    }

    fn what_is_denied_is_a_permission_error() {
        let tcp = net::TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = net::UdpSocket::bind("127.0.0.1:0").unwrap();
        let _unix = UnixListener::bind("work/socket").unwrap();
        let program = env::current_exe().unwrap();
        let (tcp_at, udp_at) = (tcp.local_addr().unwrap(), udp.local_addr().unwrap());
        enter();
        denied(fs::read("secret"));
        denied(fs::write("docs/doc", "mark"));
        denied(symlink("../secret", "work/link"));
        denied(net::TcpStream::connect(tcp_at));
        denied(udp.send_to(b"mark", udp_at));
        denied(UnixStream::connect("work/socket"));
        denied(UnixDatagram::pair());
        denied(Command::new(program).arg("--ignored").status());
    }

    fn no_mode_changes() {
        let mode = || fs::metadata("docs/doc").unwrap().permissions();
        let (before, open) = (mode(), fs::Permissions::from_mode(0o777));
        enter();
        denied(fs::set_permissions("docs/doc", open.clone()));
        fs::File::open("docs/doc").unwrap().set_permissions(open).unwrap();
        assert_eq!(mode(), before);
    }

    fn an_append_only_folder_only_grows() {
        let history = enter().dir("history").unwrap();
        history.add("new", "text").unwrap();
        history.create_dir_all("a/b").unwrap();
        history.open_dir("a/b").unwrap().add("deep", "text").unwrap();
        assert!(matches!(history.add("old", "mark"), Err(Error::Exists)));
        assert!(matches!(history.replace("old", "mark"), Err(Error::AppendOnly)));
        assert!(matches!(history.create("empty"), Err(Error::AppendOnly)));
        assert!(matches!(history.open_dir(".staging"), Err(Error::BadName)));
        assert!(matches!(history.create_dir_all(".staging/a"), Err(Error::BadName)));
        assert_eq!(history.list().unwrap().len(), 3);
        assert_eq!(fs::read_dir("history/.staging").unwrap().count(), 0);

        fs::write("history/.staging/forged", "mark").unwrap();
        for file in ["history/old", "history/new", "history/a/b/deep"] {
            denied(fs::write(file, "mark"));
            denied(fs::remove_file(file));
            denied(fs::rename(file, "history/.staging/loot"));
            denied(fs::rename("history/.staging/forged", file));
        }
        assert_eq!(history.read("old").unwrap(), b"canary");
        assert_eq!(history.read("a/b/deep").unwrap(), b"text");
    }

    fn replacing_swaps_the_whole_file_and_leaves_nothing_behind() {
        symlink("../secret", "work/link").unwrap();
        let work = enter().dir("work").unwrap();
        work.replace("link", "one").unwrap();
        let reader = work.open("link").unwrap();
        work.replace("link", "two").unwrap();
        assert_eq!(io::read_to_string(reader).unwrap(), "one");
        assert_eq!(work.read("link").unwrap(), b"two");
        work.make_dir("folder").unwrap();
        assert!(work.replace("folder", "three").is_err());
        assert!(matches!(work.replace("../secret", "mark"), Err(Error::BadName)));
        assert_eq!(work.list().unwrap().len(), 2);
    }

    fn a_linked_folder_is_granted_by_its_given_name() {
        symlink("work", "linked").unwrap();
        let confined = Sandbox::stdio_server().read("linked").write("linked").enter().unwrap();
        confined.dir("linked/").unwrap().add("note", "text").unwrap();
        assert_eq!(fs::read("work/note").unwrap(), b"text");
        assert!(matches!(confined.dir("docs"), Err(Error::NotGranted(_))));
    }

    fn secrets_and_inherited_descriptors_are_gone() {
        let mut ours = fs::File::open("secret").unwrap();
        let mut inherited = fs::File::from(rustix::io::dup(&ours).unwrap());
        Sandbox::stdio_server().keep_env("KEY").enter().unwrap();
        assert_eq!(Vec::from_iter(env::vars()), [("KEY".into(), "1".into())]);
        assert!(inherited.read(&mut [0]).is_err());
        assert_eq!(ours.read(&mut [0]).unwrap(), 1);
    }

    fn a_program_can_add_a_call() {
        assert!(refusal(Sandbox::stdio_server().allow("fchmood")).contains("fchmood"));
        Sandbox::stdio_server().write("work").allow("fchmod").enter().unwrap();
        let file = fs::File::create("work/note").unwrap();
        file.set_permissions(fs::Permissions::from_mode(0o640)).unwrap();
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    fn a_list_longer_than_a_jump_keeps_each_answer() {
        let names = syscalls::Sysno::iter().map(|call| call.name());
        let names = Vec::from_iter(names.filter(|name| !["socket", "socketpair"].contains(name)));
        assert!(names.len() > 255);
        let stream = [Argument { index: 0, mask: !0, value: 1 }, Argument { index: 1, mask: 0xf, value: 1 }];
        let sandbox = names.into_iter().fold(Sandbox::stdio_server(), Sandbox::allow);
        sandbox.write("work").allow_if("socket", &stream).enter().unwrap().dir("work").unwrap();
        assert_eq!(UnixStream::connect("work/gone").unwrap_err().kind(), io::ErrorKind::NotFound);
        denied(UnixDatagram::unbound());
        denied(net::TcpListener::bind("127.0.0.1:0"));
    }

    fn a_running_thread_is_refused_and_a_joined_one_is_not() {
        let (stop, stopped) = std::sync::mpsc::channel::<()>();
        let other = thread::spawn(move || stopped.recv());
        assert!(refusal(Sandbox::stdio_server()).contains("#[tokio::main]"));
        drop(stop);
        other.join().unwrap().unwrap_err();
        enter();
    }

    fn a_thread_is_noticed_without_proc() {
        thread::spawn(|| loop { thread::park() });
        lack(libc::SYS_newfstatat);
        #[cfg(target_arch = "x86_64")]
        lack(libc::SYS_stat);
        let said = refusal(Sandbox::stdio_server());
        // Some containers forbid the other way of asking.
        assert!(said.contains("another thread") || said.contains("count the threads"), "{said}");
    }

    fn a_missing_folder_is_named_in_full_and_nothing_is_made() {
        for (path, cause) in [("gone", "no such"), ("secret", "a file where a folder")] {
            let said = refusal(Sandbox::stdio_server().append_only("history").read(path));
            let path = env::current_dir().unwrap().join(path);
            assert!(said.contains(&format!("{}: ", path.display())) && said.contains(cause), "{said}");
        }
        assert!(!fs::exists("history/.staging").unwrap());
    }

    fn a_folder_beneath_one_with_more_rights_is_refused() {
        fs::create_dir_all("work/a/b").unwrap();
        symlink("work/a/b", "linked").unwrap();
        let work = Dir::pin("work".as_ref(), Resolver::best()).unwrap();
        let given = |right| Sandbox::with_rules(Landlock::new().grant(&work, right), Seccomp::new());
        let new = Sandbox::stdio_server;
        for (sandbox, expected) in [
            (new().write("work").append_only("work/a/b"), "work/a/b cannot be append-only"),
            (new().append_only("linked").write("work"), "linked cannot be append-only"),
            (new().append_only("work").write("./work"), "work cannot be append-only"),
            (new().write(".").read("docs"), "docs cannot be read-only"),
            (new().append_only("work").read("work/a"), "work/a cannot be read-only"),
            (given(Right::Write).read("linked"), "linked cannot be read-only"),
            (given(Right::Add).read("linked"), "linked cannot be read-only"),
            (given(Right::Truncate).append_only("linked"), "linked cannot be append-only"),
        ] {
            let said = refusal(sandbox);
            assert!(said.starts_with(expected), "{said}");
        }
        new().read(".").append_only("work").write("work/a").enter().unwrap();
    }

    fn a_kernel_without_landlock_is_refused() {
        degraded(libc::SYS_landlock_create_ruleset, "Landlock is unavailable");
        denied(UnixDatagram::unbound());
    }

    fn a_kernel_without_seccomp_is_refused() {
        degraded(libc::SYS_seccomp, "seccomp is unavailable");
        denied(fs::read("secret"));
    }

    fn a_kernel_without_openat2_is_refused() {
        degraded(libc::SYS_openat2, "openat2 is unavailable");
        denied(fs::read("secret"));
    }

    fn an_old_landlock_is_refused() {
        let said = refusal(Sandbox::with_rules(Landlock::new().max_abi(2), Seccomp::new()));
        assert!(said.contains("Landlock has ABI 2"), "{said}");
    }
}

pub(crate) fn kernel_has_every_layer() -> bool {
    matches!(Support::probe(), Support { landlock: Ok(3..), seccomp: Ok(()), openat2: Ok(()) })
}

fn enter() -> Confined {
    Sandbox::stdio_server().read("docs").write("work").append_only("history").enter().unwrap()
}

/// What `main` would print. The process must be as it was.
#[track_caller]
fn refusal(sandbox: Sandbox) -> String {
    let said = format!("{:?}", sandbox.enter().unwrap_err());
    assert!(fs::File::open("secret").is_ok() && env::var_os("KEY").is_some());
    said
}

#[track_caller]
fn denied<T>(outcome: io::Result<T>) {
    assert_eq!(outcome.err().map(|error| error.kind()), Some(PermissionDenied));
}

/// Without this call, strict refuses, and best effort works and says what is missing.
fn degraded(call: i64, cause: &str) {
    lack(call);
    assert!(refusal(Sandbox::stdio_server()).contains(cause));
    let confined = Sandbox::stdio_server().append_only("history").best_effort().enter().unwrap();
    assert!(confined.layers().to_string().starts_with(&format!("degraded: {cause}")));
    confined.dir("history").unwrap().add("new", "text").unwrap();
}

/// Plays a kernel that lacks this call.
fn lack(call: i64) {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    let rules = [(call, Vec::new())].into();
    let (absent, arch) = (SeccompAction::Errno(libc::ENOSYS as u32), env::consts::ARCH.try_into());
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, absent, arch.unwrap()).unwrap();
    seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
}
