//! The centre of mass, the capture point and the support polygon.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Ragdoll;
use crate::frame::horizontal;
use crate::limits::MAX_LIMBS;

const GRAVITY: f32 = 9.81;
/// A sole this close to the character's height bears weight, in metres.
const CONTACT_HEIGHT: f32 = 0.04;
/// So does a foot up to this much higher, as on a stair, if it is slower than `PLANTED_SPEED` m/s.
const STAIR_HEIGHT: f32 = 0.35;
const PLANTED_SPEED: f32 = 0.1;

/// Each sole has four corners, and the hull is built with one of them twice.
type Polygon = ArrayVec<Vec2, { 8 * MAX_LIMBS }>;

/// How a character stands, in the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Balance {
    /// Of all bodies.
    pub centre_of_mass: Vec3,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// The point on the ground where a foot would bring the character to a stop.
    pub capture_point: Vec3,
    /// How far the capture point is inside the support polygon, in metres: below 0 outside it, and
    /// `None` with no foot on the ground.
    pub margin: Option<f32>,
    support: Polygon,
}

impl Balance {
    /// The convex hull of the soles on the ground, as (x, z) corners in order.
    pub fn support(&self) -> &[Vec2] {
        &self.support
    }
}

impl Ragdoll {
    /// Measures the bodies as last reported. It means little while the character has none.
    pub fn balance(&self) -> Balance {
        let bodies = self.rig.bodies().iter().zip(&self.data.bodies);
        let moment: Vec3 = bodies.map(|(body, state)| body.centre(&state.frame) * body.mass).sum();
        let (centre_of_mass, velocity) = (moment / self.rig.mass(), self.centre_velocity());
        let ground = self.floor();
        let reach = horizontal(velocity) / self.pendulum_rate(centre_of_mass.y - ground);
        let capture_point = (centre_of_mass + reach).with_y(ground);
        let support = hull(self.planted_corners(ground));
        Balance {
            centre_of_mass,
            velocity,
            capture_point,
            margin: margin(&support, capture_point.xz()),
            support,
        }
    }

    pub(super) fn centre_velocity(&self) -> Vec3 {
        let bodies = self.rig.bodies().iter().zip(&self.data.bodies);
        bodies.map(|(body, state)| state.velocity * body.mass).sum::<Vec3>() / self.rig.mass()
    }

    /// The natural rate of an inverted pendulum this tall, in 1/s.
    pub(super) fn pendulum_rate(&self, height: f32) -> f32 {
        (GRAVITY / height.max(0.1 * self.rig.size)).sqrt()
    }

    /// A human's centre of mass is about a metre up.
    pub(super) fn standing_height(&self) -> f32 {
        self.rig.size
    }

    fn planted_corners(&self, ground: f32) -> Polygon {
        let mut corners = Polygon::new();
        for leg in &self.rig.legs {
            let foot = &self.data.bodies[leg.end];
            let sole = leg.sole.map(|corner| foot.frame.transform_point(corner));
            let is_still = foot.velocity.length() < PLANTED_SPEED * self.rig.size;
            let highest =
                ground + self.rig.size * if is_still { STAIR_HEIGHT } else { CONTACT_HEIGHT };
            if sole.iter().any(|corner| corner.y < highest) {
                corners.extend(sole.map(Vec3::xz));
            }
        }
        corners
    }
}

/// Andrew's monotone chain.
fn hull(mut points: Polygon) -> Polygon {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Polygon::new();
    for _lower_then_upper in 0..2 {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

fn margin(polygon: &[Vec2], point: Vec2) -> Option<f32> {
    let mut edges =
        polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| (b - a, point - a));
    let distances = edges.clone().map(|(edge, to_point)| {
        let along = to_point.dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
        to_point.distance(edge * along.clamp(0.0, 1.0))
    });
    let distance = distances.min_by(f32::total_cmp)?;
    Some(if edges.all(|(edge, to_point)| edge.perp_dot(to_point) > 0.0) {
        distance
    } else {
        -distance
    })
}
