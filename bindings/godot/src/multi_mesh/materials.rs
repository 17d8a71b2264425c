//! Materials that read the bone texture.

use anim_core::{Result, error};
use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial};
use godot::prelude::*;

/// The default shader, and the file that it and the user's include.
pub const SHADER_FILES: [&str; 2] =
    ["res://addons/anim/crowd.gdshader", "res://addons/anim/anim_skinning.gdshaderinc"];

/// A copy of the user's shader material, or else ours with the surface's colour and texture.
pub fn skinning_material(own: Option<Gd<Material>>) -> Result<Gd<ShaderMaterial>> {
    if let Some(Ok(material)) = own.clone().map(Gd::try_cast::<ShaderMaterial>) {
        return Ok(material.duplicate_resource());
    }
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&try_load::<Shader>(SHADER_FILES[0]).map_err(|e| error!(Io, "{e}"))?);
    if let Some(Ok(own)) = own.map(Gd::try_cast::<BaseMaterial3D>) {
        material.set_shader_parameter("albedo", &own.get("albedo_color"));
        material.set_shader_parameter("albedo_texture", &own.get("albedo_texture"));
    }
    Ok(material)
}
