//! Rigid transforms, and the walk that gives one for each joint.

use std::ops::Mul;

use anim_core::portable::{Portable, PortableQuat};
use anim_core::{JointId, Skeleton, Transform, rotation};
use glam::{Quat, Vec3};

use crate::stored::declared;

/// A position and a rotation: a transform without scale, as physics engines use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub struct Frame {
    /// In metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

declared!(Frame { position, rotation });

impl Frame {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A frame from its parts.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// A point of this frame, in the space around it.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation.rotate(point)
    }

    /// The frame that undoes this one.
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(rotation.rotate(-self.position), rotation)
    }

    /// The frame that is `share` of the way to `to`.
    pub(crate) fn mix(&self, to: &Self, share: f32) -> Self {
        let rotation = rotation::nlerp(self.rotation, to.rotation, share);
        Self::new(self.position.lerp(to.position, share), rotation)
    }
}

impl Mul for Frame {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self::new(self.transform_point(inner.position), self.rotation.compose(inner.rotation))
    }
}

/// A joint in model space. Scale is kept per axis beside the rotation, so it never shears.
#[inline]
pub(crate) fn compose(parent: &Transform, local: &Transform) -> Transform {
    Transform {
        translation: parent.translation + parent.rotation.rotate(parent.scale * local.translation),
        rotation: parent.rotation.compose(local.rotation),
        scale: parent.scale * local.scale,
    }
}

/// Fills `joints` with every joint's transform under `top`.
pub(crate) fn walk(
    skeleton: &Skeleton,
    top: &Transform,
    mut local: impl FnMut(JointId) -> Transform,
    joints: &mut Vec<Transform>,
) {
    joints.clear();
    for (index, joint) in skeleton.joints().iter().enumerate() {
        let parent = joint.parent.map_or(top, |parent| &joints[parent.index()]);
        joints.push(compose(parent, &local(JointId::new(index))));
    }
}

#[inline]
pub(crate) fn unscaled(transform: &Transform) -> Frame {
    Frame::new(transform.translation, transform.rotation.normalized())
}

/// The part of a vector that lies along the ground.
#[inline]
pub(crate) fn horizontal(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}
