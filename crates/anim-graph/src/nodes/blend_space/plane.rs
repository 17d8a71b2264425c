//! Weights on a triangulated plane.

use anim_core::glam::DVec2;

use super::triangulate::{EPSILON, boundary, triangulate};
use super::{Weights, between};

pub(super) struct Plane {
    /// Points are moved by this and divided by `size`, so that they fill the unit square one way.
    origin: DVec2,
    size: f64,
    triangles: Box<[Triangle]>,
    boundary: Box<[Edge]>,
}

struct Triangle {
    /// In order.
    entries: [u32; 3],
    first: DVec2,
    /// Their products with a point's offset from `first` are the other two corners' weights.
    gradients: [DVec2; 2],
}

struct Edge {
    entries: [u32; 2],
    ends: [DVec2; 2],
}

/// The least and the greatest coordinates.
pub(super) fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    points
        .iter()
        .fold([DVec2::MAX, DVec2::MIN], |[low, high], &point| [low.min(point), high.max(point)])
}

impl Plane {
    /// `None` if the points lie on one line.
    pub fn new(points: &[DVec2]) -> Option<Self> {
        let [low, high] = bounds(points);
        // Adding zero settles which zero `min` picked.
        let (origin, size) = (low + 0.0, (high - low).max_element());
        let points: Vec<DVec2> = points.iter().map(|&point| (point - origin) / size).collect();
        let corners = if points.len() < 3 { Vec::new() } else { triangulate(&points) };
        let triangle = |corners: &[usize; 3]| {
            let mut corners = *corners;
            corners.sort_unstable();
            let [a, b, c] = corners.map(|corner| points[corner]);
            let area = (b - a).perp_dot(c - a);
            Triangle {
                entries: corners.map(|corner| corner as u32),
                first: a,
                gradients: [-(c - a).perp() / area, (b - a).perp() / area],
            }
        };
        let edge = |ends: [usize; 2]| Edge {
            entries: ends.map(|end| end as u32),
            ends: ends.map(|end| points[end]),
        };
        let (triangles, boundary) = (
            corners.iter().map(triangle).collect(),
            boundary(&corners).into_iter().map(edge).collect(),
        );
        (!corners.is_empty()).then_some(Self { origin, size, triangles, boundary })
    }

    #[inline]
    pub fn weights(&self, at: DVec2) -> Weights {
        let at = (at - self.origin) / self.size;
        for Triangle { entries, first, gradients } in &self.triangles {
            let [second, third] = gradients.map(|gradient| gradient.dot(at - *first));
            let weights = [1.0 - second - third, second, third];
            if weights.iter().all(|&weight| weight >= -EPSILON) {
                // What is dropped here is too small to show in the sum of 32-bit weights.
                return [0, 1, 2].map(|corner| {
                    (
                        entries[corner],
                        if weights[corner] > EPSILON { weights[corner] as f32 } else { 0.0 },
                    )
                });
            }
        }
        self.nearest(at)
    }

    fn nearest(&self, at: DVec2) -> Weights {
        let mut best = (f64::INFINITY, between(0, 0, 0.0));
        for &Edge { entries: [from, to], ends: [start, end] } in &self.boundary {
            let along =
                ((at - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0);
            let point = start.lerp(end, along);
            // The squared distance, less the part that all edges share, which would swamp it from afar.
            let distance = point.dot(point - 2.0 * at);
            if distance < best.0 {
                best = (distance, between(from, to, along));
            }
        }
        best.1
    }
}
