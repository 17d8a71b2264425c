//! Loads our files as they are. With no import step there is nothing to go stale or be skipped.
//! Baked rigs go by .animrig, since Godot keeps .anim for its own clips.

use std::path::Path;

use anim_core::{Result, error};
use anim_runtime::graph::GraphDef;
use godot::classes::{FileAccess, IResourceFormatLoader};
use godot::global::Error;
use godot::prelude::*;

use crate::graph::AnimGraph;
use crate::pack::AnimPack;
use crate::report;
use crate::rig::AnimRig;

struct Format {
    class: &'static str,
    extension: &'static str,
    load: fn(&str) -> Result<Gd<Resource>>,
}

static FORMATS: [Format; 3] = [
    Format {
        class: "AnimRig",
        extension: "animrig",
        load: |path| Ok(AnimRig::from_baked(read(path)?).map_err(|e| e.at(path))?.upcast()),
    },
    Format {
        class: "AnimGraph",
        extension: "animgraph",
        load: |path| Ok(AnimGraph::new(&read_graph(path)?).upcast()),
    },
    Format {
        class: "AnimPack",
        extension: "animpack",
        load: |path| Ok(AnimPack::new(read(path)?).upcast()),
    },
];

#[derive(GodotClass)]
#[class(init, tool, internal, base = ResourceFormatLoader)]
pub struct AnimLoader;

#[godot_api]
impl IResourceFormatLoader for AnimLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        FORMATS.iter().map(|format| GString::from(format.extension)).collect()
    }

    fn recognize_path(&self, path: GString, class: StringName) -> bool {
        let is_wanted =
            |own: &str| class.is_empty() || [own, "Resource"].contains(&&*class.to_string());
        format_of(&path).is_some_and(|format| is_wanted(format.class))
    }

    fn handles_type(&self, class: StringName) -> bool {
        FORMATS.iter().any(|format| class == format.class)
    }

    fn get_resource_type(&self, path: GString) -> GString {
        format_of(&path).map_or("", |format| format.class).into()
    }

    fn load(&self, path: GString, _original: GString, _threads: bool, _cache: i32) -> Variant {
        let loaded = format_of(&path).and_then(|format| report((format.load)(&path.to_string())));
        loaded.map_or(Error::ERR_PARSE_ERROR.to_variant(), |resource| resource.to_variant())
    }
}

fn format_of(path: &GString) -> Option<&'static Format> {
    let extension = path.get_extension().to_lower();
    FORMATS.iter().find(|format| extension == format.extension)
}

/// Through Godot, since `res://` may lie inside a pack.
pub fn read(path: &str) -> Result<PackedByteArray> {
    let file = FileAccess::open(path, godot::classes::file_access::ModeFlags::READ);
    let failed = || error!(Io, "{path}: cannot be read: {:?}", FileAccess::get_open_error());
    let mut file = file.ok_or_else(failed)?;
    let length = file.get_length();
    Ok(file.get_buffer(length as i64))
}

/// With its sub-graphs.
pub fn read_graph(path: &str) -> Result<GraphDef> {
    // A `Path` would take the two slashes of `res://` for one.
    let (scheme, within) = path.split_at(path.find("://").map_or(0, |at| at + 3));
    GraphDef::load_with(within, |path: &Path| {
        let path = GString::from(&format!("{scheme}{}", path.display())).simplify_path();
        read(&path.to_string()).map(|bytes| bytes.to_vec())
    })
}
