//! The facts that the timing model runs on. All are in cycles unless their name says otherwise.
//!
//! A gap is the least time from the issue of one instruction to that of a later one.

use super::{Fact, guessed, measured, read};

/// When the instructions of a GPU can issue.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The SIMDs that are modelled together. The LDS and the memory path are their share.
    pub simds: Fact<u32>,

    /// The gap after a taken branch.
    pub taken_branch: Fact<u16>,
    /// The gap after a branch that is not taken.
    pub untaken_branch: Fact<u16>,
    /// A wave holds two aligned lines of code of this many bytes; 0 where fetch sets no limit.
    pub fetch_line_bytes: Fact<u32>,
    /// From the last use of a line to the first use of the one that replaces it.
    pub fetch: Fact<u16>,

    /// From the end of a VALU instruction to any LDS or vector memory instruction.
    pub valu_to_memory: Fact<u16>,
    /// From its end to a barrier, and where `waits_drain_valu` is set, to a wait.
    pub valu_to_barrier: Fact<u16>,
    /// Whether waits and clauses keep that distance too.
    pub waits_drain_valu: Fact<bool>,
    /// The gap from a VALU instruction that writes an SGPR to any scalar instruction.
    pub valu_sgpr_to_scalar: Fact<u16>,
    /// The same for one that writes only VCC or EXEC.
    pub valu_mask_to_scalar: Fact<u16>,
    /// The gap from either to a branch on VCC or EXEC.
    pub valu_to_branch: Fact<u16>,
    /// The gap from scalar arithmetic to a conditional branch.
    pub salu_to_branch: Fact<u16>,
    /// The gap from scalar arithmetic to a vector memory instruction.
    pub salu_to_memory: Fact<u16>,
    /// The gap from a vector store to a matrix instruction.
    pub store_to_matrix: Fact<u16>,
    /// Where the hardware follows registers, how long results take.
    pub interlocks: Option<Interlocks>,

    /// How long after a matrix instruction, and its hold on the VALU, packed arithmetic can
    /// issue; `None` where the two are not kept apart.
    pub matrix_to_packed: Fact<Option<u16>>,
    /// How much work can queue for the matrix unit. With a queue, the VALU is in it too.
    pub matrix_queue: Fact<u16>,
    /// Whether transcendentals have a unit of their own.
    pub has_transcendental_unit: Fact<bool>,

    /// For how long each register that an LDS instruction sends holds the wave, and the bus that
    /// two SIMDs share.
    pub register_send: Fact<u16>,
    /// What the LDS takes in one cycle.
    pub lds_write_bytes_per_cycle: Fact<u32>,
    /// What it gives.
    pub lds_read_bytes_per_cycle: Fact<u32>,
    /// From the end of an access in the LDS until its counter falls.
    pub lds_latency: Fact<u16>,
    /// How much work can queue for the LDS.
    pub lds_queue: Fact<u16>,

    /// What the path to the first cache carries in one cycle.
    pub memory_path_bytes_per_cycle: Fact<u32>,
    /// Whether an access of more than 4 bytes for each lane takes that path as long as one of 16.
    pub wide_accesses_take_equally_long: Fact<bool>,
    /// What the first cache holds.
    pub first_cache_bytes: Fact<u32>,
    /// What it fetches on a miss.
    pub cache_line_bytes: Fact<u32>,
    /// How much work can queue for that path.
    pub memory_queue: Fact<u16>,
    /// The most that can be in flight. Traces of gfx9 show issue stalling at half of this, but a
    /// latency that is fitted to a trace already includes that queueing.
    pub memory_bytes_in_flight: Fact<u32>,
    /// From a load that hits the first cache to the end of the wait for it.
    pub cache_hit: Fact<u16>,
    /// The same for a scalar load.
    pub scalar_cache_hit: Fact<u16>,
    /// The same for a vector load that misses every cache, and meets no queue.
    pub idle_memory: Fact<u16>,
    /// Where some loads stream from memory, the part of their latency that the others take.
    pub cached_latency_share: Fact<f64>,
    /// The part of its peak that the GPU's memory keeps up, for each cycle of the peak clock.
    pub sustained_memory_share: Fact<f64>,
}

