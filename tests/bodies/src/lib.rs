//! Equivalent humanoids for tests: the mannequin and its motion, as other tools would have exported
//! them. What the library does with one should come out the same in the world for all of them. It is
//! no part of the product.
//!
//! ```
//! use anim_bodies::{REFERENCE, Variant};
//!
//! let variant = Variant::random(7);
//! let hand = REFERENCE.skeleton.find_joint("hand.L")?;
//! assert_eq!(Some(variant.rig.body()?.arms[0].end), variant.joint(hand), "{:?}", variant.recipe);
//! # Ok::<(), anim_core::Error>(())
//! ```
#![forbid(unsafe_code)]

mod names;
mod nodes;
mod recipe;
mod reference;
mod variant;

pub use self::recipe::{Armature, Axes, Helpers, Names, Recipe, Rest};
pub use self::reference::REFERENCE;
pub use self::variant::Variant;
