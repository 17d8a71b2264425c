//! How the character moved since its last update, seen from where it is now.

use super::FootConfig;
use super::state::Placement;
use crate::geometry::{Basis, Real, Vector};

/// Metres that a character may move in one update, on top of what this speed gives in metres per
/// second. Any further is a teleport.
const TELEPORT: [f32; 2] = [1.0, 30.0];
/// In metres per second. Slower than this is standing.
const STANDING_SPEED: f32 = 0.1;

pub(super) struct Motion<T: Real> {
    pub dt: T,
    /// The animation weight, ramped.
    pub weight: T,
    pub world: Placement<T>,
    /// From global directions to model ones.
    pub to_model: Basis<T>,
    /// From the last update's model directions to this one's.
    pub turn: Basis<T>,
    /// Where the character's origin was.
    pub back: Vector<T>,
    /// It has no past: it is new, or was teleported.
    pub is_new: T::Mask,
    /// The squared distance that something standing may move in this update.
    pub still_square: T,
    /// How far its origin jumped down at a stair, or up if negative.
    pub stair: T,
}

impl<T: Real> Motion<T> {
    #[inline(always)]
    pub fn new(
        config: &FootConfig,
        [was, world]: [Placement<T>; 2],
        age: T,
        dt: T,
        weight: T,
    ) -> Self {
        let to_model = world.basis().inverse();
        let back = to_model.apply(was.origin - world.origin);
        let far = (dt * TELEPORT[1] + TELEPORT[0]) * config.scale;
        let is_new = !(age.above(0.0) & back.square().less(far * far));
        let still = dt * (STANDING_SPEED * config.scale);
        let turn = to_model.after(&was.basis());
        let (still_square, stair) = (still * still, dt.constant(0.0));
        Self { dt, weight, world, to_model, turn, back, is_new, still_square, stair }
    }

    /// Sets `stair`, on ground of this velocity. Returns 1 if the character rose or fell steeply:
    /// once is a stair, and for longer is a jump or a fall.
    #[inline(always)]
    pub fn find_stair(&mut self, config: &FootConfig, velocity: Vector<T>, was_steep: T) -> T {
        let moved = self.back + self.ground_shift(velocity);
        let gentle = moved.level().length() + self.dt * config.max_foot_speed;
        let is_steep = !self.is_new & gentle.less(moved.y.magnitude());
        let is_stair =
            is_steep & was_steep.below(0.5) & moved.y.magnitude().below(config.max_step_up);
        self.stair = moved.y.zero_unless(is_stair);
        was_steep.constant(1.0).zero_unless(is_steep)
    }

    /// Where a point of the last update's model space is now, had it stood still in the world.
    #[inline(always)]
    pub fn carry(&self, point: Vector<T>) -> Vector<T> {
        self.back + self.turn.apply(point)
    }

    /// How far ground of this velocity has moved. A character that went straight up or down is
    /// taken to be on a lift, whether or not the host says so.
    #[inline(always)]
    pub fn ground_shift(&self, velocity: Vector<T>) -> Vector<T> {
        let shift = velocity * self.dt;
        shift.with_y(T::pick(self.is_travelling(shift), shift.y, -self.back.y))
    }

    /// Whether it moved over ground that itself moved by `shift`.
    #[inline(always)]
    pub fn is_travelling(&self, shift: Vector<T>) -> T::Mask {
        self.still_square.less((self.back + shift).level().square())
    }
}
