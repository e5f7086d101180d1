//! Finds the circles in a graph of imports.

use std::collections::{BTreeSet, VecDeque};

use crate::imports::Imports;

/// The shortest circle through each import that is part of one. Each starts at its least name.
pub(crate) fn find(imports: &Imports) -> BTreeSet<Vec<&str>> {
    let mut circles = BTreeSet::new();
    for (from, targets) in imports {
        for mut circle in targets.keys().filter_map(|to| shortest_path(imports, to, from)) {
            let least = (0..circle.len()).min_by_key(|&index| circle[index]).unwrap();
            circle.rotate_left(least);
            circles.insert(circle);
        }
    }
    circles
}

fn shortest_path<'a>(imports: &'a Imports, start: &'a str, end: &str) -> Option<Vec<&'a str>> {
    let (mut paths, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::from([start]));
    while let Some(path) = paths.pop_front() {
        let last = *path.last().unwrap();
        if last == end {
            return Some(path);
        }
        for next in imports.get(last).into_iter().flat_map(|targets| targets.keys()) {
            if seen.insert(next) {
                paths.push_back([&path[..], &[next.as_str()]].concat());
            }
        }
    }
    None
}

#[test]
fn each_circle_is_named_once_and_a_diamond_is_none() {
    let circles = |edges: &str| -> Vec<String> {
        let mut imports = Imports::new();
        for (from, to) in edges.split(' ').map(|edge| edge.split_at(1)) {
            imports.entry(from.into()).or_default().insert(to.into(), String::new());
        }
        find(&imports).iter().map(|circle| circle.concat()).collect()
    };
    assert_eq!(circles("ab ac bd cd"), [""; 0]);
    assert_eq!(circles("ab ba bc"), ["ab"]);
    assert_eq!(circles("ca ab bc cd dc xa"), ["abc", "cd"]);
}
