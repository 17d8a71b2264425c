//! How far a joint may turn.

use std::f32::consts::PI;

use anim_core::glam::{Quat, Vec3};
use anim_core::portable::PortableQuat;
use anim_core::{JointId, Result, Skeleton, ensure, rotation};

use crate::geometry::Quaternion;
use crate::target::direction;

/// How far a joint may turn from its rest rotation, in its parent's frame. Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointLimit {
    /// Anywhere.
    Free,
    /// A ball joint.
    Cone {
        /// The furthest that the bone leans from its rest direction.
        swing: f32,
        /// The furthest that it turns about itself, either way.
        twist: f32,
    },
    /// A ball joint whose range is not centred on its rest direction, as a hip's is not.
    OffsetCone {
        /// The middle of the bone's range, in the rest pose's model space.
        center: Vec3,
        /// The furthest that the bone leans from there.
        swing: f32,
        /// The furthest that it turns about itself, either way.
        twist: f32,
    },
    /// One axis.
    Hinge {
        /// In the rest pose's model space.
        axis: Vec3,
        /// The least angle about the axis, by the right-hand rule, in -π..=π.
        min: f32,
        /// The greatest.
        max: f32,
    },
}

/// A limit in the frame of its joint's parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    /// The rotation that angles are measured from.
    pub neutral: Quat,
    /// The way that the bone points then.
    pub bone: Vec3,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Free,
    Cone { swing: f32, twist: f32 },
    Hinge { axis: Vec3, min: f32, max: f32 },
}

impl Range {
    /// `bone` is the way that the joint's bone points, in its own frame.
    pub fn new(skeleton: &Skeleton, joint: JointId, bone: Vec3, limit: JointLimit) -> Result<Self> {
        let source = skeleton.joint(joint);
        let (name, mut neutral) = (&source.name, source.rest.rotation);
        let mut bone = neutral.rotate(source.rest.scale * bone).normalize_or(Vec3::Y);
        let parent =
            source.parent.map(|id| skeleton.joint(id).rest_model).unwrap_or_default().matrix3;
        let shape = match limit {
            JointLimit::Free => Shape::Free,
            JointLimit::Cone { swing, twist } | JointLimit::OffsetCone { swing, twist, .. } => {
                ensure!(
                    swing >= 0.0 && twist >= 0.0,
                    InvalidArgument,
                    "joint {name:?} has a swing of {swing} and a twist of {twist} rad"
                );
                Shape::Cone { swing, twist }
            }
            JointLimit::Hinge { axis, min, max } => {
                let is_range = -PI <= min && min <= max && max <= PI;
                ensure!(
                    is_range,
                    InvalidArgument,
                    "joint {name:?} has the range {min} to {max} rad"
                );
                // A mirror reverses the sense of a turn.
                let local = parent.inverse() * direction("axis", axis)?;
                Shape::Hinge {
                    axis: local.normalize_or(Vec3::X) * parent.determinant().signum(),
                    min,
                    max,
                }
            }
        };
        if let JointLimit::OffsetCone { center, .. } = limit {
            let center = (parent.inverse() * direction("center", center)?).normalize_or(bone);
            (neutral, bone) =
                (Quat::from(Quaternion::arc(bone.into(), center.into())).compose(neutral), center);
        }
        Ok(Self { neutral, bone, shape })
    }

    /// A rotation as a twist about `axis` from neutral, and then a swing as a rotation vector.
    pub fn split(&self, rotation: Quat, axis: Vec3) -> (f32, Vec3) {
        let turn = rotation.compose(self.neutral.conjugate());
        let twist = rotation::twist(turn, axis);
        (twist, rotation::to_vector(turn.compose(Quat::from_axis_angle(axis, -twist))))
    }

    /// The inverse of [`Range::split`].
    pub fn join(&self, axis: Vec3, twist: f32, swing: Vec3) -> Quat {
        rotation::from_vector(swing)
            .compose(Quat::from_axis_angle(axis, twist))
            .compose(self.neutral)
    }

    /// The nearest rotation within it.
    pub fn clamp(&self, wanted: Quaternion) -> Quaternion {
        let allowed = match self.shape {
            Shape::Free => return wanted.normalize(),
            Shape::Hinge { axis, min, max } => {
                self.join(axis, self.split(wanted.into(), axis).0.clamp(min, max), Vec3::ZERO)
            }
            Shape::Cone { swing, twist } => {
                let (roll, lean) = self.split(wanted.into(), self.bone);
                self.join(self.bone, roll.clamp(-twist, twist), lean.clamp_length_max(swing))
            }
        };
        Quaternion::from(allowed).normalize()
    }
}
