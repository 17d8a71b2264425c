//! Turns one joint.

use anim_core::glam::{DVec3, DVec4, Quat};
use anim_core::portable::{Portable, PortableQuat};
use anim_core::{BonePose, ChannelSet, JointId, rotation};

use crate::Space;
use crate::bake::baked;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::instructions::{Run, Visit};
use crate::tape::{Operand, Ownership, Scratch};

baked! {
    pub struct Rotate {
        pub input: NodeIndex,
        pub joint: JointId,
        pub rotation: [Scalar; 4],
        pub weight: Scalar,
        pub space: Space,
    }
}

impl Run for Rotate {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let (pose, weight) =
            (cx.update(self.input, step), self.weight.get(cx.values).clamp(0.0, 1.0));
        let given =
            DVec4::from(self.rotation.each_ref().map(|part| part.get(cx.values))).try_normalize();
        let Some(given) = given.filter(|_| weight > 0.0) else { return pose };
        let turn = rotation::to_vector(Quat::from_vec4(given.as_vec4())) * weight as f32;
        cx.tape.modify(pose, &turn.as_dvec3().to_array())
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, arguments: &[f64], scratch: &mut Scratch) {
        let mut turn = DVec3::from_slice(arguments).as_vec3();
        if self.space == Space::Global {
            turn = scratch.placement.rotation.conjugate().rotate(turn);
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
            rotation::from_vector(turn).compose(pose.rotation(self.joint)).normalized(),
        );
    }

    fn own(&self, channels: &mut Ownership) {
        channels.joints[self.joint.index()] |= ChannelSet::ROTATION;
    }
}
