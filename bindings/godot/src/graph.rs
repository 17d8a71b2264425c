//! The `AnimGraph` resource.

use anim_core::Result;
use anim_runtime::graph::GraphDef;
use godot::prelude::*;

use crate::report;

/// A graph's definition. A crowd compiles it for its rig.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct AnimGraph {
    #[export(multiline)]
    json: GString,
    base: Base<Resource>,
}

#[godot_api]
impl AnimGraph {
    /// Checks the text. Sub-graphs must be inline.
    #[func]
    fn from_json(json: GString) -> Option<Gd<Self>> {
        report(GraphDef::from_json(json.to_string())).as_ref().map(Self::new)
    }

    /// A graph that loops one clip.
    #[func]
    fn looping(clip: GString) -> Gd<Self> {
        Self::new(&GraphDef::looping(clip.to_string()))
    }
}

impl AnimGraph {
    pub fn new(definition: &GraphDef) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { json: GString::from(&definition.to_json()), base })
    }

    pub fn definition(&self) -> Result<GraphDef> {
        GraphDef::from_json(self.json.to_string())
    }
}
