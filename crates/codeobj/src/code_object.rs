//! One code object, with each costly part loaded on first use.

use std::fmt;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use object::{Object, ObjectSection};

use crate::disasm::Disassembler;
use crate::elf::{self, Elf, Layout};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::lines::Lines;
use crate::metadata::Metadata;
use crate::{Frame, Instruction, KernelDescriptor, KernelMetadata, Symbol, Uri, read, symbols};

/// A linked ELF image for one AMD GPU. Every address here is an ELF virtual address.
pub struct CodeObject {
    name: String,
    image: Vec<u8>,
    gpu: Gpu,
    layout: Layout,
    symbols: OnceLock<Vec<Symbol>>,
    metadata: OnceLock<Result<Metadata>>,
    lines: OnceLock<Result<Mutex<Lines>>>,
    disassembler: OnceLock<Result<Mutex<Disassembler>>>,
}

impl CodeObject {
    /// Reads a file that is one code object. For bundles and host binaries, see
    /// [`Container`](crate::Container).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let image = read::file_range(path.as_ref(), 0, None).map_err(|error| error.about(&name))?;
        Self::from_bytes(name, image)
    }

    /// Reads the image that a `file://` or `memory://` [`Uri`] names. Memory must be this
    /// process's own.
    pub fn from_uri(uri: &str) -> Result<Self> {
        let image = uri.parse::<Uri>()?.read().map_err(|error| error.about(uri))?;
        Self::from_bytes(uri, image)
    }

    /// Takes an image from memory, checking only its headers. Errors will call it `name`.
    pub fn from_bytes(name: impl Into<String>, image: Vec<u8>) -> Result<Self> {
        let name = name.into();
        let (gpu, layout) = read_headers(&image).map_err(|error| error.about(&name))?;
        Ok(Self {
            name,
            image,
            gpu,
            layout,
            symbols: OnceLock::new(),
            metadata: OnceLock::new(),
            lines: OnceLock::new(),
            disassembler: OnceLock::new(),
        })
    }

    /// The path, URI or name that the object was opened by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The ELF image.
    pub fn image(&self) -> &[u8] {
        &self.image
    }

    /// The GPU that the code is for, such as `gfx942`.
    pub fn gpu(&self) -> &str {
        &self.gpu.name
    }

    /// How many bytes of address space the loaded object spans.
    pub fn load_size(&self) -> u64 {
        self.layout.load_size
    }

    /// Where the byte at an address is in the image.
    pub fn file_offset(&self, address: u64) -> Option<u64> {
        self.layout.bytes_from(address).map(|range| range.start as u64)
    }

    /// The contents of a section as they are stored, such as `.sqtt_funcmap`.
    pub fn section(&self, name: &str) -> Option<&[u8]> {
        self.elf().section_by_name(name)?.data().ok()
    }

    /// The kernels and other functions, in order of address.
    pub fn symbols(&self) -> &[Symbol] {
        self.symbols.get_or_init(|| symbols::functions(&self.elf(), &self.layout))
    }

    /// The function whose stated range holds the address.
    pub fn symbol_at(&self, address: u64) -> Option<&Symbol> {
        let below = &self.symbols()[..self.count_symbols_up_to(address)];
        let symbol = below.iter().rfind(|symbol| symbol.size > 0)?;
        (address - symbol.address < symbol.size).then_some(symbol)
    }

    /// The descriptor of a kernel; `None` for other functions.
    pub fn descriptor(&self, kernel: &Symbol) -> Option<KernelDescriptor> {
        let bytes = &self.image[self.layout.bytes_from(kernel.descriptor_address?)?];
        Some(KernelDescriptor::parse(bytes.first_chunk()?, &self.gpu))
    }

    /// What the metadata note says of a kernel, if it lists it.
    pub fn metadata(&self, kernel: &Symbol) -> Result<Option<KernelMetadata>> {
        let metadata = self.once(&self.metadata, || read_metadata(&self.elf()))?;
        Ok(metadata.kernels.get(&kernel.name).copied())
    }

    /// Loads the disassembler if need be, and gives the path of the library that it uses.
    pub fn disassembler_library(&self) -> Result<String> {
        Ok(self.disassembler()?.library().display().to_string())
    }

    /// The instruction at an address. One that the disassembler does not know is no error: see
    /// [`Instruction::is_decoded`].
    pub fn instruction_at(&self, address: u64) -> Result<Instruction> {
        let code = self.code_from(address)?;
        Ok(self.disassembler()?.instruction(code, address, &self.gpu))
    }

    /// All the instructions of a function, padding included, as rocprofv3 lists them. A function
    /// with no stated size runs up to the next one.
    pub fn instructions(&self, symbol: &Symbol) -> Result<Vec<Instruction>> {
        let code = self.code_from(symbol.address)?;
        let size = if symbol.size > 0 {
            symbol.size
        } else {
            let next = self.symbols().get(self.count_symbols_up_to(symbol.address));
            next.map_or(u64::MAX, |next| next.address - symbol.address)
        };
        let mut disassembler = self.disassembler()?;
        let (mut offset, mut listing) = (0, Vec::new());
        while (offset as u64) < size && offset < code.len() {
            let address = symbol.address + offset as u64;
            let instruction = disassembler.instruction(&code[offset..], address, &self.gpu);
            offset += instruction.size as usize;
            listing.push(instruction);
        }
        Ok(listing)
    }

    /// The inline stack at an address, innermost first. It is empty for code with no line.
    pub fn frames_at(&self, address: u64) -> Result<Vec<Frame>> {
        let mut lines = self.lines()?;
        let mut frames = lines.frames(address).map_err(|error| error.about(&self.name))?;
        // With line tables alone, DWARF names the outermost function briefly or not at all.
        if let (Some(outermost), Some(symbol)) = (frames.last_mut(), self.symbol_at(address)) {
            outermost.function = Some(lines.function_name(&symbol.name));
        }
        Ok(frames)
    }

    /// rocprofv3's `Source` text for an address, such as `a.h:10 -> kernel.hip:30`. It is empty
    /// for code with no line.
    pub fn source_at(&self, address: u64) -> Result<String> {
        self.lines()?.source_text(address).map_err(|error| error.about(&self.name))
    }

    fn elf(&self) -> Elf<'_> {
        elf::parse(&self.image).expect("the image parsed when the object was made")
    }

    fn count_symbols_up_to(&self, address: u64) -> usize {
        self.symbols().partition_point(|symbol| symbol.address <= address)
    }

    fn code_from(&self, address: u64) -> Result<&[u8]> {
        let range = self.layout.code_from(address).filter(|_| address.is_multiple_of(4));
        Ok(&self.image[range.ok_or_else(|| Error::no_code(address).about(&self.name))?])
    }

    fn lines(&self) -> Result<MutexGuard<'_, Lines>> {
        self.once(&self.lines, || Lines::new(&self.elf()).map(Mutex::new)).map(lock)
    }

    fn disassembler(&self) -> Result<MutexGuard<'_, Disassembler>> {
        self.once(&self.disassembler, || Disassembler::find(&self.gpu).map(Mutex::new)).map(lock)
    }

    /// Loads a part once, and remembers a failure too.
    fn once<'a, T>(
        &self,
        part: &'a OnceLock<Result<T>>,
        load: impl FnOnce() -> Result<T>,
    ) -> Result<&'a T> {
        part.get_or_init(load).as_ref().map_err(|error| error.clone().about(&self.name))
    }
}

impl fmt::Debug for CodeObject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "CodeObject({:?}, {})", self.name, self.gpu.name)
    }
}

/// The locks guard caches, which a panic elsewhere leaves valid.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read_headers(image: &[u8]) -> Result<(Gpu, Layout)> {
    let file = elf::parse(image)?;
    if !elf::is_for_gpu(&file) {
        return Err(Error::malformed("an ELF file, but not for an AMD GPU"));
    }
    let machine = elf::machine_number(&file);
    // A GPU newer than our table still has its name in the note.
    let gpu = Gpu::from_machine(machine)
        .or_else(|| Gpu::from_target(&read_metadata(&file).ok()?.target?))
        .ok_or_else(|| Error::malformed(format!("unknown GPU number {machine:#x}")))?;
    Ok((gpu, Layout::new(&file)?))
}

fn read_metadata(file: &Elf) -> Result<Metadata> {
    elf::metadata_note(file).map_or_else(|| Ok(Metadata::default()), Metadata::parse)
}
