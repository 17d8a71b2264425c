//! Lists the fields of a struct of plain numbers.

use glam::{DVec2, DVec3, Quat, Vec2, Vec3};

use super::{Field, Type};

/// A number, an array, or a struct for which [`fields!`](crate::fields) was called.
pub trait Fields {
    /// If it is only numbers of one type: that, and how many.
    const NUMBERS: Option<(Type, u32)> = None;

    /// Appends its fields, for a value of this name at this offset.
    fn declare(name: &str, offset: u32, fields: &mut Vec<Field>) {
        let numbers = Self::NUMBERS.into_iter();
        fields.extend(numbers.map(|(kind, count)| Field {
            name: name.into(),
            kind,
            count,
            offset,
        }));
    }
}

macro_rules! numbers {
    ($($type:ty = $kind:ident * $count:literal,)*) => {$(
        impl Fields for $type {
            const NUMBERS: Option<(Type, u32)> = Some((Type::$kind, $count));
        }
    )*};
}

numbers! {
    f64 = F64 * 1,
    f32 = F32 * 1,
    u64 = U64 * 1,
    u32 = U32 * 1,
    u8 = U8 * 1,
    Vec2 = F32 * 2,
    Vec3 = F32 * 3,
    Quat = F32 * 4,
    DVec2 = F64 * 2,
    DVec3 = F64 * 3,
}

impl<T: Fields, const N: usize> Fields for [T; N] {
    const NUMBERS: Option<(Type, u32)> = match T::NUMBERS {
        Some((kind, count)) => Some((kind, count * N as u32)),
        None => None,
    };

    fn declare(name: &str, offset: u32, fields: &mut Vec<Field>) {
        match Self::NUMBERS {
            Some((kind, count)) => fields.push(Field { name: name.into(), kind, count, offset }),
            None => (0..N).for_each(|index| {
                let offset = offset + (index * size_of::<T>()) as u32;
                T::declare(&format!("{name}[{index}]"), offset, fields);
            }),
        }
    }
}

/// For [`fields!`](crate::fields). The function only gives the member's type.
pub fn declare_member<S, T: Fields>(
    _member: fn(&S) -> &T,
    [owner, member]: [&str; 2],
    offset: u32,
    fields: &mut Vec<Field>,
) {
    let dot = if owner.is_empty() { "" } else { "." };
    T::declare(&[owner, dot, member].concat(), offset, fields);
}

/// Implements [`Fields`] for a `#[repr(C)]` struct. The names are part of saved games: a member that
/// is renamed starts afresh in old ones. Leave out caches and padding.
#[doc(hidden)]
#[macro_export]
macro_rules! fields {
    ($type:ty { $($member:ident),* $(,)? }) => {
        impl $crate::schema::Fields for $type {
            fn declare(name: &str, offset: u32, fields: &mut Vec<$crate::schema::Field>) {
                $($crate::schema::declare_member(
                    |owner: &Self| &owner.$member,
                    [name, stringify!($member)],
                    offset + std::mem::offset_of!(Self, $member) as u32,
                    fields,
                );)*
            }
        }
    };
}
