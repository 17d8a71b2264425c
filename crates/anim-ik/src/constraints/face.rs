//! Expressions and the gaze, after VRM 1.0's `expressions` and `lookAt`.

use anim_core::glam::Quat;
use anim_core::portable::{Portable, PortableQuat};
use anim_core::{
    BonePose, ConstraintSet, Expression, ExpressionOverride, Gaze, JointId, Skeleton, Transform,
};

use crate::Target;

/// The index of the gaze among [`Expression::GROUPS`].
const GAZE: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct Face {
    /// Each with its group and its place in that, if it has one.
    expressions: Vec<(Expression, Option<[usize; 2]>)>,
    gaze: Option<Gaze>,
}

impl Face {
    pub fn new(set: &ConstraintSet) -> Self {
        let place = |expression: &Expression| {
            let mut groups = Expression::GROUPS.iter().enumerate();
            groups.find_map(|(group, names)| {
                Some([group, names.iter().position(|name| *name == expression.name)?])
            })
        };
        let expressions = set.expressions.iter().map(|it| (it.clone(), place(it))).collect();
        Self { expressions, gaze: set.gaze }
    }

    pub fn len(&self) -> usize {
        self.expressions.len()
    }

    pub fn apply(
        &self,
        skeleton: &Skeleton,
        pose: &mut BonePose,
        values: &[f32],
        target: Option<Target>,
    ) {
        let target = target.filter(|target| target.weight > 0.0);
        let looks =
            self.gaze.as_ref().zip(target).map(|(gaze, target)| look(gaze, skeleton, pose, target));
        if looks.is_none() && values.iter().all(|&value| value == 0.0) {
            return;
        }
        let value = |index: usize| {
            let (expression, place) = &self.expressions[index];
            let looked = place
                .filter(|[group, _]| *group == GAZE)
                .zip(looks)
                .map(|([_, way], looks)| looks[way]);
            let value = (values.get(index).unwrap_or(&0.0) + looked.unwrap_or(0.0)).clamp(0.0, 1.0);
            if expression.is_binary { f32::from(value > 0.5) } else { value }
        };
        let mut overridden = [0.0_f32; 3];
        for (index, (expression, place)) in self.expressions.iter().enumerate() {
            for (group, kind) in expression.overrides.into_iter().enumerate() {
                overridden[group] += match kind {
                    // An expression does not override its own group.
                    _ if place.is_some_and(|[own, _]| own == group) => 0.0,
                    ExpressionOverride::None => 0.0,
                    ExpressionOverride::Block => f32::from(value(index) > 0.0),
                    ExpressionOverride::Blend => value(index),
                };
            }
        }
        for (index, (expression, place)) in self.expressions.iter().enumerate() {
            let lost = place.map_or(0.0, |[group, _]| overridden[group].min(1.0));
            let value = value(index)
                * if expression.is_binary { f32::from(lost == 0.0) } else { 1.0 - lost };
            for &(morph, weight) in expression.morphs.iter().filter(|_| value > 0.0) {
                pose.set_morph(morph, pose.morph(morph) + value * weight);
            }
        }
    }
}

/// Turns the eyes' joints. Where there are none, gives the values for left, right, down and up.
fn look(gaze: &Gaze, skeleton: &Skeleton, pose: &mut BonePose, target: Target) -> [f32; 4] {
    let seen = pose.model_matrix(gaze.head).inverse().transform_point3(target.position);
    let Some(seen) = gaze.axes.conjugate().rotate(seen - gaze.offset).try_normalize() else {
        return [0.0; 4];
    };
    // Yaw is to the left, and pitch is down.
    let (yaw, pitch) =
        (libm::atan2f(seen.x, seen.z), libm::atan2f(-seen.y, seen.with_y(0.0).length()));
    let mapped = |angle: f32, [most, scale]: [f32; 2]| {
        if angle > 0.0 { (angle / most.max(1e-6)).min(1.0) * scale * target.weight } else { 0.0 }
    };
    let [inner, outer, down, up] = gaze.ranges;
    let [down, up] = [mapped(pitch, down), mapped(-pitch, up)];
    if gaze.eyes == [None; 2] {
        return [mapped(yaw, outer), mapped(-yaw, outer), down, up];
    }
    let at_rest =
        |joint: JointId| Transform::from_matrix(&skeleton.joint(joint).rest_model).rotation;
    for (eye, [left, right]) in gaze.eyes.into_iter().zip([[outer, inner], [inner, outer]]) {
        let Some(eye) = eye else { continue };
        let turn = Quat::from_rotation_y(mapped(yaw, left) - mapped(-yaw, right))
            .compose(Quat::from_rotation_x(down - up));
        let axes = at_rest(eye).conjugate().compose(at_rest(gaze.head)).compose(gaze.axes);
        let rest = skeleton.joint(eye).rest.rotation;
        // The animation of the eye gives way as the target's weight grows.
        let base = anim_core::rotation::nlerp(pose.rotation(eye), rest, target.weight);
        pose.set_rotation(
            eye,
            base.compose(axes).compose(turn).compose(axes.conjugate()).normalized(),
        );
    }
    [0.0; 4]
}
