//! The server remembers the hashes of files that it has read. It must still notice every change.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use serde_json::json;

use crate::common::TempStudio;

#[test]
fn every_change_by_hand_moves_the_revision_of_a_project_that_was_just_read() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    client.ok("create_project", json!({"slug": "film", "title": "Кадры", "brief": "Четыре кадра"}));
    for number in 0..4 {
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
        // The server remembers a hash only once the file is old enough for its times to be trusted.
        std::thread::sleep(Duration::from_millis(60));
        let before = client.revision("film");
        change(&folder).unwrap();
        let after = client.revision("film");
        assert_ne!(after, before, "{what}");
        assert_eq!(after, studio.serve().revision("film"), "{what}");
    }
}
