//! The Delaunay triangulation of a blend space, with its ties settled.

use std::collections::BTreeMap;

use anim_core::glam::DVec2;
use anim_program::code::EPSILON;

/// A point this near to an outer edge is on it, but for its rounding to 32 bits.
const ON_EDGE: f64 = 1e-6;

/// For each directed edge, the third corner of the triangle on its left.
struct Mesh(BTreeMap<[usize; 2], usize>);

/// Counter-clockwise triangles, or none if the points lie on a line.
pub(super) fn triangulate(points: &[DVec2]) -> Vec<[usize; 3]> {
    let plain: Vec<delaunator::Point> =
        points.iter().map(|point| delaunator::Point { x: point.x, y: point.y }).collect();
    let mut mesh = Mesh(BTreeMap::new());
    for &[a, b, c] in delaunator::triangulate(&plain).triangles.as_chunks().0 {
        mesh.insert(if area(points, [a, b, c]) > 0.0 { [a, b, c] } else { [a, c, b] });
    }
    mesh.peel_slivers(points);
    mesh.settle_ties(points);
    let triangles = mesh.0.iter().map(|(&[a, b], &c)| [a, b, c]);
    triangles.filter(|&[a, b, c]| a < b && a < c && area(points, [a, b, c]) > 0.0).collect()
}

/// The edges that have a triangle on one side only. Samples along the outline are their ends too,
/// so that nothing pops as a point leaves the triangles.
pub(super) fn boundary(triangles: &[[usize; 3]]) -> Vec<[usize; 2]> {
    let mut mesh = Mesh(BTreeMap::new());
    triangles.iter().for_each(|&triangle| mesh.insert(triangle));
    mesh.outer_edges()
}

impl Mesh {
    fn insert(&mut self, [a, b, c]: [usize; 3]) {
        self.0.extend([([a, b], c), ([b, c], a), ([c, a], b)]);
    }

    fn remove(&mut self, [a, b, c]: [usize; 3]) {
        for edge in [[a, b], [b, c], [c, a]] {
            self.0.remove(&edge);
        }
    }

    fn outer_edges(&self) -> Vec<[usize; 2]> {
        self.0.keys().copied().filter(|&[a, b]| !self.0.contains_key(&[b, a])).collect()
    }

    /// Drops flat triangles from the outline, whose long edges would skip a sample.
    fn peel_slivers(&mut self, points: &[DVec2]) {
        let mut open = self.outer_edges();
        while let Some([a, b]) = open.pop() {
            let Some(&c) = self.0.get(&[a, b]) else { continue };
            let is_between = (points[a] - points[c]).dot(points[b] - points[c]) < 0.0;
            if is_between && area(points, [a, b, c]) <= ON_EDGE * points[a].distance(points[b]) {
                self.remove([a, b, c]);
                open.extend([[c, b], [a, c]]);
            }
        }
    }

    /// Four points on a circle can be split either way: the diagonal goes through the last listed.
    fn settle_ties(&mut self, points: &[DVec2]) {
        let mut open: Vec<[usize; 2]> = self.0.keys().copied().collect();
        while let Some([a, b]) = open.pop() {
            let (Some(&c), Some(&d)) = (self.0.get(&[a, b]), self.0.get(&[b, a])) else { continue };
            let flipped = [[a, d, c], [b, c, d]];
            if c.max(d) > a.max(b)
                && is_on_one_circle(points, [a, b, c], d)
                && flipped.iter().all(|&triangle| area(points, triangle) > EPSILON)
            {
                self.remove([a, b, c]);
                self.remove([b, a, d]);
                flipped.into_iter().for_each(|triangle| self.insert(triangle));
                open.extend([[a, d], [d, b], [b, c], [c, a]]);
            }
        }
    }
}

/// Twice the signed area.
fn area(points: &[DVec2], [a, b, c]: [usize; 3]) -> f64 {
    (points[b] - points[a]).perp_dot(points[c] - points[a])
}

fn is_on_one_circle(points: &[DVec2], triangle: [usize; 3], fourth: usize) -> bool {
    let [a, b, c] = triangle.map(|corner| points[corner] - points[fourth]);
    let determinant = a.length_squared() * b.perp_dot(c)
        + b.length_squared() * c.perp_dot(a)
        + c.length_squared() * a.perp_dot(b);
    determinant.abs() <= EPSILON
}
