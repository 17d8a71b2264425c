//! Two rigs that share joint names: whether they are one rig, and how the joints outside their bodies
//! compare if they are not.

use glam::{Affine3, Mat3, Quat, Vec3};

use super::Retargeter;
use super::figure::Figure;
use crate::portable::{Portable, PortableQuat};
use crate::rotation::angle_between;
use crate::{HumanBone, JointId, Stance, StanceSource, Transform};

/// In leg lengths: how far two exports of one bone may differ, and how far where one is posed and
/// so may be stretched.
const SAME_BONE: f32 = 0.005;
const SAME_POSED_BONE: f32 = 0.03;
/// In radians: the same for a joint's axes.
const SAME_AXES: f32 = 0.02;

/// The way from a joint's keys to those of its namesake.
#[derive(Clone, Copy, Debug)]
pub struct KeyChange {
    /// Goes before a rotation.
    pub before: Quat,
    /// Goes after it.
    pub after: Quat,
    /// Changes a translation.
    pub translation: Affine3,
    /// Changes a scale.
    pub scale: Mat3,
}

impl Retargeter {
    /// If the two are exports of one rig, whose keys can be copied once lengths are multiplied by
    /// `unit`: the turn from the source's model space to the target's. `namesakes` has the target's
    /// joint for each of the source's.
    #[doc(hidden)]
    pub fn one_rig(&self, namesakes: &[Option<JointId>], unit: f32) -> Option<Quat> {
        let Self { source, target, .. } = self;
        // The only clip of a file that was saved in its first frame may be meant to start turned.
        let knows_facing = source.stance().source() == StanceSource::Rest && source.is_modelled()
            || source.clip_count > 1
            || source.body.axes.forward == Vec3::Z;
        let is_turned = knows_facing && source.body.axes != target.body.axes;
        let turn = if is_turned {
            target.to_body.conjugate().compose(source.to_body)
        } else {
            Quat::IDENTITY
        };
        (self.flip() > 0.0 && self.have_same_joints(namesakes, unit)).then_some(turn)
    }

    fn have_same_joints(&self, namesakes: &[Option<JointId>], unit: f32) -> bool {
        let Self { source, target, .. } = self;
        let is_paired = |&bone: &HumanBone| match [source, target].map(|rig| rig.body.joint(bone)) {
            [Some(from), Some(to)] if bone.is_required() => namesakes[from.index()] == Some(to),
            [Some(from), Some(to)] => {
                namesakes[from.index()].is_none_or(|own| own == to)
                    || source.body.spine.contains(&from)
            }
            _ => true,
        };
        if !HumanBone::ALL.iter().all(is_paired)
            || (self.scale / unit - 1.0).abs() > 2.0 * SAME_BONE
        {
            return false;
        }
        let roles = HumanBone::ALL.iter().filter_map(|&bone| source.body.joint(bone));
        let joints = roles.chain(source.body.spine.iter().chain(&source.body.neck).copied());
        let pairs: Vec<_> =
            joints.filter_map(|from| Some((from, namesakes[from.index()]?))).collect();

        // A file that was saved in some pose shows its bones, and no more.
        let are_modelled = source.is_modelled() && target.is_modelled();
        let slack = if are_modelled { SAME_BONE } else { SAME_POSED_BONE };
        let is_same_bone = |&(from, to): &(JointId, JointId)| {
            if !source.hangs_in_body(from) {
                return true;
            }
            // A joint between the two, which only one rig has, would take a share of the bone.
            source.top_of(from).zip(target.top_of(to)).is_some_and(|(top, other)| {
                namesakes[top.index()] == Some(other)
                    && source.bone(top, from).distance(target.bone(other, to)) < slack
            })
        };
        let has_same_axes = |&(from, to): &(JointId, JointId)| {
            let own = source.to_body.compose(source.stance().rotation(from));
            angle_between(own, target.to_body.compose(target.stance().rotation(to))) < SAME_AXES
        };
        pairs.iter().all(is_same_bone)
            && (!are_modelled || pairs.iter().all(has_same_axes) && self.stand_alike())
    }

