//! Swaps left and right, in the pose, the root motion, the events and the curves.

use anim_core::glam::Vec3;
use anim_core::{BonePose, JointId, MorphId, Result};

use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::instructions::{Run, Visit};
use crate::link::Linker;
use crate::playback::Twist;
use crate::tape::{Operand, Ownership, Scratch};

baked! {
    pub struct Mirror {
        pub input: NodeIndex,
        pub when: Scalar,
        /// From one side of the body to the other.
        pub normal: Vec3,
        /// Joints that pair although their names do not say so.
        pub pairs: Vec<(JointId, JointId)>,
        pub linked: Linked<Option<anim_core::Mirror>>,
    }
}

impl Run for Mirror {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        l.require(self.normal.is_normalized(), "its axis")?;
        let mirror = anim_core::Mirror::new(&l.graph.rig, self.normal, &self.pairs);
        *self.linked = Some(mirror);
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        if self.when.get(cx.values) == 0.0 {
            return cx.update(self.input, step);
        }
        let warp = cx.notes.warp;
        cx.notes.warp = warp.map(|target| target.reflected(self.normal.as_dvec3()));
        let mirrored = Step { mirrored: !step.mirrored, ..*step };
        let (pose, Twist { travel, yaw }) =
            cx.measure_motion(&mirrored, |cx, step| cx.update(self.input, step));
        cx.notes.warp = warp;
        cx.add_motion(step, Twist { travel: travel.reflect(self.normal.as_dvec3()), yaw: -yaw });
        cx.tape.modify(pose, &[])
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, _: &[f64], _: &mut Scratch) {
        self.linked.iter().for_each(|mirror| mirror.apply(pose));
    }

    fn own(&self, channels: &mut Ownership) {
        let (Ownership { joints, morphs }, Some(mirror)) = (channels, &*self.linked) else {
            return;
        };
        *joints = (0..joints.len())
            .map(|joint| joints[mirror.joint(JointId::new(joint)).index()])
            .collect();
        *morphs = (0..morphs.len())
            .map(|morph| morphs[mirror.morph(MorphId::new(morph)).index()])
            .collect();
    }
}
