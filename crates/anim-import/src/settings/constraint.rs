//! A joint's constraint, as a settings file describes it.

use anim_core::source::SourceRig;
use anim_core::{Constraint, ConstraintKind, Result, error};
use glam::Vec3;
use indexmap::IndexMap;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a constraint: an object with a type and a source")]
pub(super) struct ConstraintSettings {
    #[serde(rename = "type")]
    kind: Kind,
    source: String,
    axis: Option<Vec3>,
    weight: Option<f32>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Twist,
    Aim,
    Copy,
}

/// Each takes the place of any that the file has for its joint.
pub(super) fn add(rig: &mut SourceRig, all: &IndexMap<String, ConstraintSettings>) -> Result<()> {
    for (name, settings) in all {
        let constraint =
            settings.resolve(name, rig).map_err(|e| e.at(format_args!("constraints.{name}")))?;
        rig.constraints.joints.retain(|known| known.joint != constraint.joint);
        rig.constraints.joints.push(constraint);
    }
    rig.constraints.ordered(&rig.skeleton).map(drop).map_err(|e| e.at("constraints"))
}

impl ConstraintSettings {
    fn resolve(&self, name: &str, SourceRig { skeleton, .. }: &SourceRig) -> Result<Constraint> {
        let (joint, source) = (skeleton.find_joint(name)?, skeleton.find_joint(&self.source)?);
        let towards = skeleton
            .joint(joint)
            .rest_model
            .inverse()
            .transform_point3(skeleton.joint(source).rest_model.translation);
        let axis = self.axis.or(towards.try_normalize());
        let axis =
            axis.ok_or_else(|| error!(BadData, "it lies on its source, and so needs an `axis`"));
        let kind = match self.kind {
            Kind::Twist => ConstraintKind::Twist(axis?),
            Kind::Aim => ConstraintKind::Aim(axis?),
            Kind::Copy => ConstraintKind::Copy,
        };
        let constraint = Constraint::new(joint, source, kind, self.weight.unwrap_or(1.0));
        constraint.check(skeleton).map(|()| constraint)
    }
}