    /// Whether their feet rest equally high.
    fn stand_alike(&self) -> bool {
        let Self { source, target, .. } = self;
        let ankle = |rig: &Figure| rig.planted[0][0] / rig.leg_length;
        !(source.stands_on_ground() && target.stands_on_ground())
            || (ankle(source) - ankle(target)).abs() < 2.0 * SAME_BONE
    }

    /// For two joints that are no part of the bodies, such as a prop's or a twist joint: how the
    /// keys of the one become those of the other. `None` if the target's follows the body already.
    #[doc(hidden)]
    pub fn key_change(&self, from: JointId, to: JointId) -> Option<KeyChange> {
        let Self { source, target, .. } = self;
        let is_free = self.links[target.skeleton.subtree(to)].iter().all(Option::is_none);
        let is_alike = source.body.axes.handedness() == target.body.axes.handedness();
        if !is_free || !is_alike {
            return None;
        }
        let [own, other] =
            [source.stance().locals()[from.index()], target.stance().locals()[to.index()]];
        let in_t_pose = |rig: &Figure, joint: JointId| {
            let parent = rig.skeleton.joint(joint).parent?;
            Some(
                Mat3::from_quat(rig.to_t_pose[parent.index()]) * rig.stance().model(parent).matrix3,
            )
        };
        let matrix3 = in_t_pose(target, to)?.inverse() * in_t_pose(source, from)? * self.scale;
        let before = Transform::from_matrix(&Affine3::from_mat3(matrix3)).rotation;
        let after = before.compose(own.rotation).conjugate().compose(other.rotation).normalized();
        let axes = Mat3::from_quat(after.conjugate());
        let squared = |axis: Vec3| axis * axis;
        let shares =
            Mat3::from_cols(squared(axes.x_axis), squared(axes.y_axis), squared(axes.z_axis));
        let scale =
            Mat3::from_diagonal(other.scale) * shares * Mat3::from_diagonal(own.scale.recip());
        let translation =
            Affine3 { matrix3, translation: other.translation - matrix3 * own.translation };
        let scale = if scale.is_finite() { scale } else { Mat3::IDENTITY };
        translation.is_finite().then_some(KeyChange { before, after, translation, scale })
    }
}

impl Figure {
    /// Whether its stance is how it was built. The first frame of an idle may pass for a stance, but
    /// its arms hang or bend.
    fn is_modelled(&self) -> bool {
        let stance = self.stance();
        let is_held_out = self.body.arms.iter().all(|arm| {
            let upper = stance.direction(arm.upper, arm.lower);
            upper.dot(self.body.axes.left).abs() > 0.45
                && upper.dot(stance.direction(arm.lower, arm.end)) > 0.9
        });
        match stance.source() {
            StanceSource::Rest => self.is_skinned || is_held_out,
            StanceSource::Bind | StanceSource::Given => true,
            StanceSource::Clips | StanceSource::Straightened => false,
        }
    }

    /// Whether a joint ends a bone of the body, as the hips and a loose foot do not.
    fn hangs_in_body(&self, joint: JointId) -> bool {
        let carries = |a: JointId, b: JointId| self.skeleton.subtree(a).contains(&b.index());
        let is_loose = self.body.limbs().iter().any(|l| l.end == joint && !carries(l.lower, joint));
        joint != self.body.hips && carries(self.body.hips, joint) && !is_loose
    }

    /// The joint that a joint's bone starts at. A file that scales that one may add a child to hold
    /// the scale.
    fn top_of(&self, joint: JointId) -> Option<JointId> {
        self.skeleton
            .ancestors(joint)
            .find(|&top| !self.skeleton.joint(top).name.ends_with("_Scale"))
    }

    /// From one joint to another, along the axes of the first, in leg lengths.
    fn bone(&self, top: JointId, joint: JointId) -> Vec3 {
        let stance: &Stance = self.stance();
        let span = stance.position(joint) - stance.position(top);
        stance.rotation(top).conjugate().rotate(span) / self.leg_length
    }
}
