//! Binds a graph's clip names to a rig's clips, with their events, curves and root motion.

use std::sync::Arc;

use anim_core::source::{Annotations, ClipEvent, Curve, Keys, Marker};
use anim_core::{ClipId, Result, RootMotionOptions, error, mirrored_name};

use super::Compiler;
use crate::euler::Curves;
use crate::nodes::Node;
use crate::playback::{EventMark, EventTrack, Playback, PlayedClip, Wrap, detect_foot_markers};
use crate::{ClipAlias, ClipNotes, EventId, EventKind};

impl<'a> Compiler<'a> {
    /// The index, among the graph's clips, of the one that a field of the current node names.
    pub fn clip(&mut self, field: &str, name: &str) -> Result<u32> {
        let (name, key, notes) = self.resolve(name);
        let found = self.graph.rig.find_clip(name).and_then(|id| self.played_clip(id, key, &notes));
        found.map_err(|e| self.at(field, e))
    }

    /// The rig's clip that a name of the graph stands for.
    pub fn find_rig_clip(&self, name: &str) -> Result<ClipId> {
        self.graph.rig.find_clip(self.resolve(name).0)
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

    /// Like [`Compiler::clip`], for one of the rig's clips as it is.
    pub fn rig_clip(&mut self, id: ClipId) -> Result<u32> {
        self.played_clip(id, String::new(), &[]).map_err(|e| self.at("", e))
    }

    /// A clip of the rig, with the graph's notes on it and with other poses, which are in
    /// place.
    pub fn clip_with_poses(
        &mut self,
        field: &str,
        id: ClipId,
        poses: &Arc<anim_core::Clip>,
    ) -> Result<u32> {
        let (extraction, rig) = (self.extraction.take(), Arc::clone(&self.graph.rig));
        let mut names = self.clip_names().into_iter().chain([rig.clip(id)?.name()]);
        let original = match names.find(|name| self.find_rig_clip(name).ok() == Some(id)) {
            Some(name) => self.clip(field, name)?,
            None => self.rig_clip(id)?,
        };
        self.extraction = extraction;
        let key = (id, format!("{poses:p} from {original}", poses = *poses), false);
        if let Some(&index) = self.played.get(&key) {
            return Ok(index);
        }
        let original = &self.graph.clips[original as usize];
        let clip = PlayedClip {
            poses: Arc::clone(poses),
            euler: None,
            root: None,
            events: original.events.clone(),
            curves: original.curves.clone(),
            markers: Vec::new(),
            ..*original
        };
        self.graph.clips.push(clip);
        self.played.insert(key, self.graph.clips.len() as u32 - 1);
        Ok(self.graph.clips.len() as u32 - 1)
    }

    /// An error at the current node unless the graph reports root motion.
    pub fn require_root_motion(&self) -> Result<()> {
        if self.graph.has_root_motion() {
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

    /// All of a clip, played by the current node.
    pub fn playback(&mut self, clip: u32, wrap: Wrap) -> Playback {
        let node = self.node_name();
        let played = &self.graph.clips[clip as usize];
        let playback = played.playback(clip, node, wrap);
        let Some(curves) =
            played.euler.as_ref().filter(|curves| curves.is_live || self.setting.feeds_angles)
        else {
            return playback;
        };
        self.graph.uses_euler = true;
        self.graph.curve_arguments += curves.argument_count();
        Playback { has_extras: true, plays_curves: true, ..playback }
    }

    /// A clip's markers: its own or, without any, those of its feet.
    pub fn markers(&self, clip: u32) -> Vec<Marker> {
        let clip = &self.graph.clips[clip as usize];
        if clip.markers.is_empty() {
            detect_foot_markers(&self.graph.rig, &clip.poses)
        } else {
            clip.markers.clone()
        }
    }

    pub(super) fn choose_extraction(&self) -> Result<Option<RootMotionOptions>> {
        let Some(settings) = &self.frames[0].definition.root_motion else { return Ok(None) };
        let joint = match &settings.joint {
            Some(name) => Some(self.find_joint(name).map_err(|e| e.at("$.root_motion.joint"))?),
            None => None,
        };
        let axes =
            [settings.x.unwrap_or(true), settings.y.unwrap_or(false), settings.z.unwrap_or(true)];
        Ok(Some(RootMotionOptions { joint, axes, yaw: settings.yaw.unwrap_or(true) }))
    }

    fn played_clip(&mut self, id: ClipId, key: String, notes: &[&ClipNotes]) -> Result<u32> {
        let extraction = self.extraction.filter(|_| !self.setting.is_additive);
        let key = (id, key, extraction.is_some());
        if let Some(&index) = self.played.get(&key) {
            return Ok(index);
        }
        let source = Arc::clone(self.graph.rig.clip(id)?);
        let annotations = self
            .annotate(&source, notes)
            .map_err(|e| e.at(format_args!("clip {:?}", source.name())))?;
        let (poses, root) = match extraction {
            Some(extraction) => source.in_place(extraction)?,
            None => (Arc::clone(&source), None),
        };
        let euler = Curves::bind(&mut self.graph.values, &source)
            .map_err(|e| e.at(format_args!("clip {:?}", source.name())))?;
        let events = self.event_track(&annotations.events);
        let curves = annotations
            .curves
            .into_iter()
            .map(|curve| (self.curve_index(&curve.name), curve.keys))
            .collect();
        let clip = PlayedClip {
            id,
            poses,
            euler,
            root,
            events,
            curves,
            markers: annotations.markers,
            ending: annotations.ending,
        };
        self.graph.has_extras |= clip.has_extras();
        self.graph.clips.push(clip);
        let index = self.graph.clips.len() as u32 - 1;
        self.played.insert(key, index);
        Ok(index)
    }

    fn annotate(&self, clip: &anim_core::Clip, notes: &[&ClipNotes]) -> Result<Annotations> {
        let mut all = clip.annotations().clone();
        for notes in notes {
            for event in notes.events.iter().flatten() {
                let mut added =
                    ClipEvent::span(&event.name, event.time, event.duration.unwrap_or(0.0));
                added.payload = event.payload.clone().unwrap_or_default();
                all.events.push(added);
            }
            if let Some(markers) = &notes.markers {
                all.markers = markers
                    .iter()
                    .map(|marker| Marker { name: marker.name.clone(), time: marker.time })
                    .collect();
            }
            for (name, keys) in notes.curves.iter().flatten() {
                all.curves.retain(|curve| curve.name != *name);
                let keys =
                    Keys::linear(keys.iter().map(|&[time, value]| (time as f32, value as f32)));
                all.curves.push(Curve { name: name.clone(), keys });
            }
        }
        if notes.iter().any(|notes| notes.marker_events == Some(true)) {
            if all.markers.is_empty() {
                all.markers = detect_foot_markers(&self.graph.rig, clip);
            }
            all.events
                .extend(all.markers.iter().map(|marker| ClipEvent::new(&marker.name, marker.time)));
        }
        if !notes.is_empty() {
            all.check(clip.duration())?;
            all.sort(clip.duration());
        }
        Ok(all)
    }

    /// A curve's index, for `Context::add_curve`.
    pub fn curve_index(&mut self, name: &str) -> u32 {
        let index = self.graph.values.curve(name).0;
        if let Some(other) = mirrored_name(name).filter(|_| self.has_mirror()) {
            self.graph.values.curve(&other);
        }
        index
    }

    fn event_track(&mut self, events: &[ClipEvent]) -> EventTrack {
        let (mut marks, has_mirror) = (Vec::new(), self.has_mirror());
        for event in events {
            let name = EventId::new(self.graph.event_names.insert_full(event.name.clone()).0);
            self.graph.event_names.extend(mirrored_name(&event.name).filter(|_| has_mirror));
            let payload = self.graph.payloads.insert_full(event.payload.clone()).0 as u32;
            let (time, end) = (event.time, event.time + event.duration);
            if end > time {
                marks.push(EventMark {
                    time,
                    other_end: end,
                    kind: EventKind::Begin,
                    name,
                    payload,
                });
                marks.push(EventMark {
                    time: end,
                    other_end: time,
                    kind: EventKind::End,
                    name,
                    payload,
                });
            } else {
                marks.push(EventMark {
                    time,
                    other_end: time,
                    kind: EventKind::Point,
                    name,
                    payload,
                });
            }
        }
        marks.sort_by(|a, b| a.time.total_cmp(&b.time));
        let spans = marks.iter().filter(|mark| mark.kind == EventKind::Begin).copied().collect();
        EventTrack { marks: marks.into(), spans }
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
        let mut segments = self.graph.rig.databases().iter().flat_map(|all| all.segments());
        has_mirror(self.frames[0].definition, segments.any(|segment| segment.mirrored))
    }
}
