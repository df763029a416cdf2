//! The tokens of MI200, MI300 and MI350. Their deltas count groups of four cycles.

use super::layout::{Field, Field::*, Format, Kind, Layout};

/// Values of MISC's `type`.
pub(crate) mod misc {
    pub const TIME_RESET: u64 = 1;
    pub const PACKET_LOST: u64 = 2;
    pub const STALL_BEGIN: u64 = 4;
    pub const STALL_END: u64 = 5;
    pub const SAVE_CONTEXT: u64 = 6;
}

/// Values of a slot's two bits in ISSUE's `codes`.
pub(crate) mod code {
    pub const STALLED: u32 = 1;
    pub const ISSUED: u32 = 2;
    pub const IMMEDIATE: u32 = 3;
}

pub(crate) const CYCLES_PER_DELTA: i64 = 4;
pub(crate) const SLOTS: usize = 10;

const fn token(kind: Kind, prefix: &str, bytes: u8) -> Layout {
    Layout::new(kind, prefix, 8 * bytes).delta(4, 4)
}

const PLACE: &[(Field, u8, u8)] = &[(Sa, 5, 5), (Cu, 6, 9), (Slot, 10, 13), (Simd, 14, 15)];
const TRACED_WAVE: &[(Field, u8, u8)] = &[(Slot, 5, 8), (Simd, 9, 10)];
const QUEUE: &[(Field, u8, u8)] = &[(Pipe, 5, 6), (Me, 7, 8)];

/// Written by the profiler in front of the hardware's tokens.
pub(crate) static HEADER: Layout = Layout::new(Kind::Header, "00010001", 64).with(&[
    (Version, 13, 15),
    (Mask, 16, 19),
    (Cu, 20, 24),
    (DoubleBuffer, 32, 32),
]);
pub(crate) const MISC: Layout = token(Kind::Misc, "0000", 2).delta(4, 11).with(&[(Type, 13, 15)]);
pub(crate) const INST: Layout =
    token(Kind::Inst, "1010", 2).with(TRACED_WAVE).with(&[(Opcode, 11, 15)]);
pub(crate) const ISSUE: Layout =
    token(Kind::Issue, "1101", 4).with(&[(Simd, 5, 6), (Codes, 8, 27)]);
pub(crate) const WAVE_START: Layout = token(Kind::WaveStart, "0011", 4).with(PLACE).with(&[
    (Pipe, 16, 17),
    (Me, 18, 19),
    (Count, 22, 28),
    (Workgroup, 29, 31),
]);
pub(crate) const WAVE_END: Layout = token(Kind::WaveEnd, "0110", 2).with(PLACE);
const REG_CS: Layout =
    token(Kind::RegCs, "0101", 6).with(QUEUE).with(&[(Address, 9, 15), (Data, 16, 47)]);

pub(crate) static FORMAT: Format = Format::new(&[
    MISC,
    token(Kind::Timestamp, "0001", 8).with(&[(Value, 16, 63)]),
    token(Kind::Reg, "0010", 8).with(QUEUE).with(&[
        (Type, 10, 12),
        (Write, 15, 15),
        (Address, 16, 31),
        (Data, 32, 63),
    ]),
    WAVE_START,
    token(Kind::WaveAlloc, "0100", 2).with(PLACE),
    REG_CS,
    WAVE_END,
    token(Kind::Event, "0111", 2),
    token(Kind::EventCs, "1000", 2),
    token(Kind::EventGfx1, "1001", 2),
    INST,
    token(Kind::NewPc, "1011", 8).with(TRACED_WAVE).with(&[(Pc, 16, 63)]),
    token(Kind::ShaderData, "1100", 6).with(PLACE).with(&[(Value, 16, 47)]),
    ISSUE,
    token(Kind::Perf, "1110", 8).with(&[
        (Sa, 5, 5),
        (Cu, 6, 9),
        (Bank, 10, 11),
        (Counter0, 12, 24),
        (Counter1, 25, 37),
        (Counter2, 38, 50),
        (Counter3, 51, 63),
    ]),
    REG_CS.named(Kind::RegCsPriv).prefixed("1111"),
]);
