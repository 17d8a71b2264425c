//! The jobs of all of a scene's crowds, in one queue.
//!
//! A small crowd would pay for bringing its graph, its clips and its worker's memory into the cache.
//! So crowds of one graph follow each other in the queue, and use the workers of the first of them.

use std::mem::take;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::recycle;
use crate::Update;
use crate::crowd::Pool;

/// Lists that every update fills again.
#[derive(Default)]
pub(super) struct Scratch {
    updates: Vec<Update<'static>>,
    /// The places of the crowds in the scene, in the order of the queue.
    order: Vec<usize>,
    jobs: Vec<Job>,
}

/// The next block of a crowd. Both are places in the scene.
#[derive(Clone, Copy)]
struct Job {
    crowd: usize,
    lender: usize,
}

/// An update of a scene that has begun. Which thread runs which job changes no result. Dropping it
/// ends it.
pub struct SceneUpdate<'a> {
    /// By place in the scene.
    updates: Vec<Update<'a>>,
    scratch: &'a mut Scratch,
    threads: Option<&'a Pool>,
    next_job: AtomicUsize,
}

impl<'a> SceneUpdate<'a> {
    pub(super) fn new(
        scratch: &'a mut Scratch,
        threads: Option<&'a Pool>,
        crowds: impl Iterator<Item = Update<'a>>,
    ) -> Self {
        let mut updates: Vec<Update<'a>> = recycle(take(&mut scratch.updates));
        updates.extend(crowds);
        let Scratch { order, jobs, .. } = scratch;
        let kind = |place: usize| {
            let pipeline = updates[place].pipeline();
            (Arc::as_ptr(&pipeline.graph), pipeline.simd.name())
        };
        order.clear();
        order.extend(0..updates.len());
        order.sort_unstable_by_key(|&place| (kind(place).0, place));
        jobs.clear();
        for alike in order.chunk_by(|&a, &b| kind(a) == kind(b)) {
            let (lender, start) = (alike[0], jobs.len());
            for &crowd in alike {
                jobs.extend(std::iter::repeat_n(Job { crowd, lender }, updates[crowd].job_count()));
            }
            // Now, and not in whichever later frame two threads first meet here.
            if let Some(pool) = threads {
                updates[lender].pipeline().reserve_workers(pool.len().min(jobs.len() - start));
            }
        }
        Self { updates, scratch, threads, next_job: AtomicUsize::new(0) }
    }

    /// How many jobs there are in all. Each is up to 64 characters of one crowd.
    pub fn job_count(&self) -> usize {
        self.scratch.jobs.len()
    }

    /// Runs up to `count` of the jobs that are left, and gives how many that was. Any number of
    /// threads may call it at once.
    pub fn run_jobs(&self, count: usize) -> usize {
        let next = || self.scratch.jobs.get(self.next_job.fetch_add(1, Ordering::Relaxed));
        let run =
            |job: &Job| self.updates[job.crowd].run_job_on(self.updates[job.lender].pipeline());
        std::iter::from_fn(next).take(count).map(run).fold(0, |done, ()| done + 1)
    }

    /// Runs any jobs that are left, and makes the events ready.
    pub fn end(self) {}

    /// Ends it without running the jobs that are left, whose buffers may be gone.
    #[doc(hidden)]
    pub fn abandon(mut self) {
        self.scratch.jobs.clear();
        self.updates.drain(..).for_each(std::mem::forget);
    }

    /// Runs all of it on the scene's threads.
    pub(super) fn run(self) {
        if let Some(pool) = self.threads.filter(|_| self.job_count() > 1) {
            pool.spread(self.job_count(), &|| _ = self.run_jobs(usize::MAX));
        }
    }
}

impl Drop for SceneUpdate<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.run_jobs(usize::MAX);
        }
        self.scratch.updates = recycle(take(&mut self.updates));
    }
}
