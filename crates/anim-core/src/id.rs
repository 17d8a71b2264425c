//! Indices that cannot be mixed up.

/// Declares an index type over `u32`.
#[doc(hidden)]
#[macro_export]
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// The id at this position of its list.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The position in its list.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_type! {
    /// A joint of a skeleton, in depth-first pre-order: a parent comes before its children.
    JointId
}

index_type! {
    /// A morph target of a skeleton.
    MorphId
}

index_type! {
    /// A clip of a rig, in the order of its files.
    ClipId
}

index_type! {
    /// A socket of a rig, in the order in which they were added.
    SocketId
}
