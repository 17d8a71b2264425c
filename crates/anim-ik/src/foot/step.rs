//! One update of a tile: read the legs, lock, ask the ground, settle the feet, sink the pelvis, bend.

use anim_core::glam::Vec3;
use anim_core::lanes::{self, LANES, Lanes, Row, f32x8};
use arrayvec::ArrayVec;

use super::height::{self, Support, tilt_of};
use super::leg::{Footing, Stance};
use super::motion::Motion;
use super::state::{
    BODY_LEN, BodyState, GATE_LEN, Gate, LEG_LEN, LegState, Packed, Placement, Probe,
};
use super::tile::Walkers;
use super::{FootPlacement, Ground, GroundHit, GroundRay, lock, pelvis};
use crate::geometry::{Frame, Mask, Poses, PosesMut, Real, Vector};
use crate::limits::MAX_LEGS;

/// The furthest that a ray goes ahead of the toes, as a share of the leg's length.
const LONGEST_LEAD: f32 = 0.5;
/// Room for the rays of eight bipeds, or more; longer batches go to the host in parts.
const BATCH: usize = 4 * LANES;

/// A leg on its way through an update.
struct Work<T> {
    stance: Stance<T>,
    state: LegState<T>,
    /// How far the animation has moved the foot.
    stride: Vector<T>,
    /// Where its ray starts, in global space.
    origin: Vector<T>,
}

/// Without `ground` no time passes: the legs are bent as their state says.
#[inline(always)]
pub(super) fn run<L: Lanes>(
    placement: &FootPlacement,
    tile: &mut Walkers<L>,
    ground: Option<&mut Ground>,
) {
    let (advances, is_late) = (ground.is_some(), matches!(ground, Some(Ground::Late(_))));
    let (config, zero) = (&placement.config, tile.zero());
    let body = BodyState::unpack(&tile.gather_state::<BODY_LEN>(GATE_LEN));
    let world = Placement::unpack(&tile.gather(|_, walker| walker.world.to_cols_array()));
    let [dt, weight] = tile.gather(|_, walker| [walker.dt, Gate::weight_of(walker.state)]);
    let motion = Motion::new(config, [body.world, world], body.age, dt, weight);
    let (age, phase) =
        (body.age.zero_unless(!motion.is_new), body.phase.zero_unless(!motion.is_new));

    let poses = tile.read();
    let above = Frame::along(zero, &poses, &placement.pelvis.above);
    let hips = poses.local(placement.pelvis.joint);
    let pelvis = above.child(&hips);
    let mut legs = ArrayVec::<_, MAX_LEGS>::new();
    for index in 0..placement.legs.len() {
        let stance = placement.legs[index].stance(&poses, &pelvis);
        legs.push(if advances {
            read_leg(placement, tile, &motion, stance, index, phase.above(0.0))
        } else {
            let state = LegState::unpack(&tile.gather_state::<LEG_LEN>(leg_offset(index)));
            Work { stance, state, stride: stance.ankle, origin: stance.ankle }
        });
    }
    drop(poses);

    if let Some(ground) = ground {
        for (part, legs) in legs.chunks_mut(BATCH / LANES).enumerate() {
            probe(placement, tile, ground, &motion, (part * BATCH / LANES, legs), phase.above(0.0));
        }
    }

    let snaps = age.below(if is_late { 1.5 } else { 0.5 });
    let mut footings = ArrayVec::<Footing<_>, MAX_LEGS>::new();
    let (mut slope, mut remainder) = (zero, zero);
    for (leg, Work { stance, state, stride, .. }) in placement.legs.iter().zip(&mut legs) {
        let support = Support::find(config, state, stance);
        if advances {
            let moves = [motion.ground_shift(state.velocity), *stride];
            height::settle(placement, &motion, state, (stance, &support), moves, snaps);
        }
        footings.push(support.footing(state, stance, weight));
        slope += state.rise * leg.lever;
        remainder += state.rise.magnitude();
    }

    let mut shift = placement.pelvis.shift(slope);
    let mut drop = (body.drop - dt * config.max_foot_speed).positive_part().zero_unless(!snaps);
    for (work, footing) in legs.iter().zip(&footings) {
        let needed =
            pelvis::drop_for(shift.apply(work.stance.hip), footing.ankle, work.stance.reach);
        drop = needed.zero_unless(needed.above(1e-5 * config.scale)).at_least(drop);
    }
    shift.drop = if advances { drop } else { body.drop }.within(0.0, config.max_pelvis_drop);
    remainder += shift.drop;
    // Through the parent's full inverse: rigs exported in centimetres carry a 0.01 scale.
    let translation = above.point_within(shift.apply(pelvis.origin));
    tile.shift(placement.pelvis.joint, translation, remainder.above(0.0));
    if placement.pelvis.pitch.is_some() {
        let rotation = (shift.turn.seen_from(above.rotation) * hips.rotation).unit();
        tile.turn(placement.pelvis.joint, rotation, remainder.above(0.0));
    }

    for ((leg, work), footing) in placement.legs.iter().zip(&legs).zip(&footings) {
        leg.bend(tile, &work.stance, footing, &shift, (footing.weight + remainder).above(0.0));
        if config.bend_toes {
            leg.bend_toes(tile, &work.stance, footing);
        }
    }
    if !advances {
        return;
    }
    for (index, work) in legs.iter().enumerate() {
        tile.store::<LEG_LEN, _>(leg_offset(index), &work.state);
    }
    let body = BodyState {
        world,
        age: (age + 1.0).within(0.0, 2.0),
        phase: phase.complement(),
        drop: shift.drop,
    };
    tile.store::<BODY_LEN, _>(GATE_LEN, &body);
    tile.scatter([remainder], |walker, [remainder]| Gate::of(walker.state).remainder = remainder);
}

