//! Links a release build for glibc so that it starts sooner and takes less memory.
//!
//! Most of the server's resident memory is its own code, which the kernel maps 64 KiB at a time.
//! `hot.ld` puts the functions of a start, a read and a save side by side. It changes only their
//! order, so an outdated one costs memory and nothing else. `tests/bench/hot_functions.py` makes it.

#![allow(clippy::disallowed_methods, reason = "the build is not confined")]

use std::env;
use std::process::Command;

fn main() {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    println!("cargo::rerun-if-changed=server/link");
    let is_native_glibc =
        variable("TARGET") == variable("HOST") && variable("HOST").ends_with("linux-gnu");
    // GNU ld and LLD understand all of this. A linker that the user chose may not.
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    let has_own_linker = !variable("RUSTC_LINKER").is_empty()
        || ["linker=", "fuse-ld", "ld-path"].iter().any(|flag| flags.contains(flag));
    if variable("PROFILE") != "release" || !is_native_glibc || has_own_linker {
        return;
    }
    println!("cargo::rustc-link-arg-bins=-T{}/server/link/hot.ld", variable("CARGO_MANIFEST_DIR"));
    // The unwinder, which would otherwise be one more library to load.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    if glibc_minor_version() >= Some(36) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn glibc_minor_version() -> Option<u32> {
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    String::from_utf8(output.stdout).ok()?.trim().split('.').nth(1)?.parse().ok()
}
