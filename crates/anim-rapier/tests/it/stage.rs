//! One mannequin that loops a clip on a floor.

use std::sync::{Arc, LazyLock};

use anim_core::{BonePose, Clip, Rig, Transform};
use anim_physics::{
    Hit, Impact, Ragdoll, RagdollDefinition, RagdollRig, RagdollState, TraceRow, Tuning,
};
use anim_rapier::RagdollBodies;
use anim_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use glam::Vec3;

pub const DT: f32 = 1.0 / 60.0;

pub static RIG: LazyLock<Rig> = LazyLock::new(anim_import::mannequin);
pub static RAGDOLL: LazyLock<Arc<RagdollRig>> = LazyLock::new(|| {
    Arc::new(RagdollRig::compile(&RIG, &RagdollDefinition::fitted(&RIG, 1.0).unwrap()).unwrap())
});

pub fn floor() -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.insert_collider(
        ColliderBuilder::cuboid(50.0, 1.0, 50.0).translation(Vec3::NEG_Y).friction(1.0),
        None,
    );
    world
}

pub fn worst_error(rows: &[TraceRow]) -> f32 {
    rows.iter().flat_map(|row| &row.bodies).map(|body| body.error.to_degrees()).fold(0.0, f32::max)
}

pub struct Stage {
    pub world: PhysicsWorld,
    pub bodies: RagdollBodies,
    pub ragdoll: Ragdoll,
    pub pose: BonePose,
    pub place: Transform,
    /// Without one, `pose` is held.
    pub clip: Option<Arc<Clip>>,
    pub time: f64,
}

impl Stage {
    /// Always simulated.
    pub fn new(rig: &Arc<RagdollRig>, clip: Option<&Arc<Clip>>) -> Self {
        let mut tuning = Tuning::default();
        tuning.always_simulated = true;
        Self {
            world: floor(),
            bodies: RagdollBodies::default(),
            ragdoll: Ragdoll::new(rig, tuning, 1).unwrap(),
            pose: BonePose::rest(rig.skeleton()),
            place: Transform::IDENTITY,
            clip: clip.cloned(),
            time: 0.0,
        }
    }

    pub fn playing(clip: &str) -> Self {
        Self::new(&RAGDOLL, RIG.clip(RIG.find_clip(clip).unwrap()).ok())
    }

    pub fn tune(&mut self, json: &str) {
        let tuning = self.ragdoll.tuning().with_json(json.as_bytes()).unwrap();
        self.ragdoll.set_tuning(tuning).unwrap();
    }

    pub fn tick(&mut self) -> TraceRow {
        self.time += f64::from(DT);
        if let Some(clip) = &self.clip {
            self.pose.sample(clip, self.time % clip.duration()).unwrap();
        }
        self.ragdoll.drive(DT, &self.pose, &self.place).unwrap();
        if let Some(place) = self.ragdoll.commands().placement {
            (self.place.translation, self.place.rotation) = (place.position, place.rotation);
        }
        self.bodies.apply(&mut self.world, &self.ragdoll, DT).unwrap();
        self.world.step();
        self.bodies.read(&self.world, &mut self.ragdoll).unwrap();
        TraceRow::new(&self.ragdoll, self.time, DT)
    }

    pub fn run(&mut self, seconds: f32) -> Vec<TraceRow> {
        (0..(seconds / DT).round() as usize).map(|_| self.tick()).collect()
    }

    /// Runs until the character is in this state, which must come within 10 s.
    pub fn run_until(&mut self, state: RagdollState) -> Vec<TraceRow> {
        let mut rows = Vec::new();
        while self.ragdoll.state() != state {
            rows.push(self.tick());
            assert!(rows.len() < 600, "still {:?}", self.ragdoll.state());
        }
        rows
    }

    /// A hit that never rolls a knock-down.
    pub fn hit(&mut self, body: &str, impulse: Vec3, mut impact: Impact) {
        let rig = self.ragdoll.rig();
        let joint = rig.bodies()[rig.find_body(body).unwrap()].bone;
        impact.knock_down_chance = 0.0;
        self.ragdoll.hit(&Hit::new(joint, impulse, impact)).unwrap();
    }
}
