//! Weights on a triangulated plane.

use anim_core::glam::DVec2;

use super::{Weights, between};

/// Rounding, for points within the unit square.
pub const EPSILON: f64 = 1e-10;

#[derive(Clone, Debug)]
pub(super) struct Plane {
    /// Points are moved by this and divided by `size`, so that they fill the unit square one way.
    origin: DVec2,
    size: f64,
    triangles: Box<[Triangle]>,
    boundary: Box<[Edge]>,
}

#[derive(Clone, Debug)]
struct Triangle {
    /// In order.
    entries: [u32; 3],
    first: DVec2,
    /// Their products with a point's offset from `first` are the other two corners' weights.
    gradients: [DVec2; 2],
}

#[derive(Clone, Debug)]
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

/// The points moved and scaled so that they fill the unit square one way, and what did that.
pub fn unit_square(points: &[DVec2]) -> (Vec<DVec2>, DVec2, f64) {
    let [low, high] = bounds(points);
    // Adding zero settles which zero `min` picked.
    let (origin, size) = (low + 0.0, (high - low).max_element());
    (points.iter().map(|&point| (point - origin) / size).collect(), origin, size)
}

impl Plane {
    pub fn new(points: &[DVec2], triangles: &[[u32; 3]], boundary: &[[u32; 2]]) -> Self {
        let (points, origin, size) = unit_square(points);
        let triangle = |corners: &[u32; 3]| {
            let mut corners = *corners;
            corners.sort_unstable();
            let [a, b, c] = corners.map(|corner| points[corner as usize]);
            let area = (b - a).perp_dot(c - a);
            Triangle {
                entries: corners,
                first: a,
                gradients: [-(c - a).perp() / area, (b - a).perp() / area],
            }
        };
        let edge =
            |&entries: &[u32; 2]| Edge { entries, ends: entries.map(|end| points[end as usize]) };
        let (triangles, boundary) =
            (triangles.iter().map(triangle).collect(), boundary.iter().map(edge).collect());
        Self { origin, size, triangles, boundary }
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
