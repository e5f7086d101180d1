//! The server's fixed threads. All start before the seal and none ever ends,
//! since the sealed process may make neither the calls that start a thread nor
//! those that end one.
//!
//! The main thread runs the protocol, and workers run the operations. But waking a thread costs
//! as much as reading a document, so the main thread runs the operation of a lone request itself.
//! If another message comes meanwhile, a worker takes over the protocol until it is back.

use std::future::poll_fn;
use std::hash::RandomState;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::task::Poll;

use hermes_studio_core::SharedWork;
use tokio::runtime::{self, Runtime};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::{Semaphore, oneshot};

use crate::wire::Ticket;

/// Operations that run at once. They wait for disks, never for a project's lock.
const WORKERS: usize = 3;

pub(super) type Job = Box<dyn FnOnce() + Send>;

/// Threads that have finished starting, and wait for work.
pub(super) struct Pool {
    /// A stack, so that a quiet server keeps to one thread and its warm memory.
    idle: Mutex<Vec<mpsc::Sender<Job>>>,
    free_workers: Semaphore,
    main: UnboundedSender<Job>,
    runtime: Arc<Runtime>,
}

/// The threads that are not in the pool.
pub(super) struct Threads {
    /// The thread that is to read stdin.
    pub(super) reader: mpsc::Sender<Job>,
    jobs: UnboundedReceiver<Job>,
    runtime: Arc<Runtime>,
    /// Nothing is sent: each thread drops its end once it runs.
    started: mpsc::Receiver<()>,
}

impl Threads {
    /// Returns once every thread runs, and the process can be sealed.
    pub(super) fn wait_until_started(&self) {
        self.started.iter().for_each(drop);
    }

    /// Runs the protocol to its end, and the jobs that the pool gives to this thread.
    pub(super) fn run<T>(mut self, protocol: impl Future<Output = T>) -> T {
        let mut protocol = pin!(protocol);
        loop {
            let next = poll_fn(|cx| match self.jobs.poll_recv(cx) {
                Poll::Ready(Some(job)) => Poll::Ready(Err(job)),
                _ => protocol.as_mut().poll(cx).map(Ok),
            });
            match self.runtime.block_on(next) {
                Ok(outcome) => return outcome,
                Err(job) => survive(job),
            }
        }
    }
}

impl Pool {
    /// Starts the workers, and one more thread for the reader of stdin.
    pub(super) fn start() -> io::Result<(Self, Threads)> {
        // No I/O driver and no blocking pool: tokio needs only futexes and the clock.
        let runtime = Arc::new(runtime::Builder::new_current_thread().enable_time().build()?);
        let ((starting, started), (main, jobs)) = (mpsc::channel(), unbounded_channel());
        let idle = Mutex::new((0..WORKERS).map(|_| spawn(&starting)).collect::<io::Result<_>>()?);
        let threads =
            Threads { reader: spawn(&starting)?, jobs, runtime: runtime.clone(), started };
        seed_hash_maps();
        Ok((Self { idle, free_workers: Semaphore::new(WORKERS), main, runtime }, threads))
    }

    /// Has every idle worker join in with a running call's work. They stay free for new calls.
    pub(super) fn share(&self, work: &SharedWork) {
        for worker in lock(&self.idle).iter() {
            let work = Arc::clone(work);
            let _ = worker.send(Box::new(move || work()));
        }
    }

    /// Runs the job for the request that has this ticket, and gives `None` if it panicked.
    ///
    /// Poll the future to its end, or the pool loses the worker.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        ticket: Option<&Ticket>,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let _reserved = self.free_workers.acquire().await.ok()?;
        let worker = lock(&self.idle).pop()?;
        let (sender, outcome) = oneshot::channel();
        let (busy, is_back) = oneshot::channel::<()>();
        let job: Job = Box::new(move || drop((sender.send(job()), busy)));
        let (runtime, deputy) = (Arc::clone(&self.runtime), worker.clone());
        let take_over =
            move || drop(deputy.send(Box::new(move || drop(runtime.block_on(is_back)))));
        let is_sent = match ticket.is_some_and(|ticket| ticket.if_alone(Box::new(take_over))) {
            true => self.main.send(job).is_ok(),
            false => worker.send(job).is_ok(),
        };
        let outcome = outcome.await;
        lock(&self.idle).push(worker);
        outcome.ok().filter(|_| is_sent)
    }
}

/// Locks state that is consistent between any two statements, so a panic cannot spoil it.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn spawn(started: &mpsc::Sender<()>) -> io::Result<mpsc::Sender<Job>> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let started = started.clone();
    std::thread::Builder::new().spawn(move || {
        seed_hash_maps();
        drop(started);
        jobs.into_iter().for_each(survive);
        loop {
            std::thread::park();
        }
    })?;
    Ok(sender)
}

/// The panic hook logs a panic, and the job's dropped channel tells the caller.
fn survive(job: Job) {
    drop(catch_unwind(AssertUnwindSafe(job)));
}

/// A thread's first `HashMap` asks the kernel for randomness; later ones do not.
fn seed_hash_maps() {
    std::hint::black_box(RandomState::new());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_costs_its_own_job_and_no_worker() {
        let (pool, threads) = Pool::start().unwrap();
        threads.run(async {
            for _ in 0..=WORKERS {
                assert_eq!(pool.run(None, || -> u8 { panic!("a bug") }).await, None);
            }
            assert_eq!(pool.run(None, || 7).await, Some(7));
        });
    }
}
