//! The physics stage of an update.

use anim_core::kernels::{self, Input};
use anim_core::lanes::LANES;
use anim_core::{BonePose, Simd, Transform};
use anim_graph::Placement;
use anim_graph::eval::Evaluator;
use arrayvec::ArrayVec;

use super::{Blend, Physical};
use crate::block::Block;

const CHECKED: &str = "the skeleton was checked when physics was attached";

/// Lets time pass for the row that `graph` has just advanced.
#[inline]
pub(crate) fn begin_row(block: &mut Block, row: usize, dt: f64, graph: &Evaluator) {
    if !block.physics.is_empty() {
        pass_time(block, row, dt, graph.inertialization());
    }
}

/// `switch` is the half-life of any transition that has just begun.
#[inline(never)]
fn pass_time(block: &mut Block, row: usize, dt: f64, switch: Option<f64>) {
    let Some(physical) = block.physics.get_mut(row) else { return };
    let control = &block.controls[row];
    if control.is_paused {
        return physical.ragdoll.iter_mut().for_each(|ragdoll| ragdoll.pause());
    }
    let is_driven = physical.is_driven();
    if let Some(blend) = &mut physical.blend {
        switch.into_iter().for_each(|half_life| blend.switch(half_life));
        blend.advance(dt * control.speed);
    }
    physical.blend.take_if(|blend| !is_driven && !blend.is_fading());
    if let Some(ragdoll) = physical.ragdoll.as_mut().filter(|ragdoll| !ragdoll.needs_pose()) {
        ragdoll.rest(dt.abs() as f32).expect("an update checks its dt");
    }
    if physical.is_unused() {
        block.physics.put(row, None);
    }
}

/// Drives the tile's ragdolls, and blends physics into its poses. In the first half of a split
/// update, the characters that physics drives leave the tile instead.
#[inline(never)]
pub(crate) fn run_tile(
    block: &mut Block,
    (poses, rows): (&mut [BonePose; LANES], &mut ArrayVec<usize, LANES>),
    simd: Simd,
    dt: f64,
    is_split: bool,
) {
    for (index, row) in std::mem::take(rows).into_iter().enumerate() {
        let pose = &mut poses[index];
        match block.physics.get_mut(row) {
            None => {}
            Some(physical) if block.controls[row].is_paused => {
                if let Some(blend) = &mut physical.blend {
                    kernels::copy(simd, pose, Input::pose(blend.shown()));
                    blend.is_waiting = false;
                }
            }
            Some(physical) => {
                let is_driven = physical.is_driven();
                physical.drive(simd, pose, &mut block.placements[row], dt);
                if let Some(blend) = &mut physical.blend {
                    blend.is_waiting = is_split && is_driven;
                    if blend.is_waiting {
                        continue;
                    }
                }
                physical.show(simd, pose);
            }
        }
        poses.swap(index, rows.len());
        rows.push(row);
    }
}

impl Physical {
    /// Makes `pose` the animated one, and gives a ragdoll its commands.
    fn drive(&mut self, simd: Simd, pose: &mut BonePose, placement: &mut Placement, dt: f64) {
        if self.is_driven() {
            self.blend.get_or_insert_with(|| Blend::new(pose));
        }
        let Some(blend) = &mut self.blend else { return };
        blend.record(simd, pose);
        let Some(ragdoll) = self.ragdoll.as_mut().filter(|ragdoll| ragdoll.needs_pose()) else {
            return;
        };
        // A physics engine has one clock, which runs forward whatever the character's speed.
        if ragdoll.drive(dt.abs() as f32, pose, &world(placement)).is_err() {
            // Root motion has taken it past the edge of the world.
            ragdoll.pause();
        }
        if let Some(place) = ragdoll.commands().placement {
            (placement.position, placement.rotation) = (place.position.as_dvec3(), place.rotation);
            // The last pose is in another space, so it gives no velocity.
            blend.earlier.is_history = false;
        }
    }

    /// Turns the animated pose into the one that is shown: the ragdoll, and over it the host's.
    pub(super) fn show(&mut self, simd: Simd, pose: &mut BonePose) {
        let Some(blend) = &mut self.blend else { return };
        let ragdoll = self.ragdoll.as_ref().filter(|ragdoll| ragdoll.display_weight() > 0.0);
        if let Some(ragdoll) = ragdoll {
            ragdoll.write_pose(&mut blend.bodies).expect(CHECKED);
            blend.bodies.blend_into(pose).expect(CHECKED);
        }
        if let Some(physics) = &mut self.pose {
            physics.blend_into(pose).expect(CHECKED);
        }
        kernels::copy(simd, &mut blend.last.shown, Input::pose(pose));
        blend.last.is_history = !self.skips_history
            && ragdoll.map_or(self.pose.is_some(), |ragdoll| ragdoll.feeds_history());
        blend.is_waiting = false;
    }
}

fn world(placement: &Placement) -> Transform {
    Transform {
        translation: placement.position.as_vec3(),
        rotation: placement.rotation,
        scale: anim_core::glam::Vec3::splat(placement.scale),
    }
}
