//! Disassembly through a library that is found and loaded at run time.

mod comgr;
mod encoding;
mod library;
mod llvm;
mod search;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, ErrorKind, Result};
use crate::gpu::Gpu;
use comgr::Comgr;
pub(crate) use library::SharedLibrary;
use llvm::Llvm;

/// More than the longest instruction of any GPU.
const WINDOW_BYTES: usize = 32;

/// One machine instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// The ELF virtual address.
    pub address: u64,
    /// The size in bytes, never 0.
    pub size: u32,
    /// The text that rocprofv3 prints, such as `s_branch 58`.
    pub text: String,
    /// False if the disassembler does not know the opcode. The text is then `.long` and the words,
    /// and the size is inferred from the encoding. Prefer a capture's own listing, and warn.
    pub is_decoded: bool,
}

/// Why a library was passed over.
type Refusal = String;

trait Backend: Send {
    /// The text and size of the instruction that `code` starts with.
    fn decode(&mut self, code: &[u8]) -> Option<(String, usize)>;
}

pub(crate) struct Disassembler {
    backend: Box<dyn Backend>,
    library: PathBuf,
}

impl Disassembler {
    /// Takes the first library that knows the GPU.
    pub fn find(gpu: &Gpu) -> Result<Self> {
        // LLVM knows these GPUs by name, and still ends the process when asked to disassemble.
        if gpu.generation < 8 {
            let cause = format!("LLVM cannot disassemble for {}, or any GPU before gfx8", gpu.name);
            return Err(Error::new(ErrorKind::NoDisassembler, cause));
        }
        let mut refusals = String::new();
        for library in search::candidates() {
            match open_backend(&library, gpu) {
                Ok(backend) => return Ok(Self { backend, library }),
                Err(_) if search::is_guess(&library) => {}
                Err(refusal) => _ = write!(refusals, " Tried {}: {refusal}.", library.display()),
            }
        }
        let cause = format!(
            "no disassembler for {} was found. Install ROCm's comgr or a recent LLVM library (for \
             example `apt install libllvm22`), or set {} to the path of a libamd_comgr.so or \
             libLLVM.so that knows this GPU.{refusals}",
            gpu.name,
            search::OVERRIDE
        );
        Err(Error::new(ErrorKind::NoDisassembler, cause))
    }

    pub fn library(&self) -> &Path {
        &self.library
    }

    /// The instruction that `code`, which is not empty, starts with.
    pub fn instruction(&mut self, code: &[u8], address: u64, gpu: &Gpu) -> Instruction {
        let code = &code[..code.len().min(WINDOW_BYTES)];
        let decoded =
            if encoding::crashes_llvm(code, gpu) { None } else { self.backend.decode(code) };
        let decoded = decoded.filter(|(_, size)| (1..=code.len()).contains(size));
        let is_decoded = decoded.is_some();
        let (text, size) = decoded.unwrap_or_else(|| encoding::raw_words(code, gpu));
        Instruction { address, size: size as u32, text, is_decoded }
    }
}

fn open_backend(path: &Path, gpu: &Gpu) -> std::result::Result<Box<dyn Backend>, Refusal> {
    // Registering a target writes to LLVM's globals with no lock of its own.
    static REGISTRATION: Mutex<()> = Mutex::new(());
    let library = SharedLibrary::open(path)?;
    let _guard = REGISTRATION.lock().unwrap_or_else(PoisonError::into_inner);
    if Comgr::is_in(&library) {
        Ok(Box::new(Comgr::new(&library, gpu)?))
    } else {
        Ok(Box::new(Llvm::new(&library, gpu)?))
    }
}

fn unknown_gpu(gpu: &Gpu) -> Refusal {
    format!("it does not know {}", gpu.name)
}
