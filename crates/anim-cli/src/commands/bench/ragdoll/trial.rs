//! One ragdoll on a floor, following a clip.

use std::sync::Arc;

use anim_core::{BonePose, Clip, Result, Transform};
use anim_physics::{Hit, Impact, Ragdoll, RagdollRig, TraceRow, Tuning};
use anim_rapier::rapier3d::prelude::PhysicsWorld;
use anim_rapier::{RagdollBodies, scenery};
use glam::Vec3;

/// Rapier's defaults, and a floor at height 0.
pub fn floor(rig: &RagdollRig, dt: f32) -> Result<PhysicsWorld> {
    let mut world = PhysicsWorld::new();
    world.integration_parameters.dt = dt;
    world.integration_parameters.length_unit = rig.size();
    scenery::add_floor(&mut world, 0.0).map(|_| world)
}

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
        Ok(Self {
            ragdoll: Ragdoll::new(rig, always_simulated(), 1)?,
            place: Transform::IDENTITY,
            world: floor(rig, 1.0 / hertz)?,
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

    /// Every whole step that fits in this time.
    pub fn run(&mut self, seconds: f32) -> Result<Vec<TraceRow>> {
        let ticks = (seconds / self.world.integration_parameters.dt + 1e-3) as usize;
        (0..ticks.max(1)).map(|_| self.tick()).collect()
    }
}
