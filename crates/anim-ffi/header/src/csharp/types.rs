//! C types as C# spells them.

use std::collections::HashSet;

use cbindgen::Bindings;
use cbindgen::ir::{ItemContainer, PrimitiveType, Type};

use crate::Result;

/// The ABI's named types that C# does not pass as they are.
pub struct Types {
    handles: HashSet<String>,
    callbacks: HashSet<String>,
    /// Structs with a pointer in them, at any depth.
    pointing: HashSet<String>,
}

impl Types {
    /// Sorts the ABI's types.
    pub fn new(abi: &Bindings) -> Self {
        let mut types =
            Self { handles: HashSet::new(), callbacks: HashSet::new(), pointing: HashSet::new() };
        // Each item comes after those that it holds.
        for item in &abi.items {
            match item {
                ItemContainer::OpaqueItem(item) => types.handles.insert(item.export_name.clone()),
                ItemContainer::Typedef(item) if matches!(item.aliased, Type::FuncPtr { .. }) => {
                    types.callbacks.insert(item.export_name.clone())
                }
                ItemContainer::Struct(item) if item.fields.iter().any(|f| types.points(&f.ty)) => {
                    types.pointing.insert(item.export_name.clone())
                }
                _ => false,
            };
        }
        types
    }

    /// Whether a value holds an address, which safe code must not see.
    pub fn points(&self, ty: &Type) -> bool {
        match ty {
            Type::Ptr { .. } | Type::FuncPtr { .. } => true,
            Type::Path(path) => {
                [&self.callbacks, &self.pointing].iter().any(|set| set.contains(path.export_name()))
            }
            Type::Array(element, _) => self.points(element),
            Type::Primitive(_) => false,
        }
    }

    /// The blittable form. Counts and indices are `int`, as in the rest of C#, so ANIM_NONE is -1.
    pub fn value(&self, ty: &Type) -> Result<String> {
        Ok(match ty {
            _ if self.handle(ty).is_some() => "IntPtr".to_owned(),
            Type::Ptr { ty, .. } => self.value(ty)? + "*",
            Type::Path(path) if !self.callbacks.contains(path.export_name()) => {
                path.export_name().to_owned()
            }
            Type::Path(_) | Type::FuncPtr { .. } => "IntPtr".to_owned(),
            _ => self.unsigned(ty)?.replace("nuint", "nint").replace("uint", "int"),
        })
    }

    /// Like [`Self::value`], but the runtime keeps a handle alive, and text pinned, for the call.
    pub fn argument(&self, ty: &Type) -> Result<String> {
        match (self.handle(ty), ty) {
            (Some(handle), _) => Ok(handle.to_owned()),
            (_, Type::Ptr { ty, is_const: true, .. })
                if **ty == Type::Primitive(PrimitiveType::Char) =>
            {
                Ok("byte[]".to_owned())
            }
            _ => self.value(ty),
        }
    }

    /// A number with the sign that it has in C.
    pub fn unsigned(&self, ty: &Type) -> Result<&'static str> {
        let Type::Primitive(primitive) = ty else {
            return Err(format!("no C# form for {ty:?}").into());
        };
        Ok(match primitive.to_repr_rust() {
            "c_void" => "void",
            "bool" | "c_char" | "u8" => "byte",
            "i8" => "sbyte",
            "u16" => "ushort",
            "i16" => "short",
            "u32" => "uint",
            "i32" => "int",
            "u64" => "ulong",
            "i64" => "long",
            "usize" => "nuint",
            "isize" => "nint",
            "f32" => "float",
            "f64" => "double",
            other => return Err(format!("no C# form for {other}").into()),
        })
    }

    fn handle<'a>(&self, ty: &'a Type) -> Option<&'a str> {
        pointee(ty).filter(|name| self.handles.contains(*name))
    }
}

/// The named type that a pointer points to.
pub fn pointee(ty: &Type) -> Option<&str> {
    let Type::Ptr { ty, .. } = ty else { return None };
    let Type::Path(path) = &**ty else { return None };
    Some(path.export_name())
}
