//! Works out which id, and which load address, a code object from the user has in a trace.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use wavelens_codeobj::CodeObject;
use wavelens_decode::{CodeRange, Decoder, Family, NoCode, Options, Pc, Record};
use wavelens_machine::Target;

use super::att;
use super::names::ObjectName;
use super::objects::{Object, SuppliedObject};
use super::paths::file_stem;
use super::saved::SavedListing;
use crate::Issue;

/// The loader puts objects at multiples of the page size.
const PAGE_BYTES: u64 = 4096;
/// With preloaded arguments, waves start this far into a kernel.
const PRELOAD_BYTES: u64 = 256;

/// What a dispatch tells of its code.
pub(super) struct Clues<'a> {
    pub(super) gpu: Option<&'a str>,
    pub(super) family: Option<Family>,
    pub(super) traces: Vec<&'a Path>,
    /// It is read only if it is needed.
    pub(super) saved: &'a dyn Fn() -> &'a SavedListing,
}

/// Gives `supplied` its id, and adds its range to `ranges` if the trace does not announce it.
pub(super) fn place(
    supplied: &SuppliedObject,
    clues: &Clues<'_>,
    ranges: &mut Vec<CodeRange>,
) -> Result<Object, Issue> {
    let file = &supplied.request.path;
    let named_id = ObjectName::parse(&file_stem(file)).id;
    let is_known = |id: &u64| {
        ranges.iter().any(|range| range.id == *id)
            || (clues.saved)().blocks.iter().any(|block| block.rows[0].pc.code_object == *id)
    };
    let candidates: Vec<_> =
        supplied.objects.iter().filter(|object| suits(object, clues)).collect();
    if candidates.is_empty() {
        return Err(Issue::unreadable(file, "it holds no code for the traced GPU"));
    }

    // The place of ELF address 0: in an announced object, or at a raw address.
    let (object, origin) =
        match (&candidates[..], supplied.request.load_address, named_id.filter(is_known)) {
            ([object], Some(address), _) => (*object, Pc::new(0, address)),
            ([object], None, Some(id)) => (*object, Pc::new(id, 0)),
            (_, address, _) => {
                by_entry(&candidates, address, &entries(clues, ranges)).ok_or_else(|| {
                    Issue::unreadable(
                        file,
                        "the waves' entry addresses do not tell where it was loaded",
                    )
                    .advise("Give one code object and its load address, as FILE@ADDRESS.")
                })?
            }
        };
    let id = match ranges.iter().find(|range| range.base == origin.address) {
        _ if origin.code_object != 0 => origin.code_object,
        Some(range) => range.id,
        None => {
            let unused = ranges.iter().map(|range| range.id).max().unwrap_or(0).wrapping_add(1);
            let id =
                named_id.filter(|id| ranges.iter().all(|range| range.id != *id)).unwrap_or(unused);
            ranges.push(CodeRange { id, base: origin.address, size: object.load_size() });
            id
        }
    };
    Ok(Object::opened(id, file, object.clone()))
}

fn suits(object: &CodeObject, clues: &Clues<'_>) -> bool {
    let (built_for, traced) = (Target::named(object.gpu()), clues.gpu.and_then(Target::named));
    match (built_for, traced, clues.family) {
        // Generic code runs on a whole family.
        (Some(built_for), Some(traced), _) if built_for.chip.is_some() => built_for == traced,
        // The JSON of a gfx1250 states the version of gfx12, so the formats cannot be compared.
        (Some(built_for), _, Some(family)) => built_for.family.gfxip() == family.gfxip(),
        (None, Some(_), _) => false,
        _ => true,
    }
}

/// The one way, if there is just one, in which a kernel of some candidate starts where waves do.
fn by_entry<'a>(
    candidates: &[&'a Arc<CodeObject>],
    load_address: Option<u64>,
    entries: &BTreeSet<Pc>,
) -> Option<(&'a Arc<CodeObject>, Pc)> {
    let mut fits = BTreeSet::new();
    for (index, object) in candidates.iter().enumerate() {
        for kernel in object.symbols() {
            let Some(descriptor) = object.descriptor(kernel) else { continue };
            let skipped = if descriptor.preloaded_kernarg_sgprs > 0 { PRELOAD_BYTES } else { 0 };
            let origins = entries.iter().filter_map(|entry| {
                let base = entry.address.checked_sub(kernel.address.checked_add(skipped)?)?;
                let fits = match entry.code_object {
                    0 => load_address.map_or(base % PAGE_BYTES == 0, |address| address == base),
                    _ => base == 0,
                };
                fits.then_some((index, Pc::new(entry.code_object, base)))
            });
            fits.extend(origins);
        }
    }
    let (index, origin) = fits.pop_first().filter(|_| fits.is_empty())?;
    Some((candidates[index], origin))
}

/// Where the first waves start.
fn entries(clues: &Clues<'_>, ranges: &[CodeRange]) -> BTreeSet<Pc> {
    let mut options = Options::default();
    options.known_code = ranges.to_vec();
    let (mut decoder, mut entries) = (Decoder::new(options), BTreeSet::new());
    for file in &clues.traces {
        att::with_start(file, |trace| {
            decoder.decode(trace, &mut NoCode, &mut |record| {
                if let Record::Occupancy(records) = record {
                    entries.extend(
                        records.iter().map(|record| record.entry).filter(|pc| pc.is_known()),
                    );
                }
            })
        });
    }
    if entries.is_empty() {
        entries.extend((clues.saved)().count.entries.first().map(|(pc, _)| *pc));
    }
    entries
}
