//! Decides, for one clip, which joint carries its travel, and where and how it starts.
//!
//! Wherever a root on the ground goes is travel. Hips also sway, sit down and twist, so they travel
//! only where the feet go along, and turn only as far as the chest and the head do.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{Vec3, Vec3Swizzles};

use super::heading::{self, model, span};
use super::{Travel, Trunk};
use crate::matching::{quantile, wrap_angle};
use crate::{ChannelSet, Clip, JointId};

/// How much a body must move for that to be travel. Distances are shares of the rig's size.
#[derive(Clone, Copy)]
struct Least {
    /// If it ends in the pose that it began in, as a cycle does.
    cycle_distance: f32,
    cycle_turn: f32,
    distance: f32,
    turn: f32,
}

const OVER_THE_GROUND: Least =
    Least { cycle_distance: 0.01, cycle_turn: 0.035, distance: 0.15, turn: 0.35 };
/// A root that travels has the last word, unless the body clearly leaves it behind.
const AWAY_FROM_A_ROOT: Least =
    Least { cycle_distance: 0.1, cycle_turn: 0.35, distance: 0.5, turn: 1.4 };

/// A body that gets this share of the rig's size away has travelled, even if it comes back.
const OUTING: f32 = 0.75;
/// Parts that move alike to within this share move as one.
const AS_ONE: f32 = 0.25;

/// A clip that starts further than this share of the rig's size from its rest starts elsewhere.
/// One that stays in place gets twice as much, as it may sit or lie beside the origin.
const ELSEWHERE: f32 = 0.25;
/// Radians by which a root, and by which a body alone, must be turned to plainly face another way.
const TURNED_ROOT: f32 = 0.26;
const TURNED_BODY: f32 = 0.96;
/// A clip is made facing along an axis, but a body swings up to this many radians with its stride.
const SWING: f32 = 0.44;

/// A root that moves less than this share of the rig's size, or this many radians, stands still.
const NOISE: f32 = 1e-4;

/// Joints above the hips that are tried, each at a cost in proportion to its depth.
const MAX_CANDIDATES: usize = 16;

/// The clip's own travel. `usual` is the joint of a clip that leaves nothing to take.
pub(super) fn travel(clip: &Clip, trunk: &Trunk, usual: JointId) -> Travel {
    let settings = clip.travel_settings;
    let body = Body::new(clip, trunk);
    let (joint, travels) = match settings.joint {
        Some(joint) => (joint, true),
        None => body.carrier().unwrap_or_else(|| match settings.travels {
            Some(true) => (trunk.hips(), true),
            _ => (usual, false),
        }),
    };
    body.on(joint, settings.travels.unwrap_or(travels))
}

/// All the movement of one joint.
pub(super) fn on_joint(clip: &Clip, trunk: &Trunk, joint: JointId) -> Travel {
    Body::new(clip, trunk).on(joint, true)
}

/// A body through one clip.
struct Body<'a> {
    clip: &'a Clip,
    trunk: &'a Trunk,
    size: f32,
    last: usize,
    /// By frame.
    hips: Vec<Vec3>,
    /// By frame: what the hips, the chest and the head have all turned.
    turns: Vec<f32>,
    /// By how much their turns differ at the end.
    final_twist: f32,
}

impl<'a> Body<'a> {
    fn new(clip: &'a Clip, trunk: &'a Trunk) -> Self {
        let last = clip.timeline.frame_count() - 1;
        let parts: Vec<_> =
            trunk.facing_joints().map(|part| heading::turns(clip, trunk, part)).collect();
        let (least, most) = span(parts.iter().map(|turns| turns[last]));
        Self {
            clip,
            trunk,
            size: clip.skeleton.size(),
            last,
            hips: (0..=last).map(|frame| model(clip, trunk.hips(), frame).translation).collect(),
            turns: heading::common_turns(&parts),
            final_twist: most - least,
        }
    }

    fn on(&self, joint: JointId, travels: bool) -> Travel {
        let settings = self.clip.travel_settings;
        let is_in_body = self.trunk.joints[self.trunk.roots..].contains(&joint);
        let turns = match travels {
            false => Vec::new(),
            true if is_in_body => self.turns.clone(),
            true => heading::turns(self.clip, self.trunk, joint),
        };
        let heading = settings.heading.unwrap_or_else(|| self.start_heading(joint));
        let start = model(self.clip, joint, 0).translation.rotate_y(-heading);
        let allowed = if travels { ELSEWHERE } else { 2.0 * ELSEWHERE };
        let is_elsewhere = (start - self.rest(joint)).xz().length() > allowed * self.size;
        Travel {
            joint,
            travels,
            heading,
            to_origin: settings.to_origin.unwrap_or(is_elsewhere),
            turns: if turns.iter().all(|&turn| turn == 0.0) { [].into() } else { turns.into() },
        }
    }

    /// The topmost joint that the body goes with, and whether that travels. `None` if the body
    /// stays where it rests.
    fn carrier(&self) -> Option<(JointId, bool)> {
        // A joint without keys goes where its parent does.
        let is_keyed = |joint: &JointId| self.clip.channels(*joint) != ChannelSet::NONE;
        let keyed = self.trunk.joints.iter().copied().filter(is_keyed);
        let joints: Vec<JointId> = keyed.take(MAX_CANDIDATES).collect();
        let moving_root = joints.iter().position(|&it| self.trunk.is_root(it) && self.moves(it));
        let travels = moving_root.is_some() || self.leaves(None, OVER_THE_GROUND);
        if !travels && !self.starts_away(None) {
            return None;
        }
        let carries = |joint: &JointId| match self.trunk.is_root(*joint) && self.moves(*joint) {
            true => !self.leaves(Some(*joint), AWAY_FROM_A_ROOT),
            false => !self.leaves(Some(*joint), OVER_THE_GROUND) && !self.starts_away(Some(*joint)),
        };
        let joint = joints[moving_root.unwrap_or(0)..].iter().copied().find(carries);
        Some((joint.unwrap_or(self.trunk.hips()), travels))
    }

