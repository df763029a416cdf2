//! Source lines and inline stacks from DWARF.

use std::collections::HashMap;
use std::sync::Arc;

use addr2line::{Context, Location};
use gimli::{EndianArcSlice, LittleEndian, Reader as _, RelocateReader, SectionId, UnitRef};
use object::{Object, ObjectSection};

use crate::elf::Elf;
use crate::error::{Error, Result};
use crate::{demangle, read};

/// One level of an inline stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Frame {
    /// The demangled name of the function that the line is in.
    pub function: Option<Arc<str>>,
    /// The path at compile time, joined to the compiler's working directory but not normalised.
    pub file: Option<Arc<str>>,
    /// The line, counted from 1; `None` where the compiler gives line 0.
    pub line: Option<u32>,
    /// The column, counted from 1.
    pub column: Option<u32>,
}

type Reader = RelocateReader<EndianArcSlice<LittleEndian>, DiscardedCode>;

/// The linker leaves the lines of functions that it discarded at address 0, from where a long one
/// reaches over real code. This turns that 0 into the mark which makes gimli skip them.
#[derive(Clone, Copy, Debug)]
struct DiscardedCode {
    is_at_zero: bool,
}

impl gimli::Relocate for DiscardedCode {
    fn relocate_address(&self, _: usize, address: u64) -> gimli::Result<u64> {
        Ok(if self.is_at_zero && address == 0 { u64::MAX } else { address })
    }

    fn relocate_offset(&self, _: usize, offset: usize) -> gimli::Result<usize> {
        Ok(offset)
    }
}

/// The DWARF of one object. A unit's lines and a function's inline tree are parsed on first use.
pub(crate) struct Lines {
    context: Context<Reader>,
    files: Memo,
    functions: Memo,
    /// By the offset of the unit.
    recorded_paths: HashMap<usize, Memo>,
}

impl Lines {
    pub fn new(file: &Elf) -> Result<Self> {
        let dwarf = gimli::Dwarf::load(|id| load_section(file, id))?;
        Ok(Self {
            context: Context::from_dwarf(dwarf).map_err(damaged)?,
            files: Memo::default(),
            functions: Memo::default(),
            recorded_paths: HashMap::new(),
        })
    }

    pub fn frames(&mut self, address: u64) -> Result<Vec<Frame>> {
        let mut frames = Vec::new();
        if self.row_start(address)?.is_none() {
            return Ok(frames);
        }
        let mut stack = self.context.find_frames(address).skip_all_loads().map_err(damaged)?;
        while let Some(frame) = stack.next().map_err(damaged)? {
            let name = frame.function.as_ref().and_then(|function| function.raw_name().ok());
            let Location { file, line, column } =
                frame.location.unwrap_or(Location { file: None, line: None, column: None });
            frames.push(Frame {
                function: name.map(|name| self.functions.get(&name, demangle)),
                file: file.map(|file| self.files.get(file, |_| None)),
                line,
                column: column.filter(|&column| column > 0),
            });
        }
        Ok(frames)
    }

    pub fn function_name(&mut self, mangled: &str) -> Arc<str> {
        self.functions.get(mangled, demangle)
    }

    /// rocprofv3 gives a whole row of the line table the stack of its first address.
    pub fn source_text(&mut self, address: u64) -> Result<String> {
        let Some(address) = self.row_start(address)? else { return Ok(String::new()) };
        let frames = self.frames(address)?;
        let Some(unit) = self.context.find_dwarf_and_unit(address).skip_all_loads() else {
            return Ok(String::new());
        };
        let paths = self.recorded_paths.entry(unit.header.offset().0).or_default();
        let places = frames.iter().filter_map(|frame| {
            let path = paths.get(frame.file.as_ref()?, |path| relative_path(unit, path));
            Some(frame.line.map_or_else(|| format!("{path}:?"), |line| format!("{path}:{line}")))
        });
        Ok(places.collect::<Vec<_>>().join(" -> "))
    }

    fn row_start(&self, address: u64) -> Result<Option<u64>> {
        let Some(end) = address.checked_add(1) else { return Ok(None) };
        // The range iterator hides a damaged line table, which this look-up reports.
        if self.context.find_location(address).map_err(damaged)?.is_none() {
            return Ok(None);
        }
        let mut rows = self.context.find_location_range(address, end).map_err(damaged)?;
        Ok(rows.next().map(|(start, ..)| start))
    }
}

/// The path without the compiler's working directory, if the unit records the file under a
/// relative include directory. rocprofv3 prints those as they are recorded.
fn relative_path(unit: UnitRef<Reader>, full_path: &str) -> Option<String> {
    let text = |value| Some(unit.attr_string(value).ok()?.to_string_lossy().ok()?.into_owned());
    let working_directory = unit.comp_dir.as_ref()?.to_string_lossy().ok()?;
    let path =
        full_path.strip_prefix(working_directory.trim_end_matches('/'))?.strip_prefix('/')?;
    let header = unit.line_program.as_ref()?.header();
    let included = header.file_names().iter().filter(|file| file.directory_index() != 0);
    included
        .filter_map(|file| Some((text(file.directory(header)?)?, text(file.path_name())?)))
        .find(|(directory, name)| path == format!("{}/{name}", directory.trim_end_matches('/')))
        .map(|(directory, name)| format!("{directory}/{name}"))
}

fn load_section(file: &Elf, id: SectionId) -> Result<Reader> {
    // Variable locations are the bulk of a debug build, and lines do not need them.
    let is_needed = !matches!(id, SectionId::DebugLoc | SectionId::DebugLocLists);
    let bytes = match file.section_by_name(id.name()).filter(|_| is_needed) {
        Some(section) => {
            let stored = section.compressed_data().map_err(damaged)?;
            read::check_size(stored.uncompressed_size).map_err(|error| error.about(id.name()))?;
            stored.decompress().map_err(damaged)?.into()
        }
        None => Arc::default(),
    };
    let is_at_zero = matches!(id, SectionId::DebugLine | SectionId::DebugAddr);
    Ok(RelocateReader::new(EndianArcSlice::new(bytes, LittleEndian), DiscardedCode { is_at_zero }))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::malformed(cause).about("damaged debug information")
}

/// Shares one rewritten copy of each name among all the frames that carry it.
#[derive(Default)]
struct Memo(HashMap<Box<str>, Arc<str>>);

impl Memo {
    fn get(&mut self, name: &str, rewrite: impl FnOnce(&str) -> Option<String>) -> Arc<str> {
        if let Some(known) = self.0.get(name) {
            return known.clone();
        }
        let rewritten: Arc<str> = rewrite(name).map_or_else(|| name.into(), Arc::from);
        self.0.insert(name.into(), rewritten.clone());
        rewritten
    }
}
