//! Carries poses from one skeleton to another, by the names of joints and morph targets.

use std::sync::Arc;

use glam::Vec3;

use super::transfer::match_names;
use crate::portable::{Portable, PortableQuat};
use crate::{BonePose, JointId, MorphId, PoseDelta, Skeleton, Transform};

/// Gives a skeleton the poses of an earlier version of itself. A joint keeps its difference from
/// its rest pose, so bones that changed length are not stretched back.
pub struct PoseTransfer {
    to: Arc<Skeleton>,
    is_same: bool,
    /// By old id.
    joints: Vec<Option<usize>>,
    morphs: Vec<Option<usize>>,
}

impl PoseTransfer {
    pub fn new(from: &Skeleton, to: &Arc<Skeleton>) -> Self {
        let [old, new] = [from, to].map(|it| it.joints().iter().map(|joint| joint.name.as_str()));
        let joints = match_names(old, new);
        let [old, new] = [from, to].map(|it| it.morphs().iter().map(|morph| morph.name.as_str()));
        let (is_same, morphs) = (from.fingerprint() == to.fingerprint(), match_names(old, new));
        Self { to: Arc::clone(to), is_same, joints, morphs }
    }

    /// The new joint for an old one.
    pub fn joint(&self, old: JointId) -> Option<JointId> {
        self.joints.get(old.index())?.map(JointId::new)
    }

    /// Makes `new`, a pose of the new skeleton, what `old` was. Joints that are new are at rest.
    pub fn pose(&self, old: &BonePose, new: &mut BonePose) {
        if self.is_same {
            return new.channels.copy_from(&old.channels);
        }
        new.reset();
        for (from, to) in self.pairs() {
            let (was, rest) = (old.skeleton().joint(from).rest, self.to.joint(to).rest);
            let Transform { translation, rotation, scale } = old.joint(from);
            let stretch = Some(scale / was.scale).filter(|ratio| ratio.is_finite());
            let moved = Transform {
                translation: rest.translation + (translation - was.translation),
                rotation: rotation
                    .compose(was.rotation.conjugate())
                    .compose(rest.rotation)
                    .normalized(),
                scale: rest.scale * stretch.unwrap_or(Vec3::ONE),
            };
            new.set_joint(to, moved.checked().unwrap_or(rest));
        }
        for (from, to) in self.morphs.iter().enumerate() {
            if let Some(to) = *to {
                new.set_morph(MorphId::new(to), old.morph(MorphId::new(from)));
            }
        }
    }

    /// The same for an offset or a velocity.
    pub fn delta(&self, old: &PoseDelta, new: &mut PoseDelta) {
        if self.is_same {
            return new.channels.copy_from(&old.channels);
        }
        new.clear();
        for (from, to) in self.pairs() {
            let [linear, angular, scale] = old.joint(from);
            new.set_joint(to, linear, angular, scale);
        }
        for (from, to) in self.morphs.iter().enumerate() {
            if let Some(to) = *to {
                new.channels.morphs.change(to, old.channels.morphs.get(from));
            }
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (JointId, JointId)> {
        (0..self.joints.len()).map(JointId::new).filter_map(|old| Some((old, self.joint(old)?)))
    }
}
