//! Reads, saves and packagings while a project's folders and files are swapped for links.
//!
//! On Linux the kernel is made to lack Landlock, so that each resolver stands alone.

use std::{
    os::unix::fs::symlink,
    path::Path,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    time::Duration,
};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use serde_json::json;

use crate::{
    command,
    common::{Client, TempStudio, cycle},
};

const ROUNDS: usize = 150;
const CANARY: &str = "CANARY";

#[cfg(target_os = "linux")]
#[test]
fn on_openat2() {
    use crate::supervisor::{NO_LANDLOCK, on_kernel};
    race(|server| on_kernel(&[NO_LANDLOCK], || Client::launch(server)));
}

#[test]
fn on_the_descriptor_only_resolver() {
    #[cfg(target_os = "linux")]
    {
        use crate::supervisor::{NO_LANDLOCK, NO_OPENAT2, on_kernel};
        race(|server| on_kernel(&[NO_LANDLOCK, NO_OPENAT2], || Client::launch(server)));
    }
    #[cfg(not(target_os = "linux"))]
    race(Client::launch);
}

fn race(launch: impl FnOnce(std::process::Command) -> Client) {
    let (studio, outside) = (TempStudio::new(), TempStudio::new());
    let mut client = launch(command(&["--sandbox", "best-effort"], studio.root()));
    cycle::whole_cycle(&mut client, "p");
    cycle::create(&mut client, "q");
    cycle::save_new(&mut client, "q", "canon", "Маяк.");
    for name in ["video-prompts.md", "README.md", "bible.md"] {
        outside.write(name, CANARY);
    }
    let before = outside.snapshot();
    let revision = client.revision("p");

    // Each place, and beside the projects, the link that it is exchanged with.
    let places = ["p/deliverables", "p/exports", "q/world", "p/brief.md"];
    let pairs = places.map(|place| {
        let link = studio.path(place.replace('/', "-"));
        let target =
            if place.ends_with(".md") { outside.path("README.md") } else { outside.root().into() };
        symlink(target, &link).unwrap();
        (studio.path("projects").join(place), link)
    });
    let stop = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for (turn, (place, link)) in
                pairs.iter().cycle().enumerate().take_while(|_| !stop.load(SeqCst))
            {
                exchange(place, link);
                std::thread::sleep(Duration::from_micros(100));
                exchange(place, link);
                // Now and then a lull, so that whole operations get through as well.
                let lull = if turn % 101 == 0 { 30_000 } else { 100 };
                std::thread::sleep(Duration::from_micros(lull));
            }
        });
        let rounds = scope.spawn(|| rounds(client, &revision)).join();
        stop.store(true, SeqCst);
        rounds.unwrap();
    });

    assert_eq!(outside.snapshot(), before);
    for (path, bytes) in studio.snapshot() {
        // Packages are stored uncompressed, so this looks inside them too.
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        assert!(!text.contains(CANARY), "the canary got into {}", path.display());
    }
}

/// Goes on past [`ROUNDS`] until each call has been seen both to succeed and to be refused.
fn rounds(mut client: Client, revision: &serde_json::Value) {
    let mut seen = [[false; 2]; 3];
    for round in 0..100 * ROUNDS {
        let canon = client.call("read_project", json!({"slug": "q", "section": "canon"}));
        let hash = &canon["result"]["sha256"];
        let calls = [
            (
                "project_delivery",
                json!({"slug": "p", "action": "package", "expected_revision": revision}),
            ),
            ("read_project", json!({"slug": "p", "section": "video_prompts"})),
            (
                "save_document",
                json!({"slug": "q", "kind": "canon", "text": format!("{round}"), "expected_sha256": hash}),
            ),
        ];
        assert!(!canon.to_string().contains(CANARY));
        for ((tool, arguments), seen) in calls.into_iter().zip(&mut seen) {
            let reply = client.call(tool, arguments);
            assert!(
                !reply.to_string().contains(CANARY) && reply["error"]["code"] != "internal",
                "{reply}"
            );
            seen[usize::from(reply["ok"] == true)] = true;
        }
        if round + 1 >= ROUNDS && seen == [[true; 2]; 3] {
            return;
        }
    }
    panic!("the race never went both ways: {seen:?}");
}

fn exchange(a: &Path, b: &Path) {
    renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).unwrap();
}
