//! Three programs, in Rust, C and C#, that each print the size of every struct of the ABI and the
//! offset and size of every field, as their own compiler sees them. The outputs must be equal.

use std::fmt::Write;

use cbindgen::Bindings;
use cbindgen::ir::ItemContainer;

use crate::Result;
use crate::csharp::{Types, members};

/// File names and their contents.
pub fn generate(abi: &Bindings) -> Result<[(&'static str, String); 3]> {
    let types = Types::new(abi);
    let mut rust = String::from(
        "fn show<S, F>(name: &str, whole: &S, part: &F) {\n\
         let offset = part as *const F as usize - whole as *const S as usize;\n\
         println!(\"{name} {offset} {}\", size_of::<F>()); }\n\
         fn main() {\n",
    );
    let mut c = String::from(
        "#include <stdio.h>\n#include \"anim.h\"\n\
         #define SHOW(name, part) \
         printf(\"%s %td %zu\\n\", name, (char *)&part - (char *)&s, sizeof part);\n\
         int main(void) {\n",
    );
    let mut csharp = String::from(
        "using System;\nnamespace Anim { static unsafe class Layouts {\n\
         static void Show(string name, void* whole, void* part, int size) => \
         System.Console.WriteLine($\"{name} {(byte*)part - (byte*)whole} {size}\");\n\
         internal static void Print() {\n",
    );
    for item in &abi.items {
        let ItemContainer::Struct(item) = item else { continue };
        let name = &item.export_name;
        writeln!(rust, "let s: anim::{name} = unsafe {{ std::mem::zeroed() }};")?;
        writeln!(rust, "show(\"{name}\", &s, &s);")?;
        writeln!(c, "{{ {name} s; SHOW(\"{name}\", s)")?;
        writeln!(csharp, "{{ {name} s; Show(\"{name}\", &s, &s, sizeof({name}));")?;
        for member in members(item, abi, &types)? {
            let element = member.element.map(|index| format!("[{index}]")).unwrap_or_default();
            let part = format!("{}{element}", member.field.name);
            let (field, kind) = (&member.name, &member.kind);
            writeln!(rust, "show(\"{name}.{part}\", &s, &s.r#{part});")?;
            writeln!(c, "SHOW(\"{name}.{part}\", s.{part})")?;
            writeln!(csharp, "Show(\"{name}.{part}\", &s, &s.{field}, sizeof({kind}));")?;
        }
        c += "}\n";
        csharp += "}\n";
    }
    Ok([("layouts.rs", rust + "}\n"), ("layouts.c", c + "}\n"), ("Layouts.cs", csharp + "} } }\n")])
}
