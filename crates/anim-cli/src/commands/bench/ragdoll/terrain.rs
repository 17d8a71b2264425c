//! The grounds that a ragdoll is knocked down on. Each rises along X, through the origin.

use anim_core::Result;
use anim_physics::{Frame, RagdollRig};
use anim_rapier::rapier3d::prelude::PhysicsWorld;
use anim_rapier::scenery;
use glam::{Quat, Vec3};

/// In metres for a human: a stair's tread and riser, and how far the ground reaches.
const TREAD: f32 = 0.3;
const RISER: f32 = 0.17;
const REACH: f32 = 24.0;

#[derive(Clone, Copy)]
pub enum Terrain {
    Level,
    /// In degrees.
    Slope(f32),
    Stairs,
}

impl Terrain {
    pub fn name(self) -> String {
        match self {
            Self::Level => "level".into(),
            Self::Slope(degrees) => format!("{degrees}° slope"),
            Self::Stairs => "stairs".into(),
        }
    }

    /// For a rig of this size over a human's.
    pub fn height(self, x: f32, size: f32) -> f32 {
        match self {
            Self::Level => 0.0,
            Self::Slope(degrees) => x * libm::tanf(degrees.to_radians()),
            Self::Stairs => (x / (TREAD * size)).round() * RISER * size,
        }
    }

    /// Rapier's defaults, and this ground.
    pub fn world(self, rig: &RagdollRig, dt: f32) -> Result<PhysicsWorld> {
        let (mut world, size) = (PhysicsWorld::new(), rig.size());
        world.integration_parameters.dt = dt;
        world.integration_parameters.length_unit = size;
        let mut add = |top: Frame, length: f32| {
            let centre = top * Frame::new(Vec3::NEG_Y * size, Quat::IDENTITY);
            scenery::add_box(&mut world, centre, Vec3::new(length / 2.0, 1.0, REACH / 2.0) * size)
        };
        match self {
            Self::Level => drop(scenery::add_floor(&mut world, 0.0)?),
            Self::Slope(degrees) => {
                add(Frame::new(Vec3::ZERO, Quat::from_rotation_z(degrees.to_radians())), REACH)?;
            }
            Self::Stairs => {
                let count = (REACH / TREAD / 2.0) as i16;
                for step in (-count..=count).map(f32::from) {
                    let top = Vec3::new(TREAD, RISER, 0.0) * step * size;
                    add(Frame::new(top, Quat::IDENTITY), TREAD)?;
                }
            }
        }
        Ok(world)
    }
}
