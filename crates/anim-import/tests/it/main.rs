//! Tests of the importers through their public API.

mod mannequin;
mod matching;
mod retarget;
