//! Materials that read the bone texture.

use anim_core::{Result, error};
use godot::classes::base_material_3d::CullMode;
use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial};
use godot::prelude::*;

/// The default shaders, for one side and for both, and the files that they and the user's include.
pub const SHADER_FILES: [&str; 4] = [
    "res://addons/anim/crowd.gdshader",
    "res://addons/anim/crowd_two_sided.gdshader",
    "res://addons/anim/crowd.gdshaderinc",
    "res://addons/anim/anim_skinning.gdshaderinc",
];

/// A copy of the user's shader material, or else ours with the surface's colour and texture.
pub fn skinning_material(own: Option<Gd<Material>>) -> Result<Gd<ShaderMaterial>> {
    if let Some(Ok(material)) = own.clone().map(Gd::try_cast::<ShaderMaterial>) {
        return Ok(material.duplicate_resource());
    }
    let own = own.and_then(|own| own.try_cast::<BaseMaterial3D>().ok());
    let is_two_sided = own.as_ref().is_some_and(|own| own.get_cull_mode() == CullMode::DISABLED);
    let shader = try_load::<Shader>(SHADER_FILES[usize::from(is_two_sided)]);
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader.map_err(|e| error!(Io, "{e}"))?);
    if let Some(own) = own {
        material.set_shader_parameter("albedo", &own.get("albedo_color"));
        material.set_shader_parameter("albedo_texture", &own.get("albedo_texture"));
    }
    Ok(material)
}
