//! Plays a start, a stop or a landing by the distance that the character has come or has left to go.

mod table;

use anim_core::glam::{DVec3, Vec3};
use anim_core::{BonePose, ChannelSet, JointId, Limb, Result, RootMotionOptions, error, fields};
use bytemuck::{Pod, Zeroable};

use self::table::DistanceTable;
use super::Run;
use crate::CurveId;
use crate::bake::{Linked, baked, baked_enum};
use crate::decide::{Context, Step};
use crate::expr::Scalar;
use crate::link::Linker;
use crate::playback::{Playback, PlayedClip, Twist, Wrap};
use crate::program::ClipIndex;
use crate::tape::{Operand, Ownership, Scratch};

/// A clip catches up at no more than this many times its speed, and stretches its travel no further.
const MOST_STRETCH: f64 = 4.0;
/// As a share of the rig's size: a distance that counts as none.
const ARRIVED: f64 = 1e-4;
/// As a share of the rig's size: a clip that goes less far than this only sways.
const SHORTEST: f64 = 0.01;
/// In rig sizes a second: a clip that comes along slower than this stands, and plays by time.
const STANDING: f64 = 0.01;

/// What a clip is matched to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Manoeuvre {
    /// The distance since the character set off.
    Start,
    /// The distance to the mark that it stops on.
    Stop,
    /// The height above the ground that it lands on.
    Land,
}
baked_enum!(Manoeuvre { Start, Stop, Land });

