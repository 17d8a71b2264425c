//! The spring joints that are simulated in one space, and their colliders.

use anim_core::glam::{Affine3, Mat3, Vec3};
use anim_core::schema::{Record, Type};
use anim_core::{BonePose, JointId, Result, Skeleton, SpringCollider, SpringJoint, ensure};
use bytemuck::{Pod, Zeroable};

use super::Steps;
use super::chain::{Link, Particle, SpringChain, Substep};
use crate::limits::MAX_CHAIN;

/// A jump of more than this many times the rig's size in one update is a teleport.
const TELEPORT: f32 = 4.0;

#[derive(Clone, Debug)]
pub(super) struct Group {
    center: Option<JointId>,
    colliders: Box<[SpringCollider]>,
    chains: Box<[SpringChain]>,
    teleport: f32,
}

/// A collider's ends at the last update, and at this one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sweep(pub [[Vec3; 2]; 2]);

const SWEEP_LEN: usize = size_of::<Sweep>() / size_of::<f32>();
const ANCHOR_LEN: usize = 12;
const PARTICLE_LEN: usize = size_of::<Particle>() / size_of::<f32>();

impl Group {
    /// `springs` share a centre, and are in the skeleton's order.
    pub fn new(
        skeleton: &Skeleton,
        springs: &[&SpringJoint],
        all: &[SpringCollider],
    ) -> Result<Self> {
        let mut used: Vec<u32> = springs.iter().flat_map(|s| s.colliders.iter().copied()).collect();
        used.sort_unstable();
        used.dedup();
        let mut chains = Vec::new();
        let mut rest = springs;
        while let Some(root) = rest.first() {
            let subtree = skeleton.subtree(root.joint);
            let own;
            (own, rest) =
                rest.split_at(rest.partition_point(|s| subtree.contains(&s.joint.index())));
            let mut links = Vec::new();
            for joint in subtree.map(JointId::new) {
                // Joints between two springs ride along; those with none below are left out.
                let next = own.get(own.partition_point(|spring| spring.joint < joint));
                let Some(next) =
                    next.filter(|s| skeleton.subtree(joint).contains(&s.joint.index()))
                else {
                    continue;
                };
                let depth =
                    (skeleton.joint(joint).depth - skeleton.joint(root.joint).depth) as usize;
                let name = &skeleton.joint(root.joint).name;
                ensure!(
                    depth < MAX_CHAIN,
                    LimitExceeded,
                    "the springs below {name:?} are more than {MAX_CHAIN} joints deep"
                );
                let spring = (next.joint == joint).then(|| {
                    let mut spring = (*next).clone();
                    spring
                        .colliders
                        .iter_mut()
                        .for_each(|id| *id = used.partition_point(|u| u < id) as u32);
                    spring
                });
                links.push(Link { joint, depth, spring });
            }
            chains.push(SpringChain {
                parent: skeleton.joint(root.joint).parent,
                links: links.into(),
            });
        }
        Ok(Self {
            center: springs[0].center,
            colliders: used.iter().map(|&index| all[index as usize]).collect(),
            chains: chains.into(),
            teleport: TELEPORT * skeleton.size(),
        })
    }

