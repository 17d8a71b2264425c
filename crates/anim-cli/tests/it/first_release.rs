//! The Rust examples, graphs and scenarios that the first release documented.

use crate::sandbox::{Sandbox, example};

#[allow(dead_code, reason = "one of them only defines a function")]
mod rust {
    include!("../../../../tests/compat/v1/programs/examples.rs");
}

#[test]
fn its_graphs_are_sound_and_its_scenarios_play() {
    for (command, folder) in [("check", "graphs"), ("play", "scenarios")] {
        let folder = example(&format!("../tests/compat/v1/programs/examples/{folder}"));
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if cfg!(feature = "rapier") || !path.ends_with("ragdoll.json") {
                Sandbox::new().ok(&[command, path.to_str().unwrap()]);
            }
        }
    }
}
