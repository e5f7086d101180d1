//! Every rule and test that the reviewers' documents cite is there, under exactly that name.
//!
//! A citation is a link whose text is `code`: the name of the file that it leads to, or of an
//! item in that file. The item may be written as `Type::member` or as `module::item`.
//! The rest of the manual has plain links, which must lead to a file and to a heading in it.

mod items;

use std::{fs, path::Path};

use items::Kind;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn every_rule_and_test_that_is_cited_exists() {
    let (mut count, mut problems) = (0, Vec::new());
    for document in ["policy/AUDIT.md", "SECURITY.md"] {
        let path = Path::new(REPOSITORY).join(document);
        let text = fs::read_to_string(&path).unwrap();
        for link in links(&text).into_iter().filter(|link| !link.target.is_empty()) {
            count += 1;
            if let Err(problem) = check(&link, path.parent().unwrap()) {
                problems.push(format!("{document}:{}: {} {problem}", link.line, link.target));
            }
        }
    }
    assert!(problems.is_empty(), "bad citations:\n{}", problems.join("\n"));
    assert!(count > 30, "only {count} links were found");
}

#[test]
fn every_link_of_the_manual_leads_to_its_heading() {
    let top = Path::new(REPOSITORY);
    let pages = ["README.md", "SECURITY.md", "CHANGELOG.md", "policy/AUDIT.md"];
    let docs = fs::read_dir(top.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension() == Some("md".as_ref()));
    for page in docs.chain(pages.map(|page| top.join(page))) {
        for link in links(&fs::read_to_string(&page).unwrap()) {
            let place = format!("{}:{}", page.display(), link.line);
            let path = match link.target {
                "" => page.clone(),
                target => page.with_file_name(target),
            };
            assert!(path.exists(), "{place}: there is no {}", link.target);
            if !link.anchor.is_empty() {
                let text = fs::read_to_string(path).unwrap();
                let mut anchors = text.lines().filter_map(anchor_of);
                assert!(anchors.any(|it| it == link.anchor), "{place}: no #{}", link.anchor);
            }
        }
    }
}

/// The anchor that GitHub gives a line, if it is a heading.
fn anchor_of(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    Some(title.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""))
}

#[test]
fn a_near_miss_is_not_a_citation() {
    let folder = tempfile::tempdir().unwrap();
    let source = "// fn ghost\nstruct Gate; impl Gate { fn open() {} } fn helper() {}\n\
                  #[test] fn it_opens() {} #[test] #[ignore] fn it_shuts() {}";
    fs::write(folder.path().join("gate.rs"), source).unwrap();
    let holds = |rule: &str, test: &str| {
        let table = format!("| Rule | Test |\n| [`{rule}`](gate.rs) | [`{test}`](gate.rs) |");
        links(&table).iter().all(|link| check(link, folder.path()).is_ok())
    };
    for rule in ["Gate", "Gate::open", "gate::helper", "gate.rs"] {
        assert!(holds(rule, "it_opens"), "{rule}");
    }
    for rule in ["Gat", "ghost", "open", "Door::open", "door::helper", "it_opens", "ate.rs"] {
        assert!(!holds(rule, "it_opens"), "{rule}");
    }
    for test in ["it_open", "helper", "it_shuts"] {
        assert!(!holds("Gate", test), "{test}");
    }
}

struct Link<'a> {
    line: usize,
    label: &'a str,
    /// Empty for a link within the page.
    target: &'a str,
    anchor: &'a str,
    /// The heading of its column, if it is in a table.
    column: Option<&'a str>,
}

/// The links within the repository.
fn links(text: &str) -> Vec<Link<'_>> {
    let (mut links, mut headings) = (Vec::new(), Vec::new());
    for (line, content) in (1..).zip(text.lines()) {
        if !content.starts_with('|') {
            headings.clear();
        } else if headings.is_empty() {
            headings.extend(content.split('|').map(str::trim));
        }
        for (index, cell) in content.split('|').enumerate() {
            let found = cell.split('[').filter_map(|rest| rest.split_once("]("));
            for (label, rest) in found {
                let address = rest.split(')').next().unwrap();
                let (target, anchor) = address.split_once('#').unwrap_or((address, ""));
                if !target.contains("://") {
                    let column = headings.get(index).copied();
                    links.push(Link { line, label, target, anchor, column });
                }
            }
        }
    }
    links
}

fn check(link: &Link, folder: &Path) -> Result<(), String> {
    let path = folder.join(link.target);
    if !path.exists() {
        return Err(format!("does not exist (cited for {})", link.label));
    }
    let name = link.label.strip_prefix('`').and_then(|label| label.strip_suffix('`'));
    let Some(name) = name.filter(|name| !path.ends_with(name)) else {
        return Ok(());
    };
    if path.extension() != Some("rs".as_ref()) {
        return Err(format!("is neither called `{name}` nor a Rust file"));
    }
    // Outside a table, a test is known by its name, which is a sentence.
    let is_test = link.column.map_or(name.matches('_').count() >= 3, |column| column == "Test");
    let (kind, word) = if is_test { (Kind::Test, "test function") } else { (Kind::Item, "item") };
    let is_module = |module: &str| path.with_extension("").iter().any(|part| part == module);
    let mut local = name;
    while let Some((_, rest)) = local.split_once("::").filter(|(first, _)| is_module(first)) {
        local = rest;
    }
    let defined = items::defined_in(&fs::read_to_string(&path).unwrap());
    match defined.contains(&(local.to_owned(), kind)) {
        true => Ok(()),
        false => Err(format!("has no {word} `{name}`")),
    }
}
