//! A Rust project that depends on the crates through git. from_git.sh builds and runs it.

use std::sync::Arc;

use anim_runtime::core::{MatrixFormat, MatrixLayout, Result};
use anim_runtime::graph::{Graph, GraphDef};
use anim_runtime::{Crowd, CrowdOptions, Outputs};

fn main() -> Result<()> {
    let rig = Arc::new(anim_import::mannequin());
    let graph = Graph::compile(&GraphDef::looping("walk"), &rig)?;
    let mut crowd = Crowd::new(&graph, CrowdOptions::default().threads(2))?;
    for _ in 0..100 {
        crowd.spawn()?;
    }

    let layout = MatrixLayout::model(rig.skeleton(), MatrixFormat::Rows3x4);
    let mut frames = [(); 2].map(|()| vec![0.0; crowd.slot_count() * layout.floats()]);
    for matrices in &mut frames {
        crowd.update(0.1, Outputs::new().matrices(&layout, matrices))?;
    }
    assert!(frames[0] != frames[1], "nobody moved");
    println!("{} characters walked", crowd.len());
    Ok(())
}
