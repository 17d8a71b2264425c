//! A recorded run as a skinned, animated GLB.

mod document;
mod mesh;

use anim_core::{BonePose, Mesh, Result, Rig, Skin, Transform};
use glam::Vec4;
use serde_json::{Value, json};

use self::document::{Document, Role, push};

/// The character after one update.
pub struct Frame {
    /// Seconds; never earlier than the frame before.
    pub time: f64,
    pub world: Transform,
    pub pose: BonePose,
}

/// Joint `i` becomes node `i`. The next node carries the character through the world. There must
/// be a frame.
pub fn write(rig: &Rig, name: &str, frames: &[Frame]) -> Result<Vec<u8>> {
    let (mut document, skeleton) = (Document::new(), rig.skeleton());
    for joint in skeleton.joints() {
        let Transform { translation, rotation, scale } = joint.rest;
        let node = json!({"name": joint.name, "translation": translation, "rotation": rotation, "scale": scale});
        document.add("nodes", node);
    }
    let character = document.add("nodes", json!({"name": "character"}));
    for (index, joint) in skeleton.joints().iter().enumerate() {
        let parent = joint.parent.map_or(character, |parent| parent.index());
        push(&mut document.json["nodes"][parent]["children"], index.into());
    }

    // Key times must rise, so of frames at one time the last counts.
    let at_one_time = frames.chunk_by(|a, b| a.time as f32 == b.time as f32);
    let mut animation =
        Animation::new(&mut document, name, at_one_time.flat_map(<[_]>::last).collect());
    animation.add_transform(&mut document, character, None, |frame| frame.world);
    for id in skeleton.joint_ids() {
        let rest = Some(skeleton.joint(id).rest);
        animation.add_transform(&mut document, id.index(), rest, |frame| frame.pose.joint(id));
    }

    let is_drawn =
        |(skin, mesh): &(&Skin, &Mesh)| !skin.joints.is_empty() && !mesh.triangles.is_empty();
    let mut parts: Vec<_> =
        rig.meshes().iter().map(|m| (&rig.skins()[m.skin], m)).filter(is_drawn).collect();
    let figure = parts.is_empty().then(|| mesh::stick_figure(skeleton));
    parts.extend(figure.as_ref().map(|(skin, mesh)| (skin, mesh)));
    let (mut roots, mut skins) = (vec![character], vec![None; rig.skins().len().max(1)]);
    for (skin, part) in parts {
        let skin = *skins[part.skin]
            .get_or_insert_with(|| mesh::add_skin(&mut document, skin, skeleton.joint_count()));
        let mesh = mesh::add_mesh(&mut document, part, skeleton);
        let node = document.add(
            "nodes",
            json!({"name": format!("{} mesh", part.name), "mesh": mesh, "skin": skin}),
        );
        roots.push(node);
        animation.add_weights(&mut document, node, part);
    }

    document.add("animations", animation.json);
    document.json["scene"] = document.add("scenes", json!({"nodes": roots})).into();
    document.into_glb()
}

struct Animation<'a> {
    json: Value,
    frames: Vec<&'a Frame>,
    /// The accessor of their times.
    times: usize,
}

impl<'a> Animation<'a> {
    fn new(document: &mut Document, name: &str, frames: Vec<&'a Frame>) -> Self {
        let times: Vec<[f32; 1]> = frames.iter().map(|frame| [frame.time as f32]).collect();
        Self { json: json!({"name": name}), frames, times: document.floats(&times, Role::Times) }
    }

    /// Leaves out the channels that stay at `rest`.
    fn add_transform(
        &mut self,
        document: &mut Document,
        node: usize,
        rest: Option<Transform>,
        transform: impl Fn(&Frame) -> Transform,
    ) {
        let keys: Vec<Transform> = self.frames.iter().map(|frame| transform(frame)).collect();
        let linear = [
            ("translation", (|key| key.translation.to_array()) as fn(&Transform) -> [f32; 3]),
            ("scale", |key| key.scale.to_array()),
        ];
        for (path, part) in linear {
            let values: Vec<[f32; 3]> = keys.iter().map(part).collect();
            if rest.is_none_or(|rest| values.iter().any(|value| *value != part(&rest))) {
                self.add_channel(node, path, document.floats(&values, Role::Other));
            }
        }
        if rest.is_none_or(|rest| keys.iter().any(|key| key.rotation != rest.rotation)) {
            // Blender blends components, so each key must lie in the hemisphere of the one before.
            let aligned = keys.iter().scan(Vec4::W, |previous, key| {
                let next = Vec4::from(key.rotation).normalize_or(Vec4::W);
                *previous = if previous.dot(next) < 0.0 { -next } else { next };
                Some(previous.to_array())
            });
            let values = document.floats(&aligned.collect::<Vec<_>>(), Role::Other);
            self.add_channel(node, "rotation", values);
        }
    }

    fn add_weights(&mut self, document: &mut Document, node: usize, mesh: &Mesh) {
        let morphs = mesh.morph_targets.iter().map(|(morph, _)| *morph);
        let weights = self.frames.iter().flat_map(|f| morphs.clone().map(|m| [f.pose.morph(m)]));
        let weights: Vec<[f32; 1]> = weights.collect();
        if !weights.is_empty() {
            self.add_channel(node, "weights", document.floats(&weights, Role::Other));
        }
    }

    fn add_channel(&mut self, node: usize, path: &str, values: usize) {
        let sampler =
            push(&mut self.json["samplers"], json!({"input": self.times, "output": values}));
        let channel = json!({"sampler": sampler, "target": {"node": node, "path": path}});
        push(&mut self.json["channels"], channel);
    }
}
