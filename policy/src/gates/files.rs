//! Adding a file from the chat to a project or to the library. A name that is taken is refused.

use crate::authority::objections::StudioVerdicts;
use crate::confine::uploads;
use crate::confine::uploads::FileRole;
use crate::egress::files::collision_key;
use crate::prelude::*;

/// A file that has been read whole.
pub struct NewFile<'a> {
    pub name: &'a str,
    pub bytes: u64,
    pub sha256: Digest,
}

/// The path in its project of a file that is added in this role.
pub fn path_for(role: FileRole, name: &str) -> PathBuf {
    Path::new(role.folder()).join(name)
}

/// Permits adding a deliverable, a reference or a take, unless it is already there. It refuses whatever
/// the delivery check would block.
pub fn add_file(project: &impl Facts, role: FileRole, new: &NewFile<'_>) -> Result<Permit> {
    uploads::check_name(role, new.name)?;
    uploads::check_size(role, new.bytes)?;
    let (path, is_deliverable) = (path_for(role, new.name), role == FileRole::Deliverable);
    let (name, files) = (display_name(&path), project.inventory()?);
    let mut others = project.paths_under(role.folder())?;
    // A link in the place of the folder itself is refused below, as what it is.
    others.retain(|other| other.iter().count() > 1);

    if let Some(same) = others.iter().find(|other| display_name(other) == name) {
        let is_same = project.hash_of_file(same)? == Some(new.sha256);
        return if is_same { Permit::of(project, []) } else { Err(taken(&name, &name)) };
    }
    if let Some(other) =
        others.iter().map(|other| display_name(other)).find(|other| collides(&name, other))
    {
        return Err(taken(&name, &other));
    }
    if project.exists(&path)? {
        return Err(taken(&name, &name));
    }
    if let Some(section) = Section::ALL.iter().find(|section| collides(&name, section.path())) {
        return Err(Refusal::invalid(
            format!("The name {name:?} is kept for the document `{section}`."),
            "Pass another `name`. To use its text as that document, add it as a reference, view \
             it, and call save_document.",
        ));
    }
    let (count, hint) = (others.len() as u64 + 1, "Withdraw a deliverable first.");
    if is_deliverable {
        let what = "With this file, the delivery";
        limits::within(what, count, limits::DELIVERY_FILES as u64, "files", hint)?;
        let bytes = files.delivered_bytes().saturating_add(new.bytes);
        limits::within(what, bytes, limits::DELIVERY_BYTES, "bytes", hint)?;
    } else {
        let (what, hint) = ("With this file, the project", "Go on in a new project.");
        limits::within(what, count, limits::REFERENCES, role.folder(), hint)?;
    }
    Permit::of(project, [Change::Copy { path, sha256: new.sha256 }])
}

/// Refuses to copy a file or a document of one client's project into one that is not theirs.
pub fn check_reuse(project: &impl Facts, from: Option<&Client>) -> Result<()> {
    if Reach::of(from, false).includes(project.client()?.as_ref()) {
        return Ok(());
    }
    let hint = "If the owner wants the file here all the same, they can send it again.";
    Err(Refusal::invalid("`from_slug` is for a client that this project is not for.", hint))
}

/// Refuses to make a deliverable of a take that stands rejected.
pub fn check_choice(project: &impl Facts, name: &str, bytes: Digest) -> Result<()> {
    let standing = StudioVerdicts::beside(project)?.on(project, &[bytes].into())?.remove(&bytes);
    standing.filter(|verdict| verdict.objects()).map_or(Ok(()), |verdict| {
        let message = format!("{} rejected {name:?}: {:.200}", verdict.id, verdict.item.reason);
        let hint = "Choose another take. If whoever rejected it wants it after all, record their `keep` first.";
        Err(Refusal::new(Code::NotReady, message, hint))
    })
}

/// Permits adding a file to the library, which has the files `names`. `present` is the hash of the
/// one that has the new file's name.
pub fn add_to_library(
    names: &[String],
    present: Option<Digest>,
    new: &NewFile<'_>,
) -> Result<Permit> {
    uploads::check_name(FileRole::Knowledge, new.name)?;
    uploads::check_size(FileRole::Knowledge, new.bytes)?;
    if present == Some(new.sha256) {
        return Ok(Permit::new(Scope::Library, Vec::new()));
    }
    if let Some(other) = names.iter().find(|other| collides(new.name, other)) {
        let hint = "Pass another `name`, or `replace: true`.";
        return Err(Refusal { hint: hint.into(), ..taken(new.name, other) });
    }
    let copy = Change::Copy { path: new.name.into(), sha256: new.sha256 };
    Ok(Permit { scope: Scope::Library, changes: vec![copy] })
}

/// Permits taking a file out of the library. It is kept under a hidden name.
/// That name has the file's hash in it, so it can replace nothing but the same bytes.
pub fn forget(name: &str, sha256: Digest) -> Permit {
    let kept_as = format!(".forgotten-{sha256:.32}-{name}");
    let forget = Change::Forget { name: name.into(), sha256, kept_as };
    Permit { scope: Scope::Library, changes: vec![forget] }
}

/// Whether `hidden` is the name under which some forgotten file called `name` is kept.
pub fn is_forgotten(hidden: &str, name: &str) -> bool {
    let rest = hidden.strip_prefix(".forgotten-").and_then(|rest| rest.split_once('-'));
    rest.is_some_and(|(_, original)| original == name)
}

/// Whether two paths cannot both be in one package: they are the same but for letter case or
/// Unicode form, one is a folder of the other, or they spell a folder differently.
fn collides(one: &str, other: &str) -> bool {
    let parts = one.split('/').zip(other.split('/'));
    let difference = parts.into_iter().find(|(one, other)| one != other);
    difference.is_none_or(|(one, other)| collision_key(one) == collision_key(other))
}

fn taken(name: &str, other: &str) -> Refusal {
    let message = match name == other {
        true => format!("{name:?} already exists, with other content."),
        false => {
            format!("{name:?} cannot be kept beside {other:?}, which has nearly the same name.")
        }
    };
    let hint =
        "Pass another `name`. If it is a new version of that very file, pass `replace: true`.";
    Refusal::new(Code::AlreadyExists, message, hint)
}
