//! In a project that it has just read, the server takes a short cut to the revision. It must miss no change.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use serde_json::json;

use crate::common::{Client, TempStudio};

fn revision(client: &mut Client) -> serde_json::Value {
    client.ok("read_project", json!({"slug": "film", "section": "brief"}))["revision"].take()
}

#[test]
fn every_change_by_hand_moves_the_revision_of_a_warm_project() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    client.ok("create_project", json!({"slug": "film", "title": "Кадры", "brief": "Сорок кадров"}));
    for number in 0..40 {
        studio.write(format!("projects/film/deliverables/frames/{number}.png"), "frame");
    }
    let folder = studio.path("projects/film/deliverables");
    fs::create_dir(folder.join("empty")).unwrap();

    studio.write("projects/film/world/bible.md", "Мир");

    type Change = fn(&Path) -> std::io::Result<()>;
    let changes: [(&str, Change); 9] = [
        ("a new document", |folder| fs::write(folder.join("../journal.md"), "j")),
        ("a new world document", |folder| fs::write(folder.join("../world/records.md"), "r")),
        ("same size and time, in place", |folder| {
            let mut file = fs::File::options().write(true).open(folder.join("frames/0.png"))?;
            let modified = file.metadata()?.modified()?;
            file.write_all(b"FRAME")?;
            file.set_modified(modified)
        }),
        ("added at the top", |folder| fs::write(folder.join("a.png"), "a")),
        ("added to an empty folder", |folder| fs::write(folder.join("empty/b.png"), "b")),
        ("renamed", |folder| fs::rename(folder.join("frames/1.png"), folder.join("frames/x.png"))),
        ("removed", |folder| fs::remove_file(folder.join("frames/2.png"))),
        ("linked from outside", |folder| {
            fs::hard_link(folder.join("frames/3.png"), folder.join("../../../link"))
        }),
        ("the project swapped for another", |folder| {
            let (project, aside) =
                (folder.parent().unwrap(), folder.parent().unwrap().with_file_name("aside"));
            fs::rename(project, &aside)?;
            fs::create_dir_all(folder)?;
            ["project.json", "brief.md"]
                .iter()
                .try_for_each(|name| fs::copy(aside.join(name), project.join(name)).map(drop))
        }),
    ];
    for (what, change) in changes {
        // Old enough to be trusted, and read often enough to be watched.
        std::thread::sleep(Duration::from_millis(60));
        let before = (0..3).map(|_| revision(&mut client)).last().unwrap();
        change(&folder).unwrap();
        let after = revision(&mut client);
        assert_ne!(after, before, "{what}");
        assert_eq!(after, revision(&mut studio.serve()), "{what}");
    }
}