    /// Over the ground: some animators bob the root.
    fn moves(&self, joint: JointId) -> bool {
        let first = model(self.clip, joint, 0).translation;
        let strays = |frame: usize| {
            (model(self.clip, joint, frame).translation - first).xz().length() > NOISE * self.size
        };
        self.clip.moving_channels(joint) != ChannelSet::NONE
            && ((1..=self.last).any(strays)
                || heading::turns(self.clip, self.trunk, joint)
                    .iter()
                    .any(|turn| turn.abs() > NOISE))
    }

    /// Whether the whole body travels or turns as seen from a joint, or from the ground.
    fn leaves(&self, joint: Option<JointId>, least: Least) -> bool {
        let (clip, last) = (self.clip, self.last);
        let turns = joint
            .map_or_else(|| vec![0.0; last + 1], |joint| heading::turns(clip, self.trunk, joint));
        let origin =
            |frame| joint.map_or(Vec3::ZERO, |joint| model(clip, joint, frame).translation);
        let origins: Vec<Vec3> = (0..=last).map(origin).collect();
        let seen = |point: Vec3, frame: usize| (point - origins[frame]).rotate_y(-turns[frame]);
        // Beside a long way that the joint goes itself, a short one is sway.
        let own_way = origins.iter().map(|at| at.distance(origins[0])).fold(0.0, f32::max);
        let length = |share: f32| (share * self.size).max(AS_ONE * own_way);
        let moved = |part: JointId| {
            let [from, to] = [0, last].map(|at| seen(model(clip, part, at).translation, at));
            to - from
        };

        let start = seen(self.hips[0], 0);
        let is_out =
            |frame: usize| (seen(self.hips[frame], frame) - start).xz().length() > length(OUTING);
        let step = moved(self.trunk.hips());
        let feet: Vec<Vec3> = self.trunk.feet().map(moved).collect();
        let is_cycle = feet.iter().all(|foot| foot.distance(step) <= AS_ONE * step.length());
        let follow = feet.iter().map(|foot| foot.dot(step) - 0.5 * step.length_squared());
        // Height counts only where the feet climb too, and not where the body falls.
        let steps = match is_cycle {
            true => step.length() > length(least.cycle_distance),
            false => step.xz().length() > length(least.distance) && follow.sum::<f32>() >= 0.0,
        };

        let turn = self.turns[last] - turns[last];
        let is_cycle = self.final_twist <= AS_ONE * turn.abs();
        let follows =
            |foot| (heading::turns(clip, self.trunk, foot)[last] - turns[last]) / turn >= 0.5;
        steps
            || (0..=last).any(is_out)
            || turn.abs() > if is_cycle { least.cycle_turn } else { least.turn }
                && self.trunk.feet().all(follows)
    }

    /// Whether the body starts far from a joint or from the origin, or facing another way than it.
    fn starts_away(&self, joint: Option<JointId>) -> bool {
        let hips = self.trunk.hips();
        let own = joint
            .and_then(|joint| heading::at_frame(self.clip, self.trunk, joint, 0))
            .unwrap_or(0.0);
        let [now, rest] = joint.map_or([Vec3::ZERO; 2], |joint| {
            [model(self.clip, joint, 0).translation, self.rest(joint)]
        });
        let shift = (self.hips[0] - now).rotate_y(-own) - (self.rest(hips) - rest);
        let heading = self.start_heading(hips);
        shift.xz().length() > 2.0 * ELSEWHERE * self.size
            || heading != 0.0 && wrap_angle(heading - own).abs() > SWING
    }

    /// The way that every part of the body starts facing, or 0 if they disagree, as in a fighter's
    /// stance, or if it is near the rest pose's way.
    fn start_heading(&self, carrier: JointId) -> f32 {
        let first = |joint| heading::at_frame(self.clip, self.trunk, joint, 0);
        let Some(parts) = self.trunk.facing_joints().map(first).collect::<Option<Vec<_>>>() else {
            return 0.0;
        };
        let near_hips = parts.iter().map(|part| parts[0] + wrap_angle(part - parts[0]));
        let middle = wrap_angle(quantile(near_hips, 0.5));
        let axis = FRAC_PI_2 * (middle / FRAC_PI_2).round();
        let agree = |heading: f32, slack: f32| {
            let slack = slack.min(FRAC_PI_4);
            parts.iter().all(|part| wrap_angle(part - heading).abs() < slack)
        };
        match first(carrier).filter(|_| self.trunk.is_root(carrier)) {
            Some(own) if own.abs() > TURNED_ROOT && agree(own, own.abs() / 2.0) => own,
            _ if middle.abs() < TURNED_BODY || !agree(middle, middle.abs() / 3.0) => 0.0,
            _ if (middle - axis).abs() < SWING => axis,
            _ => middle,
        }
    }

    fn rest(&self, joint: JointId) -> Vec3 {
        self.trunk.standing(&self.clip.skeleton, joint).translation
    }
}
