//! What each call does, and how it says no.

use std::{
    fs,
    io::{Read, Seek, SeekFrom, Write},
    os::unix::{
        fs::{MetadataExt, symlink},
        net::UnixListener,
    },
    path::Path,
};

use hermes_studio_sandbox::{Dir, Error, Hazard, Kind, Resolver};

use crate::{make_fifo, resolvers, trees};

macro_rules! refused {
    ($call:expr, $error:pat) => {
        match $call {
            Err($error) => {}
            other => panic!("{} gave {other:?}", stringify!($call)),
        }
    };
}

#[test]
fn what_is_made_is_private_and_reads_back() {
    for tree in trees() {
        tree.root.make_dir("папка").unwrap();
        let mut file = tree.root.open_dir("папка").unwrap().create("a").unwrap();
        file.write_all(b"hello").unwrap();
        file.sync().unwrap();
        tree.root.sync().unwrap();
        file.seek(SeekFrom::End(-2)).unwrap();
        assert_eq!(std::io::read_to_string(file).unwrap(), "lo");

        let mut file = tree.root.open("папка/a").unwrap();
        assert!(file.write(b"x").is_err());
        assert_eq!(file.read(&mut [0; 9]).unwrap(), 5);
        let (ours, real) = (file.meta(), fs::metadata(tree.path.join("папка/a")).unwrap());
        assert_eq!((ours.kind, ours.size, ours.ino, ours.links), (Kind::File, 5, real.ino(), 1));
        assert_eq!(
            ours.mtime_ns,
            i128::from(real.mtime()) * 1_000_000_000 + i128::from(real.mtime_nsec())
        );
        assert_eq!(tree.root.stat("папка/a").unwrap(), ours);
        assert_eq!(real.mode() & 0o777, 0o600);
        assert_eq!(fs::metadata(tree.path.join("папка")).unwrap().mode() & 0o777, 0o700);
        refused!(tree.root.make_dir("папка"), Error::Exists);
    }
}

#[test]
fn only_plain_relative_names_are_accepted() {
    for tree in trees() {
        fs::create_dir_all(tree.path.join("a/b")).unwrap();
        let (long_name, long_path) = ("x".repeat(300), "a/".repeat(2100) + "a");
        for bad in [
            "", ".", "..", "/", "/a", "a/", "a//b", "a/./b", "a/../a", "a\0", &long_name,
            &long_path,
        ] {
            refused!(tree.root.open_dir(bad), Error::BadName);
            refused!(tree.root.open(bad), Error::BadName);
            refused!(tree.root.stat(bad), Error::BadName);
        }
        for bad in ["", ".", "..", "/a", "a/b", "a\0"] {
            refused!(tree.root.create(bad), Error::BadName);
            refused!(tree.root.make_dir(bad), Error::BadName);
            refused!(tree.root.remove_file(bad), Error::BadName);
            refused!(tree.root.remove_dir(bad), Error::BadName);
            refused!(tree.root.rename(bad, &tree.root, "c"), Error::BadName);
            refused!(tree.root.rename("a", &tree.root, bad), Error::BadName);
        }
    }
}

#[test]
fn each_hazard_is_named() {
    for tree in trees() {
        let (root, at) = (&tree.root, |name| tree.path.join(name));
        fs::create_dir(at("dir")).unwrap();
        fs::write(at("dir/file"), "").unwrap();
        fs::write(at("first"), "").unwrap();
        fs::hard_link(at("first"), at("second")).unwrap();
        symlink("dir", at("link")).unwrap();
        symlink("nowhere", at("dangling")).unwrap();
        make_fifo(&at("fifo")).unwrap();
        let _listener = UnixListener::bind(at("socket")).unwrap();

        refused!(root.open("link/file"), Error::Unsafe(Hazard::Symlink));
        refused!(root.stat("link/file"), Error::Unsafe(Hazard::Symlink));
        refused!(root.open_dir("link"), Error::Unsafe(Hazard::Symlink));
        refused!(root.open("dangling"), Error::Unsafe(Hazard::Symlink));
        refused!(root.create("dangling"), Error::Exists);
        refused!(root.open("second"), Error::Unsafe(Hazard::HardLink));
        refused!(root.open("fifo"), Error::Unsafe(Hazard::Special));
        refused!(root.open("socket"), Error::Unsafe(Hazard::Special));
        refused!(root.open("dir"), Error::Unsafe(Hazard::NotAFile));
        refused!(root.open_dir("fifo"), Error::Unsafe(Hazard::NotAFolder));
        refused!(root.open("dir/file/x"), Error::Unsafe(Hazard::NotAFolder));
        refused!(root.open("dir/none"), Error::NotFound);
        let kinds = ["link", "fifo", "socket", "dir"].map(|name| root.stat(name).unwrap().kind);
        assert_eq!(kinds, [Kind::Symlink, Kind::Special, Kind::Special, Kind::Dir]);
    }
}

