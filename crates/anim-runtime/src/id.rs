//! A character's id.

/// A slot and its generation. It is refused once its character is despawned. Zero is never an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct CharacterId(pub u64);

impl CharacterId {
    #[inline]
    pub(crate) fn new(slot: usize, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | slot as u64)
    }

    /// The character's row in every output buffer, for as long as it lives: the low 32 bits.
    #[inline]
    pub fn slot(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    pub(crate) fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }
}
