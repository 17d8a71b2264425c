//! Every kind of node, as it is written in a [`GraphDef`](crate::GraphDef).
//!
//! A node's file holds its definition, its checks, its compilation and the instruction that runs
//! it. The two lists at the end of this file are all else that a new node needs.

mod additive;
mod animation;
mod blend;
mod blend_space;
mod clip;
mod direction;
mod driven;
mod hermite;
mod host_pose;
mod ik;
mod layer;
mod mask;
mod matching;
mod mirror;
mod rotate;
mod shared;
pub(crate) mod slot;
mod spaces;
mod state_machine;
mod sub_graph;
mod sync;
mod warp;
mod wrapped;

use anim_core::{BonePose, Result, error, names};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value as Json};

pub use self::additive::{Additive, Rotations};
pub use self::animation::{Animation, TimeMode};
pub use self::blend::Blend;
pub use self::blend_space::{Blend1d, Blend2d, Entry1d, Entry2d};
pub use self::clip::{ClipPlayer, PlayMode};
pub use self::hermite::{Hermite, VelocityInput};
pub use self::host_pose::HostPose;
pub(crate) use self::ik::TileSolves;
pub use self::ik::{ChainIk, ChainLimit, HumanLimb, LookAt, Reach, TwoBoneIk};
pub use self::layer::{Layer, LayerMode};
pub use self::mask::{Mask, MaskWeights};
pub use self::matching::MotionMatching;
pub use self::mirror::{Axis, Mirror};
pub use self::rotate::Rotate;
pub(crate) use self::shared::{Scope, Shared, SharedUse};
pub use self::slot::Slot;
pub(crate) use self::slot::SlotPort;
pub use self::spaces::{ExtendSkeleton, RestPose, ToBone, ToCharacter, ToGlobal};
pub use self::state_machine::{FromStates, Interrupt, State, StateMachine, Transition};
pub use self::sub_graph::{GraphInput, SubGraph};
pub use self::sync::SyncGroup;
pub use self::warp::{MotionWarp, OrientationWarp, StrideWarp};
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::def::{Checker, Kind, Produces, parse_at};
use crate::pose::{Operand, Ownership, Workbench};
pub use crate::switching::{BlendKind, Easing};

/// A node's definition.
pub(crate) trait Define {
    /// The fields that version 1 does not have, and so ignores.
    const VERSION_2_FIELDS: &[&str] = &[];

    /// Checks the fields, and declares the inputs.
    fn check(&self, c: &mut Checker<'_>) -> Result<()>;

    fn produces(&self) -> Produces {
        Produces::Fixed(Kind::BONE)
    }

    /// Gives the instruction whose pose is the node's, which may be an input's.
    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex>;
}

/// Is given an input that takes part in sync, where its state is, and its weight.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(NodeIndex, Base, f64);

/// An instruction of the program.
pub(crate) trait Run {
    /// Advances by one step, and records what makes the pose. Each input is updated or idled once.
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand;

    /// Visits the inputs whose clips set the pace of a phase above this instruction.
    fn leaders(&self, _cx: &Context<'_>, _base: Base, _visit: Visit<'_>) {}

    /// Does what `update` recorded with `Recorder::modify`.
    fn modify(&self, _pose: &mut BonePose, _arguments: &[f64], _bench: &mut Workbench) {}

    /// Notes the channels that `modify` sets.
    fn own(&self, _channels: &mut Ownership) {}
}

macro_rules! nodes {
    ($($node:ident = $name:literal $(| $alias:literal)? since $version:literal,)*) => {
        /// Any node. In JSON, the field `type` says which.
        #[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
        #[serde(tag = "type")]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "definitions are few, and read once")]
        pub enum Node {
            $(#[doc = concat!("`", $name, "`.")] #[serde(rename = $name)] $node($node),)*
        }

        $(impl From<$node> for Node {
            fn from(node: $node) -> Self {
                Self::$node(node)
            }
        })*

        impl Node {
            /// Its `type` in JSON.
            pub fn type_name(&self) -> &'static str {
                match self { $(Self::$node(_) => $name,)* }
            }

            pub(crate) fn parse(kind: &str, mut fields: Map<String, Json>, at: &str, version: u32) -> Result<Self> {
                match kind {
                    $($name $(| $alias)? => {
                        anim_core::ensure!(version >= $version, BadGraph, "{at}.type: `{kind}` needs \"version\": {}", $version);
                        fields.retain(|field, _| version > 1 || !$node::VERSION_2_FIELDS.contains(&field.as_str()));
                        parse_at(Json::Object(fields), at, version > 1).map(Self::$node)
                    })*
                    _ => Err(error!(BadGraph, "{at}.type: {}", names::unknown([$($name),*].into_iter(), kind, "node type", "the format"))),
                }
            }

            pub(crate) fn check(&self, c: &mut Checker<'_>) -> Result<()> {
                match self {
                    $(Self::$node(node) => {
                        c.require(c.graph.version >= $version, "type", concat!("`", $name, "` needs \"version\": ", $version))?;
                        node.check(c)
                    })*
                }
            }

            pub(crate) fn produces(&self) -> Produces {
                match self { $(Self::$node(node) => node.produces(),)* }
            }

            pub(crate) fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
                match self { $(Self::$node(node) => node.compile(c),)* }
            }
        }
    };
}

