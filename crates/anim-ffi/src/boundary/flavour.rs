//! What the shipping flavour leaves out. It exports every function, so that a host links with any.

/// The `Result` of `$body`, or in the shipping flavour an error that says what it lacks.
macro_rules! unless_shipping {
    ($lacking:literal, $body:expr) => {{
        #[cfg(not(shipping))]
        let result = $body;
        #[cfg(shipping)]
        let result: anim_core::Result<_> =
            Err(anim_core::error!(NotFound, "the shipping flavour has no {}", $lacking));
        result
    }};
}
