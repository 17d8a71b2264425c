//! Takes one leg's rays from lanes to the host, and its answers back.

use anim_core::glam::Vec3;
use anim_core::lanes::{self, LANES, Lanes, Row, f32x8};
use arrayvec::ArrayVec;

use super::scan::{Hit, Rays};
use super::tile::Walkers;
use super::{FootConfig, Ground, GroundHit, GroundRay};
use crate::geometry::{Basis, Mask, Real, Vector, split};

/// How a tile's model spaces lie in the space of the rays.
pub(super) struct RaySpace<T> {
    basis: Basis<T>,
    /// The sum of these two is the character's position.
    origin: Vector<T>,
    fine: Vector<T>,
    down: Vector<T>,
    length: T,
    /// In model space, the distance under which two rays may round to one place.
    pub precision: T,
}

impl<L: Lanes> RaySpace<f32x8<L>> {
    #[inline(always)]
    pub fn new(config: &FootConfig, tile: &Walkers<L>, basis: Basis<f32x8<L>>) -> Self {
        let [x, y, z, fine_x, fine_y, fine_z] = tile.gather(
            #[inline(always)]
            |_, walker| {
                let position = walker.world.translation.as_dvec3() - walker.ground_origin;
                let [origin, fine] = split(position + walker.fine.as_dvec3());
                [origin.x, origin.y, origin.z, fine.x, fine.y, fine.z]
            },
        );
        let (up, reach) = (basis.0[1], config.max_step_up + config.max_pelvis_drop);
        let (scale, inverse) = (up.length(), up.length().inverse());
        Self {
            basis,
            origin: Vector::new(x, y, z),
            fine: Vector::new(fine_x, fine_y, fine_z),
            down: -up * inverse,
            length: scale * (reach + 2.0 * config.ray_margin),
            precision: (x.abs() + z.abs()) * inverse * (3.0 * f32::EPSILON),
        }
    }
}

pub(super) struct LegRays<'a, 't, 'w, 'p, 'g, L: Lanes> {
    pub tile: &'a Walkers<'t, 'w, 'p, L>,
    pub ground: &'a mut Ground<'g>,
    pub space: &'a RaySpace<f32x8<L>>,
    pub to_model: &'a Basis<f32x8<L>>,
    pub leg: u32,
}

impl<L: Lanes> Rays<f32x8<L>> for LegRays<'_, '_, '_, '_, '_, L> {
    #[inline(always)]
    fn is_late(&self) -> bool {
        matches!(self.ground, Ground::Late(_))
    }

    #[inline(always)]
    fn cast(&mut self, start: Vector<f32x8<L>>, mask: Mask<L>) -> Hit<f32x8<L>> {
        let RaySpace { basis, origin, fine, down, length, .. } = self.space;
        let start = *origin + (basis.apply(start) + *fine);
        let flag = length.constant(1.0).zero_unless(mask & start.is_finite() & down.is_finite());
        let mut rows = [Row::ZERO; 8];
        lanes::store([start.x, start.y, start.z, down.x, down.y, down.z, *length, flag], &mut rows);
        let (mut rays, mut slots) = (ArrayVec::<GroundRay, LANES>::new(), [usize::MAX; LANES]);
        for (lane, walker) in self.tile.members.iter().take(LANES).enumerate() {
            let [x, y, z, dx, dy, dz, length, flag] = anim_core::each!(8, row => rows[row].0[lane]);
            if flag > 0.0 {
                slots[lane] = rays.len();
                let (origin, direction) = (Vec3::new(x, y, z), Vec3::new(dx, dy, dz));
                rays.push(GroundRay {
                    character: walker.id,
                    leg: self.leg,
                    origin,
                    direction,
                    length,
                });
            }
        }

        let mut hits = [GroundHit::MISS; LANES];
        let (Ground::Now(cast) | Ground::Late(cast)) = self.ground;
        if !rays.is_empty() {
            cast(&rays, &mut hits[..rays.len()]);
        }

        let [flag, px, py, pz, nx, ny, nz, vx, vy, vz] = self.tile.gather(
            #[inline(always)]
            |lane, _| {
                let hit = hits.get(slots[lane]).unwrap_or(&GroundHit::MISS);
                let (p, n, v) = (hit.point, hit.normal, hit.velocity);
                [f32::from(hit.is_hit != 0), p.x, p.y, p.z, n.x, n.y, n.z, v.x, v.y, v.z]
            },
        );
        Hit {
            is_hit: flag.above(0.0),
            point: self.to_model.apply(Vector::new(px, py, pz) - *origin - *fine),
            normal: basis.apply_transposed(Vector::new(nx, ny, nz)),
            velocity: self.to_model.apply(Vector::new(vx, vy, vz)),
        }
    }
}
