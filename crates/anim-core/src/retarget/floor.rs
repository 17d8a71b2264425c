//! The floor under a clip. That of a capture drifts by centimetres, across the room and from one
//! take to the next.

use super::figure::Figure;
use crate::source::SourceClip;
use crate::{BonePose, CharacterPose};

/// Samples per second, roughly.
const RATE: f64 = 60.0;

/// Samples to each side within which a gait has a foot down.
const REACH: isize = 10;

/// In leg lengths. A floor that is off by up to the first is taken for drift, and one that is off
/// by the second for a stair, a ledge or a jump.
const DRIFT: [f32; 2] = [0.06, 0.12];

/// In leg lengths: a clip whose feet end this near to the heights that they began at may be a loop.
const SEAM: f32 = 0.01;

pub(super) struct Floor {
    /// In the middle of each of the clip's equal parts.
    heights: Vec<f32>,
    duration: f64,
    loops: bool,
}

impl Floor {
    pub fn new(figure: &Figure, clip: &SourceClip) -> Self {
        let mut pose = BonePose::rest(&figure.skeleton);
        let mut model = CharacterPose::rest(&figure.skeleton);
        let mut lifts = |time: f64| {
            clip.sample(time, &mut pose);
            model.walk(&pose);
            [0, 1].map(|side| figure.lift(&model, side))
        };
        let (first, last) = (lifts(0.0), lifts(clip.duration));
        let loops = (0..2).all(|side| (first[side] - last[side]).abs() < SEAM * figure.leg_length);
        let count = (clip.duration * RATE) as usize + 1;
        let at = |index: usize| lower(lifts(clip.duration * (index as f64 + 0.5) / count as f64));
        let mut floor =
            Self { heights: (0..count).map(at).collect(), duration: clip.duration, loops };

        // A mean of minima is smooth, and nowhere above the lower foot.
        floor.filter(|near| {
            let lowest = near.fold(f32::INFINITY, |a, b| lower([a, b]));
            let share = (DRIFT[1] - lowest.abs() / figure.leg_length) / (DRIFT[1] - DRIFT[0]);
            lowest * share.clamp(0.0, 1.0)
        });
        floor.filter(|near| near.sum::<f32>() / (2 * REACH + 1) as f32);
        floor
    }

    /// Above where the rig's feet stand as a rule.
    pub fn height(&self, time: f64) -> f32 {
        let share = if self.duration > 0.0 { time / self.duration } else { 0.0 };
        let place = share * self.heights.len() as f64 - 0.5;
        let [from, to] = [0, 1].map(|next| self.get(place.floor() as isize + next));
        from + (to - from) * (place - place.floor()) as f32
    }

    fn get(&self, index: isize) -> f32 {
        let count = self.heights.len() as isize;
        let index = if self.loops { index.rem_euclid(count) } else { index.clamp(0, count - 1) };
        self.heights[index as usize]
    }

    fn filter(&mut self, reduce: impl Fn(&mut dyn Iterator<Item = f32>) -> f32) {
        let at = |index: isize| reduce(&mut (-REACH..=REACH).map(|by| self.get(index + by)));
        self.heights = (0..self.heights.len() as isize).map(at).collect();
    }
}

pub(super) fn lower([a, b]: [f32; 2]) -> f32 {
    if b < a { b } else { a }
}
