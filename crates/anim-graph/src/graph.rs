//! A graph that is compiled for one rig.

use std::sync::Arc;

use anim_core::{BoneMask, Result, Rig, Skeleton, ensure, index_type, names};
use indexmap::{IndexMap, IndexSet};

use crate::compile::{Line, Values};
use crate::decide::{Base, NodeIndex};
use crate::nodes::{Instruction, SlotPort};
use crate::playback::PlayedClip;
use crate::pose::Amount;
use crate::{EventId, GraphDef, ParameterType};

index_type! {
    /// A parameter of a graph.
    ParamId
}

index_type! {
    /// A named curve of a graph.
    CurveId
}

index_type! {
    /// A `slot` node of a graph.
    SlotId
}

index_type! {
    /// A velocity that the host gives to a graph's `velocity_input` nodes.
    VelocityId
}

index_type! {
    /// A pose that the host gives to a graph's `host_pose` nodes.
    HostPoseId
}

/// A flat program, bound to a rig's clips and joints. Immutable, and shared by any number of crowds.
pub struct Graph {
    pub(crate) rig: Arc<Rig>,
    pub(crate) definition: GraphDef,
    pub(crate) fingerprint: u64,
    /// An instruction's inputs come before it.
    pub(crate) program: Vec<Instruction>,
    /// By instruction.
    pub(crate) listing: Vec<Line>,
    pub(crate) output: NodeIndex,
    pub(crate) values: Values,
    /// The words and the transition buffers of all nodes.
    pub(crate) size: Base,
    /// The buffers that the host fills, which follow the transition buffers.
    pub(crate) host_buffers: Vec<HostBuffer>,
    pub(crate) velocities: IndexMap<String, u32>,
    pub(crate) host_poses: IndexMap<String, u32>,
    pub(crate) slots: IndexMap<String, SlotPort>,
    pub(crate) clips: Vec<PlayedClip>,
    pub(crate) masks: Vec<BoneMask>,
    pub(crate) node_names: IndexSet<String>,
    pub(crate) state_names: IndexSet<String>,
    pub(crate) event_names: IndexSet<String>,
    pub(crate) payloads: IndexSet<String>,
    pub(crate) mirrored_events: Vec<usize>,
    pub(crate) mirrored_curves: Vec<usize>,
    pub(crate) shared_count: usize,
    /// Whether any node needs the last update's values.
    pub(crate) has_switches: bool,
    pub(crate) tracks_progress: bool,
    /// Whether any clip has events, curves or root motion.
    pub(crate) has_extras: bool,
    /// Whether root motion that turns may be blended, which long steps do not get right.
    pub(crate) blends_turns: bool,
    /// Whether any clip plays from its curves, or any rotations add as Euler angles.
    pub(crate) uses_euler: bool,
    /// The numbers that those clips record, if each node plays once.
    pub(crate) curve_arguments: usize,
}

/// What the host puts in one buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HostBuffer {
    Velocity,
    Pose,
}

impl Graph {
    /// Checks a definition, and binds it to a rig's clips and joints.
    pub fn compile(definition: &GraphDef, rig: &Arc<Rig>) -> Result<Arc<Self>> {
        let _mode = anim_core::lanes::FloatMode::standard();
        crate::compile::compile(definition, rig).map(Arc::new)
    }

