//! Which folders are refused as a root, and what the owner is told.

use std::{os::unix::fs::symlink, path::Path};

use crate::{
    command,
    common::{Client, TempStudio, cycle::whole_cycle},
    refusal,
};

#[test]
fn a_missing_folder_names_init_and_is_not_made() {
    let studio = TempStudio::new();
    assert!(refusal(command(&[], &studio.path("none"))).contains("hermes-studio init"));
    assert!(studio.snapshot().is_empty());
    studio.write("file", "");
    assert!(refusal(command(&[], &studio.path("file"))).contains("not a folder"));
}

/// With `--read-only`, so that even a failure of this test creates nothing there.
#[test]
fn the_top_folder_and_the_home_folder_are_refused_without_any_environment() {
    let refused = |root: &Path| {
        let mut server = command(&["--read-only"], root);
        server.env_clear();
        refusal(server)
    };
    assert!(refused(Path::new("/")).contains("top of the file system"));
    let account = nix::unistd::User::from_uid(nix::unistd::geteuid()).unwrap();
    match account
        .and_then(|account| account.dir.canonicalize().ok())
        .filter(|home| home.parent().is_some())
    {
        Some(home) => assert!(refused(&home).contains("home folder")),
        None => crate::skip::skip("this account has no home folder"),
    }
}

#[test]
fn the_folder_that_home_names_is_refused_however_it_is_spelled() {
    let studio = TempStudio::new();
    studio.write("sub/file", "");
    let mut server = command(&[], &studio.path("sub/.."));
    server.env("HOME", studio.root());
    assert!(refusal(server).contains("home folder"));
}

#[test]
fn a_link_on_the_way_is_refused_with_the_physical_path() {
    let studio = TempStudio::new();
    studio.write("real/inner/studio.toml", "");
    symlink("real", studio.path("link")).unwrap();
    for (root, physical) in [("link", "real"), ("link/inner", "real/inner")] {
        let said = refusal(command(&[], &studio.path(root)));
        assert!(said.trim_end().ends_with(studio.path(physical).to_str().unwrap()), "{said}");
    }
}

#[test]
fn a_linked_area_is_refused() {
    let studio = TempStudio::new();
    studio.write("../elsewhere/file", "");
    symlink("../elsewhere", studio.path("projects")).unwrap();
    let said = refusal(command(&[], studio.root()));
    assert!(said.contains("projects") && said.contains("link"), "{said}");
}

#[test]
fn a_relative_root_with_a_tilde_is_taken_as_it_is() {
    let studio = TempStudio::named("~Моя студия");
    let mut server = command(&[], Path::new("~Моя студия"));
    server.current_dir(studio.path(".."));
    assert!(whole_cycle(&mut Client::launch(server), "p").starts_with(studio.root()));
}

#[test]
fn a_root_whose_store_is_a_hermes_home_is_refused_before_anything_is_made() {
    for mark in [".env", "auth.json", "config.yaml", "profiles/work/.env"] {
        let studio = TempStudio::new();
        studio.write(Path::new(".hermes").join(mark), "KEY=1");
        let before = studio.snapshot();
        for args in [&[][..], &["init"], &["status"]] {
            assert!(refusal(command(args, studio.root())).contains("Hermes home"));
        }
        assert_eq!(studio.snapshot(), before);
    }
}

#[test]
fn an_area_that_is_or_holds_the_named_hermes_home_is_refused() {
    let studio = TempStudio::new();
    let with_home = |home: &str| {
        let mut server = command(&[], studio.root());
        server.env("HERMES_HOME", studio.path(home));
        server
    };
    assert!(refusal(with_home(".hermes")).contains("is a Hermes home"));
    assert!(refusal(with_home("knowledge/bot")).contains("holds a Hermes home"));
    // A studio may lie in a Hermes home, or hold one beside its areas.
    for home in ["..", "bot"] {
        assert!(with_home(home).status().unwrap().success());
    }
}
