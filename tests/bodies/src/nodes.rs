//! The tree of a variant: each node is fixed to a joint of the reference, or to the world.

use std::f32::consts::{FRAC_PI_2, TAU};

use anim_core::glam::{Affine3, Mat3, Quat, Vec3};
use anim_core::{CharacterPose, JointId, rotation};
use fastrand::Rng;

use crate::names::rename;
use crate::{Axes, Names, REFERENCE, Recipe};

#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// The joint of the reference that it moves with.
    pub carrier: Option<JointId>,
    /// Its place and axes in the frame of that joint, in metres.
    pub offset: Affine3,
    /// Whether it is that joint, and no helper.
    pub is_counterpart: bool,
    pub is_skinned: bool,
}

impl Node {
    /// Its matrix in the variant's model space, for a pose of the reference.
    pub fn model(&self, recipe: &Recipe, pose: &CharacterPose) -> Affine3 {
        let own = self.carrier.map_or(self.offset, |joint| pose[joint] * self.offset);
        let turn = Mat3::from_rotation_y(recipe.yaw);
        let scale = if recipe.armature.nodes > 0 { recipe.armature.scale } else { 1.0 };
        Affine3::from_mat3_translation(
            turn * own.matrix3 * scale,
            turn * own.translation * recipe.size,
        )
    }
}

struct Tree<'a> {
    recipe: &'a Recipe,
    rng: Rng,
    nodes: Vec<Node>,
}

/// Parents come before their children.
pub fn tree(recipe: &Recipe) -> Vec<Node> {
    let mut tree = Tree { recipe, rng: Rng::with_seed(recipe.seed), nodes: Vec::new() };
    let mut top = None;
    for name in ["Scene", "Armature"].into_iter().take(recipe.armature.nodes) {
        let turn = Affine3::from_rotation_x(if recipe.armature.is_z_up { -FRAC_PI_2 } else { 0.0 });
        top = Some(tree.add(name.into(), top, None, turn, false));
    }
    if recipe.helpers.control_rig {
        tree.control_rig(top);
    }
    let places = tree.skeleton(top);
    tree.helpers(&places, if recipe.has_root { places[0] } else { top });
    if recipe.names == Names::Numbered {
        let numbered = tree.nodes.iter_mut().enumerate();
        numbered.for_each(|(index, node)| node.name = format!("Bone.{index:03}"));
    }
    tree.nodes
}

fn joint(name: &str) -> JointId {
    REFERENCE.skeleton.find_joint(name).expect("a joint of the mannequin")
}

/// From a joint to the end of its bone, in the T pose.
fn bone(id: JointId) -> Vec3 {
    let skeleton = &REFERENCE.skeleton;
    skeleton.joint(skeleton.children(id).next().unwrap_or(id)).rest.translation
}

