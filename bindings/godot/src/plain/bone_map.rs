//! Which joint of a rig moves which bone of a `Skeleton3D`.

use std::collections::HashMap;

use anim_core::glam::Affine3;
use anim_core::source::SourceJoint;
use anim_core::{JointId, Result, Skeleton, ensure, error};

/// How far apart a bone and its joint may rest, as a share of the size of the rig.
const MAX_REST_DISTANCE: f32 = 0.01;

/// The least dot product of their rest rotations: about a degree and a half.
const MIN_REST_DOT: f32 = 0.9999;

/// A rig's joints by the names that Godot gives their bones.
pub struct JointNames(HashMap<String, Option<JointId>>);

impl JointNames {
    /// A bone's name cannot hold `:` or `/`, so Godot's importers put `_` in their place.
    pub fn new(skeleton: &Skeleton) -> Self {
        let mut names = HashMap::new();
        for id in skeleton.joint_ids() {
            let name = skeleton.joint(id).name.replace([':', '/'], "_");
            names.entry(name).and_modify(|shared| *shared = None).or_insert(Some(id));
        }
        Self(names)
    }

    /// The joint for a bone, if it has one; an error if it has several.
    pub fn find(&self, bone: &str) -> Result<Option<JointId>> {
        let shared = || error!(Ambiguous, "several joints are named like bone {bone:?}");
        self.0.get(bone).map(|joint| joint.ok_or_else(shared)).transpose()
    }
}

/// Bones paired with joints by name. A bone without a joint keeps its own pose.
#[derive(Debug)]
pub struct BoneMap {
    /// By bone.
    pub joints: Vec<Option<JointId>>,
    /// From the rig's model space to the `Skeleton3D`'s. A file's rig includes the nodes above its
    /// skeleton, which Godot keeps as nodes.
    pub model_to_skeleton: Affine3,
}

impl BoneMap {
    /// An error unless each paired bone has its joint's parent and rest, so that it can take the
    /// joint's local transform as it is.
    pub fn new(skeleton: &Skeleton, bones: &[SourceJoint]) -> Result<Self> {
        let names = JointNames::new(skeleton);
        let joints = bones.iter().map(|bone| names.find(&bone.name)).collect::<Result<Vec<_>>>()?;
        let mut above_roots = None;
        for (bone, id) in bones.iter().zip(&joints) {
            let Some(joint) = id.map(|id| skeleton.joint(id)) else { continue };
            let parent = joint.parent.map_or(Affine3::IDENTITY, |p| skeleton.joint(p).rest_model);
            let has_same_parent = match bone.parent {
                Some(above) => joint.parent.is_some() && joints.get(above) == Some(&joint.parent),
                None => parent.abs_diff_eq(*above_roots.get_or_insert(parent), 1e-5),
            };
            let apart = parent.transform_vector3(bone.rest.translation - joint.rest.translation);
            let unturned = joint.rest.rotation.dot(bone.rest.rotation).abs();
            ensure!(
                has_same_parent
                    && apart.length() <= (MAX_REST_DISTANCE * skeleton.size()).max(1e-5)
                    && unturned >= MIN_REST_DOT,
                InvalidArgument,
                "bone {:?} has another parent or rest than its joint in {skeleton}; build the rig \
                 from this skeleton with AnimRig.from_skeleton",
                bone.name
            );
        }
        let none = || error!(NotFound, "no root bone is named like a joint of {skeleton}");
        Ok(Self { joints, model_to_skeleton: above_roots.ok_or_else(none)?.inverse() })
    }
}
