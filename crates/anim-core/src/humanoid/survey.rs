//! A skeleton with its names read, and the questions that detection asks of it.

use glam::Vec3;

use super::Stance;
use super::label::{Label, Part};
use crate::{JointId, Skeleton, Skin};

pub(super) struct Survey<'a> {
    pub skeleton: &'a Skeleton,
    pose: &'a Stance,
    labels: Vec<Label>,
    /// By joint: whether it or one below it moves a mesh. True for all in a rig without skins.
    carries_skin: Vec<bool>,
    /// By joint: whether it or one above it is named as a control.
    is_control: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(skeleton: &'a Skeleton, skins: &[Skin], pose: &'a Stance) -> Self {
        let joints = skeleton.joints();
        let labels: Vec<Label> = joints.iter().map(|joint| Label::read(&joint.name)).collect();
        // A skin of one joint may be a prop's, which says nothing of where the body is.
        let has_skin = skins.iter().any(|skin| skin.joints.len() > 1);
        let mut carries_skin = vec![!has_skin; joints.len()];
        skins.iter().flat_map(|skin| &skin.joints).for_each(|j| carries_skin[j.index()] = true);
        let mut is_control = Vec::with_capacity(joints.len());
        for (joint, label) in joints.iter().zip(&labels) {
            is_control
                .push(label.is_control || joint.parent.is_some_and(|p| is_control[p.index()]));
        }
        for (index, joint) in joints.iter().enumerate().rev() {
            if let Some(parent) = joint.parent {
                carries_skin[parent.index()] |= carries_skin[index];
            }
        }
        Self { skeleton, pose, labels, carries_skin, is_control }
    }

    pub fn carries_skin(&self, joint: JointId) -> bool {
        self.carries_skin[joint.index()]
    }

    /// Whether it may be part of the body's shape: a bone of the skin, or the tip of one.
    pub fn is_flesh(&self, joint: JointId) -> bool {
        let label = self.label(joint);
        let is_tip = self.skeleton.subtree(joint).len() == 1;
        (self.carries_skin(joint)
            || is_tip && self.parent(joint).is_some_and(|p| self.carries_skin(p)))
            && !label.is_auxiliary
            && label.part != Part::Appendage
    }

    pub fn label(&self, joint: JointId) -> Label {
        self.labels[joint.index()]
    }

    /// In model space.
    pub fn position(&self, joint: JointId) -> Vec3 {
        self.pose.position(joint)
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

    /// Of the joints named as this part, the one that moves the skin and is no control's, and then
    /// the one that carries the most: a bone, not the mesh or the second segment of the same name.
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
        matches.min_by_key(|&joint| {
            let size = std::cmp::Reverse(self.skeleton.subtree(joint).len());
            (!self.carries_skin(joint), self.is_control[joint.index()], size)
        })
    }
}

/// The first item with the highest score.
pub(super) fn highest<T: Copy>(
    items: impl IntoIterator<Item = T>,
    score: impl Fn(T) -> f32,
) -> Option<T> {
    items.into_iter().min_by(|&a, &b| score(b).total_cmp(&score(a)))
}
