//! Tests of the public interface, on code objects built from our own kernels.

mod bundles;
mod damage;
mod disassembly;
mod libraries;
mod lines;
mod loading;
mod mnemonics;
mod resources;

use std::path::Path;
use std::process::Command;

use wavelens_codeobj::{CodeObject, Instruction, Symbol};
use wavelens_testkit::kernels::{self, DebugInfo};

fn build(gpu: &str, debug: DebugInfo) -> Option<CodeObject> {
    Some(CodeObject::open(kernels::build(gpu, debug)?).unwrap())
}

/// An object with one function, `code`, which has no stated size.
fn assemble(gpu: &str, body: &str) -> Option<CodeObject> {
    let assembly = format!(".text\n.globl code\n.type code,@function\ncode:\n{body}\n");
    Some(CodeObject::open(kernels::assemble(gpu, &assembly)?).unwrap())
}

fn symbol<'a>(object: &'a CodeObject, name: &str) -> &'a Symbol {
    object.symbols().iter().find(|symbol| symbol.name.contains(name)).expect(name)
}

fn all_instructions(object: &CodeObject) -> Vec<Instruction> {
    object.symbols().iter().flat_map(|symbol| object.instructions(symbol).unwrap()).collect()
}

/// What one of LLVM's tools prints for a file.
fn llvm(tool: &str, arguments: &[&str], file: impl AsRef<Path>) -> Option<String> {
    Some(kernels::run(Command::new(kernels::llvm_tool(tool)?).args(arguments).arg(file.as_ref())))
}
