//! One channel's keys, sampled as Blockbench's preview does: each axis as a plain number.

use glam::DVec3;

use super::Easing;
use crate::JointId;
use crate::bedrock::molang::{Expression, Machine, Program};
use crate::source::Side;

/// What a curve moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    /// Degrees, added to the rest angles.
    Rotation,
    /// Pixels, added to the rest translation.
    Position,
    /// A factor.
    Scale,
}

impl Channel {
    /// In the order of the variants, which baked files store.
    pub const ALL: [Self; 3] = [Self::Rotation, Self::Position, Self::Scale];

    /// The value that changes nothing.
    pub fn neutral(self) -> DVec3 {
        if self == Self::Scale { DVec3::ONE } else { DVec3::ZERO }
    }
}

/// One axis of a key, in the file's units and signs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A constant.
    Number(f32),
    /// Evaluated at the current time, not at the key's.
    Expression(Expression),
}

impl Value {
    pub(super) fn evaluate(self, program: &Program, machine: &mut Machine) -> f64 {
        match self {
            Self::Number(number) => number.into(),
            Self::Expression(expression) => machine.run(program, expression),
        }
    }
}

/// A key of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// Seconds.
    pub time: f32,
    /// The value arriving, if it differs from `post`.
    pub pre: Option<[Value; 3]>,
    /// The value leaving.
    pub post: [Value; 3],
    /// The way here from the key before.
    pub easing: Easing,
}

impl Key {
    fn arriving(&self) -> &[Value; 3] {
        self.pre.as_ref().unwrap_or(&self.post)
    }
}

/// The keys of one channel of one joint.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// The joint that it moves.
    pub joint: JointId,
    /// What of it.
    pub channel: Channel,
    /// At least one, by time.
    pub keys: Vec<Key>,
}

impl Curve {
    /// The value at the machine's `anim_time`. `wraps` lets a spline see past the loop's seam.
    pub(super) fn sample(
        &self,
        program: &Program,
        machine: &mut Machine,
        this: DVec3,
        (side, wraps): (Side, bool),
    ) -> DVec3 {
        let (keys, time) = (&self.keys[..], machine.moment.anim_time);
        // Key times are `f32`, so a key typed as 0.1 must count as reached at 0.1.
        let is_reached =
            |key: f32| key < time as f32 || (key == time as f32 && side == Side::After);
        let next = keys.partition_point(|key| is_reached(key.time));
        let span = next.checked_sub(1).map(|before| &keys[before]).zip(keys.get(next));
        let u = span.map_or(0.0, |(from, to)| {
            ((time - f64::from(from.time)) / (f64::from(to.time) - f64::from(from.time)))
                .clamp(0.0, 1.0)
        });
        machine.key_fraction = u;
        let mut evaluate = |values: &[Value; 3]| {
            DVec3::from_array(std::array::from_fn(|axis| {
                machine.this = this[axis];
                values[axis].evaluate(program, machine)
            }))
        };
        let Some((from, to)) = span else {
            return evaluate(if next == 0 { keys[0].arriving() } else { &keys[next - 1].post });
        };
        let (p1, p2) = (evaluate(&from.post), evaluate(to.arriving()));
        let share = match (from.easing, to.easing) {
            (Easing::CatmullRom, _) | (_, Easing::CatmullRom) => {
                let wraps = wraps && keys.len() >= 3;
                let before = next.checked_sub(2).or(wraps.then(|| keys.len() - 2));
                let after = (next + 1 < keys.len()).then_some(next + 1).or(wraps.then_some(1));
                // A jump hides the neighbour beyond it.
                let before = before.filter(|_| from.pre.is_none());
                let after = after.filter(|_| to.pre.is_none());
                let p0 = before.map_or(p1, |key| evaluate(&keys[key].post));
                let p3 = after.map_or(p2, |key| evaluate(keys[key].arriving()));
                return catmull_rom([p0, p1, p2, p3], u);
            }
            (_, Easing::Linear) => u,
            (_, Easing::Steps(count)) => {
                let nearest = (u * f64::from(count)).round() as u32;
                let is_taken = is_reached(step_time(from, to, nearest, count));
                f64::from(nearest.saturating_sub(u32::from(!is_taken))) / f64::from(count)
            }
            (_, Easing::Curved(shape, family, a)) => {
                shape.apply(u, |u| family.ease_in(u, a.into()))
            }
        };
        p1 + (p2 - p1) * share
    }

    /// Every time at which it may jump or bend sharply, Molang aside.
    pub(super) fn corners(&self) -> impl Iterator<Item = f32> + '_ {
        let steps = self.keys.windows(2).flat_map(|pair| {
            let count = if let Easing::Steps(count) = pair[1].easing { count } else { 0 };
            (1..count).map(move |step| step_time(&pair[0], &pair[1], step, count))
        });
        self.keys.iter().map(|key| key.time).chain(steps)
    }
}

fn step_time(from: &Key, to: &Key, step: u32, count: u32) -> f32 {
    let (start, end) = (f64::from(from.time), f64::from(to.time));
    (start + (end - start) * (f64::from(step) / f64::from(count))) as f32
}

fn catmull_rom([p0, p1, p2, p3]: [DVec3; 4], u: f64) -> DVec3 {
    let square = 2.0 * p0 - 5.0 * p1 + 4.0 * p2 - p3;
    let cube = 3.0 * (p1 - p2) + p3 - p0;
    p1 + 0.5 * u * (p2 - p0 + u * (square + u * cube))
}
