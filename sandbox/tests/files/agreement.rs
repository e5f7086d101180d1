//! On random trees, both resolvers give the same answers, and those that a plain model gives.

use std::{fs, os::unix::fs::symlink, path::Path};

use hermes_studio_sandbox::{Dir, Error, Resolver};
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::{Tree, make_fifo, resolvers};

#[derive(Debug, Clone)]
enum Node {
    Dir,
    File,
    Fifo,
    HardLink,
    Link(String),
}

fn path(parts: &'static [&'static str], depth: usize) -> impl Strategy<Value = String> {
    vec(select(parts), 1..=depth).prop_map(|parts| parts.join("/"))
}

fn node() -> impl Strategy<Value = Node> {
    prop_oneof![
        5 => Just(Node::Dir),
        2 => Just(Node::File),
        1 => Just(Node::Fifo),
        1 => Just(Node::HardLink),
        2 => path(&["a", "b", "..", ".", "outside"], 3).prop_map(Node::Link),
    ]
}

/// Plants each node whose parent is a real folder and whose name is free.
fn plant(tree: &Tree, nodes: &[(String, Node)]) {
    fs::write(tree.base.join("outside"), "canary").unwrap();
    for (rel, node) in nodes {
        let at = tree.path.join(rel);
        let parent = at.parent().unwrap();
        let real_parent = parent.is_dir() && parent.canonicalize().unwrap() == parent;
        if real_parent && at.symlink_metadata().is_err() {
            match node {
                Node::Dir => fs::create_dir(at).unwrap(),
                Node::File => fs::write(at, rel).unwrap(),
                Node::Fifo => make_fifo(&at).unwrap(),
                Node::HardLink => fs::hard_link(tree.base.join("outside"), at).unwrap(),
                Node::Link(target) => symlink(target, at).unwrap(),
            }
        }
    }
}

fn answers(root: &Dir, rel: &str) -> String {
    let listing = root.open_dir(rel).and_then(|dir| dir.list());
    format!("{:?} {:?} {listing:?}", root.stat(rel), read(root, rel))
}

fn read(root: &Dir, rel: &str) -> Result<String, Error> {
    Ok(std::io::read_to_string(root.open(rel)?)?)
}

/// A file can be read exactly where one was planted, under that very name.
fn model(root: &Path, rel: &str) -> Option<String> {
    let at = root.join(rel);
    (at.is_file() && fs::read_to_string(at).unwrap() == rel).then(|| rel.to_owned())
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_resolvers_agree_on_random_trees(
        nodes in vec((path(&["a", "b", "я"], 3), node()), 0..60),
        plain in vec(path(&["a", "b", "я"], 4), 30),
        odd in vec(path(&["a", "b", "я", "..", ".", "", "outside"], 4), 10),
    ) {
        let tree = Tree::new(Resolver::Walk);
        plant(&tree, &nodes);
        for resolver in resolvers() {
            let root = Dir::pin(&tree.path, resolver).unwrap();
            for rel in plain.iter().chain(&odd) {
                prop_assert_eq!(answers(&root, rel), answers(&tree.root, rel), "{}", rel);
            }
            for rel in &plain {
                prop_assert_eq!(read(&root, rel).ok(), model(&tree.path, rel), "{}", rel);
            }
        }
    }
}
