//! `project_delivery`: `withdraw` and `reinstate`.
//!
//! An entry keeps its path, with `withheld/` for `deliverables/`. If that name is taken it
//! gets `~2`, `~3` and so on, so a withdrawal neither overwrites nor fails.

use std::path::{Path, PathBuf};

use hermes_studio_policy::{Refusal, Revision, Role, Section, Word, delivery};
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::store::{DELIVERABLES, Transaction, WITHHELD, shown};

pub(super) fn withdraw(
    tx: Transaction<'_>,
    target: &str,
    expected: &Revision,
) -> Result<Value, Refusal> {
    let entries = Entries::under(&tx, DELIVERABLES)?;
    let from = names(target)?
        .iter()
        .find_map(|name| entries.exactly(name))
        .ok_or_else(|| entries.not_found(target))?;
    let plain = moved(from, WITHHELD);
    let mut taken = Entries::under(&tx, WITHHELD)?
        .copies(&inner(from))
        .last()
        .map_or(0, |(copy, _)| *copy);
    let to = loop {
        taken += 1;
        let mut to = plain.clone();
        if taken > 1 {
            to.as_mut_os_string().push(format!("~{taken}"));
        }
        if tx.stat(&to)?.is_none() {
            break to;
        }
    };
    commit(tx, from, &to, expected)
}

/// `name` takes the latest withdrawal of that name, and `name~1`, `name~2`, ... a certain one.
pub(super) fn reinstate(
    tx: Transaction<'_>,
    target: &str,
    expected: &Revision,
) -> Result<Value, Refusal> {
    let entries = Entries::under(&tx, WITHHELD)?;
    let pick = |name: &String| {
        let (base, wanted) = split_copy(name);
        let is_wanted = |(copy, _): &(u32, &Path)| wanted.is_none_or(|wanted| wanted == *copy);
        entries.copies(base).into_iter().rfind(is_wanted)
    };
    let (copy, from) = names(target)?
        .iter()
        .find_map(pick)
        .ok_or_else(|| entries.not_found(target))?;
    let mut to = moved(from, DELIVERABLES);
    if let Some(name) = to
        .to_str()
        .and_then(|name| name.strip_suffix(&format!("~{copy}")))
    {
        to = name.into();
    }
    commit(tx, from, &to, expected)
}

fn commit(
    mut tx: Transaction<'_>,
    from: &Path,
    to: &Path,
    expected: &Revision,
) -> Result<Value, Refusal> {
    // A name that differs only in Unicode form is the same name to callers.
    let taken = tx.stat(to)?.is_some() || tx.inventory()?.get(&shown(to)).is_some();
    let permit = delivery::relocate(&shown(to), taken, tx.claim(expected))?;
    tx.relocate(from, to)?;
    let result = json!({"from": shown(from), "to": shown(to), "qa": tx.qa_status()?});
    tx.commit(permit, result)
}

/// The files and folders under `deliverables/` or `withheld/`, as they are named on disk.
/// A target is only ever compared with these: it is never used as a path.
struct Entries {
    folder: &'static str,
    paths: Vec<PathBuf>,
}

impl Entries {
    fn under(tx: &Transaction<'_>, folder: &'static str) -> Result<Self, Refusal> {
        // The walk would take a link in the folder's place for an entry.
        tx.files_in(folder)?;
        let files = tx.entries(folder)?;
        let with_folders = files.iter().flat_map(|file| file.ancestors());
        let mut paths: Vec<PathBuf> = with_folders
            .filter(|path| path.iter().count() > 1)
            .map(Into::into)
            .collect();
        paths.sort();
        paths.dedup();
        Ok(Self { folder, paths })
    }

    fn exactly(&self, name: &str) -> Option<&Path> {
        self.paths
            .iter()
            .find(|path| inner(path) == name)
            .map(PathBuf::as_path)
    }

    /// The withdrawals of `name`, numbered, oldest first.
    fn copies(&self, name: &str) -> Vec<(u32, &Path)> {
        let numbered = self.paths.iter().filter_map(|path| {
            let inner = inner(path);
            let (base, copy) = split_copy(&inner);
            (base == name).then(|| (copy.unwrap_or(1), path.as_path()))
        });
        let mut copies: Vec<_> = numbered.collect();
        copies.sort();
        copies
    }

    fn not_found(&self, target: &str) -> Refusal {
        let what = format!("entry in {}/ called", self.folder);
        let hint =
            "`target` is a delivered kind or a file's name. read_project lists both folders.";
        Refusal::not_found(
            &what,
            target,
            self.paths.iter().map(|path| inner(path)),
            hint,
        )
    }
}

/// The names inside the folder that `target` may mean, likeliest first.
fn names(target: &str) -> Result<Vec<String>, Refusal> {
    let path = match Section::parse(target) {
        Some(kind) if kind.role() == Role::Delivered => kind.path(),
        Some(kind) if kind.is_document() => {
            let message = format!(
                "`target` is `{kind}`, a working document; it takes a delivered kind or an artifact."
            );
            return Err(Refusal::invalid(
                message,
                "Working documents stay in the studio. Change it with save_document.",
            ));
        }
        _ => target.trim_end_matches('/'),
    };
    let bare = [DELIVERABLES, WITHHELD]
        .iter()
        .find_map(|folder| path.strip_prefix(folder)?.strip_prefix('/'));
    Ok(bare
        .into_iter()
        .chain([target, path])
        .map(|name| name.nfc().collect())
        .collect())
}

/// `a.png~2` is the second withdrawal of `a.png`.
fn split_copy(name: &str) -> (&str, Option<u32>) {
    let numbered = name.rsplit_once('~').and_then(|(base, digits)| {
        let copy = digits
            .parse::<u16>()
            .ok()
            .filter(|copy| *copy > 0 && copy.to_string() == digits)?;
        Some((base, Some(copy.into())))
    });
    numbered.unwrap_or((name, None))
}

/// The path without its top folder, as callers see it.
fn inner(path: &Path) -> String {
    shown(&moved(path, ""))
}

fn moved(path: &Path, folder: &str) -> PathBuf {
    Path::new(folder)
        .iter()
        .chain(path.iter().skip(1))
        .collect()
}