macro_rules! instructions {
    ($($module:ident::$instruction:ident = $name:literal,)*) => {
        #[allow(clippy::large_enum_variant, reason = "a flat program holds each in place")]
        #[repr(u8)]
        pub(crate) enum Instruction {
            $($instruction($module::$instruction),)*
        }

        $(impl From<$module::$instruction> for Instruction {
            fn from(instruction: $module::$instruction) -> Self {
                Self::$instruction(instruction)
            }
        })*

        impl Instruction {
            pub fn name(&self) -> &'static str {
                match self { $(Self::$instruction(_) => $name,)* }
            }
        }

        impl Run for Instruction {
            #[inline(always)]
            fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
                // Each in a function of its own, so that the dispatch needs no stack frame.
                #[inline(never)]
                fn call(instruction: &impl Run, cx: &mut Context<'_>, step: &Step) -> Operand {
                    instruction.update(cx, step)
                }
                match self { $(Self::$instruction(instruction) => call(instruction, cx, step),)* }
            }

            fn leaders(&self, cx: &Context<'_>, base: Base, visit: Visit<'_>) {
                match self { $(Self::$instruction(instruction) => instruction.leaders(cx, base, visit),)* }
            }

            fn modify(&self, pose: &mut BonePose, arguments: &[f64], bench: &mut Workbench) {
                match self { $(Self::$instruction(instruction) => instruction.modify(pose, arguments, bench),)* }
            }

            fn own(&self, channels: &mut Ownership) {
                match self { $(Self::$instruction(instruction) => instruction.own(channels),)* }
            }
        }
    };
}

nodes! {
    Additive = "additive" since 1,
    Animation = "animation" since 1,
    Blend = "blend" since 1,
    Blend1d = "blend1d" since 1,
    Blend2d = "blend2d" since 1,
    ChainIk = "chain_ik" since 2,
    ClipPlayer = "clip" since 2,
    ExtendSkeleton = "extend_skeleton" since 2,
    GraphInput = "input" since 2,
    Hermite = "hermite" | "transition" since 1,
    HostPose = "host_pose" since 2,
    Layer = "layer" since 2,
    LookAt = "look_at" since 2,
    Mask = "mask" since 1,
    Mirror = "mirror" since 2,
    Reach = "reach" since 2,
    MotionMatching = "motion_matching" since 2,
    MotionWarp = "motion_warp" since 2,
    OrientationWarp = "orientation_warp" since 2,
    RestPose = "rest" since 2,
    Rotate = "rotate" since 2,
    Slot = "slot" since 2,
    StateMachine = "state_machine" since 2,
    StrideWarp = "stride_warp" since 2,
    SubGraph = "graph" since 2,
    SyncGroup = "sync" since 2,
    ToBone = "to_bone" since 2,
    ToCharacter = "to_character" since 2,
    ToGlobal = "to_global" since 2,
    TwoBoneIk = "two_bone_ik" since 2,
    VelocityInput = "velocity_input" since 1,
}

instructions! {
    additive::Add = "add",
    animation::Sampler = "sample",
    blend::Lerp = "blend",
    blend_space::Mix = "mix",
    clip::Player = "play",
    driven::Driven = "drive",
    hermite::Spline = "hermite",
    host_pose::Supplied = "host_pose",
    ik::Solve = "ik",
    mask::Masked = "mask",
    matching::Matcher = "match",
    mirror::Flip = "mirror",
    rotate::Turn = "rotate",
    shared::Scope = "scope",
    shared::Shared = "shared",
    slot::OneShot = "slot",
    spaces::Fill = "fill",
    spaces::Rest = "rest",
    state_machine::Machine = "machine",
    sync::Phase = "sync",
    warp::Homing = "motion_warp",
    warp::Stretch = "stride_warp",
    warp::Swivel = "orientation_warp",
    wrapped::Wrapped = "wrap_angles",
}
