//! glTF 2.0 as `.gltf` or `.glb`, which VRM and VRMA files also are.

mod accessor;
mod animation;
mod buffer;
mod constraints;
mod container;
mod document;
mod extensions;
mod material;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod springs;
mod vrm;

use anim_core::source::SourceRig;
use anim_core::{Result, Skin, ensure};
use glam::{Affine3, Mat4};

use self::accessor::Accessors;
use self::nodes::Nodes;
use crate::File;

pub(crate) fn recognises(file: &File) -> bool {
    file.bytes().starts_with(container::MAGIC) || {
        let opening = file.opening();
        let has_its_keys = ["\"asset\"", "\"accessors\""].iter().any(|key| opening.contains(key));
        opening.starts_with('{') && has_its_keys && !file.name_ends_with(".animation.json")
    }
}

pub(crate) fn read(file: &File) -> Result<SourceRig> {
    let (document, binary) = container::parse(file)?;
    let mut warnings = extensions::warnings(&document);
    let nodes = Nodes::new(&document, &file.stem(), &mut warnings)?;
    let mut accessors = Accessors::new(file, &document, binary);

    let mut rig = SourceRig::new(nodes.skeleton.clone());
    for (index, skin) in document.skins.iter().enumerate() {
        let skin = read_skin(skin, &nodes, &mut accessors);
        rig.skins.push(skin.map_err(|e| e.at(format!("skins[{index}]")))?);
    }
    rig.clips = animation::read_all(&document, &nodes, &mut accessors, &mut warnings)?;
    rig.humanoid = vrm::humanoid(&document, &nodes);
    match springs::read(&document, &nodes, &mut warnings) {
        Ok(springs) => rig.springs = springs,
        Err(e) => warnings.push(format!("its spring bones were skipped: {e}")),
    }
    rig.constraints = constraints::read(&document, &nodes, &mut warnings);
    constraints::add_expression_curves(&document, &nodes, &mut rig.clips);
    rig.warnings = warnings;
    mesh::read_all(&document, &nodes, &mut accessors, &mut rig);
    material::read_all(file, &document, &mut accessors.buffers, &mut rig);
    Ok(rig)
}

fn read_skin(skin: &document::Skin, nodes: &Nodes, accessors: &mut Accessors) -> Result<Skin> {
    let joints: Vec<_> = skin.joints.iter().filter_map(|&node| nodes.joints[node]).collect();
    let mut binds = vec![Affine3::IDENTITY; joints.len()];
    if let Some(accessor) = skin.inverse_bind_matrices {
        let matrices = accessors.floats::<16>(accessor)?;
        let (found, needed) = (matrices.len(), joints.len());
        ensure!(found >= needed, BadData, "{needed} joints but {found} inverse bind matrices");
        for (index, (bind, matrix)) in binds.iter_mut().zip(&matrices).enumerate() {
            *bind = Affine3::from_mat4(Mat4::from_cols_array(matrix));
            ensure!(bind.is_finite(), BadData, "inverse bind matrix #{index} is not finite");
        }
    }
    Ok(Skin::new(skin.name.clone().unwrap_or_default(), joints, binds))
}
