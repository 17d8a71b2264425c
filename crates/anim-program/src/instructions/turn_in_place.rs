//! Keeps a standing character's feet where they are while the host turns it, and steps them round.

use std::f64::consts::{PI, TAU};

use anim_core::glam::{DVec3, Quat, Vec3};
use anim_core::portable::PortableQuat;
use anim_core::{BonePose, ChannelSet, Result, Transform, fields};
use anim_ik::{OrientationWarp, Target, TwoBone};
use bytemuck::{Pod, Zeroable};

use super::{Run, Visit};
use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::link::Linker;
use crate::switching::Easing;
use crate::tape::{Operand, Ownership, Scratch};

/// Radians that one foot gets ahead of the other.
const WIDEST_STEP: f64 = 0.9;
/// Radians by which the feet lag at most, and how many times as fast they then step.
const FURTHEST_BEHIND: f64 = 1.05 * PI;
const QUICKEST: f64 = 3.0;
/// Radians from the body's heading within which a turn is over.
const SETTLED: f64 = 0.02;
/// A character that moves faster than this many leg lengths a second does not stand.
const STANDING_SPEED: f64 = 0.2;
/// Seconds in which the feet get half way back under a character that no longer stands.
const RELEASE_HALF_LIFE: f64 = 0.08;
/// How high a foot steps, in leg lengths.
const LIFT: f64 = 0.08;
/// The share of a step at each end in which the foot only rises or sinks, so that it does not scuff.
const CLEARANCE: f64 = 0.15;

baked! {
    pub struct TurnInPlace {
        pub input: NodeIndex,
        pub when: Scalar,
        /// Radians that the body turns before a foot follows.
        pub threshold: f64,
        /// Radians between the hips and the chest, at most.
        pub max_twist: f64,
        /// Seconds.
        pub step_time: f64,
        pub linked: Linked<Option<Box<Legs>>>,
    }
}

#[derive(Clone, Debug)]
pub struct Legs {
    hips: OrientationWarp,
    /// Left, then right.
    legs: [TwoBone; 2],
    length: f64,
    state: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stance {
    has_started: f64,
    /// Where the character was, and its yaw, with its own root motion's turn.
    position: DVec3,
    yaw: f64,
    /// Each foot's yaw from the character's.
    offsets: [f64; 2],
    /// The foot that steps plus 1, or 0; the offset that it left; and how far it has come, 0 to 1.
    foot: f64,
    lifted_at: f64,
    progress: f64,
}
fields!(Stance { has_started, position, yaw, offsets, foot, lifted_at, progress });

impl Run for TurnInPlace {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        l.require(self.step_time > 0.0 && self.max_twist >= 0.0, "a setting")?;
        let (body, skeleton) =
            (l.graph.rig.humanoid().map_err(|e| l.at("", e))?, l.graph.skeleton());
        let [left, right] = body.legs.map(|leg| TwoBone::for_rig(&l.graph.rig, leg));
        let [hip, knee, ankle] = [body.legs[0].upper, body.legs[0].lower, body.legs[0].end]
            .map(|joint| skeleton.joint(joint).rest_model.translation);
        let (hips, length) =
            (OrientationWarp::new(skeleton, &body)?, hip.distance(knee) + knee.distance(ankle));
        let legs = [left.map_err(|e| l.at("", e))?, right.map_err(|e| l.at("", e))?];
        l.begin_state("turn in place");
        *self.linked =
            Some(Box::new(Legs { hips, legs, length: length.into(), state: l.take::<Stance>("") }));
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let (pose, motion) = cx.measure_motion(step, |cx, step| cx.update(self.input, step));
        cx.add_motion(step, motion);
        let Some(legs) = self.linked.as_deref() else { return pose };
        let mut stance: Stance = cx.load(step.base, legs.state);
        if cx.is_live() {
            self.follow(cx, step, legs.length, &mut stance);
            stance.yaw += motion.yaw;
            cx.store(step.base, legs.state, stance);
        }
        if stance.offsets == [0.0; 2] && stance.foot == 0.0 {
            return pose;
        }
        let lift = LIFT * legs.length * libm::sin(PI * stance.progress.clamp(0.0, 1.0));
        let [left, right] = [1.0, 2.0].map(|foot| if stance.foot == foot { lift } else { 0.0 });
        let [first, second] = stance.offsets.map(|offset| offset.clamp(-2.0 * TAU, 2.0 * TAU));
        cx.tape.modify(pose, &[first, second, left, right])
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, arguments: &[f64], _: &mut Scratch) {
        let Some(Legs { hips, legs, .. }) = self.linked.as_deref() else { return };
        let feet =
            legs.each_ref().map(|leg| Transform::from_matrix(&pose.model_matrix(leg.limb().end)));
        let lag = 0.5 * (arguments[0] + arguments[1]);
        // Only a pose that is not finite is refused, and it stays as it is.
        let _ = hips.apply(pose, lag as f32, (self.max_twist / lag.abs()).min(1.0) as f32);
        for (index, (leg, foot)) in legs.iter().zip(feet).enumerate() {
            let turn = Quat::from_rotation_y(arguments[index] as f32);
            let place = turn.rotate(foot.translation) + Vec3::Y * arguments[2 + index] as f32;
            let _ = leg.solve(pose, Target::new(place).with_rotation(turn.compose(foot.rotation)));
        }
    }

