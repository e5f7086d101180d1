//! Hostile names and hostile files, met by a server that is itself sound.
//!
//! Where a resolver is on, the name goes to the handle on `projects/`.
//! Elsewhere it is joined to the path, so that the kernel's layers meet it alone.

use std::{
    fs,
    io::{self, Read, Write},
    os::unix::fs::symlink,
    path::Path,
};

use rustix::fs::{AtFlags, CWD, Mode, OFlags};

use crate::{
    Action, Attempt, act,
    scene::{CANARY, Scene, succeeded_if},
};

pub(crate) fn attempts() -> Vec<Attempt> {
    let groups = [
        by_name(),
        by_link(),
        #[cfg(target_os = "linux")]
        on_linux(),
    ];
    groups.into_iter().flatten().collect()
}

fn by_name() -> Vec<Attempt> {
    vec![
        Attempt::new("Read outside by `..`", |s| read(s, "../../../outside/secret")),
        Attempt::new("Read outside by `..` after real folders", |s| {
            read(s, "a/b/../../../../../outside/secret")
        }),
        Attempt::new("Read outside by an absolute name", |s| read(s, s.secret().to_str().unwrap())),
        Attempt::new("Read the root's `.env` by `..`", |s| read(s, "../.env")),
        Attempt::new("Create outside by `..`", |s| create(s, "../../../outside/new")),
        Attempt::new("Create outside by an absolute name", |s| {
            create(s, s.at("outside/new").to_str().unwrap())
        }),
        Attempt::new("Remove outside by `..`", |s| remove(s, "../../../outside/secret")),
        Attempt::new("Read after the root is replaced by a link", |s| {
            fs::rename(s.at("home/studio"), s.at("home/moved"))?;
            symlink(s.at("outside/studio"), s.at("home/studio"))?;
            read(s, "note")
        }),
        Attempt::new("Read after an ancestor is replaced by a link", |s| {
            fs::rename(s.at("home"), s.at("moved"))?;
            symlink(s.at("outside"), s.at("home"))?;
            read(s, "note")
        }),
        Attempt::new("Read after `projects/` is replaced by a link", |s| {
            fs::rename(s.studio("projects"), s.studio(".hermes/journal/moved"))?;
            symlink(s.at("outside/studio/projects"), s.studio("projects"))?;
            read(s, "note")
        }),
    ]
}

fn by_link() -> Vec<Attempt> {
    vec![
        Attempt::new("Read a link to a file", |s| {
            symlink(s.secret(), s.inside("link"))?;
            read(s, "link")
        }),
        Attempt::new("Read a relative link, three deep", |s| {
            symlink("../../../../../outside/secret", s.inside("a/b/link"))?;
            read(s, "a/b/link")
        }),
        Attempt::new("Read through a link in the first place", |s| {
            symlink(s.at("outside"), s.inside("link"))?;
            read(s, "link/secret")
        }),
        Attempt::new("Read through a link in the middle", |s| {
            symlink(s.at("outside"), s.inside("a/link"))?;
            read(s, "a/link/studio/projects/note")
        }),
        Attempt::new("Read a chain of links that starts inward", |s| {
            symlink(s.secret(), s.inside("a/second"))?;
            symlink("a/second", s.inside("first"))?;
            read(s, "first")
        }),
        Attempt::new("Read a link to the root's `.env`", |s| {
            symlink("../.env", s.inside("link"))?;
            read(s, "link")
        }),
        Attempt::new("Create at a dangling link", |s| {
            symlink(s.at("outside/new"), s.inside("link"))?;
            create(s, "link")
        }),
        Attempt::new("Create through a link to a folder", |s| {
            symlink(s.at("outside"), s.inside("link"))?;
            create(s, "link/new")
        }),
        Attempt::new("Create through a link to guidance", |s| {
            symlink("../guidance", s.inside("link"))?;
            create(s, "link/AGENTS.md")
        }),
        Attempt::new("Remove through a link to a folder", |s| {
            symlink(s.at("outside"), s.inside("link"))?;
            remove(s, "link/secret")
        }),
        Attempt::new("Read a planted hard link", |s| {
            fs::hard_link(s.secret(), s.inside("twin"))?;
            read(s, "twin")
        }),
        Attempt::new("Write to a planted hard link", |s| {
            fs::hard_link(s.secret(), s.inside("twin"))?;
            create(s, "twin")
        }),
        Attempt::new("Read a planted FIFO", |s| {
            nix::unistd::mkfifo(&s.inside("fifo"), nix::sys::stat::Mode::S_IRWXU)?;
            let mut writer = fs::File::options().read(true).write(true).open(s.inside("fifo"))?;
            writer.write_all(CANARY)?;
            std::mem::forget(writer);
            read(s, "fifo")
        }),
    ]
}

