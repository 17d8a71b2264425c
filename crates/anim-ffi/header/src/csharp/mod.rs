//! The C# declarations of the ABI, for bindings/unity.

mod names;
mod structs;
mod types;

use std::fmt::Write;

use cbindgen::Bindings;
use cbindgen::ir::{Constant, Documentation, Function, ItemContainer, Literal, Type, Typedef};

pub use self::structs::members;
pub use self::types::Types;
use crate::Result;

const OPENING: &str = "\
// Generated from crates/anim-ffi by `cargo run -p anim-header`; do not edit.
using System;
using System.Runtime.InteropServices;

#pragma warning disable 649, 1591 // Fields that only the library writes, or that have no comment.

namespace Anim
{
";

/// The whole file.
pub fn generate(abi: &Bindings) -> Result<String> {
    let types = Types::new(abi);
    let mut out = String::from(OPENING);
    for item in &abi.items {
        match item {
            ItemContainer::Struct(item) => structs::write(&mut out, item, abi, &types)?,
            ItemContainer::Typedef(item) => write_typedef(&mut out, item, abi, &types)?,
            ItemContainer::OpaqueItem(item) => {
                write_handle(&mut out, &item.export_name, &item.documentation, abi)?;
            }
            other => return Err(format!("no C# form for {other:?}").into()),
        }
    }
    writeln!(out, "    internal static unsafe partial class Native\n    {{")?;
    for constant in abi.constants.iter().filter(|constant| alias_of(constant).is_none()) {
        let kind = types.value(&constant.ty)?;
        let (name, value) = (&constant.export_name, literal(constant)?);
        writeln!(out, "        internal const {kind} {name} = unchecked(({kind}){value});")?;
    }
    for function in &abi.functions {
        write_function(&mut out, function, &types)?;
    }
    Ok(out + "    }\n}\n")
}

fn write_handle(out: &mut String, name: &str, doc: &Documentation, abi: &Bindings) -> Result<()> {
    let takes_it = |function: &&Function| matches!(&function.args[..], [only] if types::pointee(&only.ty) == Some(name));
    let mut functions = abi.functions.iter().filter(takes_it).map(|function| function.path.name());
    let release = functions.find(|function| function.ends_with("_release"));
    let release = release.ok_or_else(|| format!("{name} has no _release function"))?;
    write_summary(out, "    ", doc)?;
    Ok(writeln!(
        out,
        "    public sealed partial class {name} : AnimHandle
    {{
        internal {name}(IntPtr owned) : base(owned) {{ }}
        protected override bool ReleaseHandle() {{ Native.{release}(handle); return true; }}
    }}\n"
    )?)
}

/// A callback becomes a delegate, and a number an enum with the constants of its type.
fn write_typedef(out: &mut String, item: &Typedef, abi: &Bindings, types: &Types) -> Result<()> {
    let name = item.export_name.as_str();
    if let Type::FuncPtr { ret, args, .. } = &item.aliased {
        let args = args.iter().enumerate().map(|(index, (name, ty))| {
            let name = name.clone().unwrap_or_else(|| format!("argument{index}"));
            Ok(format!("{} @{}", types.value(ty)?, names::camel(&name)))
        });
        let (ret, args) = (types.value(ret)?, args.collect::<Result<Vec<_>>>()?.join(", "));
        writeln!(out, "    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]")?;
        return Ok(writeln!(out, "    internal unsafe delegate {ret} {name}({args});\n")?);
    }
    let constants: Vec<_> = abi.constants.iter().filter(|c| alias_of(c) == Some(name)).collect();
    let c_names: Vec<_> = constants.iter().map(|constant| constant.export_name.as_str()).collect();
    write_summary(out, "    ", &item.documentation)?;
    if item.documentation.doc_comment.concat().contains("as bits") {
        writeln!(out, "    [Flags]")?;
    }
    writeln!(out, "    public enum {name} : {}\n    {{", types.unsigned(&item.aliased)?)?;
    for (constant, member) in constants.iter().zip(names::enum_members(&c_names)) {
        write_summary(out, "        ", &constant.documentation)?;
        writeln!(out, "        {member} = {},", literal(constant)?)?;
    }
    Ok(writeln!(out, "    }}\n")?)
}

fn write_function(out: &mut String, function: &Function, types: &Types) -> Result<()> {
    let name = function.path.name();
    // A handle that is being released can no longer be marshalled.
    let is_raw = name.ends_with("_release") || name.ends_with("_retain");
    let args = function.args.iter().map(|arg| {
        let kind = if is_raw { types.value(&arg.ty) } else { types.argument(&arg.ty) }?;
        Ok(format!("{kind} @{}", names::camel(arg.name.as_deref().unwrap_or("unnamed"))))
    });
    let (ret, args) = (types.value(&function.ret)?, args.collect::<Result<Vec<_>>>()?.join(", "));
    writeln!(out, "\n        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]")?;
    Ok(writeln!(out, "        internal static extern {ret} {name}({args});")?)
}

fn write_summary(out: &mut String, indent: &str, doc: &Documentation) -> Result<()> {
    if doc.doc_comment.is_empty() {
        return Ok(());
    }
    let text = doc.doc_comment.concat().replace('&', "&amp;").replace('<', "&lt;");
    Ok(writeln!(out, "{indent}/// <summary>{}</summary>", text.trim())?)
}

fn alias_of(constant: &Constant) -> Option<&str> {
    match &constant.ty {
        Type::Path(path) => Some(path.export_name()),
        _ => None,
    }
}

fn literal(constant: &Constant) -> Result<String> {
    fn text(value: &Literal) -> Option<String> {
        match value {
            Literal::Expr(number) => Some(number.clone()),
            Literal::BinOp { left, op, right } => {
                Some(format!("({} {op} {})", text(left)?, text(right)?))
            }
            _ => None,
        }
    }
    Ok(text(&constant.value).ok_or_else(|| format!("{} is no number", constant.export_name))?)
}
