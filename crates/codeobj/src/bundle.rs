//! Clang offload bundles, plain and compressed, alone or in a host binary.

use std::borrow::Cow;
use std::io::Read;
use std::iter;
use std::ops::Range;
use std::path::Path;

use flate2::bufread::ZlibDecoder;
use object::{Object, ObjectSection};
use ruzstd::decoding::StreamingDecoder;

use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::{CodeObject, elf, read};

const PLAIN_MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_MAGIC: &[u8] = b"CCOB";

/// A file that holds code objects: a single one, an offload bundle, or a host program, library or
/// object file with a `.hip_fatbin` section.
pub struct Container {
    name: String,
    bytes: Vec<u8>,
    /// Where the bundles are; `None` if the file is itself a code object.
    bundles: Option<Range<usize>>,
}

impl Container {
    /// Reads a file and finds out which kind it is.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let bytes = read::file_range(path.as_ref(), 0, None).map_err(|error| error.about(&name))?;
        Self::from_bytes(name, bytes)
    }

    /// The same for bytes in memory. Errors will call them `name`.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self> {
        let name = name.into();
        let bundles = locate_bundles(&bytes).map_err(|error| error.about(&name))?;
        Ok(Self { name, bytes, bundles })
    }

    /// The code objects in file order: all, or those for one GPU, such as `gfx942`.
    ///
    /// Bundles are decompressed one at a time, as the iterator reaches them. Host code and bitcode
    /// are passed over. A damaged object gives an error in its place; a damaged bundle gives the
    /// last item.
    pub fn code_objects(&self, gpu: Option<&str>) -> impl Iterator<Item = Result<CodeObject>> {
        let is_wanted = move |name: &str| gpu.is_none_or(|wanted| wanted == name);
        let single =
            self.bundles.is_none().then(|| CodeObject::from_bytes(&self.name, self.bytes.clone()));
        let single =
            single.filter(|object| object.as_ref().map_or(true, |object| is_wanted(object.gpu())));
        let mut rest = &self.bytes[self.bundles.clone().unwrap_or_default()];
        let bundles = iter::from_fn(move || next_bundle(&mut rest)).zip(1..);
        let bundled = bundles.flat_map(move |(bundle, number)| {
            let name = format!("{} (bundle {number})", self.name);
            let (bundle, error) = match bundle {
                Ok(bundle) => (bundle, None),
                Err(error) => (Bundle::default(), Some(Err(error.about(&name)))),
            };
            bundle.into_code_objects(name, is_wanted).chain(error)
        });
        single.into_iter().chain(bundled)
    }
}

fn locate_bundles(bytes: &[u8]) -> Result<Option<Range<usize>>> {
    if bytes.starts_with(PLAIN_MAGIC) || bytes.starts_with(COMPRESSED_MAGIC) {
        return Ok(Some(0..bytes.len()));
    }
    if !bytes.is_empty() && !elf::is_elf(bytes) {
        return Err(Error::malformed("not a code object, an offload bundle or a HIP binary"));
    }
    let file = elf::parse(bytes)?;
    if elf::is_for_gpu(&file) {
        return Ok(None);
    }
    let section = file.section_by_name(".hip_fatbin").and_then(|section| section.file_range());
    let (offset, size) = section.ok_or_else(|| {
        Error::malformed("a host binary with no GPU code (no .hip_fatbin section)")
    })?;
    let contents = read::slice(bytes, offset, size).ok_or_else(cut_short)?;
    Ok(Some(offset as usize..offset as usize + contents.len()))
}

#[derive(Default)]
struct Bundle<'data> {
    bytes: Cow<'data, [u8]>,
    entries: Vec<(Gpu, Range<usize>)>,
}

