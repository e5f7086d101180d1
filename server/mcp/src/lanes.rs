//! One queue, called a lane, for each project, so that its calls run in the order they came.
//!
//! Only a lane's head uses a worker or asks for the project's lock. Lanes whose
//! lock is held elsewhere may together keep two thirds of the request budget; past
//! that their newest calls are turned away, so that the reader goes on reading.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::oneshot;
use tokio::time::Instant;

use super::threads::lock;
use super::wire::CAPACITY;

#[derive(Default)]
pub(super) struct Lanes {
    lanes: Mutex<BTreeMap<String, Lane>>,
    serial: AtomicU64,
}

#[derive(Default)]
struct Lane {
    queue: VecDeque<Waiter>,
    weight: usize,
    /// Since when every try has found the lock held.
    blocked: Option<Instant>,
}

struct Waiter {
    serial: u64,
    weight: usize,
    wake: Option<oneshot::Sender<()>>,
}

/// A call's place in its lane. Dropping it lets the next call go.
pub(super) struct Turn<'a> {
    lanes: &'a Lanes,
    name: &'a str,
    serial: u64,
    arrived: Instant,
}

impl Lanes {
    /// Joins the lane when first polled, and waits to be its head.
    /// Gives `None` if the call was turned away.
    pub(super) async fn enter<'a>(&'a self, name: &'a str, weight: usize) -> Option<Turn<'a>> {
        let turn = Turn {
            lanes: self,
            name,
            serial: self.serial.fetch_add(1, Ordering::Relaxed),
            arrived: Instant::now(),
        };
        let (wake, woken) = oneshot::channel();
        {
            let mut lanes = lock(&self.lanes);
            let lane = lanes.entry(name.to_owned()).or_default();
            lane.weight += weight;
            lane.queue.push_back(Waiter { serial: turn.serial, weight, wake: Some(wake) });
            lane.wake_head();
        }
        woken.await.ok().map(|()| turn)
    }
}

impl Turn<'_> {
    /// Notes that the lock was held elsewhere. Gives the time from which this
    /// call has waited for it, or `None` if there is no room for it to wait.
    pub(super) fn blocked(&self) -> Option<Instant> {
        let mut lanes = lock(&self.lanes.lanes);
        let since = *lanes.get_mut(self.name)?.blocked.get_or_insert_with(Instant::now);
        let blocked = lanes.values().filter(|lane| lane.blocked.is_some());
        let mut waiting: usize = blocked.map(|lane| lane.weight).sum();
        let lane = lanes.get_mut(self.name)?;
        while waiting > CAPACITY / 3 * 2 {
            let newest = lane.queue.back()?;
            if newest.serial == self.serial {
                return None;
            }
            waiting -= newest.weight;
            lane.weight -= newest.weight;
            lane.queue.pop_back();
        }
        Some(since.max(self.arrived))
    }

    /// Notes that the call got the lock, so the calls behind get their whole wait.
    pub(super) fn unblocked(&self) {
        if let Some(lane) = lock(&self.lanes.lanes).get_mut(self.name) {
            lane.blocked = None;
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut lanes = lock(&self.lanes.lanes);
        let Some(lane) = lanes.get_mut(self.name) else {
            return;
        };
        let at = lane.queue.iter().position(|waiter| waiter.serial == self.serial);
        if let Some(waiter) = at.and_then(|at| lane.queue.remove(at)) {
            lane.weight -= waiter.weight;
        }
        lane.wake_head();
        if lane.queue.is_empty() {
            lanes.remove(self.name);
        }
    }
}

impl Lane {
    fn wake_head(&mut self) {
        if let Some(wake) = self.queue.front_mut().and_then(|head| head.wake.take()) {
            // A head that has gone is about to leave the lane, and wakes the next.
            let _ = wake.send(());
        }
    }
}
