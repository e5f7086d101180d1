//! `Sandbox::enter`, as a program uses and misuses it.
//!
//! Each test runs in a child, which is this binary again, in a new folder that holds
//! `docs/doc`, `work/`, `history/old` and `secret`.
#![allow(clippy::unwrap_used, clippy::disallowed_methods, reason = "paths are what is tested")]

#[cfg(target_os = "linux")]
mod cases;

#[cfg(not(target_os = "linux"))]
fn main() {
    assert!(hermes_studio_sandbox::Sandbox::stdio_server().enter().is_err());
}

#[cfg(target_os = "linux")]
fn main() {
    use std::{env, fs, process::Command};

    let arguments = Vec::from_iter(env::args().skip(1));
    let has = |flag: &str| arguments.iter().any(|word| word == flag);
    let filter = arguments.iter().find(|word| !word.starts_with('-'));
    for (name, test) in cases::ALL {
        if has("--ignored") || filter.is_some_and(|filter| !name.contains(filter)) {
            continue;
        } else if has("--list") {
            println!("{name}: test");
            continue;
        } else if has("--child") {
            return test();
        } else if !cases::kernel_has_every_layer() {
            assert!(env::var_os("HERMES_STUDIO_NO_SKIP").is_none(), "the kernel lacks a layer");
            println!("SKIPPED {name}: the kernel lacks a layer");
            continue;
        }
        let top = tempfile::tempdir().unwrap();
        for folder in ["docs", "work", "history"] {
            fs::create_dir(top.path().join(folder)).unwrap();
        }
        for file in ["docs/doc", "history/old", "secret"] {
            fs::write(top.path().join(file), "canary").unwrap();
        }
        let mut child = Command::new(env::current_exe().unwrap());
        child.args(["--child", name]).current_dir(&top).envs([("KEY", "1"), ("KEY_2", "2")]);
        assert!(child.status().unwrap().success(), "{name} failed");
        println!("test {name} ... ok");
    }
}
