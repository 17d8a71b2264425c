//! The sections of a snapshot that hold a character's feet and springs.
//!
//! Each is its tag, the solver's key, and then 32-bit words. The feet end in a count of exchanges
//! with the ground, and those.

use anim_core::glam::{Affine3, Vec3};
use anim_core::{Result, ensure};
use anim_ik::{GroundHit, GroundRay};

use super::feet::{Exchange, FootRow};
use super::gate::Gate;
use super::springs::SpringRow;
use super::{IkColumns, IkStages, run_of, run_of_mut};
use crate::snapshot::{take, take_each};

const FEET: u8 = 1;
const SPRINGS: u8 = 2;

/// Sections that are read and checked. A stage without one starts afresh.
#[derive(Default)]
pub(crate) struct StoredIk {
    feet: Option<(FootRow, Vec<f32>, Vec<Exchange>)>,
    springs: Option<(SpringRow, Vec<f32>)>,
}

impl IkStages {
    pub fn write(&self, columns: &IkColumns, row: usize, bytes: &mut Vec<u8>) {
        if let Some(stage) = &self.feet {
            let column = &columns.feet;
            let FootRow { gate: Gate { switch, animated, ramp }, waited } = column.rows[row];
            begin(bytes, FEET, stage.key);
            put(bytes, &[switch, animated, ramp[0], ramp[1], waited]);
            put(bytes, run_of(&column.states, row, column.state_len));
            let exchanges = run_of(&column.exchanges, row, column.legs);
            bytes.push(exchanges.len() as u8);
            for Exchange { ray, hit } in exchanges {
                put(bytes, &[ray.length, f32::from(hit.is_hit != 0)]);
                let vectors = [ray.origin, ray.direction, hit.point, hit.normal, hit.velocity];
                put(bytes, vectors.map(|vector| vector.to_array()).as_flattened());
            }
        }
        if let Some(stage) = &self.springs {
            let column = &columns.springs;
            let SpringRow { is_on, waited, world } = column.rows[row];
            begin(bytes, SPRINGS, stage.key);
            put(bytes, &[is_on.into(), waited]);
            put(bytes, &world.to_cols_array());
            put(bytes, run_of(&column.states, row, column.state_len));
        }
    }

    /// Takes the sections off the front of `bytes`, if they are there.
    pub fn read(&self, bytes: &mut &[u8]) -> Result<StoredIk> {
        let mut stored = StoredIk::default();
        let feet = self.feet.as_ref().map(|stage| (stage.key, &stage.placement));
        if let Some(placement) = section(bytes, FEET, "foot placement", feet)? {
            let [switch, animated, time, left, waited] = take_each(bytes, f32::from_le_bytes)?;
            let is_sound = [switch, animated].iter().all(|weight| (0.0..=1.0).contains(weight))
                && [time, left, waited].iter().all(|seconds| seconds.is_finite())
                && waited >= 0.0;
            ensure!(is_sound, BadData, "a foot weight or its time is out of range");
            let row = FootRow { gate: Gate { switch, animated, ramp: [time, left] }, waited };
            let (state, [count]) = (floats(bytes, placement.state_len())?, take(bytes)?);
            let exchanges = (0..count).map(|_| exchange(bytes)).collect::<Result<_>>()?;
            stored.feet = Some((row, state, exchanges));
        }
        let springs = self.springs.as_ref().map(|stage| (stage.key, &stage.springs));
        if let Some(springs) = section(bytes, SPRINGS, "springs", springs)? {
            let [is_on, waited, world @ ..] = take_each::<_, 4, 14>(bytes, f32::from_le_bytes)?;
            let world = Affine3::from_cols_array(&world);
            ensure!(
                waited >= 0.0 && world.is_finite(),
                BadData,
                "the springs' time or place is out of range"
            );
            let row = SpringRow { is_on: is_on != 0.0, waited, world };
            stored.springs = Some((row, floats(bytes, springs.state_len())?));
        }
        Ok(stored)
    }
}

impl IkColumns {
    /// Fills a row that has been reset.
    pub fn put(&mut self, row: usize, stored: StoredIk) {
        if let Some((own, state, exchanges)) = stored.feet {
            let column = &mut self.feet;
            column.rows[row] = own;
            run_of_mut(&mut column.states, row, column.state_len).copy_from_slice(&state);
            let places = run_of_mut(&mut column.exchanges, row, column.legs).iter_mut();
            places.zip(exchanges).for_each(|(place, exchange)| *place = exchange);
        }
        if let Some((own, state)) = stored.springs {
            let column = &mut self.springs;
            column.rows[row] = own;
            run_of_mut(&mut column.states, row, column.state_len).copy_from_slice(&state);
        }
    }
}

fn begin(bytes: &mut Vec<u8>, tag: u8, key: u64) {
    bytes.push(tag);
    bytes.extend(key.to_le_bytes());
}

/// Processors disagree on the bits of a NaN, which a solver keeps for a collapsed rig.
fn put(bytes: &mut Vec<u8>, floats: &[f32]) {
    bytes.extend(floats.iter().flat_map(|x| if x.is_nan() { f32::NAN } else { *x }.to_le_bytes()));
}

/// The crowd's solver, if the section comes next.
fn section<S>(bytes: &mut &[u8], tag: u8, name: &str, own: Option<(u64, S)>) -> Result<Option<S>> {
    if bytes.first() != Some(&tag) {
        return Ok(None);
    }
    let [_, key @ ..] = take::<9>(bytes)?;
    let solver = own.filter(|(own, _)| *own == u64::from_le_bytes(key)).map(|(_, solver)| solver);
    ensure!(
        solver.is_some(),
        InvalidArgument,
        "it was saved with {name} that this crowd lacks, or has on other joints"
    );
    Ok(solver)
}

fn floats(bytes: &mut &[u8], count: usize) -> Result<Vec<f32>> {
    (0..count).map(|_| take(bytes).map(f32::from_le_bytes)).collect()
}

fn exchange(bytes: &mut &[u8]) -> Result<Exchange> {
    let [length, is_hit, numbers @ ..] = take_each::<_, 4, 17>(bytes, f32::from_le_bytes)?;
    let [origin, direction, point, normal, velocity] =
        std::array::from_fn(|i| Vec3::from_slice(&numbers[3 * i..]));
    Ok(Exchange {
        ray: GroundRay { origin, direction, length, ..GroundRay::default() },
        hit: GroundHit { is_hit: (is_hit != 0.0).into(), point, normal, velocity },
    })
}
