//! Brings a running crowd up to its node's settings, whenever they change.

use std::sync::Arc;

use anim_core::{Result, error};
use anim_runtime::graph::Graph;
use anim_runtime::{Crowd, CrowdOptions, FootConfig};
use godot::prelude::*;

use super::{AnimCrowd, Stage};
use crate::graph::AnimGraph;
use crate::plain::detail::lod_settings;
use crate::report;
use crate::rig::AnimRig;

/// Those that were last tried. If they failed, that was reported once.
pub struct Settings {
    rig: Option<Gd<AnimRig>>,
    graph: Option<Gd<AnimGraph>>,
    applies_root_motion: bool,
    swings_springs: bool,
    places_feet: bool,
    foot_settings: GString,
    lod_distances: PackedFloat32Array,
    cull_distance: f32,
}

impl AnimCrowd {
    /// Starts the crowd if this is its first use.
    pub fn stage(&mut self) -> Result<&mut Stage> {
        self.refresh();
        let why = match (&self.rig, &self.graph) {
            (None, _) => "has no rig",
            (_, None) => "has no graph",
            _ => "could not start, for the reason given before",
        };
        self.stage.as_mut().ok_or_else(|| error!(InvalidArgument, "the AnimCrowd {why}"))
    }

    /// The stage, if the crowd has what it needs to run. Waiting for that is no error.
    pub fn ready_stage(&mut self) -> Option<&mut Stage> {
        self.refresh();
        self.stage.as_mut()
    }

    /// Settings are taken at the next use and not by their setters, so that a script can give a rig
    /// and the graph for it in either order.
    fn refresh(&mut self) {
        if self.tried.as_ref().is_some_and(|tried| self.has(tried)) {
            return;
        }
        let (Some(rig), Some(graph)) = (self.rig.clone(), self.graph.clone()) else { return };
        let is_new =
            self.stage.as_ref().is_none_or(|it| it.sources != (rig.clone(), graph.clone()));
        self.tried = Some(self.settings());
        let name = self.base().get_name();
        if is_new {
            let compiled = rig.bind().rig().and_then(|own| graph.bind().compile(own));
            report(compiled.and_then(|it| self.run(&it, (rig, graph))).map_err(|e| e.at(&name)));
        }
        report(self.configure().map_err(|e| e.at(&name)));
    }

    fn run(&mut self, graph: &Arc<Graph>, sources: (Gd<AnimRig>, Gd<AnimGraph>)) -> Result<()> {
        if let Some(stage) = &mut self.stage {
            return stage.set_graph(graph, sources);
        }
        let crowd = Crowd::new(graph, CrowdOptions::default().threads(self.threads as usize))?;
        self.stage = Some(Stage::new(crowd, sources));
        Ok(())
    }

    fn configure(&mut self) -> Result<()> {
        let feet = self.foot_config();
        let Some(stage) = &mut self.stage else { return Ok(()) };
        stage.set_applies_root_motion(self.applies_root_motion)?;
        let rig = Arc::clone(stage.crowd.graph().rig());
        let swings = self.swings_springs && !rig.springs().joints.is_empty();
        stage.crowd.set_springs(swings.then_some(rig.springs()))?;
        let lod = lod_settings(self.lod_distances.as_slice(), self.cull_distance);
        if stage.has_lod || !lod.levels.is_empty() {
            stage.crowd.set_lod(&lod)?;
            stage.has_lod = true;
        }
        stage.crowd.set_foot_placement(feet?.as_ref())
    }

    fn foot_config(&self) -> Result<Option<FootConfig>> {
        let text = self.foot_settings.to_string();
        let json = if text.trim().is_empty() { "{}" } else { &text };
        let read = || anim_json::parse(json.as_bytes());
        self.places_feet.then(read).transpose().map_err(|e| error!(BadData, "foot_settings: {e}"))
    }

    fn settings(&self) -> Settings {
        Settings {
            rig: self.rig.clone(),
            graph: self.graph.clone(),
            applies_root_motion: self.applies_root_motion,
            swings_springs: self.swings_springs,
            places_feet: self.places_feet,
            foot_settings: self.foot_settings.clone(),
            lod_distances: self.lod_distances.clone(),
            cull_distance: self.cull_distance,
        }
    }

    /// It runs for each call of a script, so it copies nothing.
    fn has(&self, settings: &Settings) -> bool {
        self.rig == settings.rig
            && self.graph == settings.graph
            && self.applies_root_motion == settings.applies_root_motion
            && self.swings_springs == settings.swings_springs
            && self.places_feet == settings.places_feet
            && self.foot_settings == settings.foot_settings
            && self.lod_distances.as_slice() == settings.lod_distances.as_slice()
            && self.cull_distance.to_bits() == settings.cull_distance.to_bits()
    }
}
