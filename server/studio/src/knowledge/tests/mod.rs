//! The knowledge folder as a whole: what is found, what is skipped, and what an edit does.

#![allow(clippy::disallowed_methods, reason = "the tests play the owner, who has paths")]

mod documents;
mod formats;
mod headers;
mod markup;
mod pdf_xlsx;
mod telegram;

use std::fs;
use std::path::PathBuf;

use hermes_studio_policy::Code;
use hermes_studio_sandbox::Resolver;

use super::*;
use crate::limits;

struct Folder {
    knowledge: Knowledge,
    path: PathBuf,
    _temporary: tempfile::TempDir,
}

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        Self::on(Resolver::best(), files)
    }

    fn on(resolver: Resolver, files: &[(&str, &str)]) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let path = temporary.path().canonicalize().unwrap();
        let knowledge = Knowledge::new(Some(Dir::pin(&path, resolver).unwrap()), None);
        let folder = Self { knowledge, path, _temporary: temporary };
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// As if the time for which a look is trusted had passed.
    fn later(&self) {
        lock(&self.knowledge.indexed).scanned_at = None;
        lock(&self.knowledge.counted).scanned_at = None;
    }

    fn search(&self, query: &str) -> Matches {
        self.knowledge.search(&[query], Scope::default(), 10).unwrap()
    }

    fn ids(&self, query: &str) -> Vec<String> {
        self.search(query).found.into_iter().map(|hit| hit.id).collect()
    }

    /// The whole text of an entry.
    #[track_caller]
    fn text(&self, id: &str) -> String {
        self.knowledge.entry(id).unwrap().text
    }

    /// Why the file is skipped, which a search and the counts must agree on.
    #[track_caller]
    fn cause(&self, file: &str) -> String {
        let skipped = self.search("x").skipped;
        assert_eq!(skipped, self.knowledge.counts().problems);
        let found = skipped.iter().find(|skipped| skipped.file == format!("knowledge/{file}"));
        found.unwrap_or_else(|| panic!("{file} is not among {skipped:?}")).cause.clone()
    }
}

#[test]
fn collections_are_counted_and_searched_apart() {
    let folder = Folder::new(&[
        ("guides/deep/a.MDX", "маяк"),
        ("guides/empty.md", " \n"),
        ("posts/b.txt", "маяки"),
        ("economy/c.csv", "name,price\nмаяк,1\nлодка,2\n"),
    ]);
    let counts = folder.knowledge.counts().entries;
    assert_eq!(counts, [("tools", 0), ("economy", 2), ("posts", 1), ("guides", 1), ("library", 0)]);
    assert!(lock(&folder.knowledge.indexed).scanned_at.is_none());
    assert_eq!(folder.ids("маяк").len(), 3);
    let economy = Scope { collection: Some(Collection::Economy), ..Scope::default() };
    let found = folder.knowledge.search(&["маяк"], economy, 10).unwrap().found;
    assert_eq!(found.iter().map(|hit| &hit.id).collect::<Vec<_>>(), ["economy/c.csv#1"]);
}

