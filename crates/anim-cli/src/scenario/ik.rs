//! How a scenario's character meets the ground, and its springs and face.

use std::sync::Arc;

use anim_core::{Limb, Result};
use anim_runtime::{GroundHit, GroundRay};
use glam::Vec3;

use super::apply::{each, given};
use super::step::Step;
use super::{Ground, Run};

impl Run<'_> {
    pub(super) fn start_ik(&mut self) -> Result<()> {
        let ground = self.scenario.ground.clone();
        self.crowd.set_ground(Some(Arc::new(move |rays: &[GroundRay], hits: &mut [GroundHit]| {
            rays.iter().zip(hits).for_each(|(ray, hit)| *hit = cast(&ground, ray));
        })));
        self.crowd.set_foot_placement(self.scenario.foot_placement.as_ref())?;
        let rig = Arc::clone(self.rig());
        self.crowd.set_springs((self.scenario.springs == Some(true)).then(|| rig.springs()))
    }

    /// Those that foot placement has, or else those of the rig.
    pub fn legs(&self) -> Vec<Limb> {
        let (rig, placement) = (self.rig(), self.crowd.foot_placement());
        let found = || rig.legs();
        placement.map_or_else(found, |placement| placement.legs().collect())
    }

    /// Plays on as if the scenario had no foot placement.
    pub fn leave_feet_unplaced(&mut self) {
        self.is_unplaced = self.scenario.places_feet();
    }

    /// After root motion has taken the character away from `x`, keeps its height above the ground.
    pub(super) fn follow_ground(&mut self, x: f64) -> Result<()> {
        // A ragdoll that moves the character keeps it on the ground itself.
        let is_placed =
            self.ragdoll().is_some_and(|ragdoll| ragdoll.commands().placement.is_some());
        if is_placed || !self.crowd.graph().has_root_motion() {
            return Ok(());
        }
        let (ground, mut placement) = (&self.scenario.ground, self.crowd.placement(self.id)?);
        let [from, to] = [x, placement.position.x].map(|x| f64::from(ground.height(x as f32)));
        placement.position.y += to - from;
        self.crowd.set_placement(self.id, placement)
    }

    pub(super) fn apply_ik(&mut self, step: &Step) -> Result<()> {
        each("expressions", &step.expressions, |name, &value| {
            let expression = self.rig().constraints().find_expression(name)?;
            self.crowd.set_expression(self.id, expression, value)
        })?;
        given("gaze", &step.gaze, |target| {
            self.crowd.set_gaze(self.id, target.unwrap_or_default(), target.is_some().into())
        })?;
        let weight = if self.is_unplaced { Some(0.0) } else { step.foot_weight };
        given("foot_weight", &weight, |&weight| self.crowd.set_foot_weight(self.id, weight, 0.0))
    }
}

/// A scenario's character stands upright, so its rays go straight down.
fn cast(ground: &Ground, ray: &GroundRay) -> GroundHit {
    let point = ray.origin.with_y(ground.height(ray.origin.x));
    match (0.0..=ray.length).contains(&(ray.origin.y - point.y)) {
        true => GroundHit::new(point, Vec3::new(-ground.slope(point.x), 1.0, 0.0)),
        false => GroundHit::MISS,
    }
}
