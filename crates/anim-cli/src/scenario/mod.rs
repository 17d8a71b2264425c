//! Scenarios: small, repeatable runs of one character.

mod ground;

pub use self::ground::Ground;
