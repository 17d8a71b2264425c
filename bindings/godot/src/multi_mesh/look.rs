//! The mesh that a crowd is drawn with: a private copy, whose materials read the bone texture.

use anim_core::{Result, Rig, ensure, error};
use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{
    ArrayMesh, BaseMaterial3D, ImageTexture, Material, Shader, ShaderMaterial, Skin,
};
use godot::obj::{EngineBitfield, IndexEnum};
use godot::prelude::*;

use crate::plain::bone_map::JointNames;
use crate::plain::space::{affine, vector3};
use crate::plain::surface::Surface;

const SHADER: &str = "res://addons/anim/crowd.gdshader";

pub struct Look {
    /// Every matrix that any surface needs.
    pub skin: anim_core::Skin,
    mesh: Gd<ArrayMesh>,
    /// By surface, with where its matrices start in `skin`.
    materials: Vec<(Gd<ShaderMaterial>, usize)>,
}

impl Look {
    pub fn of_mesh(rig: &Rig, mesh: &Gd<ArrayMesh>, skin: &Skin) -> Result<Self> {
        let (names, mut look) = (JointNames::new(rig.skeleton()), Self::empty());
        for bind in 0..skin.get_bind_count() {
            let name = skin.get_bind_name(bind).to_string();
            ensure!(
                !name.is_empty(),
                BadData,
                "bind {bind} has no name; import with Use Named Skins"
            );
            let missing = || error!(NotFound, "bind {name:?} is no joint of {}", rig.skeleton());
            look.skin.joints.push(names.find(&name)?.ok_or_else(missing)?);
            look.skin.inverse_binds.push(affine(skin.get_bind_pose(bind)));
        }
        for surface in 0..mesh.get_surface_count() {
            // Godot gives a shader the wrong BONE_INDICES for a surface with eight.
            let format = mesh.surface_get_format(surface);
            ensure!(
                format.is_set(ArrayFormat::BONES)
                    && !format.is_set(ArrayFormat::FLAG_USE_8_BONE_WEIGHTS),
                BadData,
                "surface {surface} must have four bone weights a vertex"
            );
            look.materials.push((skinning_material(mesh.surface_get_material(surface))?, 0));
        }
        Ok(Self { mesh: mesh.duplicate_resource(), ..look })
    }

    pub fn of_rig(rig: &Rig) -> Result<Self> {
        let mut look = Self::empty();
        let mut offsets = vec![None; rig.skins().len()];
        for mesh in rig.meshes().iter().filter(|mesh| !mesh.triangles.is_empty()) {
            let offset = *offsets[mesh.skin].get_or_insert_with(|| {
                let (skin, offset) = (&rig.skins()[mesh.skin], look.skin.joints.len());
                look.skin.joints.extend(&skin.joints);
                look.skin.inverse_binds.extend(&skin.inverse_binds);
                offset
            });
            let mut material = skinning_material(None)?;
            let [r, g, b] = mesh.color.unwrap_or([0.6; 3]);
            material.set_shader_parameter(
                "albedo",
                &Color::from_rgb(r, g, b).linear_to_srgb().to_variant(),
            );
            look.mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays(mesh));
            look.materials.push((material, offset));
        }
        ensure!(!look.materials.is_empty(), NotFound, "neither it nor its crowd's rig has a mesh");
        Ok(look)
    }

    pub fn finish(mut self, bones: &Gd<ImageTexture>) -> Gd<ArrayMesh> {
        for ((material, offset), surface) in self.materials.iter_mut().zip(0..) {
            material.set_shader_parameter("anim_bones", &bones.to_variant());
            material
                .set_shader_parameter("anim_stride", &(self.skin.joints.len() as i64).to_variant());
            material.set_shader_parameter("anim_offset", &(*offset as i64).to_variant());
            self.mesh.surface_set_material(surface, &*material);
        }
        self.mesh
    }

    fn empty() -> Self {
        let skin = anim_core::Skin::new("instanced", Vec::new(), Vec::new());
        Self { skin, mesh: ArrayMesh::new_gd(), materials: Vec::new() }
    }
}

/// A copy of the user's shader material, or else ours with the surface's colour and texture.
fn skinning_material(own: Option<Gd<Material>>) -> Result<Gd<ShaderMaterial>> {
    if let Some(Ok(material)) = own.clone().map(Gd::try_cast::<ShaderMaterial>) {
        return Ok(material.duplicate_resource());
    }
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&try_load::<Shader>(SHADER).map_err(|e| error!(Io, "{e}"))?);
    if let Some(Ok(own)) = own.map(Gd::try_cast::<BaseMaterial3D>) {
        material.set_shader_parameter("albedo", &own.get("albedo_color"));
        material.set_shader_parameter("albedo_texture", &own.get("albedo_texture"));
    }
    Ok(material)
}

fn arrays(mesh: &anim_core::Mesh) -> VarArray {
    let Surface { normals, bones, weights, indices } = Surface::new(mesh);
    let vectors = |all: &[_]| all.iter().copied().map(vector3).collect::<PackedVector3Array>();
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    for (kind, values) in [
        (ArrayType::VERTEX, vectors(&mesh.positions).to_variant()),
        (ArrayType::NORMAL, vectors(&normals).to_variant()),
        (ArrayType::BONES, PackedInt32Array::from(bones.as_flattened()).to_variant()),
        (ArrayType::WEIGHTS, PackedFloat32Array::from(weights.as_flattened()).to_variant()),
        (ArrayType::INDEX, PackedInt32Array::from(indices).to_variant()),
    ] {
        arrays.set(kind.to_index(), &values);
    }
    arrays
}
