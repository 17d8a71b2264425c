//! From a checked definition and a rig to a flat program. Only what the output reaches is compiled.

mod clips;
mod frame;
mod operands;
mod values;

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use anim_core::{ClipId, Error, Result, Rig, ensure};
use bytemuck::Pod;

use self::frame::Frame;
pub(crate) use self::values::{Bound, Values};
use crate::decide::{Base, NodeIndex};
use crate::def::{Checked, Kind};
use crate::graph::HostBuffer;
use crate::limits::{MAX_DEPTH, MAX_NODES, MAX_STATE_BYTES};
use crate::nodes::{Instruction, Node, Scope, Shared};
use crate::playback::SyncMode;
use crate::{Graph, GraphDef, Space};

/// What is known about an instruction, beside how it runs.
#[derive(Debug)]
pub(crate) struct Line {
    /// Index of the graph's node names.
    pub node: u32,
    pub inputs: Vec<NodeIndex>,
    pub detail: String,
    /// Whether it or anything below it has state, and must run even at weight zero.
    pub keeps_time: bool,
}

/// What the nodes above one say about how to compile it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Setting {
    /// How looping clips line up, if anything above may sync them.
    pub sync: Option<SyncMode>,
    /// Whether they follow a phase on every update, and so need no clock.
    pub always_follows: bool,
    /// Additive layers keep the root's travel in their clips.
    pub is_additive: bool,
    /// Whether a sum of Euler angles lies above.
    pub feeds_angles: bool,
    pub is_mirrored: bool,
    pub is_in_state: bool,
}

/// The node that is being compiled.
#[derive(Default)]
struct Current {
    frame: usize,
    node: usize,
    depth: usize,
    /// Compiled since its last instruction.
    inputs: Vec<NodeIndex>,
    detail: String,
    has_state: bool,
}

/// Stateless nodes that are already compiled, in a stretch of the graph that shares one step.
#[derive(Default)]
struct Sharing {
    compiled: HashMap<(usize, usize, Setting), NodeIndex>,
    shared: Vec<Shared>,
}

/// What a node compiles itself with.
pub(crate) struct Compiler<'a> {
    /// The graph so far.
    pub graph: Graph,
    pub setting: Setting,
    /// The state that is taken in the current bank.
    pub used: Base,
    /// How many instructions so far belong to one use of their node.
    pub instanced: usize,
    /// How many of those are clip players that can follow a phase.
    pub followers: usize,
    frames: Vec<Frame<'a>>,
    current: Current,
    sharing: Sharing,
    extraction: Option<anim_core::RootMotionOptions>,
    played: HashMap<(ClipId, String, bool), u32>,
    visits: usize,
}

pub(crate) fn compile(definition: &GraphDef, rig: &Arc<Rig>) -> Result<Graph> {
    let checked = definition.checked("$", 0)?;
    let mut compiler = Compiler::new(definition, &checked, rig)?;
    compiler.extraction = compiler.choose_extraction()?;
    let output = compiler.scope(|c| c.input(&definition.output))?;
    compiler.finish(output)
}

impl<'a> Compiler<'a> {
    fn new(definition: &'a GraphDef, checked: &'a Checked, rig: &Arc<Rig>) -> Result<Self> {
        let mut graph = Graph {
            rig: Arc::clone(rig),
            definition: definition.clone(),
            fingerprint: 0,
            program: Vec::new(),
            listing: Vec::new(),
            output: NodeIndex(0),
            values: Values::default(),
            size: Base::default(),
            host_buffers: Vec::new(),
            velocities: Default::default(),
            host_poses: Default::default(),
            slots: Default::default(),
            clips: Vec::new(),
            masks: Vec::new(),
            node_names: Default::default(),
            state_names: Default::default(),
            event_names: Default::default(),
            payloads: [String::new()].into(),
            mirrored_events: Vec::new(),
            mirrored_curves: Vec::new(),
            shared_count: 0,
            has_switches: false,
            tracks_progress: false,
            has_extras: false,
            blends_turns: false,
            uses_euler: false,
            curve_arguments: 0,
        };
        let frames = vec![Frame::top(definition, checked, &mut graph)?];
        Ok(Self {
            graph,
            setting: Setting::default(),
            used: Base::default(),
            instanced: 0,
            followers: 0,
            frames,
            current: Current::default(),
            sharing: Sharing::default(),
            extraction: None,
            played: HashMap::new(),
            visits: 0,
        })
    }

