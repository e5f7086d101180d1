//! A full disk and I/O errors, at every step of an operation and of its recovery.

use std::collections::BTreeSet;

use hermes_studio_policy::Code;

use super::crashes::{self, Wrecks};
use super::disk::Disk;
use super::process::{Call, Event};
use super::{Scene, is_thorough, try_all};

#[test]
fn a_fault_gives_an_io_error_and_passes_without_damage() {
    try_all(trial);
    if is_thorough() {
        trial(&mut Scene::named("finish", false, None)).unwrap();
    }
}

#[test]
fn a_commit_whose_first_change_is_refused_is_taken_back() {
    let mut scene = Scene::named("replace", false, None);
    let mut renames = (0..scene.calls.len()).filter(|step| scene.calls[*step] == Call::Rename);
    let (first_change, process) =
        (renames.nth(1).unwrap(), scene.rig.start(&scene.trail[0].clone()));
    process.state().events.push(Event::Denied(first_change));
    let refusal = scene.run_operation().unwrap_err();
    assert!(refusal.message.starts_with("projects/film/deliverables:"), "{refusal}");
    let left = process.state().disk.clone();
    for disk in left.power_losses().iter().chain([&left]) {
        assert!(!crashes::check(&mut scene, disk, false).unwrap().0);
    }
}

pub(super) fn trial(scene: &mut Scene) -> Result<usize, String> {
    let (start, calls) = (scene.trail[0].clone(), scene.calls.clone());
    let mut cases = disturb(scene, &start, &calls, true)?;

    // The first moment at which the operation counts leaves recovery the most to do.
    for disk in scene.trail.clone() {
        let process = scene.rig.start(&disk);
        if !scene.repeat(&process)? {
            let calls = process.state().calls.clone();
            cases += disturb(scene, &disk, &calls, false)?;
            break;
        }
    }
    Ok(cases)
}

/// Sends the request to a server on `start` with a fault at each of `calls` in turn.
fn disturb(
    scene: &mut Scene,
    start: &Disk,
    calls: &[Call],
    is_first: bool,
) -> Result<usize, String> {
    let mut faults = Vec::new();
    // What comes before the first change has had its faults in the first attempt on a new kernel.
    let is_new = is_first && !scene.rig.kernel.is_old;
    for (step, call) in calls.iter().enumerate().skip_while(|(_, call)| !is_new && !call.changes())
    {
        let kinds =
            [Event::Glitch, Event::LateGlitch, Event::Full, Event::Broken].map(|kind| kind(step));
        match (call.changes(), scene.is_sampled) {
            (false, _) => faults.push(Event::Glitch(step)),
            // The kinds take turns, and each scene starts with another.
            (true, true) => faults.push(kinds[(step + scene.trail.len()) % kinds.len()].clone()),
            (true, false) => faults.extend(kinds),
        }
    }
    let (mut wrecks, mut seen) = (Wrecks::new(scene), BTreeSet::new());
    for fault in &faults {
        let mut survive = || {
            let process = scene.rig.start(start);
            process.state().events.push(fault.clone());
            let outcome = scene.run_operation();
            scene.trail_of(&process);
            let left = process.state().disk.clone();
            match &outcome {
                // A failure to tidy up, or to reach a file that is then reached, is no failure.
                Ok(result) => {
                    ensure!(result["revision"] == scene.result["revision"], "gave {result}");
                }
                Err(refusal) => {
                    let says_repeat = refusal.hint.contains("repeat the same call");
                    ensure!(refusal.code == Code::Io && says_repeat, "gave {refusal:?}");
                }
            }
            wrecks.add(&left, outcome.is_ok());
            let is_full = matches!(fault, Event::Full(_));
            if seen.insert((left.looks(), is_full)) {
                if is_full {
                    scene.shows_after()?;
                }
                process.state().events.clear();
                scene.repeat(&process)?;
            }
            Ok(())
        };
        survive().map_err(|broken: String| format!("{fault:?}: {broken}"))?;
    }
    for (disk, is_acknowledged) in wrecks.take() {
        crashes::check(scene, &disk, is_acknowledged)?;
    }
    Ok(faults.len())
}
