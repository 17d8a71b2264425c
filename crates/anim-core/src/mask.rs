//! Per-joint weights that limit a blend to part of the body.

use std::ops::Range;
use std::sync::Arc;

use crate::lanes::{LANES, Row};
use crate::{JointId, Result, Skeleton, ensure};

/// A joint given by name or by index.
#[derive(Clone, Copy, Debug)]
pub enum JointRef<'a> {
    /// Its name.
    Name(&'a str),
    /// Its position in depth-first order.
    Index(usize),
}

impl<'a> From<&'a str> for JointRef<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl From<usize> for JointRef<'_> {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<JointId> for JointRef<'_> {
    fn from(id: JointId) -> Self {
        Self::Index(id.index())
    }
}

impl JointRef<'_> {
    /// The joint's id, or an error that names the skeleton and the nearest names.
    pub fn resolve(self, skeleton: &Skeleton) -> Result<JointId> {
        match self {
            Self::Name(name) => skeleton.find_joint(name),
            Self::Index(index) => skeleton.joint_at(index),
        }
    }
}

/// A weight in 0..=1 for each joint, built by the calls below in order. Morph targets belong to no
/// joint, and keep the default weight.
#[derive(Clone, Debug)]
pub struct BoneMask {
    skeleton: Arc<Skeleton>,
    pub(crate) rows: Box<[Row]>,
    pub(crate) default_weight: f32,
}

impl BoneMask {
    /// A mask with every joint at `default_weight`.
    pub fn new(skeleton: &Arc<Skeleton>, default_weight: f32) -> Result<Self> {
        check_weight(default_weight)?;
        let rows = vec![Row([default_weight; LANES]); skeleton.joint_count().div_ceil(LANES)];
        Ok(Self { skeleton: Arc::clone(skeleton), rows: rows.into(), default_weight })
    }

    /// Overwrites one joint's weight.
    pub fn set<'a>(&mut self, joint: impl Into<JointRef<'a>>, weight: f32) -> Result<&mut Self> {
        let index = joint.into().resolve(&self.skeleton)?.index();
        self.change(index..index + 1, weight, |_| weight)
    }

    /// Overwrites the weights of a joint and its descendants.
    pub fn set_subtree<'a>(
        &mut self,
        root: impl Into<JointRef<'a>>,
        weight: f32,
    ) -> Result<&mut Self> {
        let joints = self.skeleton.subtree(root.into().resolve(&self.skeleton)?);
        self.change(joints, weight, |_| weight)
    }

    /// Adds to one joint's weight, saturating at 1.
    pub fn add<'a>(&mut self, joint: impl Into<JointRef<'a>>, weight: f32) -> Result<&mut Self> {
        let index = joint.into().resolve(&self.skeleton)?.index();
        self.change(index..index + 1, weight, |old| (old + weight).min(1.0))
    }

    /// Adds to the weights of a joint and its descendants, saturating at 1.
    pub fn add_subtree<'a>(
        &mut self,
        root: impl Into<JointRef<'a>>,
        weight: f32,
    ) -> Result<&mut Self> {
        let joints = self.skeleton.subtree(root.into().resolve(&self.skeleton)?);
        self.change(joints, weight, |old| (old + weight).min(1.0))
    }

    /// One joint's weight.
    #[inline]
    pub fn weight(&self, joint: JointId) -> f32 {
        let slot = self.skeleton.slot(joint);
        self.rows[slot / LANES].0[slot % LANES]
    }

    /// The weight of morph targets, and of joints that were never set.
    pub fn default_weight(&self) -> f32 {
        self.default_weight
    }

    /// The skeleton that it was made for.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    fn change(
        &mut self,
        joints: Range<usize>,
        weight: f32,
        rule: impl Fn(f32) -> f32,
    ) -> Result<&mut Self> {
        check_weight(weight)?;
        for index in joints {
            let slot = self.skeleton.slot(JointId::new(index));
            let value = &mut self.rows[slot / LANES].0[slot % LANES];
            *value = rule(*value);
        }
        Ok(self)
    }
}

fn check_weight(weight: f32) -> Result<()> {
    ensure!((0.0..=1.0).contains(&weight), InvalidArgument, "mask weight {weight} is outside 0..1");
    Ok(())
}
