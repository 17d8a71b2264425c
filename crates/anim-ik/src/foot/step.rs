//! One update of a tile: read the legs, lock, ask the ground, settle the feet, sink the pelvis, bend.

use anim_core::glam::Vec3;
use anim_core::lanes::{self, LANES, Lanes, Row, f32x8};
use arrayvec::ArrayVec;

use super::height::{self, Support, tilt_of};
use super::leg::{Footing, Stance};
use super::motion::Motion;
use super::pelvis::BodyShift;
use super::state::{
    BODY_LEN, BodyState, GATE_LEN, Gate, LEG_LEN, LegState, Packed, Placement, Probe,
};
use super::tile::Walkers;
use super::{FootPlacement, Ground, GroundHit, GroundRay, lock, pelvis};
use crate::geometry::{Frame, Mask, Poses, PosesMut, Real, Rotor, Vector, apart};
use crate::limits::MAX_LEGS;

/// The furthest that a ray goes ahead of the toes, as a share of the leg's length.
const LONGEST_LEAD: f32 = 0.5;
/// Room for the rays of eight bipeds, or more; longer batches go to the host in parts.
const BATCH: usize = USUAL_LEGS * LANES;
const USUAL_LEGS: usize = 4;

/// A leg on its way through an update.
struct Work<T> {
    stance: Stance<T>,
    state: LegState<T>,
    /// How far the animation has moved the foot.
    stride: Vector<T>,
    /// Where its ray starts, in global space.
    origin: Vector<T>,
    footing: Footing<T>,
}

/// A list of any capacity.
trait Room<T> {
    fn add(&mut self, item: T);
    fn all(&mut self) -> &mut [T];
}

impl<T, const N: usize> Room<T> for ArrayVec<T, N> {
    fn add(&mut self, item: T) {
        self.push(item);
    }

    fn all(&mut self) -> &mut [T] {
        self
    }
}

type Legs<'a, L> = &'a mut dyn Room<Work<f32x8<L>>>;

/// The pelvis as it is animated.
struct Hips<T> {
    above: Frame<T>,
    rotation: Rotor<T>,
    frame: Frame<T>,
}

/// Without `ground` no time passes: the legs are bent as their state says.
#[inline(always)]
pub(super) fn run<L: Lanes>(
    placement: &FootPlacement,
    tile: &mut Walkers<L>,
    ground: Option<&mut Ground>,
) {
    // A leg takes 4 KB of stack, and a job system's fibers have little.
    #[inline(never)]
    fn with_room<T, const N: usize>(body: impl FnOnce(&mut dyn Room<T>)) {
        body(&mut ArrayVec::<T, N>::new());
    }
    let body = |legs: Legs<L>| apart!(tile.lanes, update(placement, tile, ground, legs));
    match placement.legs.len() {
        ..=USUAL_LEGS => with_room::<_, USUAL_LEGS>(body),
        _ => with_room::<_, MAX_LEGS>(body),
    }
}

#[inline(always)]
fn update<L: Lanes>(
    placement: &FootPlacement,
    tile: &mut Walkers<L>,
    ground: Option<&mut Ground>,
    legs: Legs<L>,
) {
    let (advances, is_late) = (ground.is_some(), matches!(ground, Some(Ground::Late(_))));
    let (config, l) = (&placement.config, tile.lanes);
    let body = BodyState::unpack(&tile.gather_state::<BODY_LEN>(GATE_LEN));
    let world = Placement::unpack(&tile.gather(|_, walker| walker.world.to_cols_array()));
    let [dt, weight] = tile.gather(|_, walker| [walker.dt, Gate::weight_of(walker.state)]);
    let mut motion = Motion::new(config, [body.world, world], body.age, dt, weight);
    let (age, phase) =
        (body.age.zero_unless(!motion.is_new), body.phase.zero_unless(!motion.is_new));
    let (looks_ahead, snaps) = (phase.above(0.0), age.below(if is_late { 1.5 } else { 0.5 }));

    let hips = apart!(l, read_legs(placement, tile, legs));
    let legs = legs.all();
    let was_steep = motion.find_stair(config, legs[0].state.velocity, body.was_steep);
    if let Some(ground) = ground {
        for (index, work) in legs.iter_mut().enumerate() {
            apart!(l, lock_and_aim(placement, tile, &motion, work, index, looks_ahead));
        }
        for (part, legs) in legs.chunks_mut(BATCH / LANES).enumerate() {
            apart!(
                l,
                probe(placement, tile, ground, &motion, (part * BATCH / LANES, legs), looks_ahead)
            );
        }
    }

    let (mut slope, mut remainder) = (tile.zero(), tile.zero());
    for (leg, work) in placement.legs.iter().zip(&mut *legs) {
        apart!(l, settle(placement, &motion, work, advances.then_some(snaps)));
        slope += work.state.rise * leg.lever;
        remainder += work.state.rise.magnitude();
    }

    let mut shift = placement.pelvis.shift(slope);
    let drop =
        if advances { sink(placement, &motion, legs, &shift, body.drop, snaps) } else { body.drop };
    shift.drop = drop.within(-config.max_step_up, config.max_pelvis_drop);
    remainder += shift.drop.magnitude();
    apart!(l, move_pelvis(placement, tile, &hips, &shift, remainder.above(0.0)));
    for (leg, Work { stance, footing, .. }) in placement.legs.iter().zip(&*legs) {
        apart!(l, leg.bend(tile, stance, footing, &shift, (footing.weight + remainder).above(0.0)));
        if config.bend_toes {
            apart!(l, leg.bend_toes(tile, stance, footing));
        }
    }

    if advances {
        let (age, phase) = ((age + 1.0).within(0.0, 2.0), phase.complement());
        let body = BodyState { world, age, phase, drop: shift.drop, was_steep };
        apart!(l, store(tile, &body, legs, remainder));
    }
}

