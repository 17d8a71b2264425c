//! Resolves a graph's clip names to a rig's clips, with what the graph adds to them.

use anim_core::matching::Segment;
use anim_core::source::{ClipEvent, Curve, Keys, Marker};
use anim_core::{Clip, ClipId, Result, RootMotionOptions, error, mirrored_name};
use anim_program::code::{ClipAdditions, ClipIndex, ClipUse};

use super::Compiler;
use crate::nodes::Node;
use crate::{ClipAlias, ClipNotes, CurveId};

impl<'a> Compiler<'a> {
    /// The program's clip that a field of the current node names.
    pub fn clip(&mut self, field: &str, alias: &str) -> Result<ClipIndex> {
        self.named_clip(alias, !self.setting.is_additive).map_err(|e| self.at(field, e))
    }

    /// Like [`Compiler::clip`], for one of the rig's clips as it is.
    pub fn rig_clip(&mut self, id: ClipId) -> Result<ClipIndex> {
        let (name, travels) = (self.rig.clip(id)?.name(), !self.setting.is_additive);
        self.played_clip(id, name, (String::new(), Vec::new()), travels).map_err(|e| self.at("", e))
    }

    /// The clip that a motion database's segment plays, with the graph's notes on it.
    pub fn segment_clip(&mut self, segment: &Segment) -> Result<ClipIndex> {
        let (id, own) = (segment.clip, self.rig.clip(segment.clip)?);
        let mut names = self.clip_names().into_iter().chain([own.name()]);
        let clip = match names.find(|name| self.find_rig_clip(name).ok() == Some(id)) {
            Some(name) => self.named_clip(name, false),
            None => self.played_clip(id, own.name(), (String::new(), Vec::new()), false),
        };
        let clip = clip.map_err(|e| self.at("database", e))?;
        self.fingerprint.add_clip(id, own, format!("{} from {}", segment.mirrored, clip.0));
        Ok(clip)
    }

