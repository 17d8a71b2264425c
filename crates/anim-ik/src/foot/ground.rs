//! The questions that feet ask of the host's world, and its answers.

use anim_core::glam::Vec3;
use bytemuck::{Pod, Zeroable};

/// A ray from above a foot, in global space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct GroundRay {
    /// Who asks, so that the host can leave that character's own colliders out.
    pub character: u64,
    /// Which of its legs.
    pub leg: u32,
    /// Where it starts.
    pub origin: Vec3,
    /// The character's down, of unit length.
    pub direction: Vec3,
    /// In metres.
    pub length: f32,
}

/// The first thing that a ray meets, in global space. All zeros is a miss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct GroundHit {
    /// 0 for a miss. A hit with a number that is not finite counts as one too.
    pub is_hit: u32,
    /// Where.
    pub point: Vec3,
    /// Out of the surface, of any length. Zero, or steeper than 60 degrees, counts as level.
    pub normal: Vec3,
    /// Of the surface at that point, in metres per second: zero but on a moving base.
    pub velocity: Vec3,
}

anim_core::fields!(GroundRay { origin, direction, length });
anim_core::fields!(GroundHit { is_hit, point, normal, velocity });

impl GroundHit {
    /// No ground.
    pub const MISS: Self =
        Self { is_hit: 0, point: Vec3::ZERO, normal: Vec3::ZERO, velocity: Vec3::ZERO };

    /// Ground that stands still.
    pub fn new(point: Vec3, normal: Vec3) -> Self {
        Self { is_hit: 1, point, normal, velocity: Vec3::ZERO }
    }
}

/// Who answers the rays. The function gets a batch of rays and as many hits, all misses, to fill in.
#[non_exhaustive]
pub enum Ground<'a> {
    /// It answers the rays that it is given.
    Now(&'a mut dyn FnMut(&[GroundRay], &mut [GroundHit])),
    /// It keeps the rays for later, and answers those that the same legs cast one update before.
    Late(&'a mut dyn FnMut(&[GroundRay], &mut [GroundHit])),
}
