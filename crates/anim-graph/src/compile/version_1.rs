//! The mark of a version-1 snapshot: a hash of the graph's text as it was written then, of the
//! skeleton, and of the length of each clip that it played.

use std::collections::HashSet;

use anim_core::{Clip, ClipId, Rig};
use xxhash_rust::xxh3::Xxh3;

use crate::GraphDef;

pub(super) struct Fingerprint {
    hash: Xxh3,
    seen: HashSet<(ClipId, String)>,
}

impl Fingerprint {
    pub fn new(definition: &GraphDef, rig: &Rig) -> Self {
        let mut hash = Xxh3::new();
        hash.update(format!("{:#}", definition.to_first_release_json()).as_bytes());
        hash.update(&rig.skeleton().fingerprint().to_le_bytes());
        Self { hash, seen: HashSet::new() }
    }

    /// Counts each `variant` of a clip once.
    pub fn add_clip(&mut self, id: ClipId, clip: &Clip, variant: String) {
        if self.seen.insert((id, variant)) {
            self.hash.update(&clip.duration().to_le_bytes());
        }
    }

    pub fn finish(self) -> u64 {
        self.hash.digest()
    }
}
