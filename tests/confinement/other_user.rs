//! Root in another user's studio, as under a plain `docker exec`. Only root can set that scene.

use std::os::unix::fs::{MetadataExt, chown};
use std::path::Path;

use crate::{
    command,
    common::{Client, TempStudio, cycle::whole_cycle},
    refusal,
    skip::skip,
    supervisor::{Lack, on_kernel},
};

const OWNER: u32 = 10_000;

/// An empty folder of the owner's, in another of theirs.
fn owners_folder() -> Option<TempStudio> {
    let folder = TempStudio::new();
    let give = |path: &Path| chown(path, Some(OWNER), Some(OWNER));
    let given = give(folder.root()).and(give(folder.root().parent().unwrap()));
    given.inspect_err(|_| skip("only root can give a folder away")).ok()?;
    Some(folder)
}

#[test]
fn all_that_root_makes_belongs_to_the_owner() {
    let Some(top) = owners_folder() else { return };
    let (root, path) = (top.path("new/studio"), |rel| top.path(rel).display().to_string());
    let run = |args: &[&str]| {
        let output = command(args, &root).output().unwrap();
        assert!(output.status.success(), "{args:?}: {output:?}");
    };
    run(&["init"]);
    whole_cycle(&mut Client::launch(command(&["--inbox", &path("inbox")], &root)), "p");
    run(&["budget", "set-cap", "p", "5"]);
    run(&["report", "--out", &path("page.html")]);
    run(&["profile", &path("profile"), "--hermes-home", &path("bot")]);
    run(&["demo", &path("demo")]);
    run(&["doctor"]);
    for made in top.snapshot().keys() {
        let meta = top.path(made).symlink_metadata().unwrap();
        assert!(meta.uid() == OWNER && meta.gid() != 0, "{made:?}");
    }
}

#[test]
fn the_owner_is_found_below_a_top_folder_that_belongs_to_root() {
    let Some(top) = owners_folder() else { return };
    assert!(command(&[], top.root()).status().unwrap().success());
    chown(top.root(), Some(0), Some(0)).unwrap();
    let open = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(top.root(), open).unwrap();
    whole_cycle(&mut Client::launch(command(&[], top.root())), "p");
    assert_eq!(top.path("projects/p").metadata().unwrap().uid(), OWNER);
}

#[test]
fn root_that_cannot_become_the_owner_is_given_the_command() {
    let Some(studio) = owners_folder() else { return };
    for call in [libc::SYS_setgroups, libc::SYS_setgid, libc::SYS_setuid] {
        let start = || refusal(command(&["init"], studio.root()));
        let said = on_kernel(&[Lack::Call(call, libc::EPERM)], start);
        assert!(said.contains("docker exec -u 10000:"), "{said}");
        assert!(studio.snapshot().is_empty());
    }
}
