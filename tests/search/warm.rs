//! A search reuses its index. inotify shows which files the server really reads.

use std::collections::BTreeSet;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use serde_json::json;

use crate::common::{TempStudio, cycle};
use crate::{ids, search};

/// How long the server may go without looking at the knowledge folder again.
const LOOK_INTERVAL: Duration = Duration::from_millis(1500);
/// Longer than that, and than it takes for a new file's times to be trusted on any file system.
const PAUSE: Duration = Duration::from_millis(2200);
/// What a listing of the watched folder is reported as.
const LISTING: &str = ".";

#[test]
fn a_later_search_reads_only_its_hits_and_the_files_that_changed() {
    let studio = with_notes();
    let (mut client, reads) = (studio.serve(), Reads::watch(&studio.path("knowledge/guides")));
    sleep(PAUSE);
    assert_eq!(ids(&mut client, "fog"), ["guides/fog.md"]);
    assert_eq!(reads.take(), [LISTING, "fog.md", "sea.md", "sun.md", "wind.md"]);

    studio.write("knowledge/guides/sun.md", "rain");
    sleep(PAUSE);
    assert_eq!(ids(&mut client, "fog"), ["guides/fog.md"]);
    assert_eq!(reads.take(), [LISTING, "fog.md", "sun.md"]);
    assert_eq!(ids(&mut client, "rain"), ["guides/sun.md"]);
}

/// The bound grows with the time that the searches took, so a slow machine cannot fail it.
#[test]
fn a_burst_of_searches_shares_one_look_at_the_folder() {
    let studio = with_notes();
    let (mut client, reads) = (studio.serve(), Reads::watch(&studio.path("knowledge/guides")));
    let (start, mut looks) = (Instant::now(), 0);
    for _ in 0..30 {
        assert_eq!(ids(&mut client, "fog"), ["guides/fog.md"]);
        looks += u128::from(reads.take().iter().any(|name| name == LISTING));
    }
    let allowed = 1 + start.elapsed().as_millis() / LOOK_INTERVAL.as_millis();
    assert!((1..=allowed).contains(&looks), "{looks} looks, where {allowed} would do");
}

#[test]
fn a_later_search_of_the_projects_reads_only_its_hits() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    cycle::create(&mut client, "p");
    cycle::save_new(&mut client, "p", "post", "fog");
    cycle::save_new(&mut client, "p", "script", "sun");
    let reads = Reads::watch(&studio.path("projects/p/deliverables"));
    sleep(PAUSE);
    for expected in [&["post.md", "script.md"][..], &["post.md"]] {
        assert_eq!(search(&mut client, json!({"query": "fog", "collection": "projects"})).len(), 1);
        let mut files = reads.take();
        files.retain(|name| name != LISTING);
        assert_eq!(files, expected);
    }
}

fn with_notes() -> TempStudio {
    let studio = TempStudio::new();
    for word in ["fog", "sea", "sun", "wind"] {
        studio.write(format!("knowledge/guides/{word}.md"), word);
    }
    studio
}

/// The reads in one folder, by any process.
struct Reads(OwnedFd);

impl Reads {
    fn watch(folder: &Path) -> Self {
        let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).expect("inotify");
        inotify::add_watch(&events, folder, WatchFlags::ACCESS).expect("a watch");
        Self(events)
    }

    /// The names that were read since the last call, sorted.
    fn take(&self) -> Vec<String> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let (mut events, mut names) = (inotify::Reader::new(&self.0, &mut buffer), BTreeSet::new());
        while let Ok(event) = events.next() {
            let name = event.file_name().map_or(LISTING.into(), |name| name.to_string_lossy());
            names.insert(name.into_owned());
        }
        names.into_iter().collect()
    }
}
