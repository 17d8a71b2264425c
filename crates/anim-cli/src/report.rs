//! The parts that the JSON reports of several commands share.

use anim_core::Skeleton;
use glam::{Affine3, Mat4};
use indexmap::IndexMap;
use serde::Serialize;

/// 16 numbers, column by column, as in glTF.
pub type Matrix = [f32; 16];

pub fn matrix(matrix: &Affine3) -> Matrix {
    Mat4::from(*matrix).to_cols_array()
}

#[derive(Serialize)]
pub struct Joint<'a> {
    name: &'a str,
    node: Option<u32>,
    parent: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<Matrix>,
}

/// Every joint, with its matrix where `models` has one.
pub fn joints<'a>(skeleton: &'a Skeleton, models: &[Affine3]) -> Vec<Joint<'a>> {
    let joints = skeleton.joints().iter().enumerate().map(|(index, joint)| Joint {
        name: &joint.name,
        node: joint.node,
        parent: joint.parent.map(|parent| parent.index()),
        model: models.get(index).map(matrix),
    });
    joints.collect()
}

/// Weights by name. A name that an earlier target has gets its index added, as in `smile#4`.
pub fn morphs(skeleton: &Skeleton, weights: &[f32]) -> IndexMap<String, f32> {
    let mut named = IndexMap::new();
    for (index, (morph, &weight)) in skeleton.morphs().iter().zip(weights).enumerate() {
        let mut name = morph.name.clone();
        while named.contains_key(&name) {
            name = format!("{name}#{index}");
        }
        named.insert(name, weight);
    }
    named
}
