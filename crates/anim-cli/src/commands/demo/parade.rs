//! The demo's picture: lanes of mannequins that cross a fixed view, in a loop without a seam.

use std::path::Path;
use std::sync::Arc;

use anim_core::{BonePose, Result};
use anim_graph::{Graph, Placement};
use anim_runtime::{CharacterId, Crowd, CrowdOptions, Outputs};
use glam::{DVec3, Quat, UVec2, Vec2, Vec3, dvec3, vec3};

use crate::console;
use crate::picture::{Camera, Gif, Image, Scene, Shape};
use crate::scenario::Ground;

const LOOP_SECONDS: f64 = 3.0;
const FRAMES: usize = 75;
/// The value of `speed` in each lane, back to front; a negative lane goes to the left. Each is that
/// of a clip with a whole number of cycles in the loop, after which everyone stands where the one
/// ahead of them began.
const LANES: [f64; 9] = [-1.4, 1.4, 3.0, -1.4, 1.4, -3.0, -1.4, 3.0, 1.4];
const PER_LANE: usize = 10;
pub const COUNT: usize = LANES.len() * PER_LANE;
/// In metres.
const LANE_WIDTH: f64 = 1.45;
const VIEW: Vec2 = Vec2::new(13.0, 6.5);
const COLORS: [Vec3; 6] = [
    vec3(0.8, 0.3, 0.08),
    vec3(0.08, 0.3, 0.75),
    vec3(0.75, 0.6, 0.1),
    vec3(0.08, 0.5, 0.45),
    vec3(0.65, 0.1, 0.15),
    vec3(0.4, 0.22, 0.65),
];

pub fn write(graph: &Arc<Graph>, height: u32, path: &Path) -> Result<()> {
    let mut parade = Parade::new(graph)?;
    let size = UVec2::new((height as f32 * VIEW.x / VIEW.y) as u32, height);
    let dt = LOOP_SECONDS / FRAMES as f64;
    let mut gif = Gif::new(&[parade.draw(size)?])?;
    for frame in console::progress("Drawing", FRAMES).wrap_iter(0..FRAMES) {
        parade.crowd.update(dt, Outputs::new())?;
        gif.add(&parade.draw(size)?, frame as f64 * dt..(frame + 1) as f64 * dt)?;
    }
    gif.write(path)
}

struct Parade {
    crowd: Crowd,
    walkers: Vec<(CharacterId, Vec3)>,
}

impl Parade {
    fn new(graph: &Arc<Graph>) -> Result<Self> {
        let mut crowd = Crowd::new(graph, CrowdOptions::default().applies_root_motion(true))?;
        let (speed, mut walkers) = (graph.find_parameter("speed")?, Vec::new());
        let mut random = fastrand::Rng::with_seed(7);
        for (lane, velocity) in LANES.into_iter().enumerate() {
            let z = LANE_WIDTH * (lane as f64 - 0.5 * (LANES.len() - 1) as f64);
            let (period, first) = (velocity * LOOP_SECONDS, random.f64());
            // Two take turns in each lane, and repeat every `period` metres.
            for turn in 0..2 {
                let along = first + 0.5 * turn as f64 + 0.15 * random.f64();
                let (aside, time) = (0.5 * (random.f64() - 0.5), random.f64());
                let color = COLORS[(lane + 3 * turn) % COLORS.len()];
                for copy in 0..PER_LANE / 2 {
                    let x = period * (along.fract() + copy as f64 - 3.0);
                    let id = crowd.spawn()?;
                    crowd.set(id, speed, &[velocity.abs()])?;
                    crowd.seek(id, time)?;
                    crowd.set_placement(id, heading(dvec3(x, 0.0, z + aside), velocity))?;
                    walkers.push((id, color));
                }
            }
        }
        Ok(Self { crowd, walkers })
    }

    fn draw(&self, size: UVec2) -> Result<Image> {
        let rotation = Quat::from_rotation_y(0.16) * Quat::from_rotation_x(-0.33);
        let camera = Camera { rotation, focus: Vec3::Y * 0.85, extent: VIEW };
        let rig = self.crowd.graph().rig();
        let (mut pose, mut shapes) = (BonePose::rest(rig.skeleton()), Vec::new());
        for &(id, color) in &self.walkers {
            let world = self.crowd.placement(id)?.to_matrix();
            if (camera.project(world.translation).x - 0.5).abs() < 0.62 {
                self.crowd.read_pose(id, &mut pose)?;
                let mut meshes = Shape::meshes(rig, &pose.to_character(), &[], &world);
                meshes[0].color = color;
                shapes.extend(meshes);
            }
        }
        Ok(Scene { shapes: &shapes, markers: &[], ground: &Ground::default() }.draw(&camera, size))
    }
}

/// Facing along X, in the direction of `velocity`.
fn heading(position: DVec3, velocity: f64) -> Placement {
    let yaw = std::f32::consts::FRAC_PI_2 * velocity.signum() as f32;
    Placement { rotation: Quat::from_rotation_y(yaw), ..Placement::at(position) }
}
