//! The store's promises, tried on a simulated disk.
//!
//! A [`Scene`] is one writing operation. `crashes`, `faults` and `editor` each disturb it at
//! every step, and `syncs` shows that they notice when any one sync is taken away.
//!
//! Every operation is disturbed at every step. Of the combinations that follow from that, a quick
//! run tries all for the scenes that a test names, and a sample for the others.

/// Ends a trial with this complaint unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($complaint:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($complaint)+));
        }
    };
}

mod chat_scenes;
mod crashes;
mod disk;
mod editor;
mod erase_scenes;
mod faults;
mod history_scenes;
mod permits;
mod process;

mod scenes;
mod syncs;

use std::collections::{BTreeMap, BTreeSet};

use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::{Access, Digest, Keyword, Owner, Refusal, Section, Writable};
use hermes_studio_sandbox::{Dir, Resolver};
use serde::Serialize;
use serde_json::{Value, json};

use self::chat_scenes::CHAT_SCRIPTS;
use self::disk::Disk;
use self::erase_scenes::ERASE_SCRIPTS;
use self::history_scenes::HISTORY_SCRIPTS;
use self::process::{Call, Kernel, Process, Site};
use self::scenes::{PROJECT, SCRIPTS, Script, Setup, content, slug};
use super::Subject;
use crate::findings::Explained;
use crate::reply::{self, Outcome};
use crate::{Studio, View, clock, ops};

/// Disturbs a scene. It gives the number of cases that it tried, or the first broken promise.
type Trial = fn(&mut Scene) -> Result<usize, String>;

const OWNER: Owner = hermes_studio_owner_key::at_command_line();

type Files = BTreeMap<String, Digest>;

/// A studio whose store is put on one simulated disk after another.
struct Rig {
    studio: Studio,
    kernel: Kernel,
    _root: tempfile::TempDir,
}

struct Operation {
    call: Box<dyn Fn(&Studio) -> Outcome>,
    /// The document that it saves, if it is a save.
    saves: Option<Section>,
    is_withdrawal: bool,
}

struct Scene {
    rig: Rig,
    operation: Operation,
    /// The disk before the operation, and after each of its steps.
    trail: Vec<Disk>,
    calls: Vec<Call>,
    result: Value,
    /// The sections that the operation writes.
    written: Vec<Section>,
    /// The files, and what callers see of them: before, then after.
    states: Vec<(Files, Value)>,
    /// By [`Disk::looks`]: whether a reader sees the state after.
    readings: BTreeMap<Digest, bool>,
    syncs: BTreeSet<Site>,
    /// Whether the trials take a sample where they say so.
    is_sampled: bool,
}

impl Operation {
    fn new<T: Serialize>(call: impl Fn(&Studio) -> Result<T, Refusal> + 'static) -> Self {
        let call = Box::new(move |studio: &Studio| call(studio).map(|result| json!(result)));
        Self { call, saves: None, is_withdrawal: false }
    }

    fn run(&self, studio: &Studio) -> Outcome {
        (self.call)(studio)
    }
}

impl Rig {
    fn new(kernel: Kernel) -> Self {
        clock::STOPPED.set(true);
        let root = tempfile::tempdir().unwrap();
        #[allow(clippy::disallowed_methods, reason = "on macOS the folder is behind a link")]
        let path = root.path().canonicalize().unwrap();
        let dir = Dir::pin(&path, Resolver::best()).unwrap();
        let studio = Studio::open(dir, "/studio".as_ref(), Access::ReadWrite).unwrap();
        Self { studio, kernel, _root: root }
    }

    /// Starts a new server on `disk`.
    fn start(&mut self, disk: &Disk) -> Process {
        self.start_with(disk, Access::ReadWrite)
    }

    fn start_with(&mut self, disk: &Disk, access: Access) -> Process {
        let process = Process::new(disk, self.kernel);
        self.studio.store =
            process.store(self.studio.settings().clone(), Writable::under(access).ok());
        process
    }
}

