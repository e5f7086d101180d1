//! `project_delivery`: `withdraw` and `reinstate`.
//!
//! An entry keeps its path, with `withheld/` for `deliverables/`. A name on the way that is taken
//! gets `~2`, `~3` and so on before its extension, so a withdrawal neither overwrites nor fails. A
//! name that already has such a number gets `~1`, so taking one number off always gives the name back. A name
//! that has no room for its number goes into a folder called `~2`, `~3` and so on.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use hermes_studio_policy::Role;
use hermes_studio_sandbox::Kind;

use super::files::name_of;
use super::prelude::*;

/// The longest name that a file system takes.
const NAME_MAX: usize = 255;

/// The arguments of `withdraw` and of `reinstate`.
#[derive(Serialize)]
pub struct Move {
    pub slug: Slug,
    pub target: String,
    pub expected_revision: Revision,
}

#[derive(Serialize)]
pub struct Moved {
    #[serde(flatten)]
    pub ends: MovedEnds,
    pub qa: qa::Status,
}

#[derive(Default, Serialize, Deserialize)]
pub struct MovedEnds {
    pub from: String,
    pub to: String,
}

pub fn withdraw(studio: &Studio, args: &Move) -> Result<Committed<Moved>> {
    let Move { slug, target, expected_revision: expected } = args;
    let call = Call::new("project_delivery withdraw").keyed("Withdraw", args);
    let names = names(target)?;
    relocate(studio.begin(slug, call, CachedHashes::All)?, expected, |project| {
        let entries = Entries::under(project, DELIVERABLES)?;
        let from = names.iter().find_map(|name| entries.exactly(name));
        let from = from.ok_or_else(|| entries.not_found(target))?;
        Ok((from.into(), free_name(project, from)?))
    })
}

/// `name` takes the latest withdrawal of that name, and `name~1`, `name~2`, ... a certain one.
pub fn reinstate(studio: &Studio, args: &Move) -> Result<Committed<Moved>> {
    let Move { slug, target, expected_revision: expected } = args;
    let call = Call::new("project_delivery reinstate").keyed("Reinstate", args);
    let names = names(target)?;
    relocate(studio.begin(slug, call, CachedHashes::All)?, expected, |project| {
        let entries = Entries::under(project, WITHHELD)?;
        let pick = |name: &String| {
            (entries.latest(name))
                .or_else(|| entries.exactly(name))
                .or_else(|| entries.exactly(name.strip_suffix("~1")?))
                .or_else(|| entries.certain(name))
        };
        let from = names.iter().find_map(pick).ok_or_else(|| entries.not_found(target))?;
        // Earlier releases put the number last, so to them `IMG~2.jpg` was a name like any other.
        let literal = Path::new(DELIVERABLES).join(from.iter().skip(1).collect::<PathBuf>());
        let named = (Some(display_name(&literal)), project.hash_of_file(from)?);
        let log = studio.store.log(&Subject::Project(slug.clone()))?;
        let mut changes = log.entries.iter().flat_map(|entry| &entry.changes);
        let was_its_name =
            changes.any(|it| it.before.is_some() && (&it.file, it.before) == (&named.0, named.1));
        Ok((from.into(), if was_its_name { literal } else { origin(from) }))
    })
}

/// Withdraws a deliverable as a part of a larger commit.
pub(super) fn make_way(tx: &mut Transaction<'_>, from: &Path) -> Result<()> {
    tx.accept(gates::relocate(tx.project(), from, &free_name(tx, from)?, tx.revision()?)?)
}

/// Whether a document is missing, and `reinstate` would bring it back.
pub(super) fn is_withdrawn(project: &Project<'_>, kind: Section) -> Result<bool> {
    Ok(kind.role() == Role::Delivered
        && project.sha256(kind)?.is_none()
        && Entries::under(project, WITHHELD)?.latest(&name_of(kind.path().as_ref())).is_some())
}

/// The path in `withheld/` that the deliverable `from` gets.
fn free_name(project: &Project<'_>, from: &Path) -> Result<PathBuf> {
    let latest = Entries::under(project, WITHHELD)?.latest(&name_of(from)).map_or(0, copy_of);

    let mut to = PathBuf::from(WITHHELD);
    let mut parts = from.iter().skip(1).peekable();
    while let Some(name) = parts.next() {
        let is_folder = parts.peek().is_some();
        for copy in if is_folder { 1 } else { latest + 1 }.. {
            let path = to.join(numbered(name, copy));
            let is_open = |path: &Path, is_folder: bool| {
                Ok::<_, Refusal>(
                    project.stat(path)?.is_none_or(|meta| is_folder && meta.kind == Kind::Dir),
                )
            };
            // A folder of the owner's must not pass for one that holds a number.
            let is_mistakable =
                copy == 1 && parts.peek().is_some_and(|next| copy_in_folder(name, next).is_some());
            if !is_mistakable
                && is_open(path.parent().unwrap_or(&to), true)?
                && is_open(&path, is_folder)?
            {
                to = path;
                break;
            }
        }
    }
    Ok(to)
}

/// Moves the entry that `choose` names to the path that it gives, unless the call is a repeat.
fn relocate(
    tx: Transaction<'_>,
    expected: &Revision,
    choose: impl FnOnce(&Project<'_>) -> Result<(PathBuf, PathBuf)>,
) -> Result<Committed<Moved>> {
    let decide = |tx: &mut Transaction<'_>| {
        let (from, to) = choose(tx)?;
        tx.keep(MovedEnds { from: display_name(&from), to: display_name(&to) });
        gates::relocate(tx.project(), &from, &to, expected)
    };
    tx.run(decide, |tx| Ok(Moved { ends: tx.kept(), qa: tx.qa_status()? }))
}