baked! {
    pub struct DistanceMatch {
        pub clip: ClipIndex,
        pub manoeuvre: Manoeuvre,
        /// In the world's metres.
        pub distance: Option<Scalar>,
        /// A point of the world to measure from, if there is no `distance`.
        pub mark: Option<[Scalar; 3]>,
        /// One of the clip's, in place of its travel.
        pub curve: Option<CurveId>,
        /// Whether root motion takes the character to the mark. If not, the host moves it.
        pub moves_character: bool,
        pub feeds_angles: bool,
        pub linked: Linked<Matched>,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Matched {
    playback: Playback,
    table: DistanceTable,
    /// The joints to lower, for a landing whose clip falls by itself.
    tops: Vec<JointId>,
    size: f64,
    state: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Clock {
    has_started: f64,
    time: f64,
    /// Where the character was at first.
    origin: DVec3,
    /// How far along the clip its distance put it in the last update.
    wanted: f64,
}
fields!(Clock { has_started, time, origin, wanted });

impl Run for DistanceMatch {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        let (rig, mut played) = (&l.graph.rig, l.graph.clips[self.clip.index()].clone());
        if !l.graph.has_root_motion() {
            (played.poses, played.root) = played.source.in_place(RootMotionOptions::default())?;
        }
        let skeleton = rig.skeleton();
        let legs = rig.humanoid().map_or_else(
            |_| Limb::find_legs(skeleton, rig.humanoid_overrides()),
            |body| body.legs.to_vec(),
        );
        let table = self
            .measure(&played, &legs.iter().map(|leg| leg.end).collect::<Vec<_>>())
            .map_err(|e| l.at("clip", e))?;
        let falls = self.manoeuvre == Manoeuvre::Land && self.curve.is_none();
        let tops = skeleton
            .joint_ids()
            .filter(|&id| falls && skeleton.joint(id).parent.is_none())
            .collect();
        let (size, clip) = (skeleton.size().into(), l.add_clip(played));
        l.begin_state("distance match");
        let playback = l.playback(clip, Wrap::Clamp, self.feeds_angles);
        *self.linked = Matched { playback, table, tops, size, state: l.take::<Clock>("") };
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let Matched { playback, table, tops, state, .. } = &*self.linked;
        let mut clock: Clock = cx.load(step.base, *state);
        let is_start = clock.has_started == 0.0;
        clock.origin = if is_start { cx.placement.position } else { clock.origin };
        let way = self.way(cx, clock.origin);
        let wanted = if self.manoeuvre == Manoeuvre::Start {
            way.length()
        } else {
            table.total() - way.length()
        };
        let from = if is_start { table.time_of(wanted) } else { clock.time };
        let to = match self.moves_character || !cx.is_live() {
            true => from + step.dt,
            false if is_start => from,
            false => self.catch_up(from, [clock.wanted, wanted], step.dt.max(0.0)),
        };
        cx.store(
            step.base,
            *state,
            Clock { has_started: 1.0, time: playback.normalize(to), wanted, ..clock },
        );
        if is_start && cx.graph.needs.progress && playback.length > 0.0 {
            cx.totals.skip_progress(step, from / playback.length);
        }

        let (pose, motion) =
            cx.measure_motion(step, |cx, step| playback.play(cx, step, from, to, is_start));
        let stops = self.moves_character && self.manoeuvre == Manoeuvre::Stop;
        cx.add_motion(
            step,
            if stops { Twist { travel: self.travel(way, from, to), ..motion } } else { motion },
        );
        match table.total() - table.at(to) {
            height if height > 0.0 && !tops.is_empty() => cx.tape.modify(pose, &[height]),
            _ => pose,
        }
    }

    /// The character's placement has the height that is left, so the pose must not.
    fn modify(&self, pose: &mut BonePose, arguments: &[f64], _: &mut Scratch) {
        for &top in &self.linked.tops {
            pose.set_translation(top, pose.translation(top) - Vec3::Y * arguments[0] as f32);
        }
    }

    fn own(&self, channels: &mut Ownership) {
        self.linked
            .tops
            .iter()
            .for_each(|top| channels.joints[top.index()] |= ChannelSet::TRANSLATION);
    }
}

impl DistanceMatch {
    fn measure(&self, clip: &PlayedClip, feet: &[JointId]) -> Result<DistanceTable> {
        let (name, mut table) = (clip.poses.name(), DistanceTable::over_ground(clip, feet));
        if let Some(curve) = self.curve {
            let (_, keys) = clip
                .curves
                .iter()
                .find(|(own, _)| *own == curve.0)
                .ok_or_else(|| error!(NotFound, "clip {name:?} does not have that `curve`"))?;
            let direction = table.direction;
            table = DistanceTable::new(clip.poses.duration(), |time| keys.sample(time).into());
            table.direction = direction;
        } else if self.manoeuvre == Manoeuvre::Land {
            return Ok(DistanceTable::of_fall(clip, feet));
        }
        match table.total() > SHORTEST * f64::from(clip.poses.skeleton().size())
            || self.curve.is_some() && table.total() > 0.0
        {
            true => Ok(table),
            false => Err(error!(
                BadGraph,
                "clip {name:?} covers no distance, by its root or by its feet; give it a `curve`"
            )),
        }
    }

    /// From the character to its mark, in its own frame and at its own scale.
    fn way(&self, cx: &Context<'_>, origin: DVec3) -> DVec3 {
        let (place, is_landing) = (cx.placement, self.manoeuvre == Manoeuvre::Land);
        if let Some(distance) = &self.distance {
            let direction = self.linked.table.direction.normalize_or(DVec3::Z);
            return direction * distance.get(cx.values).max(0.0) / f64::from(place.scale);
        }
        let mark = self
            .mark
            .as_ref()
            .map_or(origin, |parts| parts.each_ref().map(|part| part.get(cx.values)).into());
        let way = place.rotation.as_dquat().conjugate() * (mark - place.position)
            / f64::from(place.scale);
        if is_landing { DVec3::Y * way.y.min(0.0) } else { way.with_y(0.0) }
    }

    /// The clip's time after a step, for a character that the host has moved from `before` to `wanted`.
    fn catch_up(&self, from: f64, [before, wanted]: [f64; 2], dt: f64) -> f64 {
        let Matched { table, size, .. } = &*self.linked;
        let (covered, slack) = (table.at(from), ARRIVED * size);
        let stands =
            table.at(from + dt) - covered < STANDING * size * dt && wanted >= covered - slack;
        // Whatever has kept it from its mark, a character that gets no nearer has stopped.
        let has_halted =
            self.manoeuvre != Manoeuvre::Start && wanted - before < STANDING * size * dt;
        let least = if stands || has_halted || wanted >= table.total() - slack { dt } else { 0.0 };
        table.time_of(wanted).max(from + least).min(from + MOST_STRETCH * dt)
    }

    /// The same share of the way to the mark as the step is of the clip's remaining travel.
    fn travel(&self, way: DVec3, from: f64, to: f64) -> DVec3 {
        let table = &self.linked.table;
        let (step, left) = (table.at(to) - table.at(from), table.total() - table.at(from));
        if left > 0.0 {
            way.clamp_length_max(MOST_STRETCH * left) * (step / left)
        } else {
            DVec3::ZERO
        }
    }
}
