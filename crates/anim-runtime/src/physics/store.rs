//! The physics section of a snapshot: four flags, and then each part that they announce.

use std::sync::Arc;

use anim_core::{BonePose, PoseDelta, Result, Skeleton, ensure, error};
use anim_physics::{PhysicsPose, Ragdoll, Tuning};
use anim_program::Placement;

use super::blend::{Inertia, Moment};
use super::{Blend, Column, Physical, PhysicsStage};
use crate::snapshot::{Source, take, take_each, write_section};

pub(super) const SECTION: u8 = 3;
pub(super) const OF_ANOTHER_SKELETON: &str = "ragdolls and physics poses of another skeleton";

impl Column {
    /// Appends the row's section, if it has one.
    pub fn write(&self, row: usize, bytes: &mut Vec<u8>) {
        let Some(physical) = self.get(row).filter(|physical| !physical.is_unused()) else { return };
        write_section(bytes, SECTION, |bytes| physical.write(bytes));
    }
}

impl Physical {
    fn write(&self, bytes: &mut Vec<u8>) {
        let Self { pose, ragdoll, skips_history, blend } = self;
        let flags = [*skips_history, pose.is_some(), ragdoll.is_some(), blend.is_some()];
        bytes.extend(flags.map(u8::from));
        pose.iter().for_each(|pose| pose.write(bytes));
        if let Some(ragdoll) = ragdoll {
            bytes.extend(ragdoll.rig().fingerprint().to_le_bytes());
            bytes.extend([0; 4]);
            let start = bytes.len();
            ragdoll.save(bytes);
            let size = (bytes.len() - start) as u32;
            bytes[start - 4..start].copy_from_slice(&size.to_le_bytes());
        }
        blend.iter().for_each(|blend| write_blend(blend, bytes));
    }
}

impl PhysicsStage {
    /// Takes a section's content off the front of `bytes`.
    pub(super) fn read(
        &self,
        source: &mut Source<'_>,
        placement: &Placement,
        bytes: &mut &[u8],
    ) -> Result<Option<Box<Physical>>> {
        if !source.is_same_skeleton {
            source.drop_state(OF_ANOTHER_SKELETON);
            *bytes = &[];
            return Ok(None);
        }
        let skeleton = source.skeleton;
        let [skips_history, has_pose, has_ragdoll, has_blend] = take(bytes)?.map(|flag| flag != 0);
        let physical = Physical {
            skips_history,
            pose: has_pose.then(|| PhysicsPose::read(skeleton, bytes)).transpose()?,
            ragdoll: has_ragdoll.then(|| self.read_ragdoll(bytes)).transpose()?,
            blend: has_blend.then(|| read_blend(skeleton, bytes)).transpose()?,
        };
        physical.check_placement(placement)?;
        Ok(Some(Box::new(physical)))
    }

    fn read_ragdoll(&self, bytes: &mut &[u8]) -> Result<Ragdoll> {
        let (wanted, size) = (u64::from_le_bytes(take(bytes)?), u32::from_le_bytes(take(bytes)?));
        let rig = self.rigs.iter().find(|rig| rig.fingerprint() == wanted);
        let rig = rig.ok_or_else(|| {
            error!(NotFound, "it has a ragdoll whose rig was not added to this crowd")
        })?;
        let saved = bytes.split_off(..size as usize);
        let mut ragdoll = Ragdoll::new(rig, Tuning::default(), 0)?;
        ragdoll.restore(saved.ok_or_else(|| error!(BadData, "it is cut short"))?)?;
        Ok(ragdoll)
    }
}

fn write_blend(Blend { last, earlier, step, inertia, .. }: &Blend, bytes: &mut Vec<u8>) {
    bytes.extend([*step, inertia.half_life, inertia.elapsed].map(f64::to_le_bytes).as_flattened());
    inertia.offset.write(bytes);
    inertia.velocity.write(bytes);
    for moment in [last, earlier] {
        moment.given.write(bytes);
        moment.shown.write(bytes);
        bytes.push(moment.is_history.into());
    }
}

fn read_blend(skeleton: &Arc<Skeleton>, bytes: &mut &[u8]) -> Result<Box<Blend>> {
    let times @ [step, half_life, elapsed] = take_each(bytes, f64::from_le_bytes)?;
    let is_sound = times.iter().all(|time| (0.0..=f64::MAX).contains(time));
    ensure!(is_sound, BadData, "a time of its physics blend is out of range");
    let (offset, velocity) = (PoseDelta::read(skeleton, bytes)?, PoseDelta::read(skeleton, bytes)?);
    let mut moment = || -> Result<Moment> {
        let (given, shown) = (BonePose::read(skeleton, bytes)?, BonePose::read(skeleton, bytes)?);
        Ok(Moment { given, shown, is_history: take(bytes)? != [0] })
    };
    Ok(Box::new(Blend {
        last: moment()?,
        earlier: moment()?,
        step,
        inertia: Inertia { offset, velocity, half_life, elapsed },
        bodies: PhysicsPose::new(skeleton),
        is_waiting: false,
    }))
}
