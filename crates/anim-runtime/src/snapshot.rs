//! A character's or a crowd's state as bytes. All numbers are little-endian.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | `ANIMCHAR` or `ANIMCRWD` |
//! | 4 | The version, 1 |
//! | 8 | The graph's fingerprint |
//! | | One character; or a count of slots, and for each its generation, whether it lives and its character |
//! | 8 | XXH3 of all before it |
//!
//! A character is its controls, placement and last root motion; its graph's state; and then a
//! tagged section for each later stage that it uses, up to a zero.

use anim_core::glam::{DVec3, Quat};
use anim_core::{Result, ensure, error};
use anim_graph::eval::StoredState;
use anim_graph::{Placement, RootMotion};
use xxhash_rust::xxh3::xxh3_64;

use crate::block::{BLOCK, Block, Control};
use crate::ik::StoredIk;
use crate::limits::{MAX_CHARACTERS, MAX_SPEED};
use crate::lod::{self, LodRow};
use crate::{CharacterId, Crowd, physics};

const CHARACTER: [u8; 8] = *b"ANIMCHAR";
const CROWD: [u8; 8] = *b"ANIMCRWD";
const VERSION: u32 = 1;

/// The tag after a character's last section.
const END: u8 = 0;

/// One character that is read and checked, but not yet put in place.
struct Stored {
    control: Control,
    placement: Placement,
    motion: RootMotion,
    state: StoredState,
    ik: StoredIk,
    lod: Option<LodRow>,
    physics: Option<Box<physics::Physical>>,
}

impl Crowd {
    /// Replaces `bytes` with all of a character's state.
    pub fn save_character(&self, id: CharacterId, bytes: &mut Vec<u8>) -> Result<()> {
        let (block, row) = self.find(id)?;
        self.seal(CHARACTER, bytes, |bytes| self.write_character(&self.blocks[block], row, bytes));
        Ok(())
    }

    /// Gives a character the state that [`Crowd::save_character`] wrote for any character of the
    /// same graph and rig.
    pub fn restore_character(&mut self, id: CharacterId, bytes: &[u8]) -> Result<()> {
        self.find(id)?;
        let stored = self.open(CHARACTER, bytes, |bytes| self.read_character(bytes))?;
        self.put(id.slot(), id.generation(), Some(stored));
        Ok(())
    }

    /// Replaces `bytes` with every character's state, and which ids are in use.
    pub fn save(&self, bytes: &mut Vec<u8>) {
        self.seal(CROWD, bytes, |bytes| {
            // Rows that a restore has emptied count as never made, so equal crowds give equal bytes.
            let controls = || self.blocks.iter().flat_map(|block| &block.controls);
            let unused = controls().rev().take_while(|control| control.generation == 0).count();
            let slots = controls().count() - unused;
            bytes.extend((slots as u32).to_le_bytes());
            for (slot, control) in controls().enumerate().take(slots) {
                bytes.extend(control.generation.to_le_bytes());
                bytes.push(control.is_alive.into());
                if control.is_alive {
                    self.write_character(&self.blocks[slot / BLOCK], slot % BLOCK, bytes);
                }
            }
        });
    }