/// The files and folders under `deliverables/` or `withheld/`, as they are named on disk.
/// A target is only ever compared with these: it is never used as a path.
struct Entries {
    folder: &'static str,
    paths: Vec<PathBuf>,
}

impl Entries {
    fn under(project: &Project<'_>, folder: &'static str) -> Result<Self> {
        // The walk would take a link in the folder's place for an entry.
        project.files_in(folder)?;
        let files = project.paths_under(folder)?;
        let with_folders = files.iter().flat_map(|file| file.ancestors());
        let mut paths: Vec<PathBuf> =
            with_folders.filter(|path| path.iter().count() > 1).map(Into::into).collect();
        paths.sort();
        paths.dedup();
        Ok(Self { folder, paths })
    }

    fn exactly(&self, name: &str) -> Option<&Path> {
        self.paths.iter().find(|path| name_of(path) == name).map(PathBuf::as_path)
    }

    /// The latest withdrawal of the deliverable `name`.
    fn latest(&self, name: &str) -> Option<&Path> {
        let paths = self.paths.iter().map(PathBuf::as_path);
        paths.filter(|path| name_of(&origin(path)) == name).max_by_key(|path| copy_of(path))
    }

    /// The withdrawal that a name with a number means, wherever either has that number.
    fn certain(&self, numbered: &str) -> Option<&Path> {
        let (name, copy) = split_copy(numbered.as_ref())?;
        let is_it = |path: &&Path| *name_of(&origin(path)) == name && copy_of(path) == copy;
        self.paths.iter().map(PathBuf::as_path).find(is_it)
    }

    fn not_found(&self, target: &str) -> Refusal {
        let what = format!("entry in {}/ called", self.folder);
        let hint =
            "`target` is a delivered kind or a file's name. read_project lists both folders.";
        not_found(&what, target, self.paths.iter().map(|path| name_of(path)), hint)
    }
}

/// The names inside the folder that `target` may mean, likeliest first.
fn names(target: &str) -> Result<Vec<String>> {
    limits::filled("target", target, limits::NOTE_CHARS)?;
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
    Ok(bare.into_iter().chain([target, path]).map(|name| name.nfc().collect()).collect())
}

/// The name of a withdrawal: `a~2.png` is the second of `a.png`.
fn numbered(name: &OsStr, copy: u64) -> PathBuf {
    if copy == 1 && split_copy(name).is_none() {
        return name.into();
    }
    let (bytes, number) = (name.as_bytes(), format!("~{copy}"));
    let at =
        |at: usize| OsString::from_vec([&bytes[..at], number.as_bytes(), &bytes[at..]].concat());
    let is_readable = |it: &OsString| split_copy(it) == Some((name.into(), copy));
    let numbered = Some(at(extension_at(bytes))).filter(is_readable).unwrap_or(at(bytes.len()));
    if numbered.len() > NAME_MAX { Path::new(&number).join(name) } else { numbered.into() }
}

fn extension_at(name: &[u8]) -> usize {
    name.iter().rposition(|byte| *byte == b'.').unwrap_or(name.len())
}

/// The number that `folder` holds for `name`, if it is such a folder.
fn copy_in_folder(folder: &OsStr, name: &OsStr) -> Option<u64> {
    let copy = folder.to_str()?.strip_prefix('~')?.parse().ok()?;
    (numbered(name, copy) == Path::new(folder).join(name)).then_some(copy)
}

/// A name without its number, and the number. That is last in the name, or before its extension.
fn split_copy(name: &OsStr) -> Option<(OsString, u64)> {
    let bytes = name.as_bytes();
    [bytes.len(), extension_at(bytes)].into_iter().find_map(|end| {
        let (base, suffix) =
            bytes[..end].split_at(bytes[..end].iter().rposition(|it| *it == b'~')?);
        let copy: u32 = std::str::from_utf8(&suffix[1..]).ok()?.parse().ok()?;
        let is_name = !matches!(base, b"" | b"." | b"..");
        (is_name && copy > 0 && suffix == format!("~{copy}").as_bytes())
            .then(|| (OsString::from_vec([base, &bytes[end..]].concat()), copy.into()))
    })
}

/// The names on a withheld entry's path as they first were, each with its number.
fn unnumbered(withheld: &Path) -> Vec<(OsString, u64)> {
    let (mut names, mut parts) = (Vec::new(), withheld.iter().skip(1).peekable());
    while let Some(part) = parts.next() {
        let copy = parts.peek().and_then(|name| copy_in_folder(part, name));
        let in_folder = copy.and_then(|copy| Some((parts.next()?.into(), copy)));
        names.push(in_folder.or_else(|| split_copy(part)).unwrap_or((part.into(), 1)));
    }
    names
}

fn copy_of(withheld: &Path) -> u64 {
    unnumbered(withheld).last().map_or(1, |(_, copy)| *copy)
}

/// Where a withheld entry came from. Any other path is its own origin.
pub(super) fn origin(path: &Path) -> PathBuf {
    if !path.starts_with(WITHHELD) {
        return path.into();
    }
    [DELIVERABLES.into()].into_iter().chain(unnumbered(path).into_iter().map(|it| it.0)).collect()
}
