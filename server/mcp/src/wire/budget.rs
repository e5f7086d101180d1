//! Limits the requests in progress, both by number and by size.
//!
//! Each request is weighed before it is parsed. While the budget is spent the
//! reader waits, the pipe fills, and the client feels the back-pressure.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::threads::lock;

/// A request is admitted while less than this is held, so memory is bounded by
/// this and one request of the largest size.
pub(crate) const CAPACITY: usize = 12 << 20;

/// What the smallest request costs: its task, its channels, its reply's envelope.
const OVERHEAD: usize = 4 << 10;

#[derive(Debug, Default)]
pub(super) struct Budget {
    /// The total weight of the tickets that exist.
    held: Mutex<usize>,
    released: Condvar,
}

/// A request's share of the budget, given back when it is dropped.
#[derive(Debug)]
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

impl Drop for Ticket {
    fn drop(&mut self) {
        *lock(&self.budget.held) -= self.weight;
        self.budget.released.notify_one();
    }
}
