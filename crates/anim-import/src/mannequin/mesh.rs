//! The mannequin's skin: closed tubes, each lofted through a few oval rings.

use anim_core::glam::{Vec3, vec3};
use anim_core::{Influence, JointId, Mesh, Skeleton};

use super::figure::cycle;
use super::joints::*;

/// A cross-section of a tube: its centre, its two radii, and the two joints that share it equally.
type Ring = (Vec3, [f32; 2], [usize; 2]);

/// The directions of a ring's two radii, for a tube that runs along their cross product.
const UP: [Vec3; 2] = [Vec3::Z, Vec3::X];
const OUT: [Vec3; 2] = [Vec3::Y, Vec3::Z];
const FORWARD: [Vec3; 2] = [Vec3::X, Vec3::Y];

/// The body, and in another colour its hands, feet and visor.
pub fn meshes(skeleton: &Skeleton) -> Vec<Mesh> {
    let [mut body, mut trim] =
        [("body", [0.62, 0.66, 0.72]), ("trim", [0.9, 0.3, 0.05])].map(|(name, color)| {
            let mut mesh = Mesh::default();
            (mesh.name, mesh.color) = (name.into(), Some(color));
            mesh
        });
    loft(&mut body, Side::Left, UP, 14, &trunk());
    loft(&mut body, Side::Left, UP, 12, &head());
    let visor = [(1.665, 0.05), (1.675, 0.068), (1.71, 0.068), (1.72, 0.05)]
        .map(|(y, radius)| (vec3(0.0, y, 0.052), [radius, 1.1 * radius], [HEAD; 2]));
    loft(&mut trim, Side::Left, UP, 12, &visor);
    for side in Side::BOTH {
        loft(&mut body, side, OUT, 10, &arm(side));
        loft(&mut body, side, UP, 12, &leg(side));
        loft(&mut trim, side, FORWARD, 8, &foot(side));
        loft(&mut trim, side, OUT, 8, &palm(side));
        for (finger, (_, _, bone)) in FINGERS.into_iter().enumerate() {
            let [a, b, c] = side.finger(finger);
            let knuckle = Side::Left.finger(finger)[0];
            let knuckle = skeleton.joint(JointId::new(knuckle)).rest_model.translation;
            let rings = [(0.0, [side.arm()[3], a]), (1.0, [a, b]), (2.0, [b, c]), (2.9, [c, c])]
                .map(|(bones, joints)| {
                    (knuckle + bone * bones, [0.0115 - 0.001 * bones; 2], joints)
                });
            loft(&mut trim, side, OUT, 4, &rings);
        }
    }
    vec![body, trim]
}

/// Rings given as height, offset forwards, half depth and half width.
fn upright<const N: usize>(x: f32, rings: [([f32; 4], [usize; 2]); N]) -> [Ring; N] {
    rings.map(|([y, z, depth, width], joints)| (vec3(x, y, z), [depth, width], joints))
}

fn trunk() -> [Ring; 11] {
    let rings = [
        ([0.85, -0.005, 0.05, 0.06], [HIPS; 2]),
        ([0.9, -0.012, 0.098, 0.145], [HIPS; 2]),
        ([0.98, -0.008, 0.106, 0.162], [HIPS; 2]),
        ([1.08, 0.002, 0.092, 0.135], [HIPS, SPINE]),
        ([1.2, 0.006, 0.099, 0.14], [SPINE, CHEST]),
        ([1.32, 0.014, 0.118, 0.165], [CHEST, UPPER_CHEST]),
        ([1.41, 0.008, 0.11, 0.178], [UPPER_CHEST; 2]),
        ([1.475, -0.004, 0.075, 0.165], [UPPER_CHEST; 2]),
        ([1.515, -0.004, 0.052, 0.062], [UPPER_CHEST, NECK]),
        ([1.56, 0.0, 0.046, 0.046], [NECK; 2]),
        ([1.62, 0.004, 0.046, 0.046], [NECK, HEAD]),
    ];
    upright(0.0, rings)
}

fn head() -> [Ring; 7] {
    let rings = [
        [1.57, 0.045, 0.03, 0.028],
        [1.595, 0.028, 0.068, 0.056],
        [1.64, 0.014, 0.09, 0.073],
        [1.7, 0.008, 0.1, 0.081],
        [1.75, 0.005, 0.092, 0.075],
        [1.785, 0.003, 0.064, 0.053],
        [1.8, 0.002, 0.028, 0.024],
    ];
    upright(0.0, rings.map(|ring| (ring, [HEAD; 2])))
}

