//! Tests that need a crowd.

mod bedrock;
mod lod;
