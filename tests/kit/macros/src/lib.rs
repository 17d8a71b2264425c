//! The attribute that `anim-testkit` offers, which needs a crate of its own.
#![forbid(unsafe_code)]

use proc_macro::TokenStream;

/// In place of `#[test]`, for a test of real files. Without `ANIM_ASSETS` it counts as ignored, not
/// as passed. Cargo builds the tests again when that variable changes.
#[proc_macro_attribute]
pub fn corpus_test(_: TokenStream, function: TokenStream) -> TokenStream {
    let attributes = match option_env!("ANIM_ASSETS") {
        Some(_) => "#[test]",
        None => "#[test] #[ignore = \"ANIM_ASSETS is not set\"]",
    };
    attributes.parse::<TokenStream>().into_iter().chain([function]).collect()
}