fn leg(side: Side) -> [Ring; 10] {
    let [thigh, shin, foot, _] = side.leg();
    let rings = [
        ([0.07, 0.0, 0.036, 0.032], [shin, foot]),
        ([0.15, -0.002, 0.036, 0.033], [shin; 2]),
        ([0.36, -0.006, 0.06, 0.054], [shin; 2]),
        ([0.45, 0.007, 0.054, 0.05], [shin; 2]),
        ([0.51, 0.015, 0.058, 0.052], [thigh, shin]),
        ([0.57, 0.014, 0.06, 0.056], [thigh; 2]),
        ([0.74, 0.01, 0.082, 0.075], [thigh; 2]),
        ([0.86, 0.0, 0.09, 0.081], [thigh; 2]),
        ([0.94, -0.004, 0.088, 0.076], [HIPS, thigh]),
        ([1.0, -0.004, 0.05, 0.045], [HIPS; 2]),
    ];
    upright(TO_THIGH.x, rings)
}

fn arm(side: Side) -> [Ring; 9] {
    let [shoulder, upper_arm, forearm, hand] = side.arm();
    let rings = [
        (0.11, 0.04, [shoulder; 2]),
        (0.18, 0.06, [shoulder, upper_arm]),
        (0.235, 0.056, [upper_arm; 2]),
        (0.33, 0.048, [upper_arm; 2]),
        (0.43, 0.039, [upper_arm; 2]),
        (0.47, 0.04, [upper_arm, forearm]),
        (0.53, 0.042, [forearm; 2]),
        (0.68, 0.027, [forearm; 2]),
        (0.72, 0.025, [forearm, hand]),
    ];
    rings.map(|(x, radius, joints)| (vec3(x, 1.45, -0.004), [radius; 2], joints))
}

fn palm(side: Side) -> [Ring; 3] {
    [(0.712, [0.021, 0.027]), (0.755, [0.021, 0.045]), (0.815, [0.014, 0.045])]
        .map(|(x, radii)| (vec3(x, 1.45, 0.0), radii, [side.arm()[3]; 2]))
}

fn foot(side: Side) -> [Ring; 7] {
    let [_, _, foot, toe] = side.leg();
    let rings = [
        (-0.062, [0.024, 0.03], [foot; 2]),
        (-0.04, [0.038, 0.048], [foot; 2]),
        (0.025, [0.043, 0.052], [foot; 2]),
        (0.09, [0.048, 0.034], [foot; 2]),
        (0.135, [0.051, 0.025], [foot, toe]),
        (0.185, [0.043, 0.02], [toe; 2]),
        (0.208, [0.024, 0.014], [toe; 2]),
    ];
    // Each ring stands on the ground.
    rings.map(|(z, radii, joints)| (vec3(TO_THIGH.x, radii[1], z), radii, joints))
}

/// Adds a tube with `corners` vertices a ring. Its rings are placed as for the left side.
fn loft(mesh: &mut Mesh, side: Side, axes: [Vec3; 2], corners: u32, rings: &[Ring]) {
    let first = mesh.positions.len() as u32;
    for &(centre, radii, [a, b]) in rings {
        for corner in 0..corners {
            let turns = corner as f32 / corners as f32;
            let rim = axes[0] * radii[0] * cycle(turns) + axes[1] * radii[1] * cycle(turns - 0.25);
            let vertex = mesh.positions.len() as u32;
            mesh.positions.push(side.vector(centre + rim));
            let joints = if a == b { &[a][..] } else { &[a, b] };
            let weight = 1.0 / joints.len() as f32;
            let share = |&joint: &usize| Influence { vertex, joint: joint as u32, weight };
            mesh.influences.extend(joints.iter().map(share));
        }
    }
    let at = |ring: u32, corner: u32| first + ring * corners + corner % corners;
    let mut add = |[a, b, c]: [u32; 3]| {
        mesh.triangles.push(if side == Side::Left { [a, b, c] } else { [a, c, b] });
    };
    let last = rings.len() as u32 - 1;
    for ring in 0..last {
        for corner in 0..corners {
            add([at(ring, corner), at(ring, corner + 1), at(ring + 1, corner + 1)]);
            add([at(ring, corner), at(ring + 1, corner + 1), at(ring + 1, corner)]);
        }
    }
    for corner in 1..corners - 1 {
        add([at(0, 0), at(0, corner + 1), at(0, corner)]);
        add([at(last, 0), at(last, corner), at(last, corner + 1)]);
    }
}
