//! The tokens of gfx10. Each later family describes its own as changes to these.

use super::layout::{Field, Field::*, Format, Kind, Layout};

const START_PLACE: &[(Field, u8, u8)] = &[(Sa, 7, 7), (Simd, 8, 9), (Cu, 10, 12), (Slot, 13, 17)];
const PLACE: &[(Field, u8, u8)] = &[(Sa, 8, 8), (Simd, 9, 10), (Cu, 11, 13), (Slot, 15, 19)];
const QUEUE: &[(Field, u8, u8)] = &[(Pipe, 14, 15), (Me, 16, 17)];

pub(super) const UNKNOWN: Layout = Layout::new(Kind::Unknown, "", 8);
pub(super) const NOP: Layout = Layout::new(Kind::Nop, "0000", 4);
pub(super) const TIME: Layout = Layout::new(Kind::Time, "1000", 8).delta(4, 7).biased(4);
pub(super) const HEADER: Layout = Layout::new(Kind::Header, "0010001", 64).with(&[
    (Version, 7, 12),
    (Simd, 13, 14),
    (Cu, 15, 17),
    (Sa, 19, 19),
    (Nsa, 20, 20),
    (Nwgp, 21, 23),
    (Wsm, 25, 26),
    (Ucf, 27, 27),
    (DpRate, 28, 31),
]);
pub(super) const INST: Layout = Layout::new(Kind::Inst, "010", 20).delta(4, 6).with(&[
    (Wave64, 7, 7),
    (Slot, 8, 12),
    (Opcode, 13, 19),
]);
pub(super) const VALU: Layout =
    Layout::new(Kind::Valu, "011", 12).delta(3, 5).with(&[(Wave64, 6, 6), (Slot, 7, 11)]);
pub(super) const IMMED_ONE: Layout =
    Layout::new(Kind::ImmedOne, "1101", 12).delta(4, 6).with(&[(Slot, 7, 11)]);
pub(super) const IMMED_MASK: Layout =
    Layout::new(Kind::ImmedMask, "00100", 24).delta(5, 7).with(&[(Mask, 8, 23)]);
pub(crate) const WAVE_READY: Layout = IMMED_MASK.named(Kind::WaveReady).prefixed("10100");
pub(super) const NEW_PC: Layout =
    Layout::new(Kind::NewPc, "0100001", 64).delta(8, 10).with(&[(Slot, 11, 15), (Pc, 16, 61)]);
pub(super) const WAVE_START: Layout = Layout::new(Kind::WaveStart, "01100", 32)
    .delta(5, 6)
    .with(START_PLACE)
    .with(&[(Pipe, 21, 22), (Me, 23, 23), (Count, 25, 31)]);
pub(super) const WAVE_START_EXT: Layout =
    WAVE_START.named(Kind::WaveStartExt).prefixed("11100").sized(48);
pub(super) const WAVE_ALLOC: Layout = Layout::new(Kind::WaveAlloc, "00101", 20).delta(5, 7);
pub(super) const WAVE_END: Layout = Layout::new(Kind::WaveEnd, "10101", 20).delta(5, 7).with(PLACE);
pub(super) const SHADER_DATA: Layout =
    Layout::new(Kind::ShaderData, "00110", 52).delta(5, 7).with(PLACE).with(&[(Value, 20, 51)]);
pub(super) const SHADER_DATA_SHORT: Layout =
    SHADER_DATA.named(Kind::ShaderDataShort).prefixed("10110").sized(28).with(&[(Value, 20, 27)]);
pub(super) const UTIL_COUNTER: Layout = Layout::new(Kind::UtilCounter, "0110001", 64).delta(7, 8);
pub(super) const MISC: Layout = Layout::new(Kind::Misc, "1010001", 24).delta(7, 15).with(&[
    (Lost, 16, 16),
    (Rinse, 17, 17),
    (SaveContext, 19, 19),
    (StallBegin, 20, 20),
    (StallEnd, 21, 21),
    (ThrottleBegin, 22, 22),
    (ThrottleEnd, 23, 23),
]);
pub(super) const EVENT: Layout = Layout::new(Kind::Event, "01100001", 24)
    .delta(8, 10)
    .with(QUEUE)
    .with(&[(BottomOfPipe, 11, 11), (Type, 12, 13), (Id, 18, 23)]);
pub(super) const EVENT_SYNC: Layout = Layout::new(Kind::EventSync, "11100001", 32).delta(8, 10);
pub(super) const REG: Layout = Layout::new(Kind::Reg, "1001", 64).delta(4, 6).with(&[
    (Pipe, 7, 8),
    (Me, 9, 10),
    (Compute, 15, 15),
    (Address, 16, 31),
    (Data, 32, 63),
]);
pub(super) const REG_INIT: Layout = Layout::new(Kind::RegInit, "1110001", 64)
    .delta(7, 9)
    .with(QUEUE)
    .with(&[(Type, 18, 19), (Data, 20, 51)]);
pub(super) const ALU_EXEC: Layout =
    Layout::new(Kind::AluExec, "1110", 8).delta(4, 5).with(&[(Unit, 6, 7)]);
pub(super) const VMEM_EXEC: Layout = ALU_EXEC.named(Kind::VmemExec).prefixed("1111");

/// Its `type` is 1 for a delta and 2 for a real-time sample.
const TIMESTAMP: Layout =
    Layout::new(Kind::Timestamp, "0000001", 64).with(&[(Type, 14, 15), (Value, 16, 63)]);

#[rustfmt::skip]
pub(crate) static FORMAT: Format = Format::new(&[
    UNKNOWN, NOP, TIME, TIMESTAMP, HEADER, INST, VALU, IMMED_ONE, IMMED_MASK, WAVE_READY, NEW_PC,
    WAVE_START, WAVE_START_EXT, WAVE_ALLOC, WAVE_END, SHADER_DATA, SHADER_DATA_SHORT, UTIL_COUNTER,
    MISC, EVENT, EVENT_SYNC, REG, REG_INIT, ALU_EXEC, VMEM_EXEC,
]);
