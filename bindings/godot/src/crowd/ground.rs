//! Answers the feet's rays from Godot's physics.

use std::collections::HashMap;

use anim_core::glam::{Affine3, Vec3};
use anim_core::{Result, error};
use anim_runtime::{CharacterId, GroundHit, GroundRay};
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{
    PhysicsDirectBodyState3D, PhysicsRayQueryParameters3D, PhysicsServer3D, World3D,
};
use godot::prelude::*;

use super::Stage;
use crate::plain::space::{vec3, vector3};

pub struct Ground {
    query: Gd<PhysicsRayQueryParameters3D>,
    rays: Vec<GroundRay>,
    hits: Vec<GroundHit>,
    /// Of a hit's dictionary: making them again for each ray costs as much as the ray.
    keys: [Variant; 3],
    /// Those that this update's rays have met, with the state of any that moves.
    bodies: HashMap<Rid, Option<Gd<PhysicsDirectBodyState3D>>>,
}

impl Ground {
    pub fn new() -> Self {
        Self {
            query: PhysicsRayQueryParameters3D::new_gd(),
            rays: Vec::new(),
            hits: Vec::new(),
            keys: ["position", "normal", "rid"].map(|key| key.to_variant()),
            bodies: HashMap::new(),
        }
    }

    /// The dictionary of a miss is empty.
    fn hit(&mut self, found: &VarDictionary) -> Option<GroundHit> {
        let [position, normal, rid] = &self.keys;
        let (point, rid): (Vector3, Rid) = (found.get(position)?.to(), found.get(rid)?.to());
        let mut hit = GroundHit::new(vec3(point), vec3(found.get(normal)?.to()));
        if let Some(body) = self.bodies.entry(rid).or_insert_with(|| state_if_moving(rid)) {
            let arm = point - body.get_transform().origin;
            hit.velocity = vec3(body.get_velocity_at_local_position(arm));
        }
        Some(hit)
    }
}

fn state_if_moving(body: Rid) -> Option<Gd<PhysicsDirectBodyState3D>> {
    let mut server = PhysicsServer3D::singleton();
    let state = server.body_get_direct_state(body)?;
    // A static body may be a conveyor.
    let is_still = server.body_get_mode(body) == BodyMode::STATIC
        && [Vector3::ZERO, Vector3::ONE, Vector3::RIGHT]
            .iter()
            .all(|&arm| state.get_velocity_at_local_position(arm) == Vector3::ZERO);
    (!is_still).then_some(state)
}

impl Stage {
    /// Casts the rays that the last update left, of those that are near. The others miss.
    pub fn answer_ground(
        &mut self,
        world: &World3D,
        mask: u32,
        is_near: impl Fn(Vec3) -> bool,
    ) -> Result<()> {
        let locked = || error!(WrongState, "physics has its own thread, so update in its step");
        let mut space = world.get_direct_space_state().ok_or_else(locked)?;
        let Self { crowd, ground, followers, .. } = self;
        ground.query.set_collision_mask(mask);
        ground.bodies.clear();
        ground.hits.clear();
        ground.rays.clear();
        ground.rays.extend(crowd.ground_rays().filter(|ray| is_near(ray.origin)));
        for index in 0..ground.rays.len() {
            let (ray, id) = (ground.rays[index], CharacterId(ground.rays[index].character));
            // A squashed or mirrored skeleton's feet are not where the crowd has them.
            let mut shown = Affine3::IDENTITY;
            if let Some(stretch) = followers.get(&id).and_then(|follower| follower.stretch) {
                let placement = crowd.placement(id)?.to_matrix();
                shown = placement * stretch * placement.inverse();
            }
            let ends = [ray.origin, ray.origin + ray.direction * ray.length];
            let [from, to] = ends.map(|end| shown.transform_point3(end));
            ground.query.set_from(vector3(from));
            ground.query.set_to(vector3(to));
            let is_flat = shown.matrix3.determinant().abs() < 1e-6;
            let hit = (!is_flat).then(|| space.intersect_ray(&ground.query));
            let hit = hit.and_then(|found| ground.hit(&found)).map(|mut hit| {
                if shown != Affine3::IDENTITY {
                    hit.point = shown.inverse().transform_point3(hit.point);
                    hit.normal = (shown.matrix3.transpose() * hit.normal).normalize_or(Vec3::Y);
                }
                hit
            });
            ground.hits.push(hit.unwrap_or(GroundHit::MISS));
        }
        crowd.answer_ground(&ground.rays, &ground.hits)
    }
}