pub(super) const fn leg_offset(index: usize) -> usize {
    GATE_LEN + BODY_LEN + index * LEG_LEN
}

/// Reads a leg's state, locks it, and aims its ray.
#[inline(always)]
fn read_leg<L: Lanes>(
    placement: &FootPlacement,
    tile: &Walkers<L>,
    motion: &Motion<f32x8<L>>,
    stance: Stance<f32x8<L>>,
    index: usize,
    looks_ahead: Mask<L>,
) -> Work<f32x8<L>> {
    let (config, leg) = (&placement.config, &placement.legs[index]);
    let mut numbers: [_; LEG_LEN] = tile.gather_state(leg_offset(index));
    if f32x8::<L>::any(motion.is_new) {
        for number in &mut numbers {
            *number = number.zero_unless(!motion.is_new);
        }
    }
    let mut state = LegState::unpack(&numbers);

    let ball = stance.ankle + tilt_of(state.lean).apply(stance.sole);
    let [contact] = tile.gather(|_, walker| [walker.contacts.get(index).copied().unwrap_or(-1.0)]);
    let shift = motion.ground_shift(state.velocity);
    let swing =
        lock::hold(config, motion, &mut state, (&stance, leg.length), [ball, shift], contact);
    state.held = state.held.zero_unless(!motion.is_new & state.held.is_finite());
    let stride = (stance.ankle - state.ankle).zero_unless(!motion.is_new);
    (state.ankle, state.ball) = (stance.ankle, ball);
    (state.under, state.ahead) =
        (state.under.carried(motion, shift), state.ahead.carried(motion, shift));

    let lead = swing * (motion.dt.within(1e-4, f32::MAX).inverse() * config.look_ahead);
    let ahead = ball + lead.no_longer_than(contact.constant(LONGEST_LEAD * leg.length));
    let place = Vector::pick(looks_ahead, ahead, stance.ankle) + state.held;
    let top = contact.constant(config.max_step_up + config.ray_margin);
    let origin = motion.world.origin + motion.world.basis().apply(place.with_y(top));
    Work { stance, state, stride, origin }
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