/// Gaps between instructions that share a register.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interlocks {
    /// From the end of a VALU instruction to one that reads its result.
    pub valu_result: Fact<u16>,
    /// From scalar arithmetic to scalar arithmetic that reads its result.
    pub salu_to_salu: Fact<u16>,
    /// From scalar arithmetic to any other reader.
    pub salu_result: Fact<u16>,
    /// From a memory instruction to one that overwrites a register that it sends.
    pub memory_source: Fact<u16>,
}

pub(super) const GFX9: Timing = Timing {
    simds: measured(4),
    taken_branch: measured(20),
    untaken_branch: measured(4),
    fetch_line_bytes: measured(32),
    fetch: measured(20),
    valu_to_memory: measured(8),
    valu_to_barrier: measured(4),
    waits_drain_valu: measured(false),
    valu_sgpr_to_scalar: measured(20),
    valu_mask_to_scalar: measured(20),
    valu_to_branch: measured(24),
    salu_to_branch: measured(8),
    salu_to_memory: measured(8),
    store_to_matrix: guessed(12),
    interlocks: None,
    matrix_to_packed: guessed(Some(4)),
    matrix_queue: measured(0),
    has_transcendental_unit: measured(false),
    register_send: measured(4),
    lds_write_bytes_per_cycle: guessed(128),
    lds_read_bytes_per_cycle: measured(128),
    lds_latency: measured(38),
    lds_queue: measured(48),
    memory_path_bytes_per_cycle: measured(64),
    wide_accesses_take_equally_long: measured(true),
    first_cache_bytes: read(16 << 10),
    cache_line_bytes: read(64),
    memory_queue: measured(160),
    memory_bytes_in_flight: guessed(96 << 10),
    cache_hit: measured(100),
    scalar_cache_hit: measured(40),
    idle_memory: guessed(600),
    cached_latency_share: guessed(0.4),
    sustained_memory_share: guessed(0.8),
};

pub(super) const GFX942: Timing = Timing {
    idle_memory: measured(600),
    first_cache_bytes: read(32 << 10),
    cache_line_bytes: read(128),
    ..GFX9
};

pub(super) const GFX950: Timing = Timing {
    idle_memory: guessed(600),
    store_to_matrix: measured(12),
    matrix_to_packed: measured(Some(4)),
    lds_read_bytes_per_cycle: measured(256),
    sustained_memory_share: measured(0.73),
    ..GFX942
};

const GFX11_INTERLOCKS: Interlocks = Interlocks {
    valu_result: measured(4),
    salu_to_salu: measured(2),
    salu_result: measured(9),
    memory_source: measured(12),
};

/// Traces of these GPUs show one SIMD, so one is modelled.
pub(super) const GFX11: Timing = Timing {
    simds: measured(1),
    taken_branch: measured(27),
    untaken_branch: measured(3),
    fetch_line_bytes: guessed(0),
    fetch: guessed(0),
    valu_to_memory: measured(16),
    valu_to_barrier: measured(2),
    waits_drain_valu: measured(true),
    valu_sgpr_to_scalar: measured(16),
    valu_mask_to_scalar: measured(6),
    valu_to_branch: measured(16),
    salu_to_branch: measured(9),
    salu_to_memory: measured(0),
    store_to_matrix: guessed(0),
    interlocks: Some(GFX11_INTERLOCKS),
    matrix_to_packed: guessed(None),
    matrix_queue: guessed(88),
    has_transcendental_unit: guessed(true),
    register_send: measured(0),
    lds_write_bytes_per_cycle: guessed(64),
    lds_read_bytes_per_cycle: guessed(64),
    lds_latency: measured(30),
    lds_queue: guessed(64),
    memory_path_bytes_per_cycle: guessed(64),
    wide_accesses_take_equally_long: guessed(false),
    first_cache_bytes: guessed(32 << 10),
    cache_line_bytes: guessed(128),
    memory_queue: guessed(256),
    memory_bytes_in_flight: guessed(32 << 10),
    cache_hit: guessed(100),
    scalar_cache_hit: guessed(40),
    idle_memory: guessed(600),
    cached_latency_share: guessed(0.4),
    sustained_memory_share: guessed(0.8),
};

pub(super) const GFX12: Timing = Timing {
    taken_branch: measured(9),
    matrix_queue: measured(88),
    has_transcendental_unit: measured(true),
    ..GFX11
};
