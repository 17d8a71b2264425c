//! A character's id.

use std::sync::atomic::{AtomicU32, Ordering};

/// A slot and its generation. It is refused by other crowds, and once its character is despawned.
/// Zero is never an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct CharacterId(pub u64);

impl CharacterId {
    #[inline]
    pub(crate) fn new(slot: usize, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | slot as u64)
    }

    /// The character's row in every output buffer, for as long as it lives: the low 32 bits.
    #[inline]
    pub fn slot(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    pub(crate) fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// Generations stay below this, so that ids are positive in languages with signed integers.
const GENERATIONS: u32 = 1 << 31;

/// How many crowds this process has made, or has heard of through snapshots.
static CROWDS: AtomicU32 = AtomicU32::new(0);

/// Where a crowd's generations start. Crowds start far apart, which is how each refuses the ids of
/// the others; a snapshot brings its own start along.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IdSpace {
    /// Of the crowd among those of the process that made it, or 0 if the host chose.
    pub ordinal: u32,
    /// The generation of a slot's first character.
    pub first: u32,
}

impl IdSpace {
    /// The host's choice, unless that is 0. The `salt` keeps a crowd out of another process's
    /// snapshot apart from the one with another graph that has its ordinal here.
    pub fn new(chosen: u32, salt: u64) -> Self {
        if chosen != 0 {
            return Self { ordinal: 0, first: spread(chosen - 1, 0) };
        }
        let ordinal = CROWDS.fetch_add(1, Ordering::Relaxed).wrapping_add(1);
        Self { ordinal, first: spread(ordinal, salt as u32) }
    }

    /// For one out of a snapshot: crowds that are made from now on keep clear of it.
    pub fn claim(self) {
        CROWDS.fetch_max(self.ordinal, Ordering::Relaxed);
    }

    /// The generation after `last`, which is 0 in a slot that was never used.
    pub fn next(self, last: u32) -> u32 {
        if last == 0 { self.first } else { last % (GENERATIONS - 1) + 1 }
    }
}

/// Steps of the golden ratio leave the largest gaps, however many are taken.
fn spread(index: u32, offset: u32) -> u32 {
    const STEP: u32 = 0x4f1b_bcdd;
    (index.wrapping_mul(STEP).wrapping_add(offset) % GENERATIONS).max(1)
}
