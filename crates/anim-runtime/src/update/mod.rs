//! One update of a crowd, as jobs that any threads may run.

mod outputs;
mod pipeline;
mod reduced;
mod split;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

use anim_core::{Result, ensure};

pub use self::outputs::{Outputs, TRANSFORM_FLOATS};
pub(crate) use self::pipeline::Pipeline;
use crate::block::{BLOCK, Block};
use crate::limits::MAX_STEP_SECONDS;
use crate::{CharacterEvent, Crowd};

impl Crowd {
    /// Lets `dt` seconds pass for every character, and writes the outputs. A negative `dt` plays
    /// in reverse.
    pub fn update(&mut self, dt: f64, outputs: Outputs<'_>) -> Result<()> {
        let (update, threads) = self.prepare(dt, outputs)?;
        if let Some(threads) = threads.filter(|_| update.job_count > 1) {
            threads.install(|| update.spread(threads.current_num_threads().min(update.job_count)));
        }
        update.end();
        Ok(())
    }

    /// Like [`Crowd::update`], for a host with a job system of its own: its threads call
    /// [`Update::run_jobs`], and then one calls [`Update::end`].
    pub fn begin<'a>(&'a mut self, dt: f64, outputs: Outputs<'a>) -> Result<Update<'a>> {
        self.prepare(dt, outputs).map(|(update, _)| update)
    }

    #[inline]
    fn prepare<'a>(
        &'a mut self,
        dt: f64,
        mut outputs: Outputs<'a>,
    ) -> Result<(Update<'a>, Option<&'a rayon::ThreadPool>)> {
        ensure!(
            dt.abs() <= MAX_STEP_SECONDS,
            InvalidArgument,
            "dt of {dt} s is not within {MAX_STEP_SECONDS} of zero"
        );
        outputs.check(self.graph().skeleton(), self.slot_count())?;
        let job_count = self.slot_count().div_ceil(BLOCK);
        let blocks = &mut self.blocks[..job_count];
        self.pipeline.stages.prepare(blocks);
        if let Some(scheduler) = &mut self.lod {
            scheduler.plan(&self.pipeline, blocks, !outputs.is_empty());
        }
        self.events.clear();
        self.has_dropped_events = false;
        let (events, has_dropped_events) = (&mut self.events, &mut self.has_dropped_events);
        let queue = Mutex::new(Queue {
            blocks: &mut self.blocks[..job_count],
            outputs,
            events,
            has_dropped_events,
        });
        Ok((
            Update { pipeline: &self.pipeline, dt, job_count, queue },
            self.threads.as_ref().map(|pool| &pool.rayon),
        ))
    }
}

/// An update that has begun. Which thread runs which job changes no result. Dropping it ends it.
pub struct Update<'a> {
    pipeline: &'a Pipeline,
    dt: f64,
    job_count: usize,
    queue: Mutex<Queue<'a>>,
}

/// The jobs that no thread has taken, and the events of those that are done.
struct Queue<'a> {
    blocks: &'a mut [Block],
    outputs: Outputs<'a>,
    events: &'a mut Vec<CharacterEvent>,
    has_dropped_events: &'a mut bool,
}

impl<'a> Update<'a> {
    /// How many jobs there are in all. Each is up to 64 characters.
    pub fn job_count(&self) -> usize {
        self.job_count
    }

    /// Runs up to `count` of the jobs that are left, and gives how many that was. Any number of
    /// threads may call it at once.
    pub fn run_jobs(&self, count: usize) -> usize {
        self.pipeline.with_worker(|worker| {
            let mut done = 0;
            while done < count
                && let Some((block, mut outputs)) = self.take_job()
            {
                worker.run(self.pipeline, block, &mut outputs, self.dt);
                if !block.events.is_empty() {
                    self.queue().report(block);
                }
                done += 1;
            }
            done
        })
    }

    /// Runs any jobs that are left, and makes the events ready.
    pub fn end(self) {}

    fn spread(&self, threads: usize) {
        if threads > 1 {
            rayon::join(|| self.spread(threads / 2), || self.spread(threads - threads / 2));
        } else {
            self.run_jobs(usize::MAX);
        }
    }

    fn take_job(&self) -> Option<(&'a mut Block, Outputs<'a>)> {
        let mut queue = self.queue();
        Some((queue.blocks.split_off_first_mut()?, queue.outputs.take_rows(BLOCK)))
    }

    fn queue(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Queue<'_> {
    /// Puts a block's events in their place by slot. Jobs end nearly in order, so few events move.
    fn report(&mut self, block: &Block) {
        let place = self.events.partition_point(|event| event.character.slot() < block.first_slot);
        self.events.extend_from_slice(&block.events);
        self.events[place..].rotate_right(block.events.len());
        *self.has_dropped_events |= block.has_dropped_events;
    }
}

impl Drop for Update<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() && !self.queue().blocks.is_empty() {
            self.run_jobs(usize::MAX);
        }
    }
}
