//! `report`: the studio as one HTML page.
//!
//! A process that is confined read-only can neither rename nor remove a file. So the one that
//! reads the studio writes to its stdout (`--out -`), and a parent that reads nothing of the
//! projects puts the finished page in place.

mod destination;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::ValueEnum;
use hermes_studio_policy::Access;
use hermes_studio_server::startup;

use self::destination::Destination;
use super::failure::{Failure, print};
use super::global::Global;
use super::terminal;

#[derive(clap::Args)]
pub(super) struct Report {
    /// The page to write, or - for stdout
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The most that image previews may add to the page, in MiB; 0 for none
    #[arg(long, value_name = "MIB", default_value_t = 24)]
    previews: u32,
}

impl Report {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        if self.out == Path::new("-") {
            return self.render(global);
        }
        let (_, root) = startup::pin_root(&global.owner_root()?)?;
        let failed = |cause| format!("Cannot write {}: {cause}.", self.out.display());
        let destination = Destination::new(&self.out, &root)
            .map_err(|cause| Failure::CannotStart(failed(cause)))?;
        let status = self.run_child(global, &root, &destination).map_err(|error| {
            Failure::CannotStart(format!("Cannot start the confined process: {error}."))
        })?;
        let unchanged = format!("{} is left as it was.", self.out.display());
        match status.code() {
            Some(0) => {}
            Some(2) => return Err(Failure::CannotStart(unchanged)),
            Some(_) => return Err(Failure::Refused(unchanged)),
            None => {
                return Err(Failure::Refused(format!(
                    "The report stopped ({status}). {unchanged}"
                )));
            }
        }
        let bytes = destination.commit().map_err(|cause| Failure::Refused(failed(cause)))?;
        print(format_args!(
            "Wrote {} ({} KiB). Open it in a browser.",
            self.out.display(),
            bytes.div_ceil(1024)
        ))
    }

    #[allow(clippy::disallowed_methods, reason = "the child is the process that is confined")]
    fn run_child(
        &self,
        global: &Global,
        root: &Path,
        destination: &Destination,
    ) -> std::io::Result<std::process::ExitStatus> {
        let mut command = Command::new(startup::own_program()?);
        command.args(["report", "--out", "-", "--previews", &self.previews.to_string()]);
        if let Some(mode) = global.mode(Access::ReadOnly).to_possible_value() {
            command.args(["--sandbox", mode.get_name()]);
        }
        command.arg("--root").arg(root).stdin(Stdio::null()).stdout(destination.draft()?).status()
    }

    fn render(&self, global: &Global) -> Result<(), Failure> {
        let studio = global.open(Access::ReadOnly)?;
        let mut progress = |done: usize, total: Option<usize>| {
            terminal::progress(&match total {
                None => format!("Reading project {done}"),
                Some(total) => format!("Writing project {done} of {total}"),
            });
        };
        let budget = u64::from(self.previews) << 20;
        let mut out = std::io::stdout().lock();
        match terminal::during("", || {
            crate::report::write(&studio, &mut out, budget, &mut progress)
        }) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Failure::Refused(format!("Cannot make the report: {error}")))
            }
            _ => Ok(()),
        }
    }
}
