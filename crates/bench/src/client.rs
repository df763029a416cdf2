//! Drives any `librocprof-trace-decoder.so` as an outside client does.

use std::ffi::{c_char, c_void};
use std::path::Path;

use wavelens_decode::Pc;
use wavelens_testkit::listing::Listing;

type DataCallback = unsafe extern "C" fn(*mut *const u8, *mut u64, *mut c_void) -> u64;
type RecordCallback = unsafe extern "C" fn(u32, *const u8, u64, *mut c_void) -> u32;
type IsaCallback = unsafe extern "C" fn(*mut c_char, *mut u64, *mut u64, Pc, *mut c_void) -> u32;
type ParseData =
    unsafe extern "C" fn(DataCallback, RecordCallback, IsaCallback, *mut c_void) -> u32;

/// The record type of a wave.
pub const WAVE: u32 = 3;
/// The record type of a warning.
pub const INFO: u32 = 4;

/// For each record type of 0.1.6, its size and the bytes of it that every version fills alike.
/// Of an occupancy record's last byte, only the lowest bit is such.
const LAYOUTS: [(usize, usize); 10] =
    [(0, 0), (32, 29), (24, 18), (64, 48), (4, 4), (0, 0), (24, 20), (24, 16), (8, 8), (24, 20)];

/// One record, valid while the callback runs.
pub struct RawRecord<'a> {
    /// Its record type.
    pub kind: u32,
    /// Its fields, without padding or pointers.
    pub bytes: &'a [u8],
    /// The 32-byte instructions of a wave.
    pub instructions: &'a [[u8; 32]],
    /// The 8-byte timeline entries of a wave.
    pub timeline: &'a [[u8; 8]],
}

/// A loaded decoder library.
pub struct Library {
    parse_data: ParseData,
    _loaded: libloading::Library,
}

struct Call<'a> {
    trace: &'a [u8],
    listing: &'a Listing,
    wanted: fn(u32) -> bool,
    sink: &'a mut dyn FnMut(RawRecord<'_>),
}

impl Library {
    /// Loads the library at `path`.
    pub fn open(path: &Path) -> Result<Library, libloading::Error> {
        // SAFETY: the user names a decoder library, whose function has this signature.
        unsafe {
            let loaded = libloading::Library::new(path)?;
            let parse_data = *loaded.get(b"rocprof_trace_decoder_parse_data")?;
            Ok(Library { parse_data, _loaded: loaded })
        }
    }

    /// Decodes one trace, and returns the status. `sink` gets the records whose type is `wanted`,
    /// among those that 0.1.6 has.
    pub fn parse(
        &self,
        trace: &[u8],
        listing: &Listing,
        wanted: fn(u32) -> bool,
        sink: &mut dyn FnMut(RawRecord<'_>),
    ) -> u32 {
        let mut call = Call { trace, listing, wanted, sink };
        // SAFETY: the callbacks below take `call`, which outlives the parse.
        unsafe { (self.parse_data)(give_data, take_records, give_line, (&raw mut call).cast()) }
    }
}

unsafe extern "C" fn give_data(data: *mut *const u8, size: *mut u64, call: *mut c_void) -> u64 {
    // SAFETY: the library passes its two outputs and our `Call`.
    unsafe {
        let trace = std::mem::take(&mut (*call.cast::<Call>()).trace);
        (*data, *size) = (trace.as_ptr(), trace.len() as u64);
        *size
    }
}

unsafe extern "C" fn give_line(
    text: *mut c_char,
    size: *mut u64,
    length: *mut u64,
    pc: Pc,
    call: *mut c_void,
) -> u32 {
    // SAFETY: the library passes a buffer of `*length` bytes, its two outputs and our `Call`.
    unsafe {
        let Some((line, line_size)) = (*call.cast::<Call>()).listing.0.get(&pc) else { return 3 };
        if length.replace(line.len() as u64) < line.len() as u64 {
            return 2;
        }
        text.cast::<u8>().copy_from_nonoverlapping(line.as_ptr(), line.len());
        *size = *line_size;
        0
    }
}

unsafe extern "C" fn take_records(
    kind: u32,
    records: *const u8,
    count: u64,
    call: *mut c_void,
) -> u32 {
    let Some(&(size @ 1.., common)) = LAYOUTS.get(kind as usize) else { return 0 };
    // SAFETY: the library passes our `Call`.
    if !(unsafe { (*call.cast::<Call>()).wanted })(kind) {
        return 0;
    }
    for index in 0..count as usize {
        // SAFETY: the library passes `count` records of this type, and our `Call`.
        unsafe {
            let record = records.add(index * size);
            let (mut instructions, mut timeline): (&[_], &[_]) = (&[], &[]);
            if kind == WAVE {
                (timeline, instructions) = (wave_array(record, 32), wave_array(record, 40));
            }
            let bytes = std::slice::from_raw_parts(record, common);
            ((*call.cast::<Call>()).sink)(RawRecord { kind, bytes, instructions, timeline });
        }
    }
    0
}

/// # Safety
///
/// `wave` points to a wave record with an array's length at `offset`, and its pointer 16 bytes on.
unsafe fn wave_array<'a, T>(wave: *const u8, offset: usize) -> &'a [T] {
    // SAFETY: the caller's promise. The pointer of an empty array may be null.
    unsafe {
        match wave.add(offset).cast::<usize>().read() {
            0 => &[],
            length => {
                std::slice::from_raw_parts(wave.add(offset + 16).cast::<*const T>().read(), length)
            }
        }
    }
}
