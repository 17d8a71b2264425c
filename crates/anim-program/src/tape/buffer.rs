//! The parts of a character's state that are as large as a pose, and held only while in use.

use std::sync::{Arc, Mutex, PoisonError};

use anim_core::schema::PoseTransfer;
use anim_core::{BonePose, PoseDelta, Result, Skeleton, error, lanes};

/// One such part of one character: empty, or a pointer.
#[derive(Clone, Debug, Default)]
pub struct Buffer(pub(crate) Option<Box<Held>>);

#[derive(Clone, Debug)]
pub(crate) struct Held {
    pub pose: BonePose,
    pub offset: PoseDelta,
    pub velocity: PoseDelta,
}

impl Buffer {
    /// The bytes that it points to, roughly.
    pub fn heap_bytes(&self) -> usize {
        let floats = |skeleton: &Skeleton| {
            28 * skeleton.joint_count().next_multiple_of(8) + 3 * skeleton.morphs().len()
        };
        self.0
            .as_ref()
            .map_or(0, |held| size_of::<Held>() + size_of::<f32>() * floats(held.pose.skeleton()))
    }

    /// Asks for what it points to, so that `prefetch_offsets` need not wait.
    #[inline]
    pub fn prefetch(&self) {
        if let Some(held) = self.0.as_deref() {
            for delta in [&held.offset, &held.velocity] {
                let start = std::ptr::from_ref(delta).cast::<u8>();
                [0, size_of::<PoseDelta>() - 1]
                    .into_iter()
                    .for_each(|at| lanes::prefetch(start.wrapping_add(at)));
            }
        }
    }

    /// Asks for its offsets and velocities, which a large crowd's caches will have lost.
    #[inline]
    pub fn prefetch_offsets(&self) {
        if let Some(held) = &self.0 {
            held.offset.prefetch();
            held.velocity.prefetch();
        }
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.0.is_some().into());
        if let Some(held) = &self.0 {
            held.pose.write(bytes);
            held.offset.write(bytes);
            held.velocity.write(bytes);
        }
    }

    /// Takes what `write` gave off the front of `bytes`.
    pub(crate) fn read(&mut self, bytes: &mut &[u8], pool: &BufferPool) -> Result<()> {
        match bytes.split_off_first() {
            Some(0) => pool.release(self),
            Some(1) => {
                let held = pool.fill(self);
                let read = held.pose.read_over(bytes).and_then(|()| held.offset.read_over(bytes));
                read.and_then(|()| held.velocity.read_over(bytes))
                    .inspect_err(|_| pool.release(self))?;
            }
            _ => return Err(error!(BadData, "a stored buffer is broken")),
        }
        Ok(())
    }

    /// The same content, for the skeleton that `poses` leads to.
    pub(crate) fn carried(&self, poses: &PoseTransfer, skeleton: &Arc<Skeleton>) -> Self {
        Self(self.0.as_ref().map(|old| {
            let mut new = Held::new(skeleton);
            poses.pose(&old.pose, &mut new.pose);
            poses.delta(&old.offset, &mut new.offset);
            poses.delta(&old.velocity, &mut new.velocity);
            new
        }))
    }
}

impl Held {
    fn new(skeleton: &Arc<Skeleton>) -> Box<Self> {
        let (offset, velocity) = (PoseDelta::zero(skeleton), PoseDelta::zero(skeleton));
        Box::new(Self { pose: BonePose::rest(skeleton), offset, velocity })
    }
}

/// The buffers of one skeleton that no character holds. It grows to the most that were ever in use.
#[derive(Debug)]
pub struct BufferPool {
    skeleton: Arc<Skeleton>,
    free: Mutex<Free>,
}

#[derive(Debug, Default)]
struct Free {
    buffers: Vec<Buffer>,
    made: usize,
}

impl BufferPool {
    /// An empty pool.
    pub fn new(skeleton: &Arc<Skeleton>) -> Self {
        Self { skeleton: Arc::clone(skeleton), free: Mutex::default() }
    }

    /// Makes buffers until `count` are free.
    pub fn reserve(&self, count: usize) {
        let mut taken = vec![Buffer::default(); count];
        for buffer in &mut taken {
            self.fill(buffer);
        }
        taken.iter_mut().for_each(|buffer| self.release(buffer));
    }

    /// The buffer's content, with no offsets and no velocities.
    pub(crate) fn fill<'a>(&self, buffer: &'a mut Buffer) -> &'a mut Held {
        let held = buffer.0.get_or_insert_with(|| self.take());
        held.pose.reset();
        held.offset.clear();
        held.velocity.clear();
        held
    }

    /// Empties a buffer.
    #[inline]
    pub fn release(&self, buffer: &mut Buffer) {
        if buffer.0.is_some() {
            let (buffer, mut free) =
                (std::mem::take(buffer), self.free.lock().unwrap_or_else(PoisonError::into_inner));
            // Buffers that came from snapshots would otherwise pile up.
            if free.buffers.len() < free.made {
                free.buffers.push(buffer);
            }
        }
    }

    fn take(&self) -> Box<Held> {
        let mut free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        free.buffers.pop().and_then(|buffer| buffer.0).unwrap_or_else(|| {
            free.made += 1;
            let made = free.made;
            free.buffers.reserve(made);
            Held::new(&self.skeleton)
        })
    }
}
