//! A glTF document under construction, and its GLB container.

use anim_core::{Result, ensure};
use serde_json::{Value, json};

/// What an accessor is for. glTF asks for bounds on positions and on key times.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Positions,
    Attribute,
    Times,
    Other,
}

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

pub struct Document {
    pub json: Value,
    binary: Vec<u8>,
}

impl Document {
    pub fn new() -> Self {
        let generator = concat!("anim ", env!("CARGO_PKG_VERSION"));
        Self { json: json!({"asset": {"version": "2.0", "generator": generator}}), binary: vec![] }
    }

    /// Appends to a top-level list and returns the index. glTF forbids empty lists, so a list
    /// begins with its first item.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json[list], item)
    }

    /// An accessor of `N` floats an element.
    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]], role: Role) -> usize {
        let target = matches!(role, Role::Positions | Role::Attribute).then_some(VERTEX_BUFFER);
        let bytes = values.as_flattened().iter().flat_map(|value| value.to_le_bytes());
        let accessor = self.accessor(bytes, FLOAT, N, values.len(), target);
        if matches!(role, Role::Positions | Role::Times) {
            let bound = |pick: fn(f32, f32) -> f32| -> Vec<Option<f32>> {
                (0..N).map(|axis| values.iter().map(|value| value[axis]).reduce(pick)).collect()
            };
            self.json["accessors"][accessor]["min"] = json!(bound(f32::min));
            self.json["accessors"][accessor]["max"] = json!(bound(f32::max));
        }
        accessor
    }

    pub fn joints(&mut self, joints: &[[u16; 4]]) -> usize {
        let bytes = joints.as_flattened().iter().flat_map(|joint| joint.to_le_bytes());
        self.accessor(bytes, UNSIGNED_SHORT, 4, joints.len(), Some(VERTEX_BUFFER))
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes());
        self.accessor(bytes, UNSIGNED_INT, 1, indices.len(), Some(INDEX_BUFFER))
    }

    /// Every element is a multiple of four bytes, so every view is aligned.
    fn accessor(
        &mut self,
        bytes: impl Iterator<Item = u8>,
        component: u32,
        width: usize,
        count: usize,
        target: Option<u32>,
    ) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let length = self.binary.len() - start;
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": length});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        let view = self.add("bufferViews", view);
        let kind = match width {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        let accessor =
            json!({"bufferView": view, "componentType": component, "count": count, "type": kind});
        self.add("accessors", accessor)
    }

    pub fn into_glb(mut self) -> Result<Vec<u8>> {
        self.add("buffers", json!({"byteLength": self.binary.len()}));
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = 28 + text.len() + self.binary.len();
        ensure!(u32::try_from(length).is_ok(), LimitExceeded, "{length} bytes do not fit in a GLB");
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"];
        let between = [word(self.binary.len()), *b"BIN\0"];
        Ok([header.as_flattened(), &text, between.as_flattened(), &self.binary].concat())
    }
}

/// Appends to a list that may not exist yet, and returns the index.
pub fn push(list: &mut Value, item: Value) -> usize {
    match list.as_array_mut() {
        Some(items) => {
            items.push(item);
            items.len() - 1
        }
        None => {
            *list = Value::Array(vec![item]);
            0
        }
    }
}
