//! `init`: makes a studio, and says how to connect Hermes to it.

#![allow(
    clippy::disallowed_methods,
    reason = "the root is made by its path; all beneath it goes through handles"
)]

use std::fs::DirBuilder;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use hermes_studio_core::{Studio, Zone, built_in_files};
use hermes_studio_policy::model::budget::{Currency, Money};
use hermes_studio_policy::{Access, Area, Keyword};
use hermes_studio_sandbox::{Dir, Error};
use hermes_studio_server::startup;

use super::connect;
use super::failure::Failure;
use super::global::Global;
use super::terminal::{self, Cell, Style};

/// The files that the owner fills in. Other built-in texts are not copied, because a copy would
/// hide their later improvements.
const TEMPLATES: [(&str, &str); 4] = [
    ("profile.md", "who you are, and whom you make things for"),
    ("taste.md", "what you like, and what you never want"),
    ("lessons.md", "what past work has taught you"),
    ("studio-decisions.md", "rules for every project"),
];

const FOLDERS: [(Area, &str); 6] = [
    (Area::Guidance, "skills"),
    (Area::Guidance, "sop"),
    (Area::Knowledge, "tools"),
    (Area::Knowledge, "economy"),
    (Area::Knowledge, "posts"),
    (Area::Knowledge, "guides"),
];

#[derive(clap::Args)]
pub(super) struct Init {
    /// The studio's folder; it is made if it is missing
    #[arg(required_unless_present = "root", value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,
    /// The language of the templates, your questions, the report and each qa.md [default: en]
    #[arg(long, value_parser = ["en", "ru"], ignore_case = true)]
    language: Option<String>,
    /// The currency of new projects' budgets [default: USD]
    #[arg(long, value_name = "CODE", value_parser = |text: &str| Currency::parse("currency", text))]
    currency: Option<Currency>,
    /// Your time zone, such as Europe/Moscow [default: this machine's; for `setup`, Hermes']
    #[arg(long, value_name = "ZONE", value_parser = |text: &str| Zone::parse("timezone", text))]
    pub(super) timezone: Option<Zone>,
    /// The spending cap of each new project [default: 0]
    #[arg(long, value_name = "AMOUNT", value_parser = |text: &str| Money::parse("cap", text))]
    cap: Option<Money>,
}

