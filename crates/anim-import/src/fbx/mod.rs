//! FBX, binary or ASCII, through ufbx. It arrives in metres, right-handed, with Y up.

mod blend_shapes;
mod cycles;
mod material;
mod mesh;
mod names;
mod nodes;
mod numbers;
mod scene;
mod surface;
mod takes;

use anim_core::Result;
use anim_core::source::SourceRig;

use self::blend_shapes::BlendShapes;
use self::nodes::Nodes;
use crate::File;
use crate::budget::Budget;

pub(crate) fn read(file: &File) -> Result<SourceRig> {
    let mut budget = Budget::new(file.bytes().len());
    let scene = scene::load(file, &budget)?;
    let (shapes, morphs) = BlendShapes::new(&scene)?;
    let nodes = Nodes::new(&scene, &file.stem(), morphs)?;

    let mut rig = SourceRig::new(nodes.skeleton.clone());
    rig.warnings = scene::warnings(&scene);
    for take in &scene.anim_stacks {
        let clip = takes::read(&scene, take, &nodes, &shapes, &mut budget);
        rig.clips.push(clip.map_err(|e| e.at(format!("take {:?}", &*take.element.name)))?);
    }
    mesh::read_all(&scene, &nodes, &shapes, &mut budget, &mut rig);
    material::read_all(file, &scene, &mut budget, &mut rig);
    Ok(rig)
}
