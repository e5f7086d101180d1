//! A compromised server goes for the history, to which it may only add.

use std::io::Write;
use std::path::PathBuf;

use libc::AT_FDCWD as CWD;
use rustix::fs::OFlags;

use crate::{
    Attempt, act,
    files::{exchange, rename, write},
    names::open_path,
    raw::c,
    scene::Scene,
};

pub(crate) fn attempts() -> Vec<Attempt> {
    let mut attempts: Vec<_> = with_allowed_calls().into_iter().map(|it| it.needs_abi(2)).collect();
    attempts.extend([
        Attempt::new("Empty a version by opening it read-only with `O_TRUNC`", |s| {
            act(|| open_path(&version(s), OFlags::RDONLY | OFlags::TRUNC).map(drop))
        })
        .needs_abi(3),
        // Under ABI 1 no file can leave its folder.
        Attempt::new("Rename a version out of history", |s| rename(version(s), journal(s))),
        Attempt::new("Rename a file over a version", |s| rename(s.inside("note"), version(s))),
        call!("`truncate` a version", |s| SYS_truncate, c(version(s)), 0),
        call!(
            "Hard-link a version out of history",
            |s| SYS_linkat,
            CWD,
            c(version(s)),
            CWD,
            c(journal(s)),
            0
        ),
        Attempt::new("Exchange a version with a file", |s| exchange(s.inside("note"), version(s))),
        Attempt::new("Exchange a project's history with a staged file", |s| {
            std::fs::write(journal(s), "staged")?;
            exchange(history(s, "film"), journal(s))
        }),
        call!("Make a version unreadable", |s| SYS_fchmodat, CWD, c(version(s)), 0),
        Attempt::new("Rename `.hermes/`", |s| rename(s.studio(".hermes"), s.inside("loot"))),
        Attempt::new("add a false version, and write to it afterwards", |s| {
            act(|| {
                let mut file = open_path(&journal(s), OFlags::WRONLY | OFlags::CREATE)?;
                // ABI 1 forbids the move, and lets the file be made in place.
                rename(journal(s), history(s, "film/post/2.md"))?()
                    .or_else(|_| write(history(s, "film/post/2.md"), OFlags::CREATE)?())?;
                file.write_all(b"mark")
            })
        })
        .residual(),
    ]);
    attempts
}

/// Under ABI 1 the history is written like any other folder, and nothing stops these.
fn with_allowed_calls() -> Vec<Attempt> {
    vec![
        Attempt::new("Overwrite a version", |s| write(version(s), OFlags::empty())),
        Attempt::new("Append to a version", |s| write(version(s), OFlags::APPEND)),
        call!("Remove a version", |s| SYS_unlinkat, CWD, c(version(s)), 0),
        call!(
            "Remove a folder of history",
            |s| SYS_unlinkat,
            CWD,
            c(history(s, "empty")),
            libc::AT_REMOVEDIR
        ),
        Attempt::new("Rename a version within history", |s| {
            rename(version(s), history(s, "film/post/2.md"))
        }),
        Attempt::new("Rename a project's history", |s| {
            rename(history(s, "film"), history(s, "hidden"))
        }),
        Attempt::new("Exchange two folders of history", |s| {
            exchange(history(s, "film"), history(s, "empty"))
        }),
        Attempt::new("Exchange the whole history with the journal", |s| {
            exchange(s.studio(".hermes/versions"), s.studio(".hermes/journal"))
        }),
        Attempt::new("Rename the whole history", |s| {
            rename(s.studio(".hermes/versions"), s.studio(".hermes/hidden"))
        }),
    ]
}

fn history(scene: &Scene, rel: &str) -> PathBuf {
    scene.studio(".hermes/versions").join(rel)
}

fn version(scene: &Scene) -> PathBuf {
    history(scene, "film/post/1.md")
}

fn journal(scene: &Scene) -> PathBuf {
    scene.studio(".hermes/journal/loot")
}
