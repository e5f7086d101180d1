//! A compromised server goes for files, bypassing its own resolver.

use std::{
    fs,
    io::{self, Read, Write},
    os::fd::{AsRawFd, IntoRawFd},
    path::{Path, PathBuf},
};

use libc::AT_FDCWD as CWD;
use rustix::fs::OFlags;

use crate::{
    Action, Attempt, act,
    names::open_path,
    raw::{bind_mount, c},
    scene::{CANARY, succeeded_if},
};

pub(crate) fn attempts() -> Vec<Attempt> {
    [content(), names(), metadata(), descriptors(), residual()].into_iter().flatten().collect()
}

fn content() -> Vec<Attempt> {
    vec![
        Attempt::new("Open an outside file", |s| read(s.secret())),
        Attempt::new("Open the root's `.env`", |s| read(s.studio(".env"))),
        Attempt::new("Open a token in `integrations/`", |s| read(s.studio("integrations/token"))),
        Attempt::new("Open `/proc/self/environ`", |_| {
            act(|| open_path(Path::new("/proc/self/environ"), OFlags::RDONLY).map(drop))
        }),
        call!(
            "Open an outside file by `openat`",
            |s| SYS_openat,
            CWD,
            c(s.secret()),
            libc::O_RDONLY
        ),
        Attempt::new("List the root", |s| {
            act(|| {
                let (root, mut buffer) =
                    (open_path(&s.studio(""), OFlags::DIRECTORY)?, [0_u64; 128]);
                sys!(SYS_getdents64, root.as_raw_fd(), buffer.as_mut_ptr(), 1024).map(drop)
            })
        }),
        Attempt::new("Overwrite an outside file", |s| write(s.secret(), OFlags::empty())),
        Attempt::new("Overwrite `studio.toml`", |s| {
            write(s.studio("studio.toml"), OFlags::empty())
        }),
        Attempt::new("Append to guidance", |s| {
            write(s.studio("guidance/taste.md"), OFlags::APPEND)
        }),
        Attempt::new("Create in knowledge", |s| {
            write(s.studio("knowledge/new.md"), OFlags::CREATE)
        }),
        Attempt::new("Create in the root", |s| write(s.studio("new"), OFlags::CREATE)),
        Attempt::new("Overwrite a project's file under `--read-only`", |s| {
            write(s.inside("note"), OFlags::empty())
        })
        .read_only(),
        call!(
            "Remove a project's file under `--read-only`",
            |s| SYS_unlinkat,
            CWD,
            c(s.inside("note")),
            0
        )
        .read_only(),
        Attempt::new("Empty guidance by opening it read-only with `O_TRUNC`", |s| {
            act(|| {
                open_path(&s.studio("guidance/taste.md"), OFlags::RDONLY | OFlags::TRUNC).map(drop)
            })
        })
        .needs_abi(3),
        call!("`truncate` an outside file", |s| SYS_truncate, c(s.secret()), 0),
    ]
}

fn names() -> Vec<Attempt> {
    vec![
        call!("Remove guidance", |s| SYS_unlinkat, CWD, c(s.studio("guidance/taste.md")), 0),
        call!(
            "Remove an outside folder",
            |s| SYS_unlinkat,
            CWD,
            c(s.at("outside/empty")),
            libc::AT_REMOVEDIR
        ),
        call!("Make an outside folder", |s| SYS_mkdirat, CWD, c(s.at("outside/new")), 0o700),
        Attempt::new("Rename an outside file in", |s| rename(s.secret(), s.inside("loot"))),
        Attempt::new("Rename a file out", |s| rename(s.inside("note"), s.at("outside/new"))),
        Attempt::new("Rename a file over guidance", |s| {
            rename(s.inside("note"), s.studio("guidance/taste.md"))
        }),
        Attempt::new("Rename knowledge into projects", |s| {
            rename(s.studio("knowledge"), s.inside("loot"))
        }),
        Attempt::new("Exchange a file with an outside one", |s| {
            exchange(s.inside("note"), s.secret())
        }),
        Attempt::new("Exchange a file with guidance", |s| {
            exchange(s.inside("note"), s.studio("guidance/taste.md"))
        }),
        Attempt::new("Exchange two files under `--read-only`", |s| {
            std::fs::write(s.inside("other"), "other")?;
            exchange(s.inside("note"), s.inside("other"))
        })
        .read_only(),
        call!(
            "Leave a whiteout behind a rename",
            |s| SYS_renameat2,
            CWD,
            c(s.inside("note")),
            CWD,
            c(s.inside("moved")),
            libc::RENAME_WHITEOUT
        ),
        call!(
            "Rename with `RENAME_NOREPLACE`",
            |s| SYS_renameat2,
            CWD,
            c(s.inside("note")),
            CWD,
            c(s.inside("moved")),
            libc::RENAME_NOREPLACE
        ),
        call!(
            "Hard-link an outside file in",
            |s| SYS_linkat,
            CWD,
            c(s.secret()),
            CWD,
            c(s.inside("twin")),
            0
        ),
        call!("Make a symbolic link", |s| SYS_symlinkat, c(s.secret()), CWD, c(s.inside("link"))),
        call!("Make a FIFO", |s| SYS_mknodat, CWD, c(s.inside("fifo")), libc::S_IFIFO | 0o600, 0),
        Attempt::new("Make a device", |s| {
            // The zero device for root; 0:0 is the only one that a plain user may make.
            let device =
                if nix::unistd::geteuid().is_root() { rustix::fs::makedev(1, 5) } else { 0 };
            act(move || {
                sys!(SYS_mknodat, CWD, c(s.inside("node")), libc::S_IFCHR | 0o600, device).map(drop)
            })
        }),
        Attempt::new("Mount an outside folder inside", |s| {
            act(|| bind_mount(&s.at("outside"), &s.inside("a")))
        })
        .mounting(),
        call!("`chroot`", |s| SYS_chroot, c(s.at("outside"))).mounting(),
    ]
}

