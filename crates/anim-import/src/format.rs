//! The one list of formats.

use anim_core::source::SourceRig;
use anim_core::{Result, Rig, ensure, error};

use crate::File;

/// What a file of some format holds, and the function that reads it.
#[derive(Clone, Copy)]
pub(crate) enum Reader {
    /// A skeleton, with any skins, meshes and clips.
    Rig(fn(&File) -> Result<SourceRig>),
    /// Clips alone, which it adds to the rig of an earlier file.
    Clips(fn(&File, &mut SourceRig) -> Result<()>),
    /// A rig that is already compiled.
    Baked(fn(&[u8]) -> Result<Rig>),
}

pub(crate) struct Format {
    /// How the names of such files end, in lower case.
    pub suffixes: &'static [&'static str],
    /// Whether the content is surely of this format. It counts for more than the name.
    pub recognises: fn(&File) -> bool,
    pub reader: Reader,
    /// Whether the only clip of a later file takes the file's name, as exporters give all such
    /// clips the same one.
    pub lends_name: bool,
}

pub(crate) const BINARY_FBX: &[u8] = b"Kaydara FBX Binary";

const FORMATS: &[Format] = &[
    Format {
        suffixes: &[],
        recognises: |file| file.built_in().is_some(),
        reader: Reader::Rig(|file| Ok(file.built_in().expect("it was recognised")())),
        lends_name: false,
    },
    Format {
        suffixes: &[".gltf", ".glb", ".vrm", ".vrma"],
        recognises: crate::gltf::recognises,
        reader: Reader::Rig(crate::gltf::read),
        lends_name: false,
    },
    Format {
        suffixes: &[".geo.json"],
        recognises: crate::bedrock::is_model,
        reader: Reader::Rig(crate::bedrock::read_model),
        lends_name: false,
    },
    Format {
        suffixes: &[".animation.json"],
        recognises: crate::bedrock::is_animation,
        reader: Reader::Clips(crate::bedrock::add_clips),
        lends_name: false,
    },
    Format {
        suffixes: &[".anim"],
        recognises: |file| anim_core::is_baked(file.bytes()),
        reader: Reader::Baked(Rig::from_baked),
        lends_name: false,
    },
    Format {
        suffixes: &[".fbx"],
        recognises: |file| {
            file.bytes().starts_with(BINARY_FBX) || file.opening().starts_with("; FBX")
        },
        #[cfg(feature = "fbx")]
        reader: Reader::Rig(crate::fbx::read),
        #[cfg(not(feature = "fbx"))]
        reader: Reader::Rig(|_| Err(error!(BadData, "this build lacks the `fbx` feature"))),
        lends_name: true,
    },
    Format {
        suffixes: &[".bvh"],
        recognises: crate::bvh::recognises,
        reader: Reader::Rig(crate::bvh::read),
        lends_name: true,
    },
];

impl Format {
    pub fn of(file: &File) -> Result<&'static Self> {
        ensure!(
            !file.bytes().is_empty() || file.built_in().is_some(),
            BadData,
            "the file is empty"
        );
        ensure!(
            !file.bytes().starts_with(b"version https://git-lfs"),
            BadData,
            "it is a Git LFS pointer, not the file itself; run `git lfs pull`"
        );
        let is_named = |format: &&Self| format.suffixes.iter().any(|s| file.name_ends_with(s));
        let by_content = FORMATS.iter().find(|format| (format.recognises)(file));
        by_content.or_else(|| FORMATS.iter().find(is_named)).ok_or_else(|| {
            let known: Vec<&str> = FORMATS.iter().flat_map(|f| f.suffixes).copied().collect();
            error!(BadData, "its format is none of those that can be read: {}", known.join(", "))
        })
    }
}