impl Scene {
    fn new((name, script): &Script, kernel: Kernel) -> Self {
        let mut rig = Rig::new(Kernel { skips: None, ..kernel });
        let mut setup = Setup { rig: &mut rig, disk: Disk::new() };
        let (operation, before) = (script(&mut setup), setup.disk);
        rig.kernel = kernel;
        let process = rig.start(&before);
        let result = operation.run(&rig.studio).unwrap();
        assert_eq!(result["changed"], true, "{name}");

        let state = process.state();
        let ends = [before.clone(), state.disk.clone()];
        let [old, new] = ends.each_ref().map(kept);
        let is_written =
            |section: &Section| old.get(&path_of(*section)) != new.get(&path_of(*section));
        let mut scene = Self {
            rig,
            operation,
            trail: [before].into_iter().chain(state.trail.iter().cloned()).collect(),
            calls: state.calls.clone(),
            result,
            written: Section::ALL.iter().copied().filter(is_written).collect(),
            states: Vec::new(),
            readings: BTreeMap::new(),
            syncs: state.syncs.clone(),
            is_sampled: false,
        };
        for disk in ends {
            scene.rig.start_with(&disk, Access::ReadOnly);
            scene.states.push((kept(&disk), scene.view()));
        }
        assert_ne!(scene.states[0].1, scene.states[1].1, "{name}");
        scene
    }

    fn named(name: &str, is_old: bool, skips: Option<Site>) -> Self {
        let script = all_scripts().find(|script| script.0 == name).unwrap();
        Self::new(script, Kernel { is_old, skips })
    }

    /// Reads a section on the server that was started last.
    fn read(&self, section: Section, view: &View) -> Outcome {
        reply::read(ops::read(&self.rig.studio, &slug(PROJECT), section, view)?, 0)
    }

    /// Runs the scene's own operation on the server that was started last.
    fn run_operation(&self) -> Outcome {
        self.operation.run(&self.rig.studio)
    }

    /// The disks that `process` went through.
    fn trail_of(&mut self, process: &Process) -> Vec<Disk> {
        let mut state = process.state();
        self.syncs.append(&mut state.syncs);
        std::mem::take(&mut state.trail)
    }

    /// A call that only reads, and that recovers on its way.
    fn recover(&self) -> Result<(), String> {
        let (_, problems) =
            self.rig.studio.store.each(|project| project.manifest().map(drop)).unwrap();
        ensure!(problems.is_empty(), "recovery failed: {problems:?}");
        // The memory and the library are recovered only by the next change to them.
        for subject in self.rig.studio.store.unfinished().unwrap() {
            if subject.slug().is_none() {
                self.rig.studio.lock_folder(subject).map_err(|refusal| refusal.to_string())?;
            }
        }
        Ok(())
    }

    /// All that callers can see of what the operation changes.
    fn view(&self) -> Value {
        let studio = &self.rig.studio;
        let mut seen = vec![shown(ops::overview(studio, &slug(PROJECT)).and_then(reply::overview))];
        let log = self.rig.studio.store.log(&Subject::Project(slug(PROJECT)));
        let is_logged_early =
            self.result.get("number").is_some() || self.result.get("role").is_some();
        // A new file shows only once it is in place, which is after its commit counts.
        seen.extend((!is_logged_early).then(|| shown(log.map(|log| log.entries))));
        if self.result.get("role").is_some() || self.result.get("notes").is_some() {
            let files =
                [ops::list_files(studio, &slug(PROJECT), None, 0), ops::list_library(studio, 0)];
            seen.push(json!(files.map(|list| shown(list.map(|list| list.files)))));
            seen.push(shown(ops::list_notes(studio, None, None)));
        }
        for &section in &self.written {
            seen.push(shown(self.read(section, &content(None))));
            let history = self.read(section, &View::History).unwrap_or_default();
            for version in history["versions"].as_array().into_iter().flatten() {
                let sha256 = serde_json::from_value(version["sha256"].clone()).unwrap();
                seen.push(json!([version, shown(self.read(section, &content(sha256)))]));
            }
        }
        seen.into()
    }

    /// Whether `disk` has the state after the operation. It must be that or the one before.
    fn is_after(&self, disk: &Disk) -> Result<bool, String> {
        check_contents(disk, false)?;
        let (files, after) = (kept(disk), &self.states[1].0);
        let differs = |path: &&String| files.get(*path) != after.get(*path);
        ensure!(
            self.states.iter().any(|(state, _)| *state == files),
            "neither before nor after; unlike after in {:?}",
            BTreeSet::from_iter(files.keys().chain(after.keys()).filter(differs))
        );
        Ok(files == *after)
    }

    /// Whether the server that was started last shows the state after the operation.
    fn shows_after(&self) -> Result<bool, String> {
        let view = self.view();
        let state = self.states.iter().position(|(_, state)| *state == view);
        Ok(state.ok_or_else(|| format!("a reader sees neither before nor after: {view}"))? == 1)
    }

    /// The same of a read-only server on `disk`, which must change nothing.
    fn reads_as_after(&mut self, disk: &Disk) -> Result<bool, String> {
        let looks = disk.looks();
        if !self.readings.contains_key(&looks) {
            let process = self.rig.start_with(disk, Access::ReadOnly);
            self.readings.insert(looks, self.shows_after()?);
            ensure!(process.state().trail.is_empty(), "a read-only server wrote");
            self.check_deliverables(disk)?;
        }
        Ok(self.readings[&looks])
    }

