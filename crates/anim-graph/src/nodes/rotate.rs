//! `rotate`: turns one joint.

use anim_core::glam::{DVec3, DVec4, Quat};
use anim_core::{BonePose, ChannelSet, JointId, Result, rotation};

use super::{Define, Run, Visit};
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::def::{Checker, Expect, Produces, definition};
use crate::expr::Scalar;
use crate::pose::{Operand, Ownership, Workbench};
use crate::{ParameterType, Space, Value, VectorValue};

definition! {
    /// Turns a joint about itself, and its descendants with it. The rotation is in the space of
    /// the input: about the axes of the joint's parent, the character or the world.
    Rotate {
        /// A pose in any space.
        input: String,
        /// The joint's name.
        joint: String,
        /// A rotation parameter, or a quaternion.
        rotation: VectorValue,
    } optional {
        /// Clamped to 0..1. Default 1.
        weight: Value,
    }
}

impl Define for Rotate {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", &self.input, Expect::AnyPose)?;
        c.name("joint", &self.joint)?;
        c.vector("rotation", Some(&self.rotation), ParameterType::Rotation)?;
        c.value("weight", self.weight.as_ref())
    }

    fn produces(&self) -> Produces {
        Produces::AsInput
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let (input, joint) = (c.input(&self.input)?, c.joint("joint", &self.joint)?);
        let (rotation, weight) =
            (c.vector(Some(&self.rotation), [0.0; 4])?, c.scalar(self.weight.as_ref(), 1.0)?);
        Ok(c.emit(Turn {
            input,
            joint,
            rotation,
            weight,
            space: c.space(&self.input),
            index: c.next_index(),
        }))
    }
}

pub(crate) struct Turn {
    input: NodeIndex,
    joint: JointId,
    rotation: [Scalar; 4],
    weight: Scalar,
    space: Space,
    index: NodeIndex,
}

impl Run for Turn {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let (pose, weight) =
            (cx.update(self.input, step), self.weight.get(cx.values).clamp(0.0, 1.0));
        let given =
            DVec4::from(self.rotation.each_ref().map(|part| part.get(cx.values))).try_normalize();
        let Some(given) = given.filter(|_| weight > 0.0) else { return pose };
        let turn = rotation::to_vector(Quat::from_vec4(given.as_vec4())) * weight as f32;
        cx.ops.modify(pose, self.index, &turn.as_dvec3().to_array())
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, arguments: &[f64], bench: &mut Workbench) {
        let mut turn = DVec3::from_slice(arguments).as_vec3();
        if self.space == Space::Global {
            turn = bench.placement.rotation.conjugate() * turn;
        }
        if let Some(parent) =
            pose.skeleton().joint(self.joint).parent.filter(|_| self.space != Space::Bone)
        {
            // An axis is a normal of the plane of turning, and a mirrored parent turns the other way.
            let above = pose.model_matrix(parent).matrix3;
            turn = (above.transpose() * turn).normalize_or_zero()
                * turn.length()
                * above.determinant().signum();
        }
        pose.set_rotation(
            self.joint,
            (rotation::from_vector(turn) * pose.rotation(self.joint)).normalize(),
        );
    }

    fn own(&self, channels: &mut Ownership) {
        channels.joints[self.joint.index()] |= ChannelSet::ROTATION;
    }
}
