//! The physics section of a snapshot: four bytes of flags, and then each part that they announce.
//! Version 1 had the same section, with only the lowest bit of each byte.

use std::sync::Arc;

use anim_core::{BonePose, Result, Skeleton, ensure, error};
use anim_physics::{PhysicsPose, Ragdoll, RagdollRig, Tuning};
use anim_program::Placement;

use super::{Blend, Column, Fade, Physical, PhysicsStage, Spares};
use crate::snapshot::{SnapshotForm, Source, take, take_each, take_slice, write_section};

pub(super) const SECTION: u8 = 3;
const POSES: &str = "physics poses of another skeleton";
const RAGDOLLS: &str = "ragdolls of another skeleton";

/// Bits of the first byte.
const SKIPS_HISTORY: u8 = 1;
const POSE_IS_UNSEEN: u8 = 2;
const HAS_FADE: u8 = 4;

/// The third byte, for a ragdoll with its schema and for one without.
const FULL: u8 = 1;
const LEAN: u8 = 2;

impl Column {
    /// Appends the row's section, if it has one.
    pub fn write(&self, row: usize, form: SnapshotForm, bytes: &mut Vec<u8>) {
        let Some(physical) = self.get(row).filter(|physical| !physical.is_unused()) else { return };
        write_section(bytes, SECTION, |bytes| physical.write(form, bytes));
    }
}

impl Physical {
    fn write(&self, form: SnapshotForm, bytes: &mut Vec<u8>) {
        let Self { pose, is_pose_unseen, fade, ragdoll, skips_history, blend } = self;
        let flags = (u8::from(*skips_history) * SKIPS_HISTORY)
            | (u8::from(*is_pose_unseen) * POSE_IS_UNSEEN)
            | (u8::from(fade.is_some()) * HAS_FADE);
        let kind = if form == SnapshotForm::Lean { LEAN } else { FULL };
        let own_kind = ragdoll.as_ref().map_or(0, |_| kind);
        bytes.extend([flags, pose.is_some().into(), own_kind, blend.is_some().into()]);
        pose.iter().for_each(|pose| pose.write(bytes));
        if let Some(ragdoll) = ragdoll {
            bytes.extend(ragdoll.rig().fingerprint().to_le_bytes());
            bytes.extend([0; 4]);
            let start = bytes.len();
            if kind == LEAN {
                ragdoll.write_state(bytes)
            } else {
                ragdoll.save(bytes)
            }
            let size = (bytes.len() - start) as u32;
            bytes[start - 4..start].copy_from_slice(&size.to_le_bytes());
        }
        blend.iter().for_each(|blend| write_blend(blend, bytes));
        if let Some(Fade { pose, seconds, left }) = fade {
            bytes.extend([*seconds, *left].map(f32::to_le_bytes).as_flattened());
            pose.write(bytes);
        }
    }
}

impl PhysicsStage {
    /// Takes a section's content off the front of `bytes`. `spares` has what the row held, so
    /// that a rollback allocates only for what has ended since.
    pub(super) fn read(
        &self,
        source: &mut Source<'_>,
        placement: &Placement,
        spares: &mut Spares,
        bytes: &mut &[u8],
    ) -> Result<Box<Physical>> {
        let (skeleton, [flags, has_pose, kind, has_blend]) = (source.skeleton, take(bytes)?);
        let mut own = spares.physical.take().unwrap_or_default();
        own.skips_history = flags & SKIPS_HISTORY != 0;
        own.is_pose_unseen = flags & POSE_IS_UNSEEN != 0;
        own.pose =
            (has_pose != 0).then(|| read_pose(skeleton, spares.pose.take(), bytes)).transpose()?;
        if kind != 0 {
            let wanted = u64::from_le_bytes(take(bytes)?);
            let size = u32::from_le_bytes(take(bytes)?);
            let saved = take_slice(bytes, size as usize)?;
            own.ragdoll = match self.rigs.iter().find(|rig| rig.fingerprint() == wanted) {
                Some(rig) => Some(read_ragdoll(rig, spares.take_ragdoll(rig), kind, saved)?),
                None if kind == LEAN => return Err(no_rig()),
                None => self.read_for_another_rig(source, placement, wanted, saved)?,
            };
        }
        own.blend = (has_blend != 0)
            .then(|| read_blend(skeleton, spares.blend.take(), bytes))
            .transpose()?;
        if flags & HAS_FADE != 0 {
            let [seconds, left] = take_each(bytes, f32::from_le_bytes)?;
            let is_sound = 0.0 < left && left <= seconds && seconds.is_finite();
            ensure!(is_sound && has_blend != 0, BadData, "the fade of its physics pose is broken");
            own.fade = Some(Fade {
                pose: read_pose(skeleton, spares.fading_pose.take(), bytes)?,
                seconds,
                left,
            });
        }
        if !source.is_same_skeleton {
            (own.blend, own.fade) = (None, None);
            own.pose.take().inspect(|_| source.drop_state(POSES));
        }
        own.check_placement(placement)?;
        Ok(own)
    }

