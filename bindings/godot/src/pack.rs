//! The `AnimPack` resource.

use anim_core::{ClipPack, Result, Rig};
use godot::prelude::*;

use crate::rig::AnimRig;
use crate::{report, strings};

/// Clips that a running crowd can add and drop.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct AnimPack {
    /// The baked file.
    #[var(usage_flags = [STORAGE])]
    data: PackedByteArray,
    base: Base<Resource>,
}

#[godot_api]
impl AnimPack {
    /// A pack of a rig's clips: the named ones or, with none, all.
    #[func]
    fn from_rig(name: GString, rig: Gd<AnimRig>, clips: PackedStringArray) -> Option<Gd<Self>> {
        let pack = rig.bind().rig().and_then(|rig| {
            if clips.is_empty() {
                return ClipPack::new(name.to_string(), rig, rig.clips().to_vec());
            }
            let clips: Result<Vec<_>> =
                strings(&clips).iter().map(|it| rig.find_clip(it)).collect();
            ClipPack::from_rig(name.to_string(), rig, &clips?)
        });
        report(pack).map(|pack| Self::new(pack.bake().bytes().into()))
    }
}

impl AnimPack {
    pub fn new(data: PackedByteArray) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { data, base })
    }

    pub fn open(&self, rig: &Rig) -> Result<ClipPack> {
        ClipPack::from_baked(self.data.as_slice(), rig)
    }
}
