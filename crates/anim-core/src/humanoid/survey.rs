//! A skeleton with its names read, and the questions that detection asks of it.

use glam::Vec3;

use super::label::{Label, Part};
use crate::{JointId, Skeleton};

pub(super) struct Survey<'a> {
    pub skeleton: &'a Skeleton,
    labels: Vec<Label>,
}

impl<'a> Survey<'a> {
    pub fn new(skeleton: &'a Skeleton) -> Self {
        let labels = skeleton.joints().iter().map(|joint| Label::read(&joint.name)).collect();
        Self { skeleton, labels }
    }

    pub fn label(&self, joint: JointId) -> Label {
        self.labels[joint.index()]
    }

    /// At rest, in model space.
    pub fn position(&self, joint: JointId) -> Vec3 {
        self.skeleton.joint(joint).rest_model.translation
    }

    pub fn parent(&self, joint: JointId) -> Option<JointId> {
        self.skeleton.joint(joint).parent
    }

    pub fn is_below(&self, joint: JointId, ancestor: JointId) -> bool {
        joint != ancestor && self.skeleton.subtree(ancestor).contains(&joint.index())
    }

    pub fn descendants(&self, joint: JointId) -> impl Iterator<Item = JointId> + Clone + use<> {
        self.skeleton.subtree(joint).skip(1).map(JointId::new)
    }

    /// The lowest joint above both.
    pub fn fork(&self, a: JointId, b: JointId) -> Option<JointId> {
        self.skeleton.ancestors(a).find(|&above| self.is_below(b, above))
    }

    /// The joints after `top` down to `bottom`, which is included; none unless it is below `top`.
    pub fn path(&self, top: JointId, bottom: JointId) -> Vec<JointId> {
        if !self.is_below(bottom, top) {
            return Vec::new();
        }
        let above = self.skeleton.ancestors(bottom).take_while(|&joint| joint != top);
        let mut path: Vec<_> = [bottom].into_iter().chain(above).collect();
        path.reverse();
        path
    }

    /// Of the joints named as this part, the one that carries the most: a bone, not the mesh or the
    /// second segment that shares its name.
    pub fn named(
        &self,
        among: impl Iterator<Item = JointId>,
        part: Part,
        side: Option<usize>,
    ) -> Option<JointId> {
        let matches = among.filter(|&joint| {
            let label = self.label(joint);
            label.part == part && label.side == side && !label.is_auxiliary
        });
        matches.min_by_key(|&joint| std::cmp::Reverse(self.skeleton.subtree(joint).len()))
    }
}

/// The first item with the highest score.
pub(super) fn highest<T: Copy>(
    items: impl IntoIterator<Item = T>,
    score: impl Fn(T) -> f32,
) -> Option<T> {
    items.into_iter().min_by(|&a, &b| score(b).total_cmp(&score(a)))
}
