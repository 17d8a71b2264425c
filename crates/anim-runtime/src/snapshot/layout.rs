//! What the bytes of a snapshot's characters mean.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anim_core::schema::{Schema, read_skeleton, write_skeleton};
use anim_core::{Result, Skeleton, ensure};
use xxhash_rust::xxh3::xxh3_64;

use crate::memory::pose_bytes;
use crate::update::Pipeline;

/// Poses that a character's sections may hold, counting a ragdoll as several.
const SECTION_POSES: usize = 32;

pub(crate) struct Layout {
    pub graph: Arc<Schema>,
    /// Of the stages' columns.
    pub stages: Schema,
    /// That of the poses in buffers and sections.
    pub skeleton: Arc<Skeleton>,
}

/// A crowd's own layout, which is worked out when it is first needed.
pub(crate) struct OwnLayout {
    pub layout: Arc<Layout>,
    /// As a snapshot in the full form holds it.
    pub bytes: Vec<u8>,
    pub fingerprint: u64,
    /// More than one character takes.
    pub most_bytes: usize,
    /// Whether a lean snapshot relies on it.
    pub is_lent: AtomicBool,
}

impl OwnLayout {
    pub fn new(Pipeline { graph, columns, .. }: &Pipeline) -> Self {
        let skeleton = Arc::clone(graph.skeleton());
        let layout = Layout { graph: graph.schema(), stages: columns.schema(), skeleton };
        let mut bytes = Vec::new();
        layout.graph.write(&mut bytes);
        layout.stages.write(&mut bytes);
        write_skeleton(&layout.skeleton, &mut bytes);
        let poses = 3 * graph.state_buffers() + SECTION_POSES;
        let most_bytes =
            graph.state_bytes() + columns.row_bytes() + poses * pose_bytes(graph.skeleton());
        let (layout, fingerprint) = (Arc::new(layout), xxh3_64(&bytes));
        Self { layout, bytes, fingerprint, most_bytes, is_lent: false.into() }
    }
}

impl Layout {
    pub fn read(mut bytes: &[u8]) -> Result<Self> {
        let bytes = &mut bytes;
        let graph = Arc::new(Schema::read(bytes)?);
        let layout = Self { graph, stages: Schema::read(bytes)?, skeleton: read_skeleton(bytes)? };
        ensure!(bytes.is_empty(), BadData, "its schemas have {} bytes too many", bytes.len());
        Ok(layout)
    }
}
