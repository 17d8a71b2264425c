//! Values as little-endian bytes, whatever their layout in memory, and the schema's fields for them.

use anim_core::schema::{Field, Type};
use glam::{Quat, Vec3};

/// A value that can be written, and read back with the same bits.
pub(crate) trait Stored: Sized {
    fn write(&self, bytes: &mut Vec<u8>);

    /// Takes one off the front of `bytes`. `None` if they run out, or are no valid value.
    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

/// A stored value that always has the same size, so that a schema can name its parts.
pub(crate) trait Declared: Stored {
    /// Appends its fields, for a value of this name at `offset`, and moves `offset` past it.
    fn declare(name: &str, offset: &mut u32, fields: &mut Vec<Field>);
}

/// For a value that is `count` numbers of one type.
macro_rules! declare_numbers {
    ($type:ty = $kind:ident * $count:literal) => {
        impl $crate::stored::Declared for $type {
            fn declare(name: &str, offset: &mut u32, fields: &mut Vec<anim_core::schema::Field>) {
                let kind = anim_core::schema::Type::$kind;
                $crate::stored::push_field(name, (kind, $count), offset, fields);
            }
        }
    };
}

/// Stores a struct as its members, in the order given.
macro_rules! stored {
    ($type:ty { $($member:ident),* $(,)? }) => {
        impl $crate::stored::Stored for $type {
            #[inline]
            fn write(&self, bytes: &mut Vec<u8>) {
                $(self.$member.write(bytes);)*
            }

            #[inline]
            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($member: $crate::stored::Stored::read(bytes)?,)* })
            }
        }
    };
}

/// [`stored!`] for state. The names are part of saved games: a member that is renamed starts afresh
/// in old ones.
macro_rules! declared {
    ($type:ty { $($member:ident),* $(,)? }) => {
        $crate::stored::stored!($type { $($member),* });

        impl $crate::stored::Declared for $type {
            fn declare(name: &str, offset: &mut u32, fields: &mut Vec<anim_core::schema::Field>) {
                $($crate::stored::declare_member(
                    |owner: &Self| &owner.$member,
                    &format!("{name}.{}", stringify!($member)),
                    offset,
                    fields,
                );)*
            }
        }
    };
}

/// Stores an enum as one byte: the place of its case in the list given, so new cases go last.
macro_rules! declared_cases {
    ($type:ty { $($case:ident),* $(,)? }) => {
        impl $crate::stored::Stored for $type {
            fn write(&self, bytes: &mut Vec<u8>) {
                bytes.push([$(Self::$case),*].iter().take_while(|&case| case != self).count() as u8);
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                [$(Self::$case),*].get(usize::from(*bytes.split_off_first()?)).copied()
            }
        }

        $crate::stored::declare_numbers!($type = U8 * 1);
    };
}

pub(crate) use {declare_numbers, declared, declared_cases, stored};

pub(crate) fn push_field(
    name: &str,
    (kind, count): (Type, u32),
    offset: &mut u32,
    fields: &mut Vec<Field>,
) {
    fields.push(Field { name: name.into(), kind, count, offset: *offset });
    *offset += kind.size() * count;
}

/// The function only gives the member's type.
pub(crate) fn declare_member<S, T: Declared>(
    _member: fn(&S) -> &T,
    name: &str,
    offset: &mut u32,
    fields: &mut Vec<Field>,
) {
    T::declare(name, offset, fields);
}

macro_rules! numbers {
    ($($type:ty = $kind:ident, $is_valid:expr;)*) => {$(
        impl Stored for $type {
            #[inline]
            fn write(&self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn read(bytes: &mut &[u8]) -> Option<Self> {
                let (own, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*own)).filter($is_valid)
            }
        }

        declare_numbers!($type = $kind * 1);
    )*};
}

numbers! {
    f32 = F32, |value| value.is_finite();
    u32 = U32, |_| true;
    u64 = U64, |_| true;
}

stored!(Vec3 { x, y, z });
declare_numbers!(Vec3 = F32 * 3);

impl Stored for Quat {
    #[inline]
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(self.to_array().map(f32::to_le_bytes).as_flattened());
    }

    #[inline]
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let Vec3 { x, y, z } = Vec3::read(bytes)?;
        Some(Self::from_xyzw(x, y, z, f32::read(bytes)?))
    }
}

declare_numbers!(Quat = F32 * 4);

impl Stored for bool {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(u8::from(*self));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        bytes.split_off_first().map(|&byte| byte != 0)
    }
}

declare_numbers!(bool = U8 * 1);

/// A flag, and then the value or, for `None`, the default.
impl<T: Stored + Default> Stored for Option<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.is_some().write(bytes);
        match self {
            Some(value) => value.write(bytes),
            None => T::default().write(bytes),
        }
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(bool::read(bytes)?.then_some(T::read(bytes)?))
    }
}

impl<T: Declared + Default> Declared for Option<T> {
    fn declare(name: &str, offset: &mut u32, fields: &mut Vec<Field>) {
        bool::declare(&format!("{name}.is_set"), offset, fields);
        T::declare(name, offset, fields);
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).write(bytes);
        self.iter().for_each(|item| item.write(bytes));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        (0..u32::read(bytes)?).map(|_| T::read(bytes)).collect()
    }
}

impl Stored for String {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).write(bytes);
        bytes.extend_from_slice(self.as_bytes());
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let length = u32::read(bytes)? as usize;
        str::from_utf8(bytes.split_off(..length)?).ok().map(Into::into)
    }
}
