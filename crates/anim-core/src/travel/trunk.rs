//! The joints that can carry a rig's travel, and those that show where its whole body goes.

use glam::Affine3;

use crate::{Humanoid, JointId, Limb, Mesh, Skeleton, Skin};

/// A joint that rests above this share of the rig's size is part of the body, as hips are.
const OFF_THE_GROUND: f32 = 0.1;
/// Joints within this share of the rig's size rest in one place.
const SAME_PLACE: f32 = 0.01;
/// Children of a joint where a body branches, as at its hips and its chest.
const BRANCHES: usize = 3;

/// A body as root motion sees it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trunk {
    /// From a top-level joint down to the hips. Never empty.
    pub joints: Vec<JointId>,
    /// How many of those rest on the ground: roots, whose movement an animator meant as travel.
    pub roots: usize,
    /// The chest and the head, where it has them.
    pub upper_body: Vec<JointId>,
    pub legs: Vec<Limb>,
    /// The model matrices of those of its joints that a humanoid's stance has away from rest.
    pub stance: Vec<(JointId, Affine3)>,
}

impl Trunk {
    /// `translates` says whether any clip moves a joint's translation.
    pub fn find(
        skeleton: &Skeleton,
        humanoid: Option<&Humanoid>,
        skins: &[Skin],
        meshes: &[Mesh],
        translates: impl Fn(JointId) -> bool,
    ) -> Self {
        let height = OFF_THE_GROUND * skeleton.size();
        let is_low = |joint: &JointId| skeleton.joint(*joint).rest_model.translation.y <= height;
        let count_roots = |joints: &[JointId]| joints.iter().rposition(is_low).map_or(0, |n| n + 1);
        if let Some(body) = humanoid {
            let mut joints: Vec<JointId> = skeleton.ancestors(body.hips).collect();
            joints.reverse();
            // Some files rest their hips on the origin.
            let roots = count_roots(&joints);
            joints.push(body.hips);
            let upper_body: Vec<_> =
                body.spine.last().copied().into_iter().chain([body.head]).collect();
            let own = joints.iter().chain(&upper_body).copied().chain(body.legs.map(|leg| leg.end));
            let standing = own.map(|joint| (joint, body.stance.model(joint)));
            let stance = standing.filter(|(j, at)| *at != skeleton.joint(*j).rest_model).collect();
            return Self { joints, roots, upper_body, legs: body.legs.into(), stance };
        }

        let skin = Skinned::new(skeleton, skins, meshes);
        let tops = skeleton.joint_ids().filter(|&joint| skeleton.joint(joint).parent.is_none());
        let top = skin.heaviest(tops).unwrap_or(JointId(0));
        let below = |joint: &JointId| {
            let is_body = !is_low(joint) && skin.may_carry(*joint);
            let child = skin.heaviest(skeleton.children(*joint))?;
            (!is_body && 2 * skin.under(child) >= skin.under(top)).then_some(child)
        };
        let mut joints: Vec<JointId> = std::iter::successors(Some(top), below).collect();
        // A snake or a turret goes on bending where a body would branch.
        let place = |joint: JointId| skeleton.joint(joint).rest_model.translation;
        let branches = |joint: &JointId| skeleton.children(*joint).count() >= BRANCHES;
        let is_pivot = |joint: &JointId| {
            translates(*joint)
                || branches(joint)
                || place(*joint).distance(place(top)) <= SAME_PLACE * skeleton.size()
        };
        joints.truncate(joints.iter().rposition(is_pivot).map_or(1, |last| last + 1));
        let spine = std::iter::successors(joints.last().copied(), |&joint| {
            skin.heaviest(skeleton.children(joint))
        });
        Self {
            roots: count_roots(&joints),
            upper_body: spine.skip(1).find(branches).into_iter().collect(),
            legs: Limb::find_legs(skeleton, &[]),
            joints,
            stance: Vec::new(),
        }
    }

    /// A joint's model matrix while the body stands still. Headings count from there.
    pub fn standing(&self, skeleton: &Skeleton, joint: JointId) -> Affine3 {
        let own = self.stance.iter().find(|(other, _)| *other == joint);
        own.map_or(skeleton.joint(joint).rest_model, |(_, model)| *model)
    }

    pub fn hips(&self) -> JointId {
        self.joints[self.joints.len() - 1]
    }

    pub fn is_root(&self, joint: JointId) -> bool {
        self.joints[..self.roots].contains(&joint)
    }

    /// The joints that together say which way the body faces.
    pub fn facing_joints(&self) -> impl Iterator<Item = JointId> + '_ {
        [self.hips()].into_iter().chain(self.upper_body.iter().copied())
    }

    pub fn feet(&self) -> impl ExactSizeIterator<Item = JointId> + '_ {
        self.legs.iter().map(|leg| leg.end)
    }
}

/// Which joints carry the skin: those that move a vertex, or without meshes a skin's, or all.
struct Skinned<'a> {
    skeleton: &'a Skeleton,
    has_meshes: bool,
    /// By joint, and once more: how many before it carry skin.
    before: Vec<usize>,
}

impl<'a> Skinned<'a> {
    fn new(skeleton: &'a Skeleton, skins: &[Skin], meshes: &[Mesh]) -> Self {
        let mut carries = vec![skins.is_empty(); skeleton.joint_count()];
        let has_meshes = meshes.iter().any(|mesh| !mesh.influences.is_empty());
        for mesh in meshes {
            for influence in mesh.influences.iter().filter(|influence| influence.weight > 0.0) {
                carries[skins[mesh.skin].joints[influence.joint as usize].index()] = true;
            }
        }
        for joint in skins.iter().flat_map(|skin| &skin.joints).filter(|_| !has_meshes) {
            carries[joint.index()] = true;
        }
        let mut before = vec![0];
        for carries in carries {
            before.push(before[before.len() - 1] + usize::from(carries));
        }
        Self { skeleton, has_meshes, before }
    }

    fn may_carry(&self, joint: JointId) -> bool {
        !self.has_meshes || self.before[joint.index() + 1] > self.before[joint.index()]
    }

    fn under(&self, joint: JointId) -> usize {
        let subtree = self.skeleton.subtree(joint);
        self.before[subtree.end] - self.before[subtree.start]
    }

    /// Of equals, the first.
    fn heaviest(&self, joints: impl Iterator<Item = JointId>) -> Option<JointId> {
        joints.min_by_key(|&joint| std::cmp::Reverse(self.under(joint)))
    }
}
