//! The ground under a character that staggers, lies or gets up, and under its feet and hands.

use anim_core::portable::{Portable, PortableQuat, rotation_arc};
use anim_core::{Result, ensure};
use glam::{Quat, Vec3};

use super::{Ragdoll, RagdollState, toward};
use crate::Frame;
use crate::limits::MAX_QUANTITY;
use crate::stored::declared;

/// Lengths in metres on a human: how far a ray starts above what it looks for, and ends below it.
const RAY_ABOVE: f32 = 0.45;
const RAY_BELOW: f32 = 0.5;
/// The ray of a limp pelvis is short, so that one that hangs over an edge stands at the top.
const LYING_REACH: f32 = 0.9;
/// How fast a foot's ground moves to another step, in m/s, and turns to another slope, in 1/s.
const FOOTING_SPEED: f32 = 2.0;
const FOOTING_RATE: f32 = 12.0;
/// A surface whose normal has less Y than this is a wall, and its top counts as level.
const STEEPEST: f32 = 0.5;

/// A ray that goes straight down, in the world. It looks for what a character can stand on, and
/// must pass through ragdolls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GroundRay {
    /// Where it starts.
    pub origin: Vec3,
    /// In metres.
    pub length: f32,
}

/// The first thing that a [`GroundRay`] meets, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundHit {
    /// Where.
    pub point: Vec3,
    /// Out of the surface, of any length. Zero, or steeper than 60 degrees, counts as level.
    pub normal: Vec3,
}

declared!(GroundHit { point, normal });

impl Default for GroundHit {
    fn default() -> Self {
        Self::level(0.0)
    }
}

impl GroundHit {
    pub(super) fn level(height: f32) -> Self {
        Self { point: Vec3::Y * height, normal: Vec3::Y }
    }

    /// The height of its plane under a point.
    pub(super) fn height_at(&self, at: Vec3) -> f32 {
        let way = (at - self.point).with_y(0.0);
        self.point.y - self.normal.dot(way) / self.normal.y.max(STEEPEST)
    }

    /// Takes level ground to this.
    pub(super) fn tilt(&self) -> Quat {
        rotation_arc(Vec3::Y, self.normal.normalize_or(Vec3::Y))
    }
}

/// The ground under one foot or hand.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footing {
    /// What it stands on. This follows the hits at a bounded speed, so a stair's edge is no jump.
    pub plane: GroundHit,
    /// Under its two ends.
    heel: Option<GroundHit>,
    toe: Option<GroundHit>,
}

declared!(Footing { plane, heel, toe });

impl Footing {
    pub fn at(point: Vec3) -> Self {
        Self { plane: GroundHit { point, normal: Vec3::Y }, heel: None, toe: None }
    }
}

impl Ragdoll {
    /// The rays to answer with [`Self::set_ground`] before the next tick. There are none while the
    /// character simply follows its animation.
    pub fn ground_rays(&self) -> &[GroundRay] {
        &self.rays
    }

    /// Takes what each of [`Self::ground_rays`] met, or `None` for a miss. A ray that starts inside
    /// something is a miss. Without answers, the ground is taken as level.
    pub fn set_ground(&mut self, hits: &[Option<GroundHit>]) -> Result<()> {
        let (given, count) = (hits.len(), self.rays.len());
        ensure!(given == count, InvalidArgument, "{given} ground hits for {count} rays");
        for (index, hit) in hits.iter().enumerate() {
            let GroundHit { point, normal } = hit.unwrap_or_default();
            let is_sound = |vector: Vec3| vector.abs().cmple(Vec3::splat(MAX_QUANTITY)).all();
            ensure!(
                is_sound(point) && is_sound(normal),
                InvalidArgument,
                "ground hit {index} is not finite, or is past {MAX_QUANTITY:e}"
            );
        }
        let standable = |hit: &Option<GroundHit>| {
            let GroundHit { point, normal } = (*hit)?;
            let normal = normal.try_normalize().filter(|normal| normal.y >= STEEPEST);
            Some(GroundHit { point, normal: normal.unwrap_or(Vec3::Y) })
        };
        let Some((own, limbs)) = hits.split_first() else { return Ok(()) };
        self.data.ground = standable(own);
        for (footing, [heel, toe]) in self.data.footings.iter_mut().zip(limbs.as_chunks().0) {
            (footing.heel, footing.toe) = (standable(heel), standable(toe));
        }
        Ok(())
    }

