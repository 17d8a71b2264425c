//! A ragdoll on the mannequin, with perfect motors in place of an engine.

use std::sync::{Arc, LazyLock};

use anim_core::glam::Vec3;
use anim_core::{BonePose, JointId, Rig, Transform};
use anim_physics::{
    BodyAction, BodyState, Hit, Impact, Ragdoll, RagdollDefinition, RagdollRig, Tuning,
};

pub const DT: f32 = 1.0 / 60.0;

pub static RIG: LazyLock<Rig> = LazyLock::new(anim_import::mannequin);
pub static RAGDOLL: LazyLock<Arc<RagdollRig>> = LazyLock::new(|| {
    Arc::new(RagdollRig::compile(&RIG, &RagdollDefinition::fitted(&RIG, 1.0).unwrap()).unwrap())
});

pub fn body(name: &str) -> usize {
    RAGDOLL.find_body(name).unwrap()
}

pub fn joint(name: &str) -> JointId {
    RIG.skeleton().find_joint(name).unwrap()
}

pub struct Puppet {
    pub ragdoll: Ragdoll,
    pub pose: BonePose,
    pub world: Transform,
}

impl Puppet {
    /// Only animated, in the rest pose.
    pub fn dormant() -> Self {
        let ragdoll = Ragdoll::new(&RAGDOLL, Tuning::default(), 1).unwrap();
        Self { ragdoll, pose: BonePose::rest(RIG.skeleton()), world: Transform::IDENTITY }
    }

    /// With its bodies in the world.
    pub fn simulated() -> Self {
        let mut puppet = Self::dormant();
        puppet.tune(r#"{"always_simulated": true}"#);
        puppet.run(3.0 * DT);
        puppet
    }

    pub fn tune(&mut self, json: &str) {
        let tuning = self.ragdoll.tuning().with_json(json.as_bytes()).unwrap();
        self.ragdoll.set_tuning(tuning).unwrap();
    }

    pub fn drive(&mut self, dt: f32) {
        self.ragdoll.drive(dt, &self.pose, &self.world).unwrap();
        if let Some(place) = self.ragdoll.commands().placement {
            (self.world.translation, self.world.rotation) = (place.position, place.rotation);
        }
    }

    /// Powered bodies land on their targets, and limp ones stay where they are.
    pub fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds / DT).round() as usize {
            self.drive(DT);
            let commands = self.ragdoll.commands();
            if commands.action != BodyAction::Remove && !commands.is_limp {
                let at_rest = |frame| BodyState { frame, ..BodyState::default() };
                let states: Vec<_> = self.ragdoll.targets().map(at_rest).collect();
                self.ragdoll.set_bodies(&states).unwrap();
            }
        }
    }

    pub fn change_bodies(&mut self, change: impl Fn(usize, &mut BodyState)) {
        let mut states = self.ragdoll.bodies().to_vec();
        states.iter_mut().enumerate().for_each(|(index, state)| change(index, state));
        self.ragdoll.set_bodies(&states).unwrap();
    }

    /// A hit that never rolls a knock-down.
    pub fn hit(&mut self, name: &str, impulse: Vec3, mut impact: Impact) {
        impact.knock_down_chance = 0.0;
        self.ragdoll.hit(&Hit::new(joint(name), impulse, impact)).unwrap();
    }

    pub fn strength(&self, name: &str) -> f32 {
        self.ragdoll.strengths().nth(body(name)).unwrap()
    }
}
