//! Which morph target of a rig is which blend shape of a mesh.

use anim_core::{MorphId, Skeleton};

/// A rig calls a target `mesh/shape` where several meshes have that shape, and `mesh/0` where the
/// file gives no name, which Godot calls `morph_0`. `node` and `mesh` are Godot's names.
pub fn find_morph(skeleton: &Skeleton, node: &str, mesh: &str, shape: &str) -> Option<MorphId> {
    let plain = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "_");
    let find = |is_it: &dyn Fn(&str) -> bool| {
        skeleton.morphs().iter().position(|morph| is_it(&morph.name)).map(MorphId::new)
    };
    let of_mesh = |is_owner: &dyn Fn(&str) -> bool| {
        find(&|name| {
            name.split_once('/').is_some_and(|(owner, own)| {
                (own == shape || shape.strip_prefix("morph_") == Some(own))
                    && is_owner(&plain(owner))
            })
        })
    };
    of_mesh(&|owner| owner == plain(node))
        // Godot's importer puts the file's name before a mesh's.
        .or_else(|| of_mesh(&|owner| plain(mesh).ends_with(&format!("_{owner}"))))
        .or_else(|| find(&|name| name == shape))
}
