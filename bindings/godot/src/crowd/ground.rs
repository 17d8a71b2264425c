//! Answers the feet's rays from Godot's physics.

use anim_core::{Result, error};
use anim_runtime::{Crowd, GroundHit, GroundRay};
use godot::classes::{PhysicsRayQueryParameters3D, PhysicsServer3D, World3D};
use godot::prelude::*;

use crate::plain::space::{vec3, vector3};

pub struct Ground {
    query: Gd<PhysicsRayQueryParameters3D>,
    rays: Vec<GroundRay>,
    hits: Vec<GroundHit>,
}

impl Ground {
    pub fn new() -> Self {
        Self { query: PhysicsRayQueryParameters3D::new_gd(), rays: Vec::new(), hits: Vec::new() }
    }

    /// Casts the rays that the last update left.
    pub fn answer(&mut self, crowd: &mut Crowd, world: &World3D, mask: u32) -> Result<()> {
        let locked = || error!(WrongState, "physics has its own thread, so update in its step");
        let mut space = world.get_direct_space_state().ok_or_else(locked)?;
        self.query.set_collision_mask(mask);
        self.rays.clear();
        self.rays.extend(crowd.ground_rays());
        self.hits.clear();
        for ray in &self.rays {
            self.query.set_from(vector3(ray.origin));
            self.query.set_to(vector3(ray.origin + ray.direction * ray.length));
            self.hits.push(hit(&space.intersect_ray(&self.query)).unwrap_or(GroundHit::MISS));
        }
        crowd.answer_ground(&self.rays, &self.hits)
    }
}

/// The dictionary of a miss is empty.
fn hit(found: &VarDictionary) -> Option<GroundHit> {
    let point: Vector3 = found.get("position")?.to();
    let mut hit = GroundHit::new(vec3(point), vec3(found.get("normal")?.to()));
    if let Some(body) = PhysicsServer3D::singleton().body_get_direct_state(found.get("rid")?.to()) {
        let arm = point - body.get_transform().origin;
        hit.velocity = vec3(body.get_velocity_at_local_position(arm));
    }
    Some(hit)
}