    pub fn joints(&self) -> impl Iterator<Item = JointId> + '_ {
        let links = self.chains.iter().flat_map(|chain| &chain.links);
        links.filter_map(|link| Some(link.spring.as_ref()?.joint))
    }

    pub fn state_len(&self) -> usize {
        self.colliders.len() * SWEEP_LEN + self.chains.iter().map(chain_len).sum::<usize>()
    }

    /// Names the state that starts at float `at`. That of another centre is in another space.
    pub fn declare(&self, skeleton: &Skeleton, mut at: usize, records: &mut Vec<Record>) {
        let name = |joint: JointId| skeleton.joint(joint).name.as_str();
        let space = self.center.map_or(String::new(), |center| format!(" in {}", name(center)));
        let mut add = |kind: &str, joint: JointId, field: &str, floats: usize| {
            let record = Record::new(kind, [name(joint), &space].concat());
            records.push(record.with_field(field, Type::F32, floats as u32, 4 * at as u32));
            at += floats;
        };
        self.colliders.iter().for_each(|it| add("spring collider", it.joint, "sweep", SWEEP_LEN));
        for chain in &self.chains {
            add("spring anchor", chain.links[0].joint, "matrix", ANCHOR_LEN);
            for link in &chain.links {
                let kind = if link.spring.is_some() { "spring" } else { "joint between springs" };
                add(kind, link.joint, "tail", PARTICLE_LEN);
            }
        }
    }

    /// Moves every point that it remembers, unless those are in the space of a centre.
    pub fn shift(&self, state: &mut [f32], by: Vec3) {
        if self.center.is_some() || by == Vec3::ZERO {
            return;
        }
        let points: &mut [Vec3] = bytemuck::cast_slice_mut(state);
        let (sweeps, mut points) = points.split_at_mut(self.colliders.len() * SWEEP_LEN / 3);
        sweeps.iter_mut().for_each(|point| *point += by);
        for chain in &self.chains {
            let own;
            (own, points) = points.split_at_mut(chain_len(chain) / 3);
            // The anchor's axes come before its translation and the masses.
            own[3..].iter_mut().for_each(|point| *point += by);
        }
    }

    pub fn solve(&self, pose: &mut BonePose, state: &mut [f32], world: &Affine3, steps: Steps) {
        let (space, from_world) = self.space(pose, world);
        let scale = space.matrix3.x_axis.length();
        // Neighbours mostly hang from one joint, such as the head.
        let mut last = (None, space);
        let mut matrix_of = |pose: &BonePose, joint: Option<JointId>| {
            if joint != last.0 {
                last = (joint, joint.map_or(space, |joint| space * pose.model_matrix(joint)));
            }
            last.1
        };

        let (sweeps, mut state) = state.split_at_mut(self.colliders.len() * SWEEP_LEN);
        let sweeps: &mut [Sweep] = bytemuck::cast_slice_mut(sweeps);
        for (collider, Sweep([was, now])) in self.colliders.iter().zip(&mut *sweeps) {
            let matrix = matrix_of(pose, Some(collider.joint));
            *was = std::mem::replace(now, collider.ends.map(|end| matrix.transform_point3(end)));
        }

        for chain in &self.chains {
            let own;
            (own, state) = state.split_at_mut(chain_len(chain));
            let (stored, masses) = own.split_at_mut(ANCHOR_LEN);
            let masses: &mut [Particle] = bytemuck::cast_slice_mut(masses);
            let (was, now) = (Affine3::from_cols_slice(stored), matrix_of(pose, chain.parent));
            now.write_cols_to_slice(stored);
            let (colliders, sweeps) = (&self.colliders[..], &*sweeps);
            let at = |share: f32| Substep {
                anchor: blend(&was, &now, share),
                colliders,
                sweeps,
                share,
                from_world,
                scale,
            };

            let is_near = was.translation.distance(now.translation) <= self.teleport * scale;
            let present = Substep { anchor: now, ..at(1.0) };
            if steps.restarts || !is_near {
                chain.restart(pose, masses, &present);
            } else {
                (0..steps.count).for_each(|step| chain.step(pose, masses, &at(steps.share(step))));
            }
            chain.show(pose, masses, &present, steps.after());
        }
    }

    pub fn replay(&self, pose: &mut BonePose, state: &[f32], world: &Affine3, after: f32) {
        let (space, from_world) = self.space(pose, world);
        let (sweeps, mut state) = state.split_at(self.colliders.len() * SWEEP_LEN);
        for chain in &self.chains {
            let own;
            (own, state) = state.split_at(chain_len(chain));
            let present = Substep {
                anchor: Affine3::from_cols_slice(own),
                colliders: &self.colliders,
                sweeps: bytemuck::cast_slice(sweeps),
                share: 1.0,
                from_world,
                scale: space.matrix3.x_axis.length(),
            };
            chain.show(pose, bytemuck::cast_slice(&own[ANCHOR_LEN..]), &present, after);
        }
    }

    /// From model space, and from the world's directions, to the space of the simulation. That
    /// has the world's unit of length even where it moves with a centre.
    fn space(&self, pose: &BonePose, world: &Affine3) -> (Affine3, Mat3) {
        let Some(center) = self.center else { return (*world, Mat3::IDENTITY) };
        let center = pose.model_matrix(center);
        let placed = world.matrix3 * center.matrix3;
        let unit = placed.x_axis.length();
        (Affine3::from_scale(Vec3::splat(unit)) * center.inverse(), placed.inverse() * unit)
    }
}

fn chain_len(chain: &SpringChain) -> usize {
    ANCHOR_LEN + chain.links.len() * PARTICLE_LEN
}

/// Axis by axis, each keeping its length.
fn blend(from: &Affine3, to: &Affine3, share: f32) -> Affine3 {
    let axis = |index: usize| {
        let (from, to) = (from.matrix3.col(index), to.matrix3.col(index));
        from.lerp(to, share).try_normalize().map_or(to, |unit| unit * to.length())
    };
    Affine3::from_cols(axis(0), axis(1), axis(2), from.translation.lerp(to.translation, share))
}
