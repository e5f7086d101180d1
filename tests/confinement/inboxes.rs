//! Which folders the real binary takes as inboxes, and what it asks of the kernel for them.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::{fs, process::Command};

use serde_json::json;

use crate::{
    command,
    common::{Client, TempStudio},
    refusal, sandbox,
};

/// A folder with the studio `work/studio` and the home folder `users/me`.
fn scene() -> TempStudio {
    let top = TempStudio::new();
    top.write("work/studio/studio.toml", "");
    top.write("users/me/notes", "");
    top
}

/// Runs in the scene's top folder, so the inboxes are relative to that.
fn with_inboxes(top: &TempStudio, args: &[&str], inboxes: &[&str]) -> Command {
    let mut command = command(args, &top.path("work/studio"));
    command.current_dir(top.root()).env("HOME", top.path("users/me")).env_remove("HERMES_HOME");
    command.args(inboxes.iter().flat_map(|inbox| ["--inbox", inbox]));
    command
}

#[test]
fn a_missing_inbox_is_made_and_reported_once() {
    let top = scene();
    symlink("users/me", top.path("link")).unwrap();
    let (images, linked) = ("users/me/.hermes/cache/images", "link/.hermes/cache/images");
    let server = with_inboxes(&top, &[], &[linked, images, "Мои файлы"]);
    let reported = sandbox(&mut Client::launch(server));
    assert_eq!(reported["inboxes"], json!([top.path(linked), top.path("Мои файлы")]));
    assert_eq!(fs::metadata(top.path(images)).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn under_read_only_no_inbox_is_made() {
    let top = scene();
    top.write("there/photo.jpg", "");
    let before = top.snapshot();
    let server = with_inboxes(&top, &["--read-only"], &["missing", "there"]);
    assert_eq!(sandbox(&mut Client::launch(server))["inboxes"], json!([top.path("there")]));
    assert_eq!(top.snapshot(), before);
}

#[test]
fn a_folder_with_more_than_uploads_is_refused_before_anything_is_made() {
    let top = scene();
    for file in ["opt/a/data/config.yaml", "opt/a/data/.env", "moved/secrets.json"] {
        top.write(file, "");
    }
    for (link, target) in [
        ("to-home", "users/me"),
        ("to-nothing-yet", "users/me/.hermes"),
        ("opt/a/data/cache", "../../../moved"),
        ("loop", "loop"),
    ] {
        symlink(target, top.path(link)).unwrap();
    }
    let before = top.snapshot();
    for (inbox, cause) in [
        ("/", "is the top of the file system"),
        ("users/me", "is your home folder"),
        ("to-home", "is your home folder"),
        ("to-home/..", "holds your home folder"),
        ("missing/../users/me", "is your home folder"),
        ("work", "holds the studio"),
        ("work/studio", "is the studio"),
        ("work/studio/uploads", "lies in the studio"),
        ("users/me/.hermes", "is a Hermes home"),
        ("to-nothing-yet", "is a Hermes home"),
        ("to-nothing-yet/cache", "is the cache"),
        ("users/me/.hermes/cache/images/..", "is the cache"),
        ("users/me/.hermes/profiles", "is the profiles"),
        ("users/me/.hermes/profiles/new", "is a Hermes home"),
        ("to-home/.hermes/profiles/new/cache", "is the cache"),
        ("opt/a/data", "is a Hermes home"),
        ("opt/a/data/cache", "is the cache"),
        ("opt/a/data/profiles/new/cache", "is the cache"),
        ("opt", "holds a Hermes home"),
        ("named", "holds a Hermes home"),
        ("named/hermes/cache", "is the cache"),
        ("other", "is a Hermes home"),
        ("unknown/cache", "is the cache"),
        ("users/me/notes", "is not a folder"),
        ("loop", "symbolic links"),
    ] {
        let mut server = with_inboxes(&top, &[], &["other/cache/images", inbox]);
        server.env("HERMES_HOME", top.path("named/hermes/profiles/work"));
        let said = refusal(server);
        assert!(said.contains(inbox) && said.contains(cause), "{inbox}: {said}");
        assert_eq!(top.snapshot(), before, "{inbox}");
    }
}

#[test]
fn call_and_doctor_take_inboxes_too() {
    let top = scene();
    let printed = |args: &[&str], inbox| {
        String::from_utf8(with_inboxes(&top, args, &[inbox]).output().unwrap().stdout).unwrap()
    };
    let uploads = top.path("uploads").display().to_string();
    assert!(printed(&["call", "studio_status"], "uploads").contains(&uploads));
    assert!(printed(&["doctor"], "uploads").contains(&format!("Inbox:   {uploads}\n")));
    assert!(printed(&["doctor"], "users").contains("Problem: users cannot be an inbox"));
}

#[cfg(target_os = "linux")]
mod in_the_kernel {
    use super::*;
    use crate::installed;
    use crate::supervisor::{Answer, supervise};

    /// `LANDLOCK_ACCESS_FS_READ_FILE`.
    const READ_FILE: u64 = 1 << 2;

    #[test]
    fn landlock_grants_an_inbox_the_reading_of_files_alone() {
        let top = scene();
        let grants = |inboxes| installed::by_server(with_inboxes(&top, &[], inboxes)).grants;
        assert_eq!(grants(&["uploads"]), [grants(&[]), vec![READ_FILE]].concat());
    }

    /// Landlock judges a folder when it is opened, so it would not stop a listing by an older handle.
    #[test]
    fn the_server_holds_no_handle_that_can_list_an_inbox() {
        let top = scene();
        // This keeps the server's descriptors visible to a test that has no privileges.
        let stay_dumpable = |call: &libc::seccomp_data| match call.args[0] as i32 {
            libc::PR_SET_DUMPABLE => Answer::Return(0),
            _ => Answer::Pass,
        };
        let launch = || Client::launch(with_inboxes(&top, &[], &["uploads"]));
        let client = supervise(&[libc::SYS_prctl], stay_dumpable, launch);

        let process = format!("/proc/{}", client.pid());
        let handles = fs::read_dir(format!("{process}/fd")).unwrap().map(Result::unwrap);
        let only_a_path = |handle: fs::DirEntry| {
            let info = format!("{process}/fdinfo/{}", handle.file_name().display());
            let info = fs::read_to_string(info).unwrap();
            let flags = info.lines().find_map(|line| line.strip_prefix("flags:")).unwrap();
            i32::from_str_radix(flags.trim(), 8).unwrap() & libc::O_PATH != 0
        };
        let on_inbox =
            handles.filter(|it| fs::read_link(it.path()).unwrap() == top.path("uploads"));
        assert_eq!(on_inbox.map(only_a_path).collect::<Vec<_>>(), [true]);
    }
}