    /// The rig's clip that one of the program's plays.
    pub fn source(&self, clip: ClipIndex) -> &'a Clip {
        &self.rig.clips()[self.program.clips[clip.index()].id.index()]
    }

    /// The rig's clip that a name of the graph stands for.
    pub fn find_rig_clip(&self, name: &str) -> Result<ClipId> {
        self.rig.find_clip(self.resolve(name).0)
    }

    /// The rig's name for a clip, the places that have notes on it, and those notes.
    fn resolve<'n>(&self, name: &'n str) -> (&'n str, String, Vec<&'a ClipNotes>)
    where
        'a: 'n,
    {
        let (mut name, mut notes, mut key) = (name, Vec::new(), String::new());
        // A sub-graph's names are looked up again in the graph around it. A clip set may rename a
        // clip and keep the graph's notes, or bring notes of its own.
        for frame in self.enclosing() {
            let aliases =
                [self.in_clip_set(frame, |set| &set.clips, name), frame.definition.clips.get(name)];
            let annotated = aliases.iter().flatten().find_map(|alias| match alias {
                ClipAlias::Annotated(found) => Some(found),
                ClipAlias::Name(_) => None,
            });
            if let Some(found) = annotated {
                key += &format!("{}.clips.{name} ", frame.path);
                notes.push(found);
            }
            let renamed = aliases.iter().flatten().find_map(|alias| match alias {
                ClipAlias::Name(name) => Some(name),
                ClipAlias::Annotated(notes) => notes.clip.as_ref(),
            });
            name = renamed.map_or(name, String::as_str);
        }
        (name, key, notes)
    }

    /// An error at the current node unless the graph reports root motion.
    pub fn require_root_motion(&self) -> Result<()> {
        if self.program.options.root_motion.is_some() {
            return Ok(());
        }
        Err(self.at(
            "",
            error!(BadGraph, "it needs root motion; add \"root_motion\": {{}} to the graph"),
        ))
    }

    /// The names in the `clips` of the graphs around the current node, outermost first.
    pub fn clip_names(&self) -> Vec<&'a str> {
        let mut names: Vec<&str> = self
            .enclosing()
            .flat_map(|frame| frame.definition.clips.keys().map(String::as_str))
            .collect();
        names.reverse();
        names
    }

    /// A curve, which is made if there is none.
    pub fn curve_index(&mut self, name: &str) -> CurveId {
        let (curve, _) = self.program.values.curve(name);
        self.curves.give(name, self.program.options.has_mirror);
        if let Some(other) = mirrored_name(name).filter(|_| self.program.options.has_mirror) {
            self.program.values.curve(&other);
        }
        curve
    }

    pub(super) fn choose_options(&mut self) -> Result<()> {
        let definition = self.frames[0].definition;
        self.program.options.has_mirror = self.has_mirror();
        self.program.options.has_kltyton_rules = definition.kltyton_rules;
        let Some(settings) = &definition.root_motion else { return Ok(()) };
        let joint = settings.joint.as_ref().map(|name| self.find_joint(name)).transpose();
        let joint = joint.map_err(|e| e.at("$.root_motion.joint"))?;
        let axes =
            [settings.x.unwrap_or(true), settings.y.unwrap_or(false), settings.z.unwrap_or(true)];
        self.motion_root = joint.or_else(|| self.rig.motion_root());
        self.program.options.root_motion =
            Some(RootMotionOptions { joint, axes, yaw: settings.yaw.unwrap_or(true) });
        Ok(())
    }

    fn named_clip(&mut self, alias: &str, travels: bool) -> Result<ClipIndex> {
        let (name, places, notes) = self.resolve(alias);
        self.played_clip(self.rig.find_clip(name)?, alias, (places, notes), travels)
    }

    fn played_clip(
        &mut self,
        id: ClipId,
        alias: &str,
        (places, notes): (String, Vec<&ClipNotes>),
        travels: bool,
    ) -> Result<ClipIndex> {
        let (source, travels) =
            (self.rig.clip(id)?, travels && self.program.options.root_motion.is_some());
        let key = (id, alias.to_owned(), places, travels);
        if let Some(&index) = self.played.get(&key) {
            return Ok(index);
        }
        self.fingerprint.add_clip(
            id,
            source,
            format!("{} {}", key.2, travels && self.motion_root.is_some()),
        );
        let (notes, at_clip) = (additions(&notes), |e: anim_core::Error| {
            e.at(format_args!("clip {:?}", source.name()))
        });
        let annotations = notes.annotate(self.rig, source).map_err(at_clip)?;
        self.program.values.declare_molang(source).map_err(at_clip)?;
        for event in &annotations.events {
            self.events.give(&event.name, self.program.options.has_mirror);
        }
        for curve in &annotations.curves {
            self.curve_index(&curve.name);
        }
        let (index, name) = (ClipIndex::new(self.program.clips.len()), source.name().to_owned());
        self.program.clips.push(ClipUse {
            id,
            name,
            alias: alias.to_owned(),
            notes,
            gives_root_motion: travels,
        });
        self.played.insert(key, index);
        Ok(index)
    }

    fn has_mirror(&self) -> bool {
        fn has_mirror(graph: &crate::GraphDef, in_database: bool) -> bool {
            let mirrors = |node: &Node| match node {
                Node::MotionMatching(node) => node.mirror.unwrap_or(in_database),
                _ => matches!(node, Node::Mirror(_)),
            };
            graph.nodes.values().any(mirrors)
                || graph.graphs.values().any(|graph| has_mirror(graph, in_database))
        }
        let mut segments = self.rig.databases().iter().flat_map(|all| all.segments());
        has_mirror(self.frames[0].definition, segments.any(|segment| segment.mirrored))
    }
}

/// The notes of a sub-graph and of those around it, as one.
fn additions(all: &[&ClipNotes]) -> ClipAdditions {
    let mut added = ClipAdditions::default();
    for notes in all {
        for event in notes.events.iter().flatten() {
            let mut span = ClipEvent::span(&event.name, event.time, event.duration.unwrap_or(0.0));
            span.payload = event.payload.clone().unwrap_or_default();
            added.events.push(span);
        }
        if let Some(markers) = &notes.markers {
            let markers = markers.iter().map(|it| Marker { name: it.name.clone(), time: it.time });
            added.markers = Some(markers.collect());
        }
        for (name, keys) in notes.curves.iter().flatten() {
            let keys = Keys::linear(keys.iter().map(|&[time, value]| (time as f32, value as f32)));
            added.curves.push(Curve { name: name.clone(), keys });
        }
        added.has_marker_events |= notes.marker_events == Some(true);
    }
    added
}