impl Init {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        global.require_writes("`init` writes files")?;
        connect::explain(&self.make(global, self.timezone.as_ref())?)
    }

    pub(super) fn folder(&self, global: &Global) -> PathBuf {
        self.dir.clone().or(global.root.clone()).unwrap_or_default()
    }

    /// Adds what the studio lacks, and gives its physical path.
    pub(super) fn make(&self, global: &Global, zone: Option<&Zone>) -> Result<PathBuf, Failure> {
        let named = self.folder(global);
        startup::become_owner(&named)?;
        let (root, path) = startup::pin_root(&make_root(&named)?)?;
        startup::check_locks(&root, &path, Access::ReadWrite)?;
        let failed = |rel: &str, error: Error| {
            Failure::Refused(format!("Cannot make {}: {error}.", path.join(rel).display()))
        };
        let mut rows = Vec::new();
        let mut add = |folder: &Dir, rel: &str, text: &str, purpose: &str| {
            let made = add_file(folder, rel.as_ref(), text);
            let (word, style) = match &made {
                Ok(true) => ("made", Style::Good),
                Ok(false) => ("kept", Style::Dim),
                Err(error) if is_read_only(error) && rel.contains('/') => ("read-only", Style::Dim),
                Err(_) => return made.map_err(|error| failed(rel, error)),
            };
            rows.push([Cell::new(word).styled(style), Cell::new(rel), Cell::new(purpose)]);
            Ok::<_, Failure>(made.unwrap_or(false))
        };

        let is_new =
            add(&root, "studio.toml", &self.settings(zone), "language, budget and approval")?;
        let again = root.reopen().map_err(|error| failed("", error))?;
        let studio = Studio::open(again, &path, Access::ReadWrite)?;
        // Either area may be a mount, and then a read-only one.
        let area = |area| studio.folder(area).ok_or_else(|| failed(area.name(), Error::NotFound));
        for (parent, name) in FOLDERS {
            let dir = area(parent)?;
            match dir.create_dir_all(name).and_then(|()| dir.sync()) {
                Err(error) if !is_read_only(&error) => {
                    return Err(failed(&format!("{parent}/{name}"), error));
                }
                _ => {}
            }
        }
        for (name, text) in built_in_files(studio.settings().language) {
            if let Some((_, purpose)) = TEMPLATES.iter().find(|(template, _)| *template == name) {
                add(area(Area::Guidance)?, &format!("{}/{name}", Area::Guidance), text, purpose)?;
            }
        }
        let purpose = "the generators that you have";
        add(area(Area::Knowledge)?, "knowledge/tools/registry.json", "[]\n", purpose)?;

        terminal::say(Style::Bold, &format!("The studio is in {}", path.display()))?;
        terminal::table([""; 3], rows)?;
        terminal::say(Style::Plain, "Fill them in when you like: the studio works without.")?;
        let sets_budget = self.currency.is_some() || self.cap.is_some();
        if !is_new && (sets_budget || self.language.is_some() || self.timezone.is_some()) {
            startup::log(format_args!(
                "warning: studio.toml exists, so --language, --currency, --timezone and --cap changed nothing in it. Edit the file."
            ));
        }
        if let Some(warning) = startup::looks_public(&path) {
            startup::log(format_args!("warning: {warning}"));
        }
        Ok(path)
    }

    fn settings(&self, zone: Option<&Zone>) -> String {
        let zone = zone.map_or("# timezone = \"Europe/Moscow\"".into(), |zone| {
            format!("timezone = \"{zone}\"")
        });
        let language = self.language.as_deref().unwrap_or("en").to_lowercase();
        let currency = (self.currency.as_ref()).map_or("USD".into(), Currency::to_string);
        let cap = self.cap.unwrap_or_default();
        format!(
            "# Read when the server starts. After a change, run /reload-mcp in Hermes.\n\
             format = 1\n\n\
             # \"en\" or \"ru\": the language of what the server writes for people.\n\
             language = \"{language}\"\n\n\
             # Your time zone, unless you tell the agent one. By default it is this machine's.\n\
             {zone}\n\n\
             # What a new project starts with. `hermes-studio budget set-cap` changes one project's cap.\n\
             [budget]\n\
             currency = \"{currency}\"\n\
             default_cap = \"{cap}\"\n\n\
             # With true, nothing is packed until you have approved exactly those files.\n\
             [review]\n\
             owner_approval = false\n"
        )
    }
}

/// Makes the folder and its missing ancestors, and gives its physical path.
fn make_root(dir: &Path) -> Result<PathBuf, Failure> {
    let make = || {
        connect::check_config_path(&std::path::absolute(dir)?)?;
        DirBuilder::new().mode(0o700).recursive(true).create(dir)?;
        let physical = dir.canonicalize()?;
        connect::check_config_path(&physical)?;
        Ok(physical)
    };
    make().map_err(|error: std::io::Error| {
        Failure::CannotStart(format!("Cannot make the folder {dir:?}: {error}."))
    })
}

fn is_read_only(error: &Error) -> bool {
    matches!(error, Error::Io(error) if error.kind() == ErrorKind::ReadOnlyFilesystem)
}

/// Writes a file unless its name is taken, and tells whether it did. `rel` is its path from the
/// root, and `top` is the area that it lies in, or else the root.
fn add_file(top: &Dir, rel: &Path, text: &str) -> Result<bool, Error> {
    let name = rel.file_name().unwrap_or_default();
    let mut folder = top.reopen()?;
    for inner in rel.parent().into_iter().flatten().skip(1) {
        folder.create_dir_all(inner)?;
        folder = folder.open_dir(inner)?;
    }
    // Guidance is found in any letter case, so a second spelling would make it ambiguous.
    let is_same_name = |entry: &hermes_studio_sandbox::Entry| entry.name.eq_ignore_ascii_case(name);
    if rel.starts_with("guidance") && folder.list()?.iter().any(is_same_name) {
        return Ok(false);
    }
    let mut file = match folder.create(name) {
        Err(Error::Exists) => return Ok(false),
        created => created?,
    };
    let written = file.write_all(text.as_bytes()).map_err(Error::from);
    // Half a file would be kept by every later run.
    (written.and_then(|()| file.sync())).inspect_err(|_| drop(folder.remove_file(name)))?;
    folder.sync().map(|()| true)
}