    /// Becomes the crowd that [`Crowd::save`] wrote, with the same graph and rig. Characters that
    /// were despawned since are back, and later spawns get the ids that they got the first time.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let slots = self.open(CROWD, bytes, |bytes| {
            let count = u32::from_le_bytes(take(bytes)?) as usize;
            ensure!(
                count <= MAX_CHARACTERS,
                LimitExceeded,
                "{count} rows are more than the limit of {MAX_CHARACTERS}"
            );
            (0..count)
                .map(|slot| self.read_slot(bytes).map_err(|e| e.at(format_args!("row {slot}"))))
                .collect::<Result<Vec<_>>>()
        })?;
        let present = self.blocks.iter().map(|block| block.controls.len()).sum();
        (slots.len()..present).for_each(|slot| self.put(slot, 0, None));
        self.grow(slots.len());
        for (slot, (generation, stored)) in slots.into_iter().enumerate() {
            self.put(slot, generation, stored.map(|stored| *stored));
        }
        self.recount();
        self.events.clear();
        self.has_dropped_events = false;
        Ok(())
    }

    fn seal(&self, magic: [u8; 8], bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        bytes.clear();
        bytes.extend(magic);
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend(self.graph().fingerprint().to_le_bytes());
        write(bytes);
        bytes.extend(xxh3_64(bytes).to_le_bytes());
    }

    fn open<T>(
        &self,
        magic: [u8; 8],
        all: &[u8],
        read: impl FnOnce(&mut &[u8]) -> Result<T>,
    ) -> Result<T> {
        let open = || {
            let (mut bytes, checksum) =
                all.split_last_chunk().ok_or_else(|| error!(BadData, "it is cut short"))?;
            let (sealed, found) = (bytes, take(&mut bytes)?);
            ensure!([CHARACTER, CROWD].contains(&found), BadData, "these bytes are not one");
            ensure!(
                found == magic,
                BadData,
                "it is that of {}",
                if found == CROWD { "a whole crowd" } else { "one character" }
            );
            let version = u32::from_le_bytes(take(&mut bytes)?);
            ensure!(
                version == VERSION,
                BadData,
                "it has version {version}, and this release reads version {VERSION}"
            );
            ensure!(
                xxh3_64(sealed) == u64::from_le_bytes(*checksum),
                BadData,
                "its checksum is wrong: it is damaged or cut short"
            );
            let fingerprint = u64::from_le_bytes(take(&mut bytes)?);
            ensure!(
                fingerprint == self.graph().fingerprint(),
                InvalidArgument,
                "it was saved with another graph or another rig"
            );
            let content = read(&mut bytes)?;
            ensure!(bytes.is_empty(), BadData, "{} bytes are left over", bytes.len());
            Ok(content)
        };
        open().map_err(|e| e.at("snapshot"))
    }

    fn write_character(&self, block: &Block, row: usize, bytes: &mut Vec<u8>) {
        let (control, Placement { position, rotation, scale }, motion) =
            (block.controls[row], block.placements[row], block.motions[row]);
        bytes.extend([control.is_paused, control.applies_root_motion].map(u8::from));
        let [[x, y, z], [a, b, c]] = [position, motion.translation].map(|vector| vector.to_array());
        bytes.extend(
            [control.speed, x, y, z, a, b, c, motion.yaw].map(f64::to_le_bytes).as_flattened(),
        );
        bytes.extend(
            [rotation.x, rotation.y, rotation.z, rotation.w, scale]
                .map(f32::to_le_bytes)
                .as_flattened(),
        );
        let (words, buffers) = block.states.row(row);
        self.graph().write_state(words, buffers, bytes);
        self.workshop.ik.write(&block.ik, row, bytes);
        block.physics.write(row, bytes);
        if let Some(lod) = block.lod.rows.get(row) {
            bytes.push(lod::SECTION);
            lod.write(bytes);
        }
        bytes.push(END);
    }

    fn read_slot(&self, bytes: &mut &[u8]) -> Result<(u32, Option<Box<Stored>>)> {
        let (generation, [is_alive]) = (u32::from_le_bytes(take(bytes)?), take(bytes)?);
        ensure!(is_alive == 0 || generation != 0, BadData, "a character has generation 0");
        Ok((
            generation,
            (is_alive != 0).then(|| self.read_character(bytes).map(Box::new)).transpose()?,
        ))
    }

    fn read_character(&self, bytes: &mut &[u8]) -> Result<Stored> {
        let [is_paused, applies_root_motion] = take(bytes)?.map(|flag| flag != 0);
        let [speed, x, y, z, a, b, c, yaw] = take_each(bytes, f64::from_le_bytes)?;
        let [rotation @ .., scale] = take_each::<_, 4, 5>(bytes, f32::from_le_bytes)?;
        let placement = Placement {
            position: DVec3::new(x, y, z),
            rotation: Quat::from_array(rotation),
            scale,
        };
        placement.check().map_err(|e| error!(BadData, "{e}"))?;
        ensure!(
            speed.abs() <= MAX_SPEED && [a, b, c, yaw].iter().all(|x| x.is_finite()),
            BadData,
            "a speed or a root motion is out of range"
        );
        let mut stored = Stored {
            control: Control {
                speed,
                is_alive: true,
                is_paused,
                applies_root_motion,
                ..Control::EMPTY
            },
            placement,
            motion: RootMotion { translation: DVec3::new(a, b, c), yaw },
            state: self.graph().read_state(bytes)?,
            ik: self.workshop.ik.read(bytes)?,
            lod: None,
            physics: None,
        };
        loop {
            match take(bytes)? {
                [END] => return Ok(stored),
                [lod::SECTION] => stored.lod = Some(LodRow::read(self.graph().skeleton(), bytes)?),
                [physics::SECTION] => stored.physics = Some(self.read_physics(&placement, bytes)?),
                [tag] => {
                    return Err(error!(
                        BadData,
                        "it has a section {tag} that this release does not know"
                    ));
                }
            }
        }
    }

    /// Replaces whatever is in a slot.
    fn put(&mut self, slot: usize, generation: u32, stored: Option<Stored>) {
        let (block, row) = (slot / BLOCK, slot % BLOCK);
        let is_written = self.contains(CharacterId::new(slot, generation))
            && self.blocks[block].lod.rows.get(row).is_some_and(|lod| lod.is_written);
        self.vacate(block, row);
        let block = &mut self.blocks[block];
        block.controls[row] = Control {
            generation,
            ..stored.as_ref().map_or(Control::EMPTY, |stored| stored.control)
        };
        if let Some(stored) = stored {
            (block.placements[row], block.motions[row]) = (stored.placement, stored.motion);
            block.states.replace(row, stored.state);
            block.ik.put(row, stored.ik);
            block.physics.put(row, stored.physics);
            self.put_lod(slot, stored.lod.map(|lod| LodRow { is_written, ..lod }));
        }
    }
}

/// The next `N` bytes.
pub(crate) fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (taken, rest) =
        bytes.split_first_chunk().ok_or_else(|| error!(BadData, "it is cut short"))?;
    *bytes = rest;
    Ok(*taken)
}

/// The next `COUNT` numbers of `N` bytes each.
pub(crate) fn take_each<T: Copy + Default, const N: usize, const COUNT: usize>(
    bytes: &mut &[u8],
    decode: fn([u8; N]) -> T,
) -> Result<[T; COUNT]> {
    let mut numbers = [T::default(); COUNT];
    numbers.iter_mut().try_for_each(|number| take(bytes).map(|bytes| *number = decode(bytes)))?;
    Ok(numbers)
}
