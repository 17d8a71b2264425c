//! A character that a `Skeleton3D` shows.

use anim_core::{BonePose, MorphId, Result};
use anim_runtime::graph::Placement;
use anim_runtime::{CharacterId, Crowd};
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;

use super::bodies::Bodies;
use crate::from_skeleton::bones;
use crate::modifier::AnimModifier;
use crate::plain::bone_map::BoneMap;
use crate::plain::space::{affine, carried, placement, quaternion, transform3d, vector3};

/// It lasts while its modifier is in the tree, and so does the skeleton.
pub struct Follower {
    pub id: CharacterId,
    modifier: Gd<AnimModifier>,
    skeleton: Gd<Skeleton3D>,
    map: BoneMap,
    bodies: Bodies,
    blend_shapes: Vec<(MorphId, Gd<MeshInstance3D>, i32)>,
}

impl Follower {
    pub fn spawn(
        crowd: &mut Crowd,
        modifier: Gd<AnimModifier>,
        skeleton: Gd<Skeleton3D>,
    ) -> Result<Self> {
        let rig = crowd.graph().skeleton();
        let map = BoneMap::new(rig, &bones(&skeleton))?;
        let mut blend_shapes = Vec::new();
        for child in skeleton.get_children().iter_shared() {
            let Ok(mut mesh) = child.try_cast::<MeshInstance3D>() else { continue };
            for (index, morph) in rig.morphs().iter().enumerate() {
                let shape = mesh.find_blend_shape_by_name(&morph.name);
                blend_shapes
                    .extend((shape >= 0).then(|| (MorphId::new(index), mesh.clone(), shape)));
            }
        }
        Ok(Self {
            id: crowd.spawn()?,
            modifier,
            skeleton,
            map,
            bodies: Bodies::default(),
            blend_shapes,
        })
    }

    pub fn modifier(&self) -> Gd<Node> {
        self.modifier.clone().upcast()
    }

    pub fn before_update(&mut self, crowd: &mut Crowd) -> Result<()> {
        crowd.set_applies_root_motion(self.id, self.modifier.bind().moved_node().is_some())?;
        crowd.set_placement(self.id, self.placement()?)?;
        self.bodies.hand_over(crowd, self.id, &self.map, self.modifier.bind().physics())
    }

    /// Moves the root motion's target as the update moved the character.
    pub fn after_update(&self, crowd: &Crowd) -> Result<()> {
        let Some(mut target) = self.modifier.bind().moved_node() else { return Ok(()) };
        let moved = carried(
            &self.placement()?,
            crowd.root_motion(self.id)?,
            &affine(target.get_global_transform()),
        );
        target.set_global_transform(transform3d(&moved));
        Ok(())
    }

    pub fn apply(&mut self, pose: &BonePose) {
        for (joint, bone) in self.map.joints.iter().zip(0..) {
            let Some(local) = joint.map(|joint| pose.joint(joint)) else { continue };
            self.skeleton.set_bone_pose_position(bone, vector3(local.translation));
            self.skeleton.set_bone_pose_rotation(bone, quaternion(local.rotation));
            self.skeleton.set_bone_pose_scale(bone, vector3(local.scale));
        }
        for (morph, mesh, shape) in &mut self.blend_shapes {
            if mesh.is_instance_valid() {
                mesh.set_blend_shape_value(*shape, pose.morph(*morph));
            }
        }
    }

    fn placement(&self) -> Result<Placement> {
        let world = affine(self.skeleton.get_global_transform()) * self.map.model_to_skeleton;
        placement(&world).map_err(|e| e.at(self.skeleton.get_path()))
    }
}
