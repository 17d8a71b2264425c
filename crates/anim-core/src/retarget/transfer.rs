//! One frame of a clip, from the source's joints to the target's.

use glam::{Affine3, Mat3, Quat, Vec3};

use super::floor::Floor;
use super::{Retargeter, footing};
use crate::portable::PortableQuat;
use crate::source::SourceClip;
use crate::{BonePose, CharacterPose, JointId, Transform, rotation};

/// The memory for retargeting a clip.
pub(super) struct Transfer<'a> {
    pub rigs: &'a Retargeter,
    sampled: BonePose,
    pub source: CharacterPose,
    /// By joint of the target: its turn from the stance, in model space, if it is driven.
    pub turns: Vec<Option<Quat>>,
    /// Where the hips go, in model space.
    pub hips: Vec3,
    carrier: Vec3,
    /// Joints that do not hang from the one that they belong on, such as a foot beside its leg, each
    /// with that one. By joint.
    detached: Vec<(JointId, JointId)>,
    bone: BonePose,
    pub target: CharacterPose,
}

impl<'a> Transfer<'a> {
    pub fn new(rigs: &'a Retargeter) -> Self {
        let (from, to, body) = (&rigs.source.skeleton, &rigs.target.skeleton, &rigs.target.body);
        let limbs = body.limbs().into_iter();
        let detached = limbs.filter(|limb| !to.subtree(limb.lower).contains(&limb.end.index()));
        let mut detached: Vec<_> = detached.map(|limb| (limb.end, limb.lower)).collect();
        detached.extend(rigs.target.loose_pieces());
        detached.sort_by_key(|&(joint, _)| joint);
        detached.dedup_by_key(|&mut (joint, _)| joint);
        Self {
            rigs,
            sampled: BonePose::rest(from),
            source: CharacterPose::rest(from),
            turns: vec![None; to.joint_count()],
            hips: Vec3::ZERO,
            carrier: Vec3::ZERO,
            detached,
            bone: BonePose::rest(to),
            target: CharacterPose::rest(to),
        }
    }

    /// The joints that get rotation keys, and those that get translation keys.
    pub fn driven_joints(&self) -> (Vec<JointId>, Vec<JointId>) {
        let target = &self.rigs.target;
        // Where the rest pose is no stance, joints that follow nothing are held in the stance.
        let is_posed = |joint: JointId| {
            let [rest, own] =
                [target.skeleton.joint(joint).rest, target.stance().locals()[joint.index()]];
            rotation::angle_between(rest.rotation, own.rotation) > 1e-3
        };
        let is_turned = |&joint: &JointId| {
            self.rigs.links[joint.index()].is_some()
                || self.rigs.twists.iter().any(|twist| twist.joint == joint)
                || Some(joint) == target.carrier
                || is_posed(joint)
        };
        let moved = self.detached.iter().map(|&(end, _)| end).chain([target.body.hips]);
        (
            target.skeleton.joint_ids().filter(is_turned).collect(),
            moved.chain(target.carrier).collect(),
        )
    }

    /// The target's pose for a moment of the source's clip. With its floor, the feet keep their height.
    pub fn pose(&mut self, clip: &SourceClip, time: f64, floor: Option<&Floor>) -> &BonePose {
        clip.sample(time, &mut self.sampled);
        self.source.walk(&self.sampled);
        self.turn_bones();
        self.place_body();
        if let Some(floor) = floor {
            footing::keep_feet(self, floor.height(time));
        }
        &self.bone
    }

    /// A vector of the source's model space in the target's, scaled to its legs.
    pub fn carry(&self, vector: Vec3) -> Vec3 {
        let Retargeter { source, target, scale, .. } = self.rigs;
        let flip = Vec3::new(self.rigs.flip(), 1.0, 1.0);
        target.to_body.conjugate().rotate(source.to_body.rotate(vector) * flip) * *scale
    }

    /// A turn in the source's body space, as one in the target's.
    fn reflect(&self, turn: Quat) -> Quat {
        let flip = self.rigs.flip();
        Quat::from_xyzw(turn.x, turn.y * flip, turn.z * flip, turn.w)
    }

