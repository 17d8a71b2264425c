//! Runs bytecode. It never allocates or fails, and every value is finite.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Builtin, Expression, MAX_NAMES, MAX_REPEATS, MAX_ROUNDS, MAX_STACK, Op, Program, UNSET,
};

/// The clocks that expressions read, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// `query.anim_time`.
    pub anim_time: f64,
    /// `query.life_time`.
    pub life_time: f64,
    /// `query.delta_time`.
    pub delta_time: f64,
    /// With `life_time`, it decides every random number.
    pub seed: u64,
}

impl Moment {
    /// A clip played by itself from the start, at 60 Hz.
    pub fn at(time: f64) -> Self {
        Self { anim_time: time, life_time: time, delta_time: 1.0 / 60.0, seed: 0 }
    }
}

/// The state of the expressions of one pose.
pub struct Machine {
    /// The clocks.
    pub moment: Moment,
    /// By position in [`Program::names`]; finite or [`UNSET`].
    pub values: [f64; MAX_NAMES],
    /// `this`.
    pub this: f64,
    /// `query.key_frame_lerp_time`.
    pub key_fraction: f64,
    stack: [f64; MAX_STACK],
    repeats_left: usize,
}

impl Machine {
    /// A machine in which no name is set.
    pub fn new(moment: Moment) -> Self {
        Self {
            moment,
            values: [UNSET; MAX_NAMES],
            this: 0.0,
            key_fraction: 0.0,
            stack: [0.0; MAX_STACK],
            repeats_left: MAX_REPEATS,
        }
    }

    /// The value of one of `program`'s expressions. An error, such as 1 / 0, gives 0 in its place.
    pub fn run(&mut self, program: &Program, expression: Expression) -> f64 {
        let Self { moment, values, this, key_fraction, stack, repeats_left } = self;
        let (mut next, mut height) = (program.expressions[expression.0 as usize].1, 0);
        loop {
            let op = program.code[next];
            next += 1;
            let mut push = |value: f64| {
                stack[height] = if value.is_finite() { value } else { 0.0 };
                height += 1;
            };
            match op {
                Op::Push(value) => push(value),
                Op::Read(Builtin::AnimTime) => push(moment.anim_time),
                Op::Read(Builtin::LifeTime) => push(moment.life_time),
                Op::Read(Builtin::DeltaTime) => push(moment.delta_time),
                Op::Read(Builtin::KeyFraction) => push(*key_fraction),
                Op::Read(Builtin::This) => push(*this),
                Op::Load(slot) => push(values[usize::from(slot)]),
                Op::LoadOr(slot, _) if values[usize::from(slot)].is_nan() => {}
                Op::LoadOr(slot, to) => {
                    push(values[usize::from(slot)]);
                    next = to as usize;
                }
                Op::Store(slot) => {
                    values[usize::from(slot)] = std::mem::take(&mut stack[height - 1])
                }
                Op::Call(function) => {
                    let first = height - function.arity();
                    let value = function.apply(&stack[first..height], || {
                        *repeats_left = repeats_left.checked_sub(1)?;
                        Some(random(moment, *repeats_left))
                    });
                    stack[first] = if value.is_finite() { value } else { 0.0 };
                    height = first + 1;
                }
                Op::Keep(count) => height = count.into(),
                Op::Jump(to) => next = to as usize,
                Op::JumpIfZero(to) => {
                    height -= 1;
                    next = if stack[height] == 0.0 { to as usize } else { next };
                }
                Op::BeginLoop => stack[height - 1] = stack[height - 1].clamp(0.0, MAX_ROUNDS),
                Op::NextRound(end) => match repeats_left.checked_sub(end as usize - next) {
                    Some(left) if stack[height - 1] > 0.0 => {
                        *repeats_left = left;
                        stack[height - 1] -= 1.0;
                    }
                    _ => (stack[height - 1], next) = (0.0, end as usize),
                },
                Op::Return => return stack[height - 1],
            }
        }
    }
}

/// In 0..1. It has no state, so posing a frame again gives the same numbers.
fn random(moment: &Moment, draw: usize) -> f64 {
    let words = [moment.life_time.to_bits(), draw as u64].map(u64::to_le_bytes);
    (xxh3_64_with_seed(words.as_flattened(), moment.seed) >> 11) as f64 / (1_u64 << 53) as f64
}
