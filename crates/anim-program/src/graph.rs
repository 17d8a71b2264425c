//! A program that is linked to one rig.

use std::any::Any;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use anim_core::schema::Schema;
use anim_core::{BoneMask, ClipId, Result, Rig, Skeleton, ensure, index_type, names};
use indexmap::IndexMap;

use crate::decide::{Base, NodeIndex};
use crate::instructions::{Instruction, SlotPort};
use crate::link::inputs_of;
use crate::names::NameTable;
use crate::playback::PlayedClip;
use crate::program::{Line, Program};
use crate::tape::Amount;
use crate::{EventId, MachineId, ParameterType};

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

/// What a graph can be made from for any rig that fits: a `GraphDef`, or a baked graph.
pub trait Definition {
    #[doc(hidden)]
    fn compile(&self, rig: &Arc<Rig>) -> Result<Graph>;

    #[doc(hidden)]
    fn as_any(&self) -> &dyn Any;
}

impl<T: Deref<Target: Definition>> Definition for T {
    fn compile(&self, rig: &Arc<Rig>) -> Result<Graph> {
        self.deref().compile(rig)
    }

    fn as_any(&self) -> &dyn Any {
        self.deref().as_any()
    }
}

/// A flat program, bound to a rig's clips and joints. Immutable, and shared by any number of crowds.
pub struct Graph {
    pub(crate) rig: Arc<Rig>,
    pub(crate) definition: Arc<dyn Definition + Send + Sync>,
    pub(crate) program: Program,
    pub(crate) output: NodeIndex,
    /// By instruction: whether it or anything below it has state, and must run even at weight zero.
    pub(crate) keeps_time: Vec<bool>,
    /// The words and the transition buffers of all nodes. The host's buffers follow those.
    pub(crate) size: Base,
    pub(crate) schema: Arc<Schema>,
    pub(crate) fingerprint: u64,
    /// Each with its place among the program's host inputs.
    pub(crate) velocities: IndexMap<String, u32>,
    pub(crate) host_poses: IndexMap<String, u32>,
    pub(crate) slots: IndexMap<String, SlotPort>,
    /// The program's, and then those that linking added.
    pub(crate) clips: Vec<PlayedClip>,
    /// Each machine's uses.
    pub(crate) machines: IndexMap<MachineId, Vec<NodeIndex>>,
    /// The events that expressions read, each with its slot.
    pub(crate) event_flags: Vec<(EventId, u32)>,
    pub(crate) names: Arc<Names>,
    pub(crate) mirrored_events: Vec<usize>,
    pub(crate) mirrored_curves: Vec<usize>,
    pub(crate) needs: Needs,
    pub(crate) reach: OnceLock<f32>,
}

/// The names that a graph shares with those that [`Graph::with_clips`] makes of it.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub events: NameTable,
    pub payloads: NameTable,
    /// The rig's, and then any others.
    pub clips: NameTable,
    /// The program's, and then any that a character's journal has brought from another.
    pub nodes: NameTable,
    pub states: NameTable,
    pub slots: NameTable,
    /// Of the values that conditions read.
    pub readings: NameTable,
}

/// The work that only some graphs pay for.
#[derive(Default)]
pub(crate) struct Needs {
    /// The last update's values, for a node that switches.
    pub previous_values: bool,
    /// How far each state has played.
    pub progress: bool,
    /// Any clip has events, curves or root motion.
    pub reports: bool,
    /// Root motion that turns may be blended, which long steps do not get right.
    pub short_steps: bool,
    /// A clip plays from its Euler curves, or rotations add as Euler angles.
    pub euler: bool,
    /// The numbers that those clips record, if each node plays once.
    pub curve_arguments: usize,
    /// Notes on this many shared nodes.
    pub shared: usize,
}

impl Graph {
    /// Checks a definition, and binds it to a rig's clips and joints.
    pub fn compile(definition: &(impl Definition + ?Sized), rig: &Arc<Rig>) -> Result<Arc<Self>> {
        let _mode = anim_core::lanes::FloatMode::standard();
        definition.compile(rig).map(Arc::new)
    }

    /// The rig that it was compiled for.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// How far from its origin a character can be drawn at scale 1: the [`Rig::reach`] of the clips
    /// that it plays, without the travel that root motion takes out of them.
    #[inline]
    pub fn reach(&self) -> f32 {
        *self.reach.get_or_init(|| self.rig.reach(self.clips.iter().map(|clip| &*clip.poses)))
    }