    /// How a joint of the source is turned from the T pose, in the target's body space.
    fn bend(&self, joint: JointId) -> Quat {
        let source = &self.rigs.source;
        let turn = source.to_body.compose(source.turn_of(&self.source, joint));
        self.reflect(turn.compose(source.to_t_pose[joint.index()].conjugate()))
    }

    fn turn_bones(&mut self) {
        let target = &self.rigs.target;
        for (index, link) in self.rigs.links.iter().enumerate() {
            self.turns[index] = link.map(|link| {
                let bend = rotation::slerp(self.bend(link.from), self.bend(link.to), link.weight);
                target.to_body.conjugate().compose(bend).compose(target.to_t_pose[index])
            });
        }
    }

    /// Rigs put the hips joint anywhere in the pelvis, so it is the tops of the legs that are matched.
    fn place_body(&mut self) {
        let Retargeter { source, target, scale, .. } = self.rigs;
        let ankle = |planted: [[f32; 2]; 2]| (planted[0][0] + planted[1][0]) * 0.5;
        let mut pelvis = self.carry(source.pelvis(&self.source));
        let up = target.body.axes.up;
        pelvis += up * (ankle(target.planted) - ankle(source.planted) * scale);
        if let Some(carrier) = target.carrier {
            let (travel, turn) = match source.carrier {
                Some(joint) => {
                    let travel = self.source[joint].translation - source.stance().position(joint);
                    let turn = source.turn_of(&self.source, joint);
                    let turn = source.to_body.compose(turn).compose(source.to_body.conjugate());
                    (self.carry(travel), self.reflect(turn))
                }
                None => (pelvis.reject_from_normalized(up), self.bend(source.pelvis_and_spine().0)),
            };
            self.carrier = target.stance().position(carrier) + travel;
            self.turns[carrier.index()] = Some(Quat::from_axis_angle(up, rotation::yaw(turn)));
        }
        self.hips = pelvis;
        self.compose();
        self.hips += pelvis - target.pelvis(&self.target);
        self.compose();
    }

    /// Makes the target's poses from `turns` and `hips`.
    pub fn compose(&mut self) {
        let target = &self.rigs.target;
        for twist in &self.rigs.twists {
            self.turns[twist.joint.index()] = twist.turn(&self.turns);
        }
        // A detached foot may come before its leg, whose place the first pass finds.
        for _ in 0..if self.detached.is_empty() { 1 } else { 2 } {
            for id in target.skeleton.joint_ids() {
                let joint = target.skeleton.joint(id);
                let parent = joint.parent.map_or(Affine3::IDENTITY, |parent| self.target[parent]);
                let rotation = target.stance().locals()[id.index()].rotation;
                let mut local = Transform { rotation, ..joint.rest };
                if let Some(turn) = self.turns[id.index()] {
                    let axes = Mat3::from_quat(turn) * target.stance().model(id).matrix3;
                    let place = self.place_of(id);
                    let model = Affine3::from_mat3_translation(axes, place.unwrap_or_default());
                    let wanted =
                        Transform::from_matrix_like(&(parent.inverse() * model), local.scale);
                    local.rotation = wanted.rotation;
                    local.translation = place.map_or(local.translation, |_| wanted.translation);
                }
                self.bone.set_joint(id, local);
                self.target[id] = parent * local.to_matrix();
            }
        }
    }

    /// Where a joint goes in model space, if not at the end of its parent's bone.
    fn place_of(&self, joint: JointId) -> Option<Vec3> {
        let target = &self.rigs.target;
        if joint == target.body.hips {
            return Some(self.hips);
        }
        if Some(joint) == target.carrier {
            return Some(self.carrier);
        }
        let (_, lower) =
            self.detached[self.detached.binary_search_by_key(&joint, |pair| pair.0).ok()?];
        let carried = self.target[lower] * target.stance().model(lower).inverse();
        Some(carried.transform_point3(target.stance().position(joint)))
    }
}
