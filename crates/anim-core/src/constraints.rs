//! Constraints as a file describes them: joints that follow other joints, and a face's expressions
//! and gaze, in the terms of VRM. `anim-ik` applies them.

use glam::{Quat, Vec3};

use crate::limits::{MAX_CONSTRAINTS, MAX_MAGNITUDE, MAX_MORPHS};
use crate::portable::Portable;
use crate::{JointId, MorphId, Result, Rig, Skeleton, ensure, error, names};

/// What a rig does to a finished pose by itself.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ConstraintSet {
    /// In any order, each joint at most once.
    pub joints: Vec<Constraint>,
    /// Each name at most once.
    pub expressions: Vec<Expression>,
    /// How the eyes follow a target.
    pub gaze: Option<Gaze>,
}

/// Sets a joint's rotation from another joint, in place of its animation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constraint {
    /// The joint that turns.
    pub joint: JointId,
    /// The joint that it follows.
    pub source: JointId,
    /// How.
    pub kind: ConstraintKind,
    /// The share of that turn which it makes from its rest rotation, in -1..=1. Below 0 it turns
    /// against its source, as the top of an upper arm does.
    pub weight: f32,
}

/// An axis is in the frame of the joint that turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ConstraintKind {
    /// It rolls about an axis as far as the source has from rest. Their parents should have the same
    /// axes at rest; mostly they share one.
    Twist(Vec3),
    /// It points an axis at the source, by the shortest turn.
    Aim(Vec3),
    /// It turns about its own axes as the source has about its own.
    Copy,
}

/// Morph targets that move together under one name, such as `happy` or `blink`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expression {
    /// VRM 1.0's names for the mouth, blinks and the gaze put it in those groups.
    pub name: String,
    /// Each with the weight that it gains at a value of 1.
    pub morphs: Vec<(MorphId, f32)>,
    /// A value above 0.5 counts as 1, and any other as 0.
    pub is_binary: bool,
    /// What it does to the expressions of the mouth, of blinks and of the gaze.
    pub overrides: [ExpressionOverride; 3],
}

/// What an expression does to a group of others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExpressionOverride {
    /// Nothing.
    #[default]
    None,
    /// It stops them while it shows at all.
    Block,
    /// It fades them out as it fades in.
    Blend,
}

/// How the eyes follow a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gaze {
    /// The joint that carries them.
    pub head: JointId,
    /// The point between the eyes, in the head's frame.
    pub offset: Vec3,
    /// Turns +Z to straight ahead and +Y to up, in the head's frame.
    pub axes: Quat,
    /// The left and the right eye's joint. With neither, the expressions `lookLeft`, `lookRight`,
    /// `lookDown` and `lookUp` move the eyes.
    pub eyes: [Option<JointId>; 2],
    /// Inwards, outwards, down and up: the angle to the target at which an eye stops, in radians,
    /// and its own angle or its expression's value there.
    pub ranges: [[f32; 2]; 4],
}

impl Constraint {
    /// A constraint that has yet to be checked.
    pub fn new(joint: JointId, source: JointId, kind: ConstraintKind, weight: f32) -> Self {
        Self { joint, source, kind, weight }
    }

    /// An error unless its joints exist and differ, and its numbers are in range.
    #[doc(hidden)]
    pub fn check(&self, skeleton: &Skeleton) -> Result<()> {
        let Self { joint, source, kind, weight } = *self;
        skeleton.joint_at(joint.index()).and(skeleton.joint_at(source.index()))?;
        ensure!(joint != source, BadData, "it is its own source");
        ensure!((-1.0..=1.0).contains(&weight), BadData, "its weight is {weight}, outside -1 to 1");
        if let ConstraintKind::Twist(axis) | ConstraintKind::Aim(axis) = kind {
            ensure!(axis.try_normalize().is_some(), BadData, "its axis {axis} is no direction");
        }
        Ok(())
    }

    /// Whether it reads what turning `joint` changes.
    fn depends_on(&self, skeleton: &Skeleton, joint: JointId) -> bool {
        let moves =
            |other: JointId| other != joint && skeleton.subtree(joint).contains(&other.index());
        match self.kind {
            ConstraintKind::Aim(_) => moves(self.source) || moves(self.joint),
            _ => self.source == joint,
        }
    }
}

impl Expression {
    /// The names in each group that an expression can override.
    pub const GROUPS: [&[&str]; 3] = [
        &["aa", "ih", "ou", "ee", "oh"],
        &["blink", "blinkLeft", "blinkRight"],
        &["lookLeft", "lookRight", "lookDown", "lookUp"],
    ];