    /// Compiles the node with this id. One with state is compiled again for each use.
    pub fn input(&mut self, id: &str) -> Result<NodeIndex> {
        self.input_in(self.current.frame, id)
    }

    fn input_in(&mut self, frame: usize, id: &str) -> Result<NodeIndex> {
        let (node, definition) = self.frames[frame].node(id);
        let key = (frame, node, self.setting);
        if let Some(&index) = self.sharing.compiled.get(&key) {
            self.current.inputs.push(index);
            return Ok(index);
        }
        let depth = self.current.depth + 1;
        let outer = std::mem::replace(
            &mut self.current,
            Current { frame, node, depth, ..Current::default() },
        );
        self.check_limits()?;
        let instanced = self.instanced;
        let mut index = definition.compile(self)?;
        if self.instanced == instanced {
            index = if self.frames[frame].uses[node] > 1 { self.share(index) } else { index };
            self.sharing.compiled.insert(key, index);
        }
        self.current = outer;
        self.current.inputs.push(index);
        Ok(index)
    }

    fn share(&mut self, input: NodeIndex) -> NodeIndex {
        let shared = Shared { input, index: self.graph.shared_count };
        self.graph.shared_count += 1;
        self.sharing.shared.push(shared);
        self.current.inputs = vec![input];
        self.emit(shared)
    }

    /// Compiles a part of the graph that gets a step of its own, or whose root motion is measured.
    /// Repeated nodes are shared within it, and not with the outside.
    pub fn scope(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<NodeIndex>,
    ) -> Result<NodeIndex> {
        let (outer, setting) = (std::mem::take(&mut self.sharing), self.setting);
        let mut inputs = std::mem::take(&mut self.current.inputs);
        let mut index = body(self)?;
        let Sharing { shared, .. } = std::mem::replace(&mut self.sharing, outer);
        self.setting = setting;
        if !shared.is_empty() {
            self.current.inputs = vec![index];
            index = self.emit(Scope { input: index, shared: shared.into() });
        }
        inputs.push(index);
        self.current.inputs = inputs;
        Ok(index)
    }

    /// The index that the next instruction will get.
    pub fn next_index(&self) -> NodeIndex {
        NodeIndex::new(self.graph.program.len())
    }

    /// Appends an instruction, whose inputs are those compiled since the node's last one.
    pub fn emit(&mut self, instruction: impl Into<Instruction>) -> NodeIndex {
        let (index, node) = (self.next_index(), self.node_name());
        let inputs = std::mem::replace(&mut self.current.inputs, vec![index]);
        let keeps_time =
            self.current.has_state || inputs.iter().any(|&input| self.keeps_time(input));
        let detail = std::mem::take(&mut self.current.detail);
        self.graph.listing.push(Line { node, inputs, detail, keeps_time });
        self.graph.program.push(instruction.into());
        index
    }

    pub fn keeps_time(&self, node: NodeIndex) -> bool {
        self.graph.listing[node.index()].keeps_time
    }

    /// Adds to the next instruction's line in the program's text.
    pub fn describe(&mut self, detail: impl Display) {
        self.current.detail += &format!(" {detail}");
    }

    /// Takes room in each character for a `T`, which is made of `f64` and starts as zero.
    pub fn state<T: Pod>(&mut self) -> u32 {
        self.reserve(Base { words: (size_of::<T>() / size_of::<f64>()) as u32, buffers: 0 }).words
    }

