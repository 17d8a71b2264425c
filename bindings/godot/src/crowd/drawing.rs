//! A crowd's `MultiMesh`es, and the one bone texture that they share.

use std::collections::HashMap;

use anim_core::glam::Vec3;
use anim_core::{Aabb, MatrixFormat, MatrixLayout, Result, Rig, Skin};
use anim_runtime::{CharacterId, Crowd, LodOutcome, Outputs};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, MultiMesh};
use godot::prelude::*;

use crate::multi_mesh::Look;
use crate::plain::bone_texture::{self, share};
use crate::plain::space::{instance_rows, vector3};

/// The floats of an instance after its transform: a colour, and custom data.
pub type Extras = [[f32; 4]; 2];
pub const PLAIN: Extras = [[1.0; 4], [0.0; 4]];
const INSTANCE_FLOATS: usize = 20;

pub struct Drawing {
    /// Of the characters that are not plain.
    pub extras: HashMap<CharacterId, Extras>,
    batches: Vec<(Gd<MultiMesh>, Look)>,
    /// With no batch there is none.
    layout: Option<MatrixLayout>,
    texture: Gd<ImageTexture>,
    /// The crowd writes straight into these, and an image shares them without a copy.
    texels: PackedByteArray,
    height: usize,
    instances: PackedFloat32Array,
}

impl Drawing {
    pub fn new() -> Self {
        Self {
            extras: HashMap::new(),
            batches: Vec::new(),
            layout: None,
            texture: ImageTexture::new_gd(),
            texels: PackedByteArray::new(),
            height: 0,
            instances: PackedFloat32Array::new(),
        }
    }

    pub fn has(&self, multi_mesh: &Gd<MultiMesh>) -> bool {
        self.batches.iter().any(|(own, _)| own == multi_mesh)
    }

    pub fn add(&mut self, rig: &Rig, multi_mesh: Gd<MultiMesh>, look: Look) -> Result<()> {
        self.batches.push((multi_mesh, look));
        self.lay_out(rig).inspect_err(|_| _ = self.batches.pop())
    }

    /// The others keep their places in the texture, which holds the last update's matrices.
    pub fn remove(&mut self, multi_mesh: &Gd<MultiMesh>) {
        self.batches.retain(|(own, _)| own != multi_mesh);
        if self.batches.is_empty() {
            self.clear();
        }
    }

    pub fn clear(&mut self) {
        self.batches.clear();
        self.layout = None;
    }

    pub fn add_output<'a>(&'a mut self, outputs: Outputs<'a>, slots: usize) -> Result<Outputs<'a>> {
        let Some(layout) = &self.layout else { return Ok(outputs) };
        self.height = self.height.max(bone_texture::height(slots * layout.matrix_count())?);
        self.texels.resize(bone_texture::bytes(self.height));
        Ok(outputs.matrices(layout, bytemuck::cast_slice_mut(self.texels.as_mut_slice())))
    }

    pub fn draw(&mut self, crowd: &Crowd, is_drawn: impl Fn(CharacterId) -> bool) -> Result<()> {
        let Some(layout) = &self.layout else { return Ok(()) };
        let stride = (layout.matrix_count() as i64).to_variant();
        let bounds = self.write_instances(crowd, is_drawn)?;
        let (width, height) = (bone_texture::WIDTH as i32, self.height as i32);
        let image = Image::create_from_data(width, height, false, Format::RGBAF, &self.texels);
        if self.texture.get_height() == height {
            self.texture.update(image.as_ref());
        } else {
            self.texture.set_image(image.as_ref());
        }
        let capacity = (self.instances.len() / INSTANCE_FLOATS) as i32;
        for (multi_mesh, look) in &mut self.batches {
            look.read_from(&self.texture, &stride);
            // Before the buffer, or Godot measures each instance, and by the mesh at rest.
            multi_mesh.set_custom_aabb(bounds);
            if multi_mesh.get_instance_count() != capacity {
                multi_mesh.set_visible_instance_count(0);
                multi_mesh.set_instance_count(capacity);
            }
            multi_mesh.set_buffer(&self.instances);
            multi_mesh.set_visible_instance_count(crowd.slot_count() as i32);
        }
        Ok(())
    }

    fn lay_out(&mut self, rig: &Rig) -> Result<()> {
        let mut all = Skin::new("instanced", Vec::new(), Vec::new());
        for (_, look) in &mut self.batches {
            look.place_skins(|skin| share(&mut all, skin));
        }
        self.layout = Some(MatrixLayout::skinning(rig.skeleton(), &all, MatrixFormat::Rows3x4)?);
        Ok(())
    }

    /// Gives a box that holds them in any pose.
    fn write_instances(
        &mut self,
        crowd: &Crowd,
        is_drawn: impl Fn(CharacterId) -> bool,
    ) -> Result<godot::builtin::Aabb> {
        // A zero transform hides an empty slot, a culled character, and one that has a skeleton.
        self.instances.resize(crowd.slot_count().next_power_of_two() * INSTANCE_FLOATS);
        let (rows, _) = self.instances.as_mut_slice().as_chunks_mut::<INSTANCE_FLOATS>();
        rows.fill([0.0; INSTANCE_FLOATS]);
        let Aabb { mut min, mut max } = Aabb::around([]);
        let beyond = self.batches.iter().map(|(_, look)| look.overhang).fold(0.0, f32::max);
        for id in crowd.ids().filter(|&id| is_drawn(id)) {
            if crowd.lod_outcome(id)? == LodOutcome::Culled {
                continue;
            }
            let (placement, row) = (crowd.placement(id)?, &mut rows[id.slot()]);
            row[..12].copy_from_slice(&instance_rows(&placement.to_matrix()));
            row[12..].copy_from_slice(self.extras.get(&id).unwrap_or(&PLAIN).as_flattened());
            let reach = (crowd.graph_of(id)?.reach() + beyond) * placement.scale;
            let at = placement.position.as_vec3();
            (min, max) = (min.min(at - reach), max.max(at + reach));
        }
        let (min, max) = if min.x <= max.x { (min, max) } else { (Vec3::ZERO, Vec3::ONE) };
        Ok(godot::builtin::Aabb::new(vector3(min), vector3(max - min)))
    }
}
