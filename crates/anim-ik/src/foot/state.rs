//! What a character remembers between updates, as floats. All zeros is a new character.
//!
//! The first floats are [`Gate`], then comes one [`BodyState`], then a [`LegState`] for each leg.

use anim_core::fields;
use anim_core::schema::{Field, Type};
use bytemuck::{Pod, Zeroable};

use crate::geometry::{Basis, Real, Vector};

/// A value that is stored as a run of numbers.
pub(super) trait Packed<T>: Sized {
    const LEN: usize;
    fn unpack(numbers: &[T]) -> Self;
    fn pack(&self, numbers: &mut [T]);

    /// Names each number, of a value that starts at float `at`. The names are part of saved games.
    fn declare(name: &str, at: usize, fields: &mut Vec<Field>) {
        fields.push(Field { name: name.into(), kind: Type::F32, count: 1, offset: 4 * at as u32 });
    }
}

impl<T: Real> Packed<T> for T {
    const LEN: usize = 1;

    #[inline(always)]
    fn unpack(numbers: &[T]) -> Self {
        numbers[0]
    }

    #[inline(always)]
    fn pack(&self, numbers: &mut [T]) {
        numbers[0] = *self;
    }
}

macro_rules! packed {
    ($name:ident { $($field:ident: $kind:ty),* }) => {
        impl<T: Real> Packed<T> for $name<T> {
            const LEN: usize = 0 $(+ <$kind as Packed<T>>::LEN)*;

            #[inline(always)]
            fn unpack(numbers: &[T]) -> Self {
                let mut _at = 0;
                $(
                    let $field = <$kind as Packed<T>>::unpack(&numbers[_at..]);
                    _at += <$kind as Packed<T>>::LEN;
                )*
                Self { $($field),* }
            }

            #[inline(always)]
            fn pack(&self, numbers: &mut [T]) {
                let mut _at = 0;
                $(
                    self.$field.pack(&mut numbers[_at..]);
                    _at += <$kind as Packed<T>>::LEN;
                )*
            }

            fn declare(name: &str, mut _at: usize, fields: &mut Vec<Field>) {
                let dot = if name.is_empty() { "" } else { "." };
                $(
                    let member = [name, dot, stringify!($field)].concat();
                    <$kind as Packed<T>>::declare(&member, _at, fields);
                    _at += <$kind as Packed<T>>::LEN;
                )*
            }
        }
    };
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) struct $name<T> {
            $($(#[$note])* pub $field: $kind,)*
        }
        packed!($name { $($field: $kind),* });
    )*};
}

packed!(Vector { x: T, y: T, z: T });

packed! {
    /// A world matrix.
    struct Placement {
        x: Vector<T>,
        y: Vector<T>,
        z: Vector<T>,
        origin: Vector<T>,
    }

    struct BodyState {
        world: Placement<T>,
        /// Updates since it appeared or was teleported, up to 2.
        age: T,
        /// 1 if the next rays go ahead of the toes, 0 if under the ankles.
        phase: T,
        /// How far the pelvis is sunk; below zero just after a stair down.
        drop: T,
        /// 1 if the character rose or fell steeply in the last update.
        was_steep: T,
    }

    /// The ground where a ray met it. A zero normal means that none did.
    struct Probe {
        point: Vector<T>,
        normal: Vector<T>,
    }

    /// In the model space of the last update.
    struct LegState {
        /// As animated.
        ankle: Vector<T>,
        /// As animated, but tilted.
        ball: Vector<T>,
        /// How far the lock holds the foot from its animated place.
        held: Vector<T>,
        /// 1 while it is planted.
        planted: T,
        under: Probe<T>,
        ahead: Probe<T>,
        /// Of the ground.
        velocity: Vector<T>,
        /// The level part of the foot's up axis.
        lean: Vector<T>,
        /// The last rise that the ground called for, which is kept while the leg lets go.
        wanted: T,
        /// The rise that is applied.
        rise: T,
        /// The leg's own gate, in 0..=1.
        engaged: T,
    }
}

impl<T: Real> Placement<T> {
    #[inline(always)]
    pub fn basis(&self) -> Basis<T> {
        Basis([self.x, self.y, self.z])
    }
}

/// The part of the state that decides whether a character is worked on at all.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Gate {
    /// 1 after the first update.
    pub has_started: f32,
    /// The animation weight, ramped.
    pub weight: f32,
    /// Above 0 while a foot or the pelvis is still away from the animation.
    pub remainder: f32,
}
fields!(Gate { has_started, weight, remainder });

pub(super) const GATE_LEN: usize = size_of::<Gate>() / size_of::<f32>();
/// Whole rows of eight, which move to and from lanes by transposing.
pub(super) const BODY_LEN: usize = <BodyState<f32> as Packed<f32>>::LEN.next_multiple_of(8);
pub(super) const LEG_LEN: usize = <LegState<f32> as Packed<f32>>::LEN.next_multiple_of(8);

impl Gate {
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.weight > 0.0 || self.remainder > 0.0
    }

    #[inline]
    pub fn weight_of(state: &[f32]) -> f32 {
        bytemuck::from_bytes::<Self>(bytemuck::cast_slice(&state[..GATE_LEN])).weight
    }

    #[inline]
    pub fn of(state: &mut [f32]) -> &mut Self {
        bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(&mut state[..GATE_LEN]))
    }
}
