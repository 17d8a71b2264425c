//! The chequered ground, with the shadows that fall on it.

use glam::{Quat, UVec2, Vec2, Vec3, vec3};

use super::canvas::Canvas;
use super::{Camera, SKY, Shape};
use crate::scenario::Ground;

const SQUARES: [Vec3; 2] = [vec3(0.5, 0.56, 0.47), vec3(0.42, 0.48, 0.4)];
const SHADOW: f32 = 0.5;
/// Where the ground starts to fade into the sky and where it is gone, in picture widths from the
/// camera's focus.
const FADE: (f32, f32) = (0.6, 1.3);

pub fn draw(ground: &Ground, shapes: &[Shape], camera: &Camera, size: UVec2) -> Canvas {
    let points = || shapes.iter().flat_map(|shape| shape.positions.iter().copied());
    let light = camera.to_light();
    let sun = Camera::framing(Quat::from_rotation_arc(Vec3::Z, light), points(), Vec2::ONE);
    let mut shadows = Canvas::new(&sun, UVec2::splat(size.max_element()));
    for shape in shapes {
        for triangle in shape.triangles.iter() {
            shadows
                .triangle(triangle.map(|vertex| shape.positions[vertex as usize]), |_| Vec3::ZERO);
        }
    }

    let (centre, width) = (camera.focus, camera.extent.max_element());
    // A power of two, so that a human stands on squares of half a metre.
    let square = libm::exp2f(libm::log2f(width / 6.0).round());
    let (from, to) = (centre - FADE.1 * width, centre + FADE.1 * width);
    let mut canvas = Canvas::new(camera, size);
    for pair in ground.outline(from.x, to.x).windows(2) {
        let normal = (pair[1] - pair[0]).perp().extend(0.0).normalize_or(Vec3::Y);
        let brightness = 0.3 + 0.85 * normal.dot(light).max(0.0);
        let [a, b, c, d] =
            [(0, from.z), (1, from.z), (1, to.z), (0, to.z)].map(|(end, z)| pair[end].extend(z));
        for corners in [[a, b, c], [a, c, d]] {
            canvas.triangle(corners, |weights| {
                let at = corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
                let cell = (at / square).floor().as_i64vec3();
                let light = if shadows.hides(at) { SHADOW } else { 1.0 } * brightness;
                let away = (at - centre).with_y(0.0).length() / width;
                let fade = ((away - FADE.0) / (FADE.1 - FADE.0)).clamp(0.0, 1.0);
                (SQUARES[((cell.x ^ cell.z) & 1) as usize] * light).lerp(SKY, fade)
            });
        }
    }
    canvas
}
