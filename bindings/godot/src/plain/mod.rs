//! Conversions and layouts that call nothing in the engine.

pub mod bone_map;
pub mod bone_texture;
pub mod detail;
pub mod key_times;
pub mod mentions;
pub mod morph_names;
pub mod space;
pub mod surface;