#[inline(always)]
fn read_legs<L: Lanes>(
    placement: &FootPlacement,
    tile: &Walkers<L>,
    legs: Legs<L>,
) -> Hips<f32x8<L>> {
    let (poses, zero) = (tile.read(), tile.zero());
    let above = Frame::along(zero, &poses, &placement.pelvis.above);
    let local = poses.local(placement.pelvis.joint);
    let (frame, nowhere) = (above.child(&local), Vector::new(zero, zero, zero));
    for (index, leg) in placement.legs.iter().enumerate() {
        legs.add(Work {
            stance: leg.stance(&poses, &frame),
            state: LegState::unpack(&tile.gather_state::<LEG_LEN>(leg_offset(index))),
            stride: nowhere,
            origin: nowhere,
            footing: Footing {
                ankle: nowhere,
                tilt: Rotor::identity(zero),
                normal: nowhere,
                weight: zero,
            },
        });
    }
    Hips { above, rotation: local.rotation, frame }
}

/// Finds a leg's footing. With `snaps`, its state advances first.
#[inline(always)]
fn settle<T: Real>(
    placement: &FootPlacement,
    motion: &Motion<T>,
    work: &mut Work<T>,
    snaps: Option<T::Mask>,
) {
    let Work { stance, state, stride, footing, .. } = work;
    let support = Support::find(&placement.config, state, stance);
    if let Some(snaps) = snaps {
        let moves = [motion.ground_shift(state.velocity), *stride];
        height::settle(placement, motion, state, (stance, &support), moves, snaps);
    }
    *footing = support.footing(state, stance, motion.weight);
}

/// How far the pelvis sinks: at once by what the lowest foot needs, and back up at the feet's speed.
#[inline(always)]
fn sink<T: Real>(
    placement: &FootPlacement,
    motion: &Motion<T>,
    legs: &[Work<T>],
    shift: &BodyShift<T>,
    last: T,
    snaps: T::Mask,
) -> T {
    let (config, step) = (&placement.config, motion.dt * placement.config.max_foot_speed);
    let zero = last.constant(0.0);
    let (mut needed, mut grip) = (last.constant(-config.max_step_up), zero);
    for Work { stance, footing, .. } in legs {
        let drop = pelvis::drop_for(shift.apply(stance.hip), footing.ankle, stance.reach);
        needed = drop.zero_unless(drop.magnitude().above(1e-5 * config.scale)).at_least(needed);
        grip = footing.weight.at_least(grip);
    }
    // A character's origin jumps at each stair, and the pelvis does not jump with it.
    let carried = (last - motion.stair * grip).within(-config.max_step_up, config.max_pelvis_drop);
    carried.toward(zero, step).zero_unless(!snaps).at_least(needed)
}

#[inline(always)]
fn move_pelvis<L: Lanes>(
    placement: &FootPlacement,
    tile: &mut Walkers<L>,
    hips: &Hips<f32x8<L>>,
    shift: &BodyShift<f32x8<L>>,
    mask: Mask<L>,
) {
    // Through the parent's full inverse: rigs exported in centimetres carry a 0.01 scale.
    let translation = hips.above.point_within(shift.apply(hips.frame.origin));
    tile.shift(placement.pelvis.joint, translation, mask);
    if placement.pelvis.pitch.is_some() {
        let rotation = (shift.turn.seen_from(hips.above.rotation) * hips.rotation).unit();
        tile.turn(placement.pelvis.joint, rotation, mask);
    }
}

#[inline(always)]
fn store<L: Lanes>(
    tile: &mut Walkers<L>,
    body: &BodyState<f32x8<L>>,
    legs: &[Work<f32x8<L>>],
    remainder: f32x8<L>,
) {
    for (index, work) in legs.iter().enumerate() {
        tile.store::<LEG_LEN, _>(leg_offset(index), &work.state);
    }
    tile.store::<BODY_LEN, _>(GATE_LEN, body);
    tile.scatter([remainder], |walker, [remainder]| Gate::of(walker.state).remainder = remainder);
}

pub(super) const fn leg_offset(index: usize) -> usize {
    GATE_LEN + BODY_LEN + index * LEG_LEN
}

