//! The travel that was taken out of a clip.

use super::RootMotion;
use crate::clip::Timeline;

/// Travel below this share of the rig's size, and turns below this many radians, are rounding.
pub(super) const STILL: f64 = 1e-5;

/// Where the character's frame is in a clip's model space, at each of the clip's frames.
#[derive(Debug)]
pub struct RootTrack {
    pub(super) timeline: Timeline,
    pub(super) frames: Box<[RootMotion]>,
}

impl RootTrack {
    /// The character's frame at a time, which is clamped to the clip.
    #[inline]
    pub fn at(&self, time: f64) -> RootMotion {
        let (frame, next, alpha) = self.timeline.locate_exactly(time);
        let (from, to) = (self.frames[frame as usize], self.frames[next as usize]);
        RootMotion {
            translation: from.translation + (to.translation - from.translation) * alpha,
            yaw: from.yaw + (to.yaw - from.yaw) * alpha,
        }
    }

    /// The motion from one time to another, in the frame of the first.
    #[inline]
    pub fn between(&self, from: f64, to: f64) -> RootMotion {
        self.at(from).to(self.at(to))
    }

    /// Whether it has any yaw.
    pub fn turns(&self) -> bool {
        self.frames.iter().any(|frame| (frame.yaw - self.frames[0].yaw).abs() > STILL)
    }
}