    /// For a host that casts no rays: takes the height of level ground under the pelvis. With
    /// `None` the lowest point of the bodies serves.
    pub fn set_ground_height(&mut self, height: Option<f32>) -> Result<()> {
        let value = height.unwrap_or(0.0);
        ensure!(value.abs() <= MAX_QUANTITY, InvalidArgument, "the ground's height is {value}");
        self.data.ground = height.map(GroundHit::level);
        Ok(())
    }

    /// The height of the ground under it: as given while it is down, or else its own.
    pub(crate) fn ground_height(&self) -> f32 {
        let given = self.data.ground.filter(|_| self.data.state.is_limp());
        given.map_or(self.floor(), |ground| ground.height_at(self.data.bodies[0].frame.position))
    }

    /// The height of the ground that the animation stands on.
    pub(super) fn floor(&self) -> f32 {
        self.standing_place().position.y + self.rig.floor
    }

    /// Starts each limb's ground from where its end is, until rays have been answered.
    pub(super) fn reset_footings(&mut self) {
        let data = &mut self.data;
        for (footing, limb) in data.footings.iter_mut().zip(self.rig.limbs()) {
            let (body, frame) = (&self.rig.bodies()[limb.end], data.bodies[limb.end].frame);
            let lowest = body.shape.lowest(&(frame * body.shape_frame));
            *footing = Footing::at(frame.position.with_y(lowest));
        }
    }

    /// Moves each limb's ground towards the higher of the surfaces under its last target.
    pub(super) fn follow_ground(&mut self, dt: f32) {
        let around = self.data.ground.unwrap_or(GroundHit::level(self.floor()));
        for (footing, limb) in self.data.footings.iter_mut().zip(self.rig.limbs()) {
            let at = self.previous[limb.end].frame.position;
            let hits = [footing.heel, footing.toe].into_iter().flatten();
            let hit = hits.max_by(|a, b| a.height_at(at).total_cmp(&b.height_at(at)));
            let (hit, plane) = (hit.unwrap_or(around), footing.plane);
            let step = FOOTING_SPEED * self.rig.size * dt;
            footing.plane = GroundHit {
                point: at.with_y(toward(plane.height_at(at), hit.height_at(at), step)),
                normal: plane.normal.lerp(hit.normal, (FOOTING_RATE * dt).min(1.0)),
            };
        }
    }

    /// A foot with the place and the heading of `foot`, flat on the ground under it.
    pub(super) fn stand_on_ground(&self, leg: usize, foot: &Frame) -> Frame {
        let (limb, ground) = (&self.rig.legs[leg], self.data.footings[leg].plane);
        let normal = ground.normal.normalize_or(Vec3::Y);
        let up = foot
            .rotation
            .compose(self.rig.bodies()[limb.end].rest.rotation.conjugate())
            .rotate(Vec3::Y);
        let height = ground.height_at(foot.position) + limb.height / normal.y.max(STEEPEST);
        let flatten = rotation_arc(up.normalize_or(normal), normal);
        Frame::new(foot.position.with_y(height), flatten.compose(foot.rotation).normalized())
    }

    pub(super) fn command_rays(&mut self) {
        let (data, size) = (&self.data, self.rig.size);
        let pelvis = self.rig.bodies()[0].centre(&data.bodies[0].frame);
        if data.state.is_limp() {
            return self.rays.push(GroundRay { origin: pelvis, length: LYING_REACH * size });
        }
        if data.state == RagdollState::Normal && !self.is_catching_up() && data.stance.weight == 0.0
        {
            return;
        }
        let ray = |at: Vec3, ground: f32, top: f32| {
            let origin = at.with_y(top.max(ground + RAY_ABOVE * size));
            GroundRay { origin, length: origin.y - ground + RAY_BELOW * size }
        };
        self.rays.push(ray(self.standing_place().position, self.floor(), pelvis.y));
        let count = match data.state {
            RagdollState::GettingUp => data.footings.len(),
            _ => self.rig.legs.len(),
        };
        for (footing, limb) in data.footings.iter().zip(self.rig.limbs()).take(count) {
            let ends = limb.ends.map(|end| data.targets[limb.end].frame.transform_point(end));
            self.rays.extend(ends.map(|end| ray(end, footing.plane.height_at(end), end.y)));
        }
    }
}
