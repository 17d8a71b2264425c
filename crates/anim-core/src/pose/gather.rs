//! One joint of eight poses, for solvers that put a character in each lane.

use super::{BonePose, Channel};
use crate::JointId;
use crate::lanes::{LANES, Row};

impl BonePose {
    /// Writes a joint's translation, rotation and scale, with `poses[i]` in lane `i`. The poses
    /// are of one skeleton.
    #[doc(hidden)]
    #[inline(always)]
    pub fn gather(
        poses: &[&Self; LANES],
        joint: JointId,
        rows: &mut ([Row; 3], [Row; 4], [Row; 3]),
    ) {
        let slot = poses[0].skeleton.slot(joint);
        gather(crate::each!(LANES, i => &poses[i].channels.translations), slot, &mut rows.0);
        gather(crate::each!(LANES, i => &poses[i].channels.rotations), slot, &mut rows.1);
        gather(crate::each!(LANES, i => &poses[i].channels.scales), slot, &mut rows.2);
    }
}

#[inline(always)]
fn gather<const N: usize>(channels: [&Channel<N>; LANES], slot: usize, rows: &mut [Row; N]) {
    // Past its extent a channel is at rest, and so the same in every pose.
    if channels.iter().all(|channel| channel.extent <= slot / LANES) {
        *rows = channels[0].get(slot).map(|value| Row([value; LANES]));
        return;
    }
    for (lane, channel) in channels.iter().enumerate() {
        for (row, value) in rows.iter_mut().zip(channel.get(slot)) {
            row.0[lane] = value;
        }
    }
}
