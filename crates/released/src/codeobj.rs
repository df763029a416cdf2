const _: () = {
    fn shape(it: &wavelens_codeobj::Container) {
        let wavelens_codeobj::Container { .. } = it;
    }
    fn call_open(
        a0: impl AsRef<std::path::Path>,
    ) -> wavelens_codeobj::Result<wavelens_codeobj::Container> {
        wavelens_codeobj::Container::open(a0)
    }
    fn call_from_bytes(
        a0: impl Into<String>,
        a1: Vec<u8>,
    ) -> wavelens_codeobj::Result<wavelens_codeobj::Container> {
        wavelens_codeobj::Container::from_bytes(a0, a1)
    }
    fn call_code_objects<'s>(
        a0: &'s wavelens_codeobj::Container,
        a1: Option<&str>,
    ) -> impl Iterator<Item = wavelens_codeobj::Result<wavelens_codeobj::CodeObject>> {
        wavelens_codeobj::Container::code_objects(a0, a1)
    }
    fn traits()
    where
        wavelens_codeobj::Container: Send + Sync,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::CodeObject) {
        let wavelens_codeobj::CodeObject { .. } = it;
    }
    fn call_open(
        a0: impl AsRef<std::path::Path>,
    ) -> wavelens_codeobj::Result<wavelens_codeobj::CodeObject> {
        wavelens_codeobj::CodeObject::open(a0)
    }
    fn call_from_uri(a0: &str) -> wavelens_codeobj::Result<wavelens_codeobj::CodeObject> {
        wavelens_codeobj::CodeObject::from_uri(a0)
    }
    fn call_from_bytes(
        a0: impl Into<String>,
        a1: Vec<u8>,
    ) -> wavelens_codeobj::Result<wavelens_codeobj::CodeObject> {
        wavelens_codeobj::CodeObject::from_bytes(a0, a1)
    }
    fn call_name<'s>(a0: &'s wavelens_codeobj::CodeObject) -> &'s str {
        wavelens_codeobj::CodeObject::name(a0)
    }
    fn call_image<'s>(a0: &'s wavelens_codeobj::CodeObject) -> &'s [u8] {
        wavelens_codeobj::CodeObject::image(a0)
    }
    fn call_gpu<'s>(a0: &'s wavelens_codeobj::CodeObject) -> &'s str {
        wavelens_codeobj::CodeObject::gpu(a0)
    }
    fn call_load_size(a0: &wavelens_codeobj::CodeObject) -> u64 {
        wavelens_codeobj::CodeObject::load_size(a0)
    }
    fn call_file_offset(a0: &wavelens_codeobj::CodeObject, a1: u64) -> Option<u64> {
        wavelens_codeobj::CodeObject::file_offset(a0, a1)
    }
    fn call_section<'s>(a0: &'s wavelens_codeobj::CodeObject, a1: &str) -> Option<&'s [u8]> {
        wavelens_codeobj::CodeObject::section(a0, a1)
    }
    fn call_symbols<'s>(a0: &'s wavelens_codeobj::CodeObject) -> &'s [wavelens_codeobj::Symbol] {
        wavelens_codeobj::CodeObject::symbols(a0)
    }
    fn call_symbol_at<'s>(
        a0: &'s wavelens_codeobj::CodeObject,
        a1: u64,
    ) -> Option<&'s wavelens_codeobj::Symbol> {
        wavelens_codeobj::CodeObject::symbol_at(a0, a1)
    }
    fn call_descriptor(
        a0: &wavelens_codeobj::CodeObject,
        a1: &wavelens_codeobj::Symbol,
    ) -> Option<wavelens_codeobj::KernelDescriptor> {
        wavelens_codeobj::CodeObject::descriptor(a0, a1)
    }
    fn call_metadata(
        a0: &wavelens_codeobj::CodeObject,
        a1: &wavelens_codeobj::Symbol,
    ) -> wavelens_codeobj::Result<Option<wavelens_codeobj::KernelMetadata>> {
        wavelens_codeobj::CodeObject::metadata(a0, a1)
    }
    fn call_disassembler_library(
        a0: &wavelens_codeobj::CodeObject,
    ) -> wavelens_codeobj::Result<String> {
        wavelens_codeobj::CodeObject::disassembler_library(a0)
    }
    fn call_instruction_at(
        a0: &wavelens_codeobj::CodeObject,
        a1: u64,
    ) -> wavelens_codeobj::Result<wavelens_codeobj::Instruction> {
        wavelens_codeobj::CodeObject::instruction_at(a0, a1)
    }
    fn call_instructions(
        a0: &wavelens_codeobj::CodeObject,
        a1: &wavelens_codeobj::Symbol,
    ) -> wavelens_codeobj::Result<Vec<wavelens_codeobj::Instruction>> {
        wavelens_codeobj::CodeObject::instructions(a0, a1)
    }
    fn call_frames_at(
        a0: &wavelens_codeobj::CodeObject,
        a1: u64,
    ) -> wavelens_codeobj::Result<Vec<wavelens_codeobj::Frame>> {
        wavelens_codeobj::CodeObject::frames_at(a0, a1)
    }
    fn call_source_at(
        a0: &wavelens_codeobj::CodeObject,
        a1: u64,
    ) -> wavelens_codeobj::Result<String> {
        wavelens_codeobj::CodeObject::source_at(a0, a1)
    }
    fn traits()
    where
        wavelens_codeobj::CodeObject: Send + Sync + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn call_demangle(a0: &str) -> Option<String> {
        wavelens_codeobj::demangle(a0)
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::KernelDescriptor) {
        let wavelens_codeobj::KernelDescriptor {
            lds_bytes,
            scratch_bytes,
            kernarg_bytes,
            vgprs,
            first_accumulation_vgpr,
            sgprs,
            user_sgprs,
            preloaded_kernarg_sgprs,
            wave_size,
            wgp_mode,
            scratch_enabled,
            uses_dynamic_stack,
            ..
        } = it;
        let _: &u32 = lds_bytes;
        let _: &u32 = scratch_bytes;
        let _: &u32 = kernarg_bytes;
        let _: &u32 = vgprs;
        let _: &Option<u32> = first_accumulation_vgpr;
        let _: &Option<u32> = sgprs;
        let _: &u32 = user_sgprs;
        let _: &u32 = preloaded_kernarg_sgprs;
        let _: &u32 = wave_size;
        let _: &bool = wgp_mode;
        let _: &bool = scratch_enabled;
        let _: &bool = uses_dynamic_stack;
    }
    fn traits()
    where
        wavelens_codeobj::KernelDescriptor:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::Instruction) {
        let wavelens_codeobj::Instruction { address, size, text, is_decoded, .. } = it;
        let _: &u64 = address;
        let _: &u32 = size;
        let _: &String = text;
        let _: &bool = is_decoded;
    }
    fn traits()
    where
        wavelens_codeobj::Instruction: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::Error) {
        let wavelens_codeobj::Error { .. } = it;
    }
    fn call_kind(a0: &wavelens_codeobj::Error) -> wavelens_codeobj::ErrorKind {
        wavelens_codeobj::Error::kind(a0)
    }
    fn traits()
    where
        wavelens_codeobj::Error:
            Send + Sync + Clone + std::fmt::Debug + std::fmt::Display + std::error::Error,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::ErrorKind) {
        match it {
            wavelens_codeobj::ErrorKind::Io {} => {}
            wavelens_codeobj::ErrorKind::Malformed {} => {}
            wavelens_codeobj::ErrorKind::TooLarge {} => {}
            wavelens_codeobj::ErrorKind::NoDisassembler {} => {}
            wavelens_codeobj::ErrorKind::NoCode {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_codeobj::ErrorKind: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
use wavelens_codeobj::Result as _;
const _: () = {
    fn shape(it: &wavelens_codeobj::Frame) {
        let wavelens_codeobj::Frame { function, file, line, column, .. } = it;
        let _: &Option<std::sync::Arc<str>> = function;
        let _: &Option<std::sync::Arc<str>> = file;
        let _: &Option<u32> = line;
        let _: &Option<u32> = column;
    }
    fn traits()
    where
        wavelens_codeobj::Frame:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::hash::Hash,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::CodeObjectSet) {
        let wavelens_codeobj::CodeObjectSet { .. } = it;
    }
    fn call_insert(
        a0: &mut wavelens_codeobj::CodeObjectSet,
        a1: u64,
        a2: wavelens_codeobj::LoadedCodeObject,
    ) -> Option<wavelens_codeobj::LoadedCodeObject> {
        wavelens_codeobj::CodeObjectSet::insert(a0, a1, a2)
    }
    fn call_remove(
        a0: &mut wavelens_codeobj::CodeObjectSet,
        a1: u64,
    ) -> Option<wavelens_codeobj::LoadedCodeObject> {
        wavelens_codeobj::CodeObjectSet::remove(a0, a1)
    }
    fn call_get<'s>(
        a0: &'s wavelens_codeobj::CodeObjectSet,
        a1: u64,
    ) -> Option<&'s wavelens_codeobj::LoadedCodeObject> {
        wavelens_codeobj::CodeObjectSet::get(a0, a1)
    }
    fn call_iter<'s>(
        a0: &'s wavelens_codeobj::CodeObjectSet,
    ) -> impl Iterator<Item = (u64, &'s wavelens_codeobj::LoadedCodeObject)> {
        wavelens_codeobj::CodeObjectSet::iter(a0)
    }
    fn call_translate(a0: &wavelens_codeobj::CodeObjectSet, a1: u64) -> Option<(u64, u64)> {
        wavelens_codeobj::CodeObjectSet::translate(a0, a1)
    }
    fn call_resolve<'s>(
        a0: &'s wavelens_codeobj::CodeObjectSet,
        a1: u64,
        a2: u64,
    ) -> Option<(&'s std::sync::Arc<wavelens_codeobj::CodeObject>, u64)> {
        wavelens_codeobj::CodeObjectSet::resolve(a0, a1, a2)
    }
    fn call_instruction_at(
        a0: &wavelens_codeobj::CodeObjectSet,
        a1: u64,
        a2: u64,
    ) -> wavelens_codeobj::Result<wavelens_codeobj::Instruction> {
        wavelens_codeobj::CodeObjectSet::instruction_at(a0, a1, a2)
    }
    fn traits()
    where
        wavelens_codeobj::CodeObjectSet: Send + Sync + Clone + std::fmt::Debug + Default,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::LoadedCodeObject) {
        let wavelens_codeobj::LoadedCodeObject { .. } = it;
    }
    fn call_new(
        a0: impl Into<std::sync::Arc<wavelens_codeobj::CodeObject>>,
        a1: u64,
        a2: u64,
    ) -> wavelens_codeobj::LoadedCodeObject {
        wavelens_codeobj::LoadedCodeObject::new(a0, a1, a2)
    }
    fn call_object<'s>(
        a0: &'s wavelens_codeobj::LoadedCodeObject,
    ) -> &'s std::sync::Arc<wavelens_codeobj::CodeObject> {
        wavelens_codeobj::LoadedCodeObject::object(a0)
    }
    fn call_load_address(a0: &wavelens_codeobj::LoadedCodeObject) -> u64 {
        wavelens_codeobj::LoadedCodeObject::load_address(a0)
    }
    fn call_load_size(a0: &wavelens_codeobj::LoadedCodeObject) -> u64 {
        wavelens_codeobj::LoadedCodeObject::load_size(a0)
    }
    fn call_instruction_at(
        a0: &wavelens_codeobj::LoadedCodeObject,
        a1: u64,
    ) -> wavelens_codeobj::Result<wavelens_codeobj::Instruction> {
        wavelens_codeobj::LoadedCodeObject::instruction_at(a0, a1)
    }
    fn traits()
    where
        wavelens_codeobj::LoadedCodeObject: Send + Sync + Clone + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::KernelMetadata) {
        let wavelens_codeobj::KernelMetadata {
            vgprs,
            agprs,
            sgprs,
            vgpr_spills,
            sgpr_spills,
            max_workgroup_size,
            required_workgroup_size,
            ..
        } = it;
        let _: &Option<u32> = vgprs;
        let _: &Option<u32> = agprs;
        let _: &Option<u32> = sgprs;
        let _: &Option<u32> = vgpr_spills;
        let _: &Option<u32> = sgpr_spills;
        let _: &Option<u32> = max_workgroup_size;
        let _: &Option<[u32; 3]> = required_workgroup_size;
    }
    fn traits()
    where
        wavelens_codeobj::KernelMetadata:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::AddressRange) {
        let wavelens_codeobj::AddressRange { start, size, id } = it;
        let _: &u64 = start;
        let _: &u64 = size;
        let _: &u64 = id;
    }
    fn call_contains(a0: &wavelens_codeobj::AddressRange, a1: u64) -> bool {
        wavelens_codeobj::AddressRange::contains(a0, a1)
    }
    fn traits()
    where
        wavelens_codeobj::AddressRange: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + std::hash::Hash,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::RangeTable) {
        let wavelens_codeobj::RangeTable { .. } = it;
    }
    fn call_insert(
        a0: &mut wavelens_codeobj::RangeTable,
        a1: wavelens_codeobj::AddressRange,
    ) -> bool {
        wavelens_codeobj::RangeTable::insert(a0, a1)
    }
    fn call_remove(
        a0: &mut wavelens_codeobj::RangeTable,
        a1: wavelens_codeobj::AddressRange,
    ) -> bool {
        wavelens_codeobj::RangeTable::remove(a0, a1)
    }
    fn call_find(
        a0: &wavelens_codeobj::RangeTable,
        a1: u64,
    ) -> Option<wavelens_codeobj::AddressRange> {
        wavelens_codeobj::RangeTable::find(a0, a1)
    }
    fn call_iter<'s>(
        a0: &'s wavelens_codeobj::RangeTable,
    ) -> impl Iterator<Item = wavelens_codeobj::AddressRange> {
        wavelens_codeobj::RangeTable::iter(a0)
    }
    fn traits()
    where
        wavelens_codeobj::RangeTable: Send + Sync + Clone + std::fmt::Debug + Default,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::Symbol) {
        let wavelens_codeobj::Symbol { name, address, file_offset, size, .. } = it;
        let _: &String = name;
        let _: &u64 = address;
        let _: &u64 = file_offset;
        let _: &u64 = size;
    }
    fn call_is_kernel(a0: &wavelens_codeobj::Symbol) -> bool {
        wavelens_codeobj::Symbol::is_kernel(a0)
    }
    fn call_demangled_name(a0: &wavelens_codeobj::Symbol) -> Option<String> {
        wavelens_codeobj::Symbol::demangled_name(a0)
    }
    fn call_display_name(a0: &wavelens_codeobj::Symbol) -> String {
        wavelens_codeobj::Symbol::display_name(a0)
    }
    fn traits()
    where
        wavelens_codeobj::Symbol: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_codeobj::Uri) {
        match it {
            wavelens_codeobj::Uri::File { path, offset, size } => {
                let _: &std::path::PathBuf = path;
                let _: &u64 = offset;
                let _: &Option<u64> = size;
            }
            wavelens_codeobj::Uri::Memory { process_id, address, size } => {
                let _: &u32 = process_id;
                let _: &u64 = address;
                let _: &u64 = size;
            }
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_codeobj::Uri:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::str::FromStr,
    {
    }
};