#[test]
fn counts_and_the_registry_do_not_wait_for_the_index() {
    let folder = Folder::new(&[("tools/registry.json", r#"[{"name":"A"}]"#)]);
    let _building = lock(&folder.knowledge.indexed);
    assert_eq!(folder.knowledge.counts().entries[0], ("tools", 1));
    assert_eq!(folder.knowledge.registry().tools.len(), 1);
}

#[test]
fn only_ids_that_the_index_holds_are_read() {
    let folder = Folder::new(&[
        ("guides/мои\u{306}.md", "---\ntitle: A\n---\ntext"),
        ("guides/.hidden.md", "secret"),
        ("other/b.md", "secret"),
        ("posts/c.json", r#"["one"]"#),
    ]);
    for id in ["guides/мой.md", " guides/мои\u{306}.md "] {
        assert_eq!(folder.knowledge.entry(id).unwrap().text, "---\ntitle: A\n---\ntext");
    }
    assert_eq!(folder.knowledge.entry("posts/c.json#1").unwrap().text, "one\n");
    for id in [
        "guides/.hidden.md",
        "other/b.md",
        "guides/../other/b.md",
        "guides/мой.md#1",
        "posts/c.json",
        "posts/c.json#0",
        "posts/c.json#2",
        "",
    ] {
        assert_eq!(folder.knowledge.entry(id).unwrap_err().code, Code::NotFound, "{id}");
    }
    assert!(folder.ids("secret").is_empty());
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_works() {
    for resolver in [Resolver::best(), Resolver::Walk] {
        let deepest = format!("guides/{}", "d/".repeat(limits::FOLDER_DEPTH));
        let (good, too_deep) = (format!("{deepest}good.md"), format!("{deepest}e/a.md"));
        let folder = Folder::on(
            resolver,
            &[
                (&good, "secret"),
                (&too_deep, "secret"),
                ("outside/a.md", "secret"),
                ("outside/b.md", "secret"),
                ("posts/a.odt", "secret"),
                ("posts/.DS_Store", "secret"),
                ("posts/still.png", "secret"),
            ],
        );
        let at = |name| folder.path.join(name);
        folder.write("posts/wide.txt", b"\xff\xfes\0e");
        folder.write("posts/old.txt", b"secret\n\xf1\xe2\xe5\xf2");
        fs::File::create(at("posts/big.md")).unwrap().set_len(limits::FILE_BYTES + 1).unwrap();
        std::os::unix::fs::symlink(at("outside/a.md"), at("posts/link.md")).unwrap();
        std::os::unix::fs::symlink(at("outside"), at("tools")).unwrap();
        fs::hard_link(at("outside/b.md"), at("posts/hard.md")).unwrap();
        let expected = [
            (&*format!("{deepest}e"), "16 folders deep"),
            ("outside", "is outside"),
            ("posts/a.odt", "is not a .md"),
            ("posts/wide.txt", "UTF-16, but is cut short"),
            ("posts/old.txt", "not UTF-8 (line 2)"),
            ("posts/big.md", "8388609 bytes"),
            ("posts/link.md", "symbolic link"),
            ("tools", "symbolic link"),
            ("posts/hard.md", "hard link"),
        ];
        for (file, cause) in expected {
            assert!(folder.cause(file).contains(cause), "{file}: {}", folder.cause(file));
        }
        assert_eq!(folder.search("x").skipped.len(), expected.len());
        assert_eq!(folder.ids("secret"), [good]);
    }
}

#[test]
fn a_file_past_the_entry_limit_is_named_and_is_read_once_there_is_room() {
    let rows = |count: usize| format!("name\n{}", "row\n".repeat(count));
    let folder = Folder::new(&[
        ("economy/full.csv", &rows(limits::KNOWLEDGE_ENTRIES)),
        ("economy/over.csv", &rows(limits::KNOWLEDGE_ENTRIES + 1)),
        ("guides/late.md", "маяк"),
    ]);
    assert!(folder.cause("economy/over.csv").contains("over 50000 records"));
    assert!(folder.cause("guides/late.md").contains("does not fit"));
    assert!(folder.ids("маяк").is_empty());
    fs::remove_file(folder.path.join("economy/full.csv")).unwrap();
    folder.later();
    assert_eq!(folder.ids("маяк"), ["guides/late.md"]);
    // So much was removed that this look builds the index anew.
    folder.later();
    assert_eq!(folder.ids("маяк"), ["guides/late.md"]);
}

#[test]
fn edits_additions_and_removals_show() {
    let folder = Folder::new(&[("guides/a.md", "маяк"), ("guides/b.md", "маяк")]);
    assert_eq!(folder.ids("маяк").len(), 2);
    folder.write("guides/a.md", "мост");
    folder.write("posts/c.md", "маяк");
    fs::remove_file(folder.path.join("guides/b.md")).unwrap();
    folder.later();
    assert_eq!(folder.ids("маяк"), ["posts/c.md"]);
    assert_eq!(folder.ids("мост"), ["guides/a.md"]);
}

#[test]
fn a_hit_in_a_file_that_just_changed_is_never_shown_from_the_wrong_bytes() {
    let folder = Folder::new(&[("guides/a.md", "Старый маяк")]);
    folder.search("маяк");
    folder.write("guides/a.md", "Теперь здесь стоит новый маяк");
    assert_eq!(folder.search("маяк").found[0].text, "Теперь здесь стоит новый маяк");
}
