//! Code objects, each opened on first use and disassembled one symbol at a time.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wavelens_codeobj::{self as codeobj, CodeObject, Container};
use wavelens_decode::Pc;

use super::options::ExtraCode;
use super::{paths, text};
use crate::listing::Block;
use crate::{Error, Frame, Issue, IssueKind, Row, Source, Symbol};

/// A disassembled symbol.
#[derive(Clone, Debug)]
pub(super) struct Disassembly {
    pub(super) block: Arc<Block>,
    /// Why some of its instructions have no text, if any lack it.
    pub(super) undecoded: Option<Issue>,
    /// Why it has no source lines, if its debug information is damaged.
    pub(super) no_lines: Option<Issue>,
}

#[derive(Debug)]
pub(super) struct Object {
    pub(super) id: u64,
    pub(super) file: PathBuf,
    opened: OnceLock<Result<Arc<CodeObject>, Issue>>,
    /// By start address.
    symbols: Mutex<BTreeMap<u64, Result<Disassembly, Issue>>>,
}

impl Object {
    pub(super) fn new(id: u64, file: &Path) -> Object {
        Object { id, file: file.to_owned(), opened: OnceLock::new(), symbols: Mutex::default() }
    }

    pub(super) fn opened(id: u64, file: &Path, object: Arc<CodeObject>) -> Object {
        Object { opened: OnceLock::from(Ok(object)), ..Object::new(id, file) }
    }

    pub(super) fn open(&self) -> Result<&Arc<CodeObject>, Issue> {
        let open = || match self.file.metadata() {
            // Some versions of rocprofv3 save objects that were loaded from files as empty.
            Ok(file) if file.len() == 0 => {
                Err(Issue::new(IssueKind::Disassembly, "the code object is empty")
                    .in_file(&self.file))
            }
            _ if paths::is_gzipped(&self.file) => {
                let bytes = text::bytes(&self.file, u64::MAX);
                let bytes = bytes.map_err(|cause| Issue::unreadable(&self.file, cause))?;
                let object = CodeObject::from_bytes(self.file.display().to_string(), bytes);
                object.map(Arc::new).map_err(|error| Issue::new(IssueKind::Unreadable, error))
            }
            _ => CodeObject::open(&self.file)
                .map(Arc::new)
                .map_err(|error| Issue::new(IssueKind::Unreadable, error)),
        };
        self.opened.get_or_init(open).as_ref().map_err(Issue::clone)
    }

    /// The symbol around `address`, or else the one instruction there.
    pub(super) fn disassemble(&self, address: u64) -> Result<Option<Disassembly>, Issue> {
        let object = self.open()?;
        let symbols = object.symbols();
        let before = symbols[..symbols.partition_point(|symbol| symbol.address <= address)].last();
        // Assembly without a `.size` directive gives a symbol no range.
        let symbol = object.symbol_at(address).or(before.filter(|symbol| symbol.size == 0));
        let Some(symbol) = symbol else {
            return match object.instruction_at(address) {
                Ok(instruction) => Ok(Some(self.listed(object, None, vec![instruction]))),
                Err(error) if error.kind() == codeobj::ErrorKind::NoCode => Ok(None),
                Err(error) => Err(Issue::new(IssueKind::Disassembly, error)),
            };
        };
        let mut known = self.symbols.lock().unwrap_or_else(PoisonError::into_inner);
        let disassembly = known.entry(symbol.address).or_insert_with(|| {
            let code = object
                .instructions(symbol)
                .map_err(|error| Issue::new(IssueKind::Disassembly, error))?;
            Ok(self.listed(object, Some(symbol), code))
        });
        disassembly.clone().map(Some)
    }

    fn listed(
        &self,
        object: &CodeObject,
        symbol: Option<&codeobj::Symbol>,
        code: Vec<codeobj::Instruction>,
    ) -> Disassembly {
        let undecoded = code.iter().any(|instruction| !instruction.is_decoded).then(|| {
            let library = object.disassembler_library().unwrap_or_default();
            Issue::new(
                IssueKind::Disassembly,
                format_args!("{library} does not know some of its instructions"),
            )
            .advise("Point WAVELENS_LLVM at a newer libLLVM or libamd_comgr.")
            .in_file(&self.file)
        });
        let (mut no_lines, mut previous) = (None, Source::default());
        let row = |instruction: codeobj::Instruction| {
            let source = source_at(object, instruction.address).unwrap_or_else(|error| {
                no_lines.get_or_insert_with(|| Issue::new(IssueKind::Disassembly, error));
                Source::default()
            });
            // Neighbours mostly share a stack, and then share its memory.
            if source != previous {
                previous = source;
            }
            let (pc, text) = (Pc::new(self.id, instruction.address), instruction.text.into());
            Row { pc, size_bytes: instruction.size, text, source: previous.clone() }
        };
        let rows = code.into_iter().map(row).collect();
        let symbol = symbol.map(|symbol| Symbol {
            pc: Pc::new(self.id, symbol.address),
            mangled: symbol.name.as_str().into(),
            demangled: symbol.demangled_name().map(Arc::from),
            has_size: symbol.size > 0,
            rows: 0..0,
        });
        Disassembly {
            block: Arc::new(Block { symbol, rows, from_code_object: true }),
            undecoded,
            no_lines,
        }
    }
}

/// The places as rocprofv3 spells them, with the names of their functions.
fn source_at(object: &CodeObject, address: u64) -> codeobj::Result<Source> {
    let places = Source::parse(&object.source_at(address)?);
    let mut named = object.frames_at(address)?;
    named.retain(|frame| frame.file.is_some());
    if named.len() != places.frames().len() {
        return Ok(places);
    }
    let frames = places.frames().iter().zip(named);
    Ok(frames.map(|(place, named)| Frame { function: named.function, ..place.clone() }).collect())
}

/// A file that the user supplied: one code object, or a bundle of them.
#[derive(Debug)]
pub(super) struct SuppliedObject {
    pub(super) request: ExtraCode,
    pub(super) objects: Vec<Arc<CodeObject>>,
}

impl SuppliedObject {
    pub(super) fn open(request: &ExtraCode) -> Result<SuppliedObject, Error> {
        let read = || {
            Container::open(&request.path)?
                .code_objects(None)
                .map(|object| object.map(Arc::new))
                .collect::<Result<_, _>>()
        };
        Ok(SuppliedObject { request: request.clone(), objects: read().map_err(Error::CodeObject)? })
    }
}
