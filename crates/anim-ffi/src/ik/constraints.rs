//! Constraints, expressions and the gaze. A crowd applies those of its rig by itself.

use std::ffi::c_char;

use anim_core::{Constraint, ConstraintKind, JointId, Rig, error};

use crate::boundary::{AnimStatus, call};
use crate::crowd::living;
use crate::{AnimCharacter, AnimCrowd, AnimDVec3, AnimRig, AnimString, AnimVec3};

/// How a joint follows its source.
pub type AnimConstraintKind = u32;
/// It rolls about its axis as far as the source has from rest.
pub const ANIM_CONSTRAINT_TWIST: AnimConstraintKind = 0;
/// It points its axis at the source, by the shortest turn.
pub const ANIM_CONSTRAINT_AIM: AnimConstraintKind = 1;
/// It turns about its own axes as the source has about its own.
pub const ANIM_CONSTRAINT_COPY: AnimConstraintKind = 2;

/// Sets a joint's rotation from another joint, in place of its animation.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimConstraint {
    /// How.
    pub kind: AnimConstraintKind,
    /// The joint that turns.
    pub joint: u32,
    /// The joint that it follows.
    pub source: u32,
    /// In the frame of the joint that turns. A copy has none.
    pub axis: AnimVec3,
    /// The share of the turn that it makes from its rest rotation, in -1..1.
    pub weight: f32,
}

/// Makes a rig like `rig`, sharing its clips, that has these constraints too. One for a joint that
/// has one takes its place. Compile graphs for the new rig.
///
/// Ownership: the caller releases `*extended`; the constraints are copied. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_with_constraints(
    rig: *const AnimRig,
    constraints: *const AnimConstraint,
    count: u32,
    extended: *mut *mut AnimRig,
) -> AnimStatus {
    call(|| {
        let (out, rig, given) = (output!(extended), &borrow!(rig).0, items!(constraints, count));
        let mut set = rig.constraints().clone();
        set.joints.retain(|known| given.iter().all(|new| new.joint != known.joint.0));
        for &AnimConstraint { kind, joint, source, axis, weight } in
            given.iter().take(anim_core::limits::MAX_CONSTRAINTS + 1)
        {
            let kind = match kind {
                ANIM_CONSTRAINT_TWIST => ConstraintKind::Twist(axis.into()),
                ANIM_CONSTRAINT_AIM => ConstraintKind::Aim(axis.into()),
                ANIM_CONSTRAINT_COPY => ConstraintKind::Copy,
                _ => return Err(error!(InvalidArgument, "{kind} is no AnimConstraintKind")),
            };
            set.joints.push(Constraint::new(JointId(joint), JointId(source), kind, weight));
        }
        out.write(AnimRig::handle(Rig::clone(rig).with_constraints(set)?));
        Ok(())
    })
}

/// Gives the number of a rig's expressions. Only VRM files have any.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_count_expressions(
    rig: *const AnimRig,
    count: *mut u32,
) -> AnimStatus {
    call(|| {
        output!(count).write(borrow!(rig).0.constraints().expressions.len() as u32);
        Ok(())
    })
}

/// Finds the expression of this name, as VRM 1.0 spells it. If there is none, the message lists the
/// nearest names.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_find_expression(
    rig: *const AnimRig,
    name: *const c_char,
    expression: *mut u32,
) -> AnimStatus {
    call(|| {
        output!(expression)
            .write(borrow!(rig).0.constraints().find_expression(text!(name))? as u32);
        Ok(())
    })
}

/// Gives the name of an expression.
///
/// Ownership: the name lasts as long as `rig`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_expression_name(
    rig: *const AnimRig,
    expression: u32,
    name: *mut AnimString,
) -> AnimStatus {
    call(|| {
        let all = &borrow!(rig).0.constraints().expressions;
        let missing =
            || error!(NotFound, "no expression #{expression} in the rig, which has {}", all.len());
        output!(name).write(all.get(expression as usize).ok_or_else(missing)?.name.as_str().into());
        Ok(())
    })
}

/// Sets the value of an expression for each of these characters, in 0..1; by default 0. A curve of
/// the graph that has the expression's name adds to it.
///
/// Ownership: none. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_set_expression(
    crowd: *mut AnimCrowd,
    characters: *const AnimCharacter,
    count: u32,
    expression: u32,
    values: *const f32,
) -> AnimStatus {
    call(|| {
        let (mut crowd, values) = (borrow!(crowd).write()?, items!(values, count));
        if let Some(at) = values.iter().position(|value| !(0.0..=1.0).contains(value)) {
            return Err(error!(InvalidArgument, "values[{at}] is {}, outside 0 to 1", values[at]));
        }
        let mut pairs = living(&crowd, items!(characters, count))?.zip(values);
        pairs.try_for_each(|(id, &value)| crowd.set_expression(id, expression as usize, value))
    })
}

/// Sets the point of the world that each of these characters' eyes follow, and how much, in 0..1; by
/// default 0. The head is a `look_at` node's to turn.
///
/// Ownership: none. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_set_gaze(
    crowd: *mut AnimCrowd,
    characters: *const AnimCharacter,
    count: u32,
    targets: *const AnimDVec3,
    weight: f32,
) -> AnimStatus {
    call(|| {
        let (mut crowd, targets) = (borrow!(crowd).write()?, items!(targets, count));
        let point = |&AnimDVec3 { x, y, z }: &AnimDVec3| anim_core::glam::dvec3(x, y, z);
        if let Some(at) = targets.iter().position(|target| !point(target).as_vec3().is_finite()) {
            return Err(error!(InvalidArgument, "targets[{at}] is {}", point(&targets[at])));
        }
        let mut pairs = living(&crowd, items!(characters, count))?.zip(targets);
        pairs.try_for_each(|(id, target)| crowd.set_gaze(id, point(target), weight))
    })
}
