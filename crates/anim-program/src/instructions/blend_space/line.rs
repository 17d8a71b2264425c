//! Weights on a line.

use super::{Weights, between};

/// Positions in order, each with its entry.
#[derive(Clone, Debug)]
pub(super) struct Line(Box<[(f64, u32)]>);

impl Line {
    /// There is at least one position.
    pub fn new(positions: impl Iterator<Item = f64>) -> Self {
        let mut points: Box<[(f64, u32)]> = positions.zip(0..).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(points)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn weights(&self, at: f64) -> Weights {
        let next = crate::playback::count_while(&self.0, |&(position, _)| position <= at);
        let (low, from) = self.0[next.saturating_sub(1)];
        match self.0.get(next) {
            Some(&(high, to)) if next > 0 => between(from, to, (at - low) / (high - low)),
            _ => between(from, from, 0.0),
        }
    }
}
