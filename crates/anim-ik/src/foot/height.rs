//! From what the rays found to a foot's height and tilt.
//!
//! A leg casts one ray an update, in turn under its ankle and ahead of its toes, and remembers
//! the other answer. Standing on the higher of the two keeps heels and toes out of a stair.

use anim_core::glam::Vec3;

use super::leg::{Footing, Stance};
use super::motion::Motion;
use super::state::{LegState, Probe};
use super::{FootConfig, FootPlacement, pelvis};
use crate::geometry::{Real, Rotor, Vector};

/// The cosine of the steepest ground that is a slope. Anything steeper is the face of a step.
const STEEPEST: f32 = 0.5;

impl<T: Real> Probe<T> {
    /// From a hit in global space.
    #[inline(always)]
    pub fn new(motion: &Motion<T>, is_hit: T::Mask, point: Vector<T>, normal: Vector<T>) -> Self {
        let up = Vector::constant(point.x, Vec3::Y);
        let point = motion.to_model.apply(point - motion.world.origin);
        let is_hit = is_hit & point.is_finite() & normal.is_finite();
        let normal = motion.world.basis().apply_transposed(normal).unit_or(up);
        let normal = Vector::pick(normal.y.above(STEEPEST), normal, up);
        Self { point: point.zero_unless(is_hit), normal: normal.zero_unless(is_hit) }
    }

    /// The same ground one update later.
    #[inline(always)]
    pub fn carried(&self, motion: &Motion<T>, shift: Vector<T>) -> Self {
        let point = (motion.carry(self.point) + shift).zero_unless(self.is_hit());
        Self { point, normal: motion.turn.apply(self.normal) }
    }

    #[inline(always)]
    pub fn pick(mask: T::Mask, yes: &Self, no: &Self) -> Self {
        let point = Vector::pick(mask, yes.point, no.point);
        Self { point, normal: Vector::pick(mask, yes.normal, no.normal) }
    }

    #[inline(always)]
    pub fn is_hit(&self) -> T::Mask {
        self.normal.y.above(0.1)
    }

    /// Of its plane, at a place. `secant` is `1 / normal.y`.
    #[inline(always)]
    fn height(&self, place: Vector<T>, secant: T) -> T {
        let (away, normal) = (place - self.point, self.normal);
        self.point.y - (away.x * normal.x + away.z * normal.z) * secant
    }
}

/// The shortest turn from up to the direction that has this level part.
#[inline(always)]
pub(super) fn tilt_of<T: Real>(lean: Vector<T>) -> Rotor<T> {
    let cosine = lean.square().complement().positive_part().root();
    Rotor { v: Vector::new(lean.z, cosine.constant(0.0), -lean.x), w: cosine + 1.0 }.unit()
}

/// The ground under a foot, by both of its leg's rays.
pub(super) struct Support<T: Real> {
    /// These two are under the ankle, and then ahead.
    secants: [T; 2],
    heights: [T; 2],
    has_ahead: T::Mask,
    has_ground: T::Mask,
    normal: Vector<T>,
}

impl<T: Real> Support<T> {
    #[inline(always)]
    pub fn find(config: &FootConfig, state: &LegState<T>, stance: &Stance<T>) -> Self {
        let (LegState { under, ahead, .. }, ankle) = (state, stance.ankle + state.held);
        let secants = [under.normal.y.inverse(), ahead.normal.y.inverse()];
        let under_height = under.height(ankle, secants[0]);
        // Not above the hit, or a ramp down ahead would lift the foot by its plane carried back.
        let ahead_height = ahead.height(state.ball + state.held, secants[1]).at_most(ahead.point.y);
        let is_walled = under.is_hit() & under_height.above(config.max_step_up);
        let has_ahead = ahead.is_hit() & !ahead_height.above(config.max_step_up);

        let middle = ankle + stance.sole * ankle.x.constant(0.5);
        let ahead_middle = ahead.height(middle, secants[1]).at_most(ahead.point.y);
        let is_on_ahead =
            has_ahead & (!under.is_hit() | under.height(middle, secants[0]).less(ahead_middle));
        let normal = Vector::pick(is_on_ahead, ahead.normal, under.normal);
        let has_ground = !is_walled & (under.is_hit() | has_ahead);
        Self { secants, heights: [under_height, ahead_height], has_ahead, has_ground, normal }
    }

