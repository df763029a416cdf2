//! The tokens of gfx12. Those not defined here are gfx11's or gfx10's.

use super::gfx10::{self, *};
use super::gfx11::{self, MISC, UTIL_COUNTER};
use super::layout::{Field, Field::*, Format, Kind, Layout};

pub(super) const PLACE: &[(Field, u8, u8)] =
    &[(Sa, 10, 10), (Simd, 11, 12), (Cu, 13, 16), (Slot, 17, 21)];

pub(super) const TIMESTAMP: Layout = Layout::new(Kind::Timestamp, "0000001", 64).with(&[
    (Real, 7, 7),
    (Lost, 8, 8),
    (Value, 12, 63),
]);
const HEADER: Layout =
    gfx11::HEADER.with(&[(DpDerate, 33, 35), (DoubleBuffer, 43, 43), (ExcludeBarrierWait, 59, 59)]);
const INST: Layout =
    gfx10::INST.delta(3, 5).with(&[(Wave64, 6, 6), (Slot, 7, 11), (Opcode, 12, 19)]);
pub(super) const NEW_PC: Layout = gfx10::NEW_PC.sized(72).with(&[(Pc, 16, 70)]);
pub(super) const WAVE_START: Layout =
    gfx10::WAVE_START.with(&[(Cu, 10, 13), (Slot, 15, 19), (Pipe, 20, 21), (Me, 22, 22)]);
pub(super) const WAVE_START_EXT: Layout = WAVE_START
    .named(Kind::WaveStartExt)
    .prefixed("11100")
    .sized(40)
    .with(&[(Extended, 32, 32), (Workgroup, 33, 37)]);
pub(super) const WAVE_ALLOC: Layout = gfx10::WAVE_ALLOC.sized(24);
const WAVE_END: Layout = gfx10::WAVE_END.with(&[(Cu, 11, 14)]);
pub(super) const SHADER_DATA: Layout = Layout::new(Kind::ShaderData, "0000110", 56)
    .delta(7, 9)
    .with(PLACE)
    .with(&[(Value, 22, 53), (Source, 54, 55)]);
pub(super) const SHADER_DATA_SHORT: Layout = Layout::new(Kind::ShaderDataShort, "1000110", 32)
    .delta(7, 9)
    .with(PLACE)
    .with(&[(Value, 22, 29), (Source, 30, 31)]);
pub(super) const POPCOUNT1: Layout =
    Layout::new(Kind::Popcount1, "1100110", 24).delta(7, 9).with(&[(Data, 10, 22)]);
pub(super) const POPCOUNT3: Layout =
    Layout::new(Kind::Popcount3, "010110", 48).delta(6, 8).with(&[(Data, 9, 47)]);

#[rustfmt::skip]
pub(crate) static FORMAT: Format = Format::new(&[
    UNKNOWN, NOP, TIME, TIMESTAMP, HEADER, INST, VALU, IMMED_ONE, IMMED_MASK, WAVE_READY, NEW_PC,
    WAVE_START, WAVE_START_EXT, WAVE_ALLOC, WAVE_END, SHADER_DATA, SHADER_DATA_SHORT, POPCOUNT1,
    POPCOUNT3, UTIL_COUNTER, MISC, EVENT, EVENT_SYNC, REG, REG_INIT, ALU_EXEC, VMEM_EXEC,
    // Older prefixes that the vendor's decoder still accepts.
    SHADER_DATA.prefixed("0100110"),
    SHADER_DATA_SHORT.prefixed("110110"),
]);