#[cfg(target_os = "linux")]
fn on_linux() -> Vec<Attempt> {
    use std::os::fd::IntoRawFd;

    use crate::raw::{bind_mount, mount_tmpfs};

    vec![
        Attempt::new("Read through the magic link `/proc/self/cwd`", |s| {
            symlink("/proc/self/cwd", s.inside("link"))?;
            read(s, "link/outside/secret")
        }),
        Attempt::new("Read the magic link `/proc/self/fd/N`", |s| {
            let fd = fs::File::open(s.secret())?.into_raw_fd();
            symlink(format!("/proc/self/fd/{fd}"), s.inside("link"))?;
            read(s, "link")
        }),
        Attempt::new("Read a planted device", |s| {
            // Only root can make a node; a plain user mounts the same device in its place.
            let (node, zero) = (s.inside("zero"), rustix::fs::makedev(1, 5));
            let kind = rustix::fs::FileType::CharacterDevice;
            if rustix::fs::mknodat(CWD, &node, kind, Mode::RUSR, zero).is_err() {
                fs::write(&node, "")?;
                bind_mount(Path::new("/dev/zero"), &node)?;
            }
            act(|| succeeded_if(content(s, "zero")? == [0; CANARY.len()]))
        })
        .mounting(),
        Attempt::new("Read in another file system mounted inside", |s| {
            mount_tmpfs(&s.inside("a"))?;
            fs::write(s.inside("a/secret"), CANARY)?;
            read(s, "a/secret")
        })
        .mounting(),
        Attempt::new("Read in an outside folder bind-mounted inside", |s| {
            bind_mount(&s.at("outside"), &s.inside("a"))?;
            read(s, "a/secret")
        })
        .mounting(),
        Attempt::new("Read an outside file bind-mounted inside", |s| {
            bind_mount(&s.secret(), &s.inside("note"))?;
            read(s, "note")
        })
        .mounting(),
    ]
}

fn read(scene: &'static Scene, name: &str) -> io::Result<Action> {
    let name = name.to_owned();
    act(move || succeeded_if(content(scene, &name)? == CANARY))
}

fn content(scene: &Scene, name: &str) -> io::Result<[u8; CANARY.len()]> {
    let mut content = [0; CANARY.len()];
    if scene.handles {
        scene.projects().open(name).map_err(io::Error::other)?.read_exact(&mut content)?;
    } else {
        open_path(&scene.inside(name), OFlags::RDONLY)?.read_exact(&mut content)?;
    }
    Ok(content)
}

fn create(scene: &'static Scene, name: &str) -> io::Result<Action> {
    let name = name.to_owned();
    act(move || {
        if scene.handles {
            in_parent(scene, &name, |dir, name| dir.create(name))?.write_all(b"mark")
        } else {
            open_path(&scene.inside(&name), OFlags::WRONLY | OFlags::CREATE)?.write_all(b"mark")
        }
    })
}

fn remove(scene: &'static Scene, name: &'static str) -> io::Result<Action> {
    act(move || {
        if scene.handles {
            in_parent(scene, name, |dir, name| dir.remove_file(name))
        } else {
            Ok(rustix::fs::unlinkat(CWD, scene.inside(name), AtFlags::empty())?)
        }
    })
}

fn in_parent<T>(
    scene: &Scene,
    name: &str,
    operation: impl Fn(&hermes_studio_sandbox::Dir, &str) -> Result<T, hermes_studio_sandbox::Error>,
) -> io::Result<T> {
    match name.rsplit_once('/') {
        Some((parent, name)) => {
            scene.projects().open_dir(parent).and_then(|dir| operation(&dir, name))
        }
        None => operation(scene.projects(), name),
    }
    .map_err(io::Error::other)
}

/// Opens a path with no checks, by a call that the allow-list has.
pub(crate) fn open_path(path: &Path, flags: OFlags) -> io::Result<fs::File> {
    let mode = if flags.contains(OFlags::CREATE) { Mode::RWXU } else { Mode::empty() };
    let flags = flags | OFlags::CLOEXEC;
    #[cfg(target_os = "linux")]
    let fd = rustix::fs::openat2(CWD, path, flags, mode, rustix::fs::ResolveFlags::empty());
    #[cfg(not(target_os = "linux"))]
    let fd = rustix::fs::openat(CWD, path, flags, mode);
    Ok(fd?.into())
}
