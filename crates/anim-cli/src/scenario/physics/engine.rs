//! A Rapier world with the scenario's ground in it.

use anim_core::Result;
use anim_rapier::rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, SharedShape};
use anim_rapier::{CrowdBodies, Settings};
use anim_runtime::{CharacterId, Crowd, Outputs};
use glam::{Vec2, Vec3};

use super::fields::Drive;
use crate::scenario::Ground;

/// Uneven ground is solid this far around the pelvis, in metres on a human. It is built again when
/// the pelvis is half-way out, since huge shapes make for poor contacts.
const REACH: f32 = 12.0;

pub struct Engine {
    world: PhysicsWorld,
    bodies: CrowdBodies,
    reach: f32,
    /// Its middle, and its shapes.
    patch: Option<(Vec3, Vec<ColliderHandle>)>,
}

impl Engine {
    /// `size` is the ragdoll's over a human's.
    pub fn new(drive: Drive, size: f32) -> Result<Self> {
        let (mut world, mut settings) = (PhysicsWorld::new(), Settings::default());
        world.integration_parameters.length_unit = size;
        settings.drive = match drive {
            Drive::Motors => anim_rapier::Drive::Motors,
            Drive::Velocities => anim_rapier::Drive::Velocities,
        };
        Ok(Self { world, bodies: CrowdBodies::new(settings), reach: REACH * size, patch: None })
    }

    pub fn update(
        &mut self,
        crowd: &mut Crowd,
        id: CharacterId,
        ground: &Ground,
        dt: f64,
        mut outputs: Outputs<'_>,
    ) -> Result<()> {
        anim_rapier::check_step(dt)?;
        crowd.animate(dt, outputs.reborrow())?;
        self.lay_ground(ground, crowd.ragdoll(id)?.bodies()[0].frame.position.with_y(0.0));
        self.bodies.apply(&mut self.world, crowd, dt)?;
        anim_rapier::step(&mut self.world, dt)?;
        self.bodies.read(&self.world, crowd)?;
        crowd.finish(outputs)
    }

    fn lay_ground(&mut self, ground: &Ground, at: Vec3) {
        let is_near = |middle: &Vec3| ground.is_level() || middle.distance(at) < self.reach / 2.0;
        if self.patch.as_ref().is_some_and(|(middle, _)| is_near(middle)) {
            return;
        }
        for old in self.patch.take().into_iter().flat_map(|(_, shapes)| shapes) {
            self.world.remove_collider(old);
        }
        let shapes = if ground.is_level() {
            let plane = ColliderBuilder::new(SharedShape::halfspace(Vec3::Y));
            vec![plane.translation(Vec3::Y * ground.height(0.0))]
        } else {
            let outline = ground.outline(at.x - self.reach, at.x + self.reach);
            let bottom =
                outline.iter().fold(f32::MAX, |low, point| low.min(point.y)) - self.reach / 4.0;
            let stretches = outline.windows(2).filter(|pair| pair[0].x < pair[1].x);
            stretches.filter_map(|pair| self.prism([pair[0], pair[1]], bottom, at.z)).collect()
        };
        let insert = |shape: ColliderBuilder| self.world.insert_collider(shape.friction(1.0), None);
        self.patch = Some((at, shapes.into_iter().map(insert).collect()));
    }

    /// The solid under one stretch of the profile.
    fn prism(&self, top: [Vec2; 2], bottom: f32, z: f32) -> Option<ColliderBuilder> {
        let origin = top[0].midpoint(top[1]);
        let outline = top.into_iter().flat_map(|point| [point, point.with_y(bottom)]);
        let corners = outline
            .flat_map(|point| [-1.0, 1.0].map(|side| (point - origin).extend(side * self.reach)));
        let shape = ColliderBuilder::convex_hull(&corners.collect::<Vec<_>>())?;
        Some(shape.translation(origin.extend(z)))
    }
}