    /// The rig's skeleton.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        self.rig.skeleton()
    }

    /// What it was made from, to be compiled again for another rig. `GraphDef::of` gives its fields.
    pub fn definition(&self) -> &dyn Definition {
        &*self.definition
    }

    /// Whether it takes the root's travel out of its clips.
    #[inline]
    pub fn has_root_motion(&self) -> bool {
        self.program.options.root_motion.is_some()
    }

    /// Each parameter's name and type, by id.
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = (&str, ParameterType)> {
        self.program
            .values
            .parameters
            .iter()
            .map(|(name, parameter)| (name.as_str(), parameter.kind))
    }

    /// The parameter with this name.
    pub fn find_parameter(&self, name: &str) -> Result<ParamId> {
        find(self.program.values.parameters.keys(), name, "parameter").map(ParamId::new)
    }

    /// A parameter's type.
    #[inline]
    pub fn parameter_type(&self, parameter: ParamId) -> Result<ParameterType> {
        entry(&self.program.values.parameters, parameter.0, "parameter")
            .map(|(_, parameter)| parameter.kind)
    }

    /// The names of an enum parameter's values, by number. Other types have none.
    pub fn choices(&self, parameter: ParamId) -> Result<&[String]> {
        let values = &self.program.values;
        entry(&values.parameters, parameter.0, "parameter")
            .map(|(_, bound)| values.choices(bound.slot))
    }

    /// The number to set an enum parameter to, for the value of this name.
    pub fn find_choice(&self, parameter: ParamId, name: &str) -> Result<u32> {
        let (owner, _) = entry(&self.program.values.parameters, parameter.0, "parameter")?;
        let all = self.choices(parameter)?.iter().map(String::as_str);
        names::find(all, name, "value", format_args!("parameter {owner:?}"))
            .map(|index| index as u32)
    }

    /// Each curve's name, by id.
    pub fn curves(&self) -> impl ExactSizeIterator<Item = &str> {
        self.program.values.curves.keys().map(String::as_str)
    }

    /// The curve with this name.
    pub fn find_curve(&self, name: &str) -> Result<CurveId> {
        find(self.program.values.curves.keys(), name, "curve").map(CurveId::new)
    }

    /// The index that the states of this name share.
    #[doc(hidden)]
    pub fn find_state(&self, name: &str) -> Result<u32> {
        names::find(self.names.states.iter(), name, "state", "the graph").map(|index| index as u32)
    }

    /// Each event's name, by id.
    pub fn events(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.events.iter()
    }

    /// The event with this name.
    pub fn find_event(&self, name: &str) -> Result<EventId> {
        names::find(self.names.events.iter(), name, "event", "the graph").map(EventId::new)
    }

    /// An event's name.
    pub fn event_name(&self, event: EventId) -> Option<&str> {
        self.names.events.get(event.0)
    }

    /// The text of an event's `payload`. Payload 0 is empty.
    pub fn payload(&self, payload: u32) -> Option<&str> {
        self.names.payloads.get(payload)
    }

    /// The id of an event's `node`, after those of the `graph` nodes around it: `legs/walk`.
    pub fn node_name(&self, node: u32) -> Option<&str> {
        self.names.nodes.get(node)
    }

    /// The node with this id, if anything is left of it in the program.
    pub fn find_node(&self, name: &str) -> Result<u32> {
        find(self.program.node_names.iter(), name, "node").map(|index| index as u32)
    }

    /// Each IK node's number and id.
    pub fn solvers(&self) -> impl Iterator<Item = (u32, &str)> {
        let nodes: indexmap::IndexSet<u32> = self.solver_uses().collect();
        nodes.into_iter().map(|node| (node, self.program.node_names[node as usize].as_str()))
    }

    /// An error unless the node is one of those.
    #[doc(hidden)]
    pub fn check_solver(&self, node: u32) -> Result<()> {
        let name = self.node_name(node).unwrap_or_default();
        ensure!(
            self.solver_uses().any(|it| it == node),
            NotFound,
            "node #{node} {name:?} is no IK node"
        );
        Ok(())
    }

    fn solver_uses(&self) -> impl Iterator<Item = u32> {
        let lines = self.program.instructions.iter().zip(&self.program.listing);
        lines
            .filter(|(it, _)| matches!(it, Instruction::Solve(_) | Instruction::SolveBody(_)))
            .map(|(_, line)| line.node)
    }

    /// The clip with this name: the rig's, or one that [`Graph::with_clips`] has brought.
    pub fn find_clip(&self, name: &str) -> Result<ClipId> {
        names::find_or_index(self.names.clips.iter(), name, "clip", "the graph").map(ClipId::new)
    }

    /// The name of one of those clips.
    pub fn clip_name(&self, clip: ClipId) -> Option<&str> {
        self.names.clips.get(clip.0)
    }

    /// The slot with this name.
    pub fn find_slot(&self, name: &str) -> Result<SlotId> {
        find(self.slots.keys(), name, "slot").map(SlotId::new)
    }

    /// Each slot's name, by id.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = &str> {
        self.slots.keys().map(String::as_str)
    }

    /// A slot's name.
    pub fn slot_name(&self, slot: SlotId) -> Option<&str> {
        self.names.slots.get(slot.0)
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
            let instruction = &self.program.instructions[index];
            let inputs: String =
                inputs_of(instruction).iter().map(|input| format!(" %{}", input.0)).collect();
            let (kind, node) = (instruction.name(), self.name_of(NodeIndex::new(index)));
            format!("%{index} = {kind}{inputs}{}  ; {node:?}\n", line.detail)
        };
        let lines: String = self.program.listing.iter().enumerate().map(line).collect();
        format!("{lines}output %{}\nstate {} bytes\n", self.output.0, self.state_bytes())
    }

    /// The id of the node that an instruction came from.
    pub(crate) fn name_of(&self, instruction: NodeIndex) -> &str {
        &self.program.node_names[self.program.listing[instruction.index()].node as usize]
    }

    #[inline]
    pub(crate) fn mask(&self, amount: Amount) -> Option<&BoneMask> {
        amount.mask.map(|mask| &self.program.masks[mask.index()])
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
