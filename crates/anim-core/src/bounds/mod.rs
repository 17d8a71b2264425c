//! Boxes that ride on joints, and so hold a rig's skinned meshes in any pose.
//!
//! A skinned vertex is a weighted mean of points that each ride on one joint. Every such point
//! lies in a box of its joint, so whatever is convex and holds all the boxes holds the vertex.
//!
//! A joint that has a small weight in a far vertex would swing a large box around. So a vertex's
//! smallest weights go into weak boxes, which pull the bounds only that share of their way.

mod fit;
mod reach;

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use crate::lanes::FloatMode;
use crate::limits::{MAX_JOINT_BOXES, MAX_MAGNITUDE};
use crate::{JointId, MatrixFormat, MatrixLayout, MorphId, Result, Rig, Skeleton, ensure};

/// The most of a vertex's weight that weak boxes stand for. Baked files depend on it.
pub(crate) const WEAK_SHARE: f32 = 0.25;

/// A box along the axes of some space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
}

impl Aabb {
    /// The smallest box that holds these points. With none, `min` is above `max`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        let grow = |all: Self, at| Self { min: all.min.min(at), max: all.max.max(at) };
        points.into_iter().fold(empty, grow)
    }

    /// Its middle.
    pub fn center(&self) -> Vec3 {
        0.5 * (self.min + self.max)
    }

    /// The lengths of its sides.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// Whether a point is inside it, or on it.
    pub fn contains(&self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    fn check(&self) -> Result<()> {
        let Self { min, max } = *self;
        let is_finite = min.abs().max(max.abs()).cmple(Vec3::splat(MAX_MAGNITUDE)).all();
        ensure!(is_finite && min.cmple(max).all(), InvalidArgument, "{min} to {max} is no box");
        Ok(())
    }
}

/// A part of a character's bounds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBox {
    /// What it rides on.
    pub joint: JointId,
    /// In the joint's own space, with every morph weight at 0.
    pub bounds: Aabb,
    /// For each morph target that moves what is in it, the range of those moves at weight 1.
    pub morphs: Vec<(MorphId, Aabb)>,
    pub(crate) is_weak: bool,
}

impl JointBox {
    /// A box that no morph target changes.
    pub fn new(joint: JointId, bounds: Aabb) -> Self {
        Self { joint, bounds, morphs: Vec::new(), is_weak: false }
    }

    fn check(&self, skeleton: &Skeleton) -> Result<()> {
        skeleton.joint_at(self.joint.index())?;
        for (morph, moves) in &self.morphs {
            let exists = morph.index() < skeleton.morphs().len();
            ensure!(exists, NotFound, "no morph target #{} in {skeleton}", morph.0);
            moves.check()?;
        }
        self.bounds.check()
    }
}

/// A rig's boxes.
#[derive(Clone, Debug, Default)]
pub(crate) struct RigBounds {
    /// Those of the host, and those of meshes that were left out of a baked file.
    pub given: Vec<JointBox>,
    /// Made on first use, so that loading does not pay for them.
    all: OnceLock<Arc<Fitted>>,
}

#[derive(Debug)]
struct Fitted {
    boxes: Vec<JointBox>,
    /// The model matrix of each one's joint.
    layout: MatrixLayout,
}

impl Rig {
    /// The same rig with these boxes in its bounds too: for a mesh that only the host has, or for
    /// a weapon.
    pub fn with_bounds(self, boxes: impl IntoIterator<Item = JointBox>) -> Result<Self> {
        let mut given = self.bounds.given;
        for (index, own) in boxes.into_iter().enumerate() {
            ensure!(
                given.len() < MAX_JOINT_BOXES,
                LimitExceeded,
                "box #{index} is past the limit of {MAX_JOINT_BOXES} boxes"
            );
            own.check(&self.skeleton).map_err(|e| e.at(format_args!("box #{index}")))?;
            given.push(own);
        }
        Ok(Self { bounds: RigBounds { given, all: OnceLock::new() }, ..self })
    }

    /// The boxes that a character's bounds go around, by joint: those that were given and those
    /// that hold the meshes. A rig with neither gets a cube around each joint.
    pub fn bounds(&self) -> &[JointBox] {
        &self.fitted_bounds().boxes
    }

    pub(crate) fn bounds_layout(&self) -> &MatrixLayout {
        &self.fitted_bounds().layout
    }

    fn fitted_bounds(&self) -> &Fitted {
        self.bounds.all.get_or_init(|| {
            let _mode = FloatMode::standard();
            let mut boxes = self.known_bounds();
            if boxes.iter().all(|own| own.is_weak) {
                boxes = fit::around_joints(&self.skeleton);
            }
            let joints = boxes.iter().map(|own| (own.joint, None));
            let layout = MatrixLayout::new(&self.skeleton, joints, MatrixFormat::Rows3x4);
            Arc::new(Fitted { boxes, layout })
        })
    }

    /// [`Rig::bounds`] without the guess for a rig that has no mesh.
    pub(crate) fn known_bounds(&self) -> Vec<JointBox> {
        let mut all = [self.bounds.given.clone(), fit::around_meshes(self)].concat();
        all.sort_by_key(|own| own.joint);
        all
    }
}
