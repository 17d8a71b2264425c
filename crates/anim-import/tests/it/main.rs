//! Tests of the importers through their public API.

mod baked_corpus;
mod bedrock;
mod bedrock_corpus;
mod binding;
mod bounds_corpus;
mod bvh;
mod damaged;
mod encodings;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(feature = "fbx")]
mod fbx_corpus;
mod gltf;
mod gltf_corpus;
mod gltf_file;
mod mannequin;
mod matching;
mod posing;
mod retarget;
mod settings;
mod surfaces;
mod vrm;
