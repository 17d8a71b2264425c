//! Molang's operators and functions. Angles are in degrees.

use std::f64::consts::TAU;

use crate::bedrock::euler::{Family, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Negate,
    Not,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// A position in [`PLAIN`].
    Plain(u8),
    Ease(Shape, Family),
    /// Each compares its first argument with the others, and holds the number of all of them.
    Any(u8),
    All(u8),
    Near(u8),
    Random {
        is_whole: bool,
    },
    Dice {
        is_whole: bool,
    },
}

type Body = fn(&[f64]) -> f64;

/// Name, number of arguments, body.
const PLAIN: [(&str, usize, Body); 29] = [
    ("math.abs", 1, |a| a[0].abs()),
    ("math.acos", 1, |a| libm::acos(a[0]).to_degrees()),
    ("math.asin", 1, |a| libm::asin(a[0]).to_degrees()),
    ("math.atan", 1, |a| libm::atan(a[0]).to_degrees()),
    ("math.atan2", 2, |a| libm::atan2(a[0], a[1]).to_degrees()),
    ("math.ceil", 1, |a| a[0].ceil()),
    ("math.clamp", 3, |a| greater(lesser(a[0], a[2]), a[1])),
    ("math.copy_sign", 2, |a| a[0].abs() * sign(a[1])),
    ("math.cos", 1, |a| libm::cos(a[0].to_radians())),
    ("math.exp", 1, |a| libm::exp(a[0])),
    ("math.floor", 1, |a| a[0].floor()),
    ("math.hermite_blend", 1, |a| a[0] * a[0] * (3.0 - 2.0 * a[0])),
    ("math.inverse_lerp", 3, |a| (a[2] - a[0]) / (a[1] - a[0])),
    ("math.lerp", 3, |a| a[0] + (a[1] - a[0]) * a[2]),
    ("math.lerprotate", 3, |a| a[0] + min_angle(a[1] - a[0]) * a[2]),
    ("math.ln", 1, |a| libm::log(a[0])),
    ("math.max", 2, |a| greater(a[0], a[1])),
    ("math.min", 2, |a| lesser(a[0], a[1])),
    ("math.min_angle", 1, |a| min_angle(a[0])),
    ("math.mod", 2, |a| libm::fmod(a[0], a[1])),
    ("math.pow", 2, |a| libm::pow(a[0], a[1])),
    ("math.round", 1, |a| (a[0] + 0.5).floor()),
    ("math.sign", 1, |a| sign(a[0])),
    ("math.sin", 1, |a| libm::sin(a[0].to_radians())),
    ("math.sqrt", 1, |a| a[0].sqrt()),
    ("math.to_deg", 1, |a| a[0].to_degrees()),
    ("math.to_rad", 1, |a| a[0].to_radians()),
    ("math.trunc", 1, |a| a[0].trunc()),
    ("query.in_range", 3, |a| f64::from(a[1] <= a[0] && a[0] <= a[2])),
];

impl Function {
    /// `count` is the number of arguments given, for the functions that take any.
    pub fn named(name: &str, count: usize) -> Option<Self> {
        let count = count.max(2) as u8;
        Some(match name {
            "math.random" => Self::Random { is_whole: false },
            "math.random_integer" => Self::Random { is_whole: true },
            "math.die_roll" => Self::Dice { is_whole: false },
            "math.die_roll_integer" => Self::Dice { is_whole: true },
            "query.any" => Self::Any(count),
            "query.all" => Self::All(count),
            "query.approx_eq" => Self::Near(count),
            _ => match name.strip_prefix("math.ease_") {
                Some(easing) => {
                    let (shape, family) = Shape::parse(&easing.replace('_', ""))?;
                    Self::Ease(shape, family)
                }
                None => Self::Plain(PLAIN.iter().position(|entry| entry.0 == name)? as u8),
            },
        })
    }

    /// Names to suggest for a misspelt one.
    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        PLAIN.iter().map(|entry| entry.0).chain(["math.random", "math.die_roll"])
    }

    #[inline]
    pub fn arity(self) -> usize {
        match self {
            Self::Negate | Self::Not => 1,
            Self::Ease(..) | Self::Dice { .. } => 3,
            Self::Plain(index) => PLAIN[usize::from(index)].1,
            Self::Any(count) | Self::All(count) | Self::Near(count) => count.into(),
            _ => 2,
        }
    }

    pub fn is_random(self) -> bool {
        matches!(self, Self::Random { .. } | Self::Dice { .. })
    }

    /// `random` gives a number in 0..1, or `None` once too many were drawn.
    #[inline]
    pub fn apply(self, a: &[f64], mut random: impl FnMut() -> Option<f64>) -> f64 {
        let roll = |share: f64, low: f64, high: f64, is_whole: bool| match is_whole {
            true => low.ceil() + (share * (high.floor() - low.ceil() + 1.0)).floor(),
            false => low + share * (high - low),
        };
        match self {
            Self::Negate => -a[0],
            Self::Not => f64::from(a[0] == 0.0),
            Self::Add => a[0] + a[1],
            Self::Subtract => a[0] - a[1],
            Self::Multiply => a[0] * a[1],
            Self::Divide => a[0] / a[1],
            Self::Remainder => libm::fmod(a[0], a[1]),
            Self::Power => libm::pow(a[0], a[1]),
            Self::Equal => f64::from(a[0] == a[1]),
            Self::NotEqual => f64::from(a[0] != a[1]),
            Self::Less => f64::from(a[0] < a[1]),
            Self::AtMost => f64::from(a[0] <= a[1]),
            Self::Greater => f64::from(a[0] > a[1]),
            Self::AtLeast => f64::from(a[0] >= a[1]),
            Self::Plain(index) => PLAIN[usize::from(index)].2(a),
            Self::Ease(shape, family) => a[0] + (a[1] - a[0]) * ease(shape, family, a[2]),
            Self::Any(_) => f64::from(a[1..].contains(&a[0])),
            Self::All(_) => f64::from(a[1..].iter().all(|&other| other == a[0])),
            Self::Near(_) => f64::from(a[1..].iter().all(|other| (other - a[0]).abs() <= 1e-7)),
            Self::Random { is_whole } => roll(random().unwrap_or(0.0), a[0], a[1], is_whole),
            Self::Dice { is_whole } => {
                let shares = (0..a[0].ceil() as u32).map_while(|_| random());
                shares.fold(0.0, |sum, share| sum + roll(share, a[1], a[2], is_whole))
            }
        }
    }
}

/// Penner's easings, of which three differ from those that GeckoLib gives keys.
fn ease(shape: Shape, family: Family, t: f64) -> f64 {
    let is_both = shape == Shape::InOut;
    shape.apply(t, |u| match family {
        Family::Expo | Family::Elastic if u == 0.0 => 0.0,
        Family::Back => family.ease_in(u, if is_both { 1.525 } else { 1.0 }),
        Family::Elastic => {
            let period = if is_both { 0.45 } else { 0.3 };
            libm::exp2(10.0 * (u - 1.0)) * libm::cos((u - 1.0) * TAU / period)
        }
        Family::Bounce => 1.0 - family.ease_in(1.0 - u, 0.25),
        _ => family.ease_in(u, 0.0),
    })
}

fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

fn sign(value: f64) -> f64 {
    f64::from(value > 0.0) - f64::from(value < 0.0)
}

/// The same angle in -180..180.
fn min_angle(angle: f64) -> f64 {
    angle - 360.0 * ((angle + 180.0) / 360.0).floor()
}
