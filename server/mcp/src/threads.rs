//! The server's fixed threads. All start before the seal and none ever ends,
//! since the sealed process may make neither the calls that start a thread nor
//! those that end one.

use std::hash::RandomState;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use hermes_studio_core::SharedWork;
use tokio::sync::{Semaphore, oneshot};

/// Operations that run at once. They wait for disks, never for a project's lock.
const WORKERS: usize = 3;

type Job = Box<dyn FnOnce() + Send>;

/// Threads that have finished starting, and wait for work.
pub(super) struct Pool {
    /// A stack, so that a quiet server keeps to one thread and its warm memory.
    idle: Mutex<Vec<mpsc::Sender<Job>>>,
    free_workers: Semaphore,
}

impl Pool {
    /// Starts the workers, and one more thread for the reader of stdin.
    pub(super) fn start() -> io::Result<(Self, mpsc::Sender<Job>)> {
        // Nothing is sent: each thread drops its end once it runs, and only this one is woken.
        let (started, all_started) = mpsc::channel::<()>();
        let idle = (0..WORKERS).map(|_| spawn(&started)).collect::<io::Result<_>>()?;
        let spare = spawn(&started)?;
        seed_hash_maps();
        drop(started);
        all_started.iter().for_each(drop);
        let pool = Self { idle: Mutex::new(idle), free_workers: Semaphore::new(WORKERS) };
        Ok((pool, spare))
    }

    /// Has every idle worker join in with a running call's work. They stay free for new calls.
    pub(super) fn share(&self, work: &SharedWork) {
        for worker in lock(&self.idle).iter() {
            let work = Arc::clone(work);
            let _ = worker.send(Box::new(move || work()));
        }
    }

    /// Runs the job on a worker, and gives `None` if it panicked.
    ///
    /// Poll the future to its end, or the pool loses the worker.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let _reserved = self.free_workers.acquire().await.ok()?;
        let worker = lock(&self.idle).pop()?;
        let (sender, outcome) = oneshot::channel();
        let sent = worker.send(Box::new(move || drop(sender.send(job()))));
        let outcome = outcome.await;
        lock(&self.idle).push(worker);
        sent.ok().and(outcome.ok())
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
        for job in jobs {
            // The panic hook has logged it, and the job's dropped channel tells the caller.
            drop(catch_unwind(AssertUnwindSafe(job)));
        }
        loop {
            std::thread::park();
        }
    })?;
    Ok(sender)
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
        let (pool, _) = Pool::start().unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        runtime.block_on(async {
            for _ in 0..=WORKERS {
                assert_eq!(pool.run(|| -> u8 { panic!("a bug") }).await, None);
            }
            assert_eq!(pool.run(|| 7).await, Some(7));
        });
    }
}
