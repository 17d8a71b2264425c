//! Reads a ragdoll that was saved in version 1: its members in order, in the wire format of
//! postcard. Floats are little-endian, and integers and lengths take seven bits a byte.

use glam::Vec3;

use super::data::RagdollData;
use super::ground::{Footing, GroundHit};
use super::steps::Swing;
use crate::stored::Stored;
use crate::{RagdollRig, Tuning};

const TUNING: &str = "torque_scale strength_curve muscle_rate yield_speed feed_forward world_aim \
    braking max_motor_speed anchor_scale anchor_rate teleport_distance friction limp_damping \
    max_hit_speed streak_time fatigue_gain fatigue_decay pain_gain pain_decay stagger_weakness \
    stagger_pain stagger_distance fall_pain fall_distance stumble_speed stagger_braking \
    stagger_strength stagger_time step_time step_height settle_speed settle_time max_down_time \
    get_up_time get_up_blend display_weight fade_time";

/// `None` unless the bytes are those of a ragdoll with as many bodies, legs and joints as `rig`.
pub(super) fn read(rig: &RagdollRig, mut bytes: &[u8]) -> Option<RagdollData> {
    let (input, mut data) = (&mut bytes, RagdollData::new(rig, Tuning::default(), 0));
    (data.tuning.always_simulated, data.tuning.can_fall) = (next(input)?, next(input)?);
    for name in TUNING.split(' ') {
        data.tuning.set(name, next(input)?).ok()?;
    }
    (data.state, data.time, data.still_time) = (next(input)?, next(input)?, next(input)?);
    (data.lod, data.needs_bodies, data.blend_weight) = (next(input)?, next(input)?, next(input)?);
    data.place = next(input)?;
    let ground = optional(input, next::<f32>)?;
    data.ground = ground.filter(|_| data.state.is_limp()).map(GroundHit::level);
    (data.random, data.condition) = (integer(input)?, next(input)?);

    let stance = &mut data.stance;
    (stance.weight, stance.crouch) = (next(input)?, next(input)?);
    list(input, &mut data.planted[..rig.legs.len()])?;
    stance.swing =
        optional(input, |input| Some(Swing { leg: integer(input)? as u32, done: next(input)? }))?;
    (stance.is_home, stance.steps) = (next(input)?, integer(input)? as u32);

    data.get_up.facing = next(input)?;
    list(input, &mut data.fallen)?;
    (data.get_up.clip_offset, data.freeze_weight) = (next(input)?, next(input)?);
    list(input, &mut data.passive)?;
    list(input, &mut data.bodies)?;
    list(input, &mut data.targets)?;
    list(input, &mut data.muscles)?;
    list(input, &mut data.impulses)?;

    // Version 1 put a character that got up in its place at once, and took the ground as level.
    (data.get_up.from, data.get_up.to) = (data.place, data.place);
    data.travel.pelvis = data.bodies[0].frame.position;
    data.footings.fill(Footing::at(data.place.position + Vec3::Y * rig.floor));
    data.stance.is_home &= !data.state.is_down();
    bytes.is_empty().then_some(data)
}

fn next<T: Stored>(input: &mut &[u8]) -> Option<T> {
    T::read(input)
}

fn integer(input: &mut &[u8]) -> Option<u64> {
    let length = input.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    let digits = input.split_off(..length)?.iter().rev();
    Some(digits.fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}

fn optional<T>(input: &mut &[u8], read: fn(&mut &[u8]) -> Option<T>) -> Option<Option<T>> {
    if next(input)? { read(input).map(Some) } else { Some(None) }
}

fn list<T: Stored>(input: &mut &[u8], items: &mut [T]) -> Option<()> {
    if integer(input)? != items.len() as u64 {
        return None;
    }
    items.iter_mut().try_for_each(|item| next(input).map(|read| *item = read))
}
