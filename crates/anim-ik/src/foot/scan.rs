//! Where a leg casts its rays.
//!
//! A standing leg casts under its ankle and its toes in turn. A walking one extends its profile
//! ahead of the body, else halves the widest gap that hides an edge, else checks under the foot.

use super::FootConfig;
use super::motion::Motion;
use super::profile::{Gap, Line, MAX_SAMPLES, PIT, Profile, Sample};
use super::shape::Footprint;
use super::state::LegState;
use crate::geometry::{Real, Vector, inlined};
use crate::limits::MAX_RAYS;

/// Between the rays that scout ahead, in metres: less than the tread of a stair.
const SPACING: f32 = 0.25;
/// How closely an edge is found, in metres.
const RESOLUTION: f32 = 0.01;
/// The ground within this many metres of a change is scanned again.
const DOUBT: f32 = 0.08;
/// The cosine of the steepest ground that is a slope. Anything steeper is the face of a step.
const STEEPEST: f32 = 0.5;
/// The steepest that rays follow the ground up or down ahead of the body, as a rise per unit.
const CLIMB: f32 = 0.9;

/// What a ray met, in model space.
pub(super) struct Hit<T: Real> {
    pub is_hit: T::Mask,
    pub point: Vector<T>,
    pub normal: Vector<T>,
    pub velocity: Vector<T>,
}

/// The host's world, as one leg sees it.
pub(super) trait Rays<T: Real> {
    /// Whether an answer is to the ray of the update before.
    fn is_late(&self) -> bool;
    /// Casts down from a point of model space, in the lanes of `mask`.
    fn cast(&mut self, origin: Vector<T>, mask: T::Mask) -> Hit<T>;
}

/// The places of a leg's line that matter to its scan.
pub(super) struct Range<T> {
    pub foot: Footprint<T>,
    pub hip: T,
    /// Ground outside these is of no use.
    pub behind: T,
    pub horizon: T,
}

/// A ray to cast.
struct Question<T: Real> {
    along: T,
    /// It tells something new, and so is worth a ray beyond the leg's first.
    is_new: T::Mask,
}

/// Casts the leg's rays of this update, and adds what they find to its profile.
#[inline(always)]
pub(super) fn scan<T: Real>(
    config: &FootConfig,
    motion: &Motion<T>,
    (state, profile): (&mut LegState<T>, &mut Profile<T>),
    (line, range): (&Line<T>, &Range<T>),
    rays: &mut impl Rays<T>,
) {
    let (scale, is_late) = (config.scale, rays.is_late());
    let Footprint { ankle, tip, .. } = range.foot;
    let (check, other_end) =
        (T::select(motion.checks_toes, tip, ankle), T::select(motion.checks_toes, ankle, tip));
    if T::any(!motion.is_moving) {
        // The end that this update's answer is not about.
        profile.reset(&profile.at(if is_late { check } else { other_end }), !motion.is_moving);
    }
    let mut wants = motion.weight.above(0.0);
    for round in 0..if is_late { 1 } else { MAX_RAYS } {
        let pending = is_late.then_some(state.asked);
        let Question { along, is_new } = ask(motion, profile, range, check, pending);
        if round > 0 {
            wants = wants & is_new;
            if !T::any(wants) {
                break;
            }
        }
        let top = expected(profile, along, range.hip) + (config.max_step_up + config.ray_margin);
        let hit = rays.cast(line.point(along).with_y(top), wants);
        let (mut asked, mut is_check, mut is_answer) = (along, !is_new, wants);
        let mut point = hit.point;
        let is_hit = hit.is_hit & point.is_finite() & hit.normal.is_finite();
        let is_hit = is_hit & wants & hit.velocity.is_finite();
        state.velocity = Vector::select(is_hit, hit.velocity, state.velocity);
        if is_late {
            (asked, is_check) = (state.asked, state.asked_kind.above(1.5));
            is_answer = wants & !motion.is_new & (is_hit | state.asked_kind.above(0.5));
            point = point + motion.ground_shift(state.velocity);
            state.asked = along.zero_unless(wants);
            state.asked_kind =
                T::select(is_new, top.constant(1.0), top.constant(2.0)).zero_unless(wants);
        }
        let unused = Sample::unused(top);
        let missed = Sample { along: asked, height: top.constant(PIT * scale), ..unused };
        let found = Sample::select(is_hit, &plane(line, point, hit.normal), &missed);
        let found = Sample::select(is_answer & found.is_sound(), &found, &unused);

        let is_changed = is_check & motion.is_moving & contradicts(profile, &found);
        let same = top.constant(0.25 * RESOLUTION * scale);
        profile.forget(found.along, T::select(is_changed, top.constant(DOUBT * scale), same));
        profile.insert(&found);
        profile.prune(range.behind, wants);
        // A check that finds what was known ends the leg's scan.
        wants = wants & (is_new | is_changed);
        if !T::any(wants) {
            break;
        }
    }
}