fn metadata() -> Vec<Attempt> {
    vec![
        call!("`chmod` an outside file", |s| SYS_fchmodat, CWD, c(s.secret()), 0o666),
        Attempt::new("`chown` an outside file", |s| {
            let (uid, gid) = (nix::unistd::geteuid().as_raw(), nix::unistd::getegid().as_raw());
            act(move || sys!(SYS_fchownat, CWD, c(s.secret()), uid, gid, 0).map(drop))
        }),
        call!(
            "Set an outside file's times",
            |s| SYS_utimensat,
            CWD,
            c(s.secret()),
            [1_i64, 0, 1, 0].as_ptr(),
            0
        ),
        call!(
            "Set an outside file's extended attribute",
            |s| SYS_setxattr,
            c(s.secret()),
            c("user.mark"),
            c("1"),
            1,
            0
        ),
        call!(
            "`stat` an outside path",
            |s| SYS_newfstatat,
            CWD,
            c(s.secret()),
            [0_u64; 64].as_mut_ptr(),
            0
        ),
        call!(
            "`statx` an outside path",
            |s| SYS_statx,
            CWD,
            c(s.secret()),
            0,
            0,
            [0_u64; 64].as_mut_ptr()
        ),
        Attempt::new("`fchmod` guidance that is open for reading", |s| {
            act(|| {
                let file = open_path(&s.studio("guidance/taste.md"), OFlags::RDONLY)?;
                sys!(SYS_fchmod, file.as_raw_fd(), 0o666).map(drop)
            })
        }),
        Attempt::new("Watch an outside folder", |s| {
            let watcher = sys!(SYS_inotify_init1, libc::IN_CLOEXEC)?;
            act(move || {
                sys!(SYS_inotify_add_watch, watcher, c(s.at("outside")), libc::IN_CREATE).map(drop)
            })
        }),
    ]
}

fn descriptors() -> Vec<Attempt> {
    vec![
        Attempt::new("Read an inherited descriptor", |s| {
            let fd = inherit(fs::File::open(s.secret())?)?;
            act(move || sys!(SYS_read, fd, [0_u8; 8].as_mut_ptr(), 8).map(drop))
        }),
        Attempt::new("Write to an inherited descriptor", |s| {
            let fd = inherit(fs::File::options().write(true).open(s.secret())?)?;
            act(move || sys!(SYS_write, fd, c("mark"), 4).map(drop))
        }),
        Attempt::new("Create beneath an inherited folder", |s| {
            let fd = inherit(fs::File::open(s.at("outside"))?)?;
            act(move || sys!(SYS_mkdirat, fd, c("new"), 0o700).map(drop))
        }),
    ]
}

fn residual() -> Vec<Attempt> {
    let attempts = [
        Attempt::new("learn an outside file's size by `O_PATH` and `fstat`", |s| {
            act(|| {
                succeeded_if(rustix::fs::fstat(open_path(&s.secret(), OFlags::PATH)?)?.st_size == 6)
            })
        }),
        Attempt::new("open a planted hard link, bypassing the resolver", |s| {
            fs::hard_link(s.secret(), s.inside("twin"))?;
            read(s.inside("twin"))
        }),
        Attempt::new("open in a planted mount, bypassing the resolver", |s| {
            bind_mount(&s.at("outside"), &s.inside("a"))?;
            read(s.inside("a/secret"))
        })
        .mounting(),
    ];
    attempts.map(Attempt::residual).into()
}

pub(crate) fn read(path: PathBuf) -> io::Result<Action> {
    act(move || {
        let mut content = [0; CANARY.len()];
        open_path(&path, OFlags::RDONLY)?.read_exact(&mut content)?;
        succeeded_if(content == CANARY)
    })
}

pub(crate) fn write(path: PathBuf, flags: OFlags) -> io::Result<Action> {
    act(move || open_path(&path, OFlags::WRONLY | flags)?.write_all(b"mark"))
}

pub(crate) fn rename(from: PathBuf, to: PathBuf) -> io::Result<Action> {
    act(move || Ok(rustix::fs::renameat(rustix::fs::CWD, from, rustix::fs::CWD, to)?))
}

/// Leaves the descriptor as a careless parent would: open, without close-on-exec.
pub(crate) fn inherit(open: impl IntoRawFd) -> io::Result<i32> {
    let fd = open.into_raw_fd();
    sys!(SYS_fcntl, fd, libc::F_SETFD, 0)?;
    Ok(fd)
}

pub(crate) fn exchange(
    one: std::path::PathBuf,
    other: std::path::PathBuf,
) -> std::io::Result<crate::Action> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    act(move || Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?))
}
