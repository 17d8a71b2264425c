//! One use of a graph or a sub-graph: what its names stand for.

use std::collections::HashMap;

use anim_core::{Result, error, names};
use indexmap::IndexMap;

use anim_program::code::{Bound, NodeIndex, Scalar};

use super::Compiler;
use crate::def::Checked;
use crate::nodes::{Node, SubGraph};
use crate::{GraphDef, Parameter, Value};

pub(super) struct Frame<'a> {
    pub definition: &'a GraphDef,
    pub checked: &'a Checked,
    /// Its JSON path.
    pub path: String,
    /// What goes before its nodes' ids in the names that the host sees.
    pub prefix: String,
    pub parameters: HashMap<&'a str, Bound>,
    /// How often each node is asked for its pose.
    pub uses: Vec<u32>,
    /// The frame around it, and the node there that uses it.
    pub outer: Option<(usize, &'a SubGraph)>,
}

impl<'a> Frame<'a> {
    /// A node that the checks have found to exist.
    pub fn node(&self, id: &str) -> (usize, &'a Node) {
        let index = self.definition.nodes.get_index_of(id).unwrap_or(0);
        (index, &self.definition.nodes[index])
    }

    pub fn id(&self, node: usize) -> &'a str {
        self.definition.nodes.get_index(node).map_or("", |(id, _)| id)
    }
}

impl<'a> Compiler<'a> {
    /// Parameters that `parameters` does not bind become the whole graph's.
    pub(super) fn open_frame(
        &mut self,
        definition: &'a GraphDef,
        checked: &'a Checked,
        path: String,
        mut parameters: HashMap<&'a str, Bound>,
    ) -> Result<Frame<'a>> {
        for (name, parameter) in &definition.parameters {
            if !parameters.contains_key(name.as_str()) {
                let (default, half_life) =
                    (parameter.default_value(), parameter.half_life.unwrap_or(0.0));
                let bound = match parameter.choices() {
                    [] => self.program.values.declare(name, parameter.kind, &default, half_life),
                    choices => self.program.values.declare_enum(name, default[0] as u32, choices),
                };
                parameters
                    .insert(name, bound.map_err(|e| e.at(format!("{path}.parameters.{name}")))?);
            }
        }
        let mut uses = checked.uses.clone();
        for (index, node) in definition.nodes.values().enumerate() {
            match node {
                // A layer reaches through a mask to its input.
                Node::Mask(_) => {
                    uses[checked.edges[index][0].target] += checked.uses[index].saturating_sub(1)
                }
                // The host may set it even where constant weights leave it unread.
                Node::VelocityInput(input) => drop(self.host_input(input.name(), true)),
                _ => {}
            }
        }
        Ok(Frame {
            definition,
            checked,
            path,
            prefix: String::new(),
            parameters,
            uses,
            outer: None,
        })
    }

    /// Compiles the current node, a `graph`, by putting its sub-graph in its place.
    pub fn sub_graph(&mut self) -> Result<NodeIndex> {
        let Node::SubGraph(user) = self.definition(self.id()) else {
            unreachable!("only a `graph` node asks")
        };
        let outer = self.frame();
        let (definition, checked) =
            (&outer.definition.graphs[&user.graph], &outer.checked.graphs[&user.graph]);
        let (path, prefix) = (
            format!("{}.graphs.{}", outer.path, user.graph),
            format!("{}{}/", outer.prefix, self.id()),
        );
        let mut parameters = HashMap::new();
        for (name, value) in user.parameters.iter().flatten() {
            let inner = definition.find_parameter(name)?;
            let bound = self
                .bind(format!("{prefix}{name}"), value, inner)
                .map_err(|e| self.at(&format!("parameters.{name}"), e))?;
            parameters.insert(name.as_str(), bound);
        }
        let frame = self.open_frame(definition, checked, path, parameters)?;
        self.frames.push(Frame { prefix, outer: Some((self.current.frame, user)), ..frame });
        self.input_in(self.frames.len() - 1, &definition.output)
    }

    /// Compiles what the `graph` node around the current one gives for this input, if anything.
    pub fn outer_input(&mut self, name: &str) -> Result<Option<NodeIndex>> {
        let Some((frame, user)) = self.frame().outer else { return Ok(None) };
        user.inputs
            .as_ref()
            .and_then(|inputs| inputs.get(name))
            .map(|id| self.input_in(frame, id))
            .transpose()
    }

    fn bind(&mut self, path: String, value: &Value, inner: &Parameter) -> Result<Bound> {
        let kind = inner.kind;
        let named = match value {
            Value::Expression(name) => self.frame().parameters.get(name.as_str()).copied(),
            _ => None,
        };
        match named {
            Some(bound) if bound.kind.width() == kind.width() => Ok(Bound { kind, ..bound }),
            _ if kind.width() > 1 => {
                Err(error!(BadGraph, "expected the name of a {} parameter", kind.name()))
            }
            _ => {
                let is_named = |it: &String| matches!(value, Value::Expression(name) if name.trim_matches('\'') == it);
                let scalar = match inner.choices().iter().position(is_named) {
                    Some(choice) => Scalar::Constant(choice as f64),
                    None => self.scalar(Some(value), 0.0)?,
                };
                Ok(Bound { slot: self.program.values.add_derived(path, scalar), kind })
            }
        }
    }

    /// The current frame and those around it, innermost first.
    pub(super) fn enclosing(&self) -> impl Iterator<Item = &Frame<'a>> {
        std::iter::successors(Some(self.frame()), |frame| {
            frame.outer.map(|(outer, _)| &self.frames[outer])
        })
    }

    /// The entry for a name in the clip set in use: the whole graph's choice, else the frame's own.
    pub(super) fn in_clip_set<T>(
        &self,
        frame: &Frame<'a>,
        pick: fn(&crate::ClipSet) -> &Option<IndexMap<String, T>>,
        name: &str,
    ) -> Option<&'a T> {
        let definition = frame.definition;
        let chosen = [&self.frames[0].definition.clip_set, &definition.clip_set];
        pick(chosen.into_iter().flatten().find_map(|set| definition.clip_sets.get(set))?)
            .as_ref()?
            .get(name)
    }

    pub(super) fn find_parameter(&self, name: &str) -> Result<Bound> {
        let all = &self.frame().parameters;
        all.get(name)
            .copied()
            .ok_or_else(|| names::unknown(all.keys().copied(), name, "parameter", "the graph"))
    }
}
