//! Joint transforms, and their products along a few joints.

use anim_core::glam::Vec3;
use anim_core::{BonePose, JointId, Skeleton};

use super::{Basis, Quaternion, Real, Vector};

/// A joint relative to its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Local<T = f32> {
    pub translation: Vector<T>,
    pub rotation: Quaternion<T>,
    pub scale: Vector<T>,
}

impl<T: Real> Local<T> {
    /// Takes a point of the joint's frame to its parent's.
    #[cfg_attr(optimized, inline(always))]
    pub fn point(&self, point: Vector<T>) -> Vector<T> {
        self.translation + self.direction(point)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn direction(&self, direction: Vector<T>) -> Vector<T> {
        self.rotation.apply(direction.times(self.scale))
    }

    /// Takes a point of the parent's frame to the joint's.
    #[cfg_attr(optimized, inline(always))]
    pub fn point_from_parent(&self, point: Vector<T>) -> Vector<T> {
        self.direction_from_parent(point - self.translation)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn direction_from_parent(&self, direction: Vector<T>) -> Vector<T> {
        let (v, s) = (self.rotation.inverse().apply(direction), self.scale);
        Vector::new(v.x / s.x, v.y / s.y, v.z / s.z)
    }

    /// `turn`, followed by the half turn that the signs of the scale hide. What is left of the
    /// signs is all plus or all minus, and so commutes with every rotation.
    #[cfg_attr(optimized, inline(always))]
    pub fn with_signs(&self, turn: Quaternion<T>) -> Quaternion<T> {
        let Vector { x, y, z } = self.scale;
        let (xy, xz, yz) = ((x * y).below(0.0), (x * z).below(0.0), (y * z).below(0.0));
        if !T::any(xy | xz) {
            return turn;
        }
        let one = x.constant(1.0);
        let v = Vector::new(
            one.zero_unless(xy & xz),
            one.zero_unless(xy & yz),
            one.zero_unless(xz & yz),
        );
        Quaternion::select(xy | xz, turn * Quaternion { v, w: x.constant(0.0) }, turn)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn frame(&self) -> Frame<T> {
        let Basis([x, y, z]) = self.rotation.basis();
        let basis = Basis([x * self.scale.x, y * self.scale.y, z * self.scale.z]);
        Frame { basis, origin: self.translation, rotation: self.with_signs(self.rotation) }
    }

    /// The scale alone: what stands between the joint's rotation and its children.
    #[cfg_attr(optimized, inline(always))]
    pub fn scale_frame(&self) -> Frame<T> {
        let (Vector { x, y, z }, zero) = (self.scale, self.scale.x.constant(0.0));
        let columns =
            [Vector::new(x, zero, zero), Vector::new(zero, y, zero), Vector::new(zero, zero, z)];
        let rotation = self.with_signs(Quaternion::identity(zero));
        Frame { basis: Basis(columns), origin: Vector::new(zero, zero, zero), rotation }
    }
}

/// A product of joint transforms. Points go through the matrix, which is exact under any scale.
/// Turns go through `rotation`, which is exact under uniform scale, mirrored or not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame<T = f32> {
    pub basis: Basis<T>,
    pub origin: Vector<T>,
    pub rotation: Quaternion<T>,
}

impl<T: Real> Frame<T> {
    #[cfg_attr(optimized, inline(always))]
    pub fn identity(like: T) -> Self {
        let rotation = Quaternion::identity(like);
        Self { basis: rotation.basis(), origin: Vector::constant(like, Vec3::ZERO), rotation }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn point(&self, point: Vector<T>) -> Vector<T> {
        self.origin + self.basis.apply(point)
    }

    /// The inverse of [`Frame::point`].
    #[cfg_attr(optimized, inline(always))]
    pub fn point_within(&self, point: Vector<T>) -> Vector<T> {
        self.basis.inverse().apply(point - self.origin)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn child(&self, local: &Local<T>) -> Self {
        let inner = local.frame();
        Self {
            basis: self.basis.after(&inner.basis),
            origin: self.point(inner.origin),
            rotation: self.rotation * inner.rotation,
        }
    }

    /// This frame carried down a path.
    #[cfg_attr(optimized, inline(always))]
    pub fn down(mut self, poses: &impl Poses<T>, path: &[JointId]) -> Self {
        for &joint in path {
            self = self.child(&poses.local(joint));
        }
        self
    }

    /// The model frame at the end of a path that starts at a root.
    #[cfg_attr(optimized, inline(always))]
    pub fn along(like: T, poses: &impl Poses<T>, path: &[JointId]) -> Self {
        match path {
            [] => Self::identity(like),
            [root, rest @ ..] => poses.local(*root).frame().down(poses, rest),
        }
    }
}

/// Where a solver reads joints: one pose, or one pose in each lane.
pub(crate) trait Poses<T> {
    fn local(&self, joint: JointId) -> Local<T>;
}

impl Poses<f32> for BonePose {
    #[cfg_attr(optimized, inline(always))]
    fn local(&self, joint: JointId) -> Local {
        let local = self.joint(joint);
        let (translation, scale) = (local.translation.into(), local.scale.into());
        Local { translation, rotation: local.rotation.into(), scale }
    }
}

impl Poses<f32> for &BonePose {
    #[cfg_attr(optimized, inline(always))]
    fn local(&self, joint: JointId) -> Local {
        BonePose::local(self, joint)
    }
}

/// Where a solver writes joints: in the lanes of `mask`, where the value is finite.
pub(crate) trait PosesMut<T: Real> {
    fn read(&self) -> impl Poses<T>;
    fn turn(&mut self, joint: JointId, rotation: Quaternion<T>, mask: T::Mask);
    fn shift(&mut self, joint: JointId, translation: Vector<T>, mask: T::Mask);
}

impl PosesMut<f32> for BonePose {
    #[cfg_attr(optimized, inline(always))]
    fn read(&self) -> impl Poses<f32> {
        self
    }

    #[cfg_attr(optimized, inline(always))]
    fn turn(&mut self, joint: JointId, rotation: Quaternion, mask: bool) {
        if mask && rotation.is_finite() {
            self.set_rotation(joint, rotation.into());
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn shift(&mut self, joint: JointId, translation: Vector, mask: bool) {
        if mask && translation.is_finite() {
            self.set_translation(joint, translation.into());
        }
    }
}

/// Joints in a line, parents first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path(Box<[JointId]>);

impl Path {
    /// The ancestors of a joint.
    pub fn above(skeleton: &Skeleton, joint: JointId) -> Self {
        Self::reversed(skeleton.ancestors(joint))
    }

    /// The joints between two, without either, or `None` unless `bottom` is below `top`.
    pub fn between(skeleton: &Skeleton, top: JointId, bottom: JointId) -> Option<Self> {
        let is_below = top != bottom && skeleton.subtree(top).contains(&bottom.index());
        is_below.then(|| Self::reversed(skeleton.ancestors(bottom).take_while(|&id| id != top)))
    }

    fn reversed(joints: impl Iterator<Item = JointId>) -> Self {
        let mut joints: Box<[JointId]> = joints.collect();
        joints.reverse();
        Self(joints)
    }
}

impl std::ops::Deref for Path {
    type Target = [JointId];

    #[cfg_attr(optimized, inline(always))]
    fn deref(&self) -> &[JointId] {
        &self.0
    }
}