/// Locks a leg, and aims its ray.
#[inline(always)]
fn lock_and_aim<L: Lanes>(
    placement: &FootPlacement,
    tile: &Walkers<L>,
    motion: &Motion<f32x8<L>>,
    work: &mut Work<f32x8<L>>,
    index: usize,
    looks_ahead: Mask<L>,
) {
    let Work { stance, state, stride, origin, .. } = work;
    let (config, leg) = (&placement.config, &placement.legs[index]);
    if f32x8::<L>::any(motion.is_new) {
        let mut numbers = [tile.zero(); LEG_LEN];
        state.pack(&mut numbers);
        for number in &mut numbers {
            *number = number.zero_unless(!motion.is_new);
        }
        *state = LegState::unpack(&numbers);
    }

    let ball = stance.ankle + tilt_of(state.lean).apply(stance.sole);
    let [contact] = tile.gather(|_, walker| [walker.contacts.get(index).copied().unwrap_or(-1.0)]);
    let shift = motion.ground_shift(state.velocity);
    let swing = lock::hold(config, motion, state, (stance, leg.length), [ball, shift], contact);
    state.held = state.held.zero_unless(!motion.is_new & state.held.is_finite());
    *stride = (stance.ankle - state.ankle).zero_unless(!motion.is_new);
    (state.ankle, state.ball) = (stance.ankle, ball);
    (state.under, state.ahead) =
        (state.under.carried(motion, shift), state.ahead.carried(motion, shift));

    let lead = swing * (motion.dt.within(1e-4, f32::MAX).inverse() * config.look_ahead);
    let ahead = ball + lead.no_longer_than(contact.constant(LONGEST_LEAD * leg.length));
    let place = Vector::pick(looks_ahead, ahead, stance.ankle) + state.held;
    let top = contact.constant(config.max_step_up + config.ray_margin);
    *origin = motion.world.origin + motion.world.basis().apply(place.with_y(top));
}

/// Casts the rays of some legs, from leg number `first` on, and keeps what they find.
#[inline(always)]
fn probe<L: Lanes>(
    placement: &FootPlacement,
    tile: &Walkers<L>,
    ground: &mut Ground,
    motion: &Motion<f32x8<L>>,
    (first, legs): (usize, &mut [Work<f32x8<L>>]),
    looks_ahead: Mask<L>,
) {
    let config = &placement.config;
    let height = motion.world.y.length();
    let down = -motion.world.y * height.inverse();
    let length = height * (config.max_step_up + config.max_pelvis_drop + 2.0 * config.ray_margin);
    let mut rays = ArrayVec::<GroundRay, BATCH>::new();
    let mut slots = [[usize::MAX; LANES]; BATCH / LANES];
    for (leg, Work { origin, .. }) in legs.iter().enumerate() {
        let flag = length
            .constant(1.0)
            .zero_unless(motion.weight.above(0.0) & origin.is_finite() & down.is_finite());
        let mut rows = [Row::ZERO; 8];
        lanes::store(
            [origin.x, origin.y, origin.z, down.x, down.y, down.z, length, flag],
            &mut rows,
        );
        for (lane, walker) in tile.members.iter().take(LANES).enumerate() {
            let [x, y, z, dx, dy, dz, length, flag] = anim_core::each!(8, row => rows[row].0[lane]);
            if flag > 0.0 {
                slots[leg][lane] = rays.len();
                let (origin, direction) = (Vec3::new(x, y, z), Vec3::new(dx, dy, dz));
                let (character, leg) = (walker.id, (first + leg) as u32);
                rays.push(GroundRay { character, leg, origin, direction, length });
            }
        }
    }

    let mut hits = [GroundHit::MISS; BATCH];
    let is_late = matches!(ground, Ground::Late(_));
    let (Ground::Now(cast) | Ground::Late(cast)) = ground;
    if !rays.is_empty() {
        cast(&rays, &mut hits[..rays.len()]);
    }

    for (Work { state, .. }, slots) in legs.iter_mut().zip(&slots) {
        let [flag, px, py, pz, nx, ny, nz, vx, vy, vz] = tile.gather(
            #[inline(always)]
            |lane, _| {
                let hit = hits.get(slots[lane]).unwrap_or(&GroundHit::MISS);
                let (p, n, v) = (hit.point, hit.normal, hit.velocity);
                [f32::from(hit.is_hit != 0), p.x, p.y, p.z, n.x, n.y, n.z, v.x, v.y, v.z]
            },
        );
        let velocity = motion.to_model.apply(Vector::new(vx, vy, vz));
        let mut is_hit = flag.above(0.0) & velocity.is_finite();
        let mut is_ahead = looks_ahead;
        if is_late {
            // The answer is to the other ray, cast from where the character was.
            (is_hit, is_ahead) = (is_hit & !motion.is_new, !looks_ahead);
        }
        let mut found =
            Probe::new(motion, is_hit, Vector::new(px, py, pz), Vector::new(nx, ny, nz));
        state.velocity = Vector::pick(found.is_hit(), velocity, state.velocity);
        if is_late {
            found.point = found.point + motion.ground_shift(state.velocity);
        }
        state.ahead = Probe::pick(is_ahead, &found, &state.ahead);
        state.under = Probe::pick(is_ahead, &state.under, &found);
    }
}
