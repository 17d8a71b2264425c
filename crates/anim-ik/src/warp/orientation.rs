//! Legs that go one way under a chest that faces another.

use std::sync::Arc;

use anim_core::glam::{Affine3, Quat};
use anim_core::{BonePose, Humanoid, JointId, Result, Skeleton, Transform, ensure};

/// Turns the hips and legs about the character's upright axis, and turns the spine back, so that a
/// clip made for one direction of travel keeps its feet planted in another.
#[derive(Clone, Debug)]
pub struct OrientationWarp {
    skeleton: Arc<Skeleton>,
    /// The hips, and any foot that does not hang from them.
    carried: Box<[JointId]>,
    /// The joints that share the turn back; none of them carries a leg.
    spine: Box<[JointId]>,
}

impl OrientationWarp {
    /// A warp for a body of this skeleton.
    pub fn new(skeleton: &Arc<Skeleton>, body: &Humanoid) -> Result<Self> {
        let feet = body.legs.iter().map(|leg| leg.end);
        let mut joints = feet.clone().chain(body.spine.iter().copied()).chain([body.hips]);
        joints.try_for_each(|joint| skeleton.joint_at(joint.index()).map(|_| ()))?;
        let carries = |top: JointId, joint: JointId| skeleton.subtree(top).contains(&joint.index());
        let loose = feet.filter(|&foot| !carries(body.hips, foot));
        let is_above_legs =
            |joint: &JointId| !body.legs.iter().any(|leg| carries(*joint, leg.upper));
        Ok(Self {
            skeleton: Arc::clone(skeleton),
            carried: loose.chain([body.hips]).collect(),
            spine: body.spine.iter().copied().filter(is_above_legs).collect(),
        })
    }

    /// The joints that it moves and turns, and those that it only turns.
    pub fn joints(&self) -> [&[JointId]; 2] {
        [&self.carried, &self.spine]
    }

    /// Turns the legs by `angle` radians about +Y, and the chest back by the share `counter` of
    /// that, from 0 to 1. The pose must be in place, its root motion taken out.
    pub fn apply(&self, pose: &mut BonePose, angle: f32, counter: f32) -> Result<()> {
        self.skeleton.check_same(pose.skeleton(), "the pose")?;
        ensure!(angle.is_finite(), InvalidArgument, "cannot turn the legs by {angle}");
        ensure!(
            (0.0..=1.0).contains(&counter),
            InvalidArgument,
            "counter {counter} is outside 0 to 1"
        );
        if angle == 0.0 {
            return Ok(());
        }
        for &joint in &self.carried {
            if let Some(turned) = self.turned(pose, joint, angle) {
                pose.set_translation(joint, turned.translation);
                pose.set_rotation(joint, turned.rotation);
            }
        }
        for &joint in &self.spine {
            if let Some(turned) =
                self.turned(pose, joint, -angle * counter / self.spine.len() as f32)
            {
                pose.set_rotation(joint, turned.rotation);
            }
        }
        Ok(())
    }

    /// A joint's transform once it has turned about the model's Y axis; `None` under a zero scale.
    fn turned(&self, pose: &BonePose, joint: JointId, angle: f32) -> Option<Transform> {
        let parent = self.skeleton.joint(joint).parent;
        let above = parent.map_or(Affine3::IDENTITY, |parent| pose.model_matrix(parent));
        let (turn, local) = (Affine3::from_quat(Quat::from_rotation_y(angle)), pose.joint(joint));
        let turned = above.inverse() * turn * above * local.to_matrix();
        turned.is_finite().then(|| Transform::from_matrix_like(&turned, local.scale))
    }
}