impl<'data> Bundle<'data> {
    /// Reads the table of a plain bundle, and also gives the size of the bundle.
    fn parse(bytes: Cow<'data, [u8]>) -> Result<(Self, usize)> {
        let mut table = bytes
            .strip_prefix(PLAIN_MAGIC)
            .ok_or_else(|| Error::malformed("not an offload bundle"))?;
        let (mut entries, mut end) = (Vec::new(), 0);
        for _ in 0..integer(&mut table, 8)? {
            let (offset, size) = (integer(&mut table, 8)?, integer(&mut table, 8)?);
            let target_size = integer(&mut table, 8)?;
            let target = String::from_utf8_lossy(take(&mut table, target_size)?);
            let contents = read::slice(&bytes, offset, size).ok_or_else(cut_short)?;
            let range = offset as usize..offset as usize + contents.len();
            end = end.max(range.end);
            let gpu = Gpu::from_target(&target).filter(|_| elf::is_elf(contents));
            entries.extend(gpu.map(|gpu| (gpu, range)));
        }
        let size = end.max(bytes.len() - table.len());
        Ok((Self { bytes, entries }, size))
    }

    fn into_code_objects(
        self,
        name: String,
        is_wanted: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Result<CodeObject>> {
        let Self { bytes, entries } = self;
        let wanted = entries.into_iter().filter(move |(gpu, _)| is_wanted(&gpu.name));
        wanted.map(move |(_, range)| CodeObject::from_bytes(&name, bytes[range].to_vec()))
    }
}

/// Takes the next bundle off `rest`. A host binary has one for each source file, with zeros between.
fn next_bundle<'data>(rest: &mut &'data [u8]) -> Option<Result<Bundle<'data>>> {
    let bytes = std::mem::take(rest);
    let bytes = &bytes[bytes.iter().position(|&byte| byte != 0)?..];
    let parsed = if bytes.starts_with(COMPRESSED_MAGIC) {
        decompress(bytes).and_then(|(plain, size)| Ok((Bundle::parse(plain.into())?.0, size)))
    } else {
        Bundle::parse(bytes.into())
    };
    Some(parsed.map(|(bundle, size)| {
        *rest = &bytes[size..];
        bundle
    }))
}

/// The plain bundle inside a compressed one, and the size of the compressed one.
fn decompress(bytes: &[u8]) -> Result<(Vec<u8>, usize)> {
    let mut stream = &bytes[COMPRESSED_MAGIC.len()..];
    let (version, method) = (integer(&mut stream, 2)?, integer(&mut stream, 2)?);
    // Version 1 states no total size, so the end of the stream marks the end in every version.
    let (total_size_width, plain_size_width) = match version {
        1 => (0, 4),
        2 => (4, 4),
        3 => (8, 8),
        _ => {
            return Err(Error::malformed(format!(
                "unknown version {version} of compressed bundle"
            )));
        }
    };
    take(&mut stream, total_size_width)?;
    let plain_size = integer(&mut stream, plain_size_width)?;
    let _hash = take(&mut stream, 8)?;
    let plain = match method {
        0 => read_stream(ZlibDecoder::new(&mut stream), plain_size),
        1 => read_zstd(&mut stream, plain_size),
        _ => Err(Error::malformed(format!("unknown compression method {method}"))),
    };
    Ok((plain.map_err(|error| error.about("cannot decompress"))?, bytes.len() - stream.len()))
}

fn read_zstd(stream: impl Read, size: u64) -> Result<Vec<u8>> {
    /// What zstd may ask for when it does not know the size of its input.
    const USUAL_WINDOW_BYTES: u64 = 128 << 20;
    read::check_size(size)?;
    // The decoder panics if its window, a ring that doubles as it fills, finds no memory.
    read::check_memory(3 * size)?;
    let window_bytes = size.next_power_of_two().max(USUAL_WINDOW_BYTES);
    let decoder = StreamingDecoder::new_with_max_window_size(stream, window_bytes);
    read_stream(decoder.map_err(Error::malformed)?, size)
}

fn read_stream(mut decoder: impl Read, size: u64) -> Result<Vec<u8>> {
    let plain = read::exactly(&mut decoder, size)?;
    match decoder.read(&mut [0]).map_err(Error::malformed)? {
        0 => Ok(plain),
        _ => Err(Error::malformed(format!("more than the stated {size} bytes"))),
    }
}

fn take<'data>(bytes: &mut &'data [u8], size: u64) -> Result<&'data [u8]> {
    usize::try_from(size).ok().and_then(|size| bytes.split_off(..size)).ok_or_else(cut_short)
}

fn integer(bytes: &mut &[u8], width: u64) -> Result<u64> {
    Ok(take(bytes, width)?.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
}

fn cut_short() -> Error {
    Error::malformed("the offload bundle is damaged or cut short")
}
