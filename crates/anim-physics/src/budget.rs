//! A cap on the number of ragdolls that have bodies in the world.

use crate::Ragdoll;

/// The places that are free on one tick. Make one before the ragdolls are driven, and offer it to
/// each of them.
#[derive(Debug)]
pub struct Budget {
    free: usize,
}

impl Budget {
    /// What these ragdolls leave of `max_active` places.
    pub fn new<'a>(max_active: usize, ragdolls: impl IntoIterator<Item = &'a Ragdoll>) -> Self {
        let taken = ragdolls.into_iter().filter(|ragdoll| ragdoll.is_active()).count();
        Self { free: max_active.saturating_sub(taken) }
    }

    /// Gives a place to a ragdoll that was hit while only animated. With none left, a flinch or a
    /// stagger is dropped, and a fall waits for a later tick. A ragdoll that is always simulated
    /// takes a place, but is never refused.
    pub fn offer(&mut self, ragdoll: &mut Ragdoll) {
        if ragdoll.is_active() || !ragdoll.wants_bodies() {
            return;
        }
        if self.free > 0 || ragdoll.tuning().always_simulated {
            self.free = self.free.saturating_sub(1);
        } else {
            ragdoll.refuse_bodies();
        }
    }
}
