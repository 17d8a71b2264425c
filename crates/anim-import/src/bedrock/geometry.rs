//! A model's bones, as a skeleton in blocks.

use std::collections::HashMap;

use anim_core::bedrock::euler::angles;
use anim_core::limits::MAX_JOINTS;
use anim_core::source::{SourceJoint, SourceRig};
use anim_core::{Mesh, Result, Skeleton, Skin, Transform, ensure, error};
use glam::{Affine3, Vec2, Vec3};
use serde_json::Value;

use super::json::{self, Object, field, required};
use super::{cubes, uv};
use crate::File;
use crate::listing::quoted;

/// Legacy models that one may inherit from, one through the other.
const MAX_BASES: usize = 16;

struct Bone<'a> {
    name: &'a str,
    parent: Option<&'a str>,
    /// In blocks, in model space with every rotation at zero.
    pivot: Vec3,
    /// In radians.
    angles: Vec3,
    fields: &'a Object,
}

pub(crate) fn read_model(file: &File) -> Result<SourceRig> {
    let (document, mut warnings) = (json::parse(file)?, Vec::new());
    let (name, listed, pixels) = first_model(&document, &mut warnings)?;
    let count = listed.len();
    ensure!(count <= MAX_JOINTS, LimitExceeded, "{count} bones; the limit is {MAX_JOINTS}");
    let bones = listed.iter().enumerate().map(|(index, fields)| read_bone(fields, index));
    let bones = bones.collect::<Result<Vec<_>>>()?;
    let name = name.map_or_else(|| file.stem(), Into::into);
    let (skeleton, ids) = Skeleton::new(&*name, &joints(&bones, &mut warnings), Vec::new())?;

    let mut mesh = Mesh::default();
    (mesh.name, mesh.uvs) = (name.into_owned(), vec![Vec::new()]);
    let mut inverse_binds = vec![Affine3::IDENTITY; bones.len()];
    for (bone, id) in bones.iter().zip(ids) {
        inverse_binds[id.index()] = Affine3::from_translation(Vec3::ZERO - bone.pivot);
        cubes::add(bone.fields, bone.pivot, id, &mut mesh)
            .map_err(|e| e.at(format!("bone {:?}", bone.name)))?;
    }
    mesh.uvs[0].iter_mut().for_each(|uv| *uv = (Vec2::from(*uv) / pixels).into());
    let has_mesh =
        |bone: &&Bone| ["poly_mesh", "texture_meshes"].iter().any(|f| bone.fields.contains_key(*f));
    let undrawn: Vec<&str> = bones.iter().filter(has_mesh).map(|bone| bone.name).collect();
    if !undrawn.is_empty() {
        warnings.push(format!("only cubes are drawn, not the meshes of {}", quoted(&undrawn)));
    }

    let mut rig = SourceRig::new(skeleton);
    rig.skins.push(Skin::new(&mesh.name, rig.skeleton.joint_ids().collect(), inverse_binds));
    rig.meshes.extend((!mesh.triangles.is_empty()).then_some(mesh));
    rig.warnings = warnings;
    Ok(rig)
}

