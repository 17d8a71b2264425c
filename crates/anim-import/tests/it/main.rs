//! Tests of the importers through their public API.

mod baked_corpus;
mod bedrock;
mod bedrock_corpus;
#[cfg(feature = "fbx")]
mod fbx_corpus;
mod gltf_corpus;
mod mannequin;
mod matching;
mod retarget;
