//! What a rig's meshes look like.

use anim_core::{AlphaMode, Material, Texture, TextureRole, Wrap};

use super::AnimRig;
use super::meshes::mesh_of;
use crate::boundary::pointer::entry;
use crate::boundary::{AnimStatus, call};
use crate::plain::choice;
use crate::{ANIM_NONE, AnimString, AnimVec3};

/// What the alpha of a base colour does.
pub type AnimAlphaMode = u32;
/// Nothing.
pub const ANIM_ALPHA_OPAQUE: AnimAlphaMode = 0;
/// Below the cutoff nothing is drawn.
pub const ANIM_ALPHA_MASK: AnimAlphaMode = 1;
/// It blends with what is behind.
pub const ANIM_ALPHA_BLEND: AnimAlphaMode = 2;

/// A surface in glTF's metallic-roughness model. Each factor multiplies its texture.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimMaterialInfo {
    /// As the file spells it.
    pub name: AnimString,
    /// The same for all meshes that share it, or ANIM_NONE for a mesh that has at most a colour.
    pub id: u32,
    /// Linear RGB.
    pub base_color: AnimVec3,
    /// Of the base colour.
    pub alpha: f32,
    /// Linear RGB.
    pub emissive: AnimVec3,
    /// In 0..1.
    pub metallic: f32,
    /// In 0..1.
    pub roughness: f32,
    /// What `alpha` does.
    pub alpha_mode: AnimAlphaMode,
    /// Under ANIM_ALPHA_MASK, the least alpha that is drawn.
    pub alpha_cutoff: f32,
    /// 1 if the backs of triangles are drawn too; or 0.
    pub is_double_sided: u32,
}

/// What a material reads from a texture.
pub type AnimTextureRole = u32;
/// sRGB, with alpha.
pub const ANIM_TEXTURE_BASE_COLOR: AnimTextureRole = 0;
/// In tangent space.
pub const ANIM_TEXTURE_NORMAL: AnimTextureRole = 1;
/// Roughness in green and metalness in blue.
pub const ANIM_TEXTURE_METALLIC_ROUGHNESS: AnimTextureRole = 2;
/// sRGB.
pub const ANIM_TEXTURE_EMISSIVE: AnimTextureRole = 3;
/// In red.
pub const ANIM_TEXTURE_OCCLUSION: AnimTextureRole = 4;

/// What lies beyond a texture's edge.
pub type AnimWrap = u32;
/// The texture again.
pub const ANIM_WRAP_REPEAT: AnimWrap = 0;
/// Its edge.
pub const ANIM_WRAP_CLAMP: AnimWrap = 1;
/// Its mirror image.
pub const ANIM_WRAP_MIRROR: AnimWrap = 2;

/// A material's use of an image.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimTextureInfo {
    /// The rig's image, or ANIM_NONE if the material has no texture in this role.
    pub image: u32,
    /// The set of the mesh's texture coordinates that it is read at.
    pub uv_set: u32,
    /// Its dot product with (u, v, 1) is the U that is read.
    pub u_transform: AnimVec3,
    /// The same for V.
    pub v_transform: AnimVec3,
    /// Along U.
    pub wrap_u: AnimWrap,
    /// Along V.
    pub wrap_v: AnimWrap,
    /// 1 if it is magnified without smoothing, as pixel art is; or 0.
    pub is_nearest: u32,
}

/// An image file, not decoded.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimImageInfo {
    /// As the rig's file spells it.
    pub name: AnimString,
    /// Where the rig's file says that it lies, or empty.
    pub path: AnimString,
    /// Such as "image/png", or empty if its first bytes do not tell.
    pub media_type: AnimString,
    /// The whole file.
    pub bytes: *const u8,
    /// 0 if it is not in the rig's file and no image was found at `path`.
    pub byte_count: usize,
}

/// Describes the material of a mesh.
///
/// Ownership: the name lasts as long as `rig`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_material(
    rig: *const AnimRig,
    mesh: u32,
    info: *mut AnimMaterialInfo,
) -> AnimStatus {
    call(|| {
        let (rig, mut plain) = (borrow!(rig), Material::default());
        let mesh = mesh_of(rig, mesh)?;
        plain.base_color[..3].copy_from_slice(&mesh.color.unwrap_or([1.0; 3]));
        let material = mesh.material.map_or(&plain, |index| &rig.0.materials()[index]);
        let [red, green, blue, alpha] = material.base_color;
        output!(info).write(AnimMaterialInfo {
            name: material.name.as_str().into(),
            id: mesh.material.map_or(ANIM_NONE, |index| index as u32),
            base_color: vector([red, green, blue]),
            alpha,
            emissive: vector(material.emissive),
            metallic: material.metallic,
            roughness: material.roughness,
            alpha_mode: match material.alpha_mode {
                AlphaMode::Opaque => ANIM_ALPHA_OPAQUE,
                AlphaMode::Mask => ANIM_ALPHA_MASK,
                AlphaMode::Blend => ANIM_ALPHA_BLEND,
            },
            alpha_cutoff: material.alpha_cutoff,
            is_double_sided: material.is_double_sided.into(),
        });
        Ok(())
    })
}

/// Describes the texture that a mesh's material has in a role, if any.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_texture(
    rig: *const AnimRig,
    mesh: u32,
    role: AnimTextureRole,
    info: *mut AnimTextureInfo,
) -> AnimStatus {
    call(|| {
        let rig = borrow!(rig);
        let material = mesh_of(rig, mesh)?.material.map(|index| &rig.0.materials()[index]);
        let textures = material.map_or([None; TextureRole::COUNT], |material| material.textures);
        let none = Texture::new(ANIM_NONE as usize);
        let texture = choice(&textures, role, "AnimTextureRole")?.unwrap_or(none);
        let [u_transform, v_transform] = texture.uv_transform.map(vector);
        let [wrap_u, wrap_v] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => ANIM_WRAP_REPEAT,
            Wrap::Clamp => ANIM_WRAP_CLAMP,
            Wrap::Mirror => ANIM_WRAP_MIRROR,
        });
        output!(info).write(AnimTextureInfo {
            image: texture.image as u32,
            uv_set: texture.uv_set as u32,
            u_transform,
            v_transform,
            wrap_u,
            wrap_v,
            is_nearest: texture.is_nearest.into(),
        });
        Ok(())
    })
}

/// Gives the number of a rig's images.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_count_images(rig: *const AnimRig, count: *mut u32) -> AnimStatus {
    call(|| {
        output!(count).write(borrow!(rig).0.images().len() as u32);
        Ok(())
    })
}

/// Gives an image's file, for your own decoder.
///
/// Ownership: the texts and the bytes last as long as `rig`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_image(
    rig: *const AnimRig,
    image: u32,
    info: *mut AnimImageInfo,
) -> AnimStatus {
    call(|| {
        let image = entry(borrow!(rig).0.images(), image, "image", "the rig")?;
        output!(info).write(AnimImageInfo {
            name: image.name.as_str().into(),
            path: image.path.as_str().into(),
            media_type: image.media_type().unwrap_or_default().into(),
            bytes: image.bytes.as_ptr(),
            byte_count: image.bytes.len(),
        });
        Ok(())
    })
}

fn vector([x, y, z]: [f32; 3]) -> AnimVec3 {
    AnimVec3 { x, y, z }
}
