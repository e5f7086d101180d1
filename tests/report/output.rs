//! Where the page goes, and what it never replaces.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Output;

use crate::bare_project;
use crate::common::TempStudio;

fn run(studio: &TempStudio, out: &str) -> Output {
    studio.command(&["report", "--out", out]).current_dir(studio.root()).output().unwrap()
}

#[test]
fn the_page_is_private_and_replaces_an_earlier_one() {
    let studio = TempStudio::new();
    assert!(run(&studio, "report.html").status.success());
    assert!(studio.read("report.html").contains("No projects yet"));
    assert_eq!(studio.snapshot().len(), 1);
    bare_project(&studio, "p");
    assert!(run(&studio, "report.html").status.success());
    assert!(studio.read("report.html").contains("Bare"));
    assert_eq!(fs::metadata(studio.path("report.html")).unwrap().mode() & 0o777, 0o600);
}

#[test]
fn a_failed_run_leaves_the_earlier_page_and_nothing_else() {
    let studio = TempStudio::new();
    assert!(run(&studio, "report.html").status.success());
    studio.write("studio.toml", "language = ");
    let before = studio.snapshot();
    let output = run(&studio, "report.html");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("studio.toml"));
    assert_eq!(studio.snapshot(), before);
}

#[test]
fn the_studios_own_files_and_links_are_refused() {
    let studio = TempStudio::new();
    bare_project(&studio, "p");
    studio.write(".env", "KEY=1");
    studio.write("../outside", "kept");
    symlink("outside", studio.path("../link.html")).unwrap();
    symlink(studio.path("projects/p"), studio.path("../door")).unwrap();
    let before = studio.snapshot();
    for (out, cause) in [
        ("projects/p/project.json", "the studio's own"),
        ("projects/p/new.html", "the studio's own"),
        ("../door/new.html", "the studio's own"),
        ("studio.toml", "the studio's own"),
        ("guidance", "the studio's own"),
        (".env", "not an earlier report"),
        ("../outside", "not an earlier report"),
        ("../link.html", "symbolic link"),
        ("../studio", "not a plain file"),
        ("new/", "a file's name"),
        ("missing/report.html", "No such file"),
    ] {
        let output = run(&studio, out);
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && log.contains(cause), "{out}: {log}");
    }
    assert_eq!((studio.snapshot(), studio.read("../outside")), (before, "kept".into()));
}

#[test]
fn a_second_name_and_a_read_only_report_keep_their_bytes() {
    let studio = TempStudio::new();
    assert!(run(&studio, "../kept.html").status.success());
    fs::hard_link(studio.path("../kept.html"), studio.path("../report.html")).unwrap();
    bare_project(&studio, "p");
    assert!(run(&studio, "../report.html").status.success());
    fs::set_permissions(studio.path("../kept.html"), PermissionsExt::from_mode(0o400)).unwrap();
    assert!(String::from_utf8_lossy(&run(&studio, "../kept.html").stderr).contains("read-only"));
    assert!(studio.read("../kept.html").contains("No projects yet"));
}

/// The page is larger than a pipe holds, so the process is still there to be looked at.
#[cfg(target_os = "linux")]
#[test]
fn the_writer_is_confined_and_holds_no_lock_while_its_reader_stalls() {
    use std::io::Read;

    let studio = TempStudio::new();
    bare_project(&studio, "p");
    studio.write("projects/p/brief.md", "<".repeat(200_000));
    let mut command = studio.command(&["report", "--out", "-"]);
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut page = child.stdout.take().unwrap();
    page.read_exact(&mut vec![0; 100_000]).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    assert!(status.contains("NoNewPrivs:\t1") && status.contains("Seccomp:\t2"), "{status}");
    fs::File::open(studio.path("projects/p")).unwrap().try_lock().unwrap();
    drop(page);
    assert!(child.wait().unwrap().success());
}
