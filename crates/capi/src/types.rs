//! The types of `trace_decoder_types.h` and the callbacks of `rocprof_trace_decoder.h`.
//!
//! Padding is spelled out, so that every byte that a client sees is initialised. Instructions,
//! states and pcs are the decoder's own types, which have the C layout.

use std::ffi::{c_char, c_void};

use wavelens_decode::{Instruction, Pc, StateSpan};

/// An integer, since a client's callback can return anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(pub u32);

impl Status {
    pub const SUCCESS: Status = Status(0);
    pub const ERROR: Status = Status(1);
    pub const OUT_OF_RESOURCES: Status = Status(2);
    pub const INVALID_ARGUMENT: Status = Status(3);
    pub const INVALID_SHADER_DATA: Status = Status(4);
    pub const NOT_IMPLEMENTED: Status = Status(5);
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum RecordType {
    Gfxip = 0,
    Occupancy = 1,
    PerfEvent = 2,
    Wave = 3,
    Info = 4,
    Event = 5,
    ShaderData = 6,
    RealTime = 7,
    RealTimeFrequency = 8,
    OtherSimd = 9,
    Dispatch = 10,
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Info {
    DataLost = 1,
    StitchIncomplete = 2,
    WaveIncomplete = 3,
}

pub type DataCallback = unsafe extern "C" fn(*mut *mut u8, *mut u64, *mut c_void) -> u64;
pub type RecordCallback = unsafe extern "C" fn(RecordType, *mut c_void, u64, *mut c_void) -> Status;
pub type IsaCallback =
    unsafe extern "C" fn(*mut c_char, *mut u64, *mut u64, Pc, *mut c_void) -> Status;

/// A client's function with the pointer that it wants back.
#[derive(Clone, Copy)]
pub struct Callback<F> {
    pub function: F,
    pub userdata: *mut c_void,
}

impl<F> Callback<F> {
    pub fn new(function: Option<F>, userdata: *mut c_void) -> Option<Self> {
        function.map(|function| Callback { function, userdata })
    }
}

// SAFETY: the pointer is only handed back to the client, who chooses the threads that parse.
unsafe impl<F: Send> Send for Callback<F> {}
// SAFETY: as above.
unsafe impl<F: Sync> Sync for Callback<F> {}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct HandleId {
    pub handle: u64,
}

#[repr(C)]
pub struct Version {
    pub size: u64,
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
    pub padding: u32,
}

#[repr(C)]
pub struct Occupancy {
    pub pc: Pc,
    pub time: u64,
    pub reserved: u8,
    pub cu: u8,
    pub simd: u8,
    pub wave_id: u8,
    /// `start:1`, `me_id:3`, `pipe_id:4`, `is_ext:1`, `workgroup_id:7`, `cluster_id:5`.
    pub bits: u32,
}

#[repr(C)]
pub struct PerfEvent {
    pub time: i64,
    pub events: [u16; 4],
    pub cu: u8,
    pub bank: u8,
    pub padding: [u8; 6],
}

#[repr(C)]
pub struct Wave {
    pub cu: u8,
    pub simd: u8,
    pub wave_id: u8,
    pub contexts: u8,
    pub dispatcher: u8,
    pub workgroup_id: u8,
    pub cluster_id: u8,
    pub reserved: u8,
    pub size: u64,
    pub begin_time: i64,
    pub end_time: i64,
    pub timeline_size: u64,
    pub instructions_size: u64,
    pub timeline_array: *const StateSpan,
    pub instructions_array: *const Instruction,
}

#[repr(C)]
pub struct RealTime {
    pub shader_clock: i64,
    pub realtime_clock: u64,
    pub reserved: u64,
}

#[repr(C)]
pub struct ShaderData {
    pub time: i64,
    pub value: u64,
    pub cu: u8,
    pub simd: u8,
    pub wave_id: u8,
    pub flags: u8,
    pub reserved: u32,
}

#[repr(C)]
pub struct OtherSimd {
    pub size: u64,
    pub time: i64,
    pub cycles: u16,
    pub wgp: u8,
    pub category: u8,
    pub padding: u32,
}

#[repr(C)]
pub struct Event {
    pub size: u64,
    pub time: i64,
    pub kind: u32,
    pub me_id: u8,
    pub pipe_id: u8,
    pub flags: u16,
    pub payload: u64,
    pub byte_offset: u64,
}

#[repr(C)]
pub struct Dispatch {
    pub size: u64,
    pub time: i64,
    pub me_id: u8,
    pub pipe_id: u8,
    pub user_sgprs: u16,
    pub flags: u32,
    pub vgprs: u32,
    pub sgprs: u32,
    pub lds_size: u32,
    pub thread_dim: [u32; 3],
    pub dispatch_pkt_addr: u64,
    pub byte_offset: u64,
    pub entry_point: Pc,
}
