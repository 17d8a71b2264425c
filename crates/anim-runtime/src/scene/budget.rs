//! One cap on the poses of all of a scene's crowds.

use crate::Crowd;

/// Ranks the characters that are due in every crowd, as each crowd ranks its own.
#[derive(Default)]
pub(super) struct Budget {
    /// Each with its crowd's place in the scene, which breaks ties.
    ranks: Vec<(u64, usize)>,
    first_refused: Option<(u64, usize)>,
}

impl Budget {
    /// Decides who fits under the cap. The crowds have been surveyed.
    pub fn share<'a>(
        &mut self,
        cap: Option<usize>,
        crowds: impl Iterator<Item = &'a Crowd> + Clone,
    ) {
        self.first_refused = None;
        let Some(mut cap) = cap else { return };
        self.ranks.clear();
        self.ranks.reserve(crowds.clone().map(Crowd::slot_count).sum());
        for (place, crowd) in crowds.enumerate() {
            let Some(scheduler) = &crowd.lod else { continue };
            let (required, ranks) = scheduler.demand();
            cap = cap.saturating_sub(required);
            self.ranks.extend(ranks.iter().map(|&rank| (rank, place)));
        }
        if cap < self.ranks.len() {
            self.first_refused = Some(*self.ranks.select_nth_unstable(cap).1);
        }
    }

    /// The lowest rank that gets no pose in the crowd at this place.
    pub fn first_refused(&self, place: usize) -> u64 {
        self.first_refused.map_or(u64::MAX, |(rank, owner)| rank + u64::from(place < owner))
    }
}
