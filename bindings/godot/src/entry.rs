//! The symbol that anim.gdextension names.

use godot::prelude::*;

struct Extension;

#[gdextension(entry_symbol = anim_godot_init)]
// SAFETY: the trait asks that scripts and other extensions use our objects soundly.
unsafe impl ExtensionLibrary for Extension {}
