//! Where an entry lies that has no position: at its clip's own velocity.

use anim_core::glam::{DVec2, Vec3, Vec3Swizzles};
use anim_core::{Result, error};
use anim_program::code::ClipIndex;

use crate::compile::Compiler;
use crate::nodes::Node;

pub(super) struct Measured {
    pub clip: ClipIndex,
    /// The speed that it plays at; negative if backwards.
    pub factor: f64,
    /// Along X and Z of character space, in metres a second.
    pub velocity: DVec2,
}

/// Of the node with this id, which is the current node's entry `index`.
pub(super) fn measure(c: &mut Compiler<'_>, index: usize, id: &str) -> Result<Measured> {
    let unknown = |c: &Compiler<'_>| {
        let cause =
            "its speed is measured only for a `clip` of constant speed, or a `mirror` of one";
        c.at(&format!("entries[{index}]"), error!(BadGraph, "it needs a position: {cause}"))
    };
    match c.definition(id) {
        Node::ClipPlayer(player) => {
            let speed =
                c.scalar(player.speed.as_ref(), 1.0)?.constant().ok_or_else(|| unknown(c))?;
            let factor = if player.reverse == Some(true) { -speed } else { speed };
            let clip = c.as_node(id, |c| c.clip("clip", &player.clip))?;
            Ok(Measured { clip, factor, velocity: c.source(clip).velocity().as_dvec2() * factor })
        }
        Node::Mirror(mirror) => {
            let measured = measure(c, index, &mirror.input)?;
            Ok(Measured { velocity: measured.velocity * DVec2::new(-1.0, 1.0), ..measured })
        }
        _ => Err(unknown(c)),
    }
}

/// The way that a line's positions grow: ahead, unless no clip goes there; then as the fastest goes,
/// and of two that are opposite, to the left.
pub(super) fn line_direction(
    c: &Compiler<'_>,
    velocities: impl Iterator<Item = DVec2> + Clone,
) -> DVec2 {
    let forward = c.rig.humanoid().map_or(Vec3::Z, |body| body.axes.forward).xz().as_dvec2();
    if velocities.clone().any(|velocity| velocity.normalize_or_zero().dot(forward) > 0.5) {
        return forward;
    }
    let rank = |velocity: &DVec2| velocity.length() - 0.5 * forward.perp_dot(*velocity);
    velocities.max_by(|a, b| rank(a).total_cmp(&rank(b))).unwrap_or(forward).normalize_or_zero()
}