    fn own(&self, channels: &mut Ownership) {
        let Some(Legs { hips, legs, .. }) = self.linked.as_deref() else { return };
        let [carried, spine] = hips.joints();
        carried.iter().for_each(|joint| channels.joints[joint.index()] |= ChannelSet::TRANSLATION);
        let legs = legs.iter().map(TwoBone::limb).flat_map(|leg| [leg.upper, leg.lower, leg.end]);
        for joint in carried.iter().chain(spine).copied().chain(legs) {
            channels.joints[joint.index()] |= ChannelSet::ROTATION;
        }
    }
}

impl TurnInPlace {
    /// Takes in where the host has put the character.
    fn follow(&self, cx: &Context<'_>, step: &Step, leg_length: f64, stance: &mut Stance) {
        let (place, dt) = (cx.placement, step.dt.abs());
        let ahead = place.rotation.as_dquat() * DVec3::Z;
        let yaw = libm::atan2(ahead.x, ahead.z);
        let reach = STANDING_SPEED * leg_length * f64::from(place.scale) * dt;
        let stands = stance.has_started != 0.0
            && self.when.get(cx.values) != 0.0
            && (place.position - stance.position).with_y(0.0).length() <= reach;
        if stands {
            let lag = 0.5 * (stance.offsets[0] + stance.offsets[1]);
            let turn = libm::remainder(yaw - stance.yaw, TAU);
            // No feet keep up with a spin, so past half a turn behind they are dragged along.
            let turn = lag - (lag - turn).clamp(-FURTHEST_BEHIND, FURTHEST_BEHIND);
            stance.offsets = stance.offsets.map(|offset| offset - turn);
            stance.lifted_at -= turn;
        } else {
            let left = libm::exp2(-dt / RELEASE_HALF_LIFE);
            stance.offsets = stance.offsets.map(|it| if it.abs() < 1e-3 { 0.0 } else { it * left });
            stance.lifted_at *= left;
        }
        (stance.has_started, stance.position, stance.yaw) = (1.0, place.position, yaw);
        self.step(stance, dt, stands);
    }

    fn step(&self, stance: &mut Stance, dt: f64, stands: bool) {
        let mut threshold = self.threshold;
        if stance.foot != 0.0 {
            let (foot, lag) =
                (usize::from(stance.foot == 2.0), 0.5 * (stance.offsets[0] + stance.offsets[1]));
            // The further behind they are, the quicker the feet step.
            let before = stance.progress;
            stance.progress += dt / self.step_time * (1.0 + lag * lag).min(QUICKEST);
            let other = stance.offsets[1 - foot];
            let goal = 0.0_f64.max(other - WIDEST_STEP).min(other + WIDEST_STEP);
            let swing = ((stance.progress - CLEARANCE) / (1.0 - 2.0 * CLEARANCE)).clamp(0.0, 1.0);
            // A foot that is coming down stays over its place, though the goal turns on.
            if before <= 1.0 - CLEARANCE {
                stance.offsets[foot] =
                    stance.lifted_at + (goal - stance.lifted_at) * Easing::Smooth.apply(swing);
            }
            if stance.progress < 1.0 {
                return;
            }
            (stance.foot, stance.progress, threshold) = (0.0, 0.0, SETTLED);
        }
        let [left, right] = stance.offsets;
        if stands && left.abs().max(right.abs()) > threshold {
            // The foot that is further behind goes; of two alike, the one on the side of the turn.
            let is_right = if (left.abs() - right.abs()).abs() < SETTLED {
                right > 0.0
            } else {
                right.abs() > left.abs()
            };
            (stance.foot, stance.lifted_at) = if is_right { (2.0, right) } else { (1.0, left) };
        }
    }
}
