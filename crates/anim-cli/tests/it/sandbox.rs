//! Runs the command in a folder of its own.

use std::path::PathBuf;
use std::process::{Command, Output};

use glam::{Mat4, Vec3};
use serde_json::Value;

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_anim"));
        command.args(args).current_dir(self.0.path());
        command
    }

    /// Standard output, of a call that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        String::from_utf8(self.exit(args, 0).stdout).unwrap()
    }

    /// The one JSON value that a call prints.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(args)).unwrap()
    }

    /// The lines that `play --json` prints for a scenario, without the header.
    #[track_caller]
    pub fn play(&self, scenario: Value) -> Vec<Value> {
        self.write("scenario.json", scenario.to_string());
        self.lines(&["play", "scenario.json", "--json", "--activity"]).split_off(1)
    }

    /// The JSON value on each line that a call prints.
    #[track_caller]
    pub fn lines(&self, args: &[&str]) -> Vec<Value> {
        self.ok(args).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Checks that a call is refused as bad input, with a message that holds all of `words`.
    #[track_caller]
    pub fn refuses(&self, args: &[&str], words: &[&str]) {
        let message = String::from_utf8(self.exit(args, 1).stderr).unwrap();
        assert!(
            words.iter().all(|word| message.contains(word)),
            "{message} lacks one of {words:?}"
        );
    }

    #[track_caller]
    pub fn exit(&self, args: &[&str], code: i32) -> Output {
        let output = self.command(args).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{args:?}: {message}");
        output
    }
}

pub fn matrix(numbers: &Value) -> Mat4 {
    Mat4::from_cols_array(&serde_json::from_value(numbers.clone()).unwrap())
}

pub fn translation(numbers: &Value) -> Vec3 {
    matrix(numbers).w_axis.truncate()
}

/// The path of a file under examples/.
pub fn example(name: &str) -> String {
    format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A glTF file in which the clip `rise` lifts `base` by 2 in 1 s. `tip` is 1 along X from `base`,
/// and is listed first.
pub fn pole() -> String {
    // The times 0 and 1, then the translations (0, 0, 0) and (0, 2, 0).
    let buffer = "AAAAAAAAgD8AAAAAAAAAAAAAAAAAAAAAAAAAQAAAAAA=";
    let uri = format!("data:application/octet-stream;base64,{buffer}");
    let file = serde_json::json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [1]}],
        "nodes": [{"name": "tip", "translation": [1, 0, 0]}, {"name": "base", "children": [0]}],
        "skins": [{"joints": [1, 0]}],
        "buffers": [{"byteLength": 32, "uri": uri}],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR",
             "min": [0], "max": [1]},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
        ],
        "animations": [{
            "name": "rise",
            "samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        }],
    });
    file.to_string()
}
