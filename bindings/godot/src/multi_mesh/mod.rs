//! The `AnimMultiMesh` node.

mod look;

use anim_core::{MatrixFormat, MatrixLayout, Result, ensure, error};
use anim_runtime::limits::MAX_OUTPUTS;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    ArrayMesh, IMultiMeshInstance3D, ImageTexture, MultiMesh, MultiMeshInstance3D, Skin,
};
use godot::prelude::*;

use self::look::Look;
use crate::crowd::{AnimCrowd, Batch};
use crate::report;

/// Draws its parent `AnimCrowd`'s characters, but for those that have a `Skeleton3D`.
#[derive(GodotClass)]
#[class(init, base = MultiMeshInstance3D)]
pub struct AnimMultiMesh {
    /// A skinned mesh. With none, the rig's own meshes are drawn.
    #[export]
    mesh: Option<Gd<ArrayMesh>>,
    /// The mesh's skin, whose binds name joints of the rig.
    #[export]
    skin: Option<Gd<Skin>>,
    joined: Option<(Gd<AnimCrowd>, Gd<MultiMesh>)>,
    base: Base<MultiMeshInstance3D>,
}

#[godot_api]
impl IMultiMeshInstance3D for AnimMultiMesh {
    fn enter_tree(&mut self) {
        self.base_mut().set_process(true);
    }

    // Once, and this late so that any script's `_ready` can give the crowd its rig.
    fn process(&mut self, _delta: f64) {
        self.base_mut().set_process(false);
        if self.joined.is_none() {
            self.joined = report(self.join().map_err(|e| e.at(self.base().get_path())));
        }
    }

    fn exit_tree(&mut self) {
        if let Some((mut crowd, multi_mesh)) = self.joined.take()
            && let Ok(stage) = crowd.bind_mut().stage()
        {
            stage.batches.retain(|batch| batch.multi_mesh != multi_mesh);
        }
    }
}

#[godot_api]
impl AnimMultiMesh {}

impl AnimMultiMesh {
    fn join(&mut self) -> Result<(Gd<AnimCrowd>, Gd<MultiMesh>)> {
        let parent = self.base().get_parent().and_then(|node| node.try_cast::<AnimCrowd>().ok());
        let mut crowd = parent.ok_or_else(|| error!(WrongState, "its parent is no AnimCrowd"))?;
        let mut multi_mesh = MultiMesh::new_gd();
        {
            let mut crowd = crowd.bind_mut();
            let stage = crowd.stage()?;
            let has_room = stage.batches.len() < MAX_OUTPUTS;
            ensure!(has_room, LimitExceeded, "a crowd draws at most {MAX_OUTPUTS} AnimMultiMeshes");
            let rig = stage.crowd.graph().rig();
            let look = match (&self.mesh, &self.skin) {
                (Some(mesh), Some(skin)) => Look::of_mesh(rig, mesh, skin)?,
                (Some(_), None) => {
                    return Err(error!(InvalidArgument, "it has a mesh but no skin"));
                }
                (None, _) => Look::of_rig(rig)?,
            };
            let layout = MatrixLayout::skinning(rig.skeleton(), &look.skin, MatrixFormat::Rows3x4)?;
            let texture = ImageTexture::new_gd();
            multi_mesh.set_transform_format(TransformFormat::TRANSFORM_3D);
            multi_mesh.set_mesh(&look.finish(&texture));
            stage.batches.push(Batch::new(layout, multi_mesh.clone(), texture));
        }
        // Placements are global.
        let mut node = self.base_mut();
        node.set_as_top_level(true);
        node.set_transform(Transform3D::IDENTITY);
        node.set_multimesh(&multi_mesh);
        Ok((crowd, multi_mesh))
    }
}
