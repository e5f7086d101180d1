//! Waits for several syncs at once. A disk takes little longer over a few than over one.

use std::sync::{Arc, Mutex, PoisonError, mpsc};

use hermes_studio_policy::{Refusal, Result};

/// Work that any number of threads may join in with. It returns once nothing is left to start.
pub type SharedWork = Arc<dyn Fn() + Send + Sync>;

pub(super) type Job = Box<dyn FnOnce() -> Result<()> + Send>;

type Share = Box<dyn Fn(&SharedWork) + Send + Sync>;

/// What hands work to idle threads. A sealed process can start none of its own.
#[derive(Default)]
pub(crate) struct Helpers(pub(crate) Option<Share>);

impl Helpers {
    /// Runs every job, and returns when all have ended. This thread takes each job that no other
    /// has started, so it never waits for a busy one.
    pub(super) fn run_all(&self, jobs: Vec<Job>) -> Result<()> {
        let (count, (sender, outcomes)) = (jobs.len(), mpsc::channel());
        let waiting = Vec::from_iter(jobs.into_iter().map(move |job| (job, sender.clone())));
        let waiting = Mutex::new(waiting.into_iter());
        let work: SharedWork = Arc::new(move || {
            let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
            while let Some((job, sender)) = next() {
                let _ = sender.send(job());
            }
        });
        if let Some(share) = self.0.as_ref().filter(|_| count > 1) {
            share(&work);
        }
        work();
        let outcomes: Vec<_> = outcomes.iter().collect();
        if outcomes.len() < count {
            return Err(Refusal::bug("A sync ended without an answer."));
        }
        outcomes.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::time::Duration;

    use super::*;

    #[test]
    fn it_waits_for_a_helper_and_reports_its_failure() {
        let helpers = Helpers(Some(Box::new(|work| {
            let work = Arc::clone(work);
            std::thread::spawn(move || work());
        })));
        let (both_run, has_ended) = (Arc::new(Barrier::new(2)), Arc::new(AtomicBool::new(false)));
        let caller = std::thread::current().id();
        let job = || -> Job {
            let (both_run, has_ended) = (both_run.clone(), has_ended.clone());
            Box::new(move || {
                both_run.wait();
                if std::thread::current().id() == caller {
                    return Ok(());
                }
                std::thread::sleep(Duration::from_millis(20));
                has_ended.store(true, Ordering::SeqCst);
                Err(Refusal::bug("The disk failed."))
            })
        };
        assert_eq!(helpers.run_all(vec![job(), job()]).unwrap_err().message, "The disk failed.");
        assert!(has_ended.load(Ordering::SeqCst));
    }
}
