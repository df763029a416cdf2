//! The output of `wavelens disasm`.

use std::io;

use wavelens_analysis::Resources;
use wavelens_analysis::codeobj::{CodeObject, Instruction, Symbol};

use crate::Page;
use crate::text::{self, counted};

/// Writes a function's names, place and resources.
pub fn write_heading(page: &mut Page<'_>, object: &CodeObject, symbol: &Symbol) -> io::Result<()> {
    page.heading(&format!("{}:", symbol.name))?;
    symbol.demangled_name().iter().try_for_each(|name| page.line(&format!("; {name}")))?;
    let kind = if symbol.is_kernel() { "kernel" } else { "function" };
    let resources =
        Resources::of_kernel(object, symbol).map(|all| format!(": {}", text::resources(&all)));
    let size = counted(symbol.size, "byte");
    page.line(&format!(
        "; {kind} at {:#x}, {size}{}",
        symbol.address,
        resources.unwrap_or_default()
    ))
}

/// Writes instructions, each with its source, which is shown where it changes.
pub fn write_code(page: &mut Page<'_>, code: &[(Instruction, String)]) -> io::Result<()> {
    let mut shown = "";
    for (instruction, source) in code {
        if source != shown {
            page.line(&format!(
                "  ; {}",
                if source.is_empty() { "(no source line)" } else { source }
            ))?;
            shown = source;
        }
        page.line(&format!("  {:#8x}  {}", instruction.address, instruction.text))?;
    }
    Ok(())
}
