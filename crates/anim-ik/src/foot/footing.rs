//! Where a planned foot goes once the pelvis has moved. A leg that falls short lifts its heel, and
//! then its foot; it never drags the foot or the pelvis.

use super::shape::{LegPose, LegShape, ramp, tilt_of};
use super::state::LegState;
use crate::geometry::{Quaternion, Real, Vector};

/// The heights of the animated heel, in metres, between which it becomes free to lift further.
const HEEL_HEIGHTS: [f32; 2] = [0.01, 0.04];
/// The furthest that a heel lifts, as a share of the way to pointing the foot from the hip.
const HEEL_LIFT: f32 = 0.7;
/// The sine of the widest angle from the vertical at which a leg that falls short stays.
const WIDEST: f32 = 0.9;
/// Metres by which the animation may have the ball below its floor.
const SINK: f32 = 0.01;

/// In model space.
#[derive(Clone, Copy)]
pub(super) struct Footing<T> {
    pub ankle: Vector<T>,
    /// From the ankle to the ball.
    pub sole: Vector<T>,
    /// From the animated foot to the placed one.
    pub turn: Quaternion<T>,
    /// Of the ground.
    pub normal: Vector<T>,
    pub weight: T,
    /// The share of the way to pointing from the hip that the foot may turn about its ball.
    freedom: T,
}

impl<T: Real> Footing<T> {
    /// On its ground, wherever the hip is. `weight` is the animation's.
    #[inline(always)]
    pub fn new(
        shape: &LegShape,
        state: &LegState<T>,
        pose: &LegPose<T>,
        weight: T,
        scale: f32,
    ) -> Self {
        let weight = state.engaged.at_most(weight).within(0.0, 1.0);
        let lean = state.lean * weight;
        let (turn, cosine) =
            (tilt_of(shape.lean(state.lean) * weight), lean.length_squared().complement().sqrt());
        let sole = turn.apply(pose.sole);
        // The ball keeps its animated height, measured along the normal.
        let ball = pose.ankle.y + pose.sole.y;
        let ball = ball + (-ball - SINK * scale).positive_part() * weight;
        let ankle = pose.ankle + (state.held + state.shift) * weight;
        let ankle = ankle.with_y(state.rise + ball / cosine - sole.y);
        let heel = pose.ankle.y - state.lowest_ankle;
        let freedom = ramp(heel, HEEL_HEIGHTS[0] * scale, HEEL_HEIGHTS[1] * scale) * HEEL_LIFT;
        Self { ankle, sole, turn, normal: lean.with_y(cosine), weight, freedom }
    }

    /// The sole when the heel has lifted by this share of what it may.
    #[inline(always)]
    fn lifted_sole(&self, hip: Vector<T>, share: T) -> Vector<T> {
        let (length, down) = (self.sole.length(), self.ankle + self.sole - hip);
        let pointed = down * (length / down.length());
        let between = self.sole + (pointed - self.sole) * (self.freedom * share);
        between.normalize_or(self.sole) * length
    }

    /// How far a hip must sink for the leg to reach with its heel lifted; negative if it has room.
    #[inline(always)]
    pub fn shortfall(&self, hip: Vector<T>, reach: T) -> T {
        let span = hip - (self.ankle + self.sole - self.lifted_sole(hip, reach.constant(1.0)));
        span.y - (reach * reach - span.horizontal().length_squared()).positive_part().sqrt()
    }

    /// Brings the ankle within reach of the hip. Returns how far that has raised the ball.
    #[inline(always)]
    pub fn reach_from(&mut self, hip: Vector<T>, pose: &LegPose<T>) -> T {
        let (ball, distance) = (self.ankle + self.sole, (hip - self.ankle).length());
        let is_short = (pose.reach * 1.00001).less(distance);
        if !T::any(is_short) {
            return distance.constant(0.0);
        }
        let gain = distance - (hip - ball + self.lifted_sole(hip, distance.constant(1.0))).length();
        let lifts = is_short & (pose.reach * 1e-4).less(gain);
        // The first part of the lift gains the most, and the last nothing.
        let wanted = ((distance - pose.reach) / gain).within(0.0, 2.0);
        let sole = self.lifted_sole(hip, wanted - wanted * wanted * 0.25);
        let lift = Quaternion::arc(self.sole.normalize_or(sole), sole.normalize_or(sole));
        self.turn = Quaternion::select(lifts, lift * self.turn, self.turn);
        self.sole = Vector::select(lifts, sole, self.sole);

        // The knee straightens ever more slowly, and the foot rises by the rest.
        let span = hip - (ball - self.sole);
        let (excess, room) =
            ((span.length() - pose.reach).positive_part(), pose.limit - pose.reach);
        let length = pose.reach + (excess * room / (excess + room)).zero_unless(room.above(0.0));
        let widest = (pose.hip - pose.ankle).horizontal().length().at_least(length * WIDEST);
        let widest = widest.at_least(span.horizontal().length() * length / span.length());
        let level = span.horizontal().clamp_length(widest);
        let height =
            (length * length - level.length_squared()).positive_part().sqrt().at_most(span.y);
        let span = Vector::select(excess.above(0.0), level.with_y(height), span);
        self.ankle = Vector::select(is_short, hip - span, self.ankle);
        (self.ankle.y + self.sole.y - ball.y).zero_unless(is_short)
    }
}
