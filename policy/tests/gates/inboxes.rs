//! Which folders can be an inbox, and what is known of a Hermes home.

use std::path::Path;

use hermes_studio_policy::confine::hermes;
use hermes_studio_policy::confine::inboxes::check;
use hermes_studio_policy::confine::location::{Location, Protected};

fn at(inodes: &[u64], missing: &[&str]) -> Location {
    Location {
        existing: inodes.iter().map(|&inode| (1, inode)).collect(),
        missing: missing.iter().map(Into::into).collect(),
    }
}

#[test]
fn an_inbox_neither_is_nor_holds_a_protected_folder_and_is_outside_the_studio() {
    let protected = [
        (Protected::Top, at(&[1], &[])),
        (Protected::Home, at(&[1, 2, 3], &[])),
        (Protected::Root, at(&[1, 4, 5], &[])),
        (Protected::HermesHome, at(&[1, 6], &["data", "hermes"])),
        (Protected::HermesCache, at(&[1, 6], &["data", "hermes", "cache"])),
        (Protected::HermesProfiles, at(&[1, 6], &["data", "hermes", "profiles"])),
    ];
    for (inbox, cause) in [
        (at(&[1], &[]), "is the top"),
        (at(&[1, 2, 3], &[]), "is your home"),
        (at(&[1, 2], &[]), "holds your home"),
        (at(&[1, 4, 5], &[]), "is the studio"),
        (at(&[1, 4], &[]), "holds the studio"),
        (at(&[1, 4, 5, 9], &[]), "lies in the studio"),
        (at(&[1, 4, 5], &["new"]), "lies in the studio"),
        // The same folder, mounted in a second place.
        (at(&[1, 8, 5], &[]), "is the studio"),
        (at(&[1, 6], &[]), "holds a Hermes home"),
        (at(&[1, 6], &["data"]), "holds a Hermes home"),
        (at(&[1, 6], &["data", "Hermes"]), "is a Hermes home"),
        (at(&[1, 6], &["data", "hermes", "cache"]), "is the cache"),
        (at(&[1, 6], &["data", "hermes", "profiles"]), "is the profiles"),
    ] {
        assert!(check(&inbox, &protected).is_err_and(|said| said.starts_with(cause)), "{cause}");
    }
    for inbox in [
        at(&[1, 2, 3, 7], &[]),
        at(&[1, 4], &["new"]),
        at(&[1, 6], &["other"]),
        at(&[1, 7], &["data"]),
        at(&[1, 6], &["data", "hermes", "cache", "images"]),
    ] {
        assert_eq!(check(&inbox, &protected), Ok(()), "{inbox:?}");
    }
}

#[test]
fn a_hermes_home_is_known_by_its_name_or_by_two_of_its_files() {
    let is_home = |folder: &str, files: &[&str]| {
        hermes::is_home(folder.as_ref(), |path| files.iter().any(|file| path == Path::new(file)))
    };
    assert!(is_home("/a/.hermes", &[]));
    assert!(is_home("/a", &["/a/.env", "/a/SOUL.md"]));
    assert!(!is_home("/a", &["/a/config.yaml", "/b/.env"]));
    assert_eq!(hermes::main_home_of("/a/profiles/b".as_ref()), Some("/a".as_ref()));
    assert_eq!(hermes::main_home_of("/a/b/c".as_ref()), None);
    assert_eq!(hermes::home_of_uploads("/a/cache/audio".as_ref()), Some("/a".as_ref()));
    assert_eq!(hermes::home_of_uploads("/a/cache".as_ref()), Some("/a".as_ref()));
    assert_eq!(hermes::home_of_uploads("/a/audio".as_ref()), None);
}

#[test]
fn an_older_folder_of_uploads_is_an_inbox_only_where_it_exists() {
    let inboxes = hermes::inboxes("/h".as_ref(), |path| path.ends_with("video_cache"));
    assert_eq!(inboxes.len(), 6);
    assert_eq!([&inboxes[0], &inboxes[5]], ["/h/cache/images", "/h/video_cache"].map(Path::new));
}
