//! Holds a planted foot still on the ground.

use super::FootConfig;
use super::leg::Stance;
use super::motion::Motion;
use super::state::LegState;
use crate::geometry::{Real, Vector};

/// A foot higher than this share of the leg's length is not planted.
const PLANT_HEIGHT: f32 = 0.25;
/// The shares of the character's own speed that stand in for the plant and lift speeds when they
/// are more, so that a clip which is played too slowly or too quickly still locks.
const SPEED_SHARES: [f32; 2] = [0.4, 0.7];

/// Updates what the lock holds back. `ball` is the tilted ball of the foot, `shift` how far the
/// ground has moved, and `contact` the animation's word on it, or negative if it has none.
///
/// Returns how far the foot has moved over the ground, or zero if it is planted.
#[inline(always)]
pub(super) fn hold<T: Real>(
    config: &FootConfig,
    motion: &Motion<T>,
    state: &mut LegState<T>,
    (stance, length): (&Stance<T>, f32),
    [ball, shift]: [Vector<T>; 2],
    contact: T,
) -> Vector<T> {
    // The stiller of ankle and ball is the one held, so the foot rolls from heel to toe.
    let ankle_slip = (stance.ankle - motion.carry(state.ankle) - shift).level();
    let ball_slip = (ball - motion.carry(state.ball) - shift).level();
    let slip = Vector::pick(ball_slip.square().less(ankle_slip.square()), ball_slip, ankle_slip);

    let (distance, travel) = (slip.length(), (motion.back + shift).level().length());
    let is_low = stance.ankle.y.at_most(ball.y).below(PLANT_HEIGHT * length);
    let is_stepping = motion.still_square.less((stance.ankle - state.ankle).level().square());
    let was_planted = state.planted.above(0.0);
    let plant = (motion.dt * config.plant_speed).at_least(travel * SPEED_SHARES[0]);
    let lift = (motion.dt * config.lift_speed).at_least(travel * SPEED_SHARES[1]);
    // A walk on the spot is not locked, and feet that stand go wherever the character is put.
    let is_walking = is_stepping & motion.is_travelling(shift);
    let looks_planted = is_low
        & !T::pick(was_planted, lift, plant).less(distance)
        & (is_walking | (was_planted & !is_stepping));
    let is_told = contact.above(-0.5);
    let is_planted = (is_told & contact.above(0.5)) | (!is_told & looks_planted);

    let held = motion.turn.apply(state.held).level();
    let pinned = held - slip.zero_unless(is_told | is_walking);
    let pinned = pinned.no_longer_than(distance.constant(config.max_lock_distance));
    // The series of 2^(dt / half-life), whose inverse is in 0..=1 for any step.
    let x = motion.dt * (std::f32::consts::LN_2 / config.catch_up_half_life.at_least(1e-6));
    let freed = held * ((x * 0.5 + 1.0) * x + 1.0).inverse();
    let freed = freed.zero_unless(freed.square().above(1e-10 * length * length));
    state.held = Vector::pick(is_planted, pinned, freed);
    state.planted = distance.constant(1.0).zero_unless(is_planted);
    ankle_slip.zero_unless(!is_planted & is_stepping)
}
