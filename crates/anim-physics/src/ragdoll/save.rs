//! A ragdoll's state as bytes: a lean form for rollback, and one that outlives a patch.

use anim_core::schema::{Schema, Transfer};
use anim_core::{Result, ensure, error};
use xxhash_rust::xxh3::xxh3_64;

use super::data::RagdollData;
use super::{Ragdoll, version_1};
use crate::stored::Stored;
use crate::{RagdollRig, Tuning};

const VERSION: u8 = 2;

impl RagdollRig {
    /// What each byte of [`Ragdoll::write_state`] means.
    pub fn state_schema(&self) -> &Schema {
        &self.stored_schema().0
    }

    fn stored_schema(&self) -> &(Schema, Vec<u8>) {
        self.schema.get_or_init(|| {
            let (schema, mut bytes) = (RagdollData::schema(self), Vec::new());
            schema.write(&mut bytes);
            (schema, bytes)
        })
    }
}

impl Ragdoll {
    /// Appends the state alone, as [`RagdollRig::state_schema`] lays it out. This is for rollback:
    /// only a ragdoll with the same schema can read it.
    pub fn write_state(&self, bytes: &mut Vec<u8>) {
        self.data.write(bytes);
    }

    /// An error unless [`Self::read_state`] would take these bytes on a ragdoll of this rig.
    fn check_state(rig: &RagdollRig, bytes: &[u8]) -> Result<()> {
        let tuning = Tuning::read(&mut &*bytes).filter(|_| RagdollData::is_valid(rig, bytes));
        tuning.ok_or_else(broken)?.check()
    }

    /// Goes back to what [`Self::write_state`] wrote, without allocating. The next commands put the
    /// bodies back where they were.
    pub fn read_state(&mut self, bytes: &[u8]) -> Result<()> {
        Self::check_state(&self.rig, bytes)?;
        self.data.read(bytes).ok_or_else(broken)?;
        self.after_restore();
        Ok(())
    }

    /// Takes state that another schema lays out, by name, and gives what had no place, in words.
    /// A body that is new hangs from its parent as it does at rest.
    fn transfer_state(&mut self, schema: &Schema, bytes: &[u8]) -> Result<Vec<String>> {
        if schema.size().bytes as usize != bytes.len() {
            return Err(broken());
        }
        let (rig, mut state) = (std::sync::Arc::clone(&self.rig), Vec::new());
        RagdollData::new(&rig, Tuning::default(), 0).write(&mut state);
        let mut transfer = Transfer::new(schema, rig.state_schema());
        transfer.apply(bytes, &mut state, |_, _| {});
        self.read_state(&state)?;
        let records = || schema.groups[0].records.iter().filter(|it| it.kind == "ragdoll body");
        for (index, body) in rig.bodies().iter().enumerate() {
            let is_new = records().all(|record| record.path != body.name);
            let Some(parent) = body.parent.filter(|_| is_new) else { continue };
            let joint = body.joint_rotation(rig.bodies()[parent].rest.rotation, body.rest.rotation);
            let data = &mut self.data;
            data.bodies[index] = data.bodies[parent];
            data.bodies[index].frame = body.hang_from(&data.bodies[parent].frame, joint);
            data.targets[index].frame = body.hang_from(&data.targets[parent].frame, joint);
            data.fallen[index] = body.hang_from(&data.fallen[parent], joint);
            (data.targets[index].joint, data.mean[index]) = (joint, joint);
        }
        Ok(transfer.dropped().map(Into::into).collect())
    }

    /// Appends all of the ragdoll's state to `bytes`, with its schema, for a saved game.
    pub fn save(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.push(VERSION);
        bytes.extend_from_slice(&self.rig.stored_schema().1);
        self.write_state(bytes);
        bytes.extend(xxh3_64(&bytes[start..]).to_le_bytes());
    }

    /// Goes back to what [`Self::save`] wrote. If the rig has changed since, state carries over by
    /// the names of bodies and joints. The next commands put the bodies back where they were.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        self.restore_by_name(bytes).map(drop)
    }

    /// Like [`Self::restore`], and gives the saved state that had no place, in words.
    pub fn restore_by_name(&mut self, bytes: &[u8]) -> Result<Vec<String>> {
        let (content, hash) = bytes.split_last_chunk().ok_or_else(broken)?;
        let (&version, mut fields) = content.split_first().ok_or_else(broken)?;
        ensure!(
            (1..=VERSION).contains(&version),
            BadData,
            "the saved ragdoll has version {version}; up to {VERSION} is supported"
        );
        if xxh3_64(content) != u64::from_le_bytes(*hash) {
            return Err(broken());
        }
        if version == 1 {
            let data = version_1::read(&self.rig, fields).ok_or_else(broken)?;
            data.tuning.check()?;
            self.data = data;
            self.after_restore();
            return Ok(Vec::new());
        }
        match fields.strip_prefix(&self.rig.stored_schema().1[..]) {
            Some(state) => self.read_state(state).map(|()| Vec::new()),
            None => self.transfer_state(&Schema::read(&mut fields)?, fields),
        }
    }

    fn after_restore(&mut self) {
        let legs = self.rig.legs.len();
        self.data.stance.swing.take_if(|swing| swing.leg as usize >= legs);
        (self.must_place, self.is_refused) = (true, false);
        self.commands.placement = None;
        self.rays.clear();
        self.command_surfaces();
    }
}

fn broken() -> anim_core::Error {
    error!(BadData, "the saved ragdoll is broken, or is of another rig")
}
