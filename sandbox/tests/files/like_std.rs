//! The calls and conversions that mirror `std::fs`.

use std::{
    fs,
    io::{self, ErrorKind},
    os::unix::fs::{MetadataExt, symlink},
};

use hermes_studio_sandbox::{Error, Hazard};

use crate::{make_fifo, trees};

#[test]
fn create_dir_all_makes_what_is_missing_and_keeps_the_rest() {
    for tree in trees() {
        tree.root.create_dir_all("a").unwrap();
        fs::write(tree.path.join("a/kept"), "kept").unwrap();
        for _ in 0..2 {
            tree.root.create_dir_all("a/б/c").unwrap();
        }
        for made in ["a", "a/б", "a/б/c"] {
            assert_eq!(fs::metadata(tree.path.join(made)).unwrap().mode(), 0o040_700);
        }
        assert_eq!(tree.root.read("a/kept").unwrap(), b"kept");
    }
}

#[test]
fn create_dir_all_refuses_links_files_and_bad_names() {
    for tree in trees() {
        let outside = tree.base.join("outside");
        fs::create_dir(&outside).unwrap();
        symlink(&outside, tree.path.join("link")).unwrap();
        symlink(outside.join("new"), tree.path.join("dangling")).unwrap();
        fs::write(tree.path.join("file"), "").unwrap();
        for rel in ["link", "link/new", "dangling", "dangling/new"] {
            let made = tree.root.create_dir_all(rel);
            assert!(matches!(made, Err(Error::Unsafe(Hazard::Symlink))), "{rel}: {made:?}");
        }
        for rel in ["file", "file/new"] {
            let made = tree.root.create_dir_all(rel);
            assert!(matches!(made, Err(Error::Unsafe(Hazard::NotAFolder))), "{rel}: {made:?}");
        }
        for rel in ["", ".", "new/../../outside/new", "new/./b", "new//b", "new/", "new/\0"] {
            assert!(matches!(tree.root.create_dir_all(rel), Err(Error::BadName)), "{rel}");
        }
        assert_eq!(fs::read_dir(&outside).unwrap().count(), 0);
        assert_eq!(tree.root.list().unwrap().len(), 3);
    }
}

#[test]
fn a_refusal_becomes_an_io_error_with_its_kind_and_cause() {
    for tree in trees() {
        let at = |name| tree.path.join(name);
        fs::create_dir(at("folder")).unwrap();
        fs::write(at("file"), "").unwrap();
        fs::write(at("first"), "").unwrap();
        fs::hard_link(at("first"), at("second")).unwrap();
        symlink("file", at("link")).unwrap();
        make_fifo(&at("fifo")).unwrap();
        for (rel, kind) in [
            ("missing", ErrorKind::NotFound),
            ("folder", ErrorKind::IsADirectory),
            ("file/a", ErrorKind::NotADirectory),
            ("link", ErrorKind::PermissionDenied),
            ("second", ErrorKind::PermissionDenied),
            ("fifo", ErrorKind::PermissionDenied),
            ("../root/file", ErrorKind::InvalidInput),
        ] {
            let refusal = tree.root.read(rel).unwrap_err();
            let (cause, error) = (refusal.to_string(), io::Error::from(refusal));
            assert_eq!(error.kind(), kind, "{rel}");
            assert_eq!(error.downcast::<Error>().unwrap().to_string(), cause);
        }
    }
    assert_eq!(io::Error::from(Error::Exists).kind(), ErrorKind::AlreadyExists);
    assert_eq!(io::Error::from(Error::CrossFolder).kind(), ErrorKind::CrossesDevices);
    let full = Error::Io(io::Error::from_raw_os_error(libc::ENOSPC));
    assert_eq!(io::Error::from(full).raw_os_error(), Some(libc::ENOSPC));
}

#[test]
fn handles_lend_their_descriptors_and_a_listing_stays_whole() {
    for tree in trees() {
        let file = tree.root.create("a").unwrap();
        assert_eq!(rustix::fs::fstat(&file).unwrap().st_ino, file.meta().ino);

        let shared = std::os::fd::AsFd::as_fd(&tree.root).try_clone_to_owned().unwrap();
        assert_eq!(rustix::fs::Dir::new(shared).unwrap().count(), 3);
        assert_eq!(tree.root.list().unwrap().len(), 1);
    }
}

/// A filter lasts for the life of its process, so the test runs itself again as a child.
#[cfg(target_os = "linux")]
#[test]
fn read_and_create_dir_all_need_only_their_documented_system_calls() {
    use hermes_studio_sandbox::{Dir, Resolver, confine::Seccomp};

    const DONE: i32 = 42;
    if let Some(path) = std::env::var_os("FILTERED_ROOT") {
        let (resolver, open) = match std::env::var("FILTERED_RESOLVER").unwrap().as_str() {
            "Walk" => (Resolver::Walk, "openat"),
            _ => (Resolver::Openat2, "openat2"),
        };
        let root = Dir::pin(path.as_ref(), resolver).unwrap();
        let runtime = "close brk mmap mprotect mremap munmap futex sigaltstack exit_group";
        let calls = runtime.split(' ').chain([open, "fstat", "read", "mkdirat"]);
        calls.fold(Seccomp::new(), Seccomp::allow).refuse("fcntl").install().unwrap();
        root.create_dir_all("a/b").unwrap();
        assert_eq!(root.read("file").unwrap(), b"text");
        std::process::exit(DONE);
    }
    for resolver in crate::resolvers() {
        let tree = crate::Tree::new(resolver);
        fs::write(tree.path.join("file"), "text").unwrap();
        let child = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["need_only_their_documented_system_calls", "--test-threads=1"])
            .env("FILTERED_ROOT", &tree.path)
            .env("FILTERED_RESOLVER", format!("{resolver:?}"))
            .output()
            .unwrap();
        assert_eq!(child.status.code(), Some(DONE), "{resolver:?}: {child:?}");
        assert!(tree.path.join("a/b").is_dir());
    }
}
