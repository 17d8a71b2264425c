//! A difference between two bone poses, or its rate of change.

use std::sync::Arc;

use glam::Vec3;

use super::{Channel, Channels};
use crate::lanes::{self, Row};

use crate::{JointId, Result, Skeleton, error};

/// For each joint a translation, a rotation vector and a change of scale, all in the parent's
/// frame. Per second, it is a velocity.
#[derive(Clone, Debug)]
pub struct PoseDelta {
    skeleton: Arc<Skeleton>,
    pub(crate) channels: Channels<3>,
}

impl PoseDelta {
    /// No difference.
    pub fn zero(skeleton: &Arc<Skeleton>) -> Self {
        fn zeros<const N: usize>(count: usize) -> Channel<N> {
            Channel::new(std::iter::repeat_n([0.0; N], count), [0.0; N])
        }
        let joints = skeleton.joint_count();
        let channels = Channels {
            rotations: zeros(joints),
            translations: zeros(joints),
            scales: zeros(joints),
            morphs: zeros(skeleton.morphs().len()),
        };
        Self { skeleton: Arc::clone(skeleton), channels }
    }

    /// The skeleton that it was made for.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// Goes back to no difference.
    pub fn clear(&mut self) {
        fn clear<const N: usize>(channel: &mut Channel<N>) {
            channel.groups[..channel.extent].fill([Row::ZERO; N]);
            channel.extent = 0;
        }
        clear(&mut self.channels.rotations);
        clear(&mut self.channels.translations);
        clear(&mut self.channels.scales);
        clear(&mut self.channels.morphs);
    }

    /// Sets one joint's translation, rotation vector and scale parts.
    pub fn set_joint(&mut self, joint: JointId, linear: Vec3, angular: Vec3, scale: Vec3) {
        let slot = self.skeleton.slot(joint);
        self.channels.translations.change(slot, linear.into());
        self.channels.rotations.change(slot, angular.into());
        self.channels.scales.change(slot, scale.into());
    }

    /// One joint's translation, rotation vector and scale parts.
    pub fn joint(&self, joint: JointId) -> [Vec3; 3] {
        let (slot, all) = (self.skeleton.slot(joint), &self.channels);
        [&all.translations, &all.rotations, &all.scales].map(|channel| channel.get(slot).into())
    }

    /// Asks for its rotations and translations to be fetched from memory.
    #[doc(hidden)]
    #[inline]
    pub fn prefetch(&self) {
        for channel in [&self.channels.rotations, &self.channels.translations] {
            for [first, _, last] in &channel.groups[..channel.extent] {
                lanes::prefetch(first);
                lanes::prefetch(last);
            }
        }
    }

    /// Appends the delta to a snapshot.
    #[doc(hidden)]
    pub fn write(&self, bytes: &mut Vec<u8>) {
        self.channels.write(bytes);
    }

    /// Takes what [`PoseDelta::write`] gave off the front of `bytes`.
    #[doc(hidden)]
    pub fn read(skeleton: &Arc<Skeleton>, bytes: &mut &[u8]) -> Result<Self> {
        let mut delta = Self::zero(skeleton);
        delta.read_over(bytes).map(|()| delta)
    }

    /// Like [`PoseDelta::read`], in place. After an error it is of no use until it is cleared.
    #[doc(hidden)]
    pub fn read_over(&mut self, bytes: &mut &[u8]) -> Result<()> {
        self.clear();
        self.channels.read(bytes).ok_or_else(|| error!(BadData, "stored offsets are broken"))
    }
}
