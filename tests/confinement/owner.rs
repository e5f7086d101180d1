//! The owner's commands, on kernels that lack a layer or refuse one.

use crate::{
    command,
    common::{TempStudio, cycle::whole_cycle},
    refusal,
    supervisor::{Lack, NO_LANDLOCK, NO_OPENAT2, NO_SECCOMP, on_kernel},
};

#[test]
fn init_and_profile_ask_for_best_effort_only_where_strict_would_not_start() {
    for (lack, is_needed) in [
        (Lack::LandlockPast(3), false),
        (Lack::LandlockPast(2), true),
        (NO_OPENAT2, true),
        (NO_SECCOMP, true),
    ] {
        let studio = TempStudio::new();
        let output = on_kernel(&[lack], || command(&["init"], studio.root()).output().unwrap());
        assert!(output.status.success(), "{output:?}");
        let printed = String::from_utf8(output.stdout).unwrap();
        let in_command = format!("{} --sandbox best-effort\n", studio.root().display());
        let found =
            [&in_command, r#", "--sandbox", "best-effort"]"#].map(|end| printed.contains(end));
        assert_eq!(found, [is_needed; 2], "{printed}");

        let mut profile = command(&["profile", "out", "--hermes-home", "hermes"], studio.root());
        profile.current_dir(studio.path(".."));
        assert!(on_kernel(&[lack], || profile.output().unwrap()).status.success());
        let config = studio.read("../out/config.yaml");
        assert_eq!(config.contains(r#""--sandbox", "best-effort","#), is_needed);
    }
}

#[test]
fn no_command_that_reads_a_studio_or_a_zip_runs_unconfined() {
    let (studio, old) = (TempStudio::new(), TempStudio::new());
    let package = whole_cycle(&mut studio.serve(), "p");
    old.write("q/deliverables/a/1.png", "1");
    old.write("studio-x/SKILL.md", "A skill");
    for args in [
        &["import", old.root().to_str().unwrap()][..],
        &["status"],
        &["history", "p", "brief", "--diff"],
        &["budget", "set-cap", "p", "1"],
        &["verify", package.to_str().unwrap()],
    ] {
        let refusing = Lack::Call(libc::SYS_landlock_restrict_self, libc::EPERM);
        for (lack, said) in [(refusing, "enforce Landlock"), (NO_LANDLOCK, "best-effort")] {
            let mut strict = command(args, studio.root());
            strict.args(["--sandbox", "strict"]);
            let refused = on_kernel(&[lack], || refusal(strict));
            assert!(refused.contains(said), "{args:?}: {refused}");
        }
        let mut lenient = command(args, studio.root());
        lenient.args(["--sandbox", "best-effort"]);
        let output = on_kernel(&[Lack::LandlockPast(1), NO_OPENAT2], || lenient.output().unwrap());
        assert!(output.status.success(), "{output:?}");
    }
    assert_eq!(studio.read("projects/q/deliverables/a/1.png"), "1");
    assert_eq!(studio.read("guidance/skills/studio-x/SKILL.md"), "A skill");
}
