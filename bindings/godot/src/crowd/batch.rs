//! One `MultiMesh` and its bone texture.

use anim_core::{MatrixLayout, Result};
use anim_runtime::Outputs;
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, MultiMesh};
use godot::prelude::*;

use crate::plain::bone_texture;

pub struct Batch {
    pub multi_mesh: Gd<MultiMesh>,
    layout: MatrixLayout,
    texture: Gd<ImageTexture>,
    /// The crowd writes straight into these, and an image shares them without a copy.
    texels: PackedByteArray,
    height: usize,
}

impl Batch {
    pub fn new(layout: MatrixLayout, multi_mesh: Gd<MultiMesh>, texture: Gd<ImageTexture>) -> Self {
        Self { multi_mesh, layout, texture, texels: PackedByteArray::new(), height: 0 }
    }

    pub fn add_output<'a>(&'a mut self, outputs: Outputs<'a>, slots: usize) -> Result<Outputs<'a>> {
        self.height = self.height.max(bone_texture::height(slots * self.layout.matrix_count())?);
        self.texels.resize(bone_texture::bytes(self.height));
        Ok(outputs.matrices(&self.layout, bytemuck::cast_slice_mut(self.texels.as_mut_slice())))
    }

    /// `instances` has a transform for each of the slots, and may have more.
    pub fn upload(&mut self, instances: &PackedFloat32Array, slots: usize) {
        let (width, height) = (bone_texture::WIDTH as i32, self.height as i32);
        let image = Image::create_from_data(width, height, false, Format::RGBAF, &self.texels);
        if self.texture.get_height() == height {
            self.texture.update(image.as_ref());
        } else {
            self.texture.set_image(image.as_ref());
        }
        let capacity = (instances.len() / 12) as i32;
        if self.multi_mesh.get_instance_count() != capacity {
            self.multi_mesh.set_visible_instance_count(0);
            self.multi_mesh.set_instance_count(capacity);
        }
        self.multi_mesh.set_buffer(instances);
        self.multi_mesh.set_visible_instance_count(slots as i32);
    }
}
