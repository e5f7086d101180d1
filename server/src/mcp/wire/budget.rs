//! Bounds the requests at work, by number and by size at once.
//!
//! Each request is weighed before it is parsed. While the budget is spent the
//! reader waits, the pipe fills, and the client feels the back-pressure.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::mcp::threads::lock;

/// A request is admitted while less than this is held, so memory is bounded by
/// this and one request of the largest size.
pub(crate) const CAPACITY: usize = 12 << 20;

/// What the smallest request costs: its task, its channels, its reply's envelope.
const OVERHEAD: usize = 4 << 10;

#[derive(Debug, Default)]
pub(super) struct Budget {
    state: Mutex<State>,
    released: Condvar,
}

#[derive(Debug, Default)]
struct State {
    held: usize,
    /// Spares a system call for each reply while the reader is not waiting.
    watched: bool,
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
        lock(&self.state).held += weight;
        Ticket { budget: Arc::clone(self), weight }
    }

    /// Waits until every admitted request is answered, or cancelled and over.
    pub(super) fn drain(&self) {
        self.wait_until_under(1);
    }

    fn wait_until_under(&self, bound: usize) {
        let mut state = lock(&self.state);
        while state.held >= bound {
            state.watched = true;
            state = (self.released.wait(state)).unwrap_or_else(PoisonError::into_inner);
        }
        state.watched = false;
    }
}

impl Ticket {
    /// Whether no other request is at work or waiting.
    pub(crate) fn is_alone(&self) -> bool {
        lock(&self.budget.state).held == self.weight
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut state = lock(&self.budget.state);
        state.held -= self.weight;
        if state.watched {
            self.budget.released.notify_one();
        }
    }
}
