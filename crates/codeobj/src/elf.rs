//! The ELF structure of a code object: its header, segments and notes.

use std::ops::Range;

use object::read::elf::{ElfFile64, FileHeader, ProgramHeader};
use object::{LittleEndian, elf};

use crate::error::{Error, Result};
use crate::read;

pub(crate) type Elf<'data> = ElfFile64<'data, LittleEndian>;

const NT_AMDGPU_METADATA: u32 = 32;

pub(crate) fn parse(image: &[u8]) -> Result<Elf<'_>> {
    if image.is_empty() {
        return Err(Error::malformed("the file is empty"));
    }
    if !is_elf(image) {
        return Err(Error::malformed("not an ELF file"));
    }
    Elf::parse(image).map_err(|cause| Error::malformed(cause).about("damaged or cut short"))
}

pub(crate) fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(&elf::ELFMAG)
}

pub(crate) fn is_for_gpu(file: &Elf) -> bool {
    file.elf_header().e_machine(LittleEndian) == elf::EM_AMDGPU
}

/// The `EF_AMDGPU_MACH` field of the header's flags.
pub(crate) fn machine_number(file: &Elf) -> u8 {
    file.elf_header().e_flags(LittleEndian).0 as u8
}

/// The MessagePack of the metadata note.
pub(crate) fn metadata_note<'data>(file: &Elf<'data>) -> Option<&'data [u8]> {
    let headers = file.elf_program_headers().iter();
    let notes = headers.filter_map(|header| header.notes(LittleEndian, file.data()).ok()?);
    notes
        .flat_map(|notes| notes.map_while(|note| note.ok()))
        .find(|note| note.name() == b"AMDGPU" && note.n_type(LittleEndian).0 == NT_AMDGPU_METADATA)
        .map(|note| note.desc())
}

/// Where the bytes of each address are in the image.
#[derive(Debug)]
pub(crate) struct Layout {
    segments: Vec<Segment>,
    pub load_size: u64,
}

#[derive(Debug)]
struct Segment {
    address: u64,
    file_range: Range<usize>,
    is_code: bool,
}

impl Layout {
    pub fn new(file: &Elf) -> Result<Self> {
        let mut layout = Self { segments: Vec::new(), load_size: 0 };
        let headers = file.elf_program_headers().iter();
        for header in headers.filter(|header| header.p_type(LittleEndian) == elf::PT_LOAD) {
            let address = header.p_vaddr(LittleEndian);
            let (offset, size) = header.file_range(LittleEndian);
            let end = address.checked_add(header.p_memsz(LittleEndian).max(size));
            let (Some(end), Some(bytes)) = (end, read::slice(file.data(), offset, size)) else {
                return Err(Error::malformed("damaged or cut short: a segment is out of bounds"));
            };
            layout.load_size = layout.load_size.max(end);
            layout.segments.push(Segment {
                address,
                file_range: offset as usize..offset as usize + bytes.len(),
                is_code: header.p_flags(LittleEndian).0 & elf::PF_X.0 != 0,
            });
        }
        if layout.segments.is_empty() {
            return Err(Error::malformed("not linked yet; link it with `ld.lld -shared`"));
        }
        Ok(layout)
    }

    /// The part of the image from an address to the end of its segment.
    pub fn bytes_from(&self, address: u64) -> Option<Range<usize>> {
        self.segments.iter().find_map(|segment| segment.bytes_from(address))
    }

    /// The same, for executable segments alone.
    pub fn code_from(&self, address: u64) -> Option<Range<usize>> {
        let mut code = self.segments.iter().filter(|segment| segment.is_code);
        code.find_map(|segment| segment.bytes_from(address))
    }
}

impl Segment {
    fn bytes_from(&self, address: u64) -> Option<Range<usize>> {
        let skipped = usize::try_from(address.checked_sub(self.address)?).ok()?;
        let Range { start, end } = self.file_range;
        (skipped < end - start).then(|| start + skipped..end)
    }
}
