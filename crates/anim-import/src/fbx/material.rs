//! Materials and their images, as far as glTF's model has a place for them.

use anim_core::source::SourceRig;
use anim_core::{AlphaMode, Image, Material, Texture, Wrap};
use ufbx::{MaterialMap, Scene, WrapMode};

use crate::budget::Budget;
use crate::{File, image};

/// A material's index is its `typed_id`, and an image's that of its texture file.
pub(super) fn read_all(file: &File, scene: &Scene, budget: &mut Budget, rig: &mut SourceRig) {
    rig.images = scene.texture_files.iter().map(|source| image(file, source, budget)).collect();
    rig.materials = scene.materials.into_iter().map(material).collect();
}

fn image(file: &File, source: &ufbx::TextureFile, budget: &mut Budget) -> Image {
    let stated = [&source.relative_filename, &source.absolute_filename];
    let path = stated.into_iter().find(|path| !path.is_empty()).map_or("", |path| &**path);
    let path = path.replace('\\', "/");
    let name = path.rsplit('/').next().unwrap_or_default();
    if !source.content.is_empty() {
        return image::embedded(name, &path, &source.content, budget);
    }
    // The path is often one of the artist's machine, while the image came along beside the file.
    let is_relative = !path.starts_with('/') && !path.contains(':');
    let mut image = image::beside(file, name, &[&path, name][usize::from(!is_relative)..], budget);
    if image.bytes.is_empty() {
        image.path.clone_from(&path);
    }
    image
}

fn material(source: &ufbx::Material) -> Material {
    let (maps, mut material) = (&source.pbr, Material::default());
    material.name = super::names::of(&source.element).into_owned();
    // A texture takes the place of a colour here, where in glTF they multiply.
    let tint = |map: &MaterialMap, unset| match texture(map) {
        Some(_) => [1.0; 3],
        None => color(map).unwrap_or([unset; 3]),
    };
    let ([red, green, blue], alpha) = (tint(&maps.base_color, 1.0), share(&maps.opacity, 1.0));
    material.base_color = [red, green, blue, alpha];
    let glow = share(&maps.emission_factor, 1.0);
    material.emissive = tint(&maps.emission_color, 0.0).map(|channel| channel * glow);
    material.metallic = share(&maps.metalness, 0.0);
    material.roughness = share(&maps.roughness, 1.0);
    let cutouts = [&maps.opacity, &source.fbx.transparency_color];
    if alpha < 1.0 || cutouts.iter().any(|map| map.texture.is_some()) {
        material.alpha_mode = AlphaMode::Blend;
    }
    material.is_double_sided = source.features.double_sided.enabled;
    // Metalness and roughness are images of their own here, so none fits that role.
    let by_role = [
        Some(&maps.base_color),
        Some(&maps.normal_map),
        None,
        Some(&maps.emission_color),
        Some(&maps.ambient_occlusion),
    ];
    material.textures = by_role.map(|map| map.and_then(texture));
    material
}

/// Linear RGB, if the file gives it.
pub(super) fn color(map: &MaterialMap) -> Option<[f32; 3]> {
    let color = [map.value_vec4.x, map.value_vec4.y, map.value_vec4.z];
    let is_given = map.has_value && color.iter().all(|channel| channel.is_finite());
    is_given.then(|| color.map(|channel| channel.clamp(0.0, 1.0) as f32))
}

fn share(map: &MaterialMap, default: f32) -> f32 {
    color(map).map_or(default, |[first, ..]| first)
}

fn texture(map: &MaterialMap) -> Option<Texture> {
    let source = map.texture.as_ref()?.file_textures.into_iter().find(|source| source.has_file)?;
    let mut texture = Texture::new(source.file_index as usize);
    texture.wrap = [source.wrap_u, source.wrap_v]
        .map(|mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
    // FBX counts V upwards, so it is flipped before the file's matrix and after it.
    let m = &source.uv_to_texture;
    let rows = [[m.m00, -m.m01, m.m01 + m.m03], [-m.m10, m.m11, 1.0 - m.m11 - m.m13]];
    if source.has_uv_transform && rows.as_flattened().iter().all(|x| x.abs() < 1e12) {
        texture.uv_transform = rows.map(|row| row.map(|x| x as f32));
    }
    Some(texture)
}
