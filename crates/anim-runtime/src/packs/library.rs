//! A crowd's packs, and the sets of them that have been linked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anim_core::{ClipPack, Result, ensure, error, names};
use anim_program::Graph;

use crate::limits::{MAX_PACK_NAME_BYTES, MAX_PACKS_IN_SET};
use crate::snapshot::{Source, take, take_slice};

/// Sets that no character has are let go once there are this many.
const KEPT_SETS: usize = 64;

/// The packs that a character plays from, by name. A name outlasts its pack.
pub(super) struct ClipSet {
    /// Each name after its length in a byte, as a snapshot holds them.
    pub key: Box<[u8]>,
    pub names: Vec<String>,
    /// The names that the crowd has no pack for.
    missing: Vec<String>,
    /// `None` if it has none of them.
    pub graph: Option<Arc<Graph>>,
}

impl ClipSet {
    pub fn report_missing(&self, source: &mut Source<'_>) {
        self.missing.iter().for_each(|name| source.drop_state(&format!("pack {name:?}")));
    }
}

type Sets = HashMap<Box<[u8]>, Arc<ClipSet>>;

/// A change of packs makes a new library, so a failed one changes nothing.
#[derive(Clone, Default)]
pub(crate) struct Library {
    packs: Vec<Arc<ClipPack>>,
    /// The crowd's graph, from the first pack on.
    base: Option<Arc<Graph>>,
    /// By key. A restore links sets as it meets them.
    sets: Arc<Mutex<Sets>>,
}

impl Library {
    pub(super) fn packs(&self) -> &[Arc<ClipPack>] {
        &self.packs
    }

    /// With one more pack, in place of any of its name. It is linked at once, which finds its faults
    /// and gives its clips and events their ids.
    pub(super) fn with(&self, graph: &Graph, pack: &Arc<ClipPack>) -> Result<Self> {
        let name = pack.name();
        graph.skeleton().check_same(pack.skeleton(), format_args!("pack {name:?}"))?;
        let key = key_of(&[name])?;
        let mut library = self.without(name);
        library.packs.push(Arc::clone(pack));
        if library.base.is_none() {
            library.base = Some(graph.with_clips([])?);
        }
        library.set(&key).map_err(|e| e.at(format_args!("pack {name:?}")))?;
        Ok(library)
    }

    /// Without the pack of this name, and without the sets that name it.
    pub(super) fn without(&self, name: &str) -> Self {
        let mut sets = self.sets.lock().unwrap_or_else(PoisonError::into_inner).clone();
        sets.retain(|_, set| set.names.iter().all(|own| own != name));
        let packs = self.packs.iter().filter(|pack| pack.name() != name).cloned().collect();
        Self { packs, base: self.base.clone(), sets: Arc::new(sets.into()) }
    }

    /// An error unless it has a pack of this name.
    pub(super) fn check_has(&self, name: &str) -> Result<()> {
        let all = self.packs.iter().map(|pack| pack.name());
        names::find(all, name, "pack", "the crowd").map(drop)
    }

    /// The set with this key, which is linked if it is new. `None` for the empty set.
    pub(super) fn set(&self, key: &[u8]) -> Result<Option<Arc<ClipSet>>> {
        if key.is_empty() {
            return Ok(None);
        }
        let mut sets = self.sets.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(set) = sets.get(key) {
            return Ok(Some(Arc::clone(set)));
        }
        if sets.len() >= KEPT_SETS && sets.len().is_power_of_two() {
            sets.retain(|_, set| Arc::strong_count(set) > 1);
        }
        let set = Arc::new(self.link(key)?);
        sets.insert(key.into(), Arc::clone(&set));
        Ok(Some(set))
    }

    fn link(&self, key: &[u8]) -> Result<ClipSet> {
        let names = names_of(key)?;
        let pack = |name: &String| self.packs.iter().find(|pack| pack.name() == name);
        let missing: Vec<_> = names.iter().filter(|name| pack(name).is_none()).cloned().collect();
        let clips = || names.iter().filter_map(pack).flat_map(|pack| pack.clips());
        let base = self.base.as_ref().filter(|_| missing.len() < names.len());
        let graph = base.map(|base| base.with_clips(clips())).transpose()?;
        Ok(ClipSet { key: key.into(), names, missing, graph })
    }
}

pub(super) fn key_of(names: &[&str]) -> Result<Vec<u8>> {
    let (count, mut key) = (names.len(), Vec::new());
    ensure!(
        count <= MAX_PACKS_IN_SET,
        LimitExceeded,
        "{count} packs in one set are more than the limit of {MAX_PACKS_IN_SET}"
    );
    for name in names {
        ensure!(
            name.len() <= MAX_PACK_NAME_BYTES,
            LimitExceeded,
            "a pack's name of {} bytes is longer than the limit of {MAX_PACK_NAME_BYTES}",
            name.len()
        );
        key.push(name.len() as u8);
        key.extend_from_slice(name.as_bytes());
    }
    Ok(key)
}

fn names_of(mut key: &[u8]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    while !key.is_empty() {
        ensure!(names.len() < MAX_PACKS_IN_SET, BadData, "a clip set has too many packs");
        let [length] = take(&mut key)?;
        let name = str::from_utf8(take_slice(&mut key, length.into())?);
        names.push(name.map_err(|_| error!(BadData, "a pack's name is not UTF-8"))?.to_owned());
    }
    Ok(names)
}
