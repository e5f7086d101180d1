//! Limits the requests in progress, both by number and by size.
//!
//! Each request is weighed before it is parsed. While the budget is spent the
//! reader waits, the pipe fills, and the client feels the back-pressure.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::threads::{Job, lock};

/// A request is admitted while less than this is held, so memory is bounded by
/// this and one request of the largest size.
pub(crate) const CAPACITY: usize = 12 << 20;

/// What the smallest request costs: its task, its channels, its reply's envelope.
const OVERHEAD: usize = 4 << 10;

#[derive(Default)]
pub(super) struct Budget {
    /// The total weight of the tickets that exist.
    held: Mutex<usize>,
    released: Condvar,
    /// What the next ticket sets off, because a request is then no longer alone.
    on_next: Mutex<Option<Job>>,
}

/// A request's share of the budget, given back when it is dropped.
pub(crate) struct Ticket {
    budget: Arc<Budget>,
    pub(crate) weight: usize,
}

impl Budget {
    /// Waits for room for a request that takes this many bytes once parsed.
    pub(super) fn admit(self: &Arc<Self>, parsed: usize) -> Ticket {
        let weight = OVERHEAD + parsed;
        self.wait_until_under(CAPACITY);
        *lock(&self.held) += weight;
        lock(&self.on_next).take().into_iter().for_each(|job| job());
        Ticket { budget: Arc::clone(self), weight }
    }

    /// Waits until every admitted request has been answered, or was cancelled and has stopped.
    pub(super) fn drain(&self) {
        self.wait_until_under(1);
    }

    fn wait_until_under(&self, bound: usize) {
        let waited = self.released.wait_while(lock(&self.held), |held| *held >= bound);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }
}

impl Ticket {
    /// Says whether this is the only ticket. If so, the reader runs `on_next` when it gives another.
    pub(crate) fn if_alone(&self, on_next: Job) -> bool {
        let held = lock(&self.budget.held);
        let is_alone = *held == self.weight;
        if is_alone {
            *lock(&self.budget.on_next) = Some(on_next);
        }
        is_alone
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut held = lock(&self.budget.held);
        *held -= self.weight;
        if *held == 0 {
            lock(&self.budget.on_next).take();
        }
        self.budget.released.notify_one();
    }
}
