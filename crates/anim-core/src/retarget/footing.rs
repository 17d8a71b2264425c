//! Keeps the feet at the source's height, though thighs, shins, feet and hips differ in proportion.
//!
//! A two-bone solve would meet any target, but near a straight knee it buys a millimetre with many
//! degrees. So the hips take up the error of the lower foot, and the legs only bend a little.

use glam::{Mat3, Vec3};

use super::floor::lower;
use super::transfer::Transfer;
use crate::portable::PortableQuat;
use crate::rotation::arc;

/// The most that a thigh or a shin turns away from its counterpart: just under 4 degrees.
const MAX_BEND: f32 = 0.068;

/// In leg lengths. Corrections fade between these heights: in a roll the feet carry nothing.
const FADE: [f32; 2] = [0.25, 0.6];

/// Damps the solve near a straight knee, as a share of the leg's length.
const DAMPING: f32 = 0.05;

pub(super) fn keep_feet(transfer: &mut Transfer<'_>, floor: f32) {
    let rigs = transfer.rigs;
    let wanted = [0, 1].map(|side| (rigs.source.lift(&transfer.source, side) - floor) * rigs.scale);
    let height = lower(wanted) / rigs.target.leg_length;
    let weight = ((FADE[1] - height) / (FADE[1] - FADE[0])).clamp(0.0, 1.0);
    let lifts =
        |transfer: &Transfer<'_>| [0, 1].map(|side| rigs.target.lift(&transfer.target, side));
    let settle = |transfer: &mut Transfer<'_>| {
        transfer.hips +=
            rigs.target.body.axes.up * (lower(wanted) - lower(lifts(transfer))) * weight;
        transfer.compose();
    };

    settle(transfer);
    for (side, lift) in lifts(transfer).into_iter().enumerate() {
        bend_leg(transfer, side, wanted[side] - lift, weight);
    }
    transfer.compose();
    settle(transfer);
}

/// Turns thigh and shin as little as will raise the ankle by `rise` and give it the source's
/// stride: one step of damped least squares.
fn bend_leg(transfer: &mut Transfer<'_>, side: usize, rise: f32, weight: f32) {
    let rigs = transfer.rigs;
    let (from, leg) = (rigs.source.body.legs[side], rigs.target.body.legs[side]);
    let [hip, knee, ankle] =
        [leg.upper, leg.lower, leg.end].map(|j| transfer.target[j].translation);
    let reach = transfer.source[from.end].translation - transfer.source[from.upper].translation;
    let (stride, up) = (transfer.carry(reach) - (ankle - hip), rigs.target.body.axes.up);
    let error = (stride.reject_from_normalized(up) + up * rise) * weight;

    // A bone's end moves only across the bone, and the further the longer it is.
    let across = |bone: Vec3| {
        let along = Mat3::from_cols(bone * bone.x, bone * bone.y, bone * bone.z);
        Mat3::IDENTITY * bone.length_squared() - along
    };
    let (bones, damping) = ([knee - hip, ankle - knee], DAMPING * rigs.target.leg_length);
    let give = across(bones[0]) + across(bones[1]) + Mat3::IDENTITY * (damping * damping);
    let pull = give.inverse() * error;
    let moves = bones.map(|bone| across(bone) * pull);
    let largest =
        (moves[0].length() / bones[0].length()).max(moves[1].length() / bones[1].length());
    let share = if largest > MAX_BEND { MAX_BEND / largest } else { 1.0 };

    for (index, joint) in [leg.upper, leg.lower].into_iter().enumerate() {
        let bent = bones[index] + moves[index] * share;
        if let (Some(from), Some(to), Some(turn)) =
            (bones[index].try_normalize(), bent.try_normalize(), &mut transfer.turns[joint.index()])
        {
            *turn = arc(from, to).compose(*turn);
        }
    }
}
