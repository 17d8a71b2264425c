//! One ragdoll on some ground, following a clip.

use std::sync::Arc;

use anim_core::{BonePose, Clip, Result, Transform};
use anim_physics::{Hit, Impact, PhysicsPose, Ragdoll, RagdollRig, TraceRow, Tuning};
use anim_rapier::RagdollBodies;
use anim_rapier::rapier3d::parry::query::contact;
use anim_rapier::rapier3d::prelude::PhysicsWorld;
use glam::Vec3;

use super::terrain::Terrain;

pub fn always_simulated() -> Tuning {
    let mut tuning = Tuning::default();
    tuning.always_simulated = true;
    tuning
}

pub struct Trial<'a> {
    pub ragdoll: Ragdoll,
    pub place: Transform,
    world: PhysicsWorld,
    bodies: RagdollBodies,
    clip: &'a Clip,
    pose: BonePose,
    time: f64,
    /// When the clip began.
    start: f64,
}

impl<'a> Trial<'a> {
    pub fn new(rig: &Arc<RagdollRig>, clip: &'a Clip, hertz: f32) -> Result<Self> {
        Self::on(Terrain::Level, rig, clip, hertz)
    }

    pub fn on(terrain: Terrain, rig: &Arc<RagdollRig>, clip: &'a Clip, hertz: f32) -> Result<Self> {
        Ok(Self {
            ragdoll: Ragdoll::new(rig, always_simulated(), 1)?,
            place: Transform::IDENTITY,
            world: terrain.world(rig, 1.0 / hertz)?,
            bodies: RagdollBodies::default(),
            clip,
            pose: BonePose::rest(rig.skeleton()),
            time: 0.0,
            start: 0.0,
        })
    }

    /// Changes the clip at once, with no blend.
    pub fn cut_to(&mut self, clip: &'a Clip) {
        (self.clip, self.start) = (clip, self.time);
    }

    /// A hit at a body's centre of mass that never rolls a knock-down.
    pub fn hit(&mut self, body: usize, impulse: Vec3, mut impact: Impact) -> Result<()> {
        impact.knock_down_chance = 0.0;
        self.ragdoll.hit(&Hit::new(self.ragdoll.rig().bodies()[body].bone, impulse, impact))
    }

    pub fn tick(&mut self) -> Result<TraceRow> {
        let dt = self.world.integration_parameters.dt;
        self.time += f64::from(dt);
        self.pose.sample(self.clip, (self.time - self.start) % self.clip.duration().max(1e-6))?;
        self.ragdoll.drive(dt, &self.pose, &self.place)?;
        if let Some(place) = self.ragdoll.commands().placement {
            (self.place.translation, self.place.rotation) = (place.position, place.rotation);
        }
        self.bodies.apply(&mut self.world, &self.ragdoll, dt)?;
        self.world.step();
        self.bodies.read(&self.world, &mut self.ragdoll)?;
        Ok(TraceRow::new(&self.ragdoll, self.time, dt))
    }

    /// Every joint as it is shown, in the world.
    pub fn joints(&self) -> Result<Vec<Vec3>> {
        let (mut physics, mut pose) = (PhysicsPose::new(self.pose.skeleton()), self.pose.clone());
        self.ragdoll.write_pose(&mut physics)?;
        physics.blend_into(&mut pose)?;
        let (world, model) = (self.place.to_matrix(), pose.to_character());
        Ok(model.matrices().iter().map(|joint| world.transform_point3(joint.translation)).collect())
    }

    /// How far a body is from the ground, up to `most`, or below 0 how deep in it; in metres.
    pub fn clearance(&self, body: usize, most: f32) -> f32 {
        let Some(handle) = self.bodies.handles().nth(body) else { return most };
        let own = &self.world.colliders[self.world.bodies[handle].colliders()[0]];
        let ground = self.world.all_colliders().filter(|(_, other)| other.parent().is_none());
        let contacts = ground.filter_map(|(_, other)| {
            contact(other.position(), other.shape(), own.position(), own.shape(), most).ok()?
        });
        contacts.fold(most, |least, contact| least.min(contact.dist))
    }

    /// Every whole step that fits in this time.
    pub fn run(&mut self, seconds: f32) -> Result<Vec<TraceRow>> {
        let ticks = (seconds / self.world.integration_parameters.dt + 1e-3) as usize;
        (0..ticks.max(1)).map(|_| self.tick()).collect()
    }
}