    /// Where the foot of a settled leg goes. `weight` is the animation's.
    #[inline(always)]
    pub fn footing(&self, state: &LegState<T>, stance: &Stance<T>, weight: T) -> Footing<T> {
        let (weight, up) = (state.engaged.at_most(weight), Vector::constant(weight, Vec3::Y));
        Footing {
            ankle: (stance.ankle + state.held * weight).with_y(stance.ankle.y + state.rise),
            tilt: tilt_of(state.lean * weight),
            normal: (up + (self.normal - up).zero_unless(self.has_ground) * weight).unit_or(up),
            weight,
        }
    }
}

/// Advances the leg's gate, tilt and rise. `shift` is how far the ground has moved, `stride` how
/// far the animation has moved the foot, and `snaps` says that there is no past to ease from.
#[inline(always)]
pub(super) fn settle<T: Real>(
    placement: &FootPlacement,
    motion: &Motion<T>,
    state: &mut LegState<T>,
    (stance, support): (&Stance<T>, &Support<T>),
    [shift, stride]: [Vector<T>; 2],
    snaps: T::Mask,
) {
    let (config, dt, under) = (&placement.config, motion.dt, state.under);
    let Support { secants, heights: [under_height, ahead_height], has_ahead, has_ground, normal } =
        *support;
    let ankle = stance.ankle + state.held;
    let lean = motion.turn.apply(state.lean).level();
    let wanted_lean = normal.level().no_longer_than(dt.constant(placement.max_lean));
    let eased = lean + (wanted_lean - lean).no_longer_than(dt * config.max_tilt_speed);
    state.lean = Vector::pick(has_ground, Vector::pick(snaps, wanted_lean, eased), lean);

    // Ankle and ball each keep their animated height, measured along the normal.
    let for_ankle = under_height + ankle.y * secants[0] - ankle.y;
    let ball_height = ahead_height + (ankle.y + stance.sole.y) * secants[1];
    let for_ball = ball_height - tilt_of(state.lean).apply(stance.sole).y - ankle.y;
    let wanted =
        T::pick(has_ahead & (!under.is_hit() | for_ankle.less(for_ball)), for_ball, for_ankle);
    let drop = pelvis::drop_for(stance.hip, ankle.with_y(ankle.y + wanted), stance.reach);
    let is_reachable =
        has_ground & drop.below(config.max_pelvis_drop) & wanted.magnitude().below(f32::INFINITY);
    let descent = motion.stair.positive_part();
    state.wanted = T::pick(is_reachable, wanted, state.wanted + descent);

    let was_engaged = !snaps & (state.engaged.above(0.0) | state.rise.magnitude().above(0.0));
    let goal = dt.constant(1.0).zero_unless(is_reachable);
    let ramped = state.engaged.toward(goal, dt * (1.0 / config.engage_time.at_least(1e-6)));
    state.engaged = T::pick(snaps, goal, ramped);
    let weight = state.engaged.at_most(motion.weight);

    // Neither riding with the character nor staying on the ground while it climbs is a pop, and
    // neither is following a slope. Only what goes beyond those is limited.
    let along_slope = (normal.level().dot(stride) / normal.y).magnitude().zero_unless(has_ground);
    let (step, stay) = (dt * config.max_foot_speed + along_slope, motion.back.y + shift.y);
    let stay = (stay * weight).zero_unless(is_reachable);
    // But a foot does not ride down a stair, which is a jump of the character alone.
    let lowest = state.rise - (-stay).positive_part() + descent * weight;
    let highest = (state.rise + stay.positive_part()).at_least(lowest);
    let rise = state.wanted * weight;
    state.rise = T::pick(was_engaged, rise.at_least(lowest - step).at_most(highest + step), rise);
}
