//! Makes glTF files in code.

use anim_core::{Result, Rig};
use anim_import::File;
use serde_json::{Value, json};

pub struct Gltf {
    pub json: Value,
    binary: Vec<u8>,
}

impl Gltf {
    pub fn new(nodes: Value) -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "nodes": nodes, "buffers": [{}], "bufferViews": [],
            "accessors": [], "animations": [{"name": "clip", "channels": [], "samplers": []}],
        });
        Self { json, binary: Vec::new() }
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.pointer_mut(list).unwrap().as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("/bufferViews", view)
    }

    pub fn accessor(&mut self, accessor: Value) -> usize {
        self.push("/accessors", accessor)
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = values.iter().flatten().flat_map(|v| v.to_le_bytes()).collect();
        let view = self.view(&bytes);
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let count = values.len();
        self.accessor(
            json!({"bufferView": view, "componentType": 5126, "count": count, "type": shape}),
        )
    }

    pub fn channel(&mut self, target: Value, interpolation: &str, times: &[f32], output: usize) {
        let input = self.floats(&times.iter().map(|&time| [time]).collect::<Vec<_>>());
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        let sampler = self.push("/animations/0/samplers", sampler);
        self.push("/animations/0/channels", json!({"sampler": sampler, "target": target}));
    }

    pub fn linear<const N: usize>(&mut self, node: usize, path: &str, keys: &[(f32, [f32; N])]) {
        let (times, values): (Vec<f32>, Vec<_>) = keys.iter().copied().unzip();
        let output = self.floats(&values);
        self.channel(json!({"node": node, "path": path}), "LINEAR", &times, output);
    }

    pub fn glb(&self, name: &str) -> File<'static> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.binary.len())].concat();
        let json = [&word(json.len()), b"JSON", &json[..]].concat();
        let binary = [&word(self.binary.len()), b"BIN\0", &self.binary[..]].concat();
        File::from_memory(name, [header, json, binary].concat())
    }

    /// As JSON, with the buffer in a file whose name needs escaping.
    pub fn gltf(&self) -> File<'static> {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = "my%20data.bin".into();
        let text = format!("\u{feff}{json:#}").replace('\n', "\r\n");
        File::from_memory("made.gltf", text.into_bytes())
            .with_buffer("my data.bin", self.binary.clone())
    }

    pub fn load(&self) -> Result<Rig> {
        anim_import::load_files(&[self.glb("made.glb")])
    }
}
