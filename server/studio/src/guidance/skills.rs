//! Finds the skills under `skills/`, in category folders of any depth, as Hermes does.

use std::path::{Path, PathBuf};

use hermes_studio_sandbox::{Dir, Error as FsError, Kind};

use super::listing::{Listed, MAX_NAMES, Problem, list, shown};
use crate::disk::refusal;
use crate::limits::FOLDER_DEPTH;

pub(super) const FOLDER: &str = "skills";
pub(super) const MAIN_FILE: &str = "SKILL.md";
/// Within a skill these hold its own files, so a `SKILL.md` in them is only an example.
const SUPPORT_FOLDERS: [&str; 4] = ["assets", "references", "scripts", "templates"];

/// The path of every skill's main file, given the names in `skills/`.
pub(super) fn find(dir: &Dir, listed: Vec<Listed>, problems: &mut Vec<Problem>) -> Vec<PathBuf> {
    let mut walk = Walk { dir, skills: Vec::new(), problems, names_seen: listed.len() };
    walk.subfolders(&listed, false);
    walk.loose_files(&listed);
    if walk.names_seen > MAX_NAMES {
        let rest = format!("is read only in part: it has over {MAX_NAMES} names.");
        walk.problems.push(Problem::saying(Path::new(FOLDER), &rest));
    }
    walk.skills
}

struct Walk<'a> {
    dir: &'a Dir,
    skills: Vec<PathBuf>,
    problems: &'a mut Vec<Problem>,
    names_seen: usize,
}

impl Walk<'_> {
    fn subfolders(&mut self, listed: &[Listed], in_skill: bool) {
        for entry in listed {
            // Outside a skill, a link may stand for one, so it is tried and then refused by name.
            let may_be_folder = entry.kind == Kind::Dir || (!in_skill && entry.kind != Kind::File);
            let is_support = in_skill && is_support_folder(entry);
            if may_be_folder && !is_support && self.names_seen <= MAX_NAMES {
                self.folder(&entry.path, in_skill);
            }
        }
    }

    fn folder(&mut self, path: &Path, in_skill: bool) {
        if path.components().count() > 1 + FOLDER_DEPTH {
            let rest = format!("is not read: it lies more than {FOLDER_DEPTH} folders deep.");
            return self.problems.push(Problem::saying(path, &rest));
        }
        let listed = match list(self.dir, path) {
            Ok(listed) => listed,
            Err(FsError::NotFound) => return,
            Err(error) => {
                // It counts as a skill, so that a built-in text never stands in for it.
                self.skills.extend((!in_skill).then(|| path.join(MAIN_FILE)));
                return self.problems.push(Problem::new(path, refusal(error, shown(path))));
            }
        };
        self.names_seen += listed.len();
        let (skills_before, problems_before) = (self.skills.len(), self.problems.len());
        let main_files = listed.iter().filter(|it| it.name.eq_ignore_ascii_case(MAIN_FILE));
        self.skills.extend(main_files.map(|file| file.path.clone()));
        let in_skill = in_skill || self.skills.len() > skills_before;
        self.subfolders(&listed, in_skill);
        if in_skill {
            return;
        }
        if self.skills.len() > skills_before || is_category(&listed) {
            self.loose_files(&listed);
        } else {
            // One problem names the broken skill, and not each of its folders.
            self.problems.truncate(problems_before);
            self.problems.push(without_main_file(path, &listed));
        }
    }

    fn loose_files(&mut self, listed: &[Listed]) {
        let rest = "is not read. A skill is a folder of its own with the file SKILL.md in it.";
        let loose = listed.iter().filter(|it| it.kind == Kind::File && !it.is_description());
        self.problems.extend(loose.map(|file| Problem::saying(&file.path, rest)));
    }
}

fn is_support_folder(entry: &Listed) -> bool {
    SUPPORT_FOLDERS.contains(&entry.name.as_str())
}

/// Whether a folder with no skill beneath it looks like a category, and not like a broken skill.
fn is_category(listed: &[Listed]) -> bool {
    let is_skill_folder = |it: &Listed| it.kind == Kind::Dir && !is_support_folder(it);
    listed.iter().all(|it| is_skill_folder(it) || it.is_description())
        && listed.iter().any(|it| is_skill_folder(it) || it.name == "DESCRIPTION.md")
}

fn without_main_file(folder: &Path, listed: &[Listed]) -> Problem {
    match listed.iter().find(|it| it.name.to_lowercase().starts_with("skill")) {
        Some(near) => Problem::saying(&near.path, "is not read. A skill's file is named SKILL.md."),
        None => Problem::saying(folder, "is not read as a skill, because it has no SKILL.md."),
    }
}