    /// The rig that it was compiled for.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// The rig's skeleton.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        self.rig.skeleton()
    }

    /// What it was compiled from, to be compiled again for another rig.
    pub fn definition(&self) -> &GraphDef {
        &self.definition
    }

    /// Whether it takes the root's travel out of its clips.
    pub fn has_root_motion(&self) -> bool {
        self.definition.root_motion.is_some()
    }

    /// Each parameter's name and type, by id.
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = (&str, ParameterType)> {
        self.values.parameters.iter().map(|(name, parameter)| (name.as_str(), parameter.kind))
    }

    /// The parameter with this name.
    pub fn find_parameter(&self, name: &str) -> Result<ParamId> {
        find(self.values.parameters.keys(), name, "parameter").map(ParamId::new)
    }

    /// A parameter's type.
    #[inline]
    pub fn parameter_type(&self, parameter: ParamId) -> Result<ParameterType> {
        entry(&self.values.parameters, parameter.0, "parameter")
            .map(|(_, parameter)| parameter.kind)
    }

    /// Each curve's name, by id.
    pub fn curves(&self) -> impl ExactSizeIterator<Item = &str> {
        self.values.curves.keys().map(String::as_str)
    }

    /// The curve with this name.
    pub fn find_curve(&self, name: &str) -> Result<CurveId> {
        find(self.values.curves.keys(), name, "curve").map(CurveId::new)
    }

    /// The index that the states of this name share.
    #[doc(hidden)]
    pub fn find_state(&self, name: &str) -> Result<u32> {
        find(self.state_names.iter(), name, "state").map(|index| index as u32)
    }

    /// Each event's name, by id.
    pub fn events(&self) -> impl ExactSizeIterator<Item = &str> {
        self.event_names.iter().map(String::as_str)
    }

    /// The event with this name.
    pub fn find_event(&self, name: &str) -> Result<EventId> {
        find(self.event_names.iter(), name, "event").map(EventId::new)
    }

    /// An event's name.
    pub fn event_name(&self, event: EventId) -> Option<&str> {
        self.event_names.get_index(event.index()).map(String::as_str)
    }

    /// The text of an event's `payload`. Payload 0 is empty.
    pub fn payload(&self, payload: u32) -> Option<&str> {
        self.payloads.get_index(payload as usize).map(String::as_str)
    }

    /// The id of an event's `node`, after those of the `graph` nodes around it: `legs/walk`.
    pub fn node_name(&self, node: u32) -> Option<&str> {
        self.node_names.get_index(node as usize).map(String::as_str)
    }

    /// The slot with this name.
    pub fn find_slot(&self, name: &str) -> Result<SlotId> {
        find(self.slots.keys(), name, "slot").map(SlotId::new)
    }

    /// Each slot's name, by id.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = &str> {
        self.slots.keys().map(String::as_str)
    }

    /// Each velocity's key, by id.
    pub fn velocities(&self) -> impl ExactSizeIterator<Item = &str> {
        self.velocities.keys().map(String::as_str)
    }

    /// Each host pose's name, by id.
    pub fn host_poses(&self) -> impl ExactSizeIterator<Item = &str> {
        self.host_poses.keys().map(String::as_str)
    }

    /// The velocity with this key.
    pub fn find_velocity(&self, name: &str) -> Result<VelocityId> {
        find(self.velocities.keys(), name, "velocity input").map(VelocityId::new)
    }

    /// The host pose with this name.
    pub fn find_host_pose(&self, name: &str) -> Result<HostPoseId> {
        find(self.host_poses.keys(), name, "host pose").map(HostPoseId::new)
    }

    /// The program as text for a person, one instruction a line. Its shape may change.
    pub fn program_text(&self) -> String {
        let line = |(index, line): (usize, &Line)| {
            let inputs: String = line.inputs.iter().map(|input| format!(" %{}", input.0)).collect();
            let (kind, node) = (self.program[index].name(), &self.node_names[line.node as usize]);
            format!("%{index} = {kind}{inputs}{}  ; {node:?}\n", line.detail)
        };
        let lines: String = self.listing.iter().enumerate().map(line).collect();
        format!("{lines}output %{}\nstate {} bytes\n", self.output.0, self.state_bytes())
    }

    #[inline]
    pub(crate) fn mask(&self, amount: Amount) -> Option<&BoneMask> {
        amount.mask.map(|mask| &self.masks[mask as usize])
    }
}

impl std::fmt::Debug for Graph {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.program_text())
    }
}

fn find<'a>(
    all: impl Iterator<Item = &'a String> + Clone,
    name: &str,
    what: &str,
) -> Result<usize> {
    names::find(all.map(String::as_str), name, what, "the graph")
}

/// One entry of a graph's table, or an error for an id of another graph.
#[inline]
pub(crate) fn entry<'a, T>(
    table: &'a IndexMap<String, T>,
    id: u32,
    what: &str,
) -> Result<(&'a str, &'a T)> {
    let count = table.len();
    ensure!((id as usize) < count, NotFound, "no {what} #{id} in the graph, which has {count}");
    let (name, value) = table.get_index(id as usize).expect("it is within the length");
    Ok((name, value))
}
