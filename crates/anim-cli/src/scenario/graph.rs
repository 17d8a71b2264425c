//! The graph and the rig that a scenario names, at its start or in a step.

use std::sync::Arc;

use anim_core::{Result, Rig, ensure, error};
use anim_graph::{Graph, GraphDef, RootMotionDef};
use serde_json::Value as Json;

use super::step::Step;
use super::{RigFiles, Scenario};
use crate::baked_graph::BakedGraph;
use crate::files;

impl Scenario {
    pub(super) fn first_graph(&self) -> Result<Arc<Graph>> {
        let baked = self.baked(self.graph.as_ref());
        let rig = match (self.given_rig.as_slice(), &self.rig, &baked) {
            ([], None, Some(baked)) => {
                self.with_sockets(files::rig(std::slice::from_ref(&baked.file))?)?
            }
            ([], rig, _) => self.load_rig(rig.as_ref())?,
            (paths, ..) => self.with_sockets(files::rig(paths)?)?,
        };
        if let Some(baked) = baked {
            return self.as_baked(baked.load(&rig), self.clip_set.as_deref());
        }
        let source = self.load_graph(self.graph.as_ref(), self.clip.as_deref(), &rig)?;
        let source = source.ok_or_else(|| error!(BadData, "it needs a \"graph\" or a \"clip\""))?;
        self.compile(source, self.clip_set.as_deref(), &rig)
    }

    /// What a step puts in place of the `current` graph, if anything.
    pub(super) fn next_graph(&self, step: &Step, current: &Graph) -> Result<Option<Arc<Graph>>> {
        let rig = match &step.rig {
            Some(files) => self.load_rig(Some(files))?,
            None => Arc::clone(current.rig()),
        };
        if let Some(baked) = self.baked(step.graph.as_ref()) {
            return self.as_baked(baked.load(&rig), step.clip_set.as_deref()).map(Some);
        }
        let source = match self.load_graph(step.graph.as_ref(), step.clip.as_deref(), &rig)? {
            Some(source) => source,
            None if step.rig.is_none() && step.clip_set.is_none() => return Ok(None),
            None => match GraphDef::of(current) {
                Some(definition) => {
                    Source { definition: definition.clone(), place: "graph".into() }
                }
                None => {
                    let graph = Graph::compile(current.definition(), &rig);
                    return self.as_baked(graph, step.clip_set.as_deref()).map(Some);
                }
            },
        };
        self.compile(source, step.clip_set.as_deref(), &rig).map(Some)
    }

    fn baked(&self, graph: Option<&Json>) -> Option<BakedGraph> {
        BakedGraph::at(&self.path_of(graph?.as_str()?))
    }

    /// An error if the scenario asks for what was settled when the graph was baked.
    fn as_baked(&self, graph: Result<Arc<Graph>>, clip_set: Option<&str>) -> Result<Arc<Graph>> {
        let graph = graph.map_err(|e| e.at("graph"))?;
        ensure!(clip_set.is_none(), BadData, "clip_set: a baked graph keeps the one that it has");
        ensure!(
            self.root_motion.is_none_or(|is_on| is_on == graph.has_root_motion()),
            BadData,
            "root_motion: the graph was baked the other way"
        );
        Ok(graph)
    }

    fn load_rig(&self, rig: Option<&RigFiles>) -> Result<Arc<Rig>> {
        self.with_sockets(files::rig(&self.rig_paths(rig)).map_err(|e| e.at("rig"))?)
    }

    fn with_sockets(&self, rig: Rig) -> Result<Arc<Rig>> {
        let sockets =
            self.sockets.iter().map(|(name, socket)| socket.resolve(name, rig.skeleton()));
        let sockets = sockets.collect::<Result<Vec<_>>>()?;
        rig.with_sockets(sockets).map(Arc::new)
    }

    fn load_graph(
        &self,
        graph: Option<&Json>,
        clip: Option<&str>,
        rig: &Rig,
    ) -> Result<Option<Source>> {
        let (definition, place) = match (graph, clip) {
            (Some(Json::String(name)), _) => {
                let path = self.path_of(name);
                (
                    GraphDef::load(&path).map_err(|e| e.at("graph"))?,
                    format!("graph: {}", path.display()),
                )
            }
            (Some(json), _) => {
                let read = GraphDef::from_json_value(json.clone(), Some(self.folder()));
                (read.map_err(|e| e.at("graph"))?, "graph".into())
            }
            (None, Some(clip)) => {
                rig.find_clip(clip).map_err(|e| e.at("clip"))?;
                (GraphDef::looping(clip), "clip".into())
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(Source { definition, place }))
    }

    fn compile(
        &self,
        source: Source,
        clip_set: Option<&str>,
        rig: &Arc<Rig>,
    ) -> Result<Arc<Graph>> {
        let Source { mut definition, place } = source;
        definition.clip_set = clip_set.map(String::from).or(definition.clip_set);
        definition.root_motion = match self.root_motion {
            None => definition.root_motion,
            Some(true) => definition.root_motion.or_else(|| Some(RootMotionDef::new())),
            Some(false) => None,
        };
        Graph::compile(&definition, rig).map_err(|e| e.at(place))
    }
}

struct Source {
    definition: GraphDef,
    /// Where it came from, for messages.
    place: String,
}
