//! What each byte of a character's state means. Saves, reloads and moves between crowds all go
//! from one [`Schema`] to another through a [`Transfer`], which matches records and fields by name.
//!
//! State is plain little-endian bytes, and buffers that lie apart from them. A schema lists
//! [`Record`]s, each under the path of its owner, such as a node's id or a leg's foot. Bytes that no
//! field names are caches: a transfer leaves them as the target has them.
//!
//! ```
//! use anim_core::schema::{Record, Schema, Size, Transfer};
//!
//! #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
//! #[repr(C)]
//! struct Leg {
//!     lock: f32,
//!     height: f32,
//! }
//! anim_core::fields!(Leg { lock, height });
//!
//! let schema = |feet: [&str; 2]| {
//!     let legs = [0, 1].map(|leg| Record::new("leg", feet[leg]).with::<Leg>("", 8 * leg as u32));
//!     Schema::new(Size::bytes(16), legs.into())
//! };
//! let (old, new) = (schema(["left", "right"]), schema(["right", "peg"]));
//! let (before, mut after) = ([1.0_f32, 2.0, 3.0, 4.0], [0.0_f32; 4]);
//! let mut transfer = Transfer::new(&old, &new);
//! transfer.apply(bytemuck::bytes_of(&before), bytemuck::bytes_of_mut(&mut after), |_, _| {});
//! assert_eq!(after, [3.0, 4.0, 0.0, 0.0]);
//! assert_eq!(transfer.dropped().collect::<Vec<_>>(), ["leg \"left\""]);
//! ```

mod fields;
mod poses;
mod stored;
mod transfer;

pub use self::fields::{Fields, declare_member};
pub use self::poses::PoseTransfer;
pub use self::stored::{read_skeleton, write_skeleton};
pub use self::transfer::Transfer;

/// An amount of state, or a place in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Of plain state.
    pub bytes: u32,
    /// Parts that lie apart, such as a frozen pose.
    pub buffers: u32,
}

impl Size {
    /// Plain state alone.
    pub const fn bytes(bytes: u32) -> Self {
        Self { bytes, buffers: 0 }
    }

    /// The sum, which saturates.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_add(other.bytes),
            buffers: self.buffers.saturating_add(other.buffers),
        }
    }

    /// Whether it is no more than `room` in either respect.
    pub fn fits(self, room: Self) -> bool {
        self.bytes <= room.bytes && self.buffers <= room.buffers
    }
}

/// What a field holds. A transfer converts between the types of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    F64,
    F32,
    U64,
    U32,
    U8,
    /// An `f64` that stands for a name in one of the schema's `choices`, counted from 1; 0 is none.
    /// It becomes 0 if the name is gone.
    Choice(u32),
    /// The same, counted from 0. If the name is gone, its whole record starts afresh.
    Index(u32),
    /// One of the character's buffers. Its offset counts buffers.
    Buffer,
}

impl Type {
    /// The bytes of one value.
    pub const fn size(self) -> u32 {
        match self {
            Self::F64 | Self::U64 | Self::Choice(_) | Self::Index(_) => 8,
            Self::F32 | Self::U32 => 4,
            Self::U8 => 1,
            Self::Buffer => 0,
        }
    }
}

/// One named value, or several in a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub kind: Type,
    pub count: u32,
    /// From the start of its record's group.
    pub offset: u32,
}

/// The state of one owner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// What the owner is, in words that a report can show: `clip`, `leg`.
    pub kind: String,
    /// Which one it is.
    pub path: String,
    pub fields: Vec<Field>,
    /// If it holds one of several groups.
    pub banks: Option<Banks>,
}

impl Record {
    /// With no fields.
    pub fn new(kind: impl Into<String>, path: impl Into<String>) -> Self {
        Self { kind: kind.into(), path: path.into(), fields: Vec::new(), banks: None }
    }

    /// Adds the fields of a `T` that lies at `offset`, under a name that may be empty for a struct.
    #[must_use]
    pub fn with<T: Fields>(mut self, name: &str, offset: u32) -> Self {
        T::declare(name, offset, &mut self.fields);
        self
    }

    /// Adds one field.
    #[must_use]
    pub fn with_field(mut self, name: &str, kind: Type, count: u32, offset: u32) -> Self {
        self.fields.push(Field { name: name.to_owned(), kind, count, offset });
        self
    }

    /// The field of this name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Makes the `f64` fields whose names end so stand for names.
    #[must_use]
    pub fn retyped(mut self, ending: &str, kind: Type) -> Self {
        let named = self.fields.iter_mut().filter(|field| field.name.ends_with(ending));
        named.filter(|field| field.kind == Type::F64).for_each(|field| field.kind = kind);
        self
    }
}

/// Room for the state that plays and the one that fades out. Bank 0 starts at `start` and bank 1
/// ends at `end`, so the room is only that of the two largest states that can play at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Banks {
    /// The list of `choices` that names the cases.
    pub names: u32,
    /// Each case's group.
    pub cases: Vec<u32>,
    /// The case that a fresh record starts in, in bank 0.
    pub initial: u32,
    /// The offset of two `f64`: each bank's case, counted from 1.
    pub selectors: u32,
    /// The offset of an `f64` that is 0 while bank 0 plays.
    pub current: u32,
    /// The offset of an `f64` that is 1 while the other bank fades out.
    pub fade: u32,
    pub start: Size,
    pub end: Size,
}

/// Records that lie together: all at the top, or those of one case of a [`Banks`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    pub size: Size,
    pub records: Vec<Record>,
}

/// The layout of one kind of state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema {
    /// The top one is first, and each comes before its cases.
    pub groups: Vec<Group>,
    /// Lists of names.
    pub choices: Vec<Vec<String>>,
    /// Tells apart owners whose records are the same, but whose caches are not valid for each other.
    pub tag: u64,
}

impl Schema {
    /// With one group.
    pub fn new(size: Size, records: Vec<Record>) -> Self {
        Self { groups: vec![Group { size, records }], choices: Vec::new(), tag: 0 }
    }

    /// Of one character's state.
    pub fn size(&self) -> Size {
        self.groups[0].size
    }

    /// Adds a list of names, and gives its index for a [`Type::Choice`] or a [`Type::Index`].
    pub fn add_choices(&mut self, names: impl IntoIterator<Item = impl Into<String>>) -> u32 {
        self.choices.push(names.into_iter().map(Into::into).collect());
        self.choices.len() as u32 - 1
    }
}

#[cfg(target_endian = "big")]
compile_error!("a character's state is stored as it lies in memory, which must be little-endian");
