//! What meshes look like, as their file says. The runtime only passes it on to a host's renderer.

use std::sync::Arc;

use crate::{Mesh, Result, Rig, ensure};

/// A surface in glTF's metallic-roughness model. Each factor multiplies its texture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// As the file spells it.
    pub name: String,
    /// Linear RGBA. Default: white.
    pub base_color: [f32; 4],
    /// Linear RGB. Default: black.
    pub emissive: [f32; 3],
    /// In 0..=1. Default: 0.
    pub metallic: f32,
    /// In 0..=1. Default: 1.
    pub roughness: f32,
    /// Default: opaque.
    pub alpha_mode: AlphaMode,
    /// Under [`AlphaMode::Mask`], the least alpha that is drawn. Default: 0.5.
    pub alpha_cutoff: f32,
    /// Whether the backs of triangles are drawn too. Default: false.
    pub is_double_sided: bool,
    /// By [`TextureRole`].
    pub textures: [Option<Texture>; TextureRole::COUNT],
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: [1.0; 4],
            emissive: [0.0; 3],
            metallic: 0.0,
            roughness: 1.0,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            is_double_sided: false,
            textures: [None; _],
        }
    }
}

/// What the alpha of the base colour does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// Below the cutoff nothing is drawn.
    Mask,
    /// It blends with what is behind.
    Blend,
}

/// What a material reads from a texture. As a number, it indexes [`Material::textures`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureRole {
    /// sRGB, with alpha.
    BaseColor,
    /// In tangent space.
    Normal,
    /// Roughness in green and metalness in blue.
    MetallicRoughness,
    /// sRGB.
    Emissive,
    /// In red.
    Occlusion,
}

impl TextureRole {
    /// How many roles there are.
    pub const COUNT: usize = 5;
}

/// A material's use of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Index of the rig's images.
    pub image: usize,
    /// Which of a mesh's [`Mesh::uvs`] it is read at.
    pub uv_set: usize,
    /// Two rows, which take (u, v, 1) to the place that is read.
    pub uv_transform: [[f32; 3]; 2],
    /// Along U and along V.
    pub wrap: [Wrap; 2],
    /// Whether it is magnified without smoothing, as pixel art is.
    pub is_nearest: bool,
}

impl Texture {
    /// An image that is read at the first coordinates as they are, smoothed and repeated.
    pub fn new(image: usize) -> Self {
        let uv_transform = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        Self { image, uv_set: 0, uv_transform, wrap: [Wrap::Repeat; 2], is_nearest: false }
    }
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// Its edge.
    Clamp,
    /// Its mirror image.
    Mirror,
}

/// An image file, not decoded.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Image {
    /// As the rig's file spells it.
    pub name: String,
    /// Where the rig's file says that it lies, or empty.
    pub path: String,
    /// The whole file. Empty if it is not in the rig's file and no image was found at `path`.
    pub bytes: Arc<[u8]>,
}

impl Image {
    /// Its media type, such as `image/png`, if its first bytes tell.
    pub fn media_type(&self) -> Option<&'static str> {
        const SIGNATURES: [(usize, &[u8], &str); 8] = [
            (0, b"\x89PNG\r\n\x1a\n", "image/png"),
            (0, b"\xff\xd8\xff", "image/jpeg"),
            (8, b"WEBP", "image/webp"),
            (0, b"\xabKTX 20\xbb", "image/ktx2"),
            (0, b"DDS ", "image/vnd-ms.dds"),
            (0, b"II*\0", "image/tiff"),
            (0, b"MM\0*", "image/tiff"),
            (0, b"BM", "image/bmp"),
        ];
        let has = |at: usize, start| self.bytes.get(at..).is_some_and(|b| b.starts_with(start));
        let found = SIGNATURES.iter().find(|(at, start, _)| has(*at, start));
        let is_targa = self.bytes.ends_with(b"TRUEVISION-XFILE.\0");
        found.map(|(.., kind)| *kind).or(is_targa.then_some("image/x-tga"))
    }
}

impl Rig {
    /// The same rig with these materials and images, in place of any that it had.
    pub fn with_materials(self, materials: Vec<Material>, images: Vec<Image>) -> Result<Self> {
        for Material { name, textures, .. } in &materials {
            for Texture { image, .. } in textures.iter().flatten() {
                let exists = *image < images.len();
                ensure!(exists, BadData, "material {name:?}: image #{image} does not exist");
            }
        }
        for Mesh { name, material, .. } in &self.meshes {
            let exists = material.is_none_or(|material| material < materials.len());
            ensure!(exists, BadData, "mesh {name:?}: its material does not exist");
        }
        Ok(Self { materials, images, ..self })
    }

    /// The materials of the rig's meshes.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The images of those materials.
    pub fn images(&self) -> &[Image] {
        &self.images
    }
}