    /// Takes words and transition buffers in each character, and gives where they start.
    pub fn reserve(&mut self, size: Base) -> Base {
        (self.current.has_state, self.instanced) = (true, self.instanced + 1);
        let start = self.used;
        self.used = Base {
            words: start.words.saturating_add(size.words),
            buffers: start.buffers.saturating_add(size.buffers),
        };
        start
    }

    /// The index, among the host's buffers, of the one with this name.
    pub fn host_buffer(&mut self, kind: HostBuffer, name: &str) -> u32 {
        self.graph.host_buffer(kind, name)
    }

    /// The current node's index among the graph's node names.
    pub fn node_name(&mut self) -> u32 {
        let name = format!("{}{}", self.frame().prefix, self.id());
        self.graph.node_names.insert_full(name).0 as u32
    }

    /// The current node's id.
    pub fn id(&self) -> &'a str {
        self.frame().id(self.current.node)
    }

    /// The definition of the node with this id.
    pub fn definition(&self, id: &str) -> &'a Node {
        self.frame().node(id).1
    }

    /// The space of the pose that the node with this id gives.
    pub fn space(&self, id: &str) -> Space {
        match self.frame().checked.kinds[self.frame().node(id).0] {
            Kind::Pose(space) => space,
            Kind::Velocity => Space::Bone,
        }
    }

    /// Puts the path of one of the current node's fields before an error.
    pub fn at(&self, field: &str, error: Error) -> Error {
        let dot = if field.is_empty() { "" } else { "." };
        error.at(format_args!("{}.nodes.{}{dot}{field}", self.frame().path, self.id()))
    }

    /// Runs `body` as if the node with this id were the current one, for its fields and errors.
    pub fn as_node<T>(&mut self, id: &str, body: impl FnOnce(&mut Self) -> T) -> T {
        let node = self.frame().node(id).0;
        let outer = std::mem::replace(&mut self.current.node, node);
        let result = body(self);
        self.current.node = outer;
        result
    }

    fn frame(&self) -> &Frame<'a> {
        &self.frames[self.current.frame]
    }

    fn check_limits(&mut self) -> Result<()> {
        self.visits += 1;
        let check = || {
            ensure!(
                self.current.depth <= MAX_DEPTH,
                LimitExceeded,
                "with sub-graphs, nodes nest deeper than the limit of {MAX_DEPTH}"
            );
            ensure!(
                self.visits <= MAX_NODES,
                LimitExceeded,
                "with every use counted, the graph has more than the limit of {MAX_NODES} nodes"
            );
            Ok(())
        };
        check().map_err(|e| self.at("", e))
    }

    fn finish(self, output: NodeIndex) -> Result<Graph> {
        let mut graph = Graph { output, size: self.used, ..self.graph };
        let bytes = graph.state_bytes();
        ensure!(
            bytes <= MAX_STATE_BYTES,
            LimitExceeded,
            "$: a character's state of {bytes} bytes is more than the limit of {MAX_STATE_BYTES}"
        );
        graph.mirrored_events =
            anim_core::counterparts(graph.event_names.iter().map(String::as_str));
        graph.mirrored_curves =
            anim_core::counterparts(graph.values.curves.keys().map(String::as_str));
        graph.blends_turns = graph.program.len() > 1
            && graph.clips.iter().any(|clip| clip.root.as_ref().is_some_and(|root| root.turns()));
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        hash.update(graph.definition.to_json().as_bytes());
        hash.update(&graph.skeleton().fingerprint().to_le_bytes());
        graph.clips.iter().for_each(|clip| hash.update(&clip.poses.duration().to_le_bytes()));
        graph.fingerprint = hash.digest();
        Ok(graph)
    }
}

impl Graph {
    fn host_buffer(&mut self, kind: HostBuffer, name: &str) -> u32 {
        let table =
            if kind == HostBuffer::Velocity { &mut self.velocities } else { &mut self.host_poses };
        *table.entry(name.to_owned()).or_insert_with(|| {
            self.host_buffers.push(kind);
            self.host_buffers.len() as u32 - 1
        })
    }
}
