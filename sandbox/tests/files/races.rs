//! Lookups and writes while another thread swaps a folder and a file for links to canaries.

use std::{
    fs,
    io::{self, Write},
    os::unix::fs::symlink,
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use hermes_studio_sandbox::{Error, Hazard, Resolver};

use crate::{Tree, trees};

/// Each round is three lookups and one write: 50,000 operations for each resolver.
const ROUNDS: usize = 12_500;

/// Rounds go on, up to this many, until both sides of the race have been met.
const MOST_ROUNDS: usize = 400 * ROUNDS;

#[test]
fn no_swap_leads_a_lookup_or_a_write_outside() {
    for tree in trees() {
        let (mut found, mut refused) = (0, 0);
        while_swapping(&tree, |round| {
            for rel in ["dir/file", "file"] {
                match tree.root.open(rel) {
                    Ok(file) => {
                        assert_eq!(io::read_to_string(file).unwrap(), "ours");
                        found += 1;
                    }
                    Err(Error::Unsafe(Hazard::Symlink)) => refused += 1,
                    // The walk looks twice to name a link, and it can be gone by then.
                    Err(Error::NotFound | Error::Unsafe(Hazard::NotAFolder)) => {}
                    Err(other) => panic!("{other}"),
                }
            }
            assert!(tree.root.stat("dir/secret").is_err());
            if let Ok(dir) = tree.root.open_dir("dir") {
                dir.create("new").unwrap().write_all(b"ours").unwrap();
                dir.rename("new", &dir, "secret.new").unwrap();
                dir.remove_file("secret.new").unwrap();
                assert!(dir.remove_file("secret").is_err());
            }
            round < ROUNDS || found < 100 || refused < 100
        });
        let outside = tree.base.join("outside");
        assert_eq!(fs::read_dir(&outside).unwrap().count(), 2);
        for canary in ["file", "secret"] {
            assert_eq!(fs::read(outside.join(canary)).unwrap(), b"canary");
        }
    }
}

/// The control: the same swaps do beat the usual check of a path before its use.
#[test]
fn the_swaps_defeat_checking_a_path_first() {
    let tree = Tree::new(Resolver::Walk);
    let path = tree.path.join("dir/file");
    while_swapping(&tree, |_| {
        let looks_safe = path.canonicalize().is_ok_and(|real| real == path);
        !(looks_safe && fs::read(&path).is_ok_and(|content| content == b"canary"))
    });
}

/// A file that is replaced between the open and the check has no name left, and is still read.
#[test]
fn a_file_that_is_being_replaced_always_opens() {
    for tree in trees() {
        let replace = || {
            fs::write(tree.path.join("next"), "ours").unwrap();
            fs::rename(tree.path.join("next"), tree.path.join("file")).unwrap();
        };
        replace();
        race(replace, |round| {
            assert_eq!(tree.root.read("file").unwrap(), b"ours");
            round < ROUNDS
        });
    }
}

fn while_swapping(tree: &Tree, go_on: impl FnMut(usize) -> bool) {
    let outside = tree.base.join("outside");
    for (folder, names, content) in [
        (&outside, ["file", "secret"], "canary"),
        (&tree.path.join("dir"), ["file", "../file"], "ours"),
    ] {
        fs::create_dir(folder).unwrap();
        for name in names {
            fs::write(folder.join(name), content).unwrap();
        }
    }
    symlink(&outside, tree.path.join("dir.other")).unwrap();
    symlink(outside.join("file"), tree.path.join("file.other")).unwrap();
    race(|| ["dir", "file"].into_iter().for_each(|name| swap(&tree.path.join(name))), go_on);
}

fn swap(path: &Path) {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, path, CWD, path.with_extension("other"), RenameFlags::EXCHANGE).unwrap();
}

/// Repeats `meddle` on another thread for as long as `go_on` asks for another round.
fn race(meddle: impl Fn() + Sync, mut go_on: impl FnMut(usize) -> bool) {
    struct Stop<'a>(&'a AtomicBool);
    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    let stopped = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let _stop = Stop(&stopped);
        scope.spawn(|| {
            while !stopped.load(Relaxed) {
                meddle();
            }
        });
        assert!(!(1..MOST_ROUNDS).all(&mut go_on), "the race never went both ways");
    });
}