/// The most useful ray. `pending` is the place of one that has not been answered yet.
#[inline(always)]
fn ask<T: Real>(
    motion: &Motion<T>,
    profile: &Profile<T>,
    range: &Range<T>,
    check: T,
    pending: Option<T>,
) -> Question<T> {
    let (scale, never) = (profile.scale, check.less(check));
    let Some(first) = profile.samples.first() else {
        return Question { along: check, is_new: never };
    };
    let (mut along, mut is_new, mut last) = (check, never, first.along);
    let mut widest = motion.ray_precision.at_least(check.constant(RESOLUTION * scale));
    for index in profile.gaps() {
        let gap = profile.gap(index);
        let Gap(near, far) = gap;
        last = T::select(far.is_used(), far.along, last);
        let mut is_best = gap.is_rough(scale) & widest.less(gap.width());
        if let Some(pending) = pending {
            is_best = is_best & !(near.along.less(pending) & pending.less(far.along));
        }
        along = T::select(is_best, (near.along + far.along) * 0.5, along);
        widest = T::select(is_best, gap.width(), widest);
        is_new = is_new | is_best;
    }
    let next = pending.map_or(last, |pending| last.at_least(pending)).at_least(range.behind);
    let next = next + SPACING * scale;
    let is_full = profile.samples.get(MAX_SAMPLES - 2).map_or(never, Sample::is_used);
    let scouts = next.less(range.horizon) & !is_full;
    // Ground that was forgotten under the foot comes before any other.
    let rear = range.foot.ankle.at_most(range.foot.tip);
    let is_blind = (rear + RESOLUTION * scale).less(first.along);
    let along = T::select(is_blind, rear, T::select(scouts, next, along));
    let is_new = (is_new | scouts | is_blind) & motion.is_moving & first.is_used();
    Question { along: T::select(is_new, along, check), is_new }
}

/// The height to centre a ray on: that of the ground before it, if that could be walked to.
#[inline(always)]
fn expected<T: Real>(profile: &Profile<T>, along: T, hip: T) -> T {
    let mut height = along.constant(0.0);
    for sample in &profile.samples {
        let is_before = sample.is_hit(profile.scale) & sample.along.less(along);
        height = T::select(is_before, sample.height, height);
    }
    let most = (along - hip).abs() * CLIMB;
    height.at_least(-most).at_most(most)
}

/// A hit's plane, where it crosses the line.
#[inline(always)]
fn plane<T: Real>(line: &Line<T>, point: Vector<T>, normal: Vector<T>) -> Sample<T> {
    let is_slope = normal.y.above(0.0)
        & (normal.length_squared() * (STEEPEST * STEEPEST)).less(normal.y * normal.y);
    let rise = (normal * -normal.y.inverse()).zero_unless(is_slope);
    let (slope, camber) = (line.along(rise), line.across(rise));
    let height = point.y - camber * (line.across(point) - line.offset);
    Sample { along: line.along(point), height, slope, camber }
}

/// Whether a sample lies on the plane of neither of its neighbours, so that the ground has changed.
#[inline(always)]
fn contradicts<T: Real>(profile: &Profile<T>, found: &Sample<T>) -> T::Mask {
    let [near, far] = profile.around(found.along);
    let is_on = inlined(
        #[inline(always)]
        |gap: Gap<T>| gap.0.is_used() & gap.1.is_used() & !gap.has_edge(profile.scale),
    );
    found.is_used() & near.is_used() & !is_on(Gap(&near, found)) & !is_on(Gap(found, &far))
}
