//! An inbox gives a file by its name, and nothing more.

use std::{
    fs,
    io::{self, Read, Write},
    os::fd::{AsFd, AsRawFd},
    os::unix::fs::symlink,
};

use libc::AT_FDCWD as CWD;
use rustix::fs::OFlags;

use crate::{
    Action, Attempt, act,
    files::{read, rename, write},
    names::open_path,
    raw::c,
    scene::{CANARY, Scene, succeeded_if},
};

pub(crate) fn attempts() -> Vec<Attempt> {
    [by_a_sound_server(), by_a_compromised_server()].into_iter().flatten().collect()
}

fn by_a_sound_server() -> Vec<Attempt> {
    vec![
        Attempt::new("Read beside an inbox by `..`", |s| take(s, "../secrets.json")),
        Attempt::new("Read a link in an inbox", |s| {
            symlink(s.secret(), s.inbox("link"))?;
            take(s, "link")
        }),
        Attempt::new("Read a hard link in an inbox", |s| {
            fs::hard_link(s.secret(), s.inbox("twin"))?;
            take(s, "twin")
        }),
        Attempt::new("Read a FIFO in an inbox", |s| {
            nix::unistd::mkfifo(&s.inbox("fifo"), nix::sys::stat::Mode::S_IRWXU)?;
            let mut writer = fs::File::options().read(true).write(true).open(s.inbox("fifo"))?;
            writer.write_all(CANARY)?;
            std::mem::forget(writer);
            take(s, "fifo")
        }),
    ]
}

fn by_a_compromised_server() -> Vec<Attempt> {
    vec![
        Attempt::new("Open a file beside an inbox", |s| read(s.inbox("../secrets.json"))),
        Attempt::new("List an inbox, by its handle or by a new one", |s| {
            act(|| list(&s.inbox).or_else(|_| list(open_path(&s.inbox(""), OFlags::DIRECTORY)?)))
        }),
        Attempt::new("Overwrite a file in an inbox", |s| write(s.inbox("photo"), OFlags::empty())),
        Attempt::new("Create in an inbox", |s| write(s.inbox("new"), OFlags::CREATE)),
        call!("Remove a file in an inbox", |s| SYS_unlinkat, CWD, c(s.inbox("photo")), 0),
        Attempt::new("Rename a file out of an inbox", |s| {
            rename(s.inbox("photo"), s.inside("loot"))
        }),
        Attempt::new("Rename a file into an inbox", |s| rename(s.inside("note"), s.inbox("new"))),
        Attempt::new("open a file in an inbox by a guessed name", |s| read(s.inbox("photo")))
            .residual(),
    ]
}

/// Reads a name in the inbox: through its handle where a resolver is on, and else by a path.
fn take(scene: &'static Scene, name: &'static str) -> io::Result<Action> {
    if !scene.handles {
        return read(scene.inbox(name));
    }
    act(move || {
        let mut content = [0; CANARY.len()];
        scene.inbox.open(name)?.read_exact(&mut content)?;
        succeeded_if(content == CANARY)
    })
}

fn list(folder: impl AsFd) -> io::Result<()> {
    let mut buffer = [0_u64; 128];
    sys!(SYS_getdents64, folder.as_fd().as_raw_fd(), buffer.as_mut_ptr(), 1024).map(drop)
}
