//! Death and power loss at every step of an operation, and of whatever comes after it.

use std::collections::BTreeSet;

use hermes_studio_policy::Digest;

use super::disk::Disk;
use super::{Scene, check_contents, is_thorough, try_all};

/// The disks that are still to be checked, each with whether the operation was acknowledged.
#[derive(Default)]
pub(super) struct Wrecks {
    waiting: Vec<(Disk, bool)>,
    seen: BTreeSet<(Digest, bool)>,
    is_sampled: bool,
}

#[test]
fn an_operation_is_whole_through_death_and_power_loss() {
    try_all(trial);
}

/// Each round checks the wrecks that crashed recoveries left in the round before.
pub(super) fn trial(scene: &mut Scene) -> Result<usize, String> {
    for lost in scene.trail.last().unwrap().power_losses() {
        check_contents(&lost, true)?;
    }
    let (mut wrecks, mut longest) = (Wrecks::of(scene), 0);
    for rounds_left in (0..=if is_thorough() { 2 } else { 1 }).rev() {
        for (disk, is_acknowledged) in wrecks.take() {
            let (is_after, trail) = check(scene, &disk, is_acknowledged)?;
            if rounds_left == 0 {
                continue;
            }
            // A sample leaves out a shorter recovery, which is much like the end of a longer one.
            if trail.len() > longest || !scene.is_sampled {
                longest = trail.len();
                trail.iter().for_each(|disk| wrecks.add(disk, is_acknowledged));
            }

            let process = scene.rig.start(&disk);
            let changed = scene.repeat(&process)?;
            ensure!(changed != is_after, "a repeat says changed: {changed}");
            let trail = scene.trail_of(&process);
            if rounds_left > 1 {
                trail.iter().for_each(|disk| wrecks.add(disk, is_acknowledged));
            }
            wrecks.add(&process.state().disk, true);
        }
    }
    Ok(wrecks.seen.len())
}

/// Reads and recovers a wreck, and tells whether the operation happened. It also gives the disk
/// after each step of the recovery.
pub(super) fn check(
    scene: &mut Scene,
    disk: &Disk,
    is_acknowledged: bool,
) -> Result<(bool, Vec<Disk>), String> {
    let was_read_as_after = scene.reads_as_after(disk)?;
    let process = scene.rig.start(disk);
    scene.recover()?;
    let is_after = scene.is_after(&process.state().disk)?;
    ensure!(is_after || !was_read_as_after, "recovery undid what a reader saw");
    ensure!(was_read_as_after || !is_acknowledged, "an acknowledged operation is lost");
    Ok((is_after, scene.trail_of(&process)))
}

impl Wrecks {
    pub(super) fn new(scene: &Scene) -> Self {
        Self { is_sampled: scene.is_sampled, ..Self::default() }
    }

    /// What a crash at any step of the operation, or after its answer, leaves.
    pub(super) fn of(scene: &Scene) -> Self {
        let mut wrecks = Self::new(scene);
        wrecks.add(scene.trail.last().unwrap(), true);
        scene.trail.iter().for_each(|disk| wrecks.add(disk, false));
        wrecks
    }

    /// Adds what death leaves of `disk`, and what a power loss can. Before an answer, a sample
    /// takes one of those losses.
    pub(super) fn add(&mut self, disk: &Disk, is_acknowledged: bool) {
        if self.add_one(disk, is_acknowledged) {
            let mut losses = disk.power_losses();
            if self.is_sampled && !is_acknowledged {
                losses = vec![losses.swap_remove(self.seen.len() % losses.len())];
            }
            for lost in losses {
                self.add_one(&lost, is_acknowledged);
            }
        }
    }

    pub(super) fn take(&mut self) -> Vec<(Disk, bool)> {
        std::mem::take(&mut self.waiting)
    }

    fn add_one(&mut self, disk: &Disk, is_acknowledged: bool) -> bool {
        let is_new = self.seen.insert((disk.identity(), is_acknowledged));
        self.waiting.extend(is_new.then(|| (disk.clone(), is_acknowledged)));
        is_new
    }
}