/// Its identifier, its bones and the size of its texture.
fn first_model<'a>(
    document: &'a Object,
    warnings: &mut Vec<String>,
) -> Result<(Option<&'a str>, Vec<Object>, Vec2)> {
    let legacy = document.iter().filter(|(key, _)| key.starts_with("geometry."));
    let models: Vec<(Option<&str>, &Value)> =
        match field(document, "minecraft:geometry", json::list)? {
            Some(list) => {
                list.iter().map(|m| (m["description"]["identifier"].as_str(), m)).collect()
            }
            None => legacy.map(|(key, model)| (Some(key.as_str()), model)).collect(),
        };
    let Some(&(name, model)) = models.first() else {
        return Err(error!(
            BadData,
            "it holds no model: \"minecraft:geometry\" is missing or empty"
        ));
    };
    if models.len() > 1 {
        let others: Vec<&str> = models[1..].iter().map(|(name, _)| name.unwrap_or("")).collect();
        warnings.push(format!("only its first model was read, not {}", quoted(&others)));
    }

    // `geometry.a:geometry.b` is model b with the bones of a laid over it.
    let own_name = |name: Option<&'a str>| name?.split(':').next();
    let (mut chain, mut derived) = (vec![model], name);
    while let Some((_, base)) = derived.and_then(|name| name.split_once(":geometry.")) {
        ensure!(
            chain.len() <= MAX_BASES,
            BadData,
            "its models inherit from each other in a circle"
        );
        let base = format!("geometry.{base}");
        let found = models.iter().find(|(name, _)| own_name(*name) == Some(&base));
        if found.is_none() {
            warnings.push(format!("it inherits from {base:?}, whose bones are in another file"));
        }
        chain.extend(found.map(|(_, model)| model));
        derived = found.and_then(|(name, _)| *name);
    }
    let (mut bones, mut inherited) = (Vec::<Object>::new(), HashMap::<&str, usize>::new());
    for model in chain.into_iter().rev() {
        let listed = field(json::object(model)?, "bones", json::list)?.unwrap_or_default();
        let mut added = Vec::new();
        for (index, bone) in listed.iter().enumerate() {
            let fields = json::object(bone).map_err(|e| e.at(format!("bone #{index}")))?.clone();
            let name = bone["name"].as_str().unwrap_or_default();
            if let Some(&at) = inherited.get(name) {
                bones[at].extend(fields);
            } else {
                added.push((name, bones.len()));
                bones.push(fields);
            }
        }
        inherited.extend(added);
    }
    Ok((own_name(name), bones, uv::texture_size(model)))
}

fn read_bone(fields: &Object, index: usize) -> Result<Bone<'_>> {
    let name = required(fields, "name", json::text).map_err(|e| e.at(format!("bone #{index}")))?;
    let vector = |name: &str| field(fields, name, json::vector).map(Option::unwrap_or_default);
    let read = || {
        Ok(Bone {
            name,
            parent: field(fields, "parent", json::text)?.filter(|parent| !parent.is_empty()),
            pivot: angles::position(vector("pivot")?),
            angles: angles::radians(vector("rotation")?.as_dvec3()),
            fields,
        })
    };
    read().map_err(|e: anim_core::Error| e.at(format!("bone {name:?}")))
}

fn joints(bones: &[Bone], warnings: &mut Vec<String>) -> Vec<SourceJoint> {
    let names = BoneNames::new(bones.iter().map(|bone| bone.name));
    let (mut orphans, mut repeated) = (Vec::new(), Vec::new());
    let joint = |(index, bone): (usize, &Bone<'_>)| {
        let parent = bone.parent.and_then(|parent| names.find(parent));
        if parent.is_none() && bone.parent.is_some() {
            orphans.push(bone.name.to_owned());
        }
        if names.find(bone.name) != Some(index) {
            repeated.push(bone.name.to_owned());
        }
        let rest = Transform {
            translation: bone.pivot - parent.map_or(Vec3::ZERO, |parent| bones[parent].pivot),
            ..Transform::from_rotation(angles::to_rotation(bone.angles))
        };
        let mut joint = SourceJoint::new(bone.name, parent, rest);
        joint.rest_euler = Some(bone.angles);
        joint
    };
    let joints = bones.iter().enumerate().map(joint).collect();
    for (names, fault) in [
        (orphans, "the parents of these bones do not exist, so they are roots"),
        (repeated, "several bones have these names, and clips move only the first"),
    ] {
        warnings.extend((!names.is_empty()).then(|| format!("{fault}: {}", quoted(&names))));
    }
    joints
}

/// Finds a bone as it is spelled or, failing that, in any case.
pub(super) struct BoneNames<'a> {
    exact: HashMap<&'a str, usize>,
    folded: HashMap<String, usize>,
}

impl<'a> BoneNames<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let (mut exact, mut folded) = (HashMap::new(), HashMap::new());
        for (index, name) in names.enumerate() {
            exact.entry(name).or_insert(index);
            folded.entry(name.to_lowercase()).or_insert(index);
        }
        Self { exact, folded }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).or_else(|| self.folded.get(&name.to_lowercase())).copied()
    }
}
