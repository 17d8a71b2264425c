//! Fixed shapes, for a host that has no physics but its ragdolls.

use anim_core::{Result, Transform, ensure, error};
use anim_physics::Frame;
use glam::Vec3;
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, SharedShape, TriMeshFlags};

use crate::build::pose;
use crate::limits::MAX_EXTENT;

/// Adds an endless level floor.
pub fn add_floor(world: &mut PhysicsWorld, height: f32) -> Result<ColliderHandle> {
    check_point("the floor's height", Vec3::Y * height)?;
    let plane = ColliderBuilder::new(SharedShape::halfspace(Vec3::Y));
    Ok(insert(world, plane.translation(Vec3::Y * height)))
}

/// Adds a box around `frame`.
pub fn add_box(
    world: &mut PhysicsWorld,
    frame: Frame,
    half_extents: Vec3,
) -> Result<ColliderHandle> {
    check_point("the box's position", frame.position)?;
    check_point("the box's size", half_extents)?;
    ensure!(half_extents.min_element() > 0.0, InvalidArgument, "the box has size {half_extents}");
    let rotation = Transform::from_rotation(frame.rotation).checked()?.rotation;
    let shape = ColliderBuilder::cuboid(half_extents.x, half_extents.y, half_extents.z);
    Ok(insert(world, shape.position(pose(Frame::new(frame.position, rotation)))))
}

/// Adds triangles in the world, whose corners go counter-clockwise when seen from the open side.
pub fn add_mesh(
    world: &mut PhysicsWorld,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
) -> Result<ColliderHandle> {
    for (index, &vertex) in vertices.iter().enumerate() {
        check_point(format_args!("vertex {index}"), vertex)?;
    }
    for (index, corners) in triangles.iter().enumerate() {
        let (highest, count) = (corners.iter().max().map_or(0, |&at| at as usize), vertices.len());
        ensure!(
            highest < count,
            InvalidArgument,
            "triangle {index} has vertex {highest} of {count}"
        );
    }
    let flags = TriMeshFlags::FIX_INTERNAL_EDGES;
    let shape = ColliderBuilder::trimesh_with_flags(vertices, triangles, flags)
        .map_err(|cause| error!(InvalidArgument, "the mesh cannot be used: {cause}"))?;
    Ok(insert(world, shape))
}

fn check_point(what: impl std::fmt::Display, point: Vec3) -> Result<()> {
    ensure!(
        point.abs().cmple(Vec3::splat(MAX_EXTENT)).all(),
        InvalidArgument,
        "{what} is not finite, or is past {MAX_EXTENT:e}"
    );
    Ok(())
}

/// A contact takes the lower friction of its two shapes, so the ragdoll's decides.
fn insert(world: &mut PhysicsWorld, shape: ColliderBuilder) -> ColliderHandle {
    world.insert_collider(shape.friction(10.0), None)
}
