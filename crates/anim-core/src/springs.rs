//! Spring bones as a file describes them, in the terms of VRM. `anim-ik` simulates them.

use glam::Vec3;

use crate::limits::{MAX_JOINTS, MAX_MAGNITUDE, MAX_SPRING_COLLIDERS};
use crate::{JointId, Result, Skeleton, ensure};

/// The joints of a rig that swing by themselves, and what they bump into.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SpringSet {
    /// In any order, each joint at most once.
    pub joints: Vec<SpringJoint>,
    /// Shared by the joints.
    pub colliders: Vec<SpringCollider>,
}

/// A joint that turns to follow a mass at its tail.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpringJoint {
    /// The joint that turns.
    pub joint: JointId,
    /// Where the mass is, in the joint's own frame.
    pub tail: Vec3,
    /// Pull towards the animated direction, in m/s gained each 1/60 s. 1 by default.
    pub stiffness: f32,
    /// Share of its speed that the mass loses each 1/60 s, in 0..=1. 0.5 by default.
    pub drag: f32,
    /// Pull in world space, in m/s gained each 1/60 s. Zero by default.
    pub gravity: Vec3,
    /// Of the mass, in metres. 0 by default.
    pub radius: f32,
    /// Positions in [`SpringSet::colliders`].
    pub colliders: Vec<u32>,
    /// A joint whose own motion causes no swing. If absent, all motion in the world does.
    pub center: Option<JointId>,
}

/// A capsule that moves with a joint; a sphere if its ends are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpringCollider {
    /// The joint that carries it.
    pub joint: JointId,
    /// In the joint's own frame.
    pub ends: [Vec3; 2],
    /// In metres.
    pub radius: f32,
}

impl SpringJoint {
    /// A joint with the default settings and no colliders.
    pub fn new(joint: JointId, tail: Vec3) -> Self {
        let (stiffness, drag, gravity, radius) = (1.0, 0.5, Vec3::ZERO, 0.0);
        Self { joint, tail, stiffness, drag, gravity, radius, colliders: vec![], center: None }
    }

    /// `root` and every joint below it, each with its first child as its tail. A leaf carries its
    /// own bone on for `leaf_length` metres.
    pub fn subtree(skeleton: &Skeleton, root: JointId, leaf_length: f32) -> Vec<Self> {
        let spring = |id: JointId| {
            let joint = skeleton.joint(id);
            let tail = skeleton.children(id).next().map(|child| skeleton.joint(child).rest);
            let onwards = || {
                let above = joint.parent.map(|parent| skeleton.joint(parent).rest_model);
                let bone = joint.rest_model.translation - above.unwrap_or_default().translation;
                joint.rest_model.matrix3.inverse() * bone.normalize_or(Vec3::NEG_Y) * leaf_length
            };
            let tail = tail.map_or_else(onwards, |child| child.translation);
            Self::new(id, if is_sound(tail) { tail } else { Vec3::ZERO })
        };
        skeleton.subtree(root).map(JointId::new).map(spring).collect()
    }

    /// An error unless every index exists and every number is in its range.
    #[doc(hidden)]
    pub fn check(&self, skeleton: &Skeleton, collider_count: usize) -> Result<()> {
        let Self { tail, stiffness, drag, gravity, radius, .. } = *self;
        self.center.map(|center| skeleton.joint_at(center.index())).transpose()?;
        ensure!(is_sound(tail), BadData, "its tail is {tail}");
        ensure!(is_sound(gravity), BadData, "its gravity is {gravity}");
        ensure!((0.0..=1.0).contains(&drag), BadData, "its drag is {drag}, outside 0 to 1");
        for (name, value) in [("stiffness", stiffness), ("radius", radius)] {
            ensure!((0.0..=MAX_MAGNITUDE).contains(&value), BadData, "its {name} is {value}");
        }
        let count = self.colliders.len();
        ensure!(count <= collider_count, BadData, "it lists {count} of {collider_count} colliders");
        for &index in &self.colliders {
            ensure!((index as usize) < collider_count, NotFound, "there is no collider #{index}");
        }
        Ok(())
    }
}

impl SpringCollider {
    /// A sphere around a point of the joint's own frame.
    pub fn sphere(joint: JointId, center: Vec3, radius: f32) -> Self {
        Self::capsule(joint, [center; 2], radius)
    }

    /// A capsule between two points of the joint's own frame.
    pub fn capsule(joint: JointId, ends: [Vec3; 2], radius: f32) -> Self {
        Self { joint, ends, radius }
    }

    /// An error unless its joint exists and every number is in its range.
    #[doc(hidden)]
    pub fn check(&self, skeleton: &Skeleton) -> Result<()> {
        let Self { joint, ends, radius } = *self;
        skeleton.joint_at(joint.index())?;
        ensure!(
            ends.into_iter().all(is_sound) && (0.0..=MAX_MAGNITUDE).contains(&radius),
            BadData,
            "it has ends {ends:?} and radius {radius}"
        );
        Ok(())
    }
}

impl SpringSet {
    /// A set that has yet to be checked.
    pub fn new(joints: Vec<SpringJoint>, colliders: Vec<SpringCollider>) -> Self {
        Self { joints, colliders }
    }

    /// An error unless every index exists and every number is in its range.
    pub fn check(&self, skeleton: &Skeleton) -> Result<()> {
        for (what, count, limit) in [
            ("joints", self.joints.len(), MAX_JOINTS),
            ("colliders", self.colliders.len(), MAX_SPRING_COLLIDERS),
        ] {
            ensure!(count <= limit, LimitExceeded, "{count} spring {what}; the limit is {limit}");
        }
        for (index, collider) in self.colliders.iter().enumerate() {
            collider.check(skeleton).map_err(|e| e.at(format!("spring collider #{index}")))?;
        }
        let mut is_taken = vec![false; skeleton.joint_count()];
        for spring in &self.joints {
            let id = skeleton.joint_at(spring.joint.index()).map_err(|e| e.at("spring joint"))?;
            let place = || format!("spring joint {:?}", skeleton.joint(id).name);
            ensure!(!is_taken[id.index()], BadData, "{} is listed twice", place());
            is_taken[id.index()] = true;
            spring.check(skeleton, self.colliders.len()).map_err(|e| e.at(place()))?;
        }
        Ok(())
    }
}

fn is_sound(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all()
}