impl Tree<'_> {
    fn add(
        &mut self,
        name: String,
        parent: Option<usize>,
        carrier: Option<JointId>,
        offset: Affine3,
        is_skinned: bool,
    ) -> usize {
        self.nodes.push(Node { name, parent, carrier, offset, is_counterpart: false, is_skinned });
        self.nodes.len() - 1
    }

    fn name(&self, id: JointId) -> String {
        rename(self.recipe.names, &REFERENCE.skeleton.joint(id).name)
    }

    /// The frame of a node at `place` in a joint's frame.
    fn frame(&mut self, id: JointId, place: Vec3) -> Affine3 {
        let along = bone(id).normalize_or(Vec3::Y);
        let is_right = REFERENCE.skeleton.joint(id).name.ends_with(".R");
        let turn = match self.recipe.axes {
            Axes::Model => Quat::IDENTITY,
            Axes::AlongY => {
                rotation::arc(Vec3::Y, along) * Quat::from_rotation_y(TAU * self.rng.f32())
            }
            Axes::AlongX => rotation::arc(if is_right { Vec3::NEG_X } else { Vec3::X }, along),
            Axes::Random => {
                rotation::from_vector(Vec3::from([0; 3].map(|_| self.rng.f32() * 4.0 - 2.0)))
            }
        };
        Affine3::from_rotation_translation(turn, place)
    }

    /// Gives the node of each of the reference's joints.
    fn skeleton(&mut self, top: Option<usize>) -> Vec<Option<usize>> {
        let skeleton = &REFERENCE.skeleton;
        let mut places = vec![None; skeleton.joint_count()];
        // By joint: the node that its children hang from.
        let mut ends = vec![top; skeleton.joint_count()];
        for id in skeleton.joint_ids().skip(usize::from(!self.recipe.has_root)) {
            let parent = skeleton.joint(id).parent.map_or(top, |parent| ends[parent.index()]);
            let (frame, is_skinned) =
                (self.frame(id, Vec3::ZERO), id.index() > 0 || self.rng.bool());
            let node = self.add(self.name(id), parent, Some(id), frame, is_skinned);
            self.nodes[node].is_counterpart = true;
            (places[id.index()], ends[id.index()]) = (Some(node), Some(node));

            let is_long = ["upper_arm", "forearm", "thigh"]
                .map(|part| skeleton.joint(id).name.starts_with(part));
            if self.recipe.helpers.segments && is_long.contains(&true) {
                let (name, frame) = (self.name(id) + "_twist", self.frame(id, bone(id) / 2.0));
                ends[id.index()] = Some(self.add(name, Some(node), Some(id), frame, true));
            }
        }
        places
    }

    fn helpers(&mut self, places: &[Option<usize>], top: Option<usize>) {
        let helpers = self.recipe.helpers;
        let mut leaves = Vec::new();
        for side in [".L", ".R"] {
            let sided = |part: &str| joint(&format!("{part}{side}"));
            for id in
                ["upper_arm", "forearm", "shin"].map(sided).into_iter().filter(|_| helpers.twists)
            {
                leaves.push((id, "_roll", bone(id) * 0.6, true));
            }
            for id in ["toe", "thumb_3", "index_3", "little_3"]
                .map(sided)
                .into_iter()
                .filter(|_| helpers.tips)
            {
                leaves.push((id, "_end", bone(id).with_y(0.0) * 0.5, false));
            }
            if helpers.targets {
                let (foot, name) = (sided("foot"), format!("IK_Foot{side}"));
                self.add(name, top, Some(foot), Affine3::IDENTITY, false);
            }
        }
        leaves.extend(helpers.tips.then(|| (joint("head"), "_end", Vec3::Y * 0.2, false)));
        for (id, suffix, place, is_skinned) in leaves {
            let frame = self.frame(id, place);
            self.add(self.name(id) + suffix, places[id.index()], Some(id), frame, is_skinned);
        }
        if helpers.targets {
            let behind = Affine3::from_translation(Vec3::new(0.4, 0.3, -2.0));
            self.add("Camera".into(), None, Some(joint("head")), behind, false);
        }
    }

    /// The same joints again, as Maya's HumanIK leaves them, and more of them than the body has.
    fn control_rig(&mut self, top: Option<usize>) {
        let first =
            self.add("Character_Ctrl:Reference".into(), top, None, Affine3::IDENTITY, false);
        for (id, joint) in REFERENCE.skeleton.joint_ids().zip(REFERENCE.skeleton.joints()).skip(1) {
            let parent = joint.parent.map(|parent| first + parent.index());
            self.add(self.name(id) + " 1", parent, None, joint.rest_model, false);
        }
        for id in ["hand.L", "hand.R", "foot.L", "foot.R", "head"].map(joint) {
            let (parent, at) = (Some(first + id.index()), REFERENCE.skeleton.joint(id).rest_model);
            for n in 0..4 {
                self.add(format!("Pivot{}_{n}", id.0), parent, None, at, false);
            }
        }
    }
}
