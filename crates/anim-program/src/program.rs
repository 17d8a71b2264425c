//! What the compiler makes and a baked file holds: flat records, with no definition in them.
//! Linking them to a rig's clips gives a [`Graph`](crate::Graph).

use anim_core::source::{Annotations, ClipEvent, Curve, Marker};
use anim_core::{BoneMask, Clip, ClipId, Result, Rig, RootMotionOptions, index_type};

use crate::bake::baked;
use crate::decide::NodeIndex;
use crate::instructions::Instruction;
use crate::playback::detect_foot_markers;
use crate::values::Values;

index_type! {
    /// One of a program's clips.
    ClipIndex
}

index_type! {
    /// One of a program's masks.
    MaskIndex
}

index_type! {
    /// One of a program's host inputs.
    HostIndex
}

#[derive(Clone, Default)]
pub struct Program {
    /// An instruction's inputs come before it.
    pub instructions: Vec<Instruction>,
    /// By instruction.
    pub listing: Vec<Line>,
    /// With those of the `graph` nodes around them: `legs/walk`.
    pub node_names: Vec<String>,
    pub output: Option<NodeIndex>,
    pub values: Values,
    pub host_inputs: Vec<HostInput>,
    pub clips: Vec<ClipUse>,
    pub masks: Vec<BoneMask>,
    pub options: Options,
}

baked! {
    /// What holds for the whole program.
    #[derive(Default)]
    pub struct Options {
        pub root_motion: Option<RootMotionOptions>,
        /// Whether events need names for their other sides.
        pub has_mirror: bool,
        /// Whether blended Euler angles wrap and velocities are in pixels, on a Bedrock rig.
        pub has_kltyton_rules: bool,
        /// What a version-1 snapshot of the same graph and rig was marked with.
        pub version_1_fingerprint: u64,
    }
}

baked! {
    /// Where an instruction came from.
    pub struct Line {
        /// Index of the node names.
        pub node: u32,
        /// For the program's text.
        pub detail: String,
    }
}

baked! {
    /// A buffer that the host fills.
    pub struct HostInput {
        pub name: String,
        /// If not, it is a pose.
        pub is_velocity: bool,
    }
}

baked! {
    /// One way in which the program plays one of the rig's clips.
    pub struct ClipUse {
        pub id: ClipId,
        /// The rig's name for it.
        pub name: String,
        /// The graph's.
        pub alias: String,
        pub notes: ClipAdditions,
        /// Whether root motion is taken out of it. An additive layer keeps it.
        pub gives_root_motion: bool,
    }
}

baked! {
    /// What a graph adds to a clip.
    #[derive(Default, PartialEq)]
    pub struct ClipAdditions {
        pub events: Vec<ClipEvent>,
        /// In place of the clip's own.
        pub markers: Option<Vec<Marker>>,
        /// Each in place of the clip's own of its name.
        pub curves: Vec<Curve>,
        /// Whether each marker is an event too.
        pub has_marker_events: bool,
    }
}

impl ClipAdditions {
    /// A clip's own annotations, with these.
    pub fn annotate(&self, rig: &Rig, clip: &Clip) -> Result<Annotations> {
        let mut all = clip.annotations().clone();
        if *self == Self::default() {
            return Ok(all);
        }
        all.events.extend_from_slice(&self.events);
        all.markers = self.markers.clone().unwrap_or(all.markers);
        for curve in &self.curves {
            all.curves.retain(|own| own.name != curve.name);
            all.curves.push(curve.clone());
        }
        if self.has_marker_events {
            if all.markers.is_empty() {
                all.markers = detect_foot_markers(rig, clip);
            }
            all.events.extend(all.markers.iter().map(|it| ClipEvent::new(&it.name, it.time)));
        }
        all.check(clip.duration())?;
        all.sort(clip.duration());
        Ok(all)
    }

    /// The additions for a clip that stands in for the one that they were written for: stretched
    /// to its length, and without what it brings itself. Markers belong to one clip's feet.
    pub(crate) fn for_stand_in(&self, original: &Clip, clip: &Clip) -> Self {
        let stretch = Some(clip.duration() / original.duration()).filter(|it| it.is_finite());
        let (stretch, own) = (stretch.unwrap_or(0.0), clip.annotations());
        let mut notes = Self { markers: None, ..self.clone() };
        notes.events.retain(|event| own.events.iter().all(|own| own.name != event.name));
        notes.curves.retain(|curve| own.curves.iter().all(|own| own.name != curve.name));
        for event in &mut notes.events {
            (event.time, event.duration) = (event.time * stretch, event.duration * stretch);
        }
        let times = notes.curves.iter_mut().flat_map(|curve| &mut curve.keys.times);
        times.filter(|_| stretch > 0.0).for_each(|time| *time *= stretch as f32);
        notes
    }
}
