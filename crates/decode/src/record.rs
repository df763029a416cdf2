//! Everything that the decoder hands to its sink.

use crate::{Launch, Pc, Place, Wave};

/// One delivery. Slices are never empty, and last until the sink returns.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Record<'a> {
    /// A wave of the traced compute unit. Waves come as they end, not in order of time.
    Wave(&'a Wave<'a>),
    /// Starts and ends of waves on any compute unit of the shader engine.
    Occupancy(&'a [Occupancy]),
    /// Performance counter samples (gfx9).
    Counters(&'a [CounterSample]),
    /// Values written by `s_ttracedata` on any compute unit.
    ShaderData(&'a [ShaderData]),
    /// Pairs of the shader clock and the real-time clock.
    RealTime(&'a [RealTime]),
    /// The rate of the real-time clock, in Hz.
    RealTimeFrequency(u64),
    /// Memory instructions of the SIMD that shares the traced one's memory path (gfx11 on).
    OtherSimd(&'a [OtherSimd]),
    /// Something that happened to a queue or to the trace.
    Event(Event),
    /// A kernel launch.
    Dispatch(Dispatch),
    /// The result is not whole. Each kind comes at most once for a trace.
    Warning(Warning),
}

/// A wave starts or ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occupancy {
    /// The cycle; 0 for the made-up start of a wave that began before the trace.
    pub time: i64,
    /// The entry address of the wave's kernel, on the start and on the end.
    pub entry: Pc,
    /// Where the wave runs.
    pub place: Place,
    /// What launched it; known on starts only.
    pub launch: Launch,
    /// Whether this is the start.
    pub start: bool,
}

/// One sample of four performance counters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CounterSample {
    /// The cycle.
    pub time: i64,
    /// The values of counters `4 × bank` to `4 × bank + 3`.
    pub values: [u16; 4],
    /// The compute unit.
    pub cu: u8,
    /// Which four counters these are.
    pub bank: u8,
}

/// One `s_ttracedata` or `s_ttracedata_imm`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderData {
    /// The cycle at which its token arrived.
    pub time: i64,
    /// M0, or the immediate.
    pub value: u32,
    /// The wave that wrote it.
    pub place: Place,
    /// Whether it is the 8-bit `s_ttracedata_imm`.
    pub immediate: bool,
    /// Whether the trap handler wrote it.
    pub privileged: bool,
}

/// The two clocks at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RealTime {
    /// The shader clock, in cycles.
    pub cycle: i64,
    /// The real-time clock, in ticks of [`Record::RealTimeFrequency`].
    pub tick: u64,
}

/// A memory instruction of the neighbouring SIMD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OtherSimd {
    /// The cycle of its issue.
    pub time: i64,
    /// Its execution time.
    pub cycles: u16,
    /// The traced compute unit.
    pub cu: u8,
    /// Its kind.
    pub category: crate::Category,
}

impl OtherSimd {
    /// A record from its fields.
    pub const fn new(time: i64, cycles: u16, cu: u8, category: crate::Category) -> OtherSimd {
        OtherSimd { time, cycles, cu, category }
    }
}

/// The kinds of [`Event`]. The numbers are rocprofv3's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// A queue waited for its compute work to finish.
    PartialFlush = 1,
    /// A queue's work reached the bottom of the pipe.
    BottomOfPipe = 2,
    /// Waves were asked to save their context.
    SaveContext = 3,
    /// Caches were flushed.
    CacheFlush = 5,
    /// Tokens were dropped.
    PacketLoss = 6,
    /// The code object in the payload was loaded.
    CodeObjectLoad = 7,
    /// The code object in the payload was unloaded.
    CodeObjectUnload = 8,
    /// The trace began to hold up the shaders.
    TraceStallBegin = 9,
    /// The trace stopped holding up the shaders.
    TraceStallEnd = 10,
    /// The trace was flushed.
    TraceFlush = 11,
    /// Power throttling began.
    ThrottleBegin = 12,
    /// Power throttling ended.
    ThrottleEnd = 13,
    /// The graphics core's caches were rinsed.
    Rinse = 16,
    /// The streaming performance monitor took a sample.
    SpmSample = 17,
}

/// Something that happened to a queue or to the trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The cycle.
    pub time: i64,
    /// What happened.
    pub kind: EventKind,
    /// The micro-engine, modulo 2.
    pub me: u8,
    /// The pipe.
    pub pipe: u8,
    /// Whether it concerns that pipe alone.
    pub per_pipe: bool,
    /// Whether it happened at the bottom of the pipe.
    pub bottom_of_pipe: bool,
    /// The low 32 bits of the id of a loaded or unloaded code object; otherwise 0.
    pub payload: u64,
}

impl Event {
    /// An event that belongs to no queue.
    pub const fn new(time: i64, kind: EventKind) -> Event {
        Event { time, kind, me: 0, pipe: 0, per_pipe: false, bottom_of_pipe: false, payload: 0 }
    }
}

/// A kernel launch, with its resources as the vendor's decoder reads them from the registers.
///
/// The kernel descriptor is the better source for register counts: `vgprs` is twice too large for
/// 64-lane waves on RDNA, and `lds_bytes` is too small where a gfx950 header claims an older GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispatch {
    /// The cycle.
    pub time: i64,
    /// The kernel's entry address.
    pub entry: Pc,
    /// The micro-engine.
    pub me: u8,
    /// The pipe.
    pub pipe: u8,
    /// Threads of a workgroup in x, y and z.
    pub workgroup_size: [u32; 3],
    /// Vector registers for each lane, accumulation registers included.
    pub vgprs: u32,
    /// Scalar registers.
    pub sgprs: u32,
    /// Scalar registers that the launch fills in.
    pub user_sgprs: u16,
    /// LDS for each workgroup, the dynamic part included.
    pub lds_bytes: u32,
    /// The same in the hardware's allocation units, whose size depends on the exact GPU.
    pub lds_blocks: u32,
    /// rocprofv3's dispatch flags; 8 means that scratch memory is enabled.
    pub flags: u32,
}

/// A reason why a result is not whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The hardware dropped tokens.
    DataLost,
    /// A wave in an announced code object could not be matched to its code to the end.
    StitchIncomplete,
    /// The trace ends before some wave does.
    WaveIncomplete,
    /// The trace holds something that hardware does not send. It was skipped.
    Damaged {
        /// Where the first such thing is.
        byte_offset: usize,
        /// What it is, in words.
        cause: &'static str,
    },
    /// A wave outgrew [`MAX_WAVE_INSTRUCTIONS`](crate::MAX_WAVE_INSTRUCTIONS) or the memory.
    TooLarge {
        /// Where decoding stopped.
        byte_offset: usize,
    },
}
