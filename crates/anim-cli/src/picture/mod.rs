//! A small software renderer: shaded characters, their shadows, the ground and markers.

mod camera;
mod canvas;
mod encode;
mod ground;
mod shapes;

use glam::{UVec2, Vec3, vec3};

pub use self::camera::{Bounds, Camera, View};
use self::canvas::Canvas;
pub use self::encode::{Gif, Image, write_png};
pub use self::shapes::Shape;
use crate::scenario::Ground;

/// Samples along each side of a pixel, against jagged edges.
const SAMPLES: u32 = 2;
const SKY: Vec3 = vec3(0.86, 0.9, 0.95);
/// How much of a figure shows through the ground, so that a foot that sinks in can be seen.
const THROUGH_GROUND: f32 = 0.25;

/// What one picture shows, in world space.
pub struct Scene<'a> {
    pub shapes: &'a [Shape],
    /// Drawn over everything else.
    pub markers: &'a [Shape],
    pub ground: &'a Ground,
}

impl Scene<'_> {
    /// Draws a picture of this many pixels.
    pub fn draw(&self, camera: &Camera, size: UVec2) -> Image {
        let samples = size * SAMPLES;
        let [figures, markers] = [self.shapes, self.markers].map(|shapes| {
            let mut canvas = Canvas::new(camera, samples);
            shapes.iter().for_each(|shape| shade(shape, camera, &mut canvas));
            canvas
        });
        let floor = ground::draw(self.ground, self.shapes, camera, samples);
        let sample = |at: UVec2| match (markers.get(at), figures.get(at), floor.get(at)) {
            (Some(marker), ..) => marker.color,
            (_, Some(figure), Some(floor)) if floor.depth < figure.depth => {
                floor.color.lerp(figure.color, THROUGH_GROUND)
            }
            (_, Some(only), _) | (_, None, Some(only)) => only.color,
            (None, None, None) => SKY,
        };
        Image::from_fn(size, |pixel| {
            let within = (0..SAMPLES * SAMPLES).map(|n| UVec2::new(n % SAMPLES, n / SAMPLES));
            within.map(|at| sample(pixel * SAMPLES + at)).sum::<Vec3>() / (SAMPLES * SAMPLES) as f32
        })
    }
}

fn shade(shape: &Shape, camera: &Camera, canvas: &mut Canvas) {
    let (light, normals) = (camera.to_light(), shape.normals());
    for triangle in shape.triangles.iter() {
        let corners = triangle.map(|vertex| shape.positions[vertex as usize]);
        // Both sides are lit: a mirrored joint turns its triangles inside out.
        let facing = (corners[1] - corners[0]).cross(corners[2] - corners[0]).dot(camera.to_eye());
        let brightness = Vec3::from(triangle.map(|vertex| {
            let normal = normals[vertex as usize] * facing.signum();
            let (key, fill) = (normal.dot(light).max(0.0), normal.dot(camera.to_eye()).max(0.0));
            0.07 + 0.65 * key + 0.28 * fill * fill
        }));
        canvas.triangle(corners, |weights| shape.color * brightness.dot(weights));
    }
}
