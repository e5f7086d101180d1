//! What other programs leave in a folder, told by its name. None of it ships or blocks a package.

use std::path::Path;

use hermes_studio_policy::model::inventory::{DELIVERABLES, display_name};

// Every table is in lower case.
const FILE_MANAGERS: &[&str] = &[".ds_store", "icon\r", "thumbs.db", "desktop.ini"];
#[rustfmt::skip]
const FOLDERS: &[&str] = &[
    ".git", ".hg", ".svn", ".bzr", ".jj", ".idea", ".vscode", ".vs", ".obsidian", ".history",
    ".ipynb_checkpoints", ".trash", ".trashes", ".temporaryitems", ".spotlight-v100", ".fseventsd",
    ".documentrevisions-v100", ".appledouble", ".appledb", ".appledesktop", "__macosx",
    "$recycle.bin", "system volume information", "lost+found", "network trash folder",
    ".thumbnails", ".dtrash", ".comments", ".stfolder", ".stversions", ".dropbox.cache", ".sync",
    ".debris", ".tmp.drivedownload", ".tmp.driveupload", ".synologyworkingdirectory", "@eadir",
    "@recycle", "@recently-snapshot", "#recycle", "#snapshot", ".recycle", ".snapshot",
    ".snapshots", ".streams", ".rsync-partial", ".~tmp~", ".zed", ".cursor", ".dav", "dfsrprivate",
];
const FOLDER_STARTS: &[&str] = &[".trash-", ".@__", ".stfolder.", ".unison."];
#[rustfmt::skip]
const FILES: &[&str] = &[
    ".gitkeep", ".keep", ".gitignore", ".gitattributes", ".gitmodules", ".hgignore", ".hgkeep",
    ".editorconfig", ".directory", ".localized", ".hidden", ".nomedia", ".apdisk", ".lsoverride",
    ".volumeicon.icns", ".metadata_never_index", ".picasa.ini", "picasa.ini", ".bridgesort",
    ".bridgecache", ".bridgecachet", ".bridgelabelsandratings", "ehthumbs.db", "ehthumbs_vista.db",
    ".stignore", ".dropbox", ".dropbox.attr", ".dropboxignore", ".megaignore", ".owncloudsync.log",
    ".nextcloudsync.log", ".sync-exclude.lst", ".849c9593-d756-4e56-8d6e-42412f2a707b",
    ".netrwhist", "4913", "seafile-ignore.txt",
];
#[rustfmt::skip]
const FILE_STARTS: &[&str] = &[
    "~$", ".~", ".#", ".goutputstream-", ".syncthing.", "~syncthing~", ".sync_", ".csync_", ".nfs",
    ".fuse_hidden", ".smbdelete", ".afpdeleted", ".__afs", ".com.apple.", ".com.google.chrome.",
    ".org.chromium.", ".trashed-", ".pending-", ".pureftpd-upload.",
];
#[rustfmt::skip]
const FILE_ENDS: &[&str] = &[
    "~", "~head", ".swp", ".swo", ".swn", ".swx", ".kate-swp", ".save", ".autosave", ".bak", ".wbk",
    ".xlk", ".asd", ".tmp", ".temp", ".orig", ".rej", "___jb_tmp___", "___jb_old___", ".crswap",
    ".crdownload", ".opdownload", ".download", ".part", ".partial", ".filepart", ".!sync", ".rsls",
    ".icloud", "zone.identifier", "@synoresource", "@synoeastream", ".bkp", ".ffs_db", ".ffs_lock",
    ".ffs_tmp",
];
/// Windows' alternate streams, as other systems show them.
#[rustfmt::skip]
const FILE_PARTS: &[&str] = &[
    ":com.dropbox.", "\u{f03a}com.dropbox.", ":com.apple.", "\u{f03a}com.apple.", ":afp_", ":$data",
    ":encryptable", ":sec.endpointdlp", ":mshield", ":smartscreen",
];
#[rustfmt::skip]
const CONFLICT_PARTS: &[&str] = &[
    ".sync-conflict-", "conflicted copy", "(conflicted", "[conflicted", "[conflict]",
    "(case conflict", "(selective sync conflict", "(unicode encoding conflict",
    "(whitespace conflict", "(sfconflict ", "_conflict-20", ".conflict.", "конфликтующая копия",
    "конфликтная копия", "(копия с компьютера ", "(конфликт регистр", "(conflict 20",
];

