//! Triangles into a colour and depth buffer.

use glam::{UVec2, Vec2, Vec3};

use super::Camera;

#[derive(Clone, Copy)]
pub struct Sample {
    /// Linear RGB.
    pub color: Vec3,
    pub depth: f32,
}

pub struct Canvas {
    camera: Camera,
    size: UVec2,
    samples: Vec<Sample>,
}

impl Canvas {
    pub fn new(camera: &Camera, size: UVec2) -> Self {
        let empty = Sample { color: Vec3::ZERO, depth: f32::INFINITY };
        Self { camera: *camera, size, samples: vec![empty; size.element_product() as usize] }
    }

    /// What was drawn at a sample, if anything was.
    pub fn get(&self, at: UVec2) -> Option<Sample> {
        Some(self.samples[(at.y * self.size.x + at.x) as usize]).filter(|s| s.depth.is_finite())
    }

    /// Whether anything drawn lies between the camera and a point of the world.
    pub fn hides(&self, point: Vec3) -> bool {
        let seen = self.camera.project(point);
        let at = seen.truncate() * self.size.as_vec2();
        let is_inside = at.cmpge(Vec2::ZERO).all() && at.cmplt(self.size.as_vec2()).all();
        is_inside && self.get(at.as_uvec2()).is_some_and(|sample| sample.depth < seen.z)
    }

    /// Draws either side of a triangle in world space. `color` gets the weight of each corner.
    pub fn triangle(&mut self, corners: [Vec3; 3], color: impl Fn(Vec3) -> Vec3) {
        let size = self.size.as_vec2();
        let seen = corners.map(|corner| self.camera.project(corner));
        let [a, b, c] = seen.map(|corner| corner.truncate() * size);
        let depths = Vec3::from(seen.map(|corner| corner.z));
        let per_area = (b - a).perp_dot(c - a).recip();
        if !per_area.is_normal() {
            return;
        }
        let low = a.min(b).min(c).round().clamp(Vec2::ZERO, size).as_uvec2();
        let high = (a.max(b).max(c) + 0.5).clamp(Vec2::ZERO, size).as_uvec2();
        for y in low.y..high.y {
            for x in low.x..high.x {
                // Two triangles get opposite values for the edge that they share, so no gap opens.
                let [a, b, c] = [a, b, c].map(|corner| corner - (UVec2::new(x, y).as_vec2() + 0.5));
                let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) * per_area;
                let sample = &mut self.samples[(y * self.size.x + x) as usize];
                let depth = depths.dot(weights);
                if weights.cmpge(Vec3::ZERO).all() && depth < sample.depth {
                    *sample = Sample { color: color(weights), depth };
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, vec3};

    use super::*;

    fn canvas() -> Canvas {
        let camera =
            Camera { rotation: Quat::IDENTITY, focus: Vec3::ZERO, extent: Vec2::splat(2.0) };
        Canvas::new(&camera, UVec2::splat(16))
    }

    #[test]
    fn the_nearer_triangle_wins_in_either_order() {
        for depths in [[0.0, 1.0], [1.0, 0.0]] {
            let mut canvas = canvas();
            for z in depths {
                let corners = [vec3(-9.0, -9.0, z), vec3(9.0, -9.0, z), vec3(0.0, 9.0, z)];
                canvas.triangle(corners, |_| Vec3::splat(z));
            }
            assert_eq!(canvas.get(UVec2::splat(8)).unwrap().color, Vec3::ONE);
        }
    }

    #[test]
    fn a_fan_of_triangles_leaves_no_gap() {
        let mut random = fastrand::Rng::with_seed(1);
        let rim =
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| vec3(x, y, 0.0));
        for _ in 0..200 {
            let mut canvas = canvas();
            let hub = vec3(random.i32(-15..16) as f32, random.i32(-15..16) as f32, 0.0) / 16.0;
            (0..4).for_each(|n| canvas.triangle([hub, rim[n], rim[(n + 1) % 4]], |_| Vec3::ONE));
            assert!(canvas.samples.iter().all(|sample| sample.depth == 0.0), "{hub}");
        }
    }

    #[test]
    fn a_triangle_that_is_not_finite_draws_nothing() {
        let mut canvas = canvas();
        for bad in [Vec3::NAN, Vec3::INFINITY, Vec3::MAX] {
            canvas.triangle([bad, Vec3::X, Vec3::Y], |_| Vec3::ONE);
        }
        assert!(canvas.samples.iter().all(|sample| sample.depth == f32::INFINITY));
    }
}