    /// One that is not binary, and overrides nothing.
    pub fn new(name: impl Into<String>, morphs: Vec<(MorphId, f32)>) -> Self {
        Self { name: name.into(), morphs, is_binary: false, overrides: Default::default() }
    }
}

impl Gaze {
    /// Eyes that turn 10 degrees for a target at 90, in a head whose frame faces +Z.
    pub fn new(head: JointId, eyes: [Option<JointId>; 2]) -> Self {
        let ranges = [[90_f32.to_radians(), 10_f32.to_radians()]; 4];
        Self { head, offset: Vec3::ZERO, axes: Quat::IDENTITY, eyes, ranges }
    }

    /// An error unless its joints exist and its numbers are in range.
    #[doc(hidden)]
    pub fn check(&self, skeleton: &Skeleton) -> Result<()> {
        for joint in self.eyes.into_iter().flatten().chain([self.head]) {
            skeleton.joint_at(joint.index())?;
        }
        let is_sound = self.offset.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all()
            && self.axes.is_unit()
            && self.ranges.as_flattened().iter().all(|x| x.abs() <= MAX_MAGNITUDE);
        ensure!(is_sound, BadData, "its offset, axes or ranges are out of range");
        Ok(())
    }
}

impl ConstraintSet {
    /// Whether it does nothing.
    pub fn is_empty(&self) -> bool {
        self.joints.is_empty() && self.expressions.is_empty() && self.gaze.is_none()
    }

    /// The index of the expression with this name.
    pub fn find_expression(&self, name: &str) -> Result<usize> {
        let all = self.expressions.iter().map(|expression| expression.name.as_str());
        names::find_or_index(all, name, "expression", "the rig")
    }

    /// Checks all of it, and gives the joints' constraints with each after those that it reads.
    pub fn ordered(&self, skeleton: &Skeleton) -> Result<Vec<Constraint>> {
        for (what, count) in
            [("constraints", self.joints.len()), ("expressions", self.expressions.len())]
        {
            ensure!(
                count <= MAX_CONSTRAINTS,
                LimitExceeded,
                "{count} {what}; the limit is {MAX_CONSTRAINTS}"
            );
        }
        self.gaze.iter().try_for_each(|gaze| gaze.check(skeleton)).map_err(|e| e.at("the gaze"))?;
        for (index, Expression { name, morphs, .. }) in self.expressions.iter().enumerate() {
            let is_new = self.expressions[..index].iter().all(|other| other.name != *name);
            ensure!(is_new, BadData, "two expressions are named {name:?}");
            let is_sound = |&(morph, weight): &(MorphId, f32)| {
                morph.index() < skeleton.morphs().len() && weight.abs() <= MAX_MAGNITUDE
            };
            let is_sound = morphs.len() <= MAX_MORPHS && morphs.iter().all(is_sound);
            ensure!(
                is_sound,
                BadData,
                "expression {name:?} has a morph target or a weight out of range"
            );
        }
        let name = |it: &Constraint| &skeleton.joint(it.joint).name;
        for (index, constraint) in self.joints.iter().enumerate() {
            constraint.check(skeleton).map_err(|e| e.at(format_args!("constraint #{index}")))?;
            let is_new = self.joints[..index].iter().all(|other| other.joint != constraint.joint);
            ensure!(is_new, BadData, "joint {:?} has two constraints", name(constraint));
        }
        let waits = |it: &Constraint| {
            self.joints.iter().filter(|other| it.depends_on(skeleton, other.joint)).count()
        };
        let mut waiting: Vec<_> = self.joints.iter().map(|it| (*it, waits(it))).collect();
        let mut ordered = Vec::new();
        while let Some((first, _)) = waiting.first() {
            let circular = error!(
                BadData,
                "the constraint of joint {:?} depends on one that depends on itself",
                name(first)
            );
            let (next, _) =
                waiting.remove(waiting.iter().position(|(_, waits)| *waits == 0).ok_or(circular)?);
            for (other, waits) in &mut waiting {
                *waits -= usize::from(other.depends_on(skeleton, next.joint));
            }
            ordered.push(next);
        }
        Ok(ordered)
    }
}

impl Rig {
    /// The same rig with these constraints, in place of any that it had.
    pub fn with_constraints(self, constraints: ConstraintSet) -> Result<Self> {
        constraints.ordered(&self.skeleton)?;
        Ok(Self { constraints, ..self })
    }

    /// Those of the rig's VRM file and its import settings. A crowd applies them by itself.
    pub fn constraints(&self) -> &ConstraintSet {
        &self.constraints
    }
}