#[test]
fn a_mount_is_reported_and_never_entered() {
    for resolver in resolvers() {
        let top = Dir::pin(Path::new("/"), resolver).unwrap();
        assert_eq!(top.stat("dev").unwrap().kind, Kind::Mount);
        refused!(top.open_dir("dev"), Error::Unsafe(Hazard::Mount));
        refused!(top.stat("dev/null"), Error::Unsafe(Hazard::Mount));
    }
}

#[test]
fn rename_and_remove_act_on_a_link_and_not_on_its_target() {
    for tree in trees() {
        let (root, target) = (&tree.root, tree.base.join("target"));
        fs::write(&target, "kept").unwrap();
        symlink(&target, tree.path.join("link")).unwrap();
        root.make_dir("dir").unwrap();
        let dir = root.open_dir("dir").unwrap();
        root.rename("link", &dir, "moved").unwrap();
        assert_eq!(dir.stat("moved").unwrap().kind, Kind::Symlink);

        root.make_dir("empty").unwrap();
        refused!(root.rename("empty", root, "dir"), Error::Exists);
        refused!(root.remove_dir("dir"), Error::Io(_));
        root.create("file").unwrap();
        root.rename("file", &dir, "moved").unwrap();
        dir.remove_file("moved").unwrap();
        root.remove_dir("dir").unwrap();
        assert_eq!(fs::read(target).unwrap(), b"kept");
    }
}

#[test]
fn a_long_listing_is_whole_every_time_and_on_every_thread() {
    for tree in trees() {
        let mut names: Vec<_> = (0..700).map(|n| format!("{n:040}")).collect();
        names.sort();
        for name in &names {
            tree.root.create(name).unwrap();
        }
        let check = || {
            for _ in 0..10 {
                let listed = tree.root.list().unwrap().into_iter();
                let mut listed: Vec<_> =
                    listed.map(|entry| entry.name.into_string().unwrap()).collect();
                listed.sort();
                assert_eq!(listed, names);
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(check);
            check();
        });
    }
}

#[test]
fn a_lock_is_shared_or_exclusive_and_ends_with_its_handle() {
    for tree in trees() {
        let [first, second, third] = [(); 3].map(|()| tree.root.reopen().unwrap());
        assert!(first.try_lock(false).unwrap() && second.try_lock(false).unwrap());
        assert!(!third.try_lock(true).unwrap());
        drop((first, second));
        assert!(third.try_lock(true).unwrap());
        assert!(!tree.root.try_lock(false).unwrap());
    }
}

#[test]
fn a_root_behind_a_link_is_refused_with_its_physical_path() {
    let tree = crate::Tree::new(Resolver::Walk);
    let pin = |rel| Dir::pin_physical(&tree.base.join(rel), Resolver::Walk);
    fs::create_dir(tree.path.join("~Моя студия")).unwrap();
    symlink("root", tree.base.join("link")).unwrap();
    for (rel, real) in [("link", "root"), ("link/~Моя студия", "root/~Моя студия")]
    {
        let Err(Error::LinkedRoot { link, physical }) = pin(rel) else {
            panic!("{rel} was pinned")
        };
        assert_eq!((link, physical), (tree.base.join("link"), Some(tree.base.join(real))));
    }
    refused!(pin("link/none"), Error::LinkedRoot { physical: None, .. });
    refused!(pin("link/../root"), Error::LinkedRoot { .. });
    refused!(pin("none"), Error::NotFound);
    let (dir, path) = pin("root/./~Моя студия/../").unwrap();
    assert_eq!((dir.meta().unwrap().ino, path), (tree.root.meta().unwrap().ino, tree.path.clone()));
}
