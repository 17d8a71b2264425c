//! A rig that is made from a recipe.

use std::f32::consts::FRAC_PI_2;

use anim_core::glam::{Affine3, Quat, Vec3};
use anim_core::source::{Keys, SourceClip, SourceJoint, SourceRig, Track};
use anim_core::{BonePose, CharacterPose, JointId, Skeleton, Skin, Transform, rotation};

use crate::nodes::{Node, tree};
use crate::{REFERENCE, Recipe, reference};

/// The [`REFERENCE`] in another export, with the same clips.
#[derive(Clone, Debug)]
pub struct Variant {
    /// How it was made.
    pub recipe: Recipe,
    /// The result.
    pub rig: SourceRig,
    /// From the reference's model space to its own.
    pub to_model: Affine3,
    /// By joint of the reference: its own, and the turn from the one's axes to the other's.
    joints: Vec<Option<(JointId, Quat)>>,
}

impl Variant {
    /// That of [`Recipe::random`].
    pub fn random(seed: u64) -> Self {
        Self::new(Recipe::random(seed))
    }

    /// Follows a recipe.
    pub fn new(recipe: Recipe) -> Self {
        let nodes = tree(&recipe);
        let rest = locals(&recipe, &nodes, &reference::pose(recipe.rest));
        // Siblings come in any order.
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        if recipe.seed != 0 {
            fastrand::Rng::with_seed(recipe.seed).shuffle(&mut order);
        }
        let mut places = vec![0; nodes.len()];
        order.iter().enumerate().for_each(|(place, &node)| places[node] = place);
        let source = |&node: &usize| {
            SourceJoint::new(&nodes[node].name, nodes[node].parent.map(|p| places[p]), rest[node])
        };
        let joints: Vec<_> = order.iter().map(source).collect();
        let (skeleton, ids) = Skeleton::new("variant", &joints, Vec::new()).expect("a sound tree");
        let ids: Vec<JointId> = places.iter().map(|&place| ids[place]).collect();

        let mut rig = SourceRig::new(skeleton);
        rig.skins.extend(skin(&recipe, &nodes, &ids));
        rig.clips = REFERENCE
            .clips
            .iter()
            .map(|clip| convert(&recipe, &nodes, &ids, &rest, clip))
            .collect();
        let mut joints = vec![None; REFERENCE.skeleton.joint_count()];
        for (node, id) in nodes.iter().zip(ids).filter(|(node, _)| node.is_counterpart) {
            joints[node.carrier.expect("its joint").index()] =
                Some((id, Quat::from_mat3(&node.offset.matrix3)));
        }
        let to_model =
            Affine3::from_rotation_y(recipe.yaw) * Affine3::from_scale(Vec3::splat(recipe.size));
        Self { recipe, rig, to_model, joints }
    }

    /// Its joint for one of the reference's. Only the root may have none.
    pub fn joint(&self, reference: JointId) -> Option<JointId> {
        self.joints[reference.index()].map(|(joint, _)| joint)
    }

    /// A pose of this rig, with a placement in its own units, as one of the reference's joints: in
    /// metres, facing +Z, with the reference's axes. The root is left out, at the identity.
    pub fn to_reference(&self, pose: &CharacterPose, placement: Affine3) -> CharacterPose {
        let (mut result, back) =
            (CharacterPose::rest(&REFERENCE.skeleton), self.to_model.inverse());
        for reference in REFERENCE.skeleton.joint_ids().skip(1) {
            let (joint, axes) = self.joints[reference.index()].expect("it has the whole body");
            let own = Transform::from_matrix(&(back * placement * pose[joint]));
            result[reference] = Affine3::from_rotation_translation(
                own.rotation * axes.conjugate(),
                own.translation,
            );
        }
        result
    }
}

fn locals(recipe: &Recipe, nodes: &[Node], pose: &CharacterPose) -> Vec<Transform> {
    let model: Vec<Affine3> = nodes.iter().map(|node| node.model(recipe, pose)).collect();
    let local = |(node, own): (&Node, &Affine3)| match node.parent {
        Some(parent) => Transform {
            scale: Vec3::ONE,
            ..Transform::from_matrix(&(model[parent].inverse() * *own))
        },
        None => Transform::from_matrix(own),
    };
    nodes.iter().zip(&model).map(local).collect()
}

/// Under an armature with Z up, the mesh has a space of its own, as from Blender.
fn skin(recipe: &Recipe, nodes: &[Node], ids: &[JointId]) -> Option<Skin> {
    let pose = reference::pose(recipe.bind?);
    let mesh = match recipe.armature.is_z_up {
        true => {
            Affine3::from_rotation_x(-FRAC_PI_2)
                * Affine3::from_scale(Vec3::splat(recipe.armature.scale))
        }
        false => Affine3::IDENTITY,
    };
    let bound = nodes.iter().zip(ids).filter(|(node, _)| node.is_skinned);
    let (joints, binds) =
        bound.map(|(node, id)| (*id, node.model(recipe, &pose).inverse() * mesh)).unzip();
    Some(Skin::new("body", joints, binds))
}

fn convert(
    recipe: &Recipe,
    nodes: &[Node],
    ids: &[JointId],
    rest: &[Transform],
    clip: &SourceClip,
) -> SourceClip {
    let (times, mut pose) = (clip.tracks[0].times(), BonePose::rest(&REFERENCE.skeleton));
    let frame = |&time: &f32| {
        clip.sample(time.into(), &mut pose);
        locals(recipe, nodes, &pose.to_character())
    };
    let frames: Vec<_> = times.iter().map(frame).collect();
    let scale = if recipe.armature.nodes > 0 { recipe.armature.scale } else { 1.0 };
    let mut tracks = Vec::new();
    for (index, &id) in ids.iter().enumerate() {
        let (rest, keys) =
            (rest[index], || times.iter().zip(&frames).map(|(t, all)| (*t, all[index])));
        let unit = recipe.size / if nodes[index].parent.is_some() { scale } else { 1.0 };
        if keys().any(|(_, key)| key.translation.distance(rest.translation) > 1e-4 * unit) {
            tracks.push(Track::Translation(
                id,
                Keys::linear(keys().map(|(t, key)| (t, key.translation))),
            ));
        } else if recipe.keys_everything {
            tracks.push(Track::Translation(id, Keys::constant(rest.translation)));
        }
        if keys().any(|(_, key)| rotation::angle_between(key.rotation, rest.rotation) > 1e-4) {
            tracks
                .push(Track::Rotation(id, Keys::linear(keys().map(|(t, key)| (t, key.rotation)))));
        } else if recipe.keys_everything {
            tracks.push(Track::Rotation(id, Keys::constant(rest.rotation)));
        }
    }
    let mut converted = SourceClip::new(clip.name.clone(), tracks);
    converted.duration = clip.duration;
    converted
}