    /// Sends the request again, to the server that was started last. It must take effect once.
    fn repeat(&self, process: &Process) -> Result<bool, String> {
        let mut result = self.run_operation().map_err(|refusal| format!("a repeat: {refusal}"))?;
        let changed = std::mem::replace(&mut result["changed"], true.into());
        if result["replayed"] == true {
            let fields = result.as_object_mut().unwrap();
            fields.retain(|name, _| name != "replayed" && name != "note");
            fields.extend(self.result.get("note").map(|note| ("note".into(), note.clone())));
        }
        ensure!(result == self.result, "a repeat gave {result}");
        ensure!(self.is_after(&process.state().disk)?, "a repeat did nothing");
        check_contents(&process.state().disk, true)?;
        Ok(changed == true)
    }

    /// Whatever the moment, `deliverables/` holds only whole files of one state or the other.
    /// Only an old kernel adds the one hidden name that no tool shows.
    fn check_deliverables(&self, disk: &Disk) -> Result<(), String> {
        for (path, digest) in disk
            .files()
            .iter()
            .filter(|(path, _)| path.starts_with(&format!("projects/{PROJECT}/deliverables/")))
        {
            let is_known = self.states.iter().any(|(files, _)| files.get(path) == Some(digest));
            let is_staged_copy =
                self.rig.kernel.is_old && path.ends_with(super::cross_folder::STAGED_COPY);
            ensure!(is_known || is_staged_copy, "staging shows: {path}");
        }
        Ok(())
    }
}

fn all_scripts() -> impl Iterator<Item = &'static Script> {
    SCRIPTS.iter().chain(CHAT_SCRIPTS).chain(HISTORY_SCRIPTS).chain(ERASE_SCRIPTS)
}

/// Runs a trial on every operation, under both kinds of kernel.
fn try_all(trial: Trial) {
    let under = |is_old| {
        let run = |script: &Script| {
            let mut scene = Scene::new(script, Kernel { is_old, skips: None });
            scene.is_sampled = !is_thorough();
            trial(&mut scene)
                .unwrap_or_else(|broken| panic!("{}, old kernel {is_old}: {broken}", script.0))
        };
        // It changes too many files to try every set of them that a power loss could keep.
        all_scripts().filter(|script| script.0 != "finish").map(run).sum::<usize>()
    };
    let cases = std::thread::scope(|scope| {
        let old = scope.spawn(|| under(true));
        under(false) + old.join().unwrap()
    });
    println!("{}: {cases} cases", std::thread::current().name().unwrap_or_default());
}

/// The long check sets this. It takes no samples, and crashes each recovery and repeat once more.
fn is_thorough() -> bool {
    std::env::var_os("HERMES_STUDIO_THOROUGH").is_some()
}

/// Every file but those that are staged in `.hermes/`, and the contents, which follow a commit.
fn kept(disk: &Disk) -> Files {
    let mut files = disk.files();
    files.retain(|path, _| !path.starts_with(".hermes/journal/") && !is_content(path));
    files
}

fn is_content(path: &str) -> bool {
    path.starts_with(".hermes/versions/") && path.contains("/files/")
}

/// The contents in history must be whole, whatever the moment. If `is_due`, they must also include
/// every file that history keeps.
fn check_contents(disk: &Disk, is_due: bool) -> Result<(), String> {
    let files = disk.files();
    for (path, digest) in &files {
        let is_whole =
            path.ends_with(&digest.to_string()) || path.ends_with(super::cross_folder::STAGED_COPY);
        ensure!(!is_content(path) || is_whole, "a content is not whole: {path}");
        let owners = [
            (format!("projects/{PROJECT}/"), Subject::Project(slug(PROJECT))),
            (".hermes/library/".into(), Subject::Library),
        ];
        for (folder, subject) in owners.iter().filter(|_| is_due) {
            let is_kept = path.strip_prefix(folder).is_some_and(|rel| super::is_kept(subject, rel));
            let content = format!(".hermes/{}/{digest}", super::kept::folder(subject));
            ensure!(!is_kept || files.contains_key(&content), "history lacks {path}");
        }
    }
    Ok(())
}

fn path_of(section: Section) -> String {
    format!("projects/{PROJECT}/{}", section.path())
}

/// An outcome as JSON, so that two can be compared.
fn shown(outcome: Result<impl serde::Serialize, Refusal>) -> Value {
    json!(outcome.map_err(Explained::from))
}
