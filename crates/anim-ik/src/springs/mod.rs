//! Spring bones, after the VRM specification's Verlet scheme, at a fixed rate.
//!
//! The masses step 60 times a second whatever the frame rate. Between two updates, what carries
//! them is taken to move in a straight line.

mod chain;
mod group;

use std::sync::Arc;

use anim_core::glam::{Affine3, DVec3, Mat3, Vec3};
use anim_core::lanes::FloatMode;
use anim_core::schema::Record;
use anim_core::{BonePose, JointId, Result, Skeleton, SpringSet, ensure};

use self::group::Group;
use crate::geometry::split;
use crate::target::check_dt;

/// VRM's stiffness, drag and gravity are tuned for this many steps a second.
const RATE: f32 = 60.0;
/// After a longer gap, in steps, the springs start again from the animated pose.
const MOST_STEPS: f32 = 30.0;
/// A step that is due within this share of a step is taken now, so rounding cannot put it off.
const STEP_SLACK: f32 = 1e-3;
/// The floats that a state starts with: whether it has started, the phase of its steps, and in two
/// parts the character's position. The masses are measured from there, so they swing alike anywhere.
const HEADER_LEN: usize = 8;

/// Swings hair, tails and strips of cloth after the animation.
#[derive(Clone, Debug)]
pub struct Springs {
    skeleton: Arc<Skeleton>,
    groups: Box<[Group]>,
}

/// The steps that fall within one update.
#[derive(Clone, Copy)]
struct Steps {
    count: usize,
    /// Steps from the last step to the start of the update, and from the start to the end.
    before: f32,
    span: f32,
    /// There is no past to go on from.
    restarts: bool,
}

impl Steps {
    /// How far through the update a step is, in 0..=1.
    fn share(&self, step: usize) -> f32 {
        (((step + 1) as f32 - self.before) / self.span).clamp(0.0, 1.0)
    }

    /// Steps from the last step to the end of the update.
    fn after(&self) -> f32 {
        let after = self.before + self.span - self.count as f32;
        if after > STEP_SLACK || self.count == 0 { after } else { 0.0 }
    }
}

impl Springs {
    /// Checks a set, such as [`anim_core::Rig::springs`].
    pub fn new(skeleton: &Arc<Skeleton>, set: &SpringSet) -> Result<Self> {
        set.check(skeleton)?;
        let mut joints: Vec<_> = set.joints.iter().collect();
        joints.sort_by_key(|spring| (spring.center, spring.joint));
        let groups = joints.chunk_by(|a, b| a.center == b.center);
        let groups = groups.map(|joints| Group::new(skeleton, joints, &set.colliders));
        Ok(Self { skeleton: Arc::clone(skeleton), groups: groups.collect::<Result<_>>()? })
    }

    /// The joints that it turns.
    pub fn joints(&self) -> impl Iterator<Item = JointId> + '_ {
        self.groups.iter().flat_map(Group::joints)
    }

    /// The number of floats in a character's state.
    pub fn state_len(&self) -> usize {
        HEADER_LEN + self.groups.iter().map(Group::state_len).sum::<usize>()
    }

    /// What those floats mean, by the names of joints.
    #[doc(hidden)]
    pub fn state_records(&self) -> Vec<Record> {
        let clock =
            Record::new("springs", "").with::<f32>("has_started", 0).with::<f32>("phase", 4);
        let (mut records, mut at) = (vec![clock.with::<[f32; 6]>("origin", 8)], HEADER_LEN);
        for group in &self.groups {
            group.declare(&self.skeleton, at, &mut records);
            at += group.state_len();
        }
        records
    }

    /// A new character's state. Unlike zeros, any part of it can stand among parts that are running:
    /// a mass or an anchor that is not a number starts from the animated pose.
    #[doc(hidden)]
    pub fn fresh_state(&self) -> Vec<f32> {
        (0..self.state_len()).map(|index| if index < HEADER_LEN { 0.0 } else { f32::NAN }).collect()
    }

    /// Advances by `dt` seconds and turns the joints of the animated `pose` in place. `state` is
    /// [`Springs::state_len`] floats; zero them at first, and to start again after a teleport.
    pub fn solve(
        &self,
        pose: &mut BonePose,
        state: &mut [f32],
        world: &Affine3,
        dt: f32,
    ) -> Result<()> {
        self.skeleton.check_same(pose.skeleton(), "the pose")?;
        check_dt(dt)?;
        ensure!(world.is_finite(), InvalidArgument, "the world matrix is not finite");
        let (found, needed) = (state.len(), self.state_len());
        ensure!(found >= needed, BufferTooSmall, "the state has {found} floats and needs {needed}");

        let _mode = FloatMode::standard();
        self.solve_unchecked(pose, state, (world.matrix3, world.translation.as_dvec3()), dt);
        Ok(())
    }

    /// Turns the joints as the last solve did, given the same animated pose and `world`.
    #[doc(hidden)]
    pub fn replay(&self, pose: &mut BonePose, state: &[f32], world: &Affine3) {
        let (clock, mut state) = state.split_at(HEADER_LEN);
        for group in self.groups.iter().filter(|_| clock[0] > 0.0) {
            let own;
            (own, state) = state.split_at(group.state_len());
            group.replay(pose, own, world, clock[1]);
        }
    }

    /// [`Springs::solve`] for a caller that made the pose and the state itself.
    #[doc(hidden)]
    pub fn solve_unchecked(
        &self,
        pose: &mut BonePose,
        state: &mut [f32],
        (axes, position): (Mat3, DVec3),
        dt: f32,
    ) {
        let (header, mut state) = state.split_at_mut(HEADER_LEN);
        let (clock, origin) = header.split_at_mut(2);
        let origin: &mut [Vec3] = bytemuck::cast_slice_mut(origin);
        let shift = (origin[0].as_dvec3() + origin[1].as_dvec3() - position).as_vec3();
        origin.copy_from_slice(&split(position));
        let world = &Affine3::from_mat3(axes);
        let (before, span) = (clock[1], dt * RATE);
        let steps = match clock[0] > 0.0 && (0.0..MOST_STEPS).contains(&(before + span)) {
            true => Steps {
                count: (before + span + STEP_SLACK) as usize,
                before,
                span,
                restarts: false,
            },
            false => Steps { count: 0, before: 0.0, span: 0.0, restarts: true },
        };
        clock.copy_from_slice(&[1.0, steps.after()]);
        for group in &self.groups {
            let own;
            (own, state) = state.split_at_mut(group.state_len());
            group.shift(own, shift);
            group.solve(pose, own, world, steps);
        }
    }
}
