//! A pose that says how a body stands.

use std::sync::Arc;

use glam::{Affine3, Quat, Vec3};

use crate::portable::Portable;
use crate::{BonePose, JointId, Result, Skeleton, Transform, ensure};

/// Where a [`Stance`] came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StanceSource {
    /// The rest pose.
    Rest,
    /// The pose that the skin was bound in.
    Bind,
    /// A clip's first frame, or its mean pose.
    Clips,
    /// The rest pose, stood up and with its limbs straightened.
    Straightened,
    /// The user's [`crate::StanceHint::Pose`].
    Given,
}

impl StanceSource {
    pub(crate) const ALL: [Self; 5] =
        [Self::Rest, Self::Bind, Self::Clips, Self::Straightened, Self::Given];

    /// The word for it in reports: `rest`, `bind`, `clips`, `straightened` or `given`.
    pub fn name(self) -> &'static str {
        ["rest", "bind", "clips", "straightened", "given"][self as usize]
    }
}

/// A pose in which a body stands upright, alike on both sides, and faces its way. As a rule that is
/// the rest pose. Whatever needs to know where a joint's front is, or how a foot lies flat, reads it
/// from here.
#[derive(Clone, Debug, PartialEq)]
pub struct Stance {
    pub(super) source: StanceSource,
    local: Vec<Transform>,
    model: Vec<Affine3>,
}

impl Stance {
    /// The rest pose, whatever it looks like.
    pub fn rest(skeleton: &Skeleton) -> Self {
        let joints = skeleton.joints().iter();
        let (local, model) = joints.map(|joint| (joint.rest, joint.rest_model)).unzip();
        Self { source: StanceSource::Rest, local, model }
    }

    pub(super) fn new(skeleton: &Skeleton, source: StanceSource, local: Vec<Transform>) -> Self {
        let mut stance = Self { source, model: vec![Affine3::IDENTITY; local.len()], local };
        skeleton.joint_ids().for_each(|joint| stance.compose(skeleton, joint));
        stance
    }

    /// From transforms that may be anything.
    pub(crate) fn checked(
        skeleton: &Skeleton,
        source: StanceSource,
        local: Vec<Transform>,
    ) -> Result<Self> {
        let (found, needed) = (local.len(), skeleton.joint_count());
        ensure!(found == needed, InvalidArgument, "a stance of {found} joints, not {needed}");
        let local = local.iter().map(Transform::checked).collect::<Result<_>>()?;
        let stance = Self::new(skeleton, source, local);
        ensure!(stance.model.iter().all(Affine3::is_finite), BadData, "the stance overflows");
        Ok(stance)
    }

    /// Where it came from.
    pub fn source(&self) -> StanceSource {
        self.source
    }

    /// Each joint's transform in its parent's frame.
    pub fn locals(&self) -> &[Transform] {
        &self.local
    }

    /// A joint's matrix in model space.
    pub fn model(&self, joint: JointId) -> Affine3 {
        self.model[joint.index()]
    }

    /// A joint's place in model space.
    pub fn position(&self, joint: JointId) -> Vec3 {
        self.model[joint.index()].translation
    }

    /// The same as a pose of its skeleton.
    pub fn to_pose(&self, skeleton: &Arc<Skeleton>) -> BonePose {
        let mut pose = BonePose::rest(skeleton);
        for (joint, local) in skeleton.joint_ids().zip(&self.local) {
            if *local != skeleton.joint(joint).rest {
                pose.set_joint(joint, *local);
            }
        }
        pose
    }

    /// Where a direction that is fixed to a joint, and given in this pose, points in the rest pose.
    pub fn to_rest(&self, skeleton: &Skeleton, joint: JointId, direction: Vec3) -> Vec3 {
        let (rest, own) = (skeleton.joint(joint).rest_model.matrix3, self.model(joint).matrix3);
        if rest == own {
            direction
        } else {
            (rest * own.inverse() * direction).normalize_or(direction)
        }
    }

    /// A joint's rotation in model space.
    pub(crate) fn rotation(&self, joint: JointId) -> Quat {
        Transform::from_matrix(&self.model(joint)).rotation
    }

    /// From one joint to another: of unit length, or zero.
    pub(crate) fn direction(&self, from: JointId, to: JointId) -> Vec3 {
        (self.position(to) - self.position(from)).normalize_or_zero()
    }

    /// Gives a joint this rotation and translation in model space, and takes its subtree along.
    pub(super) fn place(&mut self, skeleton: &Skeleton, joint: JointId, model: Affine3) {
        self.local[joint.index()] = self.local_for(skeleton, joint, model);
        skeleton.subtree(joint).for_each(|index| self.compose(skeleton, JointId::new(index)));
    }

    /// Turns a joint where it is, by a turn of model space.
    pub(super) fn turn(&mut self, skeleton: &Skeleton, joint: JointId, turn: Quat) {
        let model = self.model(joint);
        let turned = Affine3::from_quat(turn.normalized()) * model;
        self.place(skeleton, joint, Affine3 { translation: model.translation, ..turned });
    }

    /// Builds a pose joint by joint, parents first: `wanted` may give each a matrix in model space.
    pub(super) fn rebuild(
        &mut self,
        skeleton: &Skeleton,
        mut wanted: impl FnMut(JointId, Affine3) -> Option<Affine3>,
    ) {
        for joint in skeleton.joint_ids() {
            self.compose(skeleton, joint);
            if let Some(model) = wanted(joint, self.model(joint)) {
                self.local[joint.index()] = self.local_for(skeleton, joint, model);
                self.compose(skeleton, joint);
            }
        }
    }

    /// The joint keeps its scale, and stays as it is under a parent that has collapsed.
    fn local_for(&self, skeleton: &Skeleton, joint: JointId, model: Affine3) -> Transform {
        let own = self.local[joint.index()];
        let local = self.above(skeleton, joint).inverse() * model;
        let found =
            Transform { scale: own.scale, ..Transform::from_matrix_like(&local, own.scale) };
        found.checked().ok().filter(|_| local.is_finite()).unwrap_or(own)
    }

    fn above(&self, skeleton: &Skeleton, joint: JointId) -> Affine3 {
        skeleton.joint(joint).parent.map_or(Affine3::IDENTITY, |parent| self.model(parent))
    }

    fn compose(&mut self, skeleton: &Skeleton, joint: JointId) {
        let local = self.local[joint.index()].to_matrix();
        let parent = skeleton.joint(joint).parent;
        self.model[joint.index()] = parent.map_or(local, |parent| self.model(parent) * local);
    }
}
