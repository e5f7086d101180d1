//! Writes a profile's files into a new or empty folder.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use hermes_studio_server::startup;

use super::{Contents, DIGEST, PROGRAMS, config};
use crate::cli::connect::SKILL;
use crate::cli::failure::Failure;
use crate::cli::programs::{COMMANDS, SERVER};

/// Writes the whole profile and lists its files, or takes back what it wrote.
pub(in crate::cli) fn write(out: &Path, contents: &Contents) -> Result<Vec<PathBuf>, Failure> {
    if fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Failure::Refused(format!(
            "{} is not empty, and nothing is overwritten. Delete it, or name a new folder.",
            out.display()
        )));
    }
    let mut made = Made::default();
    made.profile(out, contents).map_err(|error| {
        made.undo();
        Failure::Refused(format!("Cannot write the profile in {}: {error}.", out.display()))
    })?;
    Ok(made.0.into_iter().filter(|path| path.is_file()).collect())
}

/// The files and folders that were made, in order.
#[derive(Default)]
struct Made(Vec<PathBuf>);

impl Made {
    fn profile(&mut self, out: &Path, contents: &Contents) -> io::Result<()> {
        // This program comes even beside the server: `doctor` needs it, and so does a config that
        // names it, which Hermes keeps when it updates a profile.
        let programs = out.join(PROGRAMS);
        self.file(&programs.join(COMMANDS), 0o700, File::open(startup::own_program()?)?)?;
        if let Some(server) = &contents.server {
            self.file(&programs.join(SERVER), 0o700, File::open(server)?)?;
        }
        // Hermes installs no folder without the manifest, so that comes last.
        for (name, text) in [
            ("config.yaml", &*contents.config),
            (&format!("scripts/{DIGEST}"), &contents.digest),
            ("SOUL.md", without_front_matter(SKILL)),
            ("skills/hermes-studio/SKILL.md", SKILL),
            ("distribution.yaml", &config::manifest()),
        ] {
            self.file(&out.join(name), 0o600, text.as_bytes())?;
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, mode: u32, mut content: impl Read) -> io::Result<()> {
        let missing: Vec<_> = path.ancestors().skip(1).take_while(|up| !up.exists()).collect();
        for folder in missing.into_iter().rev() {
            DirBuilder::new().mode(0o700).create(folder)?;
            self.0.push(folder.into());
        }
        let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
        self.0.push(path.into());
        io::copy(&mut content, &mut file)?;
        file.sync_all()
    }

    fn undo(&self) {
        for path in self.0.iter().rev() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}

fn without_front_matter(skill: &str) -> &str {
    let parts = skill.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    parts.map_or(skill, |(_, body)| body.trim_start())
}
