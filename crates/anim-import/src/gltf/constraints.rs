//! VRM's node constraints, expressions and look-at, from version 0.x or 1.0.

use std::f32::consts::PI;

use anim_core::limits::MAX_CONSTRAINTS;
use anim_core::portable::{Portable, PortableQuat};
use anim_core::source::{Curve, Keys, SourceClip, Track};
use anim_core::{
    Constraint, ConstraintKind, ConstraintSet, Expression, ExpressionOverride, Gaze, JointId,
    MorphId, Result, Transform, error,
};
use glam::{Quat, Vec3};
use serde_json::Value;

use super::document::{Document, Node};
use super::nodes::Nodes;
use super::vrm::{entries, index, joint};
use crate::listing::first_of;

/// The presets of VRM 0.x that 1.0 spells otherwise.
const PRESETS: [(&str, &str); 14] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
    ("lookdown", "lookDown"),
    ("lookup", "lookUp"),
];

/// A part that is broken is left out, with a warning.
pub(super) fn read(
    document: &Document,
    nodes: &Nodes,
    warnings: &mut Vec<String>,
) -> ConstraintSet {
    let (mut set, mut skipped) = (ConstraintSet::default(), Vec::new());
    for (at, node) in document.nodes.iter().enumerate().filter(|(_, it)| kind_of(it).is_some()) {
        match node_constraint(node, nodes.joints[at], nodes) {
            Ok(constraint) => set.joints.push(constraint),
            Err(e) => skipped.push(format!("the constraint of nodes[{at}] was skipped: {e}")),
        }
    }
    if let Err(e) = set.ordered(&nodes.skeleton) {
        set.joints.clear();
        skipped.push(format!("its node constraints were skipped: {e}"));
    }
    let (all, is_old) = (&document.extensions, document.extensions.get("VRMC_vrm").is_none());
    let listed: Vec<_> = match is_old {
        true => entries(&all["VRM"]["blendShapeMaster"]["blendShapeGroups"])
            .map(|it| (old_name(it), it))
            .collect(),
        false => named(&all["VRMC_vrm"]["expressions"]).collect(),
    };
    for (name, settings) in listed {
        if set.expressions.len() == MAX_CONSTRAINTS
            || set.expressions.iter().any(|it| it.name == name)
        {
            skipped.push(format!(
                "expression {name:?} was skipped: its name is taken, or there are too many"
            ));
        } else {
            set.expressions.push(expression(name, settings, (document, nodes), &mut skipped));
        }
    }
    set.gaze = gaze(document, nodes, is_old).filter(|gaze| {
        let skip = |e| skipped.push(format!("its VRM look-at was skipped: {e}"));
        gaze.check(&nodes.skeleton).map_err(skip).is_ok()
    });
    warnings.extend(first_of(skipped));
    set
}

/// The nodes that are constrained, and their sources. They need not exist.
pub(super) fn named_nodes(document: &Document) -> impl Iterator<Item = usize> {
    let constrained =
        document.nodes.iter().enumerate().filter_map(|(at, it)| Some((at, kind_of(it)?.1)));
    constrained.flat_map(|(at, settings)| [Some(at), index(&settings["source"])]).flatten()
}

/// A VRMA file animates an expression as the X of a node. Each becomes a curve of that name.
pub(super) fn add_expression_curves(document: &Document, nodes: &Nodes, clips: &mut [SourceClip]) {
    let listed = named(&document.extensions["VRMC_vrm_animation"]["expressions"]);
    for (name, settings) in listed.take(MAX_CONSTRAINTS) {
        let node = joint(&settings["node"], nodes);
        for SourceClip { tracks, annotations, .. } in &mut *clips {
            let is_its =
                |track: &Track| matches!(track, Track::Translation(id, _) if Some(*id) == node);
            if let Some(Track::Translation(_, keys)) =
                tracks.iter().position(is_its).map(|at| tracks.remove(at))
            {
                let Keys { times, values, interpolation } = keys;
                let keys = Keys {
                    times,
                    values: values.iter().map(|value| value.x).collect(),
                    interpolation,
                };
                annotations.curves.push(Curve { name: name.to_owned(), keys });
            }
        }
    }
}

fn kind_of(node: &Node) -> Option<(&'static str, &Value)> {
    let constraint = &node.extensions["VRMC_node_constraint"]["constraint"];
    ["roll", "aim", "rotation"].into_iter().find_map(|kind| Some((kind, constraint.get(kind)?)))
}

fn node_constraint(node: &Node, own: Option<JointId>, nodes: &Nodes) -> Result<Constraint> {
    let missing = || error!(BadData, "its source does not exist");
    let (kind, settings) = kind_of(node).ok_or_else(missing)?;
    let (own, source) = own.zip(joint(&settings["source"], nodes)).ok_or_else(missing)?;
    let axis = |key: &str, prefixes: &[(&str, f32)]| {
        let text = settings[key].as_str().unwrap_or_default();
        let signed =
            prefixes.iter().find_map(|&(prefix, sign)| Some((text.strip_prefix(prefix)?, sign)));
        let axis = signed.and_then(|(name, sign)| {
            Some(Vec3::AXES[["X", "Y", "Z"].iter().position(|it| *it == name)?] * sign)
        });
        axis.ok_or_else(|| error!(BadData, "its {key} is {text:?}"))
    };
    let kind = match kind {
        "roll" => ConstraintKind::Twist(axis("rollAxis", &[("", 1.0)])?),
        "aim" => ConstraintKind::Aim(axis("aimAxis", &[("Positive", 1.0), ("Negative", -1.0)])?),
        _ => ConstraintKind::Copy,
    };
    let constraint =
        Constraint::new(own, source, kind, number(&settings["weight"], 1.0).clamp(0.0, 1.0));
    constraint.check(&nodes.skeleton).map(|()| constraint)
}