    /// What a character of another skeleton keeps: its ragdoll, if this crowd has one like it.
    pub(super) fn carry_over(
        &self,
        source: &mut Source<'_>,
        placement: &Placement,
        old: &Physical,
    ) -> Box<Physical> {
        old.pose.iter().for_each(|_| source.drop_state(POSES));
        let ragdoll = old.ragdoll.as_ref().and_then(|ragdoll| {
            let mut saved = Vec::new();
            ragdoll.save(&mut saved);
            let is_own = |rig: &RagdollRig| rig.definition() == ragdoll.rig().definition();
            self.closest(source, placement, is_own, &saved)
        });

        Box::new(Physical { ragdoll, skips_history: old.skips_history, ..Physical::default() })
    }

    fn read_for_another_rig(
        &self,
        source: &mut Source<'_>,
        placement: &Placement,
        wanted: u64,
        saved: &[u8],
    ) -> Result<Option<Ragdoll>> {
        let is_own = |rig: &RagdollRig| rig.version_1_fingerprint() == Some(wanted);
        match self.closest(source, placement, is_own, saved) {
            None if source.is_same_skeleton => Err(no_rig()),
            found => Ok(found),
        }
    }

    /// The saved ragdoll on its own rig or else, of those for its scale, on the one that loses least.
    fn closest(
        &self,
        source: &mut Source<'_>,
        placement: &Placement,
        is_own: impl Fn(&RagdollRig) -> bool,
        saved: &[u8],
    ) -> Option<Ragdoll> {
        let rigs = self.rigs.iter().filter(|rig| rig.check_scale(placement.scale).is_ok());
        let restored = rigs.filter_map(|rig| {
            let mut ragdoll = Ragdoll::new(rig, Tuning::default(), 0).ok()?;
            Some((ragdoll.restore_by_name(saved).ok()?, ragdoll))
        });
        let is_only = self.rigs.len() == 1;
        let best = restored.min_by_key(|(lost, it)| (!is_only && !is_own(it.rig()), lost.len()));
        match &best {
            Some((lost, _)) => lost.iter().for_each(|what| source.drop_state(what)),
            None => source.drop_state(RAGDOLLS),
        }
        best.map(|(_, ragdoll)| ragdoll)
    }
}

#[cold]
fn no_rig() -> anim_core::Error {
    error!(NotFound, "it has a ragdoll whose rig was not added to this crowd")
}

fn read_ragdoll(
    rig: &Arc<RagdollRig>,
    old: Option<Ragdoll>,
    kind: u8,
    saved: &[u8],
) -> Result<Ragdoll> {
    let old = old.filter(|old| Arc::ptr_eq(old.rig(), rig));
    let mut ragdoll = old.map_or_else(|| Ragdoll::new(rig, Tuning::default(), 0), Ok)?;
    if kind == LEAN { ragdoll.read_state(saved) } else { ragdoll.restore(saved) }.map(|()| ragdoll)
}

fn read_pose(
    skeleton: &Arc<Skeleton>,
    old: Option<PhysicsPose>,
    bytes: &mut &[u8],
) -> Result<PhysicsPose> {
    let mut pose = old.unwrap_or_else(|| PhysicsPose::new(skeleton));
    pose.read_over(bytes).map(|()| pose)
}

fn write_blend(Blend { last, earlier, step, inertia, offsets, .. }: &Blend, bytes: &mut Vec<u8>) {
    bytes.extend([*step, inertia.half_life, inertia.elapsed].map(f64::to_le_bytes).as_flattened());
    offsets.iter().for_each(|part| part.write(bytes));
    for moment in [last, earlier] {
        moment.given.write(bytes);
        moment.shown.write(bytes);
        bytes.push(moment.is_history.into());
    }
}

fn read_blend(
    skeleton: &Arc<Skeleton>,
    old: Option<Box<Blend>>,
    bytes: &mut &[u8],
) -> Result<Box<Blend>> {
    let times @ [step, half_life, elapsed] = take_each(bytes, f64::from_le_bytes)?;
    let is_sound = times.iter().all(|time| (0.0..=f64::MAX).contains(time));
    ensure!(is_sound, BadData, "a time of its physics blend is out of range");
    let mut blend = old.unwrap_or_else(|| Blend::new(&BonePose::rest(skeleton)));
    (blend.step, blend.is_waiting) = (step, false);
    (blend.inertia.half_life, blend.inertia.elapsed) = (half_life, elapsed);
    blend.offsets.iter_mut().try_for_each(|part| part.read_over(bytes))?;
    for moment in [&mut blend.last, &mut blend.earlier] {
        moment.given.read_over(bytes)?;
        moment.shown.read_over(bytes)?;
        moment.is_history = take(bytes)? != [0];
    }
    Ok(blend)
}
