//! Tests of the importers through their public API.

mod gltf_corpus;
mod mannequin;
mod matching;
mod retarget;
