//! The velocity that a clip stands for, whether it travels or stays in place.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::heading::model;
use super::{RootMotionOptions, Split, Travel, Trunk, in_place};
use crate::Clip;
use crate::lanes::FloatMode;
use crate::matching::{leg_length, planted_velocity};

/// A clip that goes less than this share of the rig's size in a second does not get along.
const STILL_SPEED: f32 = 0.05;
/// A path within this share of the rig's size is no arc, but a step or a spin on the spot.
const ON_THE_SPOT: f64 = 0.25;
/// Hips that end more than this many leg lengths from where they began have made no cycle.
const SEAM: f32 = 0.12;

impl Clip {
    /// The mean velocity over the ground that the clip stands for: (x, z) per second, in the
    /// character's own frame. That of a cycle that stays in place is read from its planted feet,
    /// which samples the clip, so keep the result. Zero for a clip that stands.
    pub fn velocity(&self) -> Vec2 {
        let _mode = FloatMode::standard();
        let Split { trunk, travel, .. } = &*self.split_or_guess();
        let travelled =
            if travel.travels { self.travel_velocity(trunk, travel) } else { Vec2::ZERO };
        let gets_along = |velocity: &Vec2| velocity.length() > STILL_SPEED * self.skeleton.size();
        if gets_along(&travelled) {
            return travelled;
        }
        let planted = || self.feet_velocity(trunk, travel).filter(gets_along);
        self.travel_settings.velocity.or_else(planted).unwrap_or(travelled)
    }

    fn travel_velocity(&self, trunk: &Trunk, travel: &Travel) -> Vec2 {
        let frames = in_place::path(self, trunk, travel, RootMotionOptions::default());
        let (first, near) = (frames[0], ON_THE_SPOT * f64::from(self.skeleton.size()));
        let way: DVec3 =
            if frames.iter().all(|at| at.translation.distance(first.translation) < near) {
                first.to(frames[frames.len() - 1]).translation
            } else {
                frames.windows(2).map(|pair| pair[0].to(pair[1]).travel_along_arc()).sum()
            };
        Some((way / self.duration()).as_vec3().xz()).filter(|v| v.is_finite()).unwrap_or_default()
    }

    fn feet_velocity(&self, trunk: &Trunk, travel: &Travel) -> Option<Vec2> {
        let leg = leg_length(&self.skeleton, trunk.legs.first()?);
        let [start, end] = [0, self.timeline.frame_count() - 1]
            .map(|frame| model(self, trunk.hips(), frame).translation);
        (start.distance(end) < SEAM * leg).then(|| {
            let velocity = planted_velocity(self, &trunk.legs);
            Vec3::new(velocity.x, 0.0, velocity.y).rotate_y(-travel.heading).xz()
        })
    }
}