/// Whether the walk of a project leaves out the file or folder at `path`. Outside `deliverables/`
/// nothing ships, and a name such as `take.bak` may be one that the owner chose, so less is left out.
pub fn is_skipped(path: &Path, is_folder: bool) -> bool {
    let name = display_name(path.file_name().unwrap_or_default().as_ref());
    let ships = path.starts_with(DELIVERABLES);
    let is_stray = match (is_folder, ships) {
        (true, _) => is_stray_folder(&name.to_lowercase()),
        (false, true) => is_stray(&name),
        (false, false) => is_file_managers(&name.to_lowercase()),
    };
    is_stray || ships && is_conflict_copy(&name)
}

/// Whether a file manager, an editor, a sync tool, a file server or git leaves such a name behind.
pub fn is_stray(name: &str) -> bool {
    let name = name.to_lowercase();
    is_file_managers(&name)
        || is_working_copy(&name)
        || is_stray_folder(&name)
        || FILES.contains(&name.as_str())
        || FILE_STARTS.iter().any(|start| name.starts_with(start))
        || FILE_ENDS.iter().any(|end| name.ends_with(end))
        || FILE_PARTS.iter().any(|part| name.contains(part))
        || name.starts_with('#') && name.ends_with('#')
        || name.rsplit_once('.').is_some_and(|(_, extension)| extension.starts_with("sb-"))
}

/// The numbered backups of editors, Vim's later swap files, and a file that rsync is still writing.
fn is_working_copy(lower: &str) -> bool {
    let unnumbered = lower.trim_end_matches(char::is_numeric);
    let hidden = lower.strip_prefix('.').and_then(|rest| rest.rsplit_once('.'));
    [".save.", ".bak"].iter().any(|end| unnumbered.ends_with(end))
        || hidden.is_some_and(|(original, end)| {
            original.contains('.') && (end.len() == 6 || end.len() == 3 && end.starts_with("sw"))
        })
}

/// Whether a sync tool or git gave this name to one side of a conflict.
pub fn is_conflict_copy(name: &str) -> bool {
    let (lower, stem) = (name.to_lowercase(), name.rsplit_once('.').map_or(name, |it| it.0));
    // Whether `text` ends in a number of at least so many digits, with one of `ends` before it.
    let ends_in = |text: &str, digits: usize, ends: &[&str]| {
        let rest = text.trim_end_matches(char::is_numeric);
        text[rest.len()..].trim_start_matches('0').len() >= digits
            && ends.iter().any(|end| rest.ends_with(end))
    };
    // OneDrive adds the computer's name, which Windows makes from these words and a random code.
    let is_computer = |(kind, length): (&str, usize)| {
        stem.rsplit_once(kind).is_some_and(|(_, code)| {
            code.len() == length && code.bytes().all(|it| matches!(it, b'A'..=b'Z' | b'0'..=b'9'))
        })
    };
    CONFLICT_PARTS.iter().any(|part| lower.contains(part))
        // Git adds a process id. A shorter number is more likely that of a scene.
        || ends_in(stem, 3, &["_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_"])
        || ends_in(stem, 1, &[".BACKUP.", ".BASE.", ".LOCAL.", ".REMOTE.", ".conflict"])
        || ends_in(name, 1, &[".conflict", "..path"])
        || stem.strip_suffix("_Conflict").is_some_and(|rest| ends_in(rest, 4, &["-"]))
        || [("-DESKTOP-", 7), ("-LAPTOP-", 8)].into_iter().any(is_computer)
}

pub(crate) fn is_file_managers(lower: &str) -> bool {
    lower.starts_with("._") || FILE_MANAGERS.contains(&lower)
}

fn is_stray_folder(lower: &str) -> bool {
    FOLDERS.contains(&lower) || FOLDER_STARTS.iter().any(|start| lower.starts_with(start))
}
