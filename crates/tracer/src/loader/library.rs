//! One mapped ELF object. The loader has already accepted it, so its tables are trusted.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int};
use std::slice;

use libc::{Elf64_Phdr, Elf64_Rela, Elf64_Sym};
use wavelens_tracefile::format::PAGE_BYTES;

const DT_PLTRELSZ: usize = 2;
const DT_HASH: usize = 4;
const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_RELA: usize = 7;
const DT_RELASZ: usize = 8;
const DT_SONAME: usize = 14;
const DT_JMPREL: usize = 23;
const DT_GNU_HASH: usize = 0x6fff_fef5;

pub(crate) struct Library<'a> {
    /// What the loader added to the object's addresses.
    pub(crate) base: usize,
    path: &'a CStr,
    segments: &'a [Elf64_Phdr],
}

impl<'a> Library<'a> {
    pub(super) fn new(info: &'a libc::dl_phdr_info) -> Self {
        // SAFETY: glibc's description is valid, and the object stays mapped, while it is borrowed.
        unsafe {
            Self {
                base: info.dlpi_addr as usize,
                path: if info.dlpi_name.is_null() { c"" } else { CStr::from_ptr(info.dlpi_name) },
                segments: slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()),
            }
        }
    }

    pub(crate) fn file_name(&self) -> Cow<'a, str> {
        let name = self.path.to_bytes().rsplit(|&byte| byte == b'/').next();
        String::from_utf8_lossy(name.unwrap_or_default())
    }

    /// The number after `.so.` in the soname.
    pub(crate) fn major_version(&self) -> Option<u32> {
        let soname = self.string(self.dynamic(DT_SONAME)?)?.to_str().ok()?;
        soname.split_once(".so.")?.1.split('.').next()?.parse().ok()
    }

    /// The address of a function that this library defines.
    pub(crate) fn address_of(&self, name: &CStr) -> Option<usize> {
        // SAFETY: the entry is in the symbol table.
        let value = unsafe { (*self.symbol(name)?).st_value };
        Some(self.base.wrapping_add(value as usize))
    }

    /// A function that this library defines.
    ///
    /// # Safety
    /// `F` must be the function's pointer type.
    pub(crate) unsafe fn function<F: Copy>(&self, name: &CStr) -> Option<F> {
        // SAFETY: the caller's promise.
        self.address_of(name).map(|address| unsafe { std::mem::transmute_copy(&address) })
    }

    pub(super) fn symbol(&self, name: &CStr) -> Option<*const Elf64_Sym> {
        let table = self.table::<Elf64_Sym>(DT_SYMTAB)?;
        (0..self.symbol_count()?).map(|index| table.wrapping_add(index)).find(|&entry| {
            // SAFETY: the index is below the count.
            let entry = unsafe { entry.read() };
            entry.st_shndx != 0 && self.string(entry.st_name as usize) == Some(name)
        })
    }

    /// Only the hash tables tell how many symbols there are.
    fn symbol_count(&self) -> Option<usize> {
        // SAFETY: every index below is inside its table, by the table's own counts.
        let word = |table: *const u32, index: usize| unsafe { table.add(index).read() } as usize;
        if let Some(table) = self.table(DT_HASH) {
            return Some(word(table, 1));
        }
        let table = self.table(DT_GNU_HASH)?;
        let [bucket_count, first_hashed, bloom_words] = [0, 1, 2].map(|index| word(table, index));
        let buckets = 4 + 2 * bloom_words;
        let last_chain = (0..bucket_count).map(|index| word(table, buckets + index)).max()?;
        let ends_chain = |link: &usize| word(table, buckets + bucket_count + link) & 1 == 1;
        Some(first_hashed + (last_chain.checked_sub(first_hashed)?..).find(ends_chain)? + 1)
    }

    pub(super) fn relocations(&self) -> impl Iterator<Item = &'a Elf64_Rela> {
        let tables = [(DT_RELA, DT_RELASZ), (DT_JMPREL, DT_PLTRELSZ)].map(|(start, size)| {
            let count = self.dynamic(size)? / size_of::<Elf64_Rela>();
            // SAFETY: the dynamic section gives the table's place and size.
            Some(unsafe { slice::from_raw_parts(self.table::<Elf64_Rela>(start)?, count) })
        });
        tables.into_iter().flatten().flatten()
    }

    /// The `mprotect` flags that the loader gave an address of this object.
    pub(super) fn protection_at(&self, address: usize) -> Option<c_int> {
        let page = |address: usize| address / PAGE_BYTES;
        let spans = |kind| {
            self.segments.iter().filter(move |segment| segment.p_type == kind).map(|segment| {
                let start = self.base.wrapping_add(segment.p_vaddr as usize);
                (start..start + segment.p_memsz as usize, segment.p_flags)
            })
        };
        if spans(libc::PT_GNU_RELRO)
            .any(|(it, _)| (page(it.start)..page(it.end)).contains(&page(address)))
        {
            return Some(libc::PROT_READ);
        }
        let (_, flags) = spans(libc::PT_LOAD).find(|(span, _)| span.contains(&address))?;
        let bits = [
            (libc::PF_R, libc::PROT_READ),
            (libc::PF_W, libc::PROT_WRITE),
            (libc::PF_X, libc::PROT_EXEC),
        ];
        Some(bits.iter().filter(|(flag, _)| flags & flag != 0).map(|(_, bit)| bit).sum())
    }

    fn string(&self, offset: usize) -> Option<&'a CStr> {
        // SAFETY: the offset comes from the object's own tables.
        Some(unsafe { CStr::from_ptr(self.table::<c_char>(DT_STRTAB)?.add(offset)) })
    }

    fn table<T>(&self, tag: usize) -> Option<*const T> {
        // glibc adds the base in place, unless the dynamic section is read-only.
        let value = self.dynamic(tag)?;
        Some(if value < self.base { self.base.wrapping_add(value) } else { value } as *const T)
    }

    fn dynamic(&self, tag: usize) -> Option<usize> {
        let segment = self.segments.iter().find(|segment| segment.p_type == libc::PT_DYNAMIC)?;
        let start = self.base.wrapping_add(segment.p_vaddr as usize) as *const [usize; 2];
        // SAFETY: the segment is mapped, and is an array of tags with their values.
        let entries = unsafe { slice::from_raw_parts(start, segment.p_memsz as usize / 16) };
        let mut entries = entries.iter().take_while(|[found, _]| *found != 0);
        entries.find(|[found, _]| *found == tag).map(|[_, value]| *value)
    }
}
