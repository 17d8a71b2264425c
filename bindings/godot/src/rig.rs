//! The `AnimRig` resource.

use std::sync::Arc;

use anim_core::{BakeOptions, Result, Rig, error};
use anim_import::File;
use godot::classes::{AnimationLibrary, FileAccess, Skeleton3D};
use godot::prelude::*;

use crate::{from_skeleton, report};

/// A skeleton with its skins and clips.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct AnimRig {
    /// The baked file, which is all that Godot saves.
    #[var(get = get_data, set = set_data, usage_flags = [STORAGE])]
    data: PhantomVar<PackedByteArray>,
    rig: Option<Arc<Rig>>,
    base: Base<Resource>,
}

#[godot_api]
impl AnimRig {
    /// Loads source or baked files. The first gives the skeleton, and the others add clips.
    #[func]
    fn from_files(paths: PackedStringArray) -> Option<Gd<Self>> {
        report(Self::load(paths.as_slice()))
    }

    /// The skeleton's bones, with each animation of the library as a clip.
    #[func]
    fn from_skeleton(skeleton: Gd<Skeleton3D>, library: Gd<AnimationLibrary>) -> Option<Gd<Self>> {
        report(from_skeleton::build(&skeleton, &library)).map(Self::new)
    }

    /// The built-in humanoid, with its mesh.
    #[func]
    fn mannequin() -> Gd<Self> {
        Self::new(anim_import::mannequin())
    }

    /// A rig like this one that also has the named clips of another humanoid.
    #[func]
    fn with_retargeted(&self, source: Gd<Self>, clips: PackedStringArray) -> Option<Gd<Self>> {
        report(self.retarget(&source.bind(), clips.as_slice())).map(Self::new)
    }

    /// In the rig's order, parents first.
    #[func]
    fn get_joint_names(&self) -> PackedStringArray {
        let joints = self.rig.iter().flat_map(|rig| rig.skeleton().joints());
        joints.map(|joint| GString::from(&joint.name)).collect()
    }

    #[func]
    fn get_clip_names(&self) -> PackedStringArray {
        self.rig.iter().flat_map(|rig| rig.clips()).map(|clip| GString::from(clip.name())).collect()
    }

    /// What loading skipped or approximated.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        self.rig.iter().flat_map(|rig| rig.warnings()).map(GString::from).collect()
    }

    #[func]
    fn get_data(&self) -> PackedByteArray {
        let mut options = BakeOptions::default();
        options.meshes = true;
        self.rig.as_ref().map(|rig| rig.bake(&options).bytes().into()).unwrap_or_default()
    }

    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        if data.is_empty() {
            self.rig = None;
        } else if let Some(rig) = report(Rig::from_baked(data.as_slice())) {
            self.rig = Some(Arc::new(rig));
        }
    }
}

impl AnimRig {
    fn load(paths: &[GString]) -> Result<Gd<Self>> {
        let file = |path: &GString| Ok(File::from_memory(path.to_string(), read(path)?.to_vec()));
        let files = paths.iter().map(file).collect::<Result<Vec<_>>>()?;
        anim_import::load_files(&files).map(Self::new)
    }

    fn retarget(&self, source: &Self, clips: &[GString]) -> Result<Rig> {
        let source = source.rig()?;
        let clips = clips.iter().map(|name| source.find_clip(&name.to_string()));
        Rig::clone(self.rig()?).with_retargeted(source, &clips.collect::<Result<Vec<_>>>()?, true)
    }

    pub fn rig(&self) -> Result<&Arc<Rig>> {
        self.rig.as_ref().ok_or_else(|| error!(InvalidArgument, "the AnimRig is empty"))
    }

    pub fn new(rig: Rig) -> Gd<Self> {
        let rig = Some(Arc::new(rig));
        Gd::from_init_fn(|base| Self { data: PhantomVar::default(), rig, base })
    }
}

/// Through Godot, since `res://` may lie inside a pack.
fn read(path: &GString) -> Result<PackedByteArray> {
    let bytes = FileAccess::get_file_as_bytes(path);
    match FileAccess::get_open_error() {
        godot::global::Error::OK => Ok(bytes),
        failure => Err(error!(Io, "{path}: cannot be read: {failure:?}")),
    }
}
