//! The editor's importers. Baked rigs go by .animrig, since Godot keeps .anim for its own clips.

use anim_core::Result;
use anim_runtime::graph::GraphDef;
use godot::classes::{
    EditorImportPlugin, EditorPlugin, IEditorImportPlugin, IEditorPlugin, ProjectSettings,
    ResourceSaver,
};
use godot::global::Error;
use godot::prelude::*;

use crate::graph::AnimGraph;
use crate::report;
use crate::rig::AnimRig;

struct Format {
    class: &'static str,
    extension: &'static str,
    /// Takes a path of the file system.
    read: fn(String) -> Result<Gd<Resource>>,
}

const FORMATS: [Format; 2] = [
    Format {
        class: "AnimRig",
        extension: "animrig",
        read: |path| Ok(AnimRig::new(anim_import::load(&[path])?).upcast()),
    },
    Format {
        class: "AnimGraph",
        extension: "animgraph",
        read: |path| Ok(AnimGraph::new(&GraphDef::load(path)?).upcast()),
    },
];

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct AnimEditorPlugin {
    importers: Vec<Gd<AnimImporter>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for AnimEditorPlugin {
    fn enter_tree(&mut self) {
        for format in 0..FORMATS.len() {
            let importer = Gd::from_init_fn(|base| AnimImporter { format, base });
            self.base_mut().add_import_plugin(&importer);
            self.importers.push(importer);
        }
    }

    fn exit_tree(&mut self) {
        while let Some(importer) = self.importers.pop() {
            self.base_mut().remove_import_plugin(&importer);
        }
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorImportPlugin)]
struct AnimImporter {
    format: usize,
    base: Base<EditorImportPlugin>,
}

#[godot_api]
impl IEditorImportPlugin for AnimImporter {
    fn get_importer_name(&self) -> GString {
        GString::from(&format!("anim.{}", FORMATS[self.format].extension))
    }

    fn get_visible_name(&self) -> GString {
        FORMATS[self.format].class.into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        [GString::from(FORMATS[self.format].extension)].into()
    }

    fn get_save_extension(&self) -> GString {
        "res".into()
    }

    fn get_resource_type(&self) -> GString {
        FORMATS[self.format].class.into()
    }

    fn get_preset_count(&self) -> i32 {
        0
    }

    fn get_import_options(&self, _path: GString, _preset: i32) -> Array<AnyDictionary> {
        Array::new()
    }

    fn get_priority(&self) -> f32 {
        1.0
    }

    fn get_import_order(&self) -> i32 {
        0
    }

    fn import(
        &mut self,
        source: GString,
        save_path: GString,
        _options: VarDictionary,
        _platform_variants: Array<GString>,
        _generated_files: Array<GString>,
    ) -> Error {
        let path = ProjectSettings::singleton().globalize_path(&source).to_string();
        report((FORMATS[self.format].read)(path)).map_or(Error::ERR_PARSE_ERROR, |resource| {
            ResourceSaver::singleton().save_ex(&resource).path(&format!("{save_path}.res")).done()
        })
    }
}
