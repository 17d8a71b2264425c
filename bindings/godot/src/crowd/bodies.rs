//! Hands the pose of a skeleton's physical bones to the crowd.

use anim_core::Result;
use anim_core::glam::Affine3;
use anim_runtime::{CharacterId, Crowd};
use godot::classes::{PhysicalBone3D, PhysicalBoneSimulator3D};
use godot::prelude::*;

use crate::plain::bone_map::BoneMap;
use crate::plain::space::joint_of_body;

/// By joint. They are empty while no body is simulated.
#[derive(Default)]
pub struct Bodies {
    matrices: Vec<Affine3>,
    weights: Vec<f32>,
}

impl Bodies {
    /// Once no body is simulated, the character goes back to its animation.
    pub fn hand_over(
        &mut self,
        crowd: &mut Crowd,
        id: CharacterId,
        map: &BoneMap,
        physics: Option<(Gd<PhysicalBoneSimulator3D>, f32)>,
    ) -> Result<()> {
        self.matrices.clear();
        self.weights.clear();
        if let Some((simulator, weight)) = physics.filter(|(all, _)| all.is_simulating_physics()) {
            let (placement, count) = (crowd.placement(id)?, crowd.graph().skeleton().joint_count());
            self.matrices.resize(count, Affine3::IDENTITY);
            self.weights.resize(count, 0.0);
            for child in simulator.get_children().iter_shared() {
                let Ok(body) = child.try_cast::<PhysicalBone3D>() else { continue };
                let bone = usize::try_from(body.get_bone_id()).ok();
                let joint = bone.and_then(|bone| *map.joints.get(bone)?);
                if let Some(joint) = joint.filter(|_| body.is_simulating_physics()) {
                    let (global, offset) = (body.get_global_transform(), body.get_body_offset());
                    self.matrices[joint.index()] = joint_of_body(&placement, global, offset);
                    self.weights[joint.index()] = weight;
                }
            }
            return crowd.set_physics_pose(id, &self.matrices, &self.weights);
        }
        crowd.clear_physics_pose(id)
    }
}
