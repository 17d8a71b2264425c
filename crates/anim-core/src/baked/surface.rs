//! The `surf`, `matl` and `imag` sections: what a renderer needs beside a mesh's shape.

use super::bits::{Reader, Writer};
use super::model::vector;
use crate::{AlphaMode, Image, Material, Mesh, MorphId, Result, Texture, Wrap, error};

const ALPHA_MODES: [AlphaMode; 3] = [AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend];
const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror];

/// Whether a mesh has anything that its `mesh` section leaves out.
pub(super) fn has_surface(mesh: &Mesh) -> bool {
    let Mesh { normals, tangents, uvs, colors, morph_normals, material, .. } = mesh;
    let lengths = [normals.len(), tangents.len(), uvs.len(), colors.len(), morph_normals.len()];
    material.is_some() || lengths != [0; 5]
}

pub(super) fn write_surface(out: &mut Writer, mesh: &Mesh) {
    out.option(mesh.material, Writer::index);
    out.list(&mesh.normals, |out, normal| out.floats(*normal));
    out.list(&mesh.tangents, |out, tangent| out.floats(*tangent));
    out.list(&mesh.uvs, |out, set| out.list(set, |out, uv| out.floats(*uv)));
    out.list(&mesh.colors, |out, color| out.floats(*color));
    out.list(&mesh.morph_normals, |out, (morph, changes)| {
        out.index(morph.index());
        out.list(changes, |out, change| out.floats(*change));
    });
}

/// `mesh` is the last one before the section.
pub(super) fn read_surface(input: &mut Reader, mesh: Option<&mut Mesh>) -> Result<()> {
    let mesh = mesh.ok_or_else(|| error!(BadData, "no mesh comes before it"))?;
    mesh.material = input.option(Reader::index)?.map(|material| material as usize);
    mesh.normals = input.list(vector)?;
    mesh.tangents = input.list(Reader::floats)?;
    mesh.uvs = input.list(|input| input.list(Reader::floats))?;
    mesh.colors = input.list(Reader::floats)?;
    mesh.morph_normals = input.list(|input| Ok((MorphId(input.index()?), input.list(vector)?)))?;
    Ok(())
}

pub(super) fn write_material(out: &mut Writer, material: &Material) {
    out.text(&material.name);
    out.floats(material.base_color);
    out.floats(material.emissive);
    out.floats([material.metallic, material.roughness, material.alpha_cutoff]);
    out.index(material.alpha_mode as usize);
    out.flag(material.is_double_sided);
    for texture in material.textures {
        out.option(texture, |out, Texture { image, uv_set, uv_transform, wrap, is_nearest }| {
            [image, uv_set, wrap[0] as usize, wrap[1] as usize]
                .into_iter()
                .for_each(|number| out.index(number));
            uv_transform.into_iter().for_each(|row| out.floats(row));
            out.flag(is_nearest);
        });
    }
}

pub(super) fn read_material(input: &mut Reader) -> Result<Material> {
    let (name, base_color, emissive) = (input.text()?, input.floats()?, input.floats()?);
    let [metallic, roughness, alpha_cutoff] = input.floats()?;
    let mut material = Material {
        name,
        base_color,
        emissive,
        metallic,
        roughness,
        alpha_cutoff,
        alpha_mode: choice(input, &ALPHA_MODES)?,
        is_double_sided: input.flag()?,
        textures: [None; _],
    };
    for texture in &mut material.textures {
        *texture = input.option(|input| {
            Ok(Texture {
                image: input.index()? as usize,
                uv_set: input.index()? as usize,
                wrap: [choice(input, &WRAPS)?, choice(input, &WRAPS)?],
                uv_transform: [input.floats()?, input.floats()?],
                is_nearest: input.flag()?,
            })
        })?;
    }
    Ok(material)
}

pub(super) fn write_image(out: &mut Writer, Image { name, path, bytes }: &Image) {
    out.text(name);
    out.text(path);
    out.bytes(bytes);
}

pub(super) fn read_image(input: &mut Reader) -> Result<Image> {
    Ok(Image { name: input.text()?, path: input.text()?, bytes: input.bytes()?.into() })
}

fn choice<T: Copy>(input: &mut Reader, choices: &[T]) -> Result<T> {
    let index = input.index()?;
    choices.get(index as usize).copied().ok_or_else(|| error!(BadData, "mode {index} is not known"))
}
