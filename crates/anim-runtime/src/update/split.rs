//! An update in two halves, around the host's physics step.

use std::sync::{Mutex, PoisonError};

use anim_core::Result;

use super::Pipeline;
use crate::block::{BLOCK, Block};
use crate::crowd::Pool;
use crate::{Crowd, Outputs, Update};

impl Crowd {
    /// The first half of an update. It does all that [`Crowd::update`] does, and decides each
    /// ragdoll's commands, but leaves the rows of the characters that physics drives to
    /// [`Crowd::finish`]. In between, step the physics and hand over its poses or bodies.
    pub fn animate(&mut self, dt: f64, outputs: Outputs<'_>) -> Result<()> {
        self.update(dt, outputs.before_physics())
    }

    /// [`Crowd::animate`] as jobs, like [`Crowd::begin`].
    pub fn begin_animate<'a>(&'a mut self, dt: f64, outputs: Outputs<'a>) -> Result<Update<'a>> {
        self.begin(dt, outputs.before_physics())
    }

    /// The second half: blends physics into the characters that waited for it, and into any whose
    /// physics pose was set since, and writes their rows.
    pub fn finish(&mut self, mut outputs: Outputs<'_>) -> Result<()> {
        outputs.check(self.graph().rig(), self.slot_count())?;
        let used = self.slot_count().div_ceil(BLOCK);
        resume(&self.pipeline, &mut self.blocks[..used], self.threads.as_ref(), outputs);
        Ok(())
    }

    /// [`Crowd::finish`] on a scene's threads. The outputs have been checked.
    pub(crate) fn finish_on(&mut self, threads: Option<&Pool>, outputs: Outputs<'_>) {
        let used = self.slot_count().div_ceil(BLOCK);
        resume(&self.pipeline, &mut self.blocks[..used], threads, outputs);
    }
}

fn resume(
    pipeline: &Pipeline,
    blocks: &mut [Block],
    threads: Option<&Pool>,
    mut outputs: Outputs<'_>,
) {
    let used = blocks.len();
    let waits =
        |block: &Block| (0..block.controls.len()).any(|row| pipeline.stages.is_waiting(block, row));
    let jobs = blocks
        .iter_mut()
        .map(|block| (block, outputs.take_rows(BLOCK)))
        .filter(|(block, _)| waits(block));
    let mut jobs = jobs.peekable();
    let is_shared = used > 1 && jobs.peek().is_some();
    let jobs = Mutex::new(jobs);
    let take = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        while let Some((block, mut outputs)) = take() {
            pipeline.with_worker(|worker| worker.resume(pipeline, block, &mut outputs));
        }
    };
    match threads.filter(|_| is_shared) {
        Some(pool) => pool.spread(used, &work),
        None => work(),
    }
}
