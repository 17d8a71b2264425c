//! A crowd's ragdolls in a Rapier world.

use std::collections::BTreeMap;

use anim_core::Result;
use anim_physics::{BodyAction, Ragdoll};
use anim_runtime::{CharacterId, Crowd, Outputs};
use rapier3d::prelude::PhysicsWorld;

use crate::{RagdollBodies, Settings};

/// The bodies of one crowd's ragdolls in a Rapier world. They come and go as characters are hit,
/// recover and are despawned.
#[derive(Debug, Default)]
pub struct CrowdBodies {
    settings: Settings,
    active: BTreeMap<CharacterId, RagdollBodies>,
}

impl CrowdBodies {
    /// No bodies yet.
    pub fn new(settings: Settings) -> Self {
        Self { settings, active: BTreeMap::new() }
    }

    /// A whole update: animates the crowd, steps the world, and shows the result. To step the
    /// world yourself, or to share it between crowds, make the same calls.
    pub fn update(
        &mut self,
        world: &mut PhysicsWorld,
        crowd: &mut Crowd,
        dt: f64,
        mut outputs: Outputs<'_>,
    ) -> Result<()> {
        crate::check_step(dt)?;
        crowd.animate(dt, outputs.reborrow())?;
        self.apply(world, crowd, dt)?;
        crate::step(world, dt)?;
        self.read(world, crowd)?;
        crowd.finish(outputs)
    }

    /// After [`Crowd::animate`]: obeys every ragdoll's commands, for a step of `dt` seconds.
    pub fn apply(&mut self, world: &mut PhysicsWorld, crowd: &Crowd, dt: f64) -> Result<()> {
        crate::check_step(dt)?;
        let has_bodies = |ragdoll: &Ragdoll| ragdoll.commands().action != BodyAction::Remove;
        self.active.retain(|&id, bodies| {
            let stays = crowd.ragdoll(id).is_ok_and(has_bodies);
            if !stays {
                bodies.remove(world);
            }
            stays
        });
        for (id, ragdoll) in crowd.ragdolls().filter(|(_, ragdoll)| has_bodies(ragdoll)) {
            let bodies = self.active.entry(id).or_insert_with(|| RagdollBodies::new(self.settings));
            bodies.apply(world, ragdoll, dt as f32)?;
        }
        Ok(())
    }

    /// Before [`Crowd::finish`]: tells every ragdoll where its bodies went.
    pub fn read(&mut self, world: &PhysicsWorld, crowd: &mut Crowd) -> Result<()> {
        self.active.iter_mut().try_for_each(|(&id, bodies)| {
            crowd.ragdoll_mut(id).map_or(Ok(()), |ragdoll| bodies.read(world, ragdoll))
        })
    }

    /// The characters that have bodies, with them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (CharacterId, &RagdollBodies)> {
        self.active.iter().map(|(&id, bodies)| (id, bodies))
    }

    /// Takes all bodies out of the world. Call it before dropping this.
    pub fn remove(&mut self, world: &mut PhysicsWorld) {
        std::mem::take(&mut self.active).values_mut().for_each(|bodies| bodies.remove(world));
    }
}
