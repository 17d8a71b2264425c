//! The texture that anim_skinning.gdshaderinc reads: every slot's 3x4 matrices in turn, one row of
//! a matrix to an RGBA texel. That is the order that a crowd writes them in, so nothing is moved.

use anim_core::{Result, Skin, ensure};

/// Matrices in one row of the texture.
pub const MATRICES_PER_ROW: usize = 1024;

/// In texels.
pub const WIDTH: usize = 3 * MATRICES_PER_ROW;

/// The most rows that an `Image` is sure to reach a desktop GPU with.
pub const MAX_HEIGHT: usize = 16_384;

/// The rows that this many matrices need, rounded up so that a growing crowd seldom resizes.
pub fn height(matrices: usize) -> Result<usize> {
    let (rows, most) = (matrices.div_ceil(MATRICES_PER_ROW), MAX_HEIGHT * MATRICES_PER_ROW);
    ensure!(rows <= MAX_HEIGHT, LimitExceeded, "{matrices} matrices; a bone texture holds {most}");
    Ok(rows.max(1).next_multiple_of(8))
}

/// The size of a texture of this height.
pub fn bytes(height: usize) -> usize {
    height * WIDTH * size_of::<[f32; 4]>()
}

/// Where a skin's matrices start among all of a character's. They are added unless they are there
/// already, as for meshes that share a skin.
pub fn share(all: &mut Skin, skin: &Skin) -> usize {
    let (end, count) = (all.joints.len(), skin.joints.len());
    let is_at = |&at: &usize| {
        all.joints[at..].starts_with(&skin.joints)
            && all.inverse_binds[at..at + count] == skin.inverse_binds
    };
    (0..end).find(is_at).unwrap_or_else(|| {
        all.joints.extend(&skin.joints);
        all.inverse_binds.extend(&skin.inverse_binds);
        end
    })
}
