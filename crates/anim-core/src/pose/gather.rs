//! Eight poses read a joint at a time, for solvers that put a character in each lane.

use super::{BonePose, Channel};
use crate::lanes::{self, LANES, Lanes, Row, SimdBase, Wide, f32x8};
use crate::{JointId, Skeleton, each};

/// Poses of one skeleton, one in each lane.
#[doc(hidden)]
pub struct PoseLanes<'a> {
    skeleton: &'a Skeleton,
    translations: ChannelLanes<'a, 3>,
    rotations: ChannelLanes<'a, 4>,
    scales: ChannelLanes<'a, 3>,
}

struct ChannelLanes<'a, const N: usize> {
    groups: [&'a [[Row; N]]; LANES],
    /// From this group on every pose is at rest.
    extent: usize,
}

impl<'a> PoseLanes<'a> {
    /// `poses[i]` goes in lane `i`.
    #[inline]
    pub fn new(poses: [&'a BonePose; LANES]) -> Self {
        Self {
            skeleton: &poses[0].skeleton,
            translations: ChannelLanes::new(each!(LANES, i => &poses[i].channels.translations)),
            rotations: ChannelLanes::new(each!(LANES, i => &poses[i].channels.rotations)),
            scales: ChannelLanes::new(each!(LANES, i => &poses[i].channels.scales)),
        }
    }

    /// A joint's translation, rotation and scale.
    #[inline(always)]
    pub fn joint<L: Lanes>(&self, l: L, joint: JointId) -> (Wide<L, 3>, Wide<L, 4>, Wide<L, 3>) {
        let slot = self.skeleton.slot(joint);
        (self.translations.get(l, slot), self.rotations.get(l, slot), self.scales.get(l, slot))
    }
}

impl<'a, const N: usize> ChannelLanes<'a, N> {
    #[inline]
    fn new(channels: [&'a Channel<N>; LANES]) -> Self {
        let extent = channels.iter().fold(0, |extent, channel| channel.extent.max(extent));
        Self { groups: each!(LANES, i => &*channels[i].groups), extent }
    }

    #[inline(always)]
    fn get<L: Lanes>(&self, l: L, slot: usize) -> Wide<L, N> {
        let (group, place) = (slot / LANES, slot % LANES);
        if group >= self.extent {
            let rest = &self.groups[0][group];
            return each!(N, c => lanes::splat(l, rest[c].0[place]));
        }
        let groups = each!(LANES, i => &self.groups[i][group]);
        each!(N, c => f32x8::load_array(l, each!(LANES, i => groups[i][c].0[place])))
    }
}