fn named(expressions: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let lists = ["preset", "custom"].into_iter().filter_map(|list| expressions[list].as_object());
    lists.flatten().map(|(name, settings)| (name.as_str(), settings))
}

fn old_name(group: &Value) -> &str {
    let preset = group["presetName"].as_str().filter(|name| !["", "unknown"].contains(name));
    let renamed = PRESETS.iter().find(|(old, _)| Some(*old) == preset).map(|(_, new)| *new);
    renamed.or(preset).or(group["name"].as_str()).unwrap_or_default()
}

fn expression(
    name: &str,
    settings: &Value,
    (document, nodes): (&Document, &Nodes),
    skipped: &mut Vec<String>,
) -> Expression {
    let mut expression = Expression::new(name, Vec::new());
    // VRM 0.x names a mesh, and counts in percent.
    let binds = entries(&settings["morphTargetBinds"]).chain(entries(&settings["binds"]));
    for bind in binds.take(nodes.skeleton.morphs().len()) {
        let (mesh, before) = (index(&bind["mesh"]), expression.morphs.len());
        let weight = number(&bind["weight"], 0.0) * if mesh.is_some() { 0.01 } else { 1.0 };
        for (at, node) in document.nodes.iter().enumerate() {
            let is_bound =
                if mesh.is_some() { node.mesh == mesh } else { index(&bind["node"]) == Some(at) };
            let morph = index(&bind["index"])
                .filter(|_| is_bound)
                .and_then(|target| nodes.morphs[at].clone().nth(target));
            expression
                .morphs
                .extend(morph.map(|morph| (MorphId::new(morph), weight.clamp(-1.0, 1.0))));
        }
        if expression.morphs.len() == before {
            skipped.push(format!(
                "expression {name:?}: a morph target that does not exist was skipped"
            ));
        }
    }
    expression.morphs.truncate(nodes.skeleton.morphs().len());
    let materials = ["materialColorBinds", "textureTransformBinds", "materialValues"];
    if materials.iter().any(|list| entries(&settings[list]).next().is_some()) {
        skipped.push(format!("expression {name:?}: its changes to materials were skipped"));
    }
    expression.is_binary = settings["isBinary"] == true;
    expression.overrides = ["overrideMouth", "overrideBlink", "overrideLookAt"].map(|key| {
        match settings[key].as_str() {
            Some("block") => ExpressionOverride::Block,
            Some("blend") => ExpressionOverride::Blend,
            _ => ExpressionOverride::None,
        }
    });
    expression
}

fn gaze(document: &Document, nodes: &Nodes, is_old: bool) -> Option<Gaze> {
    let vrm = &document.extensions[if is_old { "VRM" } else { "VRMC_vrm" }];
    let settings = vrm.get(if is_old { "firstPerson" } else { "lookAt" })?;
    let bone = |role: &str| {
        let bones = &vrm["humanoid"]["humanBones"];
        joint(
            &bones.get(role).or_else(|| entries(bones).find(|it| it["bone"] == role))?["node"],
            nodes,
        )
    };
    let has_bones = settings["type"] != "expression" && settings["lookAtTypeName"] != "BlendShape";
    let eyes = ["leftEye", "rightEye"].map(|role| bone(role).filter(|_| has_bones));
    let mut gaze = Gaze::new(bone("head")?, eyes);
    if has_bones && eyes == [None; 2] {
        return None;
    }
    // VRM 0.x faces -Z, and saves the offset as Unity has it, with Z reversed.
    let (prefix, keys, facing) = match is_old {
        true => {
            let offset =
                ["x", "y", "z"].map(|axis| number(&settings["firstPersonBoneOffset"][axis], 0.0));
            gaze.offset = Vec3::from(offset) * Vec3::new(1.0, 1.0, -1.0);
            ("lookAt", ["xRange", "yRange"], Quat::from_rotation_y(PI))
        }
        false => {
            gaze.offset =
                [0, 1, 2].map(|axis| number(&settings["offsetFromHeadBone"][axis], 0.0)).into();
            ("rangeMap", ["inputMaxValue", "outputScale"], Quat::IDENTITY)
        }
    };
    let head = Transform::from_matrix(&nodes.skeleton.joint(gaze.head).rest_model).rotation;
    gaze.axes = head.conjugate().compose(facing).normalized();
    gaze.ranges = ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"].map(|way| {
        let [most, scale] = keys.map(|key| &settings[[prefix, way].concat()][key]);
        let scale = if has_bones { number(scale, 10.0).to_radians() } else { number(scale, 1.0) };
        [number(most, 90.0).to_radians(), scale]
    });
    Some(gaze)
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}
