//! A velocity or a direction over the ground.

use anim_core::glam::{DVec3, Vec2, Vec3Swizzles};
use anim_core::portable::PortableQuat;

use crate::bake::baked;
use crate::decide::Context;
use crate::expr::Scalar;

/// Components are cut off here, so that their squares stay finite.
const LARGEST: f64 = 1e6;

baked! {
    pub struct Direction {
        /// Zero if the field is absent.
        pub parts: [Scalar; 3],
        pub is_global: bool,
    }
}

impl Direction {
    /// Its (x, z) in the character's space.
    #[inline(always)]
    pub(crate) fn level(&self, cx: &Context<'_>) -> Vec2 {
        let [x, y, z] = &self.parts;
        let given = DVec3::new(x.get(cx.values), y.get(cx.values), z.get(cx.values));
        if given == DVec3::ZERO {
            return Vec2::ZERO;
        }
        let given = given.clamp(DVec3::splat(-LARGEST), DVec3::splat(LARGEST)).as_vec3();
        if self.is_global {
            cx.placement.rotation.conjugate().rotate(given).xz() / cx.placement.scale
        } else {
            given.xz()
        }
    }
}
