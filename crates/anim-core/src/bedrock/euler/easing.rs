//! The shapes of the way from one key to the next, as GeckoLib defines them.

use std::f64::consts::{FRAC_PI_2, PI};

/// How a curve arrives at a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Easing {
    /// A straight line.
    Linear,
    /// A uniform spline, on both sides of the key.
    CatmullRom,
    /// This many level steps.
    Steps(u32),
    /// With the argument that `Back`, `Elastic` and `Bounce` take.
    Curved(Shape, Family, f32),
}

/// At which end a [`Family`] acts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Shape {
    In,
    Out,
    InOut,
}

/// A curve from (0, 0) to (1, 1).
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Family {
    Sine,
    Quad,
    Cubic,
    Quart,
    Quint,
    Expo,
    Circ,
    Back,
    Elastic,
    Bounce,
}

impl Shape {
    /// In the order of the variants, which baked files store.
    pub(crate) const ALL: [(&str, Self); 3] =
        [("in", Self::In), ("out", Self::Out), ("inout", Self::InOut)];

    /// Reads a name such as `inoutsine`.
    pub fn parse(name: &str) -> Option<(Self, Family)> {
        Self::ALL.into_iter().find_map(|(prefix, shape)| {
            let rest = name.strip_prefix(prefix)?;
            Some((shape, Family::ALL.into_iter().find(|family| family.0 == rest)?.1))
        })
    }

    pub(crate) fn apply(self, u: f64, ease_in: impl Fn(f64) -> f64) -> f64 {
        match self {
            Self::In => ease_in(u),
            Self::Out => 1.0 - ease_in(1.0 - u),
            Self::InOut if u < 0.5 => ease_in(2.0 * u) / 2.0,
            Self::InOut => 1.0 - ease_in(2.0 - 2.0 * u) / 2.0,
        }
    }
}

impl Family {
    /// In the order of the variants, which baked files store.
    pub(crate) const ALL: [(&str, Self); 10] = [
        ("sine", Self::Sine),
        ("quad", Self::Quad),
        ("cubic", Self::Cubic),
        ("quart", Self::Quart),
        ("quint", Self::Quint),
        ("expo", Self::Expo),
        ("circ", Self::Circ),
        ("back", Self::Back),
        ("elastic", Self::Elastic),
        ("bounce", Self::Bounce),
    ];

    /// The argument of a key that gives none.
    pub fn default_argument(self) -> f32 {
        if self == Self::Bounce { 0.5 } else { 1.0 }
    }

    pub(crate) fn ease_in(self, u: f64, a: f64) -> f64 {
        match self {
            Self::Sine => 1.0 - libm::cos(FRAC_PI_2 * u),
            Self::Quad => u * u,
            Self::Cubic => u * u * u,
            Self::Quart => u * u * u * u,
            Self::Quint => u * u * u * u * u,
            Self::Expo => libm::exp2(10.0 * (u - 1.0)),
            Self::Circ => 1.0 - (1.0 - u * u).sqrt(),
            Self::Back => u * u * ((1.70158 * a + 1.0) * u - 1.70158 * a),
            Self::Elastic => {
                let fade = libm::cos(FRAC_PI_2 * u);
                1.0 - fade * fade * fade * libm::cos(a * PI * u)
            }
            Self::Bounce => {
                // Four parabolas: width, where the lowest point is, and its depth below 1.
                let arcs = [
                    (1.0 / 16.0, 0.0, 1.0),
                    (0.25, 6.0, a),
                    (1.0, 9.0, a * a),
                    (4.0, 10.5, a * a * a),
                ];
                let heights = arcs.map(|(width, at, depth): (f64, f64, f64)| {
                    depth * (width * (11.0 * u - at) * (11.0 * u - at) - 1.0) + 1.0
                });
                heights.into_iter().fold(f64::MAX, |low, next| if next < low { next } else { low })
            }
        }
    }
}
