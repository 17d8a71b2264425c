//! Materials and their images. None of them can fail a load: a field that makes no sense has its
//! default.

use std::collections::BTreeMap;

use anim_core::source::SourceRig;
use anim_core::{AlphaMode, Image, Material, Result, Texture, Wrap, error};
use glam::{Mat3, Vec2};
use serde_json::Value;

use super::buffer::{Buffers, decode_data_uri, is_data_uri, relative_path};
use super::document::Document;
use crate::{File, image};

/// OpenGL's numbers, which samplers use.
const NEAREST: u64 = 9728;
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;

/// Materials and images keep the file's indices.
pub(super) fn read_all(
    file: &File,
    document: &Document,
    buffers: &mut Buffers,
    rig: &mut SourceRig,
) {
    rig.materials = document.materials.iter().map(|entry| material(document, entry)).collect();
    let mut by_uri = BTreeMap::<&str, Image>::new();
    for (index, entry) in document.images.iter().enumerate() {
        let uri = entry["uri"].as_str().filter(|uri| !is_data_uri(uri));
        let known = uri.and_then(|uri| by_uri.get(uri)).cloned();
        let mut image = known.map_or_else(|| image(file, entry, buffers), Ok).unwrap_or_else(|e| {
            rig.warnings.push(format!("images[{index}] was skipped: {e}"));
            Image::default()
        });
        image.name = entry["name"].as_str().unwrap_or_default().to_owned();
        by_uri.extend(uri.map(|uri| (uri, image.clone())));
        rig.images.push(image);
    }
}

fn image(file: &File, entry: &Value, buffers: &mut Buffers) -> Result<Image> {
    let bytes = match (entry["uri"].as_str(), index(&entry["bufferView"])) {
        (Some(uri), _) if is_data_uri(uri) => decode_data_uri(uri)?,
        (Some(uri), _) => {
            return Ok(match relative_path(uri) {
                Ok(path) => image::beside(file, "", &[&path], &mut buffers.budget),
                Err(_) => image::embedded("", uri, &[], &mut buffers.budget),
            });
        }
        (None, Some(view)) => {
            let size = buffers.view(view)?.0.len();
            buffers.budget.spend(size / size_of::<f32>())?;
            let mut image = Image::default();
            image.bytes = buffers.view(view)?.0.into();
            return Ok(image);
        }
        (None, None) => return Err(error!(BadData, "it has neither a uri nor a bufferView")),
    };
    Ok(image::embedded("", "", &bytes, &mut buffers.budget))
}

fn material(document: &Document, entry: &Value) -> Material {
    let (surface, extensions) = (&entry["pbrMetallicRoughness"], &entry["extensions"]);
    // Files from before the metallic model have their colour here.
    let glossy = &extensions["KHR_materials_pbrSpecularGlossiness"];
    let (color, color_map, metallic) = match surface.is_null() && glossy.is_object() {
        true => (&glossy["diffuseFactor"], &glossy["diffuseTexture"], 0.0),
        false => (&surface["baseColorFactor"], &surface["baseColorTexture"], 1.0),
    };
    let strength = number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);

    let mut material = Material::default();
    material.name = entry["name"].as_str().unwrap_or_default().to_owned();
    material.base_color = numbers(color, 1.0);
    material.emissive = numbers(&entry["emissiveFactor"], 0.0).map(|share| share * strength);
    material.metallic = number(&surface["metallicFactor"], metallic);
    material.roughness = number(&surface["roughnessFactor"], 1.0);
    material.alpha_mode = match entry["alphaMode"].as_str() {
        Some("MASK") => AlphaMode::Mask,
        Some("BLEND") => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    };
    material.alpha_cutoff = number(&entry["alphaCutoff"], 0.5);
    material.is_double_sided = entry["doubleSided"] == true;
    let by_role = [
        color_map,
        &entry["normalTexture"],
        &surface["metallicRoughnessTexture"],
        &entry["emissiveTexture"],
        &entry["occlusionTexture"],
    ];
    material.textures = by_role.map(|info| texture(document, info));
    material
}

fn texture(document: &Document, info: &Value) -> Option<Texture> {
    let entry = document.textures.get(index(&info["index"])?)?;
    // WebP and KTX2 images are named by extensions, and may have no plain one beside them.
    let extensions = entry["extensions"].as_object().into_iter().flat_map(|all| all.values());
    let image = [entry].into_iter().chain(extensions).find_map(|owner| index(&owner["source"]));
    let mut texture = Texture::new(image.filter(|&image| image < document.images.len())?);

    let moved = &info["extensions"]["KHR_texture_transform"];
    texture.uv_set = index(&moved["texCoord"]).or(index(&info["texCoord"])).unwrap_or(0);
    let (scale, offset) = (numbers(&moved["scale"], 1.0), numbers(&moved["offset"], 0.0));
    // It turns counter-clockwise as seen in the image, whose V points down.
    let angle = 0.0 - number(&moved["rotation"], 0.0);
    let matrix = Mat3::from_scale_angle_translation(Vec2::from(scale), angle, Vec2::from(offset));
    texture.uv_transform = [0, 1].map(|row| matrix.row(row).to_array());

    if let Some(sampler) = index(&entry["sampler"]).and_then(|at| document.samplers.get(at)) {
        texture.wrap = ["wrapS", "wrapT"].map(|axis| match sampler[axis].as_u64() {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        texture.is_nearest = sampler["magFilter"] == NEAREST;
    }
    Some(texture)
}

fn index(value: &Value) -> Option<usize> {
    u32::try_from(value.as_u64()?).ok().map(|index| index as usize)
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().filter(|number| number.abs() < 1e12).map_or(default, |number| number as f32)
}

fn numbers<const N: usize>(list: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&list[index], default))
}
